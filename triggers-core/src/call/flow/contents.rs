//! Works out what each definition gives its field, and compiles each binding against that.

use triggers_cel::{CompileErrorKind, Compiler, Fields, Types};

use super::analysis::Analysis;
use super::checked::{Checked, Contents};
use super::facts::Facts;
use super::model::{Bound, Kind};
use super::values::{NodeDetails, Values};
use super::work::{TooLarge, Work};
use crate::call::binding::{compile_param, types_of};
use crate::declare::field_type::FieldType;

impl<'a> Analysis<'a> {
    pub(super) fn check_contents(
        &mut self,
        order: &[usize],
        details: &[NodeDetails<'_>],
        work: &mut Work,
    ) -> Result<(), TooLarge> {
        let nodes = &self.flow.nodes;
        self.contents = vec![Contents::default(); self.record.definitions.len()];
        self.checked = nodes.iter().map(|_| Vec::new()).collect();
        for &node in order {
            self.take_declared_contents(node, &details[node]);
        }

        let compiler = &mut Compiler::with_budget(self.flow.budget_left);
        let is_mapping = |node: &usize| nodes[*node].kind == Some(Kind::Mapping);
        let component = self.graph.component.clone();
        for group in order.chunk_by(|&a, &b| component[a] == component[b]) {
            // On a cycle, a mapping may read what a later one gives. The passes go in turn with the
            // flow and against it, until one of them changes nothing.
            let mut mappings: Vec<_> = group.iter().copied().filter(is_mapping).collect();
            while self.pass_over(&mappings, compiler, work)? && group.len() > 1 {
                mappings.reverse();
            }
        }
        for &node in order.iter().filter(|node| !is_mapping(node)) {
            self.checked[node] = self.check_bindings(node, compiler, work)?;
        }
        Ok(())
    }

    /// For a source's fields and a lookup's results.
    fn take_declared_contents(&mut self, node: usize, details: &NodeDetails<'_>) {
        let definitions = self.record.by_node[node].iter().copied();
        if let Some(lookup) = self.declarations[node] {
            for (definition, field) in definitions.zip(&lookup.result_fields) {
                let absence = if field.required { Types::NONE } else { Types::NULL };
                self.contents[definition] = Contents {
                    types: field.ty.scalar().map_or(Types::DYN, types_of) | absence,
                    values: details.result(&field.name).map_or(Values::any(), Values::of_result),
                    items: Values::any(),
                };
            }
        } else {
            for (definition, &(_, types)) in definitions.zip(&self.flow.nodes[node].fields) {
                self.contents[definition] =
                    Contents { types, values: Values::any(), items: Values::any() };
            }
        }
    }

    /// Adds to the contents of these mappings' outputs, and says whether any grew.
    fn pass_over(
        &mut self,
        mappings: &[usize],
        compiler: &mut Compiler,
        work: &mut Work,
    ) -> Result<bool, TooLarge> {
        let mut has_grown = false;
        for &node in mappings {
            work.spend(Work::NAME)?;
            let checked = self.check_bindings(node, compiler, work)?;
            for (position, (_, bound)) in self.flow.nodes[node].bindings.iter().enumerate() {
                let output = &checked[position];
                let values = self.values_of(&output.origins(bound), node, work)?;
                let items = self.values_of(&output.item_origins(bound), node, work)?;
                let contents = &mut self.contents[self.record.by_node[node][position]];
                has_grown |= contents.items.add(&items);
                has_grown |= contents.values.add(&values);
                has_grown |= output.types.without(contents.types) != Types::NONE;
                contents.types = contents.types | output.types;
            }
            self.checked[node] = checked;
        }
        Ok(has_grown)
    }

    fn check_bindings(
        &self,
        node: usize,
        compiler: &mut Compiler,
        work: &mut Work,
    ) -> Result<Vec<Checked<'a>>, TooLarge> {
        let Some(facts) = &self.incoming[node] else { return Ok(Vec::new()) };
        let params = self.declarations[node].map_or(&[][..], |lookup| &lookup.params);
        let mut all = Vec::new();
        for (name, bound) in &self.flow.nodes[node].bindings {
            work.spend(Work::BINDING + params.len() * Work::ENTRY)?;
            let param = params.iter().find(|param| param.name == name.text);
            let declared = param.and_then(|param| param.ty.scalar());
            all.push(self.check_binding(bound, declared, facts, compiler, work)?);
        }
        Ok(all)
    }

    fn check_binding(
        &self,
        bound: &'a Bound,
        declared: Option<FieldType>,
        facts: &Facts,
        compiler: &mut Compiler,
        work: &mut Work,
    ) -> Result<Checked<'a>, TooLarge> {
        let mut checked =
            Checked { unavailable: Vec::new(), types: Types::DYN, program: None, declared };
        match bound {
            Bound::Field(field) => match self.types_of(&field.text, facts, work)? {
                Some(types) => checked.types = types,
                None => checked.unavailable.push(&field.text),
            },
            Bound::Cel(expression, span) => {
                let mut fields = Fields::new();
                for name in expression.names() {
                    if let Some(types) = self.types_of(name, facts, work)? {
                        fields = fields.with(name, types);
                    }
                }
                checked.unavailable = expression.undeclared(&fields);
                for &name in &checked.unavailable {
                    fields = fields.with(name, Types::DYN);
                }
                let program = match declared {
                    Some(declared) => compile_param(compiler, expression, &fields, declared),
                    None => compiler.compile(expression, &fields),
                };
                match &program {
                    Ok(program) => checked.types = program.types(),
                    Err(error) if error.kind() == CompileErrorKind::BudgetSpent => {
                        return Err(TooLarge::Expressions(span.clone()));
                    }
                    Err(_) => {}
                }
                checked.program = Some(program);
            }
            Bound::Unreadable => {}
        }
        Ok(checked)
    }

    fn types_of(
        &self,
        name: &str,
        facts: &Facts,
        work: &mut Work,
    ) -> Result<Option<Types>, TooLarge> {
        let definitions = self.definitions_of(name, facts, work)?;
        Ok(definitions.map(|definitions| self.types_given_by(&definitions)))
    }

    pub(super) fn types_given_by(&self, definitions: &[usize]) -> Types {
        definitions.iter().fold(Types::NONE, |all, &one| all | self.contents[one].types)
    }
}
