//! The Level Zero back end.

mod adapter;
mod calls;
mod clock;
mod context;
mod device;
mod event;
mod event_pool;
mod kernel;
mod list;
mod object;
mod queue;
mod validation;

pub use adapter::discover;
