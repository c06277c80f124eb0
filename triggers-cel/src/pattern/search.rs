//! Searches text with a lazy DFA, which builds each of its states when the text first needs it.
//!
//! A byte that leads to a known state is nearly free. One that builds a state may visit the whole
//! NFA, and some patterns build a state for every byte.

use std::fmt;

use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{NFA, State, Transition};
use regex_automata::util::pool::Pool;
use regex_automata::{Input, MatchKind};

use crate::budget::{Budget, Spent};

/// The states that are kept for one pattern on one thread, unless its NFA needs more.
const CACHE_BYTES: usize = 256 << 10;
const COST_OF_A_VISIT: usize = 4;
const NEVER_GIVES_UP: &str = "the DFA has no quit bytes, and no limit on clearing its cache";

pub(crate) struct Pattern {
    dfa: DFA,
    /// The most that it costs to build one state.
    state_cost: usize,
    caches: Pool<Option<Cache>>,
}

impl Pattern {
    pub(super) fn new(nfa: NFA) -> Option<Self> {
        let visits: usize = nfa.states().iter().map(visits).sum();
        let config = DFA::config()
            .match_kind(MatchKind::All)
            .cache_capacity(CACHE_BYTES)
            .skip_cache_capacity_check(true);
        let dfa = DFA::builder().configure(config).build_from_nfa(nfa).ok()?;
        let state_cost = 2 * Budget::STEP + visits * COST_OF_A_VISIT;
        Some(Self { dfa, state_cost, caches: Pool::new(|| None) })
    }

    pub(crate) fn is_match(&self, text: &str, budget: &mut Budget) -> Result<bool, Spent> {
        // The start and the end each take a state too.
        if budget.prepay_search((text.len() + 2).saturating_mul(self.state_cost)) {
            let mut cache = self.caches.get();
            return self
                .search(text, cache.get_or_insert_with(|| self.dfa.create_cache()), || Ok(()));
        }
        // This search pays for the states that it builds. It starts with none, so that whether it
        // is within the budget does not depend on the records before it.
        let mut cache = self.dfa.create_cache();
        budget.bytes(text.len() + cache.memory_usage() + 2 * self.state_cost)?;
        self.search(text, &mut cache, || budget.bytes(self.state_cost))
    }

    #[inline]
    fn search(
        &self,
        text: &str,
        cache: &mut Cache,
        mut pay_for_a_state: impl FnMut() -> Result<(), Spent>,
    ) -> Result<bool, Spent> {
        let dfa = &self.dfa;
        let mut state = dfa.start_state_forward(cache, &Input::new(text)).expect(NEVER_GIVES_UP);
        for (at, byte) in text.bytes().enumerate() {
            let known = (!state.is_tagged()).then(|| dfa.next_state_untagged(cache, state, byte));
            state = match known {
                Some(next) if !next.is_unknown() => next,
                _ => {
                    pay_for_a_state()?;
                    dfa.next_state(cache, state, byte).expect(NEVER_GIVES_UP)
                }
            };
            // A match shows one byte after its end. `\B` can match inside a letter, where Go does
            // not look.
            if state.is_dead() || state.is_match() && text.is_char_boundary(at) {
                return Ok(state.is_match());
            }
        }
        Ok(dfa.next_eoi_state(cache, state).expect(NEVER_GIVES_UP).is_match())
    }
}

/// The most work that one state of the NFA adds to building a state of the DFA.
fn visits(state: &State) -> usize {
    // A class is in one of its states at a time, so the one for its first byte stands for them all.
    let is_inside_a_letter = |first: &Transition| (0x80..0xc0).contains(&first.start);
    match state {
        State::ByteRange { trans } if is_inside_a_letter(trans) => 0,
        State::Sparse(sparse) if sparse.transitions.first().is_some_and(is_inside_a_letter) => 0,
        State::Sparse(sparse) => 1 + sparse.transitions.len() / 8,
        State::Union { alternates } => alternates.len(),
        State::BinaryUnion { .. } => 2,
        _ => 1,
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pattern").field("state_cost", &self.state_cost).finish_non_exhaustive()
    }
}
