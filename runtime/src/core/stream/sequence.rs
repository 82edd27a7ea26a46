//! Feeds one driver queue.
//!
//! A step goes straight to the driver unless its kernel is still being built, a build would block
//! the call, or it waits for a stream that is held in the same way. Then it and all later steps wait
//! here, on the host, and the stream's worker issues them. So a launch never waits for the compiler.
//!
//! A step that the driver refuses waits here too, for another try, where its caller cannot be told.

use super::slices::Slices;
use super::worker::{Reservation, Worker};
use crate::abi::ErrorCode;
use crate::core::program::{ArgumentBlock, Program};
use crate::core::token::{Clock, Progress};
use crate::core::{Device, Error, Fill, Mark, Result, Token, Transfer};
use crate::hal::{Drain, Fence, Queue};
use spirv_passes::Dispatch;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// The pause before each doubles, from one millisecond.
const MAX_RETRIES: u32 = 8;

/// Receives the outcome of the wait for earlier work.
type HostTask = Box<dyn FnOnce(Result<()>) + Send>;

pub(super) type QueuedLaunch = Box<(Arc<Program>, ArgumentBlock, Dispatch)>;

/// What the driver is told, with every address resolved and checked.
pub(super) enum Step {
    Launch(QueuedLaunch),
    /// Follows the launch of a kernel that may leave before it has finished.
    Slices(Box<Slices>),
    Copy(Transfer),
    Fill(Fill),
    Host(HostTask),
    Wait(Mark),
    Signal {
        mark: Mark,
        timed: bool,
    },
}

pub(super) struct Sequence {
    pub queue: Box<dyn Queue>,
    pub clock: Clock,
    pub kept: VecDeque<(Mark, Box<dyn Send>)>,
    progress: Arc<Progress>,
    held: VecDeque<Step>,
    last_mark: Option<Mark>,
    /// An earlier mark that polls watch, so that they end even on a stream that is never idle.
    probe: Option<Mark>,
    worker: Option<Arc<Worker>>,
    /// No launch that the driver has comes after this point.
    last_launch: u64,
    /// The latest step that a host function may be holding up.
    last_barrier: u64,
    /// Since the last step that succeeded.
    retries: u32,
}

impl Step {
    /// A copy for another try, of a step that later work and the freeing of memory rely on.
    fn spare(&self, was_held: bool) -> Option<Self> {
        match self {
            Self::Wait(mark) => Some(Self::Wait(mark.clone())),
            Self::Signal { mark, timed } => {
                Some(Self::Signal { mark: mark.clone(), timed: *timed })
            }
            Self::Copy(transfer) if was_held => Some(Self::Copy(*transfer)),
            Self::Fill(fill) if was_held => Some(Self::Fill(*fill)),
            _ => None,
        }
    }

    /// Whoever waits for a mark that will get no fence gets the error instead.
    fn abandon(self, error: Error) -> Error {
        if let Self::Signal { mark, .. } = self {
            let _ = mark.fence().set(Err(error.clone()));
        }
        error
    }

    /// The wait that must end before the driver can take this step, if any.
    fn obstacle(&self, device: &'static Device) -> Option<Box<dyn FnOnce() + Send>> {
        match self {
            _ if device.is_building() => Some(Box::new(|| device.wait_for_builds())),
            Self::Launch(launch) if launch.0.built_kernel(launch.2.group_size).is_none() => {
                let (program, group_size) = (launch.0.clone(), launch.2.group_size);
                Some(Box::new(move || drop(program.wait_for_kernel(group_size))))
            }
            Self::Wait(mark)
                if mark.fence().get().is_none() && !mark.token().is_known_complete() =>
            {
                let mark = mark.clone();
                Some(Box::new(move || mark.wait_until_issued()))
            }
            _ => None,
        }
    }
}

impl Sequence {
    pub fn new(queue: Box<dyn Queue>, progress: Arc<Progress>) -> Self {
        Self {
            queue,
            clock: Clock::default(),
            kept: VecDeque::new(),
            progress,
            held: VecDeque::new(),
            last_mark: None,
            probe: None,
            worker: None,
            last_launch: 0,
            last_barrier: 0,
            retries: 0,
        }
    }

    pub fn is_holding(&self) -> bool {
        !self.held.is_empty()
    }

    /// The same as pushing a launch, with no allocation unless it must be held.
    #[inline]
    pub fn launch(
        &mut self,
        program: &Arc<Program>,
        block: &[u8],
        dispatch: Dispatch,
    ) -> Result<()> {
        let (device, built) = (self.progress.device, program.built_kernel(dispatch.group_size));
        // Asked under the stream's lock, so that the exit either waits for a launch or refuses it.
        if device.runtime.is_exiting() && !(device.caps().launches_during_exit && built.is_some()) {
            let cause = "this driver cannot launch that kernel once the process is exiting";
            return Err(Error::new(ErrorCode::Deinitialized, cause));
        }
        match built {
            Some(kernel) if !self.is_holding() && !device.is_building() => {
                self.progress.advance();
                self.last_launch = self.progress.submitted();
                program.enqueue(&mut *self.queue, kernel?, block, &dispatch)
            }
            Some(Err(error)) => Err(error),
            _ => self.push(Step::Launch(Box::new((program.clone(), block.into(), dispatch)))),
        }
    }

    pub fn push(&mut self, step: Step) -> Result<()> {
        self.progress.advance();
        self.issue_or_hold(step)
    }

    fn issue_or_hold(&mut self, step: Step) -> Result<()> {
        if self.is_holding() {
            self.held.push_back(step);
            return Ok(());
        }
        self.issue_first(step, false).map(drop)
    }

    /// Takes the stream's earliest step. Says whether it went to the driver, rather than being held.
    fn issue_first(&mut self, step: Step, was_held: bool) -> Result<bool> {
        if let Some(obstacle) = step.obstacle(self.progress.device) {
            return self.hold_first(step, obstacle).map(|()| false);
        }
        if let Step::Slices(slices) = step {
            return self.issue_slices(slices);
        }
        let spare = step.spare(was_held);
        let Err(error) = self.issue(step) else {
            self.retries = 0;
            return Ok(true);
        };
        match spare {
            Some(step) if self.retries < MAX_RETRIES && !error.is_device_lost() => {
                tracing::debug!("a command will be tried again: {error}");
                let pause = Duration::from_millis(1 << self.retries);
                self.retries += 1;
                self.hold_first(step, Box::new(move || std::thread::sleep(pause))).map(|()| false)
            }
            Some(step) => Err(step.abandon(error)),
            None => Err(error),
        }
    }

    fn issue_slices(&mut self, mut slices: Box<Slices>) -> Result<bool> {
        if std::mem::replace(&mut slices.has_ended, true) {
            let Some(step) = slices.next(self.progress.device) else { return Ok(true) };
            if !matches!(step, Step::Launch(_)) {
                return self.issue_first(step, true);
            }
            self.issue(step)?;
        }
        let (fence, device) = (self.queue.signal(false)?, self.progress.device);
        let wait = move || {
            fence.wait().unwrap_or_else(|error| device.note_failure(error.into()));
            // A launch could crash a driver that is shutting down.
            crate::core::exit::hold_failed_wait();
        };
        self.hold_first(Step::Slices(slices), Box::new(wait)).map(|()| false)
    }

    fn hold_first(&mut self, step: Step, obstacle: Box<dyn FnOnce() + Send>) -> Result<()> {
        let stream = self.progress.tail().stream().expect("the caller holds the stream");
        match self.reserve_worker() {
            Ok(worker) => worker.post(move || {
                obstacle();
                stream.sequence.lock().resume();
            }),
            Err(error) => return Err(step.abandon(error)),
        }
        self.held.push_front(step);
        Ok(())
    }

    fn resume(&mut self) {
        while let Some(step) = self.held.pop_front() {
            let issued = catch_unwind(AssertUnwindSafe(|| self.issue_first(step, true)));
            match issued.unwrap_or(Err(ErrorCode::Unknown.into())) {
                Ok(true) => {}
                Ok(false) => return,
                Err(error) => self.progress.device.note_failure(error),
            }
        }
        self.held.shrink_to_fit();
    }

    fn reserve_worker(&mut self) -> Result<Reservation> {
        self.worker.get_or_insert_with(|| Worker::new(self.progress.id)).reserve()
    }

    fn issue(&mut self, step: Step) -> Result<()> {
        match step {
            Step::Launch(_) => self.last_launch = self.progress.submitted(),
            Step::Host(_) | Step::Wait(_) => self.last_barrier = self.progress.submitted(),
            _ => {}
        }
        match step {
            Step::Launch(launch) => {
                let (program, block, dispatch) = &*launch;
                let kernel = program.wait_for_kernel(dispatch.group_size)?;
                program.enqueue(&mut *self.queue, kernel, block, dispatch)?;
            }
            Step::Copy(Transfer { to, from, extent }) => {
                // SAFETY: the stream checked both boxes, and memory is freed only behind its users.
                unsafe {
                    match extent.is_linear() {
                        true => self.queue.copy(to.address, from.address, extent.width),
                        false => self.queue.copy_rows(to, from, extent),
                    }
                }?;
            }
            Step::Fill(Fill { to, pattern, extent }) => {
                // SAFETY: as for a copy.
                unsafe {
                    match extent.is_linear() {
                        true => self.queue.fill(to.address, pattern, extent.width),
                        false => self.queue.fill_rows(to, pattern, extent),
                    }
                }?;
            }
            Step::Slices(_) => unreachable!("it stands for other steps"),
            Step::Host(task) => self.run_on_host(task)?,
            Step::Wait(mark) if mark.token().is_known_complete() => {}
            Step::Wait(mark) if mark.device() == self.progress.device => {
                self.queue.wait(mark.fence().wait().as_ref().map_err(Error::clone)?)?;
            }
            // Fences do not cross from one driver to another. A failure does, to work that relies on it.
            Step::Wait(mark) => {
                let device = self.progress.device;
                self.run_on_host(Box::new(move |_| {
                    let waited = mark.wait().and_then(|()| mark.device().peek_failure());
                    waited.unwrap_or_else(|error| device.note_failure(error));
                }))?;
            }
            Step::Signal { mark, timed } => drop(mark.fence().set(Ok(self.queue.signal(timed)?))),
        }
        Ok(())
    }

    fn run_on_host(&mut self, task: HostTask) -> Result<()> {
        let worker = self.reserve_worker()?;
        let (earlier_work, gate) = (self.queue.signal(false)?, self.queue.hold()?);
        let device = self.progress.device;
        device.closed_gates.fetch_add(1, Relaxed);
        worker.post(move || {
            let status = earlier_work.wait().map_err(Error::from);
            if let Err(error) = &status {
                device.note_failure(error.clone());
            }
            if catch_unwind(AssertUnwindSafe(|| task(status))).is_err() {
                device
                    .note_failure(Error::new(ErrorCode::LaunchFailure, "a host function panicked"));
            }
            device.closed_gates.fetch_sub(1, Relaxed);
            gate.open();
        });
        Ok(())
    }

    pub fn wait_for(&mut self, mark: &Mark) -> Result<()> {
        let token = mark.token();
        if token.stream_id() == self.progress.id
            || token.is_known_complete()
            || self.clock.covers(token)
        {
            return Ok(());
        }
        self.push(Step::Wait(mark.clone()))?;
        self.clock.join(mark, self.progress.id);
        Ok(())
    }

    /// A failure to make the fence shows in whoever waits for the mark.
    pub fn mark(&mut self) -> Mark {
        let token = self.progress.tail();
        if let Some(mark) =
            self.last_mark.as_ref().filter(|it| it.token().sequence == token.sequence)
            && !matches!(mark.fence().get(), Some(Err(_)))
        {
            return mark.clone();
        }
        let mark = Mark::new(token, self.clock.clone());
        if mark.token().is_known_complete()
            || self.issue_or_hold(Step::Signal { mark: mark.clone(), timed: false }).is_ok()
        {
            self.last_mark = Some(mark.clone());
        }
        mark
    }

    /// `None` unless the driver has every step, and none of them can be waiting for the host.
    pub fn drain(&self) -> Option<Arc<dyn Drain>> {
        let device = self.progress.device;
        let is_free =
            !self.is_holding() && !device.is_building() && device.closed_gates.load(Relaxed) == 0;
        is_free.then(|| self.queue.drain())?
    }

    pub fn timed_mark(&mut self) -> Result<Mark> {
        self.progress.advance();
        let mark = Mark::new(self.progress.tail(), self.clock.clone());
        self.issue_or_hold(Step::Signal { mark: mark.clone(), timed: true })?;
        Ok(self.last_mark.insert(mark).clone())
    }

    pub fn probe(&mut self, token: &Token) {
        let is_pending = self.probe.as_ref().is_some_and(|it| it.is_complete() == Ok(false));
        if !is_pending && !token.is_known_complete() {
            let mark = self.mark();
            self.probe = (mark.is_complete() == Ok(false)).then_some(mark);
        }
    }

    /// A fence behind the kernels that the driver has, unless they may be waiting for the host.
    pub fn fence_running_kernels(&mut self) -> Option<Arc<dyn Fence>> {
        let (completed, gates) = (self.progress.completed(), &self.progress.device.closed_gates);
        let may_be_held = self.last_barrier > completed && gates.load(Relaxed) > 0;
        (self.last_launch > completed && !may_be_held && !self.progress.device.is_building())
            .then(|| self.queue.signal(false).ok())?
    }

    pub fn take_finished(&mut self) -> Option<Box<dyn Send>> {
        self.kept.pop_front_if(|entry| entry.0.is_complete() == Ok(true)).map(|entry| entry.1)
    }
}
