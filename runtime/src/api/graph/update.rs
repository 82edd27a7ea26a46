//! Changing a node, in a graph or in an executable, and updating a whole executable.

use super::parameters::{self, Contents, changed_linear_copy, noted_kind};
use super::{executable, graph, with_node};
use crate::api::prelude::*;
use crate::api::{from_symbol, linear_transfer, to_symbol};
use crate::core::graph::{Refusal, RefusalReason};

fn set(node: hipGraphNode_t, contents: Contents) -> Result<()> {
    with_node(node, |node| contents.replace(node))
}

fn update(handle: hipGraphExec_t, node: hipGraphNode_t, contents: Contents) -> Result<()> {
    ensure(!matches!(contents.command, Command::Free(_)), ErrorCode::NotSupported)?;
    executable(handle)?.set_command(node.into(), |old, note| {
        if let (Some(old), Some(new)) = (noted_kind(note), noted_kind(&contents.note)) {
            ensure(old == new, ErrorCode::InvalidValue)?;
        }
        if let (Some(Command::Fill(old)), Command::Fill(new)) = (old, &contents.command) {
            // ROCm and CUDA let only a fill of one row change its size.
            ensure(old.extent.height == 1 || old.extent == new.extent, ErrorCode::InvalidValue)?;
        }
        Ok(contents.succeeding(old)?.command)
    })
}

/// Gives whether the node was enabled. It must still be in its graph.
fn enable(handle: hipGraphExec_t, node: hipGraphNode_t, is_enabled: Option<bool>) -> Result<bool> {
    with_node(node, |_| Ok(()))?;
    executable(handle)?.enable(node.into(), is_enabled)
}

entry_points!(
    fn hipGraphKernelNodeSetParams(node: hipGraphNode_t, values: In<hipKernelNodeParams>) {
        set(node, parameters::kernel(values.get()?)?)
    }

    fn hipGraphExecKernelNodeSetParams(
        handle: hipGraphExec_t,
        node: hipGraphNode_t,
        values: In<hipKernelNodeParams>,
    ) {
        update(handle, node, parameters::kernel(values.get()?)?)
    }

    fn hipGraphMemcpyNodeSetParams(node: hipGraphNode_t, values: In<hipMemcpy3DParms>) {
        set(node, parameters::copy_3d(values.get()?)?)
    }

    fn hipGraphExecMemcpyNodeSetParams(
        handle: hipGraphExec_t,
        node: hipGraphNode_t,
        values: In<hipMemcpy3DParms>,
    ) {
        update(handle, node, parameters::copy_3d(values.get()?)?)
    }

    fn hipDrvGraphMemcpyNodeSetParams(node: hipGraphNode_t, values: In<HIP_MEMCPY3D>) {
        set(node, parameters::driver_copy_3d(values.get()?)?)
    }

    fn hipDrvGraphExecMemcpyNodeSetParams(
        handle: hipGraphExec_t,
        node: hipGraphNode_t,
        values: In<HIP_MEMCPY3D>,
        _context: hipCtx_t,
    ) {
        update(handle, node, parameters::driver_copy_3d(values.get()?)?)
    }

    fn hipGraphMemcpyNodeSetParams1D(
        node: hipGraphNode_t,
        to: *mut c_void,
        from: *const c_void,
        bytes: usize,
        kind: hipMemcpyKind,
    ) {
        set(node, changed_linear_copy(linear_transfer(to, from, bytes, kind)?, kind)?)
    }

    fn hipGraphExecMemcpyNodeSetParams1D(
        handle: hipGraphExec_t,
        node: hipGraphNode_t,
        to: *mut c_void,
        from: *const c_void,
        bytes: usize,
        kind: hipMemcpyKind,
    ) {
        update(handle, node, changed_linear_copy(linear_transfer(to, from, bytes, kind)?, kind)?)
    }

    fn hipGraphMemcpyNodeSetParamsToSymbol(
        node: hipGraphNode_t,
        symbol: *const c_void,
        from: *const c_void,
        bytes: usize,
        offset: usize,
        kind: hipMemcpyKind,
    ) {
        set(node, changed_linear_copy(to_symbol(symbol, from, bytes, offset, kind)?, kind)?)
    }

    fn hipGraphExecMemcpyNodeSetParamsToSymbol(
        handle: hipGraphExec_t,
        node: hipGraphNode_t,
        symbol: *const c_void,
        from: *const c_void,
        bytes: usize,
        offset: usize,
        kind: hipMemcpyKind,
    ) {
        update(
            handle,
            node,
            changed_linear_copy(to_symbol(symbol, from, bytes, offset, kind)?, kind)?,
        )
    }

    fn hipGraphMemcpyNodeSetParamsFromSymbol(
        node: hipGraphNode_t,
        to: *mut c_void,
        symbol: *const c_void,
        bytes: usize,
        offset: usize,
        kind: hipMemcpyKind,
    ) {
        set(node, changed_linear_copy(from_symbol(to, symbol, bytes, offset, kind)?, kind)?)
    }

    fn hipGraphExecMemcpyNodeSetParamsFromSymbol(
        handle: hipGraphExec_t,
        node: hipGraphNode_t,
        to: *mut c_void,
        symbol: *const c_void,
        bytes: usize,
        offset: usize,
        kind: hipMemcpyKind,
    ) {
        update(
            handle,
            node,
            changed_linear_copy(from_symbol(to, symbol, bytes, offset, kind)?, kind)?,
        )
    }

    fn hipGraphMemsetNodeSetParams(node: hipGraphNode_t, values: In<hipMemsetParams>) {
        set(node, parameters::fill(values.get()?)?)
    }

    fn hipGraphExecMemsetNodeSetParams(
        handle: hipGraphExec_t,
        node: hipGraphNode_t,
        values: In<hipMemsetParams>,
    ) {
        update(handle, node, parameters::fill(values.get()?)?)
    }

    fn hipDrvGraphExecMemsetNodeSetParams(
        handle: hipGraphExec_t,
        node: hipGraphNode_t,
        values: In<HIP_MEMSET_NODE_PARAMS>,
        _context: hipCtx_t,
    ) {
        update(handle, node, parameters::driver_fill(values.get()?)?)
    }

    fn hipGraphHostNodeSetParams(node: hipGraphNode_t, values: In<hipHostNodeParams>) {
        set(node, parameters::host(values.get()?)?)
    }

    fn hipGraphExecHostNodeSetParams(
        handle: hipGraphExec_t,
        node: hipGraphNode_t,
        values: In<hipHostNodeParams>,
    ) {
        update(handle, node, parameters::host(values.get()?)?)
    }

    fn hipGraphExecChildGraphNodeSetParams(
        handle: hipGraphExec_t,
        node: hipGraphNode_t,
        child: hipGraph_t,
    ) {
        update(handle, node, parameters::child(child)?)
    }

    fn hipGraphEventRecordNodeSetEvent(node: hipGraphNode_t, event: hipEvent_t) {
        set(node, parameters::record(event)?)
    }

    fn hipGraphExecEventRecordNodeSetEvent(
        handle: hipGraphExec_t,
        node: hipGraphNode_t,
        event: hipEvent_t,
    ) {
        update(handle, node, parameters::record(event)?)
    }

    fn hipGraphEventWaitNodeSetEvent(node: hipGraphNode_t, event: hipEvent_t) {
        set(node, parameters::wait(event)?)
    }

    fn hipGraphExecEventWaitNodeSetEvent(
        handle: hipGraphExec_t,
        node: hipGraphNode_t,
        event: hipEvent_t,
    ) {
        update(handle, node, parameters::wait(event)?)
    }

    fn hipGraphExecNodeSetParams(
        handle: hipGraphExec_t,
        node: hipGraphNode_t,
        values: In<hipGraphNodeParams>,
    ) {
        update(handle, node, parameters::any(values.get()?)?)
    }

    fn hipGraphNodeSetEnabled(handle: hipGraphExec_t, node: hipGraphNode_t, is_enabled: u32) {
        enable(handle, node, Some(is_enabled != 0)).map(drop)
    }

    fn hipGraphNodeGetEnabled(handle: hipGraphExec_t, node: hipGraphNode_t, is_enabled: Out<u32>) {
        is_enabled.write(enable(handle, node, None)?.into())
    }

    fn hipGraphExecUpdate(
        handle: hipGraphExec_t,
        new: hipGraph_t,
        culprit: Out<hipGraphNode_t>,
        result: Out<hipGraphExecUpdateResult>,
    ) {
        result.write(hipGraphExecUpdateResult::Error)?;
        culprit.write(hipGraphNode_t::NULL)?;
        let Err(Refusal(reason, node)) = executable(handle)?.update(&*graph(new)?) else {
            return result.write(hipGraphExecUpdateResult::Success);
        };
        culprit.write(node.map_or(hipGraphNode_t::NULL, Into::into))?;
        result.write(match reason {
            RefusalReason::Invalid => hipGraphExecUpdateResult::Error,
            RefusalReason::Topology => hipGraphExecUpdateResult::ErrorTopologyChanged,
            RefusalReason::NodeType => hipGraphExecUpdateResult::ErrorNodeTypeChanged,
            RefusalReason::Parameters => hipGraphExecUpdateResult::ErrorParametersChanged,
            RefusalReason::Function => hipGraphExecUpdateResult::ErrorUnsupportedFunctionChange,
        })?;
        Err(ErrorCode::GraphExecUpdateFailure.into())
    }
);
