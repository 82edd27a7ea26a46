//! Launches that a struct with a list of attributes describes. A cluster is always one block.

use super::prelude::*;
use super::{NO_EVENTS, active_blocks, launch_handle, launch_registered, shape, stub_or_handle};
use spirv_passes::Shape;

pub(super) fn check_cluster(size: dim3, refusal: ErrorCode) -> Result<()> {
    match size.x.max(size.y).max(size.z) {
        0 | 1 => Ok(()),
        _ => Err(Error::new(refusal, "Rosehip has no clusters of several blocks")),
    }
}

/// CUDA's `cudaLaunchAttributeProgrammaticStreamSerialization`, which HIP lacks.
const STARTS_EARLY: u32 = 6;

/// The attributes that a shape has no place for are hints.
fn with_attributes(
    mut shape: Shape,
    list: *const hipLaunchAttribute,
    count: u32,
    for_clusters: ErrorCode,
) -> Result<Shape> {
    for attribute in In(list).slice(count as usize)? {
        // SAFETY: both members are plain numbers, and the id says which one counts.
        let (flag, cluster) = unsafe { (attribute.val.cooperative, attribute.val.clusterDim) };
        match attribute.id.0 {
            _ if attribute.id == hipLaunchAttributeID::Cooperative => shape.cooperative = flag != 0,
            STARTS_EARLY => shape.starts_early = flag != 0,
            hipLaunchAttributeClusterDimension => check_cluster(cluster, for_clusters)?,
            hipLaunchAttributeIgnore..=hipLaunchAttributeMemSyncDomain
            | hipLaunchAttributeExtDynDataPrefetch => {}
            _ => return Err(ErrorCode::InvalidValue.into()),
        }
    }
    Ok(shape)
}

entry_points!(
    fn hipLaunchKernelExC(
        config: In<hipLaunchConfig_t>,
        stub: *const c_void,
        arguments: In<*const u8>,
    ) {
        let it = config.get()?;
        let shape = shape(it.gridDim, it.blockDim, it.dynamicSmemBytes, false);
        let shape = with_attributes(shape, it.attrs, it.numAttrs, ErrorCode::NotSupported)?;
        launch_registered(stub, shape, arguments, it.stream)
    }

    fn hipDrvLaunchKernelEx(
        config: In<HIP_LAUNCH_CONFIG>,
        handle: hipFunction_t,
        arguments: In<*const u8>,
        extra: In<usize>,
    ) {
        let it = config.get()?;
        let grid = [it.gridDimX, it.gridDimY, it.gridDimZ];
        let shape = Shape::new(grid, [it.blockDimX, it.blockDimY, it.blockDimZ], it.sharedMemBytes);
        let shape = with_attributes(shape, it.attrs, it.numAttrs, ErrorCode::NotSupported)?;
        launch_handle(handle, shape, arguments, extra, it.hStream, NO_EVENTS)
    }

    fn hipOccupancyMaxActiveClusters(
        out: Out<c_int>,
        stub: *const c_void,
        config: In<hipLaunchConfig_t>,
    ) {
        let (it, mut blocks) = (config.get()?, 0);
        let shape = shape(it.gridDim, it.blockDim, it.dynamicSmemBytes, false);
        with_attributes(shape, it.attrs, it.numAttrs, ErrorCode::InvalidClusterSize)?;
        let threads = it.blockDim.x.saturating_mul(it.blockDim.y).saturating_mul(it.blockDim.z);
        let function = stub_or_handle(stub);
        active_blocks(Out(&mut blocks), function, threads as c_int, it.dynamicSmemBytes, 0)?;
        out.write(blocks * current_device()?.caps().compute_units as c_int)
    }

    fn hipOccupancyMaxPotentialClusterSize(
        out: Out<c_int>,
        stub: *const c_void,
        config: In<hipLaunchConfig_t>,
    ) {
        config.get()?;
        stub_or_handle(stub).and_then(|_| out.write(1))
    }
);
