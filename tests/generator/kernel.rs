//! A generated kernel. Its result does not depend on the order in which threads run.

use crate::expression::{Expression, Table};
use std::collections::BTreeSet;

pub struct Kernel {
    pub seed: u32,
    pub blocks: usize,
    pub shape: [usize; 3],
    /// Of a warp.
    pub lanes: usize,
    pub argument: u64,
    /// Warp operations take the `_sync` form, with a mask that is narrowed at each branch.
    pub has_masks: bool,
    /// The memory of each row of cells, which has a word for each thread.
    pub rows: Vec<Memory>,
    pub tables: BTreeSet<Table>,
    pub body: Vec<Statement>,
}

impl Kernel {
    pub fn threads(&self) -> usize {
        self.shape.iter().product()
    }
}

/// The widest group of threads that agree on a value, or that take a path together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agreement {
    Block,
    Warp,
    Thread,
}

#[derive(Clone, Copy)]
pub enum Shuffle {
    Index,
    Up,
    Down,
    Xor,
}

#[derive(Clone, Copy)]
pub enum Vote {
    Count,
    All,
    Any,
}

/// The ways in which lanes can talk in lock step. The prelude has the same names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Memory {
    Shared,
    VolatileShared,
    AtomicShared,
    VolatileGlobal,
    AtomicGlobal,
    FencedGlobal,
}

/// The ways to wait for a word. The prelude has the same names.
#[derive(Clone, Copy, Debug)]
pub enum Poll {
    Volatile,
    Addition,
    Swap,
    RenewedSwap,
    Fence,
}

/// The ways to take a lock. The prelude has the same names.
#[derive(Clone, Copy, Debug)]
pub enum Lock {
    Swap,
    Exchange,
    Ticket,
    WarpSafe,
}

/// A value that other threads have a part in.
pub enum Collective {
    /// Each thread writes the value to shared memory, and reads from that thread after a barrier.
    Exchange {
        from: Expression,
    },
    BlockVote(Vote),
    /// `Count` gives the ballot.
    WarpVote(Vote),
    /// `is_guarded` gives 0 in place of a lane that takes no part.
    Shuffle {
        kind: Shuffle,
        operand: Expression,
        width: u64,
        is_wide: bool,
        is_guarded: bool,
    },
}

#[derive(Clone, Copy)]
pub enum Jump {
    Break,
    Continue,
    Return,
}

pub enum Statement {
    /// Adds to a variable, so that no earlier mistake is lost.
    Update(usize, Expression),
    Store {
        index: Expression,
        value: Expression,
    },
    AtomicAdd(Expression),
    /// Adds to the total of the kernel with plain accesses, under a lock.
    LockedAdd(Lock, Expression),
    /// Writes the thread's own cell of a row.
    Publish {
        row: usize,
        value: Expression,
    },
    /// Adds to a variable the cell of a thread of the same warp, with no barrier.
    Read {
        variable: usize,
        row: usize,
        lane: Expression,
    },
    /// The blocks' first threads wait for each other at this meeting, and each then tells its warp
    /// the sum of their numbers.
    Meet {
        variable: usize,
        meeting: usize,
        poll: Poll,
    },
    /// The warps' first lanes take turns, the last warp first. Each gets the digits of those before.
    TakeTurns {
        variable: usize,
        meeting: usize,
        poll: Poll,
    },
    /// Several statements that must stay together.
    Sequence(Vec<Statement>),
    /// Adds to a variable what the threads make of their values.
    Together(usize, Collective, Expression),
    JumpIf(Expression, Jump),
    /// Runs the arm that the selector numbers: an `if` when there are two, else a `switch`.
    Branch {
        selector: Expression,
        arms: Vec<Vec<Statement>>,
        narrows_mask: bool,
    },
    Loop {
        rounds: Expression,
        body: Vec<Statement>,
        narrows_mask: bool,
    },
    /// A lambda that is not inlined.
    Call(Vec<Statement>),
}
