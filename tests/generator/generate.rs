//! Makes kernels that keep CUDA's rules: the whole block reaches each barrier, and the lanes of a
//! mask reach each warp operation, unless they have returned.

use crate::expression::{ARRAY_LENGTH, Expression, Operator, Type, VARIABLES};
use crate::kernel::{Agreement, Collective, Jump, Kernel, Shuffle, Statement, Vote};
use fastrand::Rng;

const SHAPES: [[usize; 3]; 8] =
    [[32, 1, 1], [64, 1, 1], [96, 1, 1], [8, 8, 1], [4, 4, 4], [48, 1, 1], [7, 5, 1], [5, 3, 5]];
const MAX_DEPTH: u32 = 3;

struct Generator {
    rng: Rng,
    threads: usize,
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
}

pub fn kernel(seed: u32) -> Kernel {
    let mut rng = Rng::with_seed(seed.into());
    let shape = SHAPES[rng.usize(..SHAPES.len())];
    let (blocks, argument, has_warps) = (rng.usize(1..4), rng.u64(..), rng.u8(..4) > 0);
    let mut generator = Generator {
        threads: shape.iter().product(),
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
    };
    let body = (0..4).map(|_| generator.statement(top)).collect();
    Kernel { seed, blocks, shape, argument, has_masks: generator.has_masks, body }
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

    fn leaf(&mut self, place: Place, agreement: Agreement) -> Expression {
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

    fn branch(&mut self, place: Place) -> Statement {
        let (agreement, count) = (self.agreement(), self.pick(&[2, 2, 2, 3]));
        let inside = Place {
            agreement: place.agreement.max(agreement),
            jumps: place.jumps.filter(|needed| agreement <= *needed),
            ..place
        };
        let (selector, has_else) = (self.selector(place, agreement, count), self.rng.bool());
        let arm = |index| if index > 0 || has_else { self.body(inside) } else { Vec::new() };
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
        let (width, are_all_present) =
            (self.pick(&[32, 32, 16, 4]), self.threads.is_multiple_of(32) && !self.has_returns);
        Collective::Shuffle {
            kind,
            operand: self.selector(place, agreement, width as usize),
            width,
            is_wide: self.rng.u8(..4) == 0,
            is_guarded: !are_all_present || place.agreement == Agreement::Thread,
        }
    }
}
