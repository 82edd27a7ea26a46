//! How long a lane at [`Op::Hold`](super::Op::Hold) holds back for lanes in waiting loops.

use super::{Builder, Type, Value};

/// The bits of a set of waiting loops. Further loops share them.
const LOOP_BITS: u32 = 21;

/// How long a warp must have been stuck before a lane goes ahead of one that it might release.
/// Once a warp has run out of some patience, it has none of that kind for the rest of the kernel.
#[derive(Clone, Copy)]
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

    /// The operand of a hold: for each patience that may have run out, the loops that still hold.
    pub fn operand(self, strict: u32, releasable: u32) -> u64 {
        let holding =
            |spent: u32| u64::from(if spent < self as u32 { strict | releasable } else { strict });
        (0..=Self::Long as u32).map(|spent| holding(spent) << (LOOP_BITS * spent)).sum()
    }
}

impl Builder<'_> {
    /// Whether a hold with this operand holds, given the loops that have lanes waiting in them and
    /// the patience that has run out.
    pub(crate) fn is_held(
        &mut self,
        operand: Value,
        waiting: Value,
        spent: impl Into<Value>,
    ) -> Value {
        let shift = self.mul(spent, LOOP_BITS);
        let shift = self.resize(shift, Type::I64);
        let loops = self.lshr(operand, shift);
        let loops = self.resize(loops, Type::I32);
        let holding = self.and(loops, waiting);
        self.ne(holding, 0u32)
    }

    /// The patience that has run out after being stuck for so many turns, given how many turns the
    /// short and the long one last.
    pub(crate) fn spent_patience(
        &mut self,
        spent: Value,
        turns: Value,
        [short, long]: [u32; 2],
    ) -> Value {
        let (is_short, is_long) = (self.ule(short, turns), self.ule(long, turns));
        let now = self.select(is_short, Patience::Short as u32, Patience::None as u32);
        let now = self.select(is_long, Patience::Long as u32, now);
        self.math(super::MathOp::u_max, &[spent, now])
    }
}
