//! Events as fences and gates.

use super::calls::{Handle, call, check, create};
use super::clock::Stamp;
use super::context::Context;
use super::event::{Event, lost};
use super::waiter::{self, GateCount, WaitRequest};
use crate::hal::shutdown;
use crate::hal::{self, Result};
use crossbeam_channel::{Sender, bounded};
use opencl3::event::{CL_COMPLETE, CL_PROFILING_COMMAND_END};
use std::ffi::c_void;
use std::sync::Arc;
use std::time::Duration;

/// How soon the waiting thread joins in, once the host functions before a fence have returned.
const GATE_POLL: Duration = Duration::from_millis(2);

pub struct Fence {
    pub event: Arc<Event>,
    pub stamp: Option<Stamp>,
    /// Where a wait in the driver would run kernels, it is by callback, and [`waiter`] goes in.
    pub for_waiter: Option<WaitRequest>,
}

unsafe extern "C" fn report_status(_: Handle, status: i32, sender: *mut c_void) {
    // SAFETY: `wait_by_callback` leaked the box for this one call.
    let _ = unsafe { Box::from_raw(sender.cast::<Sender<i32>>()) }.send(status);
}

impl Fence {
    fn wait_by_callback(&self, request: &WaitRequest) -> Result<()> {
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
        let ask_for_help = request.begin(&self.event);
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
        let Some(request) = &self.for_waiter else { return self.event.wait_in_driver() };
        let outcome = self.wait_by_callback(request);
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
    for_waiter: Option<GateCount>,
}

impl Gate {
    pub fn new(context: &Context) -> Result<Self> {
        // SAFETY: the context is live, and the event is new.
        let event = unsafe { Event::new(create!(clCreateUserEvent(context.raw.handle))?) };
        Ok(Self {
            event,
            for_waiter: context.adapter.quirks.runs_kernels_in_waits.then(waiter::note_closed_gate),
        })
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        self.for_waiter.into_iter().for_each(waiter::note_open_gate);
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
