//! The two lists of fields that a lookup has.

use triggers_core::Manifest;
use triggers_core::manifest::FieldDetails;

/// The params of a lookup, or its result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Half {
    Params,
    Result,
}

impl Half {
    pub fn details<'a>(
        self,
        manifest: &'a Manifest,
        lookup: &str,
        field: &str,
    ) -> Option<&'a FieldDetails> {
        match self {
            Self::Params => manifest.param_details(lookup, field),
            Self::Result => manifest.result_details(lookup, field),
        }
    }
}
