//! HIP's rules, above any driver.
//!
//! No lock is held across a wait or a build. A stream's lock may be held while a heap's or the
//! address map's is taken, but never while another stream's or a pool's is.

mod caller;
pub mod capture;
mod command;
mod device;
mod discovery;
mod error;
mod event;
mod exit;
pub mod graph;
pub mod image;
pub mod memory;
mod messages;
pub mod program;
pub mod rtc;
mod runtime;
pub mod settings;
mod stream;
#[cfg(test)]
mod tests;
mod token;
#[doc(hidden)]
pub mod tooling;
pub mod trace;

pub use command::{Command, Fill, HostFunction, Transfer};
pub use device::{Device, MAX_GRID, Outcome};
pub use error::{Error, Result, ensure};
pub use event::Event;
pub use exit::{drain_at_exit, is_past_unloading};
pub use runtime::{Runtime, refuse_forked_child, runtime, started_runtime};
pub use stream::{Completion, Stream, StreamKind, Word};
pub use token::{Mark, Token};
