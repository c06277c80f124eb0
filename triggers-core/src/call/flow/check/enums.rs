//! A constant that is bound to an enum param, or compared with an enum result, is one of the
//! enum's values.

use serde_json::Value as Json;

use super::{Report, first_few};
use crate::call::flow::analysis::Analysis;
use crate::call::flow::finding::Finding;
use crate::call::flow::values::{Constant, Detailed, Fit, Use};

pub(super) fn check(analysis: &Analysis<'_>, report: &mut Report) {
    for Use { node, span, value, enums, fit } in &analysis.uses {
        let Detailed { lookup, field, is_param, .. } = analysis.detailed[enums[0]];
        let refuses = || format!("param {field:?} of lookup {lookup:?} does not accept {value}");
        let finding = match (fit, is_param) {
            (Fit::Wrong, true) => Finding::error("lookup_param_value_unknown", span, refuses()),
            (Fit::WrongOnSomePaths, true) => {
                let message = format!("{}, which a mapping may give this field", refuses());
                Finding::error("lookup_param_value_unknown", span, message).warning()
            }
            (Fit::Wrong, false) => {
                let message = format!(
                    "result {field:?} of lookup {lookup:?} is compared with {value}, a value that \
                     it never has"
                );
                Finding::error("lookup_result_value_unknown", span, message)
            }
            (Fit::WrongOnSomePaths, false) | (Fit::Possible, _) => continue,
        };
        let known = enums.iter().flat_map(|&place| &analysis.detailed[place].details.values);
        let guess = match value {
            Constant::String(text) => report.guess(text, known.clone().filter_map(Json::as_str)),
            Constant::Int(_) => None,
        };
        let listed = || format!("use one of its values: {}", first_few(known.map(Json::to_string)));
        report.add(&analysis.flow.nodes[*node], finding.help(guess.unwrap_or_else(listed)));
    }
}
