//! Times commands that have no times of their own.

use super::{Error, Profiler, Queue, Result, Timer, Times};

pub fn profiler_of(queue: &mut dyn Queue) -> Result<&mut dyn Profiler> {
    queue.profiler().ok_or_else(|| Error::Driver("the device cannot time its commands".into()))
}

/// Times what `enqueue` puts in the queue, by a marker on each side.
pub fn between_markers(
    queue: &mut dyn Queue,
    enqueue: impl FnOnce(&mut dyn Queue) -> Result<()>,
) -> Result<Box<dyn Timer>> {
    let before = profiler_of(queue)?.timed_marker()?;
    enqueue(queue)?;
    Ok(Box::new(Between { before, after: profiler_of(queue)?.timed_marker()? }))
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
