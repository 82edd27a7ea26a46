//! The parts of LLVM's types.

use crate::error::{Refusable, refuse};
use crate::legalise::{Format, Scalar};
use crate::llvm::{self, TypeKind};
use spirv_passes::ir::Type;
use std::ops::Range;

/// The type of a scalar, or of a vector's lanes.
pub fn scalar(ty: llvm::Type<'_>) -> Refusable<Scalar> {
    let lane = ty.lane();
    Ok(match lane.kind() {
        TypeKind::LLVMIntegerTypeKind => Scalar::Int(lane.integer_bits()),
        TypeKind::LLVMPointerTypeKind => Scalar::Pointer,
        TypeKind::LLVMHalfTypeKind => Scalar::Float(Format::Half),
        TypeKind::LLVMBFloatTypeKind => Scalar::Float(Format::Brain),
        TypeKind::LLVMFloatTypeKind => Scalar::Float(Format::Single),
        TypeKind::LLVMDoubleTypeKind => Scalar::Float(Format::Double),
        TypeKind::LLVMX86_FP80TypeKind => Scalar::LongDouble(80),
        // On x86 this is `__float128`, whose digits a program counts on.
        TypeKind::LLVMFP128TypeKind if !cfg!(target_arch = "x86_64") => Scalar::LongDouble(128),
        _ => return refuse(format!("a value of the type `{lane}`")),
    })
}

pub fn parts(ty: llvm::Type<'_>) -> Refusable<Vec<Type>> {
    match ty.member_count() {
        None if ty.is_void() => Ok(Vec::new()),
        None => Ok(scalar(ty)?.parts()),
        Some(count) => {
            let members: Refusable<Vec<_>> = (0..count).map(|it| parts(ty.member(it))).collect();
            Ok(members?.concat())
        }
    }
}

/// Which parts of an aggregate belong to the member at the end of `path`.
pub fn member_range(mut ty: llvm::Type<'_>, path: &[u32]) -> Refusable<Range<usize>> {
    let mut start = 0;
    for &index in path {
        for earlier in 0..index {
            start += parts(ty.member(earlier.into()))?.len();
        }
        ty = ty.member(index.into());
    }
    Ok(start..start + parts(ty)?.len())
}

/// A function's type in the IR. A result of several parts comes back through memory, whose
/// address is a last parameter.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Signature {
    pub parameters: Vec<Type>,
    pub results: Vec<Type>,
}

impl Signature {
    /// Of a function or a call, from its parameters or arguments.
    pub fn new<'m>(
        ty: llvm::Type<'m>,
        parameters: impl Iterator<Item = llvm::Value<'m>>,
    ) -> Refusable<Self> {
        if ty.is_variadic() {
            return refuse("a function with a variable number of arguments");
        }
        let parameters: Refusable<Vec<_>> = parameters.map(|it| parts(it.ty())).collect();
        Ok(Self { parameters: parameters?.concat(), results: parts(ty.result())? })
    }

    pub fn of_function(function: llvm::Value<'_>) -> Refusable<Self> {
        Self::new(function.content_type(), function.parameters())
    }

    pub fn direct_result(&self) -> Option<Type> {
        self.results.first().copied().filter(|_| !self.returns_through_memory())
    }

    pub fn returns_through_memory(&self) -> bool {
        self.results.len() > 1
    }
}
