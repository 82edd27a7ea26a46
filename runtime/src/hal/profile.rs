//! Queues that tell when each command ran.

use super::{Argument, Kernel, Queue, Result};
use spirv_passes::Dispatch;

/// In nanoseconds of a clock that all profiled queues of a device share.
#[derive(Clone, Copy, Debug)]
pub struct Times {
    /// Within the call that enqueued the command, or later if a gate was holding the queue.
    pub queued: Option<u64>,
    pub start: u64,
    pub end: u64,
}

pub trait Timer: Send {
    /// `None` until the command has ended. Never waits.
    fn times(&self) -> Result<Option<Times>>;
}

pub trait ProfiledQueue: Queue {
    /// # Safety
    /// As [`Queue::launch`].
    unsafe fn timed_launch(
        &mut self,
        kernel: &dyn Kernel,
        arguments: &[Argument<'_>],
        dispatch: &Dispatch,
    ) -> Result<Box<dyn Timer>>;

    /// A command that does nothing.
    fn timed_marker(&mut self) -> Result<Box<dyn Timer>>;
}

/// Times what `enqueue` puts in the queue, by a marker on each side.
pub fn between_markers(
    queue: &mut dyn ProfiledQueue,
    enqueue: impl FnOnce(&mut dyn Queue) -> Result<()>,
) -> Result<Box<dyn Timer>> {
    let before = queue.timed_marker()?;
    enqueue(queue)?;
    Ok(Box::new(Between { before, after: queue.timed_marker()? }))
}

struct Between {
    before: Box<dyn Timer>,
    after: Box<dyn Timer>,
}

impl Timer for Between {
    fn times(&self) -> Result<Option<Times>> {
        let Some(Times { end, .. }) = self.after.times()? else { return Ok(None) };
        Ok(self.before.times()?.map(|it| Times { queued: it.queued, start: it.end, end }))
    }
}
