//! From text to our tree.

use cel::IdedExpr;
use cel::common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, LiteralValue, operators};
use cel::parser::{ParseErrors, PrattParser};

use crate::budget::Budget;
use crate::convert::convert;
use crate::error::CompileError;
use crate::error::CompileErrorKind::{AlwaysFails, Syntax, TooLarge, Unsupported};
use crate::pattern::Patterns;
use crate::signatures::{Conversion, Function};
use crate::tree::{Kind, Macro, Name, Node, Tree};
use crate::value::{DURATION, TIMESTAMP, Value};

const MAX_BYTES: usize = 4096;
/// In a debug build, parsing twice this depth overflows a 2 MiB stack.
const MAX_DEPTH: u16 = 32;

const EXTENSIONS: &str = "abs bind ceil charAt decode distinct encode flatten floor format \
    greatest indexOf intersects join lastIndexOf least lowerAscii quote range replace reverse \
    round slice sort split substring transformList transformMap trim upperAscii";
const SPLIT_IT: &str = "compute a part of it first, as a field of its own";
const GUARD: &str = "an absent field is `null`";

pub(crate) fn parse(
    source: &str,
    patterns: &mut Patterns,
    budget: &mut Budget,
) -> Result<Tree, CompileError> {
    if source.len() > MAX_BYTES {
        let length = source.len();
        let reason = format!("is {length} bytes long, and the limit is {MAX_BYTES}; {SPLIT_IT}");
        return Err(CompileError::new(TooLarge, reason));
    }
    // Each byte can be a node of the tree, and starting the parser is worth a few more.
    budget.steps(source.len() + 8)?;
    let parser = PrattParser::new().max_recursion_depth(MAX_DEPTH).enable_ident_escape_syntax(true);
    let parsed = parser.parse(source).map_err(|failure| explain(&failure, source))?;
    let mut reader = Reader { names: Vec::new(), locals: Vec::new(), depth: 0, patterns, budget };
    Ok(Tree { root: reader.node(&parsed)?, names: reader.names })
}

/// The parser's errors have no kinds, so its words are all that there is to go by.
fn explain(failure: &ParseErrors, source: &str) -> CompileError {
    let says = |words| failure.errors.iter().any(|error| error.msg.contains(words));
    match failure.errors.first() {
        _ if says("ecursion") => too_deep(),
        _ if says("has()") => CompileError::new(
            Unsupported,
            format!("gives `has` no member of a map; {GUARD}, so write `FIELD != null`"),
        ),
        Some(error) => {
            let (column, reason) = (error.pos.1, error.msg.trim_start_matches("Syntax error: "));
            let reason = format!("is not valid CEL at column {column}: {reason}{}", habit(source));
            CompileError::new(Syntax, reason)
        }
        None => CompileError::new(Syntax, "is not valid CEL"),
    }
}

/// Advice for a habit from another language, if `source` shows one.
fn habit(source: &str) -> &'static str {
    let has_any = |signs: &[&str]| signs.iter().any(|sign| source.contains(sign));
    if has_any(&[" and ", " or ", "not "]) {
        "; write `&&`, `||` and `!`"
    } else if has_any(&[" = ", "==="]) {
        "; compare with `==`"
    } else if has_any(&["??"]) {
        "; write `FIELD == null ? DEFAULT : FIELD`"
    } else if has_any(&["\u{a0}"]) {
        "; it has a no-break space, so type a plain one"
    } else if has_any(&["\u{201c}", "\u{2018}"]) {
        "; it has curly quotes, so type plain ones"
    } else if has_any(&["`"]) {
        "; backticks go only around a map's member, as in m.`a-b`"
    } else if has_any(&["\\"]) {
        r#"; write a pattern as raw text, as in `r"\d+"`"#
    } else {
        ""
    }
}

fn too_deep() -> CompileError {
    let reason = format!("nests or chains more than {MAX_DEPTH} operations; {SPLIT_IT}");
    CompileError::new(TooLarge, reason)
}

struct Reader<'a> {
    names: Vec<Name>,
    /// The loop variables in scope, outermost first.
    locals: Vec<&'a str>,
    depth: u16,
    patterns: &'a mut Patterns,
    budget: &'a mut Budget,
}

impl<'a> Reader<'a> {
    fn node(&mut self, parsed: &'a IdedExpr) -> Result<Node, CompileError> {
        // The parser counts brackets, but not the length of a chain such as `a + b + c`.
        if self.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        let node = match &parsed.expr {
            Expr::Literal(literal) => Node::leaf(Kind::Constant(value_of(literal))),
            Expr::Ident(name) => Node::leaf(self.name(name)),
            Expr::List(list) => self.with_operands(Kind::List, &list.elements)?,
            Expr::Map(map) => {
                let entries = map.entries.iter().flat_map(|entry| match &entry.expr {
                    EntryExpr::MapEntry(entry) => vec![&entry.key, &entry.value],
                    EntryExpr::StructField(_) => vec![],
                });
                self.with_operands(Kind::Map, entries)?
            }
            Expr::Select(select) => {
                let (name, member) = (dotted_name(parsed), select.field.clone());
                match [TIMESTAMP, DURATION].into_iter().find(|ty| name.as_deref() == Some(ty)) {
                    Some(ty) => Node::leaf(Kind::Constant(Value::Type(ty))),
                    None if select.test => {
                        self.with_operands(Kind::HasMember(member), [&*select.operand])?
                    }
                    None => self.with_operands(Kind::Member(member), [&*select.operand])?,
                }
            }
            Expr::Call(call) => self.call(call)?,
            Expr::Comprehension(each) => self.each(each)?,
            Expr::Struct(_) | Expr::Unspecified => {
                let reason = "builds a message, and there are no message types; write a map";
                return Err(CompileError::new(Unsupported, reason));
            }
        };
        self.depth -= 1;
        Ok(node)
    }

    fn with_operands(
        &mut self,
        kind: Kind,
        operands: impl IntoIterator<Item = &'a IdedExpr>,
    ) -> Result<Node, CompileError> {
        let operands = operands.into_iter().map(|operand| self.node(operand));
        Ok(Node { kind, operands: operands.collect::<Result<_, _>>()? })
    }

    fn name(&mut self, name: &str) -> Kind {
        if let Some(level) = self.locals.iter().rposition(|local| *local == name) {
            return Kind::Local(level);
        }
        // A leading dot asks for the field, even where a loop's variable has its name.
        let name = name.trim_start_matches('.');
        Kind::Name(self.names.iter().position(|known| known.text == name).unwrap_or_else(|| {
            self.names.push(Name { text: name.to_owned(), is_beside_a_type_call: false });
            self.names.len() - 1
        }))
    }

    fn call(&mut self, call: &'a CallExpr) -> Result<Node, CompileError> {
        let kind = match call.func_name.trim_start_matches('.') {
            operators::LOGICAL_AND => Kind::And,
            operators::LOGICAL_OR => Kind::Or,
            operators::CONDITIONAL => Kind::Choice,
            name => {
                let function = Function::named(name)
                    .ok_or_else(|| CompileError::new(Unsupported, unknown_function(name)))?;
                Kind::Call { function, is_method: call.target.is_some() }
            }
        };
        let operands = call.target.as_deref().into_iter().chain(&call.args);
        let mut node = self.with_operands(kind, operands)?;
        if node.operands.iter().any(|operand| operand.function() == Some(Function::Type)) {
            node.operands.iter().for_each(|operand| self.mark_as_beside_a_type_call(operand));
        }

        let Some(literal) = node.operands.last().and_then(Node::constant) else { return Ok(node) };
        match (node.function(), node.operands.len(), literal) {
            (Some(Function::Matches), 2, Value::String(text)) => {
                node.kind = Kind::Matches(self.patterns.literal(text, self.budget)?);
                node.operands.pop();
            }
            (Some(Function::Convert(to)), 1, _) => self.check_time_literal(to, literal)?,
            _ => {}
        }
        Ok(node)
    }

    fn mark_as_beside_a_type_call(&mut self, node: &Node) {
        match node.kind {
            Kind::Name(index) => self.names[index].is_beside_a_type_call = true,
            Kind::List => node.operands.iter().for_each(|it| self.mark_as_beside_a_type_call(it)),
            _ => {}
        }
    }

    /// As in cel-go, a bad time or duration is refused even where it is never reached.
    fn check_time_literal(
        &mut self,
        to: Conversion,
        literal: &Value<'_>,
    ) -> Result<(), CompileError> {
        if !matches!(to, Conversion::Duration | Conversion::Timestamp) {
            return Ok(());
        }
        let converted =
            self.budget.lend(Budget::EVALUATION, |it| convert(to, &mut literal.clone(), it))?;
        let Err(error) = converted else { return Ok(()) };
        let argument = match literal {
            Value::String(text) => format!("{text:?}"),
            Value::Int(seconds) => seconds.to_string(),
            _ => "..".to_owned(),
        };
        let (function, reason) = (Function::Convert(to).name(), error.reason());
        Err(CompileError::new(AlwaysFails, format!("has `{function}({argument})`, which {reason}")))
    }

    /// The parser writes each macro out as a fold. This takes the author's parts back out of it.
    fn each(&mut self, each: &'a ComprehensionExpr) -> Result<Node, CompileError> {
        let step = arguments(&each.loop_step);
        let (kind, test, item) = match (&each.accu_init.expr, step) {
            (Expr::Literal(LiteralValue::Boolean(start)), [_, test]) => {
                (if **start { Macro::All } else { Macro::Exists }, Some(test), None)
            }
            (Expr::Literal(LiteralValue::Int(_)), [test, ..]) => {
                (Macro::ExistsOne, Some(test), None)
            }
            (_, [test, append, _]) => (Macro::Collect, Some(test), appended(append)),
            _ => (Macro::Collect, None, appended(&each.loop_step)),
        };
        let mut operands = vec![self.node(&each.iter_range)?];
        self.locals.push(&each.iter_var);
        operands.push(match test {
            Some(test) => self.node(test)?,
            None => Node::leaf(Kind::Constant(Value::Bool(true))),
        });
        operands.extend(item.map(|item| self.node(item)).transpose()?);
        self.locals.pop();
        Ok(Node { kind: Kind::Loop(kind), operands })
    }
}

fn arguments(parsed: &IdedExpr) -> &[IdedExpr] {
    if let Expr::Call(call) = &parsed.expr { &call.args } else { &[] }
}

/// `item`, from `result + [item]`.
fn appended(step: &IdedExpr) -> Option<&IdedExpr> {
    if let Expr::List(list) = &arguments(step).last()?.expr { list.elements.first() } else { None }
}

/// `a.b.c`, if it has no more than three parts.
fn dotted_name(mut parsed: &IdedExpr) -> Option<String> {
    let mut name = String::new();
    for _ in 0..3 {
        match &parsed.expr {
            Expr::Ident(first) => return Some(first.trim_start_matches('.').to_owned() + &name),
            Expr::Select(select) if !select.test => {
                name.insert_str(0, &format!(".{}", select.field));
                parsed = &select.operand;
            }
            _ => break,
        }
    }
    None
}

fn value_of(literal: &LiteralValue) -> Value<'static> {
    match literal {
        LiteralValue::Null => Value::Null,
        LiteralValue::Boolean(value) => Value::Bool(**value),
        LiteralValue::Int(value) => Value::Int(**value),
        LiteralValue::UInt(value) => Value::Uint(**value),
        LiteralValue::Double(value) => Value::Double(**value),
        LiteralValue::String(text) => Value::String(text.inner().to_owned().into()),
        LiteralValue::Bytes(bytes) => Value::Bytes(bytes.inner().into()),
    }
}

fn unknown_function(name: &str) -> String {
    if ["orValue", "hasValue", "or", "value"].contains(&name) {
        format!(
            "calls `{name}`, but {GUARD} and not an optional; write \
             `FIELD == null ? DEFAULT : FIELD`"
        )
    } else if ["len", "length"].contains(&name) {
        format!("calls `{name}`, which CEL lacks; write `size(x)`")
    } else if EXTENSIONS.split(' ').any(|extension| extension == name) {
        format!("calls `{name}`, which is from an extension of CEL; use the standard functions")
    } else {
        format!("calls `{name}`, which is not one of CEL's standard functions; use one of those")
    }
}
