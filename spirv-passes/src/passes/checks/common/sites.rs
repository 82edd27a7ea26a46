//! Numbers the places that reports name.

use crate::check::{Action, Site};
use crate::ir::{Function, Instruction, Intrinsic, Op, Value};
use std::collections::HashMap;

pub(crate) fn action_of(instruction: &Instruction) -> Option<Action> {
    match instruction.op {
        Op::Load { .. } => Some(Action::Read),
        Op::Store { .. } => Some(Action::Write),
        Op::Atomic { .. }
        | Op::Intrinsic(Intrinsic::AtomicIncrement | Intrinsic::AtomicDecrement) => {
            Some(Action::Atomic)
        }
        _ => None,
    }
}

/// Also of what only the checkers that keep shadows see.
pub(crate) fn watched_action(instruction: &Instruction) -> Option<Action> {
    match (instruction.intrinsic(), instruction.operands.get(2)) {
        (Some(Intrinsic::Touch), Some(writes)) if writes.bits() == Some(0) => Some(Action::Read),
        (Some(Intrinsic::Touch), _) => Some(Action::Write),
        _ => action_of(instruction),
    }
}

pub(crate) struct Sites {
    files: Vec<String>,
    pub all: Vec<Site>,
    numbers: HashMap<Site, u64>,
}

impl Sites {
    pub fn new(files: &[String]) -> Self {
        Self { files: files.into(), all: Vec::new(), numbers: HashMap::new() }
    }

    pub fn describe(&self, function: &Function, instruction: &Instruction, action: Action) -> Site {
        let value = || instruction.result.map_or_else(|| instruction.operands[1], Value::Local);
        let bytes = action_of(instruction).map_or(0, |_| function.type_of(value()).bytes());
        let align = match instruction.op {
            Op::Load { align, .. } | Op::Store { align, .. } => align.min(bytes),
            _ => bytes,
        };
        let source = (instruction.location.filter(|it| it.line > 0))
            .and_then(|it| Some((self.files.get(it.file as usize)?.clone(), it.line)));
        Site { action, bytes, align, source }
    }

    /// Sites that are alike share it.
    pub fn number(&mut self, site: Site) -> u64 {
        *self.numbers.entry(site).or_insert_with_key(|site| {
            self.all.push(site.clone());
            self.all.len() as u64 - 1
        })
    }

    pub fn own_number(&mut self, site: Site) -> u64 {
        self.all.push(site);
        self.all.len() as u64 - 1
    }
}
