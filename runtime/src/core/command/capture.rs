//! Stream capture: a stream's commands become the nodes of a graph, and nothing runs.

use super::event::{Captured, Record};
use super::{Command, Event, Graph, NodeId};
use crate::abi::ErrorCode;
use crate::core::lock::{Mutex, rank};
use crate::core::side_table::SideTable;
use crate::core::{Device, Error, Result, Runtime, StreamKind, ensure};
use std::any::Any;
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
    members: Mutex<Vec<Arc<Membership>>>,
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
    sessions: Mutex<Vec<Arc<Session>>, { rank::CAPTURES }>,
}

/// A stream's part in a capture.
pub struct Membership {
    device: &'static Device,
    kind: StreamKind,
    is_active: AtomicBool,
    /// The latest that this stream itself has added.
    last_node: AtomicU64,
    point: Mutex<Option<CapturedPoint>, { rank::CAPTURE_POINT }>,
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
    pub fn check_null_stream(&self, device: &Device) -> Result<()> {
        self.forbid(ErrorCode::StreamCaptureImplicit, |session| session.holds_back_null(device))
    }

    pub fn check_device_wait(&self, device: &Device) -> Result<()> {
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

impl Runtime {
    #[inline]
    pub fn captures(&self) -> &'static Captures {
        static CAPTURES: SideTable<Captures> = SideTable::new();
        CAPTURES.of(&self.key)
    }
}

impl Record {
    fn captured(&self) -> Option<&CapturedPoint> {
        let Self::Captured(point) = self else { return None };
        (&**point as &dyn Any).downcast_ref()
    }
}

impl Captured for CapturedPoint {
    fn refuse_while_open(&self) -> Result<()> {
        match self.session.is_open() {
            true => Err(self.session.invalidate(ErrorCode::CapturedEvent)),
            false => Ok(()),
        }
    }
}

impl Membership {
    pub fn new(device: &'static Device, kind: StreamKind) -> Arc<Self> {
        Arc::new(Self {
            device,
            kind,
            is_active: false.into(),
            last_node: 0.into(),
            point: Mutex::default(),
        })
    }

    fn set(&self, point: Option<CapturedPoint>) -> Option<CapturedPoint> {
        let mut current = self.point.lock();
        self.is_active.store(point.is_some(), Release);
        std::mem::replace(&mut current, point)
    }

    #[inline]
    pub fn is_active(&self) -> bool {
        self.is_active.load(Acquire)
    }

    pub fn point(&self) -> Option<CapturedPoint> {
        self.point.lock().clone()
    }

    /// For a call that cannot be a node.
    pub fn refuse_call(&self) -> Result<()> {
        match self.is_active().then(|| self.point()).flatten() {
            Some(point) => Err(point.session.invalidate(ErrorCode::StreamCaptureUnsupported)),
            None => Ok(()),
        }
    }

    pub fn begin(
        self: &Arc<Self>,
        mode: Mode,
        graph: Arc<Graph>,
        nodes: Vec<NodeId>,
    ) -> Result<()> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        ensure(self.kind != StreamKind::Null, ErrorCode::StreamCaptureUnsupported)?;
        ensure(!self.is_active(), ErrorCode::IllegalState)?;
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
        self.device.runtime.captures().edit(|sessions| sessions.push(session.clone()));
        self.set(Some(CapturedPoint { session, nodes }));
        Ok(())
    }

    pub fn end(self: &Arc<Self>) -> Result<Arc<Graph>> {
        let CapturedPoint { session, mut nodes } = self.point().ok_or(ErrorCode::IllegalState)?;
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
        self.device.runtime.captures().edit(|sessions| sessions.retain(|it| it.id != session.id));
        let members = std::mem::take(&mut *session.members.lock());
        members.iter().filter_map(|it| it.set(None)).flat_map(|point| point.nodes).collect()
    }

    /// A destroyed origin takes its capture with it.
    pub fn abandon(self: &Arc<Self>) {
        let Some(CapturedPoint { session, .. }) = self.point() else { return };
        if session.members.lock().first().is_some_and(|origin| Arc::ptr_eq(origin, self)) {
            self.close(&session);
        }
    }

    /// Runs `edit` on the stream's point in a capture that is still valid.
    pub fn edit<T>(&self, edit: impl FnOnce(&mut CapturedPoint) -> Result<T>) -> Result<T> {
        let mut point = self.point.lock();
        let point = point.as_mut().ok_or(ErrorCode::IllegalState)?;
        ensure(!point.session.is_invalidated(), ErrorCode::StreamCaptureInvalidated)?;
        edit(point)
    }

    pub fn record(&self, command: &Command) -> Result<()> {
        self.edit(|point| {
            match command {
                Command::Record(event) => {
                    event.set_record(Record::Captured(Arc::new(point.clone())))
                }
                Command::Wait(event) => {
                    let record = event.record();
                    match record.captured() {
                        Some(other) if other.session.id == point.session.id => {
                            point.add_dependencies(&other.nodes)
                        }
                        Some(other) if other.session.is_open() => {
                            other.session.invalidate(ErrorCode::StreamCaptureMerge);
                            return Err(point.session.invalidate(ErrorCode::StreamCaptureMerge));
                        }
                        None if matches!(record, Record::At(_))
                            || event.foreign_record().is_some() =>
                        {
                            return Err(point
                                .session
                                .invalidate(ErrorCode::StreamCaptureIsolation));
                        }
                        _ => {}
                    }
                }
                _ => {
                    let mut command = command.clone();
                    // What an event orders before a launch must have ended.
                    if let Command::Launch(launch) = &mut command {
                        launch.shape.starts_early &=
                            point.nodes == [NodeId(self.last_node.load(Acquire))];
                    }
                    point.append(command)?;
                    self.last_node.store(point.nodes[0].0, Release);
                }
            }
            Ok(())
        })
    }

    /// A wait for a captured event draws the stream into that capture. Says whether it did.
    pub fn join(self: &Arc<Self>, event: &Event) -> Result<bool> {
        if self.device.runtime.captures().count.load(Acquire) == 0 {
            return Ok(false);
        }
        let Some(point) = event.record().captured().cloned() else { return Ok(false) };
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
        self.set(Some(point));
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
