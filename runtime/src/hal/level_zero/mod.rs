//! The Level Zero back end.

mod adapter;
mod calls;
mod clock;
mod device;
mod event;
mod kernel;
mod list;
mod object;
mod profile;
mod queue;
mod validation;

pub use adapter::discover;
