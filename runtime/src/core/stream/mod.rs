//! Streams. One path takes every command, and captures or executes it.

mod copy;
mod launch;
mod order;
mod sequence;
mod slices;
mod staging;
mod value;
mod wait;
mod worker;

pub use copy::Completion;
pub use value::Word;
pub(super) use worker::served_by_this_thread;

use super::capture::Membership;
use super::event::Record;
use super::program::Launch;
use super::token::{Clock, Progress};
use super::{Command, Device, Mark, Result, Token};
use crate::hal::NativeHandles;
use parking_lot::Mutex;
use sequence::{Sequence, Step};
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StreamKind {
    Null,
    /// Ordered against the null stream.
    Blocking,
    NonBlocking,
}

pub struct Stream {
    pub device: &'static Device,
    pub kind: StreamKind,
    pub priority: i32,
    pub(super) capture: Membership,
    progress: Arc<Progress>,
    sequence: Mutex<Sequence>,
    null_order: order::NullOrder,
    workspaces: Mutex<launch::Workspaces>,
    /// Streams that run this one's parallel branches, by device and number.
    helpers: Mutex<HashMap<(usize, usize), Arc<Stream>>>,
    /// The program has the driver's queue, and may put work of its own in it.
    is_exposed: AtomicBool,
}

impl Stream {
    /// The device keeps the stream until it is destroyed and has finished.
    pub fn new(device: &'static Device, kind: StreamKind, priority: i32) -> Result<Arc<Self>> {
        let queue = super::trace::create_queue(device, kind, priority)?;
        let stream = Arc::new_cyclic(|stream| {
            let progress = Progress::new(device, stream.clone());
            Self {
                device,
                kind,
                priority,
                capture: Membership::default(),
                sequence: Mutex::new(Sequence::new(queue, progress.clone())),
                progress,
                null_order: order::NullOrder::default(),
                workspaces: Mutex::default(),
                helpers: Mutex::default(),
                is_exposed: false.into(),
            }
        });
        device.adopt(stream.clone());
        Ok(stream)
    }

    /// Never waits, and queued work still runs.
    pub fn destroy(self: &Arc<Self>) {
        self.abandon_capture();
        let helpers = std::mem::take(&mut *self.helpers.lock());
        helpers.values().for_each(Self::destroy);
        self.device.release_when_finished(self.clone());
    }

    pub(super) fn is_finished(&self) -> bool {
        self.mark().is_complete().unwrap_or_else(|error| error.is_device_lost())
    }

    /// Never waits for earlier work, but for a copy into pageable memory.
    pub fn submit(self: &Arc<Self>, command: Command) -> Result<()> {
        if self.is_capturing() {
            return self.capture(&command);
        }
        match &command {
            Command::Launch(launch) => return self.submit_launch(launch),
            Command::Copy(transfer) => return self.copy(*transfer, Completion::Queued),
            Command::Wait(event) if self.join_capture(event)? => return Ok(()),
            _ => {}
        }
        self.begin_command()?;
        self.execute(&command)?;
        self.flush_if_exposed();
        Ok(())
    }

    /// As [`Self::submit`], for a launch that the caller keeps.
    #[inline]
    pub fn submit_launch(self: &Arc<Self>, launch: &Launch) -> Result<()> {
        if self.is_capturing() {
            return self.capture(&Command::Launch(launch.clone()));
        }
        self.begin_command()?;
        self.launch(launch)?;
        self.flush_if_exposed();
        self.finish_if_blocking()
    }

    /// Under `HIP_LAUNCH_BLOCKING`, a launch waits for its kernel and returns its failure.
    #[inline]
    pub(super) fn finish_if_blocking(&self) -> Result<()> {
        match self.device.runtime.settings.launch_blocking {
            true => self.device.wait_for([self.mark()]),
            false => Ok(()),
        }
    }

    /// Runs a command at this point of the stream, with no regard to capture or the null stream.
    pub(super) fn execute(&self, command: &Command) -> Result<()> {
        match command {
            Command::Empty => Ok(()),
            Command::Launch(launch) => self.launch(launch),
            Command::Copy(transfer) => self.copy_in_order(*transfer),
            Command::Fill(fill) => self.fill(*fill),
            Command::Host(function) => {
                let (device, run) = (self.device, function.run.clone());
                self.push(Step::Host(Box::new(
                    move |status| run(status.and(device.peek_failure())),
                )))
            }
            Command::Record(event) => self.on(event.device, |stream| {
                let mark = if event.is_timed {
                    stream.sequence.lock().timed_mark()?
                } else {
                    stream.mark()
                };
                event.set_record(Record::At(mark));
                Ok(())
            }),
            Command::Wait(event) => event.mark()?.map_or(Ok(()), |mark| self.wait_for(&mark)),
            Command::Allocate(memory, _) => {
                memory.begin_use(self);
                Ok(())
            }
            Command::Free(memory) => memory.end_use(Some(self)),
            Command::Child(_) => unreachable!("an executable graph runs its children's plans"),
        }
    }

    fn push(&self, step: Step) -> Result<()> {
        self.sequence.lock().push(step)
    }

    /// Orders later commands after `mark`, on the device.
    pub fn wait_for(&self, mark: &Mark) -> Result<()> {
        if mark.device() != self.device {
            mark.device().peek_failure()?;
        }
        self.sequence.lock().wait_for(mark)
    }

    /// Covers all that has been submitted.
    pub fn mark(&self) -> Mark {
        let mut sequence = self.sequence.lock();
        if self.is_exposed.load(Acquire) {
            self.progress.advance();
        }
        sequence.mark()
    }

    pub fn token(&self) -> Token {
        self.progress.tail()
    }

    pub fn id(&self) -> u64 {
        self.progress.id
    }

    pub(super) fn clock(&self) -> Clock {
        self.sequence.lock().clock.clone()
    }

    pub(super) fn fence_running_kernels(&self) -> Option<Arc<dyn crate::hal::Fence>> {
        // The program may have put gates of its own into a queue that it has.
        (!self.is_exposed.load(Acquire)).then(|| self.sequence.lock().fence_running_kernels())?
    }

    /// Returns once no call into the driver that began earlier is still there.
    pub(super) fn wait_for_enqueue(&self) {
        drop(self.sequence.lock());
    }

    pub(super) fn probe(&self, token: &Token) {
        self.sequence.lock().probe(token);
    }

    /// Drops `resource` once all that has been submitted is complete.
    pub fn keep(&self, resource: impl Send + 'static) -> Mark {
        let mark = self.mark();
        self.sequence.lock().kept.push_back((mark.clone(), Box::new(resource)));
        self.release_kept();
        mark
    }

    pub(super) fn release_kept(&self) {
        // Each is dropped after the lock is.
        while let Some(_resource) = { self.sequence.lock().take_finished() } {}
    }

    pub(super) fn helper(&self, device: &'static Device, number: usize) -> Result<Arc<Self>> {
        let key = (device.ordinal, number);
        if let Some(helper) = self.helpers.lock().get(&key) {
            return Ok(helper.clone());
        }
        let helper = Self::new(device, StreamKind::NonBlocking, self.priority)?;
        let replaced = self.helpers.lock().insert(key, helper.clone());
        replaced.iter().for_each(Self::destroy);
        Ok(helper)
    }

    /// Runs `work` at this point of the stream, on a stream of `device`.
    #[inline]
    pub(super) fn on(
        &self,
        device: &'static Device,
        work: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<()> {
        if device == self.device {
            return work(self);
        }
        let helper = self.helper(device, 0)?;
        helper.wait_for(&self.mark())?;
        let outcome = work(&helper);
        self.wait_for(&helper.mark()).and(outcome)
    }

    /// From now on, a call on this stream returns only once the driver has its commands.
    pub fn native_handles(&self) -> NativeHandles {
        self.is_exposed.store(true, Release);
        self.flush_if_exposed();
        let queue = &mut self.sequence.lock().queue;
        if let Err(error) = queue.expose() {
            self.device.note_failure(error.into());
        }
        queue.native_handles()
    }

    #[inline]
    pub(super) fn flush_if_exposed(&self) {
        if self.is_exposed.load(Acquire) && self.sequence.lock().is_holding() {
            self.mark().wait_until_issued();
        }
    }
}
