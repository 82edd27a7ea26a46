//! The host's side of `ROSEHIP_CHECK=memory`.
//!
//! The lock of the ranges may be held while a stream's or a heap's is taken. The quarantine's is
//! taken whenever a lease is dropped, so nothing is taken under it.

mod leaks;
mod quarantine;
mod ranges;
mod reports;
mod table;
mod wording;

pub use leaks::list_leaks;

use super::{Allocation, Kind};
use crate::core::program::{Program, readable_name};
use crate::core::{Device, Result, Stream};
use crate::hal::Address;
use parking_lot::{Mutex, MutexGuard};
use quarantine::Quarantine;
use ranges::{RUNTIME_BLOCK, Ranges, Watched};
use reports::Reports;
use spirv_passes::CodeObject;

/// Each device has one, which is empty while the checker is off.
#[derive(Default)]
pub struct State {
    ranges: Mutex<Ranges>,
    quarantine: Mutex<Quarantine>,
    reports: Mutex<Reports>,
}

/// Knows the memory that some devices share. It lives in the first of them.
#[derive(Clone, Copy)]
pub struct Checker(&'static Device);

impl Device {
    #[inline]
    pub(in crate::core) fn checker(&self) -> Option<Checker> {
        if !self.runtime.settings.checks_memory {
            return None;
        }
        self.runtime.devices().iter().find(|it| it.shares_memory_with(self)).map(Checker)
    }
}

impl Checker {
    /// With those ranges closed whose leases have been dropped.
    fn ranges(self) -> Result<MutexGuard<'static, Ranges>> {
        let mut ranges = self.0.check.ranges.lock();
        let dropped = self.0.check.quarantine.lock().take_dropped();
        dropped.into_iter().try_for_each(|start| ranges.set_open(self.0, start, false, None))?;
        Ok(ranges)
    }

    /// A failure becomes the device's, since later checks would be wrong.
    fn edit(self, change: impl FnOnce(&mut Ranges) -> Result<()>) {
        if let Err(error) = self.ranges().and_then(|mut ranges| change(&mut ranges)) {
            self.0.note_failure(error.within("the memory checker"));
        }
    }

    fn watch(self, range: Watched) {
        self.edit(|ranges| {
            self.0.check.quarantine.lock().expect(range.start);
            ranges.add(self.0, range)
        });
    }

    pub(super) fn add(self, allocation: &Allocation) {
        if allocation.is_reached_by(self.0) {
            let range = Watched::new(allocation.address, allocation.bytes, noun(&allocation.kind));
            self.watch(Watched { is_open: !matches!(allocation.kind, Kind::Graph(_)), ..range });
        }
    }

    /// Replaces a module's block by its variables.
    pub(in crate::core) fn add_variables(self, object: &CodeObject, block: Address) {
        let variables = object.record().variables.iter().zip(&object.variable_block().offsets);
        for (variable, offset) in variables {
            let noun = format!("the variable {}", readable_name(&variable.name));
            let range = Watched::new(block + offset, variable.layout.size.max(1), noun);
            self.watch(Watched { allocated_at: None, ..range });
        }
    }

    /// For memory of the runtime's own that kernels touch, at every launch that does.
    fn add_block(self, start: Address, bytes: u64, is_heap: bool) {
        let is_known = |it: &Watched| it.is_open && it.bytes == bytes && it.is_heap == is_heap;
        if !self.0.check.ranges.lock().starting_at(start).is_some_and(is_known) {
            let noun = if is_heap { "the device heap" } else { RUNTIME_BLOCK };
            self.watch(Watched { is_heap, allocated_at: None, ..Watched::new(start, bytes, noun) });
        }
    }

    /// At this point of the stream, or at once if no queued work uses the allocation.
    pub(in crate::core) fn close(self, start: Address, stream: Option<&Stream>) {
        self.edit(|ranges| {
            ranges.set_open(self.0, start, false, stream).map(|()| ranges.note_free(start))
        });
    }

    /// For a graph's allocation node.
    pub(in crate::core) fn reopen(self, start: Address, stream: &Stream) {
        self.edit(|ranges| ranges.set_open(self.0, start, true, Some(stream)));
    }
}

impl Stream {
    fn checker(&self) -> Checker {
        self.device.checker().expect("kernels are checked only while the checker is on")
    }

    /// The table's address. The launch comes after all that has been written there.
    pub(in crate::core) fn checked_ranges(
        &self,
        program: &Program,
        grid_workspace: Option<&super::Lease>,
    ) -> Result<Address> {
        use spirv_passes::Hidden::{Heap, Messages};
        let (device, checker) = (self.device, self.checker());
        if program.interface.needs(Messages) {
            checker.add_block(device.message_block()?, device.message_bytes(), false);
        }
        if program.interface.needs(Heap)
            && let Some(heap) = device.runtime.allocations.find(device.heap_for(self)?)
        {
            checker.add_block(heap.address, heap.bytes, true);
        }
        grid_workspace.inspect(|it| checker.add_block(it.address, it.bytes, false));
        checker.ranges()?.table(checker.0)?.address_for(self)
    }
}

fn noun(kind: &Kind) -> &'static str {
    match kind {
        Kind::Device => "a device allocation",
        Kind::Pinned => "a pinned allocation",
        Kind::Managed => "a managed allocation",
        Kind::ManagedVariable => "a managed variable",
        Kind::Registered => "a registered range",
        Kind::Internal => RUNTIME_BLOCK,
        Kind::Pool(_) => "a stream-ordered allocation",
        Kind::Graph(_) => "a graph's allocation",
    }
}
