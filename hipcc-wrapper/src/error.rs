//! Everything that stops the driver.

use std::io;
use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The command line or a setting is wrong.
    #[error("{0}")]
    Usage(String),
    #[error("cannot {action} {path}: {source}")]
    Io { action: &'static str, path: PathBuf, source: io::Error },
    #[error(
        "{0}; install clang 22 (on Debian: sudo apt-get install clang-22), or set ROSEHIP_CLANG \
         to its path"
    )]
    NoClang(String),
    #[error(
        "the device compiler needs LLVM 22's shared library; install it (on Debian: sudo apt-get \
         install libllvm22)"
    )]
    NoLlvm,
    #[error("{0} is missing, so this installation is incomplete; install Rosehip again")]
    Incomplete(PathBuf),
    #[error("{0}: {1}")]
    BadInput(String, String),
    #[error("{0} was ended by signal {1}")]
    Crashed(PathBuf, i32),
    /// A tool failed, and has said why.
    #[error("a tool failed")]
    Reported,
}

impl Error {
    pub fn io(action: &'static str, path: impl AsRef<Path>) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action, path: path.as_ref().into(), source }
    }
}

pub fn usage<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::Usage(message.into()))
}
