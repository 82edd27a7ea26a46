//! Gives each launch its stamps, and knows whose a stamp is.

use super::own_memory::{OwnMemory, Writer};
use super::ranges::Ranges;
use crate::abi::ErrorCode;
use crate::core::lock::{Mutex, rank};
use crate::core::program::Launch;
use crate::core::side_table::SideTable;
use crate::core::{AnyStream, Device, Error, Mark, Result, Stream, Token};
use spirv_passes::Shape;
use spirv_passes::check::{
    CLOCKS_BYTES, Checked, LAUNCH_WORDS, LaunchWord, SHARED_CELL_BYTES, UNORDERED_RANGES, cells_for,
};
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// A launch takes at most so many bits of the stamps if it can, so that they seldom run out.
const USUAL_STAMP_BITS: u32 = 58;
const MAX_STAMP_BITS: u32 = 62;
const MIN_EPOCH_BITS: u32 = 4;
/// How many launches are searched for those that nothing orders.
const LOOKBACK: usize = 1024;
/// Complete launches are forgotten past this many. Their reports have long been printed.
const REMEMBERED: usize = 1 << 16;
/// The shadows of shared memory have this much for each compute unit, and no fewer than four do.
const UNIT_SHARED_CELL_BYTES: u64 = 4 << 20;
const MAX_SHARED_CELL_BYTES: u64 = 512 << 20;
/// More slots than this would only leave the caches.
const UNIT_SHARED_SLOTS: u64 = 64;

/// Set once the program has ordered streams in a way that tokens do not show.
pub(super) static HAS_HIDDEN_ORDER: AtomicBool = AtomicBool::new(false);

/// A checked kernel, as reports describe it.
pub(super) struct Subject {
    pub name: String,
    pub checked: Checked,
}

pub(super) struct Launched {
    pub subject: Arc<Subject>,
    pub shape: Shape,
    pub stamps: Range<u64>,
    pub block_shift: u32,
    /// No later than its own, so that a doubt counts as order.
    token: Token,
}

#[derive(Default)]
pub(super) struct Launches {
    /// Oldest first.
    log: VecDeque<Launched>,
    /// Comes after the last time that the stamps ran out, and all shadows forgot them.
    restart: Option<Mark>,
    clocks: Option<OwnMemory>,
    shared_cells: Option<OwnMemory>,
}

fn zeros_once(place: &mut Option<OwnMemory>, device: &'static Device, bytes: u64) -> Result<u64> {
    match place {
        Some(memory) => Ok(memory.address),
        none => Ok(none.insert(Writer(device).zeros(bytes)?).address),
    }
}

/// The logarithm of a block's stamps, and how many the launch has.
fn measure(checked: &Checked, shape: &Shape) -> Result<(u32, u64)> {
    let blocks = shape.blocks();
    let (below, above) = (checked.stamps.epoch_unit().ilog2(), blocks.next_power_of_two().ilog2());
    let room = USUAL_STAMP_BITS.saturating_sub(below + above).max(MIN_EPOCH_BITS);
    let shift = below + checked.stamps.epoch_bits.min(room);
    if shift + above > MAX_STAMP_BITS {
        let cause = format!("ROSEHIP_CHECK cannot follow a launch of {blocks} blocks of it");
        return Err(Error::new(ErrorCode::NotSupported, cause));
    }
    Ok((shift, blocks << shift))
}

impl Launches {
    /// Those of all the devices that share this one's memory.
    pub fn of(device: &Device) -> &'static Mutex<Self, { rank::CHECKER_LAUNCHES }> {
        static LAUNCHES: SideTable<Mutex<Launches, { rank::CHECKER_LAUNCHES }>> = SideTable::new();
        LAUNCHES.of(&device.checking_device().expect("the checker is on").key)
    }

    pub fn owner_of(&self, stamp: u64) -> Option<&Launched> {
        self.log.iter().rfind(|it| it.stamps.contains(&stamp))
    }

    /// The stamps of the latest launches that nothing orders before the stream's next command.
    pub fn unordered(&self, stream: &Stream) -> Vec<Range<u64>> {
        let (clock, mut ranges) = (stream.clock(), Vec::<Range<u64>>::new());
        let is_unordered = |Launched { token, subject, .. }: &Launched| {
            token.stream_id() != stream.id()
                && !(token.is_known_complete()
                    || clock.covers(token)
                    || subject.checked.signals_host)
        };
        let mut joins = false;
        let lookback = if HAS_HIDDEN_ORDER.load(Relaxed) { 0 } else { LOOKBACK };
        for launched in self.log.iter().rev().take(lookback) {
            let joined = std::mem::replace(&mut joins, is_unordered(launched));
            let is_full = ranges.len() == UNORDERED_RANGES;
            match ranges.last_mut() {
                _ if !joins => {}
                Some(last) if joined => last.start = launched.stamps.start,
                _ if is_full => break,
                _ => ranges.push(launched.stamps.clone()),
            }
        }
        ranges
    }

    /// Makes the stream wait for all others, and then clear every stamp.
    fn restart(&mut self, device: &'static Device, stream: &Stream) -> Result<()> {
        device
            .memory_sharers()
            .flat_map(Device::marks)
            .try_for_each(|mark| stream.wait_quietly(&mark))?;
        let own = self.clocks.iter().chain(&self.shared_cells).map(OwnMemory::zeroing);
        let ranges = Ranges::of(device).lock();
        own.chain(ranges.clearing_cells())
            .try_for_each(|it| Writer(device).fill(it, Some(stream)))?;
        self.restart = Some(stream.mark());
        Ok(())
    }

    /// Gives the words from [`LaunchWord::SharedCells`] on.
    fn lend_shared_cells(&mut self, device: &'static Device, launch: &Launch) -> Result<[u64; 3]> {
        let interface = &launch.program.interface;
        let Some(last) = interface.checked.shared.last() else { return Ok([0; 3]) };
        let dynamic = interface.local_bytes(launch.shape.dynamic_shared_bytes).into();
        let words = cells_for(last.offset + last.bytes.unwrap_or(dynamic));
        let (slot_bytes, units) =
            (words * SHARED_CELL_BYTES, u64::from(device.caps().compute_units));
        let bytes = MAX_SHARED_CELL_BYTES.min(units.max(4) * UNIT_SHARED_CELL_BYTES);
        let slots = (bytes / slot_bytes).min(units * UNIT_SHARED_SLOTS).checked_ilog2();
        let cause = "ROSEHIP_CHECK has no room for the shadows of its shared memory";
        let slots = slots.ok_or_else(|| Error::new(ErrorCode::OutOfMemory, cause))?;
        Ok([zeros_once(&mut self.shared_cells, device, bytes)?, slot_bytes, (1 << slots) - 1])
    }

    /// For the launch that the stream gets next. `device` has the checker.
    pub fn add(
        &mut self,
        device: &'static Device,
        stream: &Stream,
        launch: &Launch,
        subject: Arc<Subject>,
    ) -> Result<[u64; LAUNCH_WORDS]> {
        let (block_shift, count) = measure(&subject.checked, &launch.shape)?;
        let stamps_from = |least: u64| {
            let start = least.checked_next_multiple_of(1 << block_shift)?;
            Some(start..start.checked_add(count)?)
        };
        let stamps = match stamps_from(self.log.back().map_or(1, |it| it.stamps.end)) {
            Some(stamps) => stamps,
            None => {
                self.restart(device, stream).map(|()| stamps_from(1).expect("it was measured"))?
            }
        };
        self.restart.iter().try_for_each(|mark| stream.wait_quietly(mark))?;
        let unordered = self.unordered(stream);
        let mut words = [0; LAUNCH_WORDS];
        let mut set = |first: LaunchWord, values: &[u64]| {
            words[first as usize..][..values.len()].copy_from_slice(values);
        };
        set(LaunchWord::Start, &[stamps.start]);
        set(LaunchWord::Stamps, &[count]);
        set(LaunchWord::BlockShift, &[block_shift.into()]);
        set(LaunchWord::Lookback, &[unordered.last().map_or(0, |it| stamps.start - it.start)]);
        set(LaunchWord::CountsLater, &[(!HAS_HIDDEN_ORDER.load(Relaxed)).into()]);
        set(LaunchWord::Clocks, &[zeros_once(&mut self.clocks, device, CLOCKS_BYTES)?]);
        set(LaunchWord::SharedCells, &self.lend_shared_cells(device, launch)?);
        set(
            LaunchWord::Unordered,
            &Vec::from_iter(unordered.iter().flat_map(|it| [it.start, it.end])),
        );
        Writer(device).order_before(stream)?;

        while self.log.len() > REMEMBERED && self.log[0].token.is_known_complete() {
            self.log.pop_front();
        }
        let mut token = stream.token();
        token.sequence += 1;
        self.log.push_back(Launched { subject, shape: launch.shape, stamps, block_shift, token });
        Ok(words)
    }
}
