//! The driver's graphs.

use super::calls::{ADD_EDGES, EARLY_EDGE, Handle, KernelNode, call, error, get};
use super::context::Context;
use super::kernel::{Kernel, parameters};
use super::transfers;
use crate::hal::{self, Argument, Error, Result, Work};
use spirv_passes::Dispatch;

pub struct Graph {
    context: &'static Context,
    raw: Handle,
    nodes: Vec<Node>,
    executable: Option<Handle>,
}

#[derive(Clone, Copy)]
struct Node {
    /// The last of the driver's nodes that it is made of.
    raw: Handle,
    is_launch: bool,
    starts_early: bool,
}

fn with_kernel_node<T>(
    kernel: &dyn hal::Kernel,
    arguments: &[Argument<'_>],
    dispatch: &Dispatch,
    use_it: impl FnOnce(&KernelNode) -> T,
) -> T {
    let (list, shared_bytes) = parameters(arguments);
    use_it(&KernelNode {
        function: Kernel::of(kernel).function,
        grid: dispatch.groups.map(|it| it as u32),
        block: dispatch.group_size,
        shared_bytes,
        parameters: list.as_ptr(),
        extra: 0,
    })
}

impl Graph {
    pub fn new(context: &'static Context) -> Result<Self> {
        let _entered = context.enter()?;
        // SAFETY: the call has no precondition.
        let raw = unsafe { get!(cuGraphCreate(0)) }?;
        Ok(Self { context, raw, nodes: Vec::new(), executable: None })
    }

    /// The context must be entered.
    pub fn executable(&mut self) -> Result<Handle> {
        // SAFETY: the graph is live.
        let instantiate = || unsafe { get!(cuGraphInstantiateWithFlags(self.raw, 0)) };
        Ok(*self.executable.insert(self.executable.map_or_else(instantiate, Ok)?))
    }
}

impl hal::Graph for Graph {
    fn add(&mut self, work: Work<'_>, after: &[usize]) -> Result<()> {
        let (_entered, graph, context) = (self.context.enter()?, self.raw, self.context.raw);
        let is_launch = matches!(work, Work::Launch { .. });
        let starts_early = matches!(work, Work::Launch { dispatch, .. } if dispatch.starts_early);
        let early_edge = match after {
            [only] if starts_early && self.nodes[*only].is_launch => {
                ADD_EDGES.map(|add| (add, self.nodes[*only].raw))
            }
            _ => None,
        };
        let after = if early_edge.is_some() { &[] } else { after };
        let after: Vec<_> = after.iter().map(|it| self.nodes[*it].raw).collect();
        // SAFETY: each list comes with its length, and the driver copies the descriptions.
        let last = unsafe {
            match work {
                Work::Nothing => {
                    vec![get!(cuGraphAddEmptyNode(graph, after.as_ptr(), after.len()))?]
                }
                Work::Launch { kernel, arguments, dispatch } => {
                    vec![with_kernel_node(kernel, arguments, dispatch, |node| {
                        get!(cuGraphAddKernelNode(graph, after.as_ptr(), after.len(), node))
                    })?]
                }
                Work::Copy { to, from, extent } => {
                    transfers::copies(to, from, extent).try_fold(after, |after, it| {
                        get!(cuGraphAddMemcpyNode(graph, after.as_ptr(), after.len(), &it, context))
                            .map(|it| vec![it])
                    })?
                }
                Work::Fill { to, pattern, extent } => {
                    transfers::fills(to, pattern, extent).iter().try_fold(after, |after, it| {
                        get!(cuGraphAddMemsetNode(graph, after.as_ptr(), after.len(), it, context))
                            .map(|it| vec![it])
                    })?
                }
            }
        };
        if let Some((add, earlier)) = early_edge {
            // SAFETY: both nodes are this graph's, and each list has one element.
            let status = unsafe { add(graph, &earlier, &last[0], &EARLY_EDGE, 1) };
            if status != 0 {
                return Err(error("cuGraphAddDependencies", status));
            }
        }
        self.nodes.push(Node { raw: last[0], is_launch, starts_early });
        Ok(())
    }

    fn change(&mut self, node: usize, work: Work<'_>) -> Result<()> {
        let Work::Launch { kernel, arguments, dispatch } = work else {
            return Err(Error::Driver("only a launch can be changed".into()));
        };
        if dispatch.starts_early != self.nodes[node].starts_early {
            return Err(Error::Driver("an edge cannot be changed".into()));
        }
        let (_entered, executable) = (self.context.enter()?, self.executable()?);
        // SAFETY: the node is this graph's, and the driver copies the description.
        with_kernel_node(kernel, arguments, dispatch, |description| unsafe {
            call!(cuGraphExecKernelNodeSetParams(executable, self.nodes[node].raw, description))
        })
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        let Ok(_entered) = self.context.enter() else { return };
        // SAFETY: nothing else has the handles, and the driver lets launches finish.
        unsafe {
            let _ = self.executable.map(|it| call!(cuGraphExecDestroy(it)));
            let _ = call!(cuGraphDestroy(self.raw));
        }
    }
}
