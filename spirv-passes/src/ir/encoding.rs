//! How operations are spelled in SPIR-V. The writer and the reader share these tables.

use super::{
    AtomicOp, Conversion, FloatOp, FloatTest, IntOp, IntTest, Intrinsic, Ordering, Scope, Type,
};
use rspirv::spirv::{self, BuiltIn, MemorySemantics as Semantics, Op as S};

/// A two-way map.
pub(crate) struct Table<K: 'static, V: 'static>(&'static [(K, V)]);

impl<K: Copy + PartialEq, V: Copy + PartialEq> Table<K, V> {
    pub fn encode(&self, key: K) -> V {
        self.0.iter().find(|entry| entry.0 == key).expect("verified code uses listed operations").1
    }

    pub fn decode<W>(&self, value: W) -> Option<K>
    where
        V: PartialEq<W>,
    {
        self.0.iter().find(|entry| entry.1 == value).map(|entry| entry.0)
    }
}

pub(crate) const INT_OPS: Table<IntOp, S> = Table(&[
    (IntOp::Add, S::IAdd),
    (IntOp::Sub, S::ISub),
    (IntOp::Mul, S::IMul),
    (IntOp::UDiv, S::UDiv),
    (IntOp::SDiv, S::SDiv),
    (IntOp::URem, S::UMod),
    (IntOp::SRem, S::SRem),
    (IntOp::Shl, S::ShiftLeftLogical),
    (IntOp::LShr, S::ShiftRightLogical),
    (IntOp::AShr, S::ShiftRightArithmetic),
    (IntOp::And, S::BitwiseAnd),
    (IntOp::Or, S::BitwiseOr),
    (IntOp::Xor, S::BitwiseXor),
]);

pub(crate) const BOOL_OPS: Table<IntOp, S> = Table(&[
    (IntOp::And, S::LogicalAnd),
    (IntOp::Or, S::LogicalOr),
    (IntOp::Xor, S::LogicalNotEqual),
]);

pub(crate) const FLOAT_OPS: Table<FloatOp, S> = Table(&[
    (FloatOp::Add, S::FAdd),
    (FloatOp::Sub, S::FSub),
    (FloatOp::Mul, S::FMul),
    (FloatOp::Div, S::FDiv),
]);

/// A kernel module cannot forbid contraction for one instruction, so those are imports.
pub(crate) const ROUNDED_OPS: Table<(FloatOp, Type), &str> = Table(&[
    ((FloatOp::Add, Type::F32), "__rosehip_rounded_add_f32"),
    ((FloatOp::Sub, Type::F32), "__rosehip_rounded_sub_f32"),
    ((FloatOp::Mul, Type::F32), "__rosehip_rounded_mul_f32"),
    ((FloatOp::Div, Type::F32), "__rosehip_rounded_div_f32"),
    ((FloatOp::Add, Type::F64), "__rosehip_rounded_add_f64"),
    ((FloatOp::Sub, Type::F64), "__rosehip_rounded_sub_f64"),
    ((FloatOp::Mul, Type::F64), "__rosehip_rounded_mul_f64"),
    ((FloatOp::Div, Type::F64), "__rosehip_rounded_div_f64"),
]);

pub(crate) const INT_TESTS: Table<IntTest, S> = Table(&[
    (IntTest::Eq, S::IEqual),
    (IntTest::Ne, S::INotEqual),
    (IntTest::ULt, S::ULessThan),
    (IntTest::ULe, S::ULessThanEqual),
    (IntTest::SLt, S::SLessThan),
    (IntTest::SLe, S::SLessThanEqual),
]);

pub(crate) const FLOAT_TESTS: Table<FloatTest, S> = Table(&[
    (FloatTest::Eq, S::FOrdEqual),
    (FloatTest::Ne, S::FOrdNotEqual),
    (FloatTest::Lt, S::FOrdLessThan),
    (FloatTest::Le, S::FOrdLessThanEqual),
    (FloatTest::Ordered, S::Ordered),
]);

pub(crate) const CONVERSIONS: Table<Conversion, S> = Table(&[
    (Conversion::Resize, S::UConvert),
    (Conversion::SignExtend, S::SConvert),
    (Conversion::FloatToUnsigned, S::ConvertFToU),
    (Conversion::FloatToSigned, S::ConvertFToS),
    (Conversion::UnsignedToFloat, S::ConvertUToF),
    (Conversion::SignedToFloat, S::ConvertSToF),
    (Conversion::FloatResize, S::FConvert),
    (Conversion::Bitcast, S::Bitcast),
    (Conversion::PointerToInt, S::ConvertPtrToU),
    (Conversion::AddressBits, S::ConvertPtrToU),
    (Conversion::IntToPointer, S::ConvertUToPtr),
]);

pub(crate) const ATOMIC_OPS: Table<AtomicOp, S> = Table(&[
    (AtomicOp::Load, S::AtomicLoad),
    (AtomicOp::Store, S::AtomicStore),
    (AtomicOp::Exchange, S::AtomicExchange),
    (AtomicOp::CompareExchange, S::AtomicCompareExchange),
    (AtomicOp::Add, S::AtomicIAdd),
    (AtomicOp::Sub, S::AtomicISub),
    (AtomicOp::And, S::AtomicAnd),
    (AtomicOp::Or, S::AtomicOr),
    (AtomicOp::Xor, S::AtomicXor),
    (AtomicOp::UMin, S::AtomicUMin),
    (AtomicOp::UMax, S::AtomicUMax),
    (AtomicOp::SMin, S::AtomicSMin),
    (AtomicOp::SMax, S::AtomicSMax),
    (AtomicOp::FAdd, S::AtomicFAddEXT),
    (AtomicOp::FMin, S::AtomicFMinEXT),
    (AtomicOp::FMax, S::AtomicFMaxEXT),
]);

/// What every ordering but `Relaxed` applies to.
pub(crate) const ALL_MEMORY: u32 =
    Semantics::WORKGROUP_MEMORY.bits() | Semantics::CROSS_WORKGROUP_MEMORY.bits();

pub(crate) const ORDERINGS: Table<Ordering, u32> = Table(&[
    (Ordering::Relaxed, 0),
    (Ordering::Acquire, Semantics::ACQUIRE.bits() | ALL_MEMORY),
    (Ordering::Release, Semantics::RELEASE.bits() | ALL_MEMORY),
    (Ordering::AcquireRelease, Semantics::ACQUIRE_RELEASE.bits() | ALL_MEMORY),
    (Ordering::Sequential, Semantics::SEQUENTIALLY_CONSISTENT.bits() | ALL_MEMORY),
]);

pub(crate) const SCOPES: Table<Scope, u32> = Table(&[
    (Scope::Block, spirv::Scope::Workgroup as u32),
    (Scope::Device, spirv::Scope::Device as u32),
    (Scope::System, spirv::Scope::CrossDevice as u32),
]);

pub(crate) const BUILT_INS: Table<Intrinsic, BuiltIn> = Table(&[
    (Intrinsic::ThreadIndex, BuiltIn::LocalInvocationId),
    (Intrinsic::BlockIndex, BuiltIn::WorkgroupId),
    (Intrinsic::BlockSize, BuiltIn::WorkgroupSize),
    (Intrinsic::GridSize, BuiltIn::NumWorkgroups),
]);

/// A device variable is an import with this name and its index in the record.
pub(crate) const VARIABLE_PREFIX: &str = "__rosehip_variable_";
pub(crate) const DYNAMIC_SHARED: &str = "__rosehip_dynamic_shared";
