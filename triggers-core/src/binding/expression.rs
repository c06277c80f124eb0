//! CEL expressions, with caps on their length and work.

use std::sync::{Arc, LazyLock};

use cel::common::ast::{EntryExpr, Expr, LiteralValue};
use cel::objects::Map;
use cel::parser::PrattParser;
use cel::{Context, Env, ExecutionError, IdedExpr, RuntimeOptions, Value};
use serde_json::Value as Json;

use super::Record;

const MAX_BYTES: usize = 4096;
/// In a debug build, evaluating twice this depth overflows a 2 MiB stack.
const MAX_DEPTH: u16 = 32;
const MAX_ITERATIONS: u64 = 10_000;
/// A few iterations can still double a string each time, so growth is bounded before any run.
const MAX_WEIGHT: usize = 20_000;

pub(super) const NOT_SCALAR: &str = "does not give a flat scalar";

static ENV: LazyLock<Arc<Env>> = LazyLock::new(|| {
    let mut env = Env::stdlib().with_optional_support(false);
    env.set_options(RuntimeOptions::default().with_max_iterations(MAX_ITERATIONS));
    Arc::new(env)
});

#[derive(Debug)]
pub(crate) struct Expression {
    pub(super) root: IdedExpr,
    /// The record's fields that it reads, each once.
    pub(crate) fields: Vec<String>,
    pub(super) tested_for_null: Vec<String>,
}

impl Expression {
    /// The error completes "the expression ..".
    pub(crate) fn compile(source: &str) -> Result<Self, String> {
        if source.len() > MAX_BYTES {
            return Err(format!(
                "is {} bytes long, and the limit is {MAX_BYTES}; split it over mapping nodes",
                source.len()
            ));
        }
        let root =
            PrattParser::new().max_recursion_depth(MAX_DEPTH).parse(source).map_err(|errors| {
                match errors
                    .errors
                    .first()
                    .map(|error| (error.pos.1, error.msg.trim_start_matches("Syntax error: ")))
                    .unwrap_or_default()
                {
                    _ if errors
                        .errors
                        .iter()
                        .any(|error| error.msg.to_lowercase().contains("recursion")) =>
                    {
                        too_deep()
                    }
                    (column, reason) => format!("is not valid CEL at column {column}: {reason}"),
                }
            })?;
        let mut survey = Survey::default();
        survey.weigh(&root)?;
        let mut fields = survey.fields;
        // In `type(x) == int`, `int` is no field.
        fields.retain(|name| !survey.calls_type || ENV.types().find_type(name).is_none());
        fields.sort();
        fields.dedup();
        Ok(Self { tested_for_null: survey.tested_for_null, root, fields })
    }

    /// The error completes "the expression ..", and shows no value of the record's.
    pub(crate) fn evaluate(&self, record: &Record) -> Result<Json, &'static str> {
        let mut context = Context::with_env(Arc::clone(&ENV));
        for name in &self.fields {
            context.add_variable_from_value(name, record.get(name).map_or(Value::Null, to_cel));
        }
        match context.resolve(&self.root) {
            Ok(Value::Bool(value)) => Ok(value.into()),
            Ok(Value::Int(value)) => Ok(value.into()),
            Ok(Value::UInt(value)) => Ok(value.into()),
            Ok(Value::Float(value)) if value.is_finite() => Ok(value.into()),
            Ok(Value::Float(_)) => Err("gives NaN or infinity"),
            Ok(Value::String(value)) => Ok(Arc::unwrap_or_clone(value).into()),
            Ok(Value::Null) => Ok(Json::Null),
            Ok(_) => Err(NOT_SCALAR),
            Err(ExecutionError::IterationBudgetExceeded { .. }) => Err("takes too many iterations"),
            Err(ExecutionError::DivisionByZero(_) | ExecutionError::RemainderByZero(_)) => {
                Err("divides by zero")
            }
            Err(ExecutionError::Overflow(..)) => Err("overflows"),
            Err(_) => Err("fails, as a value is missing or its type or format does not fit"),
        }
    }
}

fn too_deep() -> String {
    format!("nests or chains more than {MAX_DEPTH} operations; split it over mapping nodes")
}

fn to_cel(value: &Json) -> Value {
    match value {
        Json::Null => Value::Null,
        Json::Bool(value) => Value::Bool(*value),
        Json::Number(number) => (number.as_i64().map(Value::Int))
            .or(number.as_u64().map(Value::UInt))
            .or(number.as_f64().map(Value::Float))
            .unwrap_or(Value::Null),
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => Value::List(Arc::new(items.iter().map(to_cel).collect())),
        Json::Object(members) => Value::Map(Map {
            map: Arc::new(
                members.iter().map(|(key, value)| (key.as_str().into(), to_cel(value))).collect(),
            ),
        }),
    }
}

#[derive(Default)]
struct Survey<'a> {
    fields: Vec<String>,
    tested_for_null: Vec<String>,
    calls_type: bool,
    depth: u16,
    /// The loop variables in scope, with the weight of what each stands for.
    locals: Vec<(&'a str, usize)>,
}

impl<'a> Survey<'a> {
    /// Notes the fields that `node` reads, and counts its terms as if its loops were written out.
    fn weigh(&mut self, node: &'a IdedExpr) -> Result<usize, String> {
        // The parser counts brackets, but not the length of a chain such as `a + b + c`.
        if self.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        let weight = match &node.expr {
            Expr::Ident(name) => match self.locals.iter().rfind(|(local, _)| local == name) {
                Some(&(_, weight)) => weight,
                None => {
                    self.fields.push(name.trim_start_matches('.').to_owned());
                    1
                }
            },
            Expr::Call(call) => {
                let name = &call.func_name;
                let is_operator =
                    !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
                if !is_operator && ENV.function(name).is_none() {
                    return Err(format!(
                        "calls `{name}`, which is not one of CEL's standard functions"
                    ));
                }
                self.calls_type |= name == "type";
                if name == "type"
                    || call
                        .args
                        .iter()
                        .any(|argument| matches!(argument.expr, Expr::Literal(LiteralValue::Null)))
                {
                    let named = |argument: &IdedExpr| {
                        if let Expr::Ident(name) = &argument.expr {
                            Some(name.clone())
                        } else {
                            None
                        }
                    };
                    self.tested_for_null.extend(call.args.iter().filter_map(named));
                }
                self.weigh_all(call.target.as_deref().into_iter().chain(&call.args))?
            }
            Expr::Comprehension(each) => {
                let range = self.weigh(&each.iter_range)?;
                let (count, item) = match &each.iter_range.expr {
                    Expr::List(list)
                        if list
                            .elements
                            .iter()
                            .all(|item| matches!(item.expr, Expr::Literal(_))) =>
                    {
                        (list.elements.len(), 1)
                    }
                    Expr::List(list) => (list.elements.len(), range),
                    _ => (range, range),
                };
                let outer = self.locals.len();
                self.locals.extend([(&*each.accu_var, 1), (&*each.iter_var, item)]);
                let step = self.weigh_all([
                    &each.accu_init,
                    &each.loop_cond,
                    &each.loop_step,
                    &each.result,
                ])?;
                self.locals.truncate(outer);
                range + count * step
            }
            Expr::List(list) => self.weigh_all(&list.elements)?,
            Expr::Map(map) => {
                self.weigh_all(map.entries.iter().flat_map(|entry| match &entry.expr {
                    EntryExpr::MapEntry(entry) => vec![&entry.key, &entry.value],
                    EntryExpr::StructField(field) => vec![&field.value],
                }))?
            }
            Expr::Select(select) => self.weigh(&select.operand)?,
            Expr::Struct(_) => {
                return Err("builds a message, and a flow has no message types".to_owned());
            }
            Expr::Literal(_) | Expr::Unspecified => 1,
        };
        self.depth -= 1;
        if weight > MAX_WEIGHT {
            Err("may take too much work; use fewer or shorter loops".to_owned())
        } else {
            Ok(weight)
        }
    }

    fn weigh_all(
        &mut self,
        nodes: impl IntoIterator<Item = &'a IdedExpr>,
    ) -> Result<usize, String> {
        nodes.into_iter().try_fold(1, |sum, node| Ok(sum + self.weigh(node)?))
    }
}
