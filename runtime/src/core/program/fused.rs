//! Kernels that each run a chain of launches. Graphs with the same kernels share one.

use super::{Function, Launch, Module, Program};
use crate::abi::ErrorCode;
use crate::core::lock::{Mutex, rank};
use crate::core::scheduler::Need;
use crate::core::side_table::SideTable;
use crate::core::{Device, Error, Result};
use once_cell::sync::OnceCell;
use spirv_passes::Shape;
use spirv_passes::fusion::{Extent, Member, fuse};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Each costs a build, so a program that keeps making new graphs gets no more than this.
const MAX_FUSED_KERNELS: usize = 64;
/// Blocks of this size leave a thread all the registers that it can use.
const SMALLEST_BOUND: u32 = 256;

/// A code object's hash, and a kernel's index there.
pub type KernelKey = (u64, usize);

#[derive(Default)]
pub struct FusedKernels(Mutex<Vec<Arc<Fused>>, { rank::FUSED_KERNELS }>);

impl Device {
    pub(in crate::core) fn fused(&self) -> &'static FusedKernels {
        static KERNELS: SideTable<FusedKernels> = SideTable::new();
        KERNELS.of(&self.key)
    }
}

pub struct Fused {
    /// Sorted, as are the members.
    keys: Vec<KernelKey>,
    extent: Extent,
    max_threads: u32,
    /// Stays empty if the build fails.
    ready: OnceCell<(Function, Arc<Program>)>,
}

impl Program {
    pub fn key(&self) -> KernelKey {
        (self.recipe.object.hash(), self.recipe.kernel)
    }

    /// `None` where the kernel cannot be fused.
    pub fn member(&self) -> Option<&Arc<Member>> {
        let make = || {
            let recipe = &self.recipe;
            Member::new(&recipe.object, recipe.kernel, &recipe.device.target)
                .inspect_err(|cause| {
                    tracing::debug!("kernel {} is not fused, as {cause}", recipe.record().name);
                })
                .map(Arc::new)
                .ok()
        };
        self.member.get_or_init(make).as_ref()
    }
}

impl FusedKernels {
    /// Finds one that has these members, or starts its build. With `is_urgent` it can be launched
    /// at once, and is built like any kernel.
    pub fn obtain(
        &self,
        device: &'static Device,
        members: &BTreeMap<KernelKey, Arc<Member>>,
        (extent, threads): (Extent, u32),
        is_urgent: bool,
    ) -> Option<Arc<Fused>> {
        let max_threads = threads.next_power_of_two().max(SMALLEST_BOUND);
        let mut all = self.0.lock();
        let serves = |it: &&Arc<Fused>| {
            (it.extent, it.max_threads) == (extent, max_threads)
                && members.keys().all(|key| it.keys.binary_search(key).is_ok())
        };
        if let Some(known) = all.iter().find(serves) {
            return Some(known.clone());
        }
        if all.len() == MAX_FUSED_KERNELS {
            return None;
        }
        let keys = members.keys().copied().collect();
        let fused = Arc::new(Fused { keys, extent, max_threads, ready: OnceCell::new() });
        all.push(fused.clone());

        let members: Vec<_> = members.values().cloned().collect();
        let prepared = fused.clone();
        let prepare = move || {
            if let Err(error) = prepared.prepare(device, &members, is_urgent) {
                tracing::debug!("kernels are not fused: {error}");
            }
        };
        if is_urgent {
            prepare();
        } else {
            device.schedule_build(Need::Idle, prepare);
        }
        Some(fused)
    }
}

impl Fused {
    fn prepare(
        &self,
        device: &'static Device,
        members: &[Arc<Member>],
        is_urgent: bool,
    ) -> Result<()> {
        let members: Vec<_> = members.iter().map(Arc::as_ref).collect();
        let object = fuse(&members, self.extent, self.max_threads)
            .map_err(|error| Error::new(ErrorCode::InvalidImage, error))?;
        let function =
            Function { module: Module::load(device.runtime, object), index: 0, handle: 0 };
        let program = function.program(device)?;
        if !is_urgent {
            program.limits(self.max_threads)?;
        }
        let _ = self.ready.set((function, program));
        Ok(())
    }

    /// Where a kernel that it was obtained for is among its members.
    pub fn index_of(&self, key: KernelKey) -> usize {
        self.keys.binary_search(&key).expect("it has every kernel of its chains")
    }

    pub fn program(&self) -> Option<&Arc<Program>> {
        self.ready.get().map(|it| &it.1)
    }

    /// `None` until it is built, and for a shape that it cannot have.
    pub fn launch(&self, shape: Shape, packed: &[u8]) -> Option<Launch> {
        let (function, program) = self.ready.get()?.clone();
        let mut launch = Launch { function, program, shape, arguments: packed.into() };
        launch.arguments.resize(launch.program.interface.block_bytes as usize, 0);
        launch.check().is_ok().then_some(launch)
    }
}
