//! Events, and the queues that make them.

use super::calls::{Handle, Owned, call, calls, check};
use crate::hal::{self, Error, Result};
use opencl3::event::{
    CL_COMPLETE, CL_EVENT_COMMAND_EXECUTION_STATUS, CL_PROFILING_COMMAND_END,
    CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_START,
};
use std::ptr::{null, null_mut};
use std::sync::Arc;

pub struct Event(Owned);

impl Event {
    /// Takes the event that `enqueue` writes.
    ///
    /// # Safety
    /// On success `enqueue` has written a new event.
    pub unsafe fn of(enqueue: impl FnOnce(*mut Handle) -> Result<()>) -> Result<Arc<Self>> {
        let mut event = Handle::NULL;
        enqueue(&mut event)?;
        // SAFETY: the caller's contract.
        Ok(unsafe { Self::new(event) })
    }

    /// # Safety
    /// The caller hands over its reference to the event.
    pub unsafe fn new(event: Handle) -> Arc<Self> {
        // SAFETY: the caller's contract.
        Arc::new(Self(unsafe { Owned::new(event, calls().clReleaseEvent) }))
    }

    pub fn handle(&self) -> &Handle {
        &self.0.handle
    }

    pub fn is_complete(&self) -> Result<bool> {
        let (query, mut status) = (CL_EVENT_COMMAND_EXECUTION_STATUS, 0);
        // SAFETY: the query gives 4 bytes.
        unsafe { call!(clGetEventInfo(self.0.handle, query, 4, &mut status, null_mut())) }
            .map_err(lost)?;
        check("queued work", status.min(CL_COMPLETE)).map_err(lost)?;
        Ok(status == CL_COMPLETE)
    }

    pub fn wait_in_driver(&self) -> Result<()> {
        // SAFETY: the list has one live event.
        unsafe { call!(clWaitForEvents(1, self.handle())) }.map_err(lost)
    }

    /// One of the times of a complete command on a profiling queue.
    pub fn profiled(&self, query: u32) -> Result<u64> {
        let mut time = 0;
        // SAFETY: each such query gives 8 bytes.
        unsafe { call!(clGetEventProfilingInfo(self.0.handle, query, 8, &mut time, null_mut())) }?;
        Ok(time)
    }
}

/// After a kernel faults, NVIDIA's driver answers every call with one of several errors.
pub fn lost(error: Error) -> Error {
    match error {
        Error::OutOfResources(text) | Error::Driver(text) => Error::DeviceLost(text),
        Error::ShutDown => error,
        other => Error::DeviceLost(other.to_string()),
    }
}

pub struct RawQueue(pub Owned);

impl RawQueue {
    pub fn marker(&self) -> Result<Arc<Event>> {
        let queue = self.0.handle;
        // SAFETY: the call writes the marker's event.
        unsafe { Event::of(|event| call!(clEnqueueMarkerWithWaitList(queue, 0, null(), event))) }
    }
}

impl hal::Drain for RawQueue {
    fn wait(&self) -> Result<()> {
        // SAFETY: the queue is live.
        unsafe { call!(clFinish(self.0.handle)) }.map_err(lost)
    }
}

impl hal::Timer for Arc<Event> {
    fn times(&self) -> Result<Option<hal::Times>> {
        if !self.is_complete()? {
            return Ok(None);
        }
        Ok(Some(hal::Times {
            // Intel's CPU runtime gives 0 for a marker.
            queued: Some(self.profiled(CL_PROFILING_COMMAND_QUEUED)?).filter(|&it| it != 0),
            start: self.profiled(CL_PROFILING_COMMAND_START)?,
            end: self.profiled(CL_PROFILING_COMMAND_END)?,
        }))
    }
}
