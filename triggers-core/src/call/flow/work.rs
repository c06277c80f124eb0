//! The bound on the work of analysing one flow. Its expressions have a budget of their own.

use std::ops::Range;

use super::finding::Finding;

/// A flow is past a limit, so it is not analysed.
#[derive(Clone, Debug)]
pub(super) enum TooLarge {
    /// With its nodes, and the fields that they add.
    Record(usize, usize),
    /// With the expression at which the budget ran out.
    Expressions(Range<usize>),
    Work,
}

/// Each node has a few bits for each field that any node adds.
pub(super) const MOST_NODES_TIMES_FIELDS: usize = 1_000_000_000;

/// What the analysis may still do. A unit is what joining one word of two bit sets takes.
pub(super) struct Work(usize);

impl Work {
    pub(super) const WHOLE: Self = Self(1_000_000_000);
    /// Reading one entry of a set, or one run of bits.
    pub(super) const ENTRY: usize = 16;
    /// Finding, copying or keeping one name or value.
    pub(super) const NAME: usize = 400;
    pub(super) const BINDING: usize = 2000;

    pub(super) fn spend(&mut self, units: usize) -> Result<(), TooLarge> {
        self.0 = self.0.checked_sub(units).ok_or(TooLarge::Work)?;
        Ok(())
    }
}

impl TooLarge {
    pub(super) fn finding(&self) -> Finding {
        let error = |span, message: &str| Finding::error("flow_too_large", span, message);
        match self {
            Self::Record(nodes, fields) => {
                let message = format!(
                    "the flow has {nodes} nodes, which add {fields} fields, and the limit on the \
                     two multiplied is a billion"
                );
                error(&(0..0), &message).help("split it")
            }
            Self::Expressions(span) => {
                let message = "the flow's expressions, up to this one, take too much work or \
                               memory to compile";
                let help = "use shorter repeats in patterns, give fields declared types, or split \
                            the flow";
                error(span, message).help(help)
            }
            Self::Work => error(&(0..0), "the flow takes too much work to check")
                .help("split it, or give fewer nodes a field of the same name"),
        }
    }
}
