//! Collects what checked kernels report.

use super::ranges::Ranges;
use super::wording::{self, Fault};
use crate::core::lock::{Mutex, rank};
use crate::core::memory::Lease;
use crate::core::messages::print_notice;
use crate::core::program::Program;
use crate::core::side_table::SideTable;
use crate::core::{Device, Phase, Result, readable_name};
use crate::hal::{Address, MemoryKind};
use spirv_passes::check::{Memory, REPORT_WORDS, Report, Site};
use std::collections::HashMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::time::Duration;

/// A fault in a loop of launches would otherwise bury the first one.
const MAX_PRINTED: u64 = 100;
/// How long a report waits for a synchronisation to print it, at least.
const PATIENCE: Duration = Duration::from_secs(1);

type Words = [AtomicU64; REPORT_WORDS];

#[derive(Default)]
struct Reports {
    /// Indices into `kernels`. A module that is loaded again keeps its entries.
    by_identity: HashMap<(u64, usize, u32), usize>,
    /// In the order of their first launches.
    kernels: Vec<Kernel>,
    count: u64,
}

struct Kernel {
    name: String,
    sites: Vec<Site>,
    lease: Lease,
}

impl Kernel {
    /// The first only says whether another is ready.
    fn reports(&self) -> &[Words] {
        // SAFETY: the lease is pinned, aligned, that large, and otherwise used only by kernels.
        unsafe { std::slice::from_raw_parts(self.lease.address as _, 1 + self.sites.len()) }
    }

    fn has_faults(&self) -> bool {
        self.reports()[0][Report::IsReady as usize].load(Acquire) != 0
    }

    /// Kernels may be running.
    fn take_faults(&self) -> Vec<Fault<'_>> {
        let is_ready = |words: &&Words| {
            let flag = &words[Report::IsReady as usize];
            flag.load(Acquire) != 0 && flag.swap(0, AcqRel) != 0
        };
        let Some((_, reports)) = self.reports().split_first().filter(|it| is_ready(&it.0)) else {
            return Vec::new();
        };
        let take = |(words, site): (&Words, _)| {
            let word = |first: Report, index: usize| words[first as usize + index].load(Relaxed);
            let fault = Fault {
                kernel: &self.name,
                site,
                address: word(Report::Address, 0),
                is_misaligned: word(Report::IsMisaligned, 0) != 0,
                memory: Memory::from_word(word(Report::Memory, 0)),
                start: word(Report::Start, 0),
                bytes: word(Report::Bytes, 0),
                block: std::array::from_fn(|axis| word(Report::Block, axis)),
                thread: std::array::from_fn(|axis| word(Report::Thread, axis)),
            };
            words[Report::Claims as usize].store(0, Release);
            fault
        };
        reports.iter().zip(&self.sites).filter(|it| is_ready(&it.0)).map(take).collect()
    }
}

static REPORTS: SideTable<Mutex<Reports, { rank::CHECKER_REPORTS }>> = SideTable::new();

/// Where a checked kernel writes its reports.
pub fn block_for(program: &Program) -> Result<Address> {
    let device = program.device();
    let (identity, name) = program.identity();
    let find = |reports: &Reports| {
        reports.by_identity.get(&identity).map(|index| reports.kernels[*index].lease.address)
    };
    if let Some(address) = find(&REPORTS.of(&device.key).lock()) {
        return Ok(address);
    }
    let sites = program.interface.sites.clone();
    let bytes = (1 + sites.len()) * size_of::<Words>();
    let lease = device.lease(MemoryKind::Host, bytes as u64)?;
    let address = lease.address;
    // SAFETY: the lease is pinned, that large, and ours alone.
    unsafe { (address as *mut u8).write_bytes(0, bytes) };
    let mut reports = REPORTS.of(&device.key).lock();
    if let Some(address) = find(&reports) {
        return Ok(address);
    }
    let Reports { by_identity, kernels, .. } = &mut *reports;
    if kernels.is_empty() {
        let thread = std::thread::Builder::new().name("rosehip-check".into());
        // Without it, reports are only late.
        let _ = thread.spawn(|| print_neglected_reports(device));
    }
    by_identity.insert(identity, kernels.len());
    kernels.push(Kernel { name: readable_name(name), sites, lease });
    Ok(address)
}

/// A kernel may never end once an access is skipped, and its report says why.
fn print_neglected_reports(device: &Device) {
    let mut waiting_at = None;
    while !Phase::Closing.is_reached() {
        let reports = REPORTS.of(&device.key).lock();
        let count = reports.kernels.iter().any(Kernel::has_faults).then_some(reports.count);
        drop(reports);
        if std::mem::replace(&mut waiting_at, count).is_some_and(|it| Some(it) == count) {
            print_bad_accesses(device);
        }
        std::thread::sleep(PATIENCE);
    }
}

/// Prints the bad accesses since the last call, and fails the next synchronisation.
pub fn print_bad_accesses(device: &Device) {
    let Reports { kernels, count, .. } = &mut *REPORTS.of(&device.key).lock();
    for fault in kernels.iter().flat_map(Kernel::take_faults) {
        *count += 1;
        if *count <= MAX_PRINTED {
            let ranges = Ranges::of(device).lock();
            print_notice(&wording::fault(&fault, &ranges, device.runtime));
        } else if *count == MAX_PRINTED + 1 {
            print_notice(&format!("only the first {MAX_PRINTED} bad accesses are printed"));
        }
        device.failure.note_bad_access();
    }
}
