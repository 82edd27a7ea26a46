//! Guesses whether two lanes of a warp touch the same shared memory, from the shape of addresses.

use super::spaces::{Memories, Spaces};
use crate::ir::{
    BlockId, Conversion, Function, FunctionId, Instruction, IntOp, Intrinsic, Op, Value, ValueId,
};
use std::collections::{BTreeMap, HashMap, HashSet};

/// How many operations of an address are followed.
const MAX_DEPTH: u32 = 10;

/// A sum of values, each times a factor.
type Terms = BTreeMap<ValueId, i64>;

#[derive(Default)]
pub(crate) struct Access {
    pub is_store: bool,
    block: u32,
    bytes: i64,
    /// The shared variable, where the address leads back to one.
    variable: Option<Value>,
    per_thread: Terms,
    common: Terms,
    constant: i64,
    /// The factor of the thread's own index.
    own_stride: Option<i64>,
}

pub(crate) struct Addresses<'a> {
    kernel: &'a Function,
    spaces: &'a Spaces,
    definitions: HashMap<ValueId, &'a Instruction>,
    /// The values that are computed from something of the thread's own.
    per_thread: HashSet<ValueId>,
}

impl<'a> Addresses<'a> {
    pub fn new(kernel: &'a Function, spaces: &'a Spaces) -> Self {
        let definitions = kernel.instructions().filter_map(|it| Some((it.result?, it))).collect();
        let mut per_thread = HashSet::new();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for it in kernel.instructions() {
                if super::uniformity::differs_by_itself(it, spaces)
                    || it
                        .operands
                        .iter()
                        .any(|it| it.local().is_some_and(|id| per_thread.contains(&id)))
                {
                    changed |= it.result.is_some_and(|id| per_thread.insert(id));
                }
            }
        }
        Self { kernel, spaces, definitions, per_thread }
    }

    /// `None` but for a plain load or store that may be in shared memory.
    pub fn access(&self, block: BlockId, instruction: &Instruction) -> Option<Access> {
        let value = match instruction.op {
            Op::Load { volatile: false, .. } => instruction.result?.into(),
            Op::Store { volatile: false, .. } => instruction.operands[1],
            _ => return None,
        };
        let address = instruction.operands[0];
        self.spaces.memories(FunctionId(0), address).contains(Memories::SHARED).then(|| {
            let bytes = self.kernel.type_of(value).bytes().into();
            let mut access = Access {
                is_store: instruction.result.is_none(),
                block: block.0,
                bytes,
                ..Access::default()
            };
            self.add(&mut access, address, 1, MAX_DEPTH);
            access
        })
    }

    fn add(&self, access: &mut Access, value: Value, factor: i64, depth: u32) {
        let signed = |value: Value| {
            let unused = 64 - self.kernel.type_of(value).bits();
            value.bits().map(|bits| (bits as i64) << unused >> unused)
        };
        let Value::Local(id) = value else {
            access.constant =
                access.constant.wrapping_add(signed(value).unwrap_or(0).wrapping_mul(factor));
            access.variable = access.variable.or(value.global().map(Value::Global));
            return;
        };
        let definition = self.definitions.get(&id).filter(|_| depth > 0);
        let parts = match definition.map(|it| (&it.op, &it.operands[..])) {
            Some((Op::Offset | Op::Int { op: IntOp::Add, .. }, &[a, b])) => vec![(a, 1), (b, 1)],
            Some((Op::Int { op: IntOp::Sub, .. }, &[a, b])) => vec![(a, 1), (b, -1)],
            // The optimiser writes an addition this way when no bit carries.
            Some((Op::Int { op: IntOp::Or, .. }, &[a, b])) => vec![(a, 1), (b, 1)],
            Some((Op::Int { op: IntOp::Mul, .. }, &[a, b])) if let Some(by) = signed(b) => {
                vec![(a, by)]
            }
            Some((Op::Int { op: IntOp::Shl, .. }, &[a, b])) if let Some(by @ 0..32) = signed(b) => {
                vec![(a, 1 << by)]
            }
            Some((Op::Convert(Conversion::Resize | Conversion::SignExtend), &[a])) => vec![(a, 1)],
            other => {
                let terms = if self.per_thread.contains(&id) {
                    &mut access.per_thread
                } else {
                    &mut access.common
                };
                let total = terms.entry(id).or_default();
                *total = total.wrapping_add(factor);
                if let Some((
                    Op::Intrinsic(Intrinsic::ThreadIndex | Intrinsic::Lane),
                    [] | [Value::Constant(_, 0)],
                )) = other
                {
                    access.own_stride = Some(*total);
                }
                return;
            }
        };
        parts
            .into_iter()
            .for_each(|(part, by)| self.add(access, part, factor.wrapping_mul(by), depth - 1));
    }
}

impl Access {
    /// Whether all threads have one address for it, and other lanes may have run `other`.
    pub fn is_common_and_apart_from(&self, other: &Self) -> bool {
        self.per_thread.is_empty() && self.block != other.block
    }

    /// Says no to the usual ways of giving each thread its own elements, and yes to the rest.
    pub fn may_cross_lanes(&self, other: &Self) -> bool {
        if self.variable.zip(other.variable).is_some_and(|(a, b)| a != b) {
            return false;
        } else if self.per_thread != other.per_thread {
            return true;
        }
        let overlaps_at = |shift: i128| {
            let distance = i128::from(other.constant) - i128::from(self.constant) + shift;
            -i128::from(other.bytes) < distance && distance < self.bytes.into()
        };
        // Lanes may share the element, and only some of them may have run the first access.
        if self.own_stride.is_none()
            && self.block != other.block
            && (self.common != other.common || overlaps_at(0))
        {
            return true;
        }
        let smallest = self.per_thread.values().map(|it| it.unsigned_abs()).min();
        let Some(stride) = self.own_stride.map(i64::unsigned_abs).or(smallest).map(i128::from)
        else {
            return false;
        };
        if self.common == other.common {
            return (1..32)
                .any(|lanes| overlaps_at(lanes * stride) || overlaps_at(-lanes * stride));
        }
        let mut terms = self.common.iter().chain(&other.common);
        terms.any(|(id, factor)| {
            self.common.get(id) != other.common.get(id)
                && (stride..32 * stride).contains(&i128::from(*factor).abs())
        })
    }
}
