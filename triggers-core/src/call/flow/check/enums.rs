//! A constant that is bound to an enum param, or compared with an enum result, is one of the
//! enum's values. A result that is bound to a param has that param's format.

use serde_json::Value as Json;

use super::{Report, first_few};
use crate::call::flow::analysis::Analysis;
use crate::call::flow::finding::Finding;
use crate::call::flow::values::{Constant, Detailed, Fit, FormatClash, Use};

pub(super) fn check(analysis: &Analysis<'_>, report: &mut Report) {
    check_values(analysis, report);
    check_formats(analysis, report);
}

fn check_formats(analysis: &Analysis<'_>, report: &mut Report) {
    for FormatClash { node, span, result, param } in &analysis.format_clashes {
        let [result, param] = [result, param].map(|&place| {
            let Detailed { lookup, field, details, .. } = analysis.detailed[place];
            let format = details.format.as_deref().unwrap_or_default();
            format!("{field:?} of lookup {lookup:?} has the format {format:?}")
        });
        let message = format!("param {param}, and the result that is bound to it, {result}");
        let finding = Finding::error("lookup_param_format_mismatch", span, message).help(
            "convert it in an expression, such as `x * 1000`; if the formats are the same, write \
             `int(x)`, `double(x)` or `string(x)`",
        );
        report.add(&analysis.flow.nodes[*node], finding);
    }
}

fn check_values(analysis: &Analysis<'_>, report: &mut Report) {
    for Use { node, span, value, enums, fit } in &analysis.uses {
        let Detailed { lookup, field, is_param, .. } = analysis.detailed[enums[0]];
        let refuses = || format!("param {field:?} of lookup {lookup:?} does not accept {value}");
        let finding = match (fit, is_param) {
            (Fit::Wrong, true) => Finding::error("lookup_param_value_unknown", span, refuses()),
            (Fit::WrongOnSomePaths, true) => {
                let message = format!("{}, which this field may hold", refuses());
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
