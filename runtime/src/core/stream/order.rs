//! The null stream and blocking streams wait for each other's earlier work.

use super::{Stream, StreamKind};
use crate::core::{AnyStream, Result};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

impl Stream {
    /// Comes before each command. A device that has failed takes none. It costs a barrier only where
    /// a peer has advanced.
    #[inline]
    pub(in crate::core) fn begin_command(&self) -> Result<()> {
        self.device.check_failure()?;
        match self.kind {
            StreamKind::NonBlocking => Ok(()),
            StreamKind::Blocking => match self.device.existing_null_stream() {
                Some(null) => self.follow(null, &self.null_order.seen_of_null),
                None => Ok(()),
            },
            StreamKind::Null => {
                let Some(peers) = self.covered_peers()? else { return Ok(()) };
                peers.iter().try_for_each(|peer| self.follow(peer, &peer.null_order.seen_by_null))
            }
        }
    }

    #[inline]
    fn follow(&self, peer: &Self, seen: &AtomicU64) -> Result<()> {
        let has_advanced =
            peer.progress.submitted() > seen.load(Acquire).max(peer.progress.completed());
        if has_advanced || peer.is_exposed.load(Acquire) {
            let mark = peer.mark();
            self.wait_for(&mark)?;
            seen.fetch_max(mark.token().sequence, AcqRel);
        }
        Ok(())
    }

    /// The other streams that a query of this one, or a wait for it, covers.
    #[inline]
    pub(super) fn covered_peers(&self) -> Result<Option<Arc<[Arc<Self>]>>> {
        if self.kind != StreamKind::Null {
            return Ok(None);
        }
        self.device.runtime.captures().check_null_stream(self.device)?;
        Ok(Some(self.device.blocking_streams()))
    }
}
