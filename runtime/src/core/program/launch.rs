//! A checked launch, with its arguments copied.

use super::compile::Variant;
use super::{Function, Program};
use crate::abi::ErrorCode;
use crate::core::memory::Kind;
use crate::core::{Device, Error, MAX_GRID, Result, ensure};
use smallvec::{SmallVec, smallvec};
use spirv_passes::Shape;
use std::ops::Range;
use std::sync::Arc;

pub type ArgumentBlock = SmallVec<[u8; 256]>;

#[derive(Clone)]
pub struct Launch {
    pub function: Function,
    pub program: Arc<Program>,
    pub shape: Shape,
    /// With room for the hidden values.
    pub arguments: ArgumentBlock,
}

impl Launch {
    /// `fill` receives where each argument lies in the zeroed block, and the block.
    #[inline]
    pub fn new(
        function: Function,
        device: &'static Device,
        shape: Shape,
        fill: impl FnOnce(&[Range<usize>], &mut [u8]) -> Result<()>,
    ) -> Result<Self> {
        check_shape(device, &shape)?;
        let mut program = function.program(device)?;
        if !program.interface.blocks.has_width(shape.block[0]) {
            program = function.program_with(device, program.recipe.variant.with_any_width())?;
        }
        if !program.interface.blocks.contains(shape.block) {
            program = function.program_with(device, program.recipe.variant.with_any_block())?;
        }
        check_resources(&function, &program, &shape)?;
        if program.needs_last_shared_bytes(shape.dynamic_shared_bytes) {
            program = function
                .program_with(device, Variant { fills_shared: true, ..program.recipe.variant })?;
        }
        let arguments = smallvec![0; program.interface.block_bytes as usize];
        let mut launch = Self { function, program, shape, arguments };
        launch.fill(fill)?;
        Ok(launch)
    }

    /// Whether [`Self::new`] would choose the same program for such a launch.
    #[inline]
    pub fn can_become(&self, device: &Device, shape: &Shape) -> bool {
        let (program, recipe) = (&self.program, &self.program.recipe);
        let shared_bytes = shape.dynamic_shared_bytes;
        recipe.device == device
            && recipe.stack_bytes == device.stack_bytes()
            && (shape.block == self.shape.block
                || !recipe.variant.any_block
                    && !recipe.variant.any_width
                    && program.interface.blocks.contains(shape.block))
            && (shared_bytes == self.shape.dynamic_shared_bytes
                || program.needs_last_shared_bytes(shared_bytes) == recipe.variant.fills_shared)
            && (!recipe.variant.constants_by_value
                || self.function.wants_constants_by_value(device))
    }

    /// The same as [`Self::new`], once [`Self::can_become`] has agreed.
    #[inline]
    pub fn reuse(
        &mut self,
        shape: Shape,
        fill: impl FnOnce(&[Range<usize>], &mut [u8]) -> Result<()>,
    ) -> Result<()> {
        if shape != self.shape {
            check_shape(self.device(), &shape)?;
            check_resources(&self.function, &self.program, &shape)?;
            self.shape = shape;
        }
        self.fill(fill)
    }

    #[inline]
    fn fill(&mut self, fill: impl FnOnce(&[Range<usize>], &mut [u8]) -> Result<()>) -> Result<()> {
        let host_bytes = self.program.arguments.last().map_or(0, |last| last.end);
        fill(&self.program.arguments, &mut self.arguments[..host_bytes])?;
        self.program.interface.atomic_arguments.iter().try_for_each(|&it| self.check_atomics(it))
    }

    fn check_atomics(&self, argument: u32) -> Result<()> {
        let bytes = &self.arguments[self.program.arguments[argument as usize].clone()];
        let address = bytes.try_into().map_or(0, u64::from_le_bytes);
        let allocation = self.device().runtime.allocations().find(address);
        if !allocation.is_some_and(|it| matches!(it.kind, Kind::Pinned)) {
            return Ok(());
        }
        let cause = format!(
            "argument {} points to pinned memory, on which this device has no atomics; use device \
             or managed memory",
            argument + 1
        );
        Err(self.program.recipe.blame(Error::new(ErrorCode::NotSupported, cause)))
    }

    /// Takes the arguments as the host lays them out in a struct.
    pub fn with_packed_arguments(
        function: Function,
        device: &'static Device,
        shape: Shape,
        packed: &[u8],
    ) -> Result<Self> {
        Self::new(function, device, shape, |_, block| {
            block.copy_from_slice(packed.get(..block.len()).ok_or(ErrorCode::InvalidValue)?);
            Ok(())
        })
    }

    pub(in crate::core) fn with_constants_in_memory(&self) -> Result<Self> {
        let variant = Variant { constants_by_value: false, ..self.program.recipe.variant };
        let program = self.function.program_with(self.device(), variant)?;
        let mut arguments = self.arguments.clone();
        arguments.resize(program.interface.block_bytes as usize, 0);
        Ok(Self { function: self.function.clone(), program, shape: self.shape, arguments })
    }

    pub fn device(&self) -> &'static Device {
        self.program.device()
    }

    /// Where each of the host's arguments lies in [`Self::arguments`].
    pub fn argument_ranges(&self) -> &[Range<usize>] {
        &self.program.arguments
    }

    /// For a launch that becomes cooperative after it was made.
    pub fn check(&self) -> Result<()> {
        check_resources(&self.function, &self.program, &self.shape)
    }
}

fn check_shape(device: &Device, shape: &Shape) -> Result<()> {
    let fits = |sizes: [u32; 3], limits: [u32; 3]| {
        (0..3).all(|axis| (1..=limits[axis]).contains(&sizes[axis]))
    };
    let is_valid = fits(shape.grid, MAX_GRID)
        && fits(shape.block, device.max_block_size())
        && shape.block.iter().product::<u32>() <= device.max_block_threads();
    ensure(is_valid, ErrorCode::InvalidConfiguration)
}

fn check_resources(function: &Function, program: &Arc<Program>, shape: &Shape) -> Result<()> {
    let refuse = |code, cause: String| Err(program.recipe.blame(Error::new(code, cause)));
    let (device, interface) = (program.device(), &program.interface);
    let threads: u32 = shape.block.iter().product();
    if let Some(bound) = program.recipe.record().max_threads.filter(|&bound| threads > bound) {
        let cause = format!("a block of {threads} threads exceeds its launch bound of {bound}");
        return refuse(ErrorCode::LaunchFailure, cause);
    }
    if threads > program.max_threads() {
        let (bytes, most) = (interface.private_bytes, program.max_threads());
        let cause = format!(
            "with {bytes} bytes of local variables a block can have {most} threads, not {threads}"
        );
        return refuse(ErrorCode::LaunchOutOfResources, cause);
    }
    let shared = u64::from(interface.static_shared_bytes) + u64::from(shape.dynamic_shared_bytes);
    let most = program.max_shared_bytes();
    if shared > most.into() {
        let aligned = if most < device.max_shared_bytes() { " at its alignment" } else { "" };
        let cause =
            format!("it needs {shared} bytes of shared memory, and the device has {most}{aligned}");
        return refuse(ErrorCode::InvalidValue, cause);
    }
    if !function.may_have(program, shape.dynamic_shared_bytes.into()) {
        let cause = format!(
            "it needs {shared} bytes of shared memory; ask for more than {} with hipFuncSetAttribute",
            device.usual_shared_bytes()
        );
        return refuse(ErrorCode::InvalidValue, cause);
    }
    let units = u64::from(device.caps().compute_units);
    let blocks = shape.blocks();
    // One block always fits a unit, and that much is known without waiting for the build.
    if shape.cooperative && blocks > units {
        let per_unit =
            program.cooperative_blocks_per_unit(threads, shape.dynamic_shared_bytes.into())?;
        let most = units * u64::from(per_unit);
        if blocks > most {
            let cause = format!("{most} of these blocks can run together, not {blocks}");
            return refuse(ErrorCode::CooperativeLaunchTooLarge, cause);
        }
    }
    Ok(())
}
