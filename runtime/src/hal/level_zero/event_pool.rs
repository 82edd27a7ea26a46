//! Makes events, many at a time.

use super::calls::{Handle, call};
use super::object::{Kind, Object};
use crate::hal::Result;
use level_zero_sys::*;
use std::ptr::null_mut;

pub const EVENTS_PER_POOL: u32 = 128;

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
pub struct Slot {
    pub event: Handle,
    pub timestamp: Handle,
}

/// The fields drop in this order.
pub struct Pool {
    events: Vec<Object>,
    _pool: Object,
    timestamps: Object,
}

impl Pool {
    pub fn create(context: Handle, timestamps: Object) -> Result<Self> {
        let pool = create_pool(context, EVENTS_PER_POOL)?;
        let events = (0..EVENTS_PER_POOL).map(|index| create_event(&pool, index));
        Ok(Self { events: events.collect::<Result<_>>()?, _pool: pool, timestamps })
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        let places = (self.timestamps.handle.0..).step_by(8).map(Handle);
        self.events.iter().zip(places).map(|(it, timestamp)| Slot { event: it.handle, timestamp })
    }
}

#[derive(Default)]
pub struct EventPools {
    /// None of them is signalled.
    pub free: Vec<Slot>,
    pub pools: Vec<Pool>,
}
