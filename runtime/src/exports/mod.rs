//! The shared library's symbols.
//!
//! Each name in `list.rs` is exported as a jump to the function of that name in `api`. Where `api`
//! has none, name resolution falls through to a stand-in that returns `hipErrorNotSupported`.

#![allow(non_snake_case)]

use std::ffi::c_void;

use crate::abi::{ErrorCode, hipError_t};

/// One exported function.
pub struct Export {
    pub name: &'static str,
    pub node: &'static str,
    pub address: *const c_void,
    /// The Rust path of the function behind the symbol.
    pub path: &'static str,
}

fn not_supported(name: &str) -> hipError_t {
    tracing::warn!("{name} is not supported");
    ErrorCode::NotSupported.into()
}

#[cfg(target_arch = "x86_64")]
macro_rules! jump {
    () => {
        "jmp {}"
    };
}

#[cfg(target_arch = "aarch64")]
macro_rules! jump {
    () => {
        "b {}"
    };
}

/// Exports `symbol` at `node`. A `.symver` directive works only in the object file that defines
/// the symbol, and the compiler splits a crate as it likes: a naked function keeps both together.
macro_rules! export {
    ($symbol:ident, $node:literal, $function:ident) => {
        const _: () = {
            #[allow(unused_imports)]
            use crate::api::*;

            #[unsafe(naked)]
            #[unsafe(export_name = stringify!($symbol))]
            unsafe extern "C" fn entry() {
                std::arch::naked_asm!(
                    concat!(".symver ", stringify!($symbol), ",", stringify!($symbol), "@@@", $node),
                    jump!(),
                    sym $function
                )
            }
        };
    };
}

macro_rules! exports {
    ($($node:literal { $($name:ident)* })*) => {
        $($(
            #[allow(dead_code, reason = "hidden by the function in `api`, where there is one")]
            extern "C" fn $name() -> super::hipError_t {
                super::not_supported(stringify!($name))
            }

            export!($name, $node, $name);
        )*)*

        /// Every function of the list.
        #[allow(dead_code)]
        pub fn all() -> Vec<super::Export> {
            #[allow(unused_imports)]
            use crate::api::*;

            vec![$($(super::Export {
                name: stringify!($name),
                node: $node,
                address: $name as *const _,
                path: std::any::type_name_of_val(&$name),
            },)*)*]
        }
    };
}

mod list;
