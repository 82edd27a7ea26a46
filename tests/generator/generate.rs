//! Makes kernels that keep CUDA's rules: the whole block reaches each barrier, and the lanes of a
//! mask reach each warp operation, unless they have returned. They also count on lock
//! step, and on a waiting thread giving way.

use crate::expression::{ARRAY_LENGTH, Expression, Fold, Operator, Table, Type, VARIABLES};
use crate::kernel::{
    Agreement, Collective, Jump, Kernel, Lock, Memory, Poll, Shuffle, Statement, Vote,
};
use fastrand::Rng;
use std::collections::BTreeSet;

const SHAPES: [[usize; 3]; 14] = [
    [32, 1, 1],
    [64, 1, 1],
    [96, 1, 1],
    [128, 1, 1],
    [48, 1, 1],
    [8, 8, 1],
    [16, 8, 1],
    [32, 4, 1],
    [64, 2, 1],
    [7, 5, 1],
    [4, 4, 4],
    [16, 2, 4],
    [32, 2, 2],
    [5, 3, 5],
];
const MEMORIES: [Memory; 6] = {
    use Memory::*;
    [Shared, VolatileShared, AtomicShared, VolatileGlobal, AtomicGlobal, FencedGlobal]
};
/// As in the prelude.
const MAX_ROWS: usize = 16;
const MAX_DEPTH: u32 = 3;

struct Generator {
    rng: Rng,
    threads: usize,
    lanes: usize,
    rows: Vec<Memory>,
    tables: BTreeSet<Table>,
    meetings: usize,
    has_tables: bool,
    has_lock_step: bool,
    has_waits: bool,
    has_masks: bool,
    has_barriers: bool,
    has_returns: bool,
}

/// What may stand at a point of the kernel.
#[derive(Clone, Copy)]
struct Place {
    depth: u32,
    loops: usize,
    /// Of the path that leads here.
    agreement: Agreement,
    /// How far the condition of a `break` or a `continue` must agree, if one may stand here.
    jumps: Option<Agreement>,
    allows_warp_operations: bool,
    allows_return: bool,
    /// A row that no other side of a branch around this point uses, since those have no order.
    row: Option<usize>,
}

pub fn kernel(seed: u32, lanes: usize) -> Kernel {
    let mut rng = Rng::with_seed(seed.into());
    let shape = SHAPES[rng.usize(..SHAPES.len())];
    let (blocks, argument, has_warps) = (rng.usize(1..4), rng.u64(..), rng.u8(..3) > 0);
    let mut generator = Generator {
        threads: shape.iter().product(),
        lanes,
        rows: Vec::new(),
        tables: BTreeSet::new(),
        meetings: 0,
        has_tables: rng.bool(),
        has_lock_step: rng.bool(),
        has_waits: rng.u8(..4) == 0,
        has_masks: has_warps && rng.bool(),
        has_barriers: rng.u8(..3) > 0,
        has_returns: rng.bool(),
        rng,
    };
    let top = Place {
        depth: 0,
        loops: 0,
        agreement: Agreement::Block,
        jumps: None,
        allows_warp_operations: has_warps,
        allows_return: generator.has_returns,
        row: generator.lasting_row(),
    };
    let body = (0..4).map(|_| generator.statement(top)).collect();
    let Generator { has_masks, rows, tables, .. } = generator;
    Kernel { seed, blocks, shape, lanes, argument, has_masks, rows, tables, body }
}

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn agreement(&mut self) -> Agreement {
        self.pick(&[
            Agreement::Block,
            Agreement::Block,
            Agreement::Warp,
            Agreement::Thread,
            Agreement::Thread,
        ])
    }

    fn new_row(&mut self, memories: &[Memory]) -> Option<usize> {
        let (memory, row) = (self.pick(memories), self.rows.len());
        (self.has_lock_step && row < MAX_ROWS).then(|| self.rows.push(memory)).map(|()| row)
    }

    /// One that lanes write and read at any distance. An optimiser may move plain accesses so far.
    fn lasting_row(&mut self) -> Option<usize> {
        self.new_row(&MEMORIES[1..5])
    }

    fn lookup(&mut self, place: Place) -> Expression {
        let table = Table { bits: self.pick(&[8, 16, 32, 32, 64]), is_shared: self.rng.bool() };
        self.tables.insert(table);
        let (limit, word) = (self.pick(&[4, 16, 32, 64, 256]), Type { bits: 32, signed: false });
        let flip = Fold::Flip(self.rng.u32(..limit));
        let fold = self.pick(&[Fold::Mask, Fold::Reverse, flip, Fold::Around]);
        let mut index = match self.rng.u8(..4) {
            0 => self.leaf(place, Agreement::Thread),
            _ => Expression::Axis(0),
        };
        for _ in 0..self.rng.u8(..3) {
            let other = match self.rng.u8(..4) {
                0 => self.leaf(place, Agreement::Block),
                1 => Expression::Constant(self.rng.u64(1..6)),
                _ => Expression::Axis(self.rng.usize(..3)),
            };
            use Operator::{Add, Multiply, ShiftRight, Subtract, Xor};
            let operator = self.pick(&[Add, Subtract, Multiply, Xor, ShiftRight]);
            index = Expression::Binary(operator, word, Box::new([index, other]));
        }
        Expression::Lookup(table, fold, limit, Box::new(index))
    }

    fn leaf(&mut self, place: Place, agreement: Agreement) -> Expression {
        if self.has_tables && agreement == Agreement::Thread && self.rng.u8(..3) == 0 {
            return self.lookup(place);
        }
        match (self.rng.u8(..10), agreement) {
            (0, _) => Expression::Constant(self.rng.u64(..) >> self.rng.u32(..64)),
            (1 | 2, _) if place.loops > 0 => Expression::Counter(self.rng.usize(..place.loops)),
            (3, _) | (..6, Agreement::Block) => Expression::Block,
            (4, Agreement::Warp) | (_, Agreement::Block) => Expression::Argument,
            (_, Agreement::Warp) => Expression::Warp,
            (4, _) => Expression::Thread,
            (5, _) => {
                Expression::Element(Box::new(self.leaf(place, agreement).below(ARRAY_LENGTH)))
            }
            _ => Expression::Variable(self.rng.usize(..VARIABLES.len())),
        }
    }

    fn expression(&mut self, place: Place, agreement: Agreement, depth: u32) -> Expression {
        if depth == 0 || self.rng.u8(..5) == 0 {
            return self.leaf(place, agreement);
        }
        let (is_choice, operator) = (self.rng.u8(..8) == 0, self.pick(&Operator::ALL).0);
        let ty = Type { bits: self.pick(&[8, 16, 32, 32, 64]), signed: self.rng.bool() };
        let mut operand = |_| self.expression(place, agreement, depth - 1);
        match is_choice {
            true => Expression::Choice(Box::new(std::array::from_fn(&mut operand))),
            false => Expression::Binary(operator, ty, Box::new(std::array::from_fn(&mut operand))),
        }
    }

    fn value(&mut self, place: Place) -> Expression {
        let depth = self.pick(&[1, 1, 2]);
        self.expression(place, Agreement::Thread, depth)
    }

    fn selector(&mut self, place: Place, agreement: Agreement, limit: usize) -> Expression {
        let terms = [self.leaf(place, agreement), self.leaf(place, agreement)];
        let word = Type { bits: 32, signed: false };
        Expression::Binary(Operator::Add, word, Box::new(terms)).below(limit)
    }

    fn body(&mut self, place: Place) -> Vec<Statement> {
        let place = Place { depth: place.depth + 1, ..place };
        (0..self.rng.u8(1..3)).map(|_| self.statement(place)).collect()
    }

    fn statement(&mut self, place: Place) -> Statement {
        let (variable, may_nest) = (self.rng.usize(..VARIABLES.len()), place.depth < MAX_DEPTH);
        let nests = may_nest && self.rng.u32(..2 + place.depth) == 0;
        let is_special = !nests && self.rng.bool();
        if let Some(statement) = is_special.then(|| self.talk(place, variable)).flatten() {
            return statement;
        }
        match (nests, self.rng.u8(..12)) {
            (true, ..6) => self.branch(place),
            (true, ..11) => self.repetition(place),
            (true, _) => {
                Statement::Call(self.body(Place { jumps: None, allows_return: false, ..place }))
            }
            (_, ..3) if self.has_barriers && place.agreement == Agreement::Block => {
                Statement::Together(variable, self.block_collective(place), self.value(place))
            }
            (_, 1..6) if place.allows_warp_operations => {
                Statement::Together(variable, self.warp_collective(place), self.value(place))
            }
            (_, 6 | 7) if let Some(agreement) = place.jumps => {
                let jump = self.pick(&[Jump::Break, Jump::Continue]);
                Statement::JumpIf(self.selector(place, agreement, 3), jump)
            }
            (_, 7 | 8) if place.allows_return => {
                let agreement = self.agreement().max(Agreement::Warp);
                Statement::JumpIf(self.selector(place, agreement, 5), Jump::Return)
            }
            (_, 9) => Statement::Store {
                index: self.value(place).below(ARRAY_LENGTH),
                value: self.value(place),
            },
            (_, 0) => Statement::AtomicAdd(self.value(place)),
            _ => Statement::Update(variable, self.value(place)),
        }
    }

    /// A statement that needs lock step, or waits.
    fn talk(&mut self, place: Place, variable: usize) -> Option<Statement> {
        let (value, lane) = (self.value(place), self.value(place).below(self.lanes));
        let poll = self.pick(&[
            Poll::Volatile,
            Poll::Addition,
            Poll::Swap,
            Poll::RenewedSwap,
            Poll::Fence,
        ]);
        let (all_come, meeting) = (place.depth == 0 && !self.has_returns, self.meetings);
        Some(match self.rng.u8(..if self.has_waits { 8 } else { 4 }) {
            0 => Statement::Publish { row: place.row?, value },
            1 => Statement::Read { variable, row: place.row?, lane },
            kind @ (2 | 3) => {
                let row = if kind == 2 { place.row } else { self.new_row(&MEMORIES) }?;
                Statement::Sequence(vec![
                    Statement::Publish { row, value },
                    Statement::Read { variable, row, lane },
                ])
            }
            kind @ (4..=6) if all_come => {
                self.meetings += 1;
                if kind == 4 {
                    Statement::TakeTurns { variable, meeting, poll }
                } else {
                    Statement::Meet { variable, meeting, poll }
                }
            }
            _ => Statement::LockedAdd(
                self.pick(&[Lock::Swap, Lock::Exchange, Lock::Ticket, Lock::WarpSafe]),
                value,
            ),
        })
    }

    fn branch(&mut self, place: Place) -> Statement {
        let (agreement, count) = (self.agreement(), self.pick(&[2, 2, 2, 3]));
        let inside = Place {
            agreement: place.agreement.max(agreement),
            jumps: place.jumps.filter(|needed| agreement <= *needed),
            ..place
        };
        let (selector, has_else) = (self.selector(place, agreement, count), self.rng.bool());
        let arm = |index| {
            let row = if index == 1 || agreement < Agreement::Thread {
                place.row
            } else {
                self.lasting_row()
            };
            if index > 0 || has_else { self.body(Place { row, ..inside }) } else { Vec::new() }
        };
        let arms = (0..count).map(arm).collect();
        Statement::Branch { selector, arms, narrows_mask: self.narrows_mask(inside, agreement) }
    }

    fn repetition(&mut self, place: Place) -> Statement {
        let (agreement, has_jumps) = (self.agreement(), self.rng.bool());
        // A mask does not follow the lanes that jump.
        let loses_mask = self.has_masks && has_jumps && agreement == Agreement::Thread;
        let inside = Place {
            loops: place.loops + 1,
            agreement: place.agreement.max(agreement),
            jumps: has_jumps.then_some(agreement),
            allows_warp_operations: place.allows_warp_operations && !loses_mask,
            ..place
        };
        Statement::Loop {
            rounds: self.selector(place, agreement, 5),
            body: self.body(inside),
            narrows_mask: self.narrows_mask(inside, agreement),
        }
    }

    fn narrows_mask(&self, inside: Place, agreement: Agreement) -> bool {
        self.has_masks && inside.allows_warp_operations && agreement == Agreement::Thread
    }

    fn vote(&mut self) -> Vote {
        self.pick(&[Vote::Count, Vote::Count, Vote::All, Vote::Any])
    }

    fn block_collective(&mut self, place: Place) -> Collective {
        match self.rng.u8(..3) {
            0 => Collective::BlockVote(self.vote()),
            _ => Collective::Exchange { from: self.value(place).below(self.threads) },
        }
    }

    fn warp_collective(&mut self, place: Place) -> Collective {
        if self.rng.u8(..3) == 0 {
            return Collective::WarpVote(self.vote());
        }
        let kind = self.pick(&[Shuffle::Index, Shuffle::Up, Shuffle::Down, Shuffle::Xor]);
        let agreement =
            if let Shuffle::Index = kind { Agreement::Thread } else { Agreement::Block };
        let (width, are_all_present) = (
            self.pick(&[self.lanes as u64, self.lanes as u64, 32, 16, 4]),
            self.threads.is_multiple_of(self.lanes) && !self.has_returns,
        );
        Collective::Shuffle {
            kind,
            operand: self.selector(place, agreement, width as usize),
            width,
            is_wide: self.rng.u8(..4) == 0,
            is_guarded: !are_all_present || place.agreement == Agreement::Thread,
        }
    }
}
