//! A stream's own thread. Its jobs come in the stream's order, so one that blocks delays only what
//! would have had to wait anyway.

use crate::abi::ErrorCode;
use crate::core::{Error, Result};
use crossbeam::channel::{Sender, unbounded};
use std::cell::Cell;

/// Host functions expect what the main thread has.
const STACK_BYTES: usize = 8 << 20;

type Job = Box<dyn FnOnce() + Send>;

thread_local!(static SERVED: Cell<u64> = const { Cell::new(0) });

/// The id of the stream whose worker this thread is, or 0.
pub fn served_by_this_thread() -> u64 {
    SERVED.get()
}

/// The thread ends after this is dropped.
pub struct Worker(Sender<Job>);

impl Worker {
    pub fn start(stream_id: u64) -> Result<Self> {
        let (sender, jobs) = unbounded::<Job>();
        let thread =
            std::thread::Builder::new().name("rosehip-stream".into()).stack_size(STACK_BYTES);
        thread
            .spawn(move || {
                SERVED.set(stream_id);
                // A host function may call `exit`.
                crate::core::drain_at_exit();
                jobs.into_iter().for_each(|job| job());
            })
            .map_err(|error| {
                Error::new(ErrorCode::OperatingSystem, format_args!("no thread: {error}"))
            })?;
        Ok(Self(sender))
    }

    pub fn post(&self, job: impl FnOnce() + Send + 'static) {
        self.0.send(Box::new(job)).expect("the worker lives as long as its stream");
    }
}
