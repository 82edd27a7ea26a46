//! A generated kernel. Its result does not depend on the order in which threads run.

use crate::expression::Expression;

pub struct Kernel {
    pub seed: u32,
    pub blocks: usize,
    pub shape: [usize; 3],
    pub argument: u64,
    /// Warp operations take the `_sync` form, with a mask that is narrowed at each branch.
    pub has_masks: bool,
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
