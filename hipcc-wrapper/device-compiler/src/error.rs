//! What ends a build, and what refuses one kernel.

use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "{0}\nusage: rosehip-device-compiler [-O0|-O1|-O2|-O3] [--math SETTINGS] \
         [--prelink|--print-llvm|--print-ir] -o OUTPUT BITCODE..."
    )]
    Usage(String),
    #[error(transparent)]
    Math(#[from] spirv_passes::UnknownMathSetting),
    #[error("cannot read {0}: {1}")]
    Read(PathBuf, std::io::Error),
    #[error("cannot write {0}: {1}")]
    Write(PathBuf, std::io::Error),
    #[error("{0} is not device bitcode from clang 22: {1}")]
    Foreign(PathBuf, String),
    #[error("cannot link the device code: {0}")]
    Link(String),
    #[error(
        "undefined in device code: {}\n\
         note: to use a device function or variable from another file, build with -fgpu-rdc",
        .0.join(", ")
    )]
    Undefined(Vec<String>),
    #[error("a device variable needs a constructor to run; give it a constant initialiser")]
    DynamicInitialiser,
    #[error("the initialiser of `{0}` holds {1}, which is not supported")]
    Initialiser(String, String),
    #[error(transparent)]
    Format(#[from] spirv_passes::FormatError),
}

/// A construct that has no translation. It completes "the kernel uses …".
#[derive(Clone, Debug)]
pub struct Refusal(pub String);

pub type Refusable<T> = Result<T, Refusal>;

pub fn refuse<T>(construct: impl Into<String>) -> Refusable<T> {
    Err(Refusal(construct.into()))
}

/// A symbol as the source spells it.
pub fn demangle(name: &str) -> String {
    // Clang and LLVM add suffixes to private and copied symbols.
    let mangled = name.split('.').next().filter(|it| it.starts_with("_Z"));
    let demangled = mangled.and_then(|it| cpp_demangle::Symbol::new(it).ok()?.demangle().ok());
    demangled.unwrap_or_else(|| name.into())
}
