//! Events as fences and gates.

use super::calls::{Handle, Owned, call, calls, check, create};
use super::clock::Stamp;
use super::deputy;
use crate::hal::{self, Error, Result};
use once_cell::sync::OnceCell;
use opencl3::event::{CL_COMPLETE, CL_EVENT_COMMAND_EXECUTION_STATUS, CL_PROFILING_COMMAND_END};
use std::ffi::c_void;
use std::ptr::null_mut;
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
        other => Error::DeviceLost(other.to_string()),
    }
}

pub struct Fence {
    pub event: Arc<Event>,
    pub stamp: Option<Stamp>,
    /// In `clWaitForEvents` Intel's CPU runtime runs kernels on the caller's stack, and goes on to
    /// those after the event. So there a wait is by callback, and the deputy waits for this queue.
    pub for_deputy: Option<deputy::Queue>,
}

unsafe extern "C" fn report_status(_: Handle, status: i32, cell: *mut c_void) {
    // SAFETY: `wait` leaked one reference for this one call.
    let _ = unsafe { Arc::from_raw(cell.cast::<OnceCell<i32>>()) }.set(status);
}

impl hal::Fence for Fence {
    fn is_complete(&self) -> Result<bool> {
        self.event.is_complete()
    }

    fn wait(&self) -> Result<()> {
        let event = self.event.handle();
        let Some(queue) = &self.for_deputy else {
            // SAFETY: the list has one live event.
            return unsafe { call!(clWaitForEvents(1, event)) }.map_err(lost);
        };
        // Short work ends before a sleeping thread could be woken.
        for _ in 0..64 {
            if self.is_complete()? {
                return Ok(());
            }
            std::thread::yield_now();
        }
        deputy::help_with(queue);
        let status = Arc::new(OnceCell::<i32>::new());
        let shared = Arc::into_raw(status.clone()).cast_mut().cast();
        // SAFETY: the callback takes over the reference in `shared`.
        unsafe { call!(clSetEventCallback(*event, CL_COMPLETE, report_status, shared)) }?;
        check("queued work", *status.wait()).map_err(lost)
    }

    fn nanoseconds(&self) -> Result<u64> {
        if let Some(stamp) = &self.stamp {
            return Ok(stamp.read());
        }
        self.event.profiled(CL_PROFILING_COMMAND_END)
    }
}

pub struct Gate(pub Arc<Event>);

impl Gate {
    pub fn new(context: &Owned) -> Result<Self> {
        // SAFETY: the context is live, and the new event is written on success.
        unsafe { Event::of(|out| create!(clCreateUserEvent(context.handle)).map(|it| *out = it)) }
            .map(Self)
    }
}

impl hal::Gate for Gate {
    /// Never with a failure: that aborts PoCL 3.1, and makes PoCL 7.1 drop the work behind it.
    fn open(self: Box<Self>) {
        // SAFETY: this is a user event, and its status is set once.
        if let Err(error) = unsafe { call!(clSetUserEventStatus(*self.0.handle(), CL_COMPLETE)) } {
            tracing::error!("a stream could not be released: {error}");
        }
    }
}
