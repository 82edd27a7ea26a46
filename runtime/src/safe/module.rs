use super::{Buffer, Device, Error, Result};
use crate::core::program::{self, Function, Launch};
use crate::{ErrorCode, core};
use bytemuck::Pod;
use spirv_passes::CodeObject;
use std::fmt::{self, Debug, Formatter};
use std::sync::Arc;

/// The kernels of one code object, for any device.
#[derive(Clone)]
pub struct Module(Arc<program::Module>);

/// A kernel. It keeps its module loaded, and is compiled for a device at its first launch there.
#[derive(Clone)]
pub struct Kernel(Function);

impl Module {
    /// Loads what `hipcc --genco` wrote. A damaged or foreign file gives an error. None of its code
    /// runs before a launch.
    pub fn load(code_object: &[u8]) -> Result<Self> {
        let object = CodeObject::parse(code_object).map_err(|error| Error(error.into()))?;
        Ok(Self(program::Module::load(core::runtime().map_err(Error)?, object)))
    }

    /// Finds a kernel by its symbol, which is its plain name if it is `extern "C"`.
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let missing = || {
            core::Error::new(ErrorCode::NotFound, format_args!("the module has no kernel {name}"))
        };
        self.0.function(name).map(Kernel).ok_or_else(|| Error(missing()))
    }
}

impl Debug for Module {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.debug_struct("Module").finish_non_exhaustive()
    }
}

impl Debug for Kernel {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Kernel").field(&self.0.record().name).finish()
    }
}

/// The grid and block of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape(spirv_passes::Shape);

impl Shape {
    /// `grid` counts blocks and `block` counts threads, along x, y and z.
    pub fn new(grid: [u32; 3], block: [u32; 3]) -> Self {
        Self(spirv_passes::Shape::new(grid, block, 0))
    }

    /// Sets the size of the kernel's `extern __shared__` array.
    pub fn with_shared_bytes(self, dynamic_shared_bytes: u32) -> Self {
        Self(spirv_passes::Shape { dynamic_shared_bytes, ..self.0 })
    }
}

/// One argument of a launch.
#[derive(Clone, Copy, Debug)]
pub struct Argument<'a> {
    bytes: &'a [u8],
    device: Option<Device>,
}

impl<'a> Argument<'a> {
    /// For a parameter that is passed by value.
    pub fn value<T: Pod>(value: &'a T) -> Self {
        Self { bytes: bytemuck::bytes_of(value), device: None }
    }

    /// For a pointer parameter.
    pub fn buffer<T>(buffer: &'a Buffer<T>) -> Self {
        Self {
            bytes: bytemuck::bytes_of(&buffer.memory.address),
            device: Some(buffer.memory.device),
        }
    }
}

impl Kernel {
    pub(super) fn prepare(
        &self,
        device: Device,
        shape: Shape,
        arguments: &[Argument<'_>],
    ) -> Result<Launch> {
        let record = self.0.record();
        let wanted = record.arguments.iter().map(|it| it.size as usize);
        let given = arguments.iter().map(|it| it.bytes.len());
        if !wanted.clone().eq(given.clone()) {
            let [wanted, given]: [Vec<_>; 2] = [wanted.collect(), given.collect()];
            return Err(Error::invalid(format_args!(
                "{} takes arguments of {wanted:?} bytes, not {given:?}",
                record.name
            )));
        }
        arguments
            .iter()
            .flat_map(|it| it.device)
            .try_for_each(|owner| super::device::check_owner(owner, device))?;
        let launch = Launch::new(self.0.clone(), device.0, shape.0, |ranges, block| {
            for (range, argument) in ranges.iter().zip(arguments) {
                block[range.clone()].copy_from_slice(argument.bytes);
            }
            Ok(())
        });
        launch.map_err(Error)
    }
}
