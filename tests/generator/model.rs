//! Runs a kernel on the host, each block's threads in lock-step.

use crate::expression::{Expression, Thread, VARIABLES};
use crate::kernel::{Collective, Jump, Kernel, Shuffle, Statement, Vote};

/// A bit for each thread of a block.
type Threads = u128;

fn members(set: Threads) -> impl Iterator<Item = usize> {
    (0..128).filter(move |index| set >> index & 1 == 1)
}

/// As `mix` in the prelude.
fn mix(hash: u64, values: impl IntoIterator<Item = u64>) -> u64 {
    let step = |hash: u64, value| hash.wrapping_mul(0x9e3779b97f4a7c15).wrapping_add(value);
    let hash = values.into_iter().fold(hash, step);
    hash ^ hash >> 32
}

struct Block {
    threads: Vec<Thread>,
    lanes: usize,
    blocks: u64,
    shared: Vec<u64>,
    rows: Vec<Vec<u32>>,
    total: u64,
    /// Those that wait at the end of the innermost loop's body.
    continued: Threads,
    /// Those that wait after the innermost loop.
    broken: Threads,
}

/// The hash of all that the kernel writes.
pub fn run(kernel: &Kernel) -> u64 {
    let (mut total, mut results, count) = (0, Vec::new(), kernel.threads());
    let ([width, height, _], blocks) = (kernel.shape.map(|it| it as u64), kernel.blocks as u64);
    for block in 0..blocks {
        let threads = (0..count as u64).map(|index| {
            let start = mix(kernel.argument, [block, index]);
            Thread {
                argument: kernel.argument,
                block,
                index,
                axes: [index % width, index / width % height, index / width / height],
                lanes: kernel.lanes as u64,
                counters: Vec::new(),
                variables: std::array::from_fn(|it| VARIABLES[it].1.wrap(start >> (3 * it))),
                array: std::array::from_fn(|it| (start >> (8 * it)) as u32),
            }
        });
        let shared = (0..count as u64).collect();
        let (threads, rows) =
            (threads.collect(), vec![(0..count as u32).collect(); kernel.rows.len()]);
        let mut block = Block {
            threads,
            lanes: kernel.lanes,
            blocks,
            shared,
            rows,
            total,
            continued: 0,
            broken: 0,
        };
        block.run(&kernel.body, Threads::MAX >> (128 - count));
        total = block.total;
        let result = |it: &Thread| mix(1, it.variables.into_iter().chain(it.array.map(u64::from)));
        results.extend(block.threads.iter().map(result));
    }
    results.into_iter().fold(mix(0, [total]), |hash, result| mix(hash, [result]))
}

impl Block {
    fn those(&self, active: Threads, value: &Expression, test: impl Fn(u64) -> bool) -> Threads {
        let passes = |index: &usize| test(value.evaluate(&self.threads[*index]));
        members(active).filter(passes).map(|index| 1 << index).sum()
    }

    fn add(&mut self, index: usize, variable: usize, value: u64) {
        let slot = &mut self.threads[index].variables[variable];
        *slot = VARIABLES[variable].1.wrap(slot.wrapping_add(value));
    }

    /// Gives the threads that reach the end.
    fn run(&mut self, body: &[Statement], active: Threads) -> Threads {
        body.iter().fold(active, |active, statement| self.step(statement, active))
    }

    fn step(&mut self, statement: &Statement, active: Threads) -> Threads {
        match statement {
            Statement::Update(variable, value) => {
                for index in members(active) {
                    self.add(index, *variable, value.evaluate(&self.threads[index]));
                }
            }
            Statement::Store { index, value } => {
                for member in members(active) {
                    let thread = &mut self.threads[member];
                    thread.array[index.evaluate(thread) as usize] ^= value.evaluate(thread) as u32;
                }
            }
            Statement::Publish { row, value } => {
                members(active)
                    .for_each(|it| self.rows[*row][it] = value.evaluate(&self.threads[it]) as u32);
            }
            Statement::Read { variable, row, lane } => {
                for index in members(active) {
                    let source = index / self.lanes * self.lanes
                        + lane.evaluate(&self.threads[index]) as usize;
                    self.add(
                        index,
                        *variable,
                        self.rows[*row][source.min(self.threads.len() - 1)].into(),
                    );
                }
            }
            Statement::Meet { variable, .. } => {
                for index in 0..self.lanes.min(self.threads.len()) {
                    self.add(index, *variable, (1..=self.blocks).sum());
                }
            }
            Statement::TakeTurns { variable, .. } => {
                let mut digits = 0;
                for first in (0..self.threads.len()).step_by(self.lanes).rev() {
                    self.add(first, *variable, digits);
                    digits = digits * 10 + (first / self.lanes + 1) as u64;
                }
            }
            Statement::AtomicAdd(value) | Statement::LockedAdd(_, value) => {
                let values = members(active).map(|index| value.evaluate(&self.threads[index]));
                self.total = values.fold(self.total, u64::wrapping_add);
            }
            Statement::Together(variable, collective, value) => {
                for (index, result) in members(active).zip(self.together(collective, value, active))
                {
                    self.add(index, *variable, result);
                }
            }
            Statement::JumpIf(selector, jump) => {
                let leaving = self.those(active, selector, |it| it == 0);
                match jump {
                    Jump::Break => self.broken |= leaving,
                    Jump::Continue => self.continued |= leaving,
                    Jump::Return => {}
                }
                return active & !leaving;
            }
            Statement::Branch { selector, arms, .. } => {
                let numbers = 0..arms.len() as u64;
                let groups: Vec<_> =
                    numbers.map(|arm| self.those(active, selector, |it| it == arm)).collect();
                return arms.iter().zip(groups).map(|(arm, group)| self.run(arm, group)).sum();
            }
            Statement::Loop { rounds, body, .. } => return self.repeat(rounds, body, active),
            Statement::Call(body) | Statement::Sequence(body) => return self.run(body, active),
        }
        active
    }

    fn repeat(&mut self, rounds: &Expression, body: &[Statement], mut active: Threads) -> Threads {
        let outer = (self.broken, self.continued);
        let entering = |count| self.those(active, rounds, |it| it > count);
        let entering: Vec<_> = (0..).map(entering).take_while(|threads| *threads != 0).collect();
        self.broken = 0;
        for (round, entering) in (0..).zip(entering) {
            self.threads.iter_mut().for_each(|thread| thread.counters.push(round));
            (self.broken, self.continued) = (self.broken | active & !entering, 0);
            active = self.run(body, active & entering) | self.continued;
            self.threads.iter_mut().for_each(|thread| _ = thread.counters.pop());
        }
        let after = active | self.broken;
        (self.broken, self.continued) = outer;
        after
    }

    /// A result for each active thread.
    fn together(
        &mut self,
        collective: &Collective,
        value: &Expression,
        active: Threads,
    ) -> Vec<u64> {
        if let Collective::Exchange { .. } = collective {
            for index in members(active) {
                self.shared[index] = value.evaluate(&self.threads[index]);
            }
        }
        let voters = self.those(active, value, |it| it & 1 == 1);
        let result = |index: usize| {
            let (thread, first) = (&self.threads[index], index / self.lanes * self.lanes);
            let in_warp = |set: Threads| (set >> first) as u64 & u64::MAX >> (64 - self.lanes);
            match collective {
                Collective::Exchange { from } => self.shared[from.evaluate(thread) as usize],
                Collective::BlockVote(Vote::Count) => voters.count_ones().into(),
                Collective::BlockVote(Vote::All) => (voters == active).into(),
                Collective::BlockVote(Vote::Any) => (voters != 0).into(),
                Collective::WarpVote(Vote::Count) => in_warp(voters) % 251,
                Collective::WarpVote(Vote::All) => (in_warp(voters) == in_warp(active)).into(),
                Collective::WarpVote(Vote::Any) => (in_warp(voters) != 0).into(),
                Collective::Shuffle { kind, operand, width, is_wide, .. } => {
                    let lane = source(
                        *kind,
                        thread.index % thread.lanes,
                        operand.evaluate(thread),
                        *width,
                    );
                    match in_warp(active) >> lane & 1 {
                        0 => 0,
                        _ => {
                            let bits = value.evaluate(&self.threads[first + lane as usize]);
                            if *is_wide { bits } else { bits & 0xffff_ffff }
                        }
                    }
                }
            }
        };
        members(active).map(result).collect()
    }
}

/// The lane that a shuffle reads. The operand is below the width.
fn source(kind: Shuffle, lane: u64, operand: u64, width: u64) -> u64 {
    let (first, own) = (lane / width * width, lane % width);
    let place = match kind {
        Shuffle::Index => Some(operand),
        Shuffle::Up => own.checked_sub(operand),
        Shuffle::Down => Some(own + operand).filter(|place| *place < width),
        Shuffle::Xor => Some(own ^ operand),
    };
    first + place.unwrap_or(own)
}
