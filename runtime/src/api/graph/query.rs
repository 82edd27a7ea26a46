//! What a node holds, as HIP's structs.

use super::contents::{Note, noted, noted_batch};
use super::{lend, with_node};
use crate::api::launch_config::check_cluster;
use crate::api::prelude::*;
use crate::core::Transfer;
use crate::core::graph::Node;
use crate::core::program::Launch;
use crate::hal::Pitched;
use std::sync::atomic::Ordering::Relaxed;

/// `read` gives `None` for a node of another type.
fn query<T>(
    node: hipGraphNode_t,
    out: Out<T>,
    read: impl FnOnce(&mut Node) -> Option<T>,
) -> Result<()> {
    out.write_with(|| with_node(node, |node| Ok(read(node).ok_or(ErrorCode::InvalidValue)?)))
}

/// A copy of a kernel node's arguments that lives until the node changes.
struct Arguments {
    _storage: Vec<u128>,
    pointers: Vec<*mut c_void>,
}

fn arguments(launch: &Launch) -> Arguments {
    let mut storage = vec![0u128; launch.arguments.len().div_ceil(16)];
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut storage);
    bytes[..launch.arguments.len()].copy_from_slice(&launch.arguments);
    let start = bytes.as_mut_ptr();
    let pointers =
        launch.argument_ranges().iter().map(|it| start.wrapping_add(it.start).cast()).collect();
    Arguments { _storage: storage, pointers }
}

fn kernel_parameters(node: &mut Node) -> Option<hipKernelNodeParams> {
    let Command::Launch(launch) = &node.command else { return None };
    let note = node.note.get_or_insert_with(|| Arc::new(Note(arguments(launch))));
    let pointers = &note.downcast_ref::<Note<Arguments>>()?.0.pointers;
    let [gridDim, blockDim] =
        [launch.shape.grid, launch.shape.block].map(|[x, y, z]| dim3 { x, y, z });
    Some(hipKernelNodeParams {
        func: launch.function.handle as _,
        gridDim,
        blockDim,
        sharedMemBytes: launch.shape.dynamic_shared_bytes,
        kernelParams: if pointers.is_empty() {
            std::ptr::null_mut()
        } else {
            pointers.as_ptr().cast_mut()
        },
        extra: std::ptr::null_mut(),
    })
}

fn is_on_device(side: Pitched) -> bool {
    let allocation = runtime().ok().and_then(|it| it.allocations().find(side.address));
    allocation.is_some_and(|it| matches!(it.place(), crate::core::memory::Place::Device(_)))
}

/// For a copy that was not given in this form.
fn copy_parameters(Transfer { to, from, extent }: Transfer) -> hipMemcpy3DParms {
    let pitched = |side: Pitched| hipPitchedPtr {
        ptr: side.address as _,
        pitch: side.row_pitch as usize,
        xsize: extent.width as usize,
        ysize: side.slice_pitch.checked_div(side.row_pitch).unwrap_or(0).max(extent.height)
            as usize,
    };
    let [width, height, depth] = [extent.width, extent.height, extent.depth].map(|it| it as usize);
    hipMemcpy3DParms {
        srcPtr: pitched(from),
        dstPtr: pitched(to),
        extent: hipExtent { width, height, depth },
        kind: hipMemcpyKind(2 * u32::from(is_on_device(from)) + u32::from(is_on_device(to))),
        ..Default::default()
    }
}

/// As `HtoD`, with `A` for an array.
pub(super) fn copy_direction(node: &Node) -> Option<String> {
    let Command::Copy(Transfer { from, to, .. }) = node.command else { return None };
    let arrays = noted::<hipMemcpy3DParms>(&node.note).map(|it| [it.srcArray, it.dstArray]);
    let [from_array, to_array] = arrays.unwrap_or_default();
    let letter = |side, array: hipArray_t| match is_on_device(side) {
        _ if !array.is_null() => 'A',
        true => 'D',
        false => 'H',
    };
    Some(format!("{}to{}", letter(from, from_array), letter(to, to_array)))
}

fn driver_copy_parameters(transfer: Transfer) -> HIP_MEMCPY3D {
    let hipMemcpy3DParms { srcPtr, dstPtr, extent, .. } = copy_parameters(transfer);
    HIP_MEMCPY3D {
        srcMemoryType: hipMemoryType::Unified,
        srcDevice: srcPtr.ptr,
        srcPitch: srcPtr.pitch,
        srcHeight: srcPtr.ysize,
        dstMemoryType: hipMemoryType::Unified,
        dstDevice: dstPtr.ptr,
        dstPitch: dstPtr.pitch,
        dstHeight: dstPtr.ysize,
        WidthInBytes: extent.width,
        Height: extent.height,
        Depth: extent.depth,
        ..Default::default()
    }
}

fn allocation_parameters(node: &mut Node) -> Option<hipMemAllocNodeParams> {
    let Command::Allocate(memory, bytes) = &node.command else { return None };
    let location =
        hipMemLocation { r#type: hipMemLocationType::Device, id: memory.device.ordinal as c_int };
    let access = node.note.as_ref().and_then(|it| it.downcast_ref::<Note<Vec<hipMemAccessDesc>>>());
    let access = access.map(|it| &it.0).filter(|it| !it.is_empty());
    Some(hipMemAllocNodeParams {
        poolProps: hipMemPoolProps {
            allocType: hipMemAllocationType::Pinned,
            location,
            ..Default::default()
        },
        accessDescs: access.map_or(std::ptr::null(), |it| it.as_ptr()),
        accessDescCount: access.map_or(0, Vec::len),
        bytesize: *bytes as usize,
        dptr: memory.address as _,
    })
}

/// Attributes of a kernel node that no driver acts on.
#[derive(Clone, Copy, Default)]
struct Hints {
    /// The number that made the node cooperative, which a query gives back.
    cooperative: c_int,
    priority: c_int,
    window: hipAccessPolicyWindow,
    cluster: [u32; 3],
    cluster_policy: c_int,
    domain: c_int,
    /// `None` for the map of each domain to its own number.
    domain_map: Option<[u8; 2]>,
}

/// Whether the node is cooperative, and its hints.
fn attributes(node: hipGraphNode_t) -> Result<(bool, Hints)> {
    with_node(node, |node| match &node.command {
        Command::Launch(launch) => {
            Ok((launch.shape.cooperative, noted(&node.hints).unwrap_or_default()))
        }
        _ => Err(ErrorCode::InvalidValue.into()),
    })
}

fn set_attributes(node: hipGraphNode_t, (cooperative, hints): (bool, Hints)) -> Result<()> {
    with_node(node, |node| {
        let Command::Launch(launch) = &mut node.command else {
            return Err(ErrorCode::InvalidValue.into());
        };
        let mut changed = launch.clone();
        changed.shape.cooperative = cooperative;
        changed.check()?;
        *launch = changed;
        node.hints = Some(Arc::new(Note(hints)));
        Ok(())
    })
}

entry_points!(
    fn hipGraphNodeGetType(node: hipGraphNode_t, out: Out<hipGraphNodeType>) {
        query(node, out, |node| {
            Some(match node.command {
                Command::Empty => hipGraphNodeType::Empty,
                Command::Launch(_) => hipGraphNodeType::Kernel,
                Command::Copy(_) => hipGraphNodeType::Memcpy,
                Command::Fill(_) => hipGraphNodeType::Memset,
                Command::Host(_) | Command::Call(_) => hipGraphNodeType::Host,
                Command::Record(_) => hipGraphNodeType::EventRecord,
                Command::Wait(_) => hipGraphNodeType::WaitEvent,
                Command::Allocate(..) => hipGraphNodeType::MemAlloc,
                Command::Free(_) => hipGraphNodeType::MemFree,
                Command::Child(_) if noted_batch(&node.note).is_some() => {
                    hipGraphNodeType(hipGraphNodeTypeBatchMemOp)
                }
                Command::Child(_) => hipGraphNodeType::Graph,
            })
        })
    }

    fn hipGraphKernelNodeGetParams(node: hipGraphNode_t, out: Out<hipKernelNodeParams>) {
        query(node, out, kernel_parameters)
    }

    fn hipGraphMemcpyNodeGetParams(node: hipGraphNode_t, out: Out<hipMemcpy3DParms>) {
        query(node, out, |node| {
            let Command::Copy(transfer) = node.command else { return None };
            Some(noted(&node.note).unwrap_or_else(|| copy_parameters(transfer)))
        })
    }

    fn hipDrvGraphMemcpyNodeGetParams(node: hipGraphNode_t, out: Out<HIP_MEMCPY3D>) {
        query(node, out, |node| {
            let Command::Copy(transfer) = node.command else { return None };
            Some(noted(&node.note).unwrap_or_else(|| driver_copy_parameters(transfer)))
        })
    }

    fn hipGraphMemsetNodeGetParams(node: hipGraphNode_t, out: Out<hipMemsetParams>) {
        query(node, out, |node| {
            let Command::Fill(fill) = node.command else { return None };
            let size = fill.pattern.as_bytes().len();
            Some(hipMemsetParams {
                dst: fill.to.address as _,
                elementSize: size as u32,
                height: fill.extent.height as usize,
                pitch: fill.to.row_pitch as usize,
                value: (fill.pattern.repeated() >> (64 - 8 * size)) as u32,
                width: fill.extent.width as usize / size,
            })
        })
    }

    fn hipGraphHostNodeGetParams(node: hipGraphNode_t, out: Out<hipHostNodeParams>) {
        query(node, out, |node| {
            let Command::Host(function) = &node.command else { return None };
            let [function, data] = function.origin;
            // SAFETY: the number is 0, or was made from such a function.
            let r#fn = unsafe { std::mem::transmute::<usize, hipHostFn_t>(function) };
            Some(hipHostNodeParams { r#fn, userData: data as _ })
        })
    }

    fn hipGraphChildGraphNodeGetGraph(node: hipGraphNode_t, out: Out<hipGraph_t>) {
        query(node, out, |node| {
            let Command::Child(child) = &node.command else { return None };
            noted_batch(&node.note).is_none().then(|| lend(child))
        })
    }

    fn hipGraphBatchMemOpNodeGetParams(node: hipGraphNode_t, out: Out<hipBatchMemOpNodeParams>) {
        query(node, out, |node| {
            let batch = noted_batch(&node.note)?;
            let (count, paramArray) = (batch.operations.len() as u32, batch.operations.as_ptr());
            Some(hipBatchMemOpNodeParams { ctx: batch.context, count, paramArray, flags: 0 })
        })
    }

    fn hipGraphEventRecordNodeGetEvent(node: hipGraphNode_t, out: Out<hipEvent_t>) {
        query(node, out, |node| {
            let Command::Record(event) = &node.command else { return None };
            Some(hipEvent_t(event.handle.load(Relaxed)))
        })
    }

    fn hipGraphEventWaitNodeGetEvent(node: hipGraphNode_t, out: Out<hipEvent_t>) {
        query(node, out, |node| {
            let Command::Wait(event) = &node.command else { return None };
            Some(hipEvent_t(event.handle.load(Relaxed)))
        })
    }

    fn hipGraphMemAllocNodeGetParams(node: hipGraphNode_t, out: Out<hipMemAllocNodeParams>) {
        query(node, out, allocation_parameters)
    }

    fn hipGraphMemFreeNodeGetParams(node: hipGraphNode_t, out: Out<Address>) {
        query(node, out, |node| {
            if let Command::Free(memory) = &node.command { Some(memory.address) } else { None }
        })
    }

    fn hipGraphKernelNodeGetAttribute(
        node: hipGraphNode_t,
        name: hipLaunchAttributeID,
        value: *mut c_void,
    ) {
        let (cooperative, hints) = attributes(node)?;
        match name {
            hipLaunchAttributeID::AccessPolicyWindow => Out(value.cast()).write(hints.window),
            hipLaunchAttributeID::Cooperative if hints.cooperative != 0 => {
                Out(value.cast()).write(hints.cooperative)
            }
            hipLaunchAttributeID::Cooperative => Out(value.cast()).write(c_int::from(cooperative)),
            hipLaunchAttributeID::Priority => Out(value.cast()).write(hints.priority),
            _ if name.0 == hipLaunchAttributeClusterDimension => {
                Out(value.cast()).write(hints.cluster)
            }
            _ if name.0 == hipLaunchAttributeClusterSchedulingPolicyPreference => {
                Out(value.cast()).write(hints.cluster_policy)
            }
            _ if name.0 == hipLaunchAttributeMemSyncDomain => Out(value.cast()).write(hints.domain),
            _ if name.0 == hipLaunchAttributeMemSyncDomainMap => {
                Out(value.cast()).write(hints.domain_map.unwrap_or([0, 1]))
            }
            _ => Err(ErrorCode::InvalidValue.into()),
        }
    }

    fn hipGraphKernelNodeSetAttribute(
        node: hipGraphNode_t,
        name: hipLaunchAttributeID,
        value: *const c_void,
    ) {
        let (mut cooperative, mut hints) = attributes(node)?;
        match name {
            hipLaunchAttributeID::AccessPolicyWindow => hints.window = In(value.cast()).get()?,
            hipLaunchAttributeID::Cooperative => {
                hints.cooperative = In(value.cast()).get()?;
                cooperative = hints.cooperative != 0
            }
            hipLaunchAttributeID::Priority => hints.priority = In(value.cast()).get()?,
            _ if name.0 == hipLaunchAttributeClusterDimension => {
                check_cluster(In(value.cast()).get()?, ErrorCode::NotSupported)?;
                hints.cluster = In(value.cast()).get()?
            }
            _ if name.0 == hipLaunchAttributeClusterSchedulingPolicyPreference => {
                hints.cluster_policy = In(value.cast()).get()?
            }
            _ if name.0 == hipLaunchAttributeMemSyncDomain => {
                hints.domain = In(value.cast()).get()?
            }
            _ if name.0 == hipLaunchAttributeMemSyncDomainMap => {
                hints.domain_map = Some(In(value.cast()).get()?)
            }
            _ => return Err(ErrorCode::InvalidValue.into()),
        }
        let hipAccessPolicyWindow { hitProp, missProp, hitRatio, num_bytes, .. } = hints.window;
        // `accessPolicyMaxWindowSize` is 0.
        let is_valid = num_bytes == 0
            && hitProp.is_known()
            && missProp.0 < hipAccessProperty::Persisting.0
            && (0.0..=1.0).contains(&hitRatio);
        ensure(is_valid, ErrorCode::InvalidValue)?;
        set_attributes(node, (cooperative, hints))
    }

    fn hipGraphKernelNodeCopyAttributes(from: hipGraphNode_t, to: hipGraphNode_t) {
        set_attributes(to, attributes(from)?)
    }
);
