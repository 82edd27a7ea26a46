//! Events as fences and gates.

use super::calls::{Handle, Owned, call, calls, check, create};
use super::clock::Stamp;
use super::deputy::{self, Age, Errand};
use super::device::Context;
use crate::hal::shutdown;
use crate::hal::{self, Error, Result};
use crossbeam::channel::{Sender, bounded};
use opencl3::event::{CL_COMPLETE, CL_EVENT_COMMAND_EXECUTION_STATUS, CL_PROFILING_COMMAND_END};
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::Arc;
use std::time::Duration;

/// How soon the deputy joins in, once the host functions before a fence have returned.
const GATE_POLL: Duration = Duration::from_millis(2);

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

pub struct Fence {
    pub event: Arc<Event>,
    pub stamp: Option<Stamp>,
    /// In `clWaitForEvents` Intel's CPU runtime runs kernels on the caller's stack, and goes on to
    /// those after the event. So there a wait is by callback, and the deputy makes that call.
    pub for_deputy: Option<Errand>,
}

unsafe extern "C" fn report_status(_: Handle, status: i32, sender: *mut c_void) {
    // SAFETY: `wait_by_callback` leaked the box for this one call.
    let _ = unsafe { Box::from_raw(sender.cast::<Sender<i32>>()) }.send(status);
}

impl Fence {
    fn wait_by_callback(&self, errand: &Errand) -> Result<()> {
        // Short work ends before a sleeping thread could be woken.
        for _ in 0..64 {
            if self.event.is_complete()? {
                return Ok(());
            }
            std::thread::yield_now();
        }
        let (sender, status) = bounded(1);
        let (event, sender) = (*self.event.handle(), Box::into_raw(Box::new(sender)).cast());
        // SAFETY: the callback takes over the box.
        unsafe { call!(clSetEventCallback(event, CL_COMPLETE, report_status, sender)) }?;
        let ask_for_help = errand.begin(&self.event);
        while !ask_for_help() {
            if let Ok(status) = status.recv_timeout(GATE_POLL) {
                return check("queued work", status).map_err(lost);
            }
        }
        check("queued work", status.recv().expect("the callback sends")).map_err(lost)
    }
}

impl hal::Fence for Fence {
    fn is_complete(&self) -> Result<bool> {
        self.event.is_complete()
    }

    fn wait(&self) -> Result<()> {
        let Some(errand) = &self.for_deputy else { return self.event.wait_in_driver() };
        let outcome = self.wait_by_callback(errand);
        shutdown::ensure_open().and(outcome)
    }

    fn nanoseconds(&self) -> Result<u64> {
        if let Some(stamp) = &self.stamp {
            return Ok(stamp.read());
        }
        self.event.profiled(CL_PROFILING_COMMAND_END)
    }
}

pub struct Gate {
    pub event: Arc<Event>,
    for_deputy: Option<Age>,
}

impl Gate {
    pub fn new(context: &Context) -> Result<Self> {
        // SAFETY: the context is live, and the event is new.
        let event = unsafe { Event::new(create!(clCreateUserEvent(context.raw.handle))?) };
        Ok(Self {
            event,
            for_deputy: context.adapter.is_intel_cpu().then(deputy::note_closed_gate),
        })
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        self.for_deputy.into_iter().for_each(deputy::note_open_gate);
    }
}

impl hal::Gate for Gate {
    /// Never with a failure: that aborts PoCL 3.1, and makes PoCL 7.1 drop the work behind it.
    fn open(self: Box<Self>) {
        // SAFETY: this is a user event, and its status is set once.
        let opened = unsafe { call!(clSetUserEventStatus(*self.event.handle(), CL_COMPLETE)) };
        if let Err(error) = opened {
            tracing::error!("a stream could not be released: {error}");
        }
    }
}
