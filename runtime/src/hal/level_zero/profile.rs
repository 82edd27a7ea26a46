//! Times from the timestamps that the device writes before and after a command.

use super::queue::Queue;
use crate::hal::{self, Argument, Fence, Kernel, ProfiledQueue, Result, Timer, Times};
use spirv_passes::Dispatch;
use std::sync::Arc;

struct Marker {
    queued: u64,
    fence: Arc<dyn Fence>,
}

impl ProfiledQueue for Queue {
    unsafe fn timed_launch(
        &mut self,
        kernel: &dyn Kernel,
        arguments: &[Argument<'_>],
        dispatch: &Dispatch,
    ) -> Result<Box<dyn Timer>> {
        // SAFETY: the caller's contract.
        hal::between_markers(self, |queue| unsafe { queue.launch(kernel, arguments, dispatch) })
    }

    fn timed_marker(&mut self) -> Result<Box<dyn Timer>> {
        let queued = self.list.context.clock.now()?;
        Ok(Box::new(Marker { queued, fence: hal::Queue::signal(self, true)? }))
    }
}

impl Timer for Marker {
    fn times(&self) -> Result<Option<Times>> {
        let end = self.fence.is_complete()?.then(|| self.fence.nanoseconds()).transpose()?;
        Ok(end.map(|end| Times { queued: Some(self.queued), start: end, end }))
    }
}
