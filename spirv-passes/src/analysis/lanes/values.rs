//! The kernel's integers and addresses as polynomials, and which of their atoms lanes agree on.

use super::polynomial::{Atom, Polynomial};
use crate::analysis::loops::Loops;
use crate::analysis::roots::{Root, Roots};
use crate::analysis::spaces::Spaces;
use crate::analysis::uniformity::{Divergence, differs_by_itself};
use crate::ir::{
    BlockId, Conversion, Function, Instruction, IntOp, Intrinsic, Op, Type, Value, ValueId,
};
use std::collections::{HashMap, HashSet};

/// Of the operations between a value and the thread's index.
const MAX_POSITION_DEPTH: u32 = 32;

pub(super) struct Values<'a> {
    pub kernel: &'a Function,
    pub loops: &'a Loops,
    pub definitions: HashMap<ValueId, (BlockId, &'a Instruction)>,
    divergence: &'a Divergence,
    roots: &'a Roots<'a>,
    polynomials: HashMap<ValueId, Polynomial>,
    /// What follows from the thread's position and the block's shape, by its depth.
    positional: HashMap<ValueId, u32>,
    /// What may differ between lanes that are in the same round of each loop around it.
    own: HashSet<ValueId>,
}

impl<'a> Values<'a> {
    pub fn new(
        kernel: &'a Function,
        loops: &'a Loops,
        divergence: &'a Divergence,
        roots: &'a Roots<'a>,
        spaces: &Spaces,
    ) -> Self {
        let mut values = Self {
            kernel,
            loops,
            definitions: kernel.definitions_by_value(),
            divergence,
            roots,
            polynomials: HashMap::new(),
            positional: HashMap::new(),
            own: HashSet::new(),
        };
        let results = || {
            let of =
                |&block: &BlockId| kernel[block].instructions.iter().map(move |it| (block, it));
            loops.order.iter().flat_map(of).filter_map(|(block, it)| Some((block, it.result?, it)))
        };
        for (block, id, instruction) in results() {
            let (depth, polynomial) =
                (values.depth(instruction), values.expand(block, id, instruction));
            values.positional.extend(Some(id).zip(depth));
            values.polynomials.extend(Some(id).zip(polynomial));
        }
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (block, id, it) in results().filter(|it| divergence.varies(it.1.into())) {
                let is_own = differs_by_itself(it, spaces)
                    || it.is_phi() && values.counted_by(block, it).is_none()
                    || it.operands.iter().any(|operand| values.is_own(*operand, block));
                changed |= is_own && values.own.insert(id);
            }
        }
        values
    }

    pub fn of(&self, value: Value) -> Polynomial {
        match value {
            Value::Constant(_, bits) => (bits as i32).into(),
            Value::Global(_) if let Root::Shared(first) = self.roots.of(value) => {
                Atom::Global(first).into()
            }
            Value::Global(id) => Atom::Global(id).into(),
            Value::Local(id) => {
                self.polynomials.get(&id).cloned().unwrap_or_else(|| Atom::Value(id).into())
            }
        }
    }

    pub fn is_positional(&self, id: ValueId) -> bool {
        self.positional.contains_key(&id)
    }

    /// The innermost loop in which the atom changes.
    pub fn home(&self, atom: Atom) -> Option<usize> {
        match atom {
            Atom::Value(id) => self.loops.innermost(self.definitions.get(&id)?.0),
            Atom::Round(index) => Some(index),
            Atom::Global(_) | Atom::BlockWidth => None,
        }
    }

    /// Whether lanes that are together in this loop, or outside any, may disagree about the atom.
    pub fn differs_in(&self, atom: Atom, inside: Option<usize>) -> bool {
        let has_left = self.home(atom).is_some_and(|home| !self.loops.encloses(home, inside));
        match atom {
            Atom::Value(id) => {
                self.own.contains(&id) || has_left && self.divergence.varies(id.into())
            }
            Atom::Round(index) => {
                has_left && self.divergence.is_divergent(self.loops.loops[index].header)
            }
            Atom::Global(_) | Atom::BlockWidth => false,
        }
    }

    pub fn is_own(&self, value: Value, user: BlockId) -> bool {
        value.local().is_some_and(|id| self.differs_in(Atom::Value(id), self.loops.innermost(user)))
    }

    fn depth(&self, instruction: &Instruction) -> Option<u32> {
        use Conversion::{Resize, SignExtend};
        use Intrinsic::{BlockSize, Lane, ThreadIndex};
        let depth_of = |value: &Value| match value {
            Value::Constant(ty, _) if !ty.is_float() => Some(0),
            _ => self.positional.get(&value.local()?).copied(),
        };
        match instruction.op {
            Op::Intrinsic(ThreadIndex | BlockSize | Lane) => Some(0),
            Op::Int { .. } | Op::IntCompare(_) | Op::Select | Op::Convert(Resize | SignExtend) => {
                let deepest = instruction
                    .operands
                    .iter()
                    .try_fold(0, |most, it| Some(depth_of(it)?.max(most)));
                Some(deepest? + 1).filter(|it| *it < MAX_POSITION_DEPTH)
            }
            _ => None,
        }
    }

    fn expand(&self, block: BlockId, id: ValueId, instruction: &Instruction) -> Option<Polynomial> {
        let is_word =
            |value: Value| matches!(self.kernel.type_of(value), Type::I32 | Type::I64 | Type::Ptr);
        if !is_word(id.into()) {
            return None;
        }
        match (&instruction.op, &instruction.operands[..]) {
            (Op::Offset, &[left, right]) => self.of(left).plus(1, &self.of(right)),
            (Op::Int { op, .. }, &[left, right]) => match op {
                IntOp::Add => self.of(left).plus(1, &self.of(right)),
                IntOp::Sub => self.of(left).plus(-1, &self.of(right)),
                IntOp::Mul => self.of(left).times(&self.of(right)),
                IntOp::Shl => {
                    self.of(left).times(&1i32.checked_shl(right.bits()?.try_into().ok()?)?.into())
                }
                // The optimiser writes an addition this way when no bit carries.
                IntOp::Or if self.fits_below(left, right) || self.fits_below(right, left) => {
                    self.of(left).plus(1, &self.of(right))
                }
                _ => None,
            },
            (Op::Convert(Conversion::Resize | Conversion::SignExtend), &[from])
                if is_word(from) =>
            {
                Some(self.of(from))
            }
            (Op::Intrinsic(Intrinsic::BlockSize), [axis]) if axis.bits() == Some(0) => {
                Some(Atom::BlockWidth.into())
            }
            (Op::Phi(_), _) => self.induction(block, id, instruction),
            _ => None,
        }
    }

    fn fits_below(&self, low: Value, high: Value) -> bool {
        let definition = low.local().and_then(|id| self.definitions.get(&id));
        let bound = match definition.map(|it| (&it.1.op, &it.1.operands[..])) {
            Some((Op::Int { op: IntOp::And, .. }, [_, mask])) => mask.bits(),
            Some((Op::Intrinsic(Intrinsic::ThreadIndex), _)) => Some(1023),
            _ => low.bits(),
        };
        bound.is_some_and(|it| it >> self.of(high).trailing_zeros() == 0)
    }

    /// For a phi of a loop with one way in and one way round: the loop, and the value on each way.
    fn counted_by(&self, block: BlockId, phi: &Instruction) -> Option<(usize, Value, Value)> {
        let index = self.loops.innermost(block)?;
        let this =
            Some(&self.loops.loops[index]).filter(|it| it.header == block && it.is_reducible)?;
        match (&phi.op, &this.latches[..], &phi.operands[..]) {
            (Op::Phi(sources), [latch], &[first, second]) if sources[1] == *latch => {
                Some((index, first, second))
            }
            (_, [_], &[first, second]) => Some((index, second, first)),
            _ => None,
        }
    }

    /// A counter is its start plus its step for each round.
    fn induction(&self, block: BlockId, id: ValueId, phi: &Instruction) -> Option<Polynomial> {
        let (index, start, mut next) = self.counted_by(block, phi)?;
        let is_fixed = |value: Value| {
            let home = value.local().and_then(|id| self.home(Atom::Value(id)));
            !self.loops.encloses(index, home)
        };
        let mut step = Polynomial::default();
        while next != id.into() {
            let (_, sum) = self.definitions.get(&next.local()?)?;
            let (sign, operands) = match sum.op {
                Op::Offset | Op::Int { op: IntOp::Add, .. } => (1, &sum.operands),
                Op::Int { op: IntOp::Sub, .. } => (-1, &sum.operands),
                _ => return None,
            };
            let fixed =
                [1, 0].into_iter().find(|&it| is_fixed(operands[it]) && (it == 1 || sign == 1))?;
            (step, next) = (step.plus(sign, &self.of(operands[fixed]))?, operands[1 - fixed]);
        }
        self.of(start).plus(1, &step.times(&Atom::Round(index).into())?)
    }
}
