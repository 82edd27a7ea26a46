//! Passes pageable memory through pinned pieces, so that the host's copy of one overlaps the
//! device's copy of another.

use super::Stream;
use super::copy::Side;
use crate::core::memory::{Lease, Place};
use crate::core::worker::served_by_this_thread;
use crate::core::{AnyStream, Mark, Result, Transfer};
use crate::hal::{Extent, MemoryKind, Pitched};
use once_cell::sync::Lazy;
use std::collections::VecDeque;
use std::panic::resume_unwind;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

const PIECE_BYTES: u64 = 1 << 20;
/// For each thread.
const PIECES_IN_FLIGHT: usize = 2;
/// One core copies at a fraction of a GPU's bus speed.
const MAX_THREADS: usize = 8;
/// Enough to pay for the thread's start.
const BYTES_PER_THREAD: u64 = 4 << 20;

/// Gives each piece of a copy to one thread. A box with gaps stays whole.
struct Pieces {
    to: Side,
    from: Side,
    extent: Extent,
    next_offset: AtomicU64,
}

impl Pieces {
    fn remaining(&self) -> impl Iterator<Item = (Side, Side, Extent)> {
        let Self { to, from, extent, .. } = *self;
        let step = if extent.is_linear() { PIECE_BYTES } else { extent.width };
        let offsets = std::iter::repeat_with(move || self.next_offset.fetch_add(step, Relaxed));
        offsets.take_while(move |&offset| offset < extent.width).map(move |offset| {
            let advanced = |side: Side| Side {
                at: Pitched { address: side.at.address + offset, ..side.at },
                ..side
            };
            let width = step.min(extent.width - offset);
            (advanced(to), advanced(from), Extent { width, ..extent })
        })
    }
}

/// Runs `work` on this thread and, for a large copy, on others that end with the call.
fn on_threads(
    to: Side,
    from: Side,
    extent: Extent,
    work: impl Fn(&Pieces) -> Result<()> + Sync,
) -> Result<()> {
    static CORES: Lazy<usize> =
        Lazy::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    let pieces = Pieces { to, from, extent, next_offset: 0.into() };
    let wanted = (extent.width / BYTES_PER_THREAD) as usize;
    // Only a host function's own thread is refused a wait for its stream, which would never end.
    if wanted < 2 || !extent.is_linear() || served_by_this_thread() != 0 {
        return work(&pieces);
    }
    std::thread::scope(|scope| {
        let thread = || std::thread::Builder::new().name("rosehip-copy".into());
        // The pieces of a thread that cannot start go to the others.
        let helpers: Vec<_> = (1..wanted.min(*CORES).min(MAX_THREADS))
            .flat_map(|_| thread().spawn_scoped(scope, || work(&pieces)))
            .collect();
        let own = work(&pieces);
        let others = helpers.into_iter().map(|it| it.join().unwrap_or_else(|it| resume_unwind(it)));
        others.fold(own, Result::and)
    })
}

impl Stream {
    pub(super) fn stage(&self, extent: Extent) -> Result<(Lease, Side)> {
        let lease = self.device.lease(MemoryKind::Host, extent.bytes())?;
        let side =
            Side { at: Pitched::dense(lease.address, extent), place: Place::Pinned(self.device) };
        Ok((lease, side))
    }

    /// Reads the source now. Only where it may wait does it bound the pinned memory that it takes.
    pub(super) fn upload(
        &self,
        to: Side,
        from: Side,
        extent: Extent,
        may_wait: bool,
    ) -> Result<()> {
        on_threads(to, from, extent, |pieces| self.upload_pieces(pieces, may_wait))
    }

    pub(super) fn download(&self, to: Side, from: Side, extent: Extent) -> Result<()> {
        on_threads(to, from, extent, |pieces| self.download_pieces(pieces))
    }

    fn upload_pieces(&self, pieces: &Pieces, may_wait: bool) -> Result<()> {
        let mut in_flight = VecDeque::<Mark>::new();
        for (to, from, extent) in pieces.remaining() {
            if may_wait && in_flight.len() == PIECES_IN_FLIGHT {
                in_flight.pop_front().iter().try_for_each(Mark::wait)?;
            }
            self.release_kept();
            let (lease, staged) = self.stage(extent)?;
            // SAFETY: the source is the caller's mapped memory, and the lease is pinned and ours.
            unsafe { Transfer { to: staged.at, from: from.at, extent }.run_on_host() };
            let routed = self.route(to, staged, extent);
            in_flight.push_back(self.keep(lease));
            routed?;
        }
        Ok(())
    }

    fn download_pieces(&self, pieces: &Pieces) -> Result<()> {
        let mut in_flight = VecDeque::new();
        let mut pump = || loop {
            for (to, from, extent) in pieces.remaining().take(PIECES_IN_FLIGHT - in_flight.len()) {
                let (lease, staged) = self.stage(extent)?;
                let routed = self.route(staged, from, extent);
                in_flight.push_back((
                    self.mark(),
                    lease,
                    Transfer { to: to.at, from: staged.at, extent },
                ));
                routed?;
            }
            let Some((mark, _, last_leg)) = in_flight.front() else { return Ok(()) };
            mark.wait()?;
            // SAFETY: the destination is the caller's mapped memory, and the lease has been filled.
            unsafe { last_leg.run_on_host() };
            in_flight.pop_front();
        };
        let outcome = pump();
        if !in_flight.is_empty() {
            self.keep(in_flight);
        }
        outcome
    }
}
