//! From HIP's parameter structs to commands. Each is copied deeply and checked at once.

use super::graph;
use crate::api::prelude::*;
use crate::api::{
    event, host_function, prepare_launch, registered_variable, shape, stub_or_handle,
};
use crate::core::graph::Node;
use crate::core::memory::GraphMemory;
use crate::core::{Fill, Transfer};
use crate::hal::{Extent, Pattern, Pitched};
use std::any::Any;

/// A node's command, with what a query must give back but the command does not hold.
pub struct Contents {
    pub command: Command,
    pub note: Option<Arc<dyn Any + Send + Sync>>,
}

/// A C struct whose pointers the runtime only hands back.
pub struct Note<T>(pub T);

// SAFETY: the pointers inside are never followed.
unsafe impl<T> Send for Note<T> {}
// SAFETY: as for `Send`.
unsafe impl<T> Sync for Note<T> {}

pub fn noted<T: Copy + 'static>(note: &Option<Arc<dyn Any + Send + Sync>>) -> Option<T> {
    Some(note.as_ref()?.downcast_ref::<Note<T>>()?.0)
}

/// The direction that a copy was given, unless it was captured.
pub fn noted_kind(note: &Option<Arc<dyn Any + Send + Sync>>) -> Option<hipMemcpyKind> {
    noted(note).or_else(|| noted(note).map(|it: hipMemcpy3DParms| it.kind))
}

impl From<Command> for Contents {
    fn from(command: Command) -> Self {
        Self { command, note: None }
    }
}

impl Contents {
    fn noting<T: 'static>(self, note: T) -> Self {
        Self { note: Some(Arc::new(Note(note))), ..self }
    }

    /// Being cooperative is an attribute of the node, which new parameters leave alone.
    pub fn succeeding(mut self, old: Option<&Command>) -> Result<Self> {
        if let (Some(Command::Launch(old)), Command::Launch(new)) = (old, &mut self.command) {
            new.shape.cooperative = old.shape.cooperative;
            new.check()?;
        }
        Ok(self)
    }

    pub fn replace(self, node: &mut Node) -> Result<()> {
        let is_same_type =
            std::mem::discriminant(&node.command) == std::mem::discriminant(&self.command);
        ensure(is_same_type, ErrorCode::InvalidValue)?;
        Self { command: node.command, note: node.note } = self.succeeding(Some(&node.command))?;
        Ok(())
    }
}

pub fn kernel(parameters: hipKernelNodeParams) -> Result<Contents> {
    let hipKernelNodeParams { func, gridDim, blockDim, sharedMemBytes, kernelParams, extra } =
        parameters;
    ensure(!func.is_null(), ErrorCode::InvalidValue)?;
    let function = stub_or_handle(func)?;
    let shape = shape(gridDim, blockDim, sharedMemBytes as usize, false);
    let launch = prepare_launch(
        function,
        current_device()?,
        shape,
        In(kernelParams.cast()),
        In(extra.cast()),
    );
    Ok(Command::Launch(launch?).into())
}

pub fn copy(transfer: Transfer) -> Result<Contents> {
    if transfer.extent.bytes() > 0 {
        for side in [transfer.to, transfer.from] {
            runtime()?.resolve(side, transfer.extent)?;
        }
    }
    Ok(Command::Copy(transfer).into())
}

/// For the calls that take a count of bytes, which may not be 0.
pub fn linear_copy(transfer: Transfer, kind: hipMemcpyKind) -> Result<Contents> {
    ensure(transfer.extent.bytes() > 0, ErrorCode::InvalidValue)?;
    Ok(copy(transfer)?.noting(kind))
}

/// For the calls that change such a copy, which ROCm holds to more rules than those that add one.
pub fn changed_linear_copy(transfer: Transfer, kind: hipMemcpyKind) -> Result<Contents> {
    let (to, from) = (transfer.to.address, transfer.from.address);
    let refuse = |cause| Err(Error::new(ErrorCode::InvalidValue, cause));
    if to.abs_diff(from) < transfer.extent.width {
        return refuse("the source and the destination overlap");
    }
    if [to, from].iter().any(|&side| registered_variable(side as _).is_ok()) {
        return refuse("a device variable's name is not its address; use hipGetSymbolAddress");
    }
    let allocations = runtime()?.allocations();
    let is_pageable = |side| allocations.find(side).is_none();
    if kind == hipMemcpyKind::DeviceToDevice && (is_pageable(to) || is_pageable(from)) {
        return refuse("hipMemcpyDeviceToDevice is given pageable host memory");
    }
    linear_copy(transfer, kind)
}

pub fn copy_3d(parameters: hipMemcpy3DParms) -> Result<Contents> {
    Ok(copy(crate::api::transfer_3d(&parameters)?)?.noting(parameters))
}

pub fn driver_copy_3d(parameters: HIP_MEMCPY3D) -> Result<Contents> {
    Ok(copy(crate::api::transfer_driver_3d(&parameters)?)?.noting(parameters))
}

pub fn fill(parameters: hipMemsetParams) -> Result<Contents> {
    let hipMemsetParams { dst, elementSize, height, pitch, value, width } = parameters;
    let pattern = Pattern::new(value.into(), elementSize).filter(|_| elementSize <= 4);
    let width = (width as u64).saturating_mul(elementSize.into());
    let extent = Extent { width, height: height as u64, depth: 1 };
    let to = Pitched { address: dst as Address, row_pitch: pitch as u64, slice_pitch: 0 };
    let fill = Fill { to, pattern: pattern.ok_or(ErrorCode::InvalidValue)?, extent };
    ensure(extent.bytes() > 0 && (height == 1 || to.row_pitch >= width), ErrorCode::InvalidValue)?;
    fill.check_alignment()?;
    runtime()?.resolve(to, extent)?.ok_or(ErrorCode::InvalidValue)?;
    Ok(Command::Fill(fill).into())
}

pub fn driver_fill(parameters: HIP_MEMSET_NODE_PARAMS) -> Result<Contents> {
    let HIP_MEMSET_NODE_PARAMS { dst, pitch, value, elementSize, width, height } = parameters;
    fill(hipMemsetParams { dst, elementSize, height, pitch, value, width })
}

pub fn host(parameters: hipHostNodeParams) -> Result<Contents> {
    host_function(parameters.r#fn, parameters.userData).map(Contents::from)
}

pub fn child(handle: hipGraph_t) -> Result<Contents> {
    Ok(Command::Child(graph(handle)?.deep_clone()?).into())
}

pub fn record(handle: hipEvent_t) -> Result<Contents> {
    Ok(Command::Record(event(handle).or(Err(ErrorCode::InvalidValue))?).into())
}

pub fn wait(handle: hipEvent_t) -> Result<Contents> {
    Ok(Command::Wait(event(handle).or(Err(ErrorCode::InvalidValue))?).into())
}

pub fn free(pointer: *mut c_void) -> Result<Contents> {
    let memory = GraphMemory::at(current_device()?, pointer as Address);
    Ok(Command::Free(memory.ok_or(ErrorCode::InvalidValue)?).into())
}

/// Any node but an allocation, which only its graph can make.
pub fn any(parameters: hipGraphNodeParams) -> Result<Contents> {
    let of = parameters.params;
    // SAFETY: every member is plain data, and the type says which one the caller filled.
    unsafe {
        match parameters.r#type {
            hipGraphNodeType::Kernel => kernel(of.kernel),
            hipGraphNodeType::Memcpy => copy_3d(of.memcpy.copyParams),
            hipGraphNodeType::Memset => fill(of.memset),
            hipGraphNodeType::Host => host(of.host),
            hipGraphNodeType::Graph => child(of.graph.graph),
            hipGraphNodeType::Empty => Ok(Command::Empty.into()),
            hipGraphNodeType::WaitEvent => wait(of.eventWait.event),
            hipGraphNodeType::EventRecord => record(of.eventRecord.event),
            hipGraphNodeType::MemFree => free(of.free.dptr),
            hipGraphNodeType::ExtSemaphoreSignal | hipGraphNodeType::ExtSemaphoreWait => {
                Err(ErrorCode::NotSupported.into())
            }
            _ => Err(ErrorCode::InvalidValue.into()),
        }
    }
}
