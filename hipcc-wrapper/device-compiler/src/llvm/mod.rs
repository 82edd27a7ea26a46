//! A thin layer over LLVM's C API, and the only unsafe code of this program.
//!
//! Handles borrow their [`Module`], and all that deletes a value takes the module mutably, so a
//! handle is always live. An accessor that suits only some kinds of value checks the kind.

mod edit;
mod instruction;
mod metadata;
mod module;
mod types;
mod value;

pub use edit::Attribute;
pub use instruction::Block;
pub use llvm_sys::{
    LLVMAtomicOrdering as Ordering, LLVMAtomicRMWBinOp as UpdateOp, LLVMIntPredicate as IntTest,
    LLVMOpcode as Opcode, LLVMTypeKind as TypeKind,
};
pub use module::{Context, Module, Tuning};
pub use types::Type;
pub use value::{Position, Value};

use std::ffi::{CStr, c_char};

/// Borrows text that LLVM owns.
///
/// # Safety
/// `start` is null, or points to `length` bytes that live for `'a`.
unsafe fn bytes<'a>(start: *const c_char, length: usize) -> &'a [u8] {
    if start.is_null() {
        return &[];
    }
    // SAFETY: the caller's contract.
    unsafe { std::slice::from_raw_parts(start.cast(), length) }
}

/// Copies and frees a message.
///
/// # Safety
/// `message` came from LLVM, and the caller owns it.
unsafe fn take_message(message: *mut c_char) -> String {
    // SAFETY: LLVM's messages end in a zero, and this is the last use.
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        llvm_sys::core::LLVMDisposeMessage(message);
        text
    }
}

/// Defines methods that pass `self` to one function of the C API, after checking its kind.
macro_rules! accessors {
    ($($(#[$doc:meta])* $name:ident $(if $($kind:ident)|+)? -> $result:ty = $function:ident;)*) => {
        $($(#[$doc])* pub fn $name(self) -> $result {
            $(assert!($(self.$kind())||+, concat!("no ", stringify!($name), " here"));)?
            // SAFETY: the handle is live, and of a kind that the function takes.
            super::Wrap::wrap(unsafe { $function(self.raw) })
        })*
    };
}
use accessors;

/// Turns a result of the C API into ours.
trait Wrap<Raw> {
    fn wrap(raw: Raw) -> Self;
}

impl<T> Wrap<T> for T {
    fn wrap(raw: T) -> Self {
        raw
    }
}

impl Wrap<llvm_sys::prelude::LLVMBool> for bool {
    fn wrap(raw: llvm_sys::prelude::LLVMBool) -> Self {
        raw != 0
    }
}

impl Wrap<llvm_sys::prelude::LLVMValueRef> for bool {
    fn wrap(raw: llvm_sys::prelude::LLVMValueRef) -> Self {
        !raw.is_null()
    }
}

/// Defines a handle that borrows a module.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident($raw:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name<'m> {
            pub(super) raw: $raw,
            module: std::marker::PhantomData<&'m ()>,
        }

        impl super::Wrap<$raw> for Option<$name<'_>> {
            fn wrap(raw: $raw) -> Self {
                (!raw.is_null()).then_some($name { raw, module: std::marker::PhantomData })
            }
        }

        impl super::Wrap<$raw> for $name<'_> {
            fn wrap(raw: $raw) -> Self {
                <Option<Self> as super::Wrap<$raw>>::wrap(raw).expect("LLVM gave a handle")
            }
        }
    };
}
use handle;
