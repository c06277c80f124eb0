//! Which faults happen, and in what order. It depends on the seed alone.

use std::iter;
use std::time::Duration;

use fastrand::Rng;

/// There are this many nodes, and as many replicas.
pub const SIZE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    LameDuck,
    KillNode,
    StopNode,
    /// SIGSTOP, and later SIGCONT.
    FreezeNode,
    /// Nothing passes between a node and its clients, and then everything does.
    StallLink,
    /// The same, but what was on its way is lost.
    StallAndCutLink,
    RevokeSubscribing,
    RevokePublishing,
    /// Those of a replica and of a caller.
    RotateCredentials,
    RestartReplica,
    KillReplica,
    HangHandlers,
    FailLog,
}

use Kind::*;

/// These may lose no request.
const HARMLESS: [Kind; 4] = [LameDuck, RestartReplica, HangHandlers, FailLog];

const HARMFUL: [Kind; 9] = [
    KillNode,
    StopNode,
    FreezeNode,
    StallLink,
    StallAndCutLink,
    RevokeSubscribing,
    RevokePublishing,
    RotateCredentials,
    KillReplica,
];

/// Two faults can overlap unless they take the same part of the same target.
#[derive(PartialEq)]
enum Part {
    Node,
    Account,
    Process,
    Handlers,
    Log,
}

impl Kind {
    fn part(self) -> Part {
        match self {
            LameDuck | KillNode | StopNode | FreezeNode | StallLink | StallAndCutLink => Part::Node,
            RevokeSubscribing | RevokePublishing | RotateCredentials => Part::Account,
            RestartReplica | KillReplica => Part::Process,
            HangHandlers => Part::Handlers,
            FailLog => Part::Log,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fault {
    pub kind: Kind,
    /// A node or a replica.
    pub target: usize,
    /// How long it lasts, if it does not end by itself.
    pub length: Duration,
}

/// Everything is mended between one round and the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Round {
    Alone(Fault),
    InARow(Fault, Fault),
    /// The second begins this long after the first.
    Overlapping(Fault, Duration, Fault),
}

impl Round {
    pub fn faults(&self) -> Vec<Fault> {
        match *self {
            Self::Alone(only) => vec![only],
            Self::InARow(first, second) | Self::Overlapping(first, _, second) => {
                vec![first, second]
            }
        }
    }

    pub fn may_lose_requests(&self) -> bool {
        self.faults().iter().any(|fault| HARMFUL.contains(&fault.kind))
    }

    /// A node that ends takes with it replies that it has confirmed, but not yet passed on.
    pub fn may_lose_confirmed_replies(&self) -> bool {
        self.faults().iter().any(|fault| matches!(fault.kind, KillNode | StopNode))
    }

    pub fn restarts_a_replica(&self) -> bool {
        self.faults().iter().any(|fault| fault.kind == RestartReplica)
    }

    /// A node that this round leaves alone, from which the others can be watched.
    pub fn spared_node(&self) -> usize {
        let faults = self.faults();
        let is_hit =
            |node| faults.iter().any(|it| it.kind.part() == Part::Node && it.target == node);
        let mut nodes = (1..=SIZE).map(|step| (faults[0].target + step) % SIZE);
        nodes.find(|&node| !is_hit(node)).expect("two faults cannot hit three nodes")
    }
}

/// Rounds without end.
pub fn random(seed: u64) -> impl Iterator<Item = Round> {
    let mut rng = Rng::with_seed(seed);
    iter::repeat_with(move || {
        // The strictest promises can be checked only in a round that has no harmful fault.
        let kinds = if rng.u8(..5) < 2 { HARMLESS.to_vec() } else { all_kinds() };
        let fault = |rng: &mut Rng| Fault {
            kind: kinds[rng.usize(..kinds.len())],
            target: rng.usize(..SIZE),
            length: Duration::from_millis(rng.u64(200..4500)),
        };
        let (first, mut second) = (fault(&mut rng), fault(&mut rng));
        match rng.u8(..4) {
            0 => Round::Alone(first),
            1 => Round::InARow(first, Fault { kind: first.kind, ..second }),
            _ => {
                if (first.kind.part(), first.target) == (second.kind.part(), second.target) {
                    second.target = (second.target + 1) % SIZE;
                }
                Round::Overlapping(first, Duration::from_millis(rng.u64(..1500)), second)
            }
        }
    })
}

/// Every kind of fault, in as few rounds as keep the harmless ones apart.
pub fn short() -> impl Iterator<Item = Round> {
    let fault = |kind, target| Fault { kind, target, length: Duration::from_secs(1) };
    let overlap = |first, second| Round::Overlapping(first, Duration::from_millis(400), second);
    [
        overlap(fault(LameDuck, 0), fault(LameDuck, 1)),
        overlap(fault(HangHandlers, 0), fault(FailLog, 1)),
        Round::InARow(fault(RestartReplica, 0), fault(RestartReplica, 1)),
        overlap(fault(StallAndCutLink, 2), fault(RevokeSubscribing, 0)),
        overlap(fault(KillNode, 2), fault(RotateCredentials, 1)),
        overlap(fault(FreezeNode, 0), fault(KillReplica, 0)),
        overlap(fault(StopNode, 1), fault(StallLink, 0)),
        Round::Alone(fault(RevokePublishing, 2)),
    ]
    .into_iter()
}

fn all_kinds() -> Vec<Kind> {
    [&HARMLESS[..], &HARMFUL].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_sequence_has_every_fault() {
        let faults: Vec<_> = short().flat_map(|round| round.faults()).collect();
        for kind in all_kinds() {
            assert!(faults.iter().any(|fault| fault.kind == kind), "{kind:?}");
        }
    }

    #[test]
    fn a_seed_always_gives_the_same_rounds() {
        assert!(random(1).take(50).eq(random(1).take(50)));
        assert!(random(1).take(50).ne(random(2).take(50)));
    }
}
