//! A field has one wire name, which no other field has, and which is in snake_case unless the
//! author says `any_case`.

use std::collections::HashMap;

use syn::ext::IdentExt;

use crate::model::{Container, Direction, Field};
use crate::refusal::{Place, Refusal};
use crate::wire_names::{fits_a_go_tag, is_snake_case};

const WHY_ONE_NAME: &str =
    "a param has one name, which the manifest declares and a request must use";
const WHY_SNAKE_CASE: &str =
    "wire names are snake_case (`[a-z][a-z0-9_]*`), so that every SDK declares the same keys";
const WHY_GO_TAG: &str = "even with `any_case`, a wire name is one that Go's `json` tag could \
    hold: letters, decimal digits and some ASCII punctuation";

pub struct Names<'a> {
    direction: Direction,
    any_case: bool,
    rename_all: Option<Place>,
    /// The one error of a `rename_all`, however many fields it spoils.
    rename_all_fault: Option<Refusal>,
    /// Each wire name so far, and the field that has it.
    taken: HashMap<&'a str, &'a str>,
}

impl<'a> Names<'a> {
    pub fn new(container: &Container, direction: Direction) -> Self {
        Self {
            direction,
            any_case: container.options.any_case,
            rename_all: container.options.place("rename_all"),
            rename_all_fault: None,
            taken: HashMap::new(),
        }
    }

    pub fn check(&mut self, field: &'a Field) -> Option<Refusal> {
        let duplicate = self.duplicate(field);
        self.split(field).or_else(|| self.case(field)).or(duplicate)
    }

    pub fn finish(self) -> Option<Refusal> {
        self.rename_all_fault
    }

    fn split(&mut self, field: &Field) -> Option<Refusal> {
        if self.direction == Direction::Result || field.options.rename.is_some() {
            return None;
        }
        let subject = &field.options.subject;
        let (read, written) =
            (field.wire_name(Direction::Params), field.wire_name(Direction::Result));
        let refusal = |place, problem: &str, option: &str| {
            let fix = format!(
                "{option}, or add `#[manifest(rename = {:?})]` to the field to keep it for serde \
                 alone",
                snake_case(read)
            );
            Refusal::new(
                "split_name",
                place,
                format_args!("{subject} {problem}, but {WHY_ONE_NAME}"),
                fix,
            )
        };
        if let Some(place) = field.options.place("alias") {
            return Some(refusal(place, "has an `alias`", "remove the alias"));
        }
        if read == written {
            return None;
        }
        let problem = format!("is read as `{read}` and written as `{written}`");
        match (field.rename_place(), self.rename_all) {
            (None, Some(place)) => self.blame_rename_all(refusal(
                place,
                &problem,
                "use one `rename_all` for both directions",
            )),
            _ => {
                Some(refusal(field.name_place(), &problem, "use one `rename` for both directions"))
            }
        }
    }

    fn case(&mut self, field: &Field) -> Option<Refusal> {
        let (name, subject) = (field.wire_name(self.direction), &field.options.subject);
        let any_case = self.any_case || field.options.any_case;
        if is_snake_case(name) || (any_case && fits_a_go_tag(name)) {
            return None;
        }
        let why = if any_case { WHY_GO_TAG } else { WHY_SNAKE_CASE };
        let problem = format!("{subject} is `{name}` on the wire, but {why}");
        let rename = format!(r#"`#[manifest(rename = "{}")]`"#, snake_case(name));
        let own_name_is_fine =
            field.ident.is_some_and(|ident| is_snake_case(&ident.unraw().to_string()));
        let refusal = |place, mut fix: String| {
            if fits_a_go_tag(name) {
                fix.push_str(
                    "; to match a Go tag that exists, add `#[manifest(any_case)]`, and one on the \
                     struct covers all of its fields",
                );
            }
            Refusal::new("wire_name_case", place, &problem, fix)
        };

        let Some(place) = field.rename_place() else {
            return match self.rename_all {
                Some(place) if own_name_is_fine => self.blame_rename_all(refusal(
                    place,
                    format!("remove `rename_all`, or overrule it on each field, as in {rename}"),
                )),
                _ => {
                    Some(refusal(field.name_place(), format!("rename the field, or add {rename}")))
                }
            };
        };
        // The first two are habits from Go's tags.
        let fix = if name == "-" {
            "to leave the field out, write `#[manifest(skip)]` in place of the rename".to_owned()
        } else if name.contains(',') {
            "remove the comma and what follows it; an optional result is an `Option`".to_owned()
        } else if field.options.rename.is_some() {
            format!("write {rename}")
        } else {
            format!("change the name, or add {rename} to keep it for serde alone")
        };
        Some(refusal(place, fix))
    }

    fn duplicate(&mut self, field: &'a Field) -> Option<Refusal> {
        let (name, subject) = (field.wire_name(self.direction), field.options.subject.as_str());
        let owner = *self.taken.entry(name).or_insert(subject);
        (owner != subject).then(|| {
            Refusal::new(
                "duplicate_wire_name",
                field.name_place(),
                format_args!(
                    "{subject} and {owner} are both `{name}` on the wire, where a key \
                    holds one value"
                ),
                "give one of them another name, or leave it out with `#[manifest(skip)]`",
            )
        })
    }

    /// Keeps the first fault for the container, and leaves the field with none.
    fn blame_rename_all(&mut self, refusal: Refusal) -> Option<Refusal> {
        self.rename_all_fault.get_or_insert(refusal);
        None
    }
}

/// A valid name near `name`, for a fix to suggest.
fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    let mut after_lowercase = false;
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && after_lowercase {
            snake.push('_');
        }
        snake.push(if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { '_' });
        after_lowercase = letter.is_ascii_lowercase() || letter.is_ascii_digit();
    }
    let snake = snake.trim_matches('_');
    if name.is_ascii() && is_snake_case(snake) { snake } else { "some_name" }.to_owned()
}
