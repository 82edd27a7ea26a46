//! Adding nodes.

use super::Nodes;
use super::parameters::{self, Contents, Note};
use crate::api::prelude::*;
use crate::api::{check_access, from_symbol, linear_transfer, pool_device, to_symbol};
use crate::core::graph::NodeId;

fn add(
    out: Out<hipGraphNode_t>,
    graph: hipGraph_t,
    after: &[NodeId],
    contents: Contents,
) -> Result<()> {
    let graph = super::graph(graph)?;
    out.write_with(|| {
        let node = graph.add(contents.command, after)?;
        graph.with_node(node, |it| Ok(std::mem::replace(&mut it.note, contents.note)))?;
        Ok(node.into())
    })
}

fn add_allocation(
    out: Out<hipGraphNode_t>,
    graph: hipGraph_t,
    after: &[NodeId],
    values: Out<hipMemAllocNodeParams>,
) -> Result<()> {
    let (graph, given) = (super::graph(graph)?, values.as_in().get()?);
    let device = pool_device(&given.poolProps)?;
    let access = In(given.accessDescs).slice(given.accessDescCount)?.to_vec();
    check_access(device, &access)?;
    out.write_with(|| {
        let (node, address) = graph.add_allocation(device, given.bytesize as u64, after)?;
        graph.with_node(node, |it| Ok(it.note.replace(Arc::new(Note(access)))))?;
        values.write(hipMemAllocNodeParams { dptr: address as _, ..given })?;
        Ok(node.into())
    })
}

entry_points!(
    fn hipGraphAddKernelNode(
        out: Out<hipGraphNode_t>,
        graph: hipGraph_t,
        after: Nodes,
        count: usize,
        values: In<hipKernelNodeParams>,
    ) {
        add(out, graph, after.slice(count)?, parameters::kernel(values.get()?)?)
    }

    fn hipGraphAddMemcpyNode(
        out: Out<hipGraphNode_t>,
        graph: hipGraph_t,
        after: Nodes,
        count: usize,
        values: In<hipMemcpy3DParms>,
    ) {
        add(out, graph, after.slice(count)?, parameters::copy_3d(values.get()?)?)
    }

    fn hipDrvGraphAddMemcpyNode(
        out: Out<hipGraphNode_t>,
        graph: hipGraph_t,
        after: Nodes,
        count: usize,
        values: In<HIP_MEMCPY3D>,
        _context: hipCtx_t,
    ) {
        add(out, graph, after.slice(count)?, parameters::driver_copy_3d(values.get()?)?)
    }

    fn hipGraphAddMemcpyNode1D(
        out: Out<hipGraphNode_t>,
        graph: hipGraph_t,
        after: Nodes,
        count: usize,
        to: *mut c_void,
        from: *const c_void,
        bytes: usize,
        kind: hipMemcpyKind,
    ) {
        add(
            out,
            graph,
            after.slice(count)?,
            parameters::linear_copy(linear_transfer(to, from, bytes, kind)?, kind)?,
        )
    }

    fn hipGraphAddMemcpyNodeToSymbol(
        out: Out<hipGraphNode_t>,
        graph: hipGraph_t,
        after: Nodes,
        count: usize,
        symbol: *const c_void,
        from: *const c_void,
        bytes: usize,
        offset: usize,
        kind: hipMemcpyKind,
    ) {
        add(
            out,
            graph,
            after.slice(count)?,
            parameters::linear_copy(to_symbol(symbol, from, bytes, offset, kind)?, kind)?,
        )
    }

    fn hipGraphAddMemcpyNodeFromSymbol(
        out: Out<hipGraphNode_t>,
        graph: hipGraph_t,
        after: Nodes,
        count: usize,
        to: *mut c_void,
        symbol: *const c_void,
        bytes: usize,
        offset: usize,
        kind: hipMemcpyKind,
    ) {
        add(
            out,
            graph,
            after.slice(count)?,
            parameters::linear_copy(from_symbol(to, symbol, bytes, offset, kind)?, kind)?,
        )
    }

    fn hipGraphAddMemsetNode(
        out: Out<hipGraphNode_t>,
        graph: hipGraph_t,
        after: Nodes,
        count: usize,
        values: In<hipMemsetParams>,
    ) {
        add(out, graph, after.slice(count)?, parameters::fill(values.get()?)?)
    }

    fn hipDrvGraphAddMemsetNode(
        out: Out<hipGraphNode_t>,
        graph: hipGraph_t,
        after: Nodes,
        count: usize,
        values: In<HIP_MEMSET_NODE_PARAMS>,
        _context: hipCtx_t,
    ) {
        add(out, graph, after.slice(count)?, parameters::driver_fill(values.get()?)?)
    }

    fn hipGraphAddHostNode(
        out: Out<hipGraphNode_t>,
        graph: hipGraph_t,
        after: Nodes,
        count: usize,
        values: In<hipHostNodeParams>,
    ) {
        add(out, graph, after.slice(count)?, parameters::host(values.get()?)?)
    }

    fn hipGraphAddChildGraphNode(
        out: Out<hipGraphNode_t>,
        graph: hipGraph_t,
        after: Nodes,
        count: usize,
        child: hipGraph_t,
    ) {
        add(out, graph, after.slice(count)?, parameters::child(child)?)
    }

    fn hipGraphAddEventRecordNode(
        out: Out<hipGraphNode_t>,
        graph: hipGraph_t,
        after: Nodes,
        count: usize,
        event: hipEvent_t,
    ) {
        add(out, graph, after.slice(count)?, parameters::record(event)?)
    }

    fn hipGraphAddEventWaitNode(
        out: Out<hipGraphNode_t>,
        graph: hipGraph_t,
        after: Nodes,
        count: usize,
        event: hipEvent_t,
    ) {
        add(out, graph, after.slice(count)?, parameters::wait(event)?)
    }

    fn hipGraphAddMemFreeNode(
        out: Out<hipGraphNode_t>,
        graph: hipGraph_t,
        after: Nodes,
        count: usize,
        pointer: *mut c_void,
    ) {
        add(out, graph, after.slice(count)?, parameters::free(pointer)?)
    }

    fn hipDrvGraphAddMemFreeNode(
        out: Out<hipGraphNode_t>,
        graph: hipGraph_t,
        after: Nodes,
        count: usize,
        pointer: hipDeviceptr_t,
    ) {
        add(out, graph, after.slice(count)?, parameters::free(pointer)?)
    }

    fn hipGraphAddEmptyNode(
        out: Out<hipGraphNode_t>,
        graph: hipGraph_t,
        after: Nodes,
        count: usize,
    ) {
        add(out, graph, after.slice(count)?, Command::Empty.into())
    }

    fn hipGraphAddMemAllocNode(
        out: Out<hipGraphNode_t>,
        graph: hipGraph_t,
        after: Nodes,
        count: usize,
        values: Out<hipMemAllocNodeParams>,
    ) {
        add_allocation(out, graph, after.slice(count)?, values)
    }

    fn hipGraphAddNode(
        out: Out<hipGraphNode_t>,
        graph: hipGraph_t,
        after: Nodes,
        count: usize,
        values: Out<hipGraphNodeParams>,
    ) {
        let (given, after) = (values.as_in().get()?, after.slice(count)?);
        if given.r#type != hipGraphNodeType::MemAlloc {
            return add(out, graph, after, parameters::any(given)?);
        }
        let inner = values.0.wrapping_byte_add(std::mem::offset_of!(hipGraphNodeParams, params));
        add_allocation(out, graph, after, Out(inner.cast()))
    }
);
