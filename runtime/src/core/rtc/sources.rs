//! What goes into a compilation, and what comes out.

use std::io;

/// Where clang sees the headers that are in memory. It is never looked up on disk.
pub const HEADER_FOLDER: &str = "/hiprtc/include";

/// A source or header as the program gave it.
#[derive(Clone, Debug, Default, Hash)]
pub struct Text {
    pub name: String,
    pub contents: Vec<u8>,
}

#[derive(Clone, Debug, Default, Hash)]
pub struct Sources {
    pub main: Text,
    pub headers: Vec<Text>,
    pub expressions: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Compiled {
    /// A code object, or bitcode for `link`. It is empty after a failure.
    pub code: Vec<u8>,
    pub log: String,
    /// The symbol of each expression.
    pub lowered_names: Vec<String>,
}

impl Compiled {
    pub fn failure(error: io::Error) -> Self {
        Self { log: format!("hiprtc: error: {error}\n"), ..Self::default() }
    }
}
