//! Stream capture: a stream's commands become the nodes of a graph, and nothing runs.

use super::event::Record;
use super::graph::{Graph, NodeId};
use super::{Command, Device, Error, Event, Result, Stream, StreamKind, ensure};
use crate::abi::ErrorCode;
use parking_lot::Mutex;
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

/// Whose captures forbid a thread the calls that could wait for a captured stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Global,
    ThreadLocal,
    Relaxed,
}

thread_local!(static THREAD_MODE: Cell<Mode> = const { Cell::new(Mode::Global) });

pub fn exchange_thread_mode(mode: Mode) -> Mode {
    THREAD_MODE.replace(mode)
}

fn this_thread() -> libc::pthread_t {
    // SAFETY: the call has no precondition.
    unsafe { libc::pthread_self() }
}

/// One capture, from its beginning to its end.
pub struct Session {
    pub id: u64,
    pub graph: Arc<Graph>,
    mode: Mode,
    thread: libc::pthread_t,
    is_invalidated: AtomicBool,
    /// The origin, then the streams that joined. Empty once the capture has ended.
    members: Mutex<Vec<Arc<Stream>>>,
    /// The nodes that the program took out of a stream's dependencies. They need not be joined.
    let_go: Mutex<Vec<NodeId>>,
}

/// Where a stream or an event stands in a capture.
#[derive(Clone)]
pub struct CapturedPoint {
    pub session: Arc<Session>,
    /// What the next node depends on.
    pub nodes: Vec<NodeId>,
}

/// The open captures of the process.
#[derive(Default)]
pub struct Captures {
    count: AtomicUsize,
    sessions: Mutex<Vec<Arc<Session>>>,
}

/// A stream's part in a capture.
#[derive(Default)]
pub(super) struct Membership {
    is_capturing: AtomicBool,
    point: Mutex<Option<CapturedPoint>>,
}

impl Session {
    pub fn is_invalidated(&self) -> bool {
        self.is_invalidated.load(Acquire)
    }

    pub fn is_open(&self) -> bool {
        !self.members.lock().is_empty()
    }

    /// Gives the error for the call that did it.
    pub fn invalidate(&self, code: ErrorCode) -> Error {
        self.is_invalidated.store(true, Release);
        code.into()
    }
}

impl Captures {
    fn edit(&self, change: impl FnOnce(&mut Vec<Arc<Session>>)) {
        let mut sessions = self.sessions.lock();
        change(&mut sessions);
        self.count.store(sessions.len(), Release);
    }

    #[inline]
    fn forbid(&self, code: ErrorCode, objects: impl Fn(&Session) -> bool) -> Result<()> {
        if self.count.load(Acquire) == 0 {
            return Ok(());
        }
        let sessions = self.sessions.lock();
        let mut outcome = Ok(());
        for session in sessions.iter().filter(|it| objects(it)) {
            outcome = Err(session.invalidate(code));
        }
        outcome
    }

    /// For calls such as `hipMalloc`, whose effect a replay of the graph would lack.
    pub fn check_uncapturable_call(&self) -> Result<()> {
        self.forbid(ErrorCode::StreamCaptureUnsupported, |session| {
            let is_own = session.thread == this_thread();
            match THREAD_MODE.get() {
                Mode::Relaxed => false,
                Mode::ThreadLocal => is_own && session.mode != Mode::Relaxed,
                Mode::Global => {
                    session.mode == Mode::Global || is_own && session.mode != Mode::Relaxed
                }
            }
        })
    }

    /// The null stream would have to wait for captured work in a blocking stream.
    pub(super) fn check_null_stream(&self, device: &Device) -> Result<()> {
        self.forbid(ErrorCode::StreamCaptureImplicit, |session| session.holds_back_null(device))
    }

    pub(super) fn check_device_wait(&self, device: &Device) -> Result<()> {
        self.forbid(ErrorCode::StreamCaptureUnsupported, |session| {
            session.members.lock().iter().any(|it| it.device == device)
        })
    }

    pub fn is_null_stream_held_back(&self, device: &Device) -> bool {
        self.sessions.lock().iter().any(|session| session.holds_back_null(device))
    }
}

impl Session {
    fn holds_back_null(&self, device: &Device) -> bool {
        self.members.lock().iter().any(|it| it.device == device && it.kind == StreamKind::Blocking)
    }
}

impl Membership {
    fn set(&self, point: Option<CapturedPoint>) -> Option<CapturedPoint> {
        let mut current = self.point.lock();
        self.is_capturing.store(point.is_some(), Release);
        std::mem::replace(&mut current, point)
    }
}

impl Stream {
    #[inline]
    pub fn is_capturing(&self) -> bool {
        self.capture.is_capturing.load(Acquire)
    }

    pub fn capture_point(&self) -> Option<CapturedPoint> {
        self.capture.point.lock().clone()
    }

    /// For a call that cannot be a node.
    pub fn refuse_capture(&self) -> Result<()> {
        match self.is_capturing().then(|| self.capture_point()).flatten() {
            Some(point) => Err(point.session.invalidate(ErrorCode::StreamCaptureUnsupported)),
            None => Ok(()),
        }
    }

    pub fn begin_capture(
        self: &Arc<Self>,
        mode: Mode,
        graph: Arc<Graph>,
        nodes: Vec<NodeId>,
    ) -> Result<()> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        ensure(self.kind != StreamKind::Null, ErrorCode::StreamCaptureUnsupported)?;
        ensure(!self.is_capturing(), ErrorCode::IllegalState)?;
        graph.check_nodes(&nodes)?;
        let session = Arc::new(Session {
            id: NEXT_ID.fetch_add(1, AcqRel),
            graph,
            mode,
            thread: this_thread(),
            is_invalidated: false.into(),
            members: Mutex::new(vec![self.clone()]),
            let_go: Mutex::default(),
        });
        self.device.runtime.captures.edit(|sessions| sessions.push(session.clone()));
        self.capture.set(Some(CapturedPoint { session, nodes }));
        Ok(())
    }

    pub fn end_capture(self: &Arc<Self>) -> Result<Arc<Graph>> {
        let CapturedPoint { session, mut nodes } =
            self.capture_point().ok_or(ErrorCode::IllegalState)?;
        if !session.members.lock().first().is_some_and(|origin| Arc::ptr_eq(origin, self)) {
            return Err(session.invalidate(ErrorCode::StreamCaptureUnmatched));
        }
        if session.mode != Mode::Relaxed && session.thread != this_thread() {
            return Err(ErrorCode::StreamCaptureWrongThread.into());
        }
        let ends = self.close(&session);
        ensure(!session.is_invalidated(), ErrorCode::StreamCaptureInvalidated)?;
        nodes.append(&mut session.let_go.lock());
        let joined = session.graph.ancestors(&nodes);
        ensure(ends.iter().all(|end| joined.contains(end)), ErrorCode::StreamCaptureUnjoined)?;
        Ok(session.graph.clone())
    }

    /// Frees every member, and gives the nodes at which they stood.
    fn close(&self, session: &Session) -> Vec<NodeId> {
        self.device.runtime.captures.edit(|sessions| sessions.retain(|it| it.id != session.id));
        let members = std::mem::take(&mut *session.members.lock());
        members.iter().filter_map(|it| it.capture.set(None)).flat_map(|point| point.nodes).collect()
    }

    /// A destroyed origin takes its capture with it.
    pub(super) fn abandon_capture(self: &Arc<Self>) {
        let Some(CapturedPoint { session, .. }) = self.capture_point() else { return };
        if session.members.lock().first().is_some_and(|origin| Arc::ptr_eq(origin, self)) {
            self.close(&session);
        }
    }

    /// Runs `edit` on the stream's point in a capture that is still valid.
    pub fn edit_capture<T>(&self, edit: impl FnOnce(&mut CapturedPoint) -> Result<T>) -> Result<T> {
        let mut point = self.capture.point.lock();
        let point = point.as_mut().ok_or(ErrorCode::IllegalState)?;
        ensure(!point.session.is_invalidated(), ErrorCode::StreamCaptureInvalidated)?;
        edit(point)
    }

    pub(super) fn capture(&self, command: &Command) -> Result<()> {
        self.edit_capture(|point| {
            match command {
                Command::Record(event) => event.set_record(Record::Captured(point.clone())),
                Command::Wait(event) => match event.record() {
                    Record::Captured(other) if other.session.id == point.session.id => {
                        point.add_dependencies(&other.nodes);
                    }
                    Record::Captured(other) if other.session.is_open() => {
                        other.session.invalidate(ErrorCode::StreamCaptureMerge);
                        return Err(point.session.invalidate(ErrorCode::StreamCaptureMerge));
                    }
                    Record::At(_) => {
                        return Err(point.session.invalidate(ErrorCode::StreamCaptureIsolation));
                    }
                    _ => {}
                },
                _ => point.append(command.clone())?,
            }
            Ok(())
        })
    }

    /// A wait for a captured event draws the stream into that capture. Says whether it did.
    pub(super) fn join_capture(self: &Arc<Self>, event: &Event) -> Result<bool> {
        if self.device.runtime.captures.count.load(Acquire) == 0 {
            return Ok(false);
        }
        let Record::Captured(point) = event.record() else { return Ok(false) };
        let session = point.session.clone();
        let mut members = session.members.lock();
        if members.is_empty() {
            return Ok(false);
        }
        if self.kind == StreamKind::Null {
            return Err(session.invalidate(ErrorCode::StreamCaptureImplicit));
        }
        ensure(!session.is_invalidated(), ErrorCode::StreamCaptureInvalidated)?;
        members.push(self.clone());
        drop(members);
        self.capture.set(Some(point));
        Ok(true)
    }
}

impl CapturedPoint {
    pub fn append(&mut self, command: Command) -> Result<()> {
        self.nodes = vec![self.session.graph.add(command, &self.nodes)?];
        Ok(())
    }

    pub fn clear_dependencies(&mut self) {
        self.session.let_go.lock().append(&mut self.nodes);
    }

    pub fn add_dependencies(&mut self, nodes: &[NodeId]) {
        for node in nodes {
            if !self.nodes.contains(node) {
                self.nodes.push(*node);
            }
        }
    }
}
