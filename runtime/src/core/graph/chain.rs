//! Kernel nodes that follow each other on a lane, and run as one launch of a fused kernel.

use crate::core::memory::{Allocation, Kind, Lease};
use crate::core::program::{Fused, KernelKey, Launch, Variables};
use crate::core::{Command, Completion, Device, Result, Stream, Transfer};
use crate::hal::{Address, MemoryKind};
use spirv_passes::Shape;
use spirv_passes::fusion::{Extent, Member, Table};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Fewer launches would not repay the table's upload after an update.
const MIN_LAUNCHES: usize = 4;
/// Keeps the count of all blocks within 32 bits.
pub const MAX_LAUNCHES: usize = 1 << 16;
const MAX_KERNELS: usize = 32;
/// What a launch may ask of each compute unit, and still be small enough to gain. That is half of
/// an NVIDIA multiprocessor.
const UNIT_THREADS: u64 = 1024;
const UNIT_BLOCKS: u64 = 8;
/// Leaves the fused kernel room for its own.
const SPARE_SHARED_BYTES: u32 = 1024;

/// The block and grid that cover some launches.
#[derive(Clone, Copy, Default)]
struct Cover {
    blocks: u64,
    threads: u32,
    shared_bytes: u32,
    /// The smallest block of a kernel that can have no spare thread.
    whole_block: Option<u32>,
}

impl Cover {
    fn with(self, shape: &Shape, member: &Member) -> Self {
        let threads = shape.block.iter().product();
        let shared = member.static_shared_bytes.saturating_add(shape.dynamic_shared_bytes);
        let whole_block = member.needs_whole_block.then_some(threads);
        Self {
            blocks: self.blocks.max(shape.grid.iter().map(|&size| u64::from(size)).product()),
            threads: self.threads.max(threads),
            shared_bytes: self.shared_bytes.max(shared),
            whole_block: self.whole_block.into_iter().chain(whole_block).min(),
        }
    }

    fn most_blocks(&self, device: &Device) -> u64 {
        let per_unit = UNIT_THREADS / u64::from(self.threads.next_multiple_of(32));
        u64::from(device.caps().compute_units) * per_unit.min(UNIT_BLOCKS)
    }

    fn fits(&self, device: &Device) -> bool {
        self.whole_block.is_none_or(|it| it == self.threads)
            && self.blocks <= self.most_blocks(device)
            && self.shared_bytes <= device.usual_shared_bytes().saturating_sub(SPARE_SHARED_BYTES)
    }
}

/// A chain that is being gathered.
#[derive(Default)]
struct Draft<'a> {
    /// With their positions in the plan.
    launches: Vec<(usize, &'a Launch)>,
    members: BTreeMap<KernelKey, Arc<Member>>,
    cover: Cover,
}

pub struct Chain {
    /// Ascending.
    pub positions: Vec<usize>,
    device: &'static Device,
    fused: Arc<Fused>,
    cover: Cover,
    table: Table,
    variables: Vec<Arc<Variables>>,
    /// The table on the device, from the first launch on.
    memory: Option<Lease>,
    command: Option<Command>,
}

fn is_wanted(device: &Device) -> bool {
    device.runtime.settings.graph_fusion.unwrap_or(device.caps().gains_from_fusion)
}

/// Whether the kernel is worth looking at.
pub fn is_candidate(launch: &Launch) -> bool {
    !launch.shape.cooperative && is_wanted(launch.device())
}

/// Cuts launches that follow each other into chains, and leaves out those that fit none.
pub fn gather(launches: &[(usize, &Launch)]) -> Vec<Chain> {
    let (mut chains, mut draft) = (Vec::new(), Draft::default());
    for &(position, launch) in launches.iter().filter(|_| launches.len() >= MIN_LAUNCHES) {
        if !draft.add(position, launch) {
            chains.extend(std::mem::take(&mut draft).finish());
            draft.add(position, launch);
        }
    }
    chains.extend(draft.finish());
    chains
}

impl<'a> Draft<'a> {
    /// Says whether the launch could join.
    fn add(&mut self, position: usize, launch: &'a Launch) -> bool {
        let Some(member) =
            launch.program.member().filter(|it| it.blocks.contains(launch.shape.block))
        else {
            return false;
        };
        let (key, cover) = (launch.program.key(), self.cover.with(&launch.shape, member));
        let joins = cover.fits(launch.device())
            && self.launches.len() < MAX_LAUNCHES
            && (self.members.len() < MAX_KERNELS || self.members.contains_key(&key))
            && self.launches.first().is_none_or(|it| it.1.device() == launch.device())
            && self.members.values().next().is_none_or(|it| it.math == member.math);
        if joins {
            self.launches.push((position, launch));
            self.members.entry(key).or_insert_with(|| member.clone());
            self.cover = cover;
        }
        joins
    }

    fn finish(self) -> Option<Chain> {
        let Self { launches, members, cover } = self;
        let device = launches.get(MIN_LAUNCHES - 1)?.1.device();
        let extent = if cover.blocks == 1 { Extent::OneBlock } else { Extent::Grid };
        let is_urgent = device.runtime.settings.graph_fusion == Some(true);
        let fused = device.fused().obtain(device, &members, (extent, cover.threads), is_urgent)?;
        let (mut table, mut variables) = (Table::default(), Vec::<Arc<Variables>>::new());
        for (_, launch) in &launches {
            let (key, mut address) = (launch.program.key(), 0);
            if members[&key].uses_variables {
                let own = launch.function.module.variables(device).ok()?;
                address = own.address;
                if !variables.iter().any(|it| Arc::ptr_eq(it, own)) {
                    variables.push(own.clone());
                }
            }
            let member = (fused.index_of(key), &*members[&key]);
            table.push(member, &launch.shape, address, &launch.arguments);
        }
        let positions = launches.iter().map(|it| it.0).collect();
        Some(Chain {
            positions,
            device,
            fused,
            cover,
            table,
            variables,
            memory: None,
            command: None,
        })
    }
}

impl Chain {
    /// Says whether it could. If not, the caller launches the nodes one by one. Runs of one chain
    /// must be in order, since they share the table.
    pub fn run(&mut self, lane: &Stream) -> Result<bool> {
        if lane.device != self.device {
            return Ok(false);
        }
        if self.command.is_none() {
            self.command = self.prepare(lane).map(Command::Launch);
        }
        let Some(command) = &self.command else { return Ok(false) };
        self.variables.iter().try_for_each(|it| it.order_before(lane))?;
        lane.execute(command).map(|()| true)
    }

    fn prepare(&mut self, lane: &Stream) -> Option<Launch> {
        let (device, bytes) = (self.device, self.table.bytes());
        let shape = self.shape()?;
        let size = bytes.len() as u64;
        let address = match &self.memory {
            Some(memory) => memory.address,
            None => {
                let memory = device.lease_without_waiting(MemoryKind::Device, size).ok()?;
                let allocation = Allocation::new(device, Kind::Internal, memory.address, size);
                device.runtime.allocations().insert(allocation);
                self.memory.insert(memory).address
            }
        };
        let launch = self.fused.launch(shape, &self.table.arguments(address))?;
        let upload = Transfer::linear(address, bytes.as_ptr() as Address, size);
        lane.copy(upload, Completion::Queued).ok()?;
        tracing::debug!("a chain of {} launches runs as one", self.positions.len());
        Some(launch)
    }

    /// `None` until the kernel is built, and where a launch would have fewer blocks running than
    /// on its own.
    fn shape(&self) -> Option<Shape> {
        let Cover { blocks, threads, shared_bytes, .. } = self.cover;
        let (program, units) = (self.fused.program()?, self.device.caps().compute_units);
        let mut resident = self.cover.most_blocks(self.device);
        if self.device.runtime.settings.graph_fusion.is_none() {
            let per_unit = program.blocks_per_unit(threads, shared_bytes.into()).ok()?;
            resident = resident.min(u64::from(per_unit * units));
        }
        // Spare workers take the next launch's blocks, and are ready when this one ends.
        let workers = if blocks == 1 { 1 } else { resident.min(2 * blocks) };
        (blocks <= resident).then_some(Shape::new(
            [workers as u32, 1, 1],
            [threads, 1, 1],
            shared_bytes,
        ))
    }
}

impl Drop for Chain {
    fn drop(&mut self) {
        if let Some(memory) = self.memory.take() {
            self.device.runtime.allocations().remove(memory.address, |_| true);
            self.device.retire(memory);
        }
    }
}
