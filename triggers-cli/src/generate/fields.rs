//! A manifest's fields, as each language's printer needs them.

use triggers_core::manifest::{Declaration, Field, FieldDetails};
use triggers_core::{FieldType, Manifest};

use crate::half::Half;

pub(super) type Detailed<'a> = (&'a Field, Option<&'a FieldDetails>);

impl Half {
    /// This half's fields, each with its details.
    pub(super) fn fields<'a>(
        self,
        manifest: &'a Manifest,
        lookup: &'a Declaration,
    ) -> Vec<Detailed<'a>> {
        let details = |field: &Field| self.details(manifest, &lookup.name, &field.name);
        let fields = if self == Self::Params { &lookup.params } else { &lookup.result_fields };
        fields.iter().map(|field| (field, details(field))).collect()
    }
}

/// Each field that has details, after its lookup's name.
pub(super) fn detailed_fields(manifest: &Manifest) -> Vec<(&str, Half, &Field, &FieldDetails)> {
    let mut found = Vec::new();
    for lookup in &manifest.runtime_lookups {
        for half in [Half::Params, Half::Result] {
            for (field, details) in half.fields(manifest, lookup) {
                let details = details.filter(|details| **details != FieldDetails::default());
                found.extend(details.map(|details| (&*lookup.name, half, field, details)));
            }
        }
    }
    found
}

/// Picks a field's type from a language's names for an int, a bool, a string and a double.
pub(super) fn type_of(
    field: &Field,
    [int, bool, string, double]: [&'static str; 4],
) -> &'static str {
    match field.ty.scalar().expect("a manifest with another type is refused") {
        FieldType::Int => int,
        FieldType::Bool => bool,
        FieldType::String => string,
        FieldType::Double => double,
    }
}
