//! Pooled events, which serve as fences and as gates.

use super::calls::{Handle, api, call, check};
use super::device::Context;
use super::object::{Kind, Object};
use crate::hal::{self, MemoryKind, Result};
use level_zero_sys::*;
use parking_lot::Mutex;
use std::ptr::null_mut;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

const EVENTS_PER_POOL: u32 = 128;

pub fn create_pool(context: Handle, count: u32) -> Result<Object> {
    let flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE;
    let description = ze_event_pool_desc_t { flags, count, ..Structure::blank() };
    // SAFETY: the context is live. An empty list of devices means all of them.
    Object::create(Kind::EventPool, |out| unsafe {
        call!(zeEventPoolCreate(context.raw(), &description, 0, null_mut(), out))
    })
}

pub fn create_event(pool: &Object, index: u32) -> Result<Object> {
    // The host reads what a signal follows, and writes what a wait precedes.
    let scope = ZE_EVENT_SCOPE_FLAG_HOST;
    let description = ze_event_desc_t { index, signal: scope, wait: scope, ..Structure::blank() };
    // SAFETY: each caller fills its own pool, one place at a time.
    Object::create(Kind::Event, |out| unsafe {
        call!(zeEventCreate(pool.raw(), &description, out))
    })
}

/// An event, and 8 bytes of pinned memory for its timestamp.
#[derive(Clone, Copy)]
struct Slot {
    event: Handle,
    timestamp: Handle,
}

/// The fields drop in this order.
struct Pool {
    events: Vec<Object>,
    _pool: Object,
    timestamps: Object,
}

impl Pool {
    fn create(context: &Context) -> Result<Self> {
        let timestamps = context.allocate(MemoryKind::Host, (8 * EVENTS_PER_POOL).into())?;
        let pool = create_pool(context.object.handle, EVENTS_PER_POOL)?;
        let events = (0..EVENTS_PER_POOL).map(|index| create_event(&pool, index));
        Ok(Self { events: events.collect::<Result<_>>()?, _pool: pool, timestamps })
    }

    fn slots(&self) -> impl Iterator<Item = Slot> {
        let places = (self.timestamps.handle.0..).step_by(8).map(Handle);
        self.events.iter().zip(places).map(|(it, timestamp)| Slot { event: it.handle, timestamp })
    }
}

#[derive(Default)]
pub struct EventPools {
    /// None of them is signalled.
    free: Vec<Slot>,
    pools: Vec<Pool>,
}

/// One use of a pooled event. A list holds it for as long as the device may refer to it.
pub struct Event {
    slot: Slot,
    signalled: AtomicBool,
    last_seen_pending: Mutex<Instant>,
    context: Arc<Context>,
}

impl Event {
    pub fn take(context: &Arc<Context>) -> Result<Arc<Self>> {
        let slot = loop {
            if let Some(slot) = context.events.lock().free.pop() {
                break slot;
            }
            let pool = Pool::create(context)?;
            let mut events = context.events.lock();
            events.free.extend(pool.slots());
            events.pools.push(pool);
        };
        Ok(Arc::new(Self {
            slot,
            signalled: AtomicBool::new(false),
            last_seen_pending: Mutex::new(Instant::now()),
            context: context.clone(),
        }))
    }

    pub fn raw(&self) -> ze_event_handle_t {
        self.slot.event.raw()
    }

    pub fn timestamp(&self) -> *mut u64 {
        self.slot.timestamp.raw()
    }

    fn is_signalled_within(&self, nanoseconds: u64) -> Result<bool> {
        if self.signalled.load(Ordering::Acquire) {
            return Ok(true);
        }
        let asked = Instant::now();
        // SAFETY: the event is live and visible to the host, and any thread may ask.
        let (function, status) = hal::shutdown::visit(|| unsafe {
            match nanoseconds {
                0 => ("zeEventQueryStatus", (api().zeEventQueryStatus)(self.raw())),
                _ => (
                    "zeEventHostSynchronize",
                    (api().zeEventHostSynchronize)(self.raw(), nanoseconds),
                ),
            }
        })?;
        if status == ZE_RESULT_NOT_READY {
            *self.last_seen_pending.lock() = asked;
            return Ok(false);
        }
        check(function, status)?;
        self.signalled.store(true, Ordering::Release);
        Ok(true)
    }
}

impl hal::Fence for Event {
    fn is_complete(&self) -> Result<bool> {
        self.is_signalled_within(0)
    }

    fn wait(&self) -> Result<()> {
        while !self.is_signalled_within(self.context.clock.patience_nanoseconds())? {}
        Ok(())
    }

    fn nanoseconds(&self) -> Result<u64> {
        // SAFETY: the place is this event's, and the device wrote it before it signalled.
        let reading = unsafe { self.timestamp().read_volatile() };
        let earliest = *self.last_seen_pending.lock();
        self.context.clock.nanoseconds(reading, earliest)
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        super::validation::unless_destroyed(|| {
            // SAFETY: no list holds the event, so no command will signal it or wait for it.
            if unsafe { call!(zeEventHostReset(self.raw())) }.is_ok() {
                self.context.events.lock().free.push(self.slot);
            }
        });
    }
}

pub struct Gate(pub Arc<Event>);

impl hal::Gate for Gate {
    fn open(self: Box<Self>) {
        super::validation::unless_destroyed(|| {
            // Only a lost device refuses, and then every wait ends with that error.
            // SAFETY: the event is live and visible to the host, and nothing else signals it.
            if let Err(error) = unsafe { call!(zeEventHostSignal(self.0.raw())) } {
                tracing::debug!(%error, "could not open a gate");
            }
        });
    }
}
