//! The streams that a device keeps, each until it is destroyed and has finished. Adding or
//! destroying one takes a time that hardly depends on how many there are.

use super::Device;
use crate::core::{Stream, StreamKind};
use once_cell::sync::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Streams {
    by_id: BTreeMap<u64, Arc<Stream>>,
    /// For walks that hold no lock. They are made at the first one after a change.
    lists: OnceCell<Lists>,
    destroyed: Vec<Arc<Stream>>,
    /// How many of those the last look at them had to keep.
    unfinished: usize,
}

struct Lists {
    all: Arc<[Arc<Stream>]>,
    blocking: Arc<[Arc<Stream>]>,
}

impl Streams {
    #[inline]
    fn lists(&self) -> &Lists {
        self.lists.get_or_init(|| {
            let all = self.by_id.values().cloned();
            let blocking = all.clone().filter(|it| it.kind == StreamKind::Blocking).collect();
            Lists { all: all.collect(), blocking }
        })
    }
}

impl Device {
    pub fn streams(&self) -> Arc<[Arc<Stream>]> {
        self.streams.read().lists().all.clone()
    }

    #[inline]
    pub(in crate::core) fn blocking_streams(&self) -> Arc<[Arc<Stream>]> {
        self.streams.read().lists().blocking.clone()
    }

    pub(in crate::core) fn adopt(&self, stream: Arc<Stream>) {
        let mut streams = self.streams.write();
        streams.by_id.insert(stream.id(), stream);
        streams.lists.take();
    }

    pub(in crate::core) fn release_when_finished(&self, stream: Arc<Stream>) {
        let mut streams = self.streams.write();
        streams.destroyed.push(stream);
        // Looking when the list has doubled costs a constant share.
        let is_due = streams.destroyed.len() > 2 * streams.unfinished;
        drop(streams);
        if is_due {
            self.release_finished_streams();
        }
    }

    /// No lock is held while the driver is asked, or while a stream is dropped.
    pub(super) fn release_finished_streams(&self) {
        let destroyed = std::mem::take(&mut self.streams.write().destroyed);
        if destroyed.is_empty() {
            return;
        }
        let (finished, mut unfinished): (Vec<_>, _) =
            destroyed.into_iter().partition(|it| it.is_finished());
        let mut streams = self.streams.write();
        for stream in &finished {
            streams.by_id.remove(&stream.id());
            streams.lists.take();
        }
        streams.unfinished = unfinished.len();
        streams.destroyed.append(&mut unfinished);
        drop(streams);
    }
}
