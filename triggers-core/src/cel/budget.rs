//! The bound on one evaluation's time and memory, and why an evaluation fails.

/// Why an evaluation failed. It completes "the expression ..", and shows no value of the record's.
pub(super) type Fault = &'static str;

pub(super) const TOO_MUCH_WORK: Fault =
    "takes too much work or memory; use fewer loops, or shorter text";
pub(super) const WRONG_TYPE: Fault = "meets a value that is absent, or of another type";
pub(super) const OVERFLOW: Fault = "overflows";

/// What an evaluation may still do, in bytes. Each byte that is made or scanned costs one.
pub(super) struct Budget(usize);

impl Budget {
    pub(super) const WHOLE: Self = Self(16 << 20);
    /// For constants, whose values are kept for as long as their flow is.
    pub(super) const SMALL: Self = Self(256 << 10);
    /// What one operation costs. It is more than the size of a value, so it also covers storing an
    /// item of a list.
    const STEP: usize = 64;

    #[inline]
    pub(super) fn steps(&mut self, count: usize) -> Result<(), Fault> {
        self.bytes(count.saturating_mul(Self::STEP))
    }

    /// A budget that has run out stays empty, so that `||` cannot pass over the fault.
    #[inline]
    pub(super) fn bytes(&mut self, count: usize) -> Result<(), Fault> {
        self.0 = self.0.saturating_sub(count);
        if self.0 == 0 { Err(TOO_MUCH_WORK) } else { Ok(()) }
    }
}
