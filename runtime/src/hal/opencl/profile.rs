//! Times from the events of a profiling queue.

use super::event::Event;
use super::queue::Queue;
use crate::hal::{Argument, Kernel, ProfiledQueue, Result, Timer, Times};
use opencl3::event::{
    CL_PROFILING_COMMAND_END, CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_START,
};
use spirv_passes::Dispatch;
use std::sync::Arc;

impl ProfiledQueue for Queue {
    unsafe fn timed_launch(
        &mut self,
        kernel: &dyn Kernel,
        arguments: &[Argument<'_>],
        dispatch: &Dispatch,
    ) -> Result<Box<dyn Timer>> {
        // SAFETY: the caller's contract, and the launch writes its event.
        let event =
            unsafe { Event::of(|event| self.launch_kernel(kernel, arguments, dispatch, event)) }?;
        Ok(Box::new(event))
    }

    fn timed_marker(&mut self) -> Result<Box<dyn Timer>> {
        let event = self.marker()?;
        self.flush()?;
        Ok(Box::new(event))
    }
}

impl Timer for Arc<Event> {
    fn times(&self) -> Result<Option<Times>> {
        if !self.is_complete()? {
            return Ok(None);
        }
        Ok(Some(Times {
            // Intel's CPU runtime gives 0 for a marker.
            queued: Some(self.profiled(CL_PROFILING_COMMAND_QUEUED)?).filter(|&it| it != 0),
            start: self.profiled(CL_PROFILING_COMMAND_START)?,
            end: self.profiled(CL_PROFILING_COMMAND_END)?,
        }))
    }
}
