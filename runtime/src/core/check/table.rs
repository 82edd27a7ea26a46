//! Writes the table that checked kernels read, as `spirv_passes::check` lays it out.

use crate::core::memory::Lease;
use crate::core::{AnyStream, Device, Fill, Result, Stream};
use crate::hal::{Address, MemoryKind, Pattern};
use spirv_passes::check::{
    LEVELS, NODE_BYTES, NODE_ENTRIES, PAGE_BYTES, RANGE_BYTES, Range, TOP_NODE, level_shift,
};
use std::collections::HashMap;

/// The table grows by this much, and never shrinks.
const CHUNK_BYTES: u64 = 16 * NODE_BYTES;

pub(super) struct Table {
    device: &'static Device,
    address: Address,
    /// By level, and by the bits of an address that lead there.
    nodes: HashMap<(u32, u64), Address>,
    spare_nodes: std::ops::Range<Address>,
    spare_records: Vec<Address>,
    chunks: Vec<Lease>,
}

fn words(to: Address, value: u64, count: u64) -> Fill {
    Fill::linear(to, Pattern::new(value, 8).expect("8 is a pattern's size"), 8 * count)
}

impl Table {
    pub fn new(device: &'static Device) -> Result<Self> {
        let mut table = Self {
            device,
            address: 0,
            nodes: HashMap::new(),
            spare_nodes: 0..0,
            spare_records: Vec::new(),
            chunks: Vec::new(),
        };
        table.address = table.new_node()?;
        table.spare_nodes.start = table.address + TOP_NODE + NODE_BYTES;
        Ok(table)
    }

    /// Orders the stream's later commands after all that has been written.
    pub fn address_for(&self, stream: &Stream) -> Result<Address> {
        if !self.is_on_host() {
            stream.wait_for(&self.device.upload_stream()?.mark())?;
        }
        Ok(self.address)
    }

    /// Several drivers may then share the table, and a running kernel would hold up a queued write.
    fn is_on_host(&self) -> bool {
        self.device.caps().pageable_access
    }

    fn write(&self, fill: Fill) -> Result<()> {
        if !self.is_on_host() {
            return self.device.upload_stream()?.fill_own(fill);
        }
        // SAFETY: the words lie in a chunk, which is never freed.
        unsafe { fill.run_on_host() };
        Ok(())
    }

    fn new_node(&mut self) -> Result<Address> {
        if self.spare_nodes.is_empty() {
            let start = if self.is_on_host() {
                Vec::leak(vec![0u64; CHUNK_BYTES as usize / 8]).as_mut_ptr() as Address
            } else {
                let lease = self.device.lease_without_waiting(MemoryKind::Device, CHUNK_BYTES)?;
                let start = self.chunks.push_mut(lease).address;
                self.write(words(start, 0, CHUNK_BYTES / 8))?;
                start
            };
            self.spare_nodes = start..start + CHUNK_BYTES;
        }
        self.spare_nodes.start += NODE_BYTES;
        Ok(self.spare_nodes.start - NODE_BYTES)
    }

    /// The entry on the way to `address` at this level.
    fn entry(&mut self, level: u32, address: Address) -> Result<Address> {
        let index = (address >> level_shift(level)) % NODE_ENTRIES;
        let Some(above) = level.checked_sub(1) else {
            return Ok(self.address + TOP_NODE + 8 * index);
        };
        let key = (level, address >> level_shift(above));
        if !self.nodes.contains_key(&key) {
            let (link, node) = (self.entry(above, address)?, self.new_node()?);
            self.write(words(link, node.wrapping_sub(self.address), 1))?;
            self.nodes.insert(key, node);
        }
        Ok(self.nodes[&key] + 8 * index)
    }

    pub fn add_record(
        &mut self,
        start: Address,
        bytes: u64,
        granule_bytes: u64,
    ) -> Result<Address> {
        if self.spare_records.is_empty() {
            let node = self.new_node()?;
            self.spare_records.extend((node..node + NODE_BYTES).step_by(RANGE_BYTES as usize));
        }
        let record = self.spare_records.pop().expect("a node holds many");
        let fields =
            [(Range::Start, start), (Range::Bytes, bytes), (Range::GranuleBytes, granule_bytes)];
        // A spare record has no bytes.
        for (field, value) in fields.into_iter().filter(|it| it.1 != 0) {
            self.write(words(record + field as u64, value, 1))?;
        }
        Ok(record)
    }

    /// Pages may still lead to the record. They then fail the comparison with whatever it holds.
    pub fn recycle(&mut self, record: Address) -> Result<()> {
        self.write(words(record, 0, RANGE_BYTES / 8))?;
        self.spare_records.push(record);
        Ok(())
    }

    /// At once, or else at this point of a stream.
    pub fn resize(&self, record: Address, bytes: u64, stream: Option<&Stream>) -> Result<()> {
        let fill = words(record + Range::Bytes as u64, bytes, 1);
        match stream {
            None => self.write(fill),
            // SAFETY: as in `write`.
            Some(stream) if self.is_on_host() => unsafe { stream.fill_own_on_host(fill) },
            Some(stream) => {
                stream.on(self.device, |it| self.address_for(it).and(it.fill_own(fill)))
            }
        }
    }

    /// Leads each page that the addresses touch to the record.
    pub fn map(&mut self, addresses: std::ops::Range<Address>, record: Address) -> Result<()> {
        let (mut page, end) = (addresses.start / PAGE_BYTES, addresses.end.div_ceil(PAGE_BYTES));
        while page < end {
            let count = (NODE_ENTRIES - page % NODE_ENTRIES).min(end - page);
            let first = self.entry(LEVELS - 1, page * PAGE_BYTES)?;
            self.write(words(first, record.wrapping_sub(self.address), count))?;
            page += count;
        }
        Ok(())
    }
}
