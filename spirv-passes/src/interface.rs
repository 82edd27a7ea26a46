//! How the runtime launches a lowered kernel.
//!
//! The runtime packs the host's arguments with [`crate::Kernel::argument_offsets`], grows that
//! block with [`Interface::complete`], and hands the driver one argument for each [`Slot`].

use crate::BlockShapes;
use crate::check::Checked;
use crate::ir::{Hidden, ShapeField, Warp};
use serde::{Deserialize, Serialize};

/// The name of the one kernel in lowered code.
pub const ENTRY_POINT: &str = "rosehip_kernel";

/// An argument of the driver's kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Slot {
    /// Plain bytes of the argument block. Addresses travel this way too, so the driver must let
    /// the kernel reach every allocation.
    Bytes { offset: u32, size: u32 },
    /// The address, as 8 plain bytes, of a copy of the whole block in memory that the device
    /// reads. The copy is aligned to 256 and lives until the launch ends.
    SpilledBlock,
    /// A local-memory argument of [`Dispatch::local_bytes`].
    LocalMemory,
}

/// How HIP's threads map to the driver's work-items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Geometry {
    /// A work-item for each thread, in groups of the block's shape.
    Direct,
    /// A work-item for each thread, in one-dimensional groups.
    Flattened,
    /// A work-item for each block, which loops over the threads.
    Looped,
    /// Each group is a worker that runs whole blocks, and keeps their state in scratch memory. It
    /// is one subgroup, or else one work-item. `waits` says that a thread may wait for another
    /// through memory.
    Serial { block_bytes: u64, warp: Warp, warp_bytes: u64, waits: bool, in_subgroups: bool },
}

/// A launch as HIP describes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub dynamic_shared_bytes: u32,
    /// Every block must run at the same time.
    pub cooperative: bool,
    /// It may start before the kernel ahead of it in its stream has ended.
    pub starts_early: bool,
}

/// A launch as the driver sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dispatch {
    pub groups: [u64; 3],
    pub group_size: [u32; 3],
    pub local_bytes: u32,
    pub scratch_bytes: u64,
    /// Every group must run at the same time.
    pub cooperative: bool,
    /// As [`Shape::starts_early`]. It is never cooperative too.
    pub starts_early: bool,
}

/// Bytes of the module's variable block that the runtime copies into the argument block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConstantRange {
    pub variable_offset: u64,
    pub argument_offset: u32,
    pub size: u32,
}

/// Shared memory that is spent on alignment or on matrix products, and that the program does not count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SharedPadding {
    pub static_bytes: u32,
    /// What the device's shared memory loses in all, when a launch takes as much as it can.
    pub lost_bytes: u32,
    /// Added to each launch's dynamic shared memory.
    pub dynamic_bytes: u32,
    /// The static arrays, where they too are part of what a launch asks for.
    pub moved_bytes: u32,
}

impl SharedPadding {
    pub(crate) fn reserve(&mut self, bytes: u32) {
        self.static_bytes = self.static_bytes.saturating_add(bytes);
        self.lost_bytes = self.lost_bytes.saturating_add(bytes);
    }
}

/// What the runtime must know of a lowered kernel. It is cached beside the driver's binary.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interface {
    pub slots: Vec<Slot>,
    /// Each hidden value with its offset in the argument block.
    pub hidden: Vec<(Hidden, u32)>,
    /// Empty unless [`crate::Request::constants_by_value`] was set.
    pub constants: Vec<ConstantRange>,
    pub block_bytes: u32,
    pub geometry: Geometry,
    /// A launch with another needs code that is lowered for [`crate::Request::any_width`], or
    /// else for [`crate::Request::any_block`].
    pub blocks: BlockShapes,
    /// The program's own `__shared__` variables, and what its warps take from the same room.
    pub static_shared_bytes: u32,
    pub shared_padding: SharedPadding,
    /// A thread may spin until another launch acts, on a device that then never stops it.
    pub spins: bool,
    /// It waits by itself for the launch ahead of it.
    pub may_start_early: bool,
    /// An upper bound for one work-item.
    pub private_bytes: u64,
    /// The host's arguments that must not point to pinned memory. Empty unless the device lacks
    /// [`crate::Target::host_atomics`].
    pub atomic_arguments: Vec<u32>,
    /// Empty unless the code object is [checked](crate::CodeObject::checked).
    pub checked: Checked,
}

/// The scratch memory that the workers of a serial launch share.
pub(crate) const SCRATCH_HEADER_BYTES: u64 = 256;
/// What each worker keeps ahead of its blocks.
pub(crate) const WORKER_HEADER_BYTES: u64 = 256;
/// The alignment of shared memory and of each block's state in a serial launch.
pub(crate) const SERIAL_ALIGNMENT: u64 = 256;
/// So many consecutive blocks can always wait for each other, without a cooperative launch.
const WAITING_BLOCKS: u64 = 256;
/// Fewer workers run where all of them would need more scratch memory than this.
const MAX_SCRATCH_BYTES: u64 = 1 << 30;
pub(crate) const SUBGROUP_ITEMS: u32 = 32;
/// How many workers a compute unit gets, where each is a subgroup and so one hardware thread.
const UNIT_SUBGROUPS: u64 = 32;
/// What a compute unit is said to hold, of a kernel whose blocks take turns there.
pub const SERIAL_UNIT_THREADS: u32 = 2048;
pub const SERIAL_UNIT_BLOCKS: u32 = 32;

/// How many such blocks a compute unit is said to hold.
pub fn serial_blocks_per_unit(threads: u32) -> u32 {
    (SERIAL_UNIT_THREADS / threads.next_multiple_of(32)).min(SERIAL_UNIT_BLOCKS)
}

impl Interface {
    pub fn needs(&self, hidden: Hidden) -> bool {
        self.hidden.iter().any(|entry| entry.0 == hidden)
    }

    /// `compute_units` is how many groups the device runs at once.
    #[inline]
    pub fn dispatch(&self, shape: &Shape, compute_units: u32) -> Dispatch {
        let threads: u32 = shape.block.iter().product();
        let mut dispatch = Dispatch {
            groups: shape.grid.map(u64::from),
            group_size: shape.block,
            // OpenCL refuses an empty local argument.
            local_bytes: self.local_bytes(shape.dynamic_shared_bytes).max(1),
            scratch_bytes: 0,
            cooperative: shape.cooperative,
            starts_early: shape.starts_early && self.may_start_early && !shape.cooperative,
        };
        match self.geometry {
            Geometry::Direct => {}
            Geometry::Flattened => dispatch.group_size = [threads, 1, 1],
            Geometry::Looped => dispatch.group_size = [1; 3],
            Geometry::Serial { block_bytes, warp, warp_bytes, in_subgroups, .. } => {
                let together = self.resident_blocks(shape, compute_units);
                let state = block_bytes
                    + warp_bytes * u64::from(threads.div_ceil(warp.lanes()))
                    + u64::from(self.padded_dynamic_bytes(shape));
                let bytes_for = |slots: u64| {
                    let slot_bytes = state.next_multiple_of(SERIAL_ALIGNMENT);
                    slot_bytes.saturating_mul(slots).saturating_add(WORKER_HEADER_BYTES)
                };
                // A GPU needs too many workers for any but the first to have room for `together`.
                let (items, per_unit, slots) = match in_subgroups {
                    true => (SUBGROUP_ITEMS, UNIT_SUBGROUPS, 1),
                    false => (1, 1, together),
                };
                let affordable = match together == 1 && !in_subgroups {
                    true => u64::MAX,
                    false => MAX_SCRATCH_BYTES / bytes_for(slots),
                };
                let workers = (shape.blocks().div_ceil(slots))
                    .min(u64::from(compute_units) * per_unit)
                    .min(affordable.max(1));
                dispatch.groups = [workers, 1, 1];
                dispatch.group_size = [items, 1, 1];
                dispatch.scratch_bytes = (bytes_for(slots)
                    .saturating_mul(workers.saturating_sub(1)))
                .saturating_add(bytes_for(together))
                .saturating_add(SCRATCH_HEADER_BYTES);
            }
        }
        dispatch
    }

    /// What the driver is asked for, in a launch with so much dynamic shared memory.
    pub fn local_bytes(&self, dynamic_bytes: u32) -> u32 {
        let SharedPadding { dynamic_bytes: padding, moved_bytes, .. } = self.shared_padding;
        dynamic_bytes.saturating_add(padding).saturating_add(moved_bytes)
    }

    fn padded_dynamic_bytes(&self, shape: &Shape) -> u32 {
        shape.dynamic_shared_bytes.saturating_add(self.shared_padding.dynamic_bytes)
    }

    /// Programs that size their grid by occupancy wait across blocks without a cooperative launch.
    fn resident_blocks(&self, shape: &Shape, compute_units: u32) -> u64 {
        let reported = u64::from(compute_units)
            * u64::from(serial_blocks_per_unit(shape.block.iter().product()));
        match self.geometry {
            Geometry::Serial { waits: true, .. } if shape.cooperative => shape.blocks(),
            Geometry::Serial { waits: true, .. } => {
                shape.blocks().min(reported.max(WAITING_BLOCKS))
            }
            _ => 1,
        }
    }

    /// Writes the hidden values into `block`, which has [`Self::block_bytes`] and starts with the
    /// host's arguments. `address_of` is asked for every hidden value but the shape's.
    pub fn complete<E>(
        &self,
        block: &mut [u8],
        (shape, compute_units): (&Shape, u32),
        mut address_of: impl FnMut(Hidden) -> Result<u64, E>,
    ) -> Result<(), E> {
        for &(hidden, offset) in &self.hidden {
            let value = match hidden {
                Hidden::Shape(ShapeField::BlockSize(axis)) => shape.block[usize::from(axis)].into(),
                Hidden::Shape(ShapeField::GridSize(axis)) => shape.grid[usize::from(axis)].into(),
                Hidden::Shape(ShapeField::DynamicSharedBytes) => {
                    self.padded_dynamic_bytes(shape).into()
                }
                Hidden::Shape(ShapeField::ResidentBlocks) => {
                    self.resident_blocks(shape, compute_units)
                }
                address => address_of(address)?,
            };
            block[offset as usize..][..8].copy_from_slice(&value.to_le_bytes());
        }
        Ok(())
    }
}

impl Shape {
    #[inline]
    pub fn new(grid: [u32; 3], block: [u32; 3], dynamic_shared_bytes: u32) -> Self {
        Self { grid, block, dynamic_shared_bytes, cooperative: false, starts_early: false }
    }

    #[inline]
    pub fn blocks(&self) -> u64 {
        self.grid.iter().fold(1, |blocks, &size| blocks.saturating_mul(size.into()))
    }
}
