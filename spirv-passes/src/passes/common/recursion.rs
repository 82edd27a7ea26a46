//! Replaces recursion, which drivers refuse, by jumps and an explicit stack.
//!
//! A recursive function that is called from outside its cycle receives the bodies of the whole
//! cycle. A call there saves what is live and its own number on the stack; a return switches on
//! that number.

use crate::analysis::{calls, liveness::live_into};
use crate::ir::{
    BlockId, Builder, Function, FunctionId, Intrinsic, Layout, Module, Op, Rewrite, Terminator,
    Type, Value,
};
use std::collections::{BTreeMap, BTreeSet};

pub(crate) fn run(module: &mut Module, stack_bytes: u32) {
    for cycle in calls::components(module) {
        if !calls::callees(&module[cycle[0]]).any(|callee| cycle.contains(&callee)) {
            continue;
        }
        let outsiders = module.function_ids().filter(|id| !cycle.contains(id));
        let entries: BTreeSet<_> = outsiders
            .flat_map(|id| calls::callees(&module[id]))
            .filter(|id| cycle.contains(id))
            .collect();
        let members: BTreeMap<_, _> =
            cycle.iter().map(|id| (*id, Member::new(&module[*id]))).collect();
        for entry in entries {
            module[entry] = merge(&module[entry], entry, &members, stack_bytes);
        }
    }
}

/// A function whose private variables live in a frame, which is its last parameter.
struct Member {
    function: Function,
    variables: Layout,
}

impl Member {
    fn new(original: &Function) -> Self {
        let mut function = original.clone();
        let frame = function.add_parameter(Type::Ptr).id;
        Self { variables: function.move_variables_to(frame.into()), function }
    }
}

/// The merged function's own private variables.
struct Machine {
    stack: Value,
    /// The offset of the running frame. The number of the call to return to lies just below.
    top: Value,
    arguments: Vec<Value>,
    result: Value,
}

impl Machine {
    fn frame(&self, b: &mut Builder) -> Value {
        let top = b.load(Type::I32, self.top);
        b.offset(self.stack, top)
    }

    fn call_number(&self, b: &mut Builder) -> Value {
        let frame = self.frame(b);
        b.offset(frame, 4u64.wrapping_neg())
    }

    fn advance(&self, b: &mut Builder, bytes: u32) -> Value {
        let top = b.load(Type::I32, self.top);
        let top = b.add(top, bytes);
        b.store(self.top, top);
        top
    }

    fn pass(&self, b: &mut Builder, arguments: &[Value]) {
        self.arguments.iter().zip(arguments).for_each(|(slot, argument)| b.save(*slot, *argument));
    }
}

struct Call {
    caller_variables: Layout,
    callee: FunctionId,
    from: BlockId,
    resume: BlockId,
}

fn merge(
    original: &Function,
    entry: FunctionId,
    members: &BTreeMap<FunctionId, Member>,
    stack_bytes: u32,
) -> Function {
    let mut merged = Function::new(&original.name, original.result);
    merged.no_inline = original.no_inline;
    let parameters = original
        .parameters
        .iter()
        .map(|it| merged.add_parameter(original.type_of(it.id)).id.into());
    let parameters: Vec<Value> = parameters.collect();
    let align = members.values().map(|it| it.variables.align).fold(8, u32::max);
    let most_arguments =
        members.values().map(|it| it.function.parameters.len() - 1).max().unwrap_or(0);

    let mut b = Builder::new(&mut merged, BlockId::ENTRY);
    let machine = Machine {
        top: b.allocate(Type::I32.layout()),
        arguments: (0..most_arguments).map(|_| b.allocate(Type::I64.layout())).collect(),
        result: b.allocate(Type::I64.layout()),
        stack: b.allocate(Layout::EMPTY),
    };
    b.store(machine.top, align);
    let number = machine.call_number(&mut b);
    b.store(number, 0u32);
    machine.pass(&mut b, &parameters);

    let dispatch = merged.add_block();
    let (starts, calls) = append_members(&mut merged, &machine, members, dispatch);
    merged[BlockId::ENTRY].terminator = Terminator::Jump(starts[&entry]);
    let (cases, largest_frame) =
        link_calls(&mut merged, &machine, &calls, &starts, align, stack_bytes);

    let mut b = Builder::new(&mut merged, dispatch);
    let (number, default) = (machine.call_number(&mut b), b.function.add_block());
    let selector = b.load(Type::I32, number);
    b.terminate(Terminator::Switch { selector, cases, default });
    b.block = default;
    let result = original.result.map(|ty| b.restore(ty, machine.result));
    b.terminate(Terminator::Return(result));

    // A frame may start at the limit.
    let size = u64::from(stack_bytes.max(align)) + largest_frame;
    let stack = merged.instructions_mut().filter(|it| it.result == machine.stack.local());
    stack.for_each(|it| it.op = Op::Allocate(Layout { size, align }));
    merged
}

/// Leaves each call as a jump straight to the code after it, so that liveness can be found.
fn append_members(
    merged: &mut Function,
    machine: &Machine,
    members: &BTreeMap<FunctionId, Member>,
    dispatch: BlockId,
) -> (BTreeMap<FunctionId, BlockId>, Vec<Call>) {
    let (mut starts, mut calls) = (BTreeMap::new(), Vec::new());
    for (&id, Member { function, variables }) in members {
        let start = merged.add_block();
        starts.insert(id, start);
        let mut b = Builder::new(merged, start);
        let parameters =
            function.parameters[..function.parameters.len() - 1].iter().zip(&machine.arguments);
        let mut arguments: Vec<_> =
            parameters.map(|(it, slot)| b.restore(function.type_of(it.id), *slot)).collect();
        arguments.push(machine.frame(&mut b));
        let body = b.function.append_body(function, &arguments);
        b.terminate(Terminator::Jump(body));
        for block in merged.block_ids().skip(body.index()) {
            if let Terminator::Return(result) = merged[block].terminator {
                let mut b = Builder::new(merged, block);
                result.into_iter().for_each(|value| b.save(machine.result, value));
                b.terminate(Terminator::Jump(dispatch));
            }
        }
        merged.rewrite(|b, instruction| match instruction.op {
            Op::Call(callee) if members.contains_key(&callee) => {
                machine.pass(b, &instruction.operands);
                let (from, resume) = b.pause();
                calls.push(Call { caller_variables: *variables, callee, from, resume });
                instruction.result.map(|id| b.restore(b.type_of(id.into()), machine.result)).into()
            }
            _ => Rewrite::Keep,
        });
    }
    (starts, calls)
}

/// Returns the cases of the returning switch, and the size of the largest frame.
fn link_calls(
    merged: &mut Function,
    machine: &Machine,
    calls: &[Call],
    starts: &BTreeMap<FunctionId, BlockId>,
    align: u32,
    stack_bytes: u32,
) -> (Vec<(u64, BlockId)>, u64) {
    let live = live_into(merged, &calls.iter().map(|call| call.resume).collect::<Vec<_>>());
    let variables = merged.demote(&live.iter().flatten().copied().collect());
    let (mut cases, mut largest_frame) = (Vec::new(), 0);
    for ((call, live), number) in calls.iter().zip(live).zip(1u32..) {
        let mut layout = call.caller_variables;
        let saved = merged.place_saved(&live, &variables, &mut layout);
        let size = (layout.size + 4).next_multiple_of(align.into());
        largest_frame = size.max(largest_frame);
        let size = size.min(1 << 31) as u32;

        let mut b = Builder::new(merged, call.from);
        let frame = machine.frame(&mut b);
        b.save_all(frame, &saved);
        let (top, address) = (machine.advance(&mut b, size), machine.call_number(&mut b));
        b.store(address, number);
        let overflows = b.ult(stack_bytes, top);
        b.when(overflows, |b| {
            _ = b.intrinsic(Intrinsic::Trap, &[Intrinsic::FAULT_STACK_OVERFLOW.into()])
        });
        b.terminate(Terminator::Jump(starts[&call.callee]));

        b.block = b.function.add_block();
        cases.push((number.into(), b.block));
        machine.advance(&mut b, size.wrapping_neg());
        let frame = machine.frame(&mut b);
        b.restore_all(frame, &saved);
        b.terminate(Terminator::Jump(call.resume));
    }
    (cases, largest_frame)
}
