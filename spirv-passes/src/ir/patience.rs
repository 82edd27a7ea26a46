//! How long a lane at [`Op::Hold`](super::Op::Hold) holds back for lanes in waiting loops.

use super::{Builder, Type, Value};

/// The bits of a set of waiting loops. Further loops share them.
const LOOP_BITS: u32 = 21;

/// How long a warp must have been stuck before a lane goes ahead of one that it might release.
/// Once some patience with a loop has run out, there is none of that kind for the rest of the kernel.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Patience {
    /// The lane has taken the lock that the others want.
    None,
    /// The lane has been through the same loop, and its turn may have come first, as in a queue.
    Short,
    /// The lane has not been in the loop, so most likely the wait is for another warp or the host.
    Long,
}

impl Patience {
    pub fn bit(number: usize) -> u32 {
        1 << (number % LOOP_BITS as usize)
    }

    /// The operand of a hold has three sets of loops: those that hold until the short patience runs
    /// out, until the long one does, and for good.
    pub fn operand(self, strict: u32, releasable: u32) -> u64 {
        let for_now = match self {
            Self::None => 0,
            Self::Short => u64::from(releasable),
            Self::Long => u64::from(releasable) << LOOP_BITS,
        };
        for_now | u64::from(strict) << (2 * LOOP_BITS)
    }

    /// As `spent` below, when all of it has run out.
    pub const ALL_SPENT: u64 = (1 << (2 * LOOP_BITS)) - 1;
}

/// Here `waiting` is the set of loops that have lanes waiting in them, and `spent` has the first two
/// sets of an operand for the loops with which that patience has run out.
impl Builder<'_> {
    pub(crate) fn is_held(
        &mut self,
        operand: Value,
        waiting: Value,
        spent: impl Into<Value>,
    ) -> Value {
        let (waiting, left) = (self.resize(waiting, Type::I64), self.not(spent.into()));
        let in_each_set = self.mul(waiting, 1u64 | 1 << LOOP_BITS | 1 << (2 * LOOP_BITS));
        let named = self.and(operand, left);
        let holding = self.and(named, in_each_set);
        self.ne(holding, 0u64)
    }

    /// What is spent after being stuck for so many turns, given how many the two kinds last.
    pub(crate) fn spend_patience(
        &mut self,
        spent: Value,
        waiting: Value,
        turns: Value,
        [short, long]: [u32; 2],
    ) -> Value {
        let (is_short, is_long) = (self.ule(short, turns), self.ule(long, turns));
        let sets = self.select(is_short, 1u64, 0u64);
        let sets = self.select(is_long, 1u64 | 1 << LOOP_BITS, sets);
        let waiting = self.resize(waiting, Type::I64);
        let now = self.mul(waiting, sets);
        self.or(spent, now)
    }
}
