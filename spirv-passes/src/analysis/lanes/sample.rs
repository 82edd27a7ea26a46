//! Works out, for each thread of a block of one shape, what follows from its position.

use super::polynomial::{Atom, Monomial, Polynomial};
use super::values::Values;
use crate::block_shapes::{BlockShape, MAX_BLOCK_THREADS};
use crate::ir::{Conversion, IntOp, IntTest, Intrinsic, Op, Type, Value, ValueId, Warp};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

/// A number for each thread, in flattened order.
type Bits = Rc<[u64]>;

/// A polynomial as each thread's factor of each product of unknowns. The empty product has the
/// part that is known.
pub(super) type Factors = BTreeMap<Monomial, Vec<i32>>;

pub(super) struct Sample {
    shape: BlockShape,
    lanes: u32,
    pub threads: usize,
    known: HashMap<ValueId, Option<Bits>>,
}

impl Sample {
    pub fn new(shape: BlockShape, warp: Warp) -> Self {
        let threads = match shape {
            BlockShape::Unknown => warp.lanes(),
            BlockShape::Row => MAX_BLOCK_THREADS,
            BlockShape::Exact(sides) => sides.iter().product(),
        };
        Self { shape, lanes: warp.lanes(), threads: threads as usize, known: HashMap::new() }
    }

    pub fn factors(&mut self, values: &Values, polynomial: &Polynomial) -> Factors {
        let mut factors = Factors::from([(Vec::new(), vec![0; self.threads])]);
        for (monomial, factor) in &polynomial.0 {
            let (mut product, mut unknowns) = (vec![*factor; self.threads], Vec::new());
            for &atom in monomial {
                let bits = match atom {
                    Atom::Value(id) => self.of(values, id.into()),
                    Atom::BlockWidth => self.coordinate(Intrinsic::BlockSize, 0),
                    Atom::Global(_) | Atom::Round(_) => None,
                };
                match bits {
                    Some(bits) => product
                        .iter_mut()
                        .zip(&*bits)
                        .for_each(|(it, bits)| *it = it.wrapping_mul(*bits as i32)),
                    None => unknowns.push(atom),
                }
            }
            let sum = factors.entry(unknowns).or_insert_with(|| vec![0; self.threads]);
            sum.iter_mut().zip(product).for_each(|(sum, term)| *sum = sum.wrapping_add(term));
        }
        factors
            .retain(|unknowns, factors| unknowns.is_empty() || factors.iter().any(|it| *it != 0));
        factors
    }

    pub fn of(&mut self, values: &Values, value: Value) -> Option<Bits> {
        if let Some(bits) = value.bits() {
            return self.each(|_| Some(bits));
        }
        let id = value.local().filter(|id| values.is_positional(*id))?;
        if !self.known.contains_key(&id) {
            let bits = self.compute(values, id);
            self.known.insert(id, bits);
        }
        self.known[&id].clone()
    }

    fn each(&self, of_thread: impl FnMut(usize) -> Option<u64>) -> Option<Bits> {
        (0..self.threads).map(of_thread).collect()
    }

    fn coordinate(&self, intrinsic: Intrinsic, axis: usize) -> Option<Bits> {
        let sides = match self.shape {
            BlockShape::Unknown => return None,
            BlockShape::Row if (intrinsic, axis) == (Intrinsic::BlockSize, 0) => return None,
            BlockShape::Row => [MAX_BLOCK_THREADS, 1, 1],
            BlockShape::Exact(sides) => sides,
        };
        let (side, stride) =
            (u64::from(sides[axis]), sides[..axis].iter().product::<u32>() as usize);
        self.each(|thread| {
            Some(if intrinsic == Intrinsic::BlockSize {
                side
            } else {
                (thread / stride) as u64 % side
            })
        })
    }

    fn compute(&mut self, values: &Values, id: ValueId) -> Option<Bits> {
        let (instruction, ty) = (values.definitions[&id].1, values.kernel.type_of(id));
        match instruction.intrinsic() {
            Some(Intrinsic::Lane) => {
                return self.each(|it| Some(it as u64 % u64::from(self.lanes)));
            }
            Some(it) => return self.coordinate(it, instruction.operands[0].bits()? as usize),
            None => {}
        }
        let operands: Vec<_> = instruction.operands.iter().map(|it| self.of(values, *it)).collect();
        // A row's width is not known, and its flat index has that times zero.
        if matches!(instruction.op, Op::Int { op: IntOp::Mul, .. })
            && let Some(zeros) = operands.iter().flatten().find(|it| it.iter().all(|it| *it == 0))
        {
            return Some(zeros.clone());
        }
        let operands: Vec<_> = operands.into_iter().collect::<Option<_>>()?;
        let from = values.kernel.type_of(instruction.operands[0]);
        self.each(|thread| {
            let operand = |index: usize| operands.get(index).map_or(0, |it| it[thread]);
            Value::constant(ty, apply(&instruction.op, from, [0, 1, 2].map(operand))?).bits()
        })
    }
}

/// `from` is the type of the first operand.
fn apply(op: &Op, from: Type, [left, right, third]: [u64; 3]) -> Option<u64> {
    let signed = |bits: u64| (bits as i64) << (64 - from.bits()) >> (64 - from.bits());
    let count = right % u64::from(from.bits());
    Some(match op {
        Op::Int { op, .. } => match op {
            IntOp::Add => left.wrapping_add(right),
            IntOp::Sub => left.wrapping_sub(right),
            IntOp::Mul => left.wrapping_mul(right),
            IntOp::UDiv => left.checked_div(right)?,
            IntOp::URem => left.checked_rem(right)?,
            IntOp::SDiv => signed(left).checked_div(signed(right))? as u64,
            IntOp::SRem => signed(left).checked_rem(signed(right))? as u64,
            IntOp::Shl => left << count,
            IntOp::LShr => left >> count,
            IntOp::AShr => (signed(left) >> count) as u64,
            IntOp::And => left & right,
            IntOp::Or => left | right,
            IntOp::Xor => left ^ right,
        },
        Op::IntCompare(test) => u64::from(match test {
            IntTest::Eq => left == right,
            IntTest::Ne => left != right,
            IntTest::ULt => left < right,
            IntTest::ULe => left <= right,
            IntTest::SLt => signed(left) < signed(right),
            IntTest::SLe => signed(left) <= signed(right),
        }),
        Op::Select if left == 1 => right,
        Op::Select => third,
        Op::Convert(Conversion::SignExtend) => signed(left) as u64,
        Op::Convert(Conversion::Resize) => left,
        _ => return None,
    })
}
