//! Event times on NVIDIA. A profiling queue adds half to the cost of every launch there, so a
//! one-thread kernel stores the GPU's timer in pinned memory instead.

use super::buffers::Buffers;
use super::calls::Handle;
use super::event::Event;
use crate::hal::{Address, Block, Result};
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::sync::Arc;

const BLOCK_BYTES: u64 = 64 << 10;

#[derive(Default)]
pub struct Slots {
    blocks: Vec<Box<dyn Block>>,
    unused: std::ops::Range<Address>,
    /// Each with the kernel that may have yet to write it.
    returned: VecDeque<(Address, Arc<Event>)>,
}

pub struct Stamp {
    slots: Arc<Mutex<Slots>>,
    slot: Address,
    pub event: Arc<Event>,
}

impl Stamp {
    pub fn enqueue(
        slots: &Arc<Mutex<Slots>>,
        buffers: &Arc<Buffers>,
        queue: Handle,
    ) -> Result<Self> {
        let slot = slots.lock().take(buffers)?;
        // SAFETY: the slot is pinned, and nothing else uses it until the event completes.
        let event = unsafe { Event::of(|event| buffers.utilities.stamp(queue, slot, event)) }?;
        Ok(Self { slots: slots.clone(), slot, event })
    }

    pub fn read(&self) -> u64 {
        // SAFETY: the slot is aligned, and `slots` keeps its block.
        unsafe { (self.slot as *const u64).read_volatile() }
    }
}

impl Drop for Stamp {
    fn drop(&mut self) {
        self.slots.lock().returned.push_back((self.slot, self.event.clone()));
    }
}

impl Slots {
    fn take(&mut self, buffers: &Arc<Buffers>) -> Result<Address> {
        if let Some((slot, writer)) = self.returned.pop_front() {
            if writer.is_complete()? {
                return Ok(slot);
            }
            self.returned.push_back((slot, writer));
        }
        if self.unused.is_empty() {
            let block = buffers.allocate_pinned(BLOCK_BYTES)?;
            self.unused = block.address()..block.address() + BLOCK_BYTES;
            self.blocks.push(block);
        }
        self.unused.start += 8;
        Ok(self.unused.start - 8)
    }
}
