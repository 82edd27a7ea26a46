//! An instantiated graph. A launch copies its commands into streams, so what is queued is
//! untouched by later updates, and by the graph's end.

use super::plan::{Action, Plan, UserObjects};
use super::{Graph, NodeId, Refusal, RefusalReason};
use crate::abi::ErrorCode;
use crate::core::lock::{Mutex, rank};
use crate::core::{AnyStream, Command, Error, Mark, Result, Runtime, Stream, ensure};
use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

pub struct Executable {
    runtime: &'static Runtime,
    /// A launch first frees what the last one left allocated.
    frees_on_launch: bool,
    state: Mutex<State, { rank::EXECUTABLE }>,
}

struct State {
    plan: Plan,
    user_objects: Arc<UserObjects>,
    /// The graph's token, if it has memory nodes: their addresses serve one executable at a time.
    memory_claim: Option<Arc<()>>,
    last_launch: Option<Mark>,
}

impl Executable {
    pub fn new(runtime: &'static Runtime, graph: &Graph, frees_on_launch: bool) -> Result<Self> {
        let mut user_objects = Vec::new();
        let mut plan = Plan::new(graph, &mut user_objects)?;
        let memory_claim = graph.claim_memory(None)?;
        plan.prepare();
        let state =
            State { plan, user_objects: Arc::new(user_objects), memory_claim, last_launch: None };
        Ok(Self { runtime, frees_on_launch, state: Mutex::new(state) })
    }

    /// Launches of one executable run one after the other, on whichever streams.
    pub fn launch(&self, stream: &Stream) -> Result<()> {
        stream.capture.refuse_call()?;
        let mut state = self.state.lock();
        if state.memory_claim.is_some() {
            self.check_memory(&state.plan)?;
        }
        stream.begin_command()?;
        state.last_launch.iter().try_for_each(|mark| stream.wait_for(mark))?;
        let outcome = state.plan.run(stream);
        state.last_launch = Some(stream.mark());
        let user_objects = state.user_objects.clone();
        drop(state);
        if !user_objects.is_empty() {
            stream.keep(user_objects);
        }
        stream.flush_if_exposed();
        outcome.and_then(|()| stream.finish_if_blocking())
    }

    /// Refuses the whole launch before a node would allocate or free twice.
    fn check_memory(&self, plan: &Plan) -> Result<()> {
        let mut in_use = HashMap::new();
        for step in &plan.steps {
            let (memory, allocates) = match &step.action {
                Action::Run(Command::Allocate(memory, _)) => (memory, true),
                Action::Run(Command::Free(memory)) => (memory, false),
                _ => continue,
            };
            let was_in_use = || memory.is_in_use() && !(allocates && self.frees_on_launch);
            if in_use.insert(memory.address, allocates).unwrap_or_else(was_in_use) == allocates {
                let state = if allocates { "is still allocated" } else { "is not allocated" };
                let cause = format!("the graph's memory at {:#x} {state}", memory.address);
                return Err(Error::new(ErrorCode::InvalidValue, cause));
            }
        }
        Ok(())
    }

    /// A refusal changes nothing.
    pub fn update(&self, graph: &Graph) -> std::result::Result<(), Refusal> {
        let invalid = |_| Refusal(RefusalReason::Invalid, None);
        let mut user_objects = Arc::new(Vec::new());
        let plan = Plan::new(graph, Arc::make_mut(&mut user_objects)).map_err(invalid)?;
        let mut state = self.state.lock();
        state.plan.check_update(&plan, self.runtime)?;
        state.memory_claim = graph.claim_memory(state.memory_claim.as_ref()).map_err(invalid)?;
        state.plan.update(plan);
        // The old ones' destructors run after the lock is released.
        std::mem::swap(&mut state.user_objects, &mut user_objects);
        Ok(())
    }

    /// `change` receives the node's command, or `None` for a child graph, and its note.
    pub fn set_command(
        &self,
        node: NodeId,
        change: impl FnOnce(Option<&Command>, &Option<Arc<dyn Any + Send + Sync>>) -> Result<Command>,
    ) -> Result<()> {
        let mut state = self.state.lock();
        let step = state.plan.step(node).ok_or(ErrorCode::InvalidValue)?;
        let old = if let Action::Run(command) = &step.action { Some(command) } else { None };
        let mut user_objects = Vec::new();
        let new = Action::new(change(old, &step.note)?, &mut user_objects)?;
        ensure(step.action.check_update(&new, self.runtime).is_ok(), ErrorCode::InvalidValue)?;
        step.action.update(new);
        user_objects.retain(|new| !state.user_objects.iter().any(|old| Arc::ptr_eq(old, new)));
        if !user_objects.is_empty() {
            Arc::make_mut(&mut state.user_objects).extend(user_objects);
        }
        Ok(())
    }

    /// Gives whether the node was enabled. Only launches, copies and fills can be disabled.
    pub fn enable(&self, node: NodeId, is_enabled: Option<bool>) -> Result<bool> {
        let mut state = self.state.lock();
        let step = state.plan.step(node).ok_or(ErrorCode::InvalidValue)?;
        let can_be = matches!(
            step.action,
            Action::Run(Command::Launch(_) | Command::Copy(_) | Command::Fill(_))
        );
        ensure(can_be, ErrorCode::InvalidValue)?;
        let was_enabled = step.is_enabled;
        step.is_enabled = is_enabled.unwrap_or(was_enabled);
        Ok(was_enabled)
    }

    /// Makes the queues that a launch on `stream` needs. Kernels have been building since their
    /// nodes were made.
    pub fn upload(&self, stream: &Stream) -> Result<()> {
        stream.capture.refuse_call()?;
        self.state.lock().plan.helpers(stream).map(drop)
    }
}
