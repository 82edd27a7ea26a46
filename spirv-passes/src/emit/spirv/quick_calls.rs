//! Operations that some drivers compile better as calls than as SPIR-V's instructions.

use crate::analysis::spaces::Space;
use crate::ir::{AtomicOp, MathOp, Op, Ordering, Type};

/// The function to import in place of `op`, whose result is a `ty`. `space` is that of its first
/// operand, if that is a pointer.
pub(super) fn function_for(op: &Op, ty: Type, space: Space) -> Option<&'static str> {
    Some(match (op, ty) {
        // Under a condition the driver masks each operand of its own `fma`, but not of LLVM's.
        (Op::Math(MathOp::fma), Type::F32) => "llvm.fma.f32",
        (Op::Math(MathOp::fma), Type::F64) => "llvm.fma.f64",
        (&Op::Atomic { op, ordering: Ordering::Relaxed, .. }, Type::I32)
            if space == Space::Local =>
        {
            return shared_atomic(op);
        }
        _ => return None,
    })
}

/// OpenCL C's functions, by their names in SPIR 1.2. They know that one core runs the whole block,
/// whereas an atomic instruction locks the bus.
fn shared_atomic(op: AtomicOp) -> Option<&'static str> {
    Some(match op {
        AtomicOp::Exchange => "_Z11atomic_xchgPU3AS3Vjj",
        AtomicOp::CompareExchange => "_Z14atomic_cmpxchgPU3AS3Vjjj",
        AtomicOp::Add => "_Z10atomic_addPU3AS3Vjj",
        AtomicOp::Sub => "_Z10atomic_subPU3AS3Vjj",
        AtomicOp::And => "_Z10atomic_andPU3AS3Vjj",
        AtomicOp::Or => "_Z9atomic_orPU3AS3Vjj",
        AtomicOp::Xor => "_Z10atomic_xorPU3AS3Vjj",
        AtomicOp::UMin => "_Z10atomic_minPU3AS3Vjj",
        AtomicOp::UMax => "_Z10atomic_maxPU3AS3Vjj",
        AtomicOp::SMin => "_Z10atomic_minPU3AS3Vii",
        AtomicOp::SMax => "_Z10atomic_maxPU3AS3Vii",
        _ => return None,
    })
}
