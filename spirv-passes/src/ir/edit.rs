//! Edits that several passes make.

use super::{
    Block, BlockId, Builder, Function, Instruction, Intrinsic, Op, Terminator, Value, ValueId,
};
use std::collections::HashMap;

/// What becomes of an instruction, after whatever the builder was given.
pub(crate) enum Rewrite {
    Keep,
    Remove,
    Replace(Value),
}

impl From<Option<Value>> for Rewrite {
    fn from(result: Option<Value>) -> Self {
        result.map_or(Self::Remove, Self::Replace)
    }
}

impl Block {
    /// Gives the warp operations that have no mask these lanes.
    pub(crate) fn set_masks(&mut self, lanes: Value) {
        let operations = self.instructions.iter_mut().filter(|it| it.is_maskless());
        operations.for_each(|it| it.operands[0] = lanes);
    }

    /// Puts it before the instruction with that index, and before what a checker notes of that.
    pub(crate) fn insert_barrier(&mut self, index: usize, kind: Intrinsic, operands: &[Value]) {
        let is_watched =
            matches!(self.instructions[..index].last(), Some(Instruction { op: Op::Watch(_), .. }));
        let (op, operands) = (Op::Intrinsic(kind), operands.to_vec());
        let barrier = Instruction { result: None, op, operands, location: None };
        self.instructions.insert(index - usize::from(is_watched), barrier);
    }

    pub(crate) fn phis(&self) -> impl Iterator<Item = &Instruction> {
        self.instructions.iter().take_while(|it| it.is_phi())
    }

    pub(crate) fn operands(&self) -> impl Iterator<Item = Value> {
        let operands = self.instructions.iter().flat_map(|it| it.operands.iter().copied());
        operands.chain(self.terminator.operand())
    }

    /// Each operand, with the block that needs it: `own`, or for a phi the one that it comes from.
    pub(crate) fn uses(&self, own: BlockId) -> impl Iterator<Item = (Value, BlockId)> {
        let uses = self.instructions.iter().flat_map(move |it| {
            let sources = if let Op::Phi(sources) = &it.op { &sources[..] } else { &[] };
            it.operands.iter().copied().zip(sources.iter().copied().chain(std::iter::repeat(own)))
        });
        uses.chain(self.terminator.operand().map(|it| (it, own)))
    }

    pub(crate) fn operands_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let operands = self.instructions.iter_mut().flat_map(|it| &mut it.operands);
        operands.chain(self.terminator.operand_mut())
    }

    fn phi_inputs(&mut self) -> impl Iterator<Item = (&mut Vec<BlockId>, &mut Vec<Value>)> {
        self.instructions.iter_mut().map_while(|it| match &mut it.op {
            Op::Phi(blocks) => Some((blocks, &mut it.operands)),
            _ => None,
        })
    }

    fn rename_predecessor(&mut self, old: BlockId, new: BlockId) {
        let sources = self.phi_inputs().flat_map(|(blocks, _)| blocks);
        sources.filter(|source| **source == old).for_each(|source| *source = new);
    }

    pub(crate) fn renumber(&mut self, change: impl Fn(BlockId) -> BlockId) {
        self.terminator.retarget(&change);
        self.phi_inputs().flat_map(|(blocks, _)| blocks).for_each(|it| *it = change(*it));
    }
}

impl Instruction {
    /// A phi's value on the edge from `source`.
    pub(crate) fn incoming(&self, source: BlockId) -> Option<Value> {
        let Op::Phi(blocks) = &self.op else { return None };
        blocks.iter().position(|block| *block == source).map(|index| self.operands[index])
    }
}

impl Function {
    /// Drops unreachable blocks and stale phi inputs, puts the blocks in reverse post-order, and
    /// gathers the allocations at the top. The emitters rely on this shape.
    pub(crate) fn tidy(&mut self) {
        let successors: Vec<_> = self.blocks.iter().map(|it| it.terminator.successors()).collect();
        let order = reverse_post_order(&successors, BlockId::ENTRY);
        let renumbered: HashMap<_, _> = order.iter().copied().zip((0..).map(BlockId)).collect();
        let mut allocations = Vec::new();
        let mut blocks = Vec::with_capacity(order.len());
        for id in order {
            let mut block = std::mem::take(&mut self[id]);
            let is_edge = |source: &BlockId| {
                renumbered.contains_key(source) && successors[source.index()].contains(&id)
            };
            for (sources, values) in block.phi_inputs() {
                let inputs = sources.iter().copied().zip(values.iter().copied());
                (*sources, *values) = inputs.filter(|input| is_edge(&input.0)).unzip();
            }
            block.renumber(|old| renumbered[&old]);
            allocations
                .extend(block.instructions.extract_if(.., |it| matches!(it.op, Op::Allocate(_))));
            blocks.push(block);
        }
        blocks[0].instructions.splice(0..0, allocations);
        self.blocks = blocks;
    }

    /// Follows chains: a replacement may be replaced too.
    pub(crate) fn replace_values(&mut self, replacements: &HashMap<ValueId, Value>) {
        if replacements.is_empty() {
            return;
        }
        for operand in self.operands_mut() {
            while let Some(new) = operand.local().and_then(|id| replacements.get(&id)) {
                *operand = *new;
            }
        }
    }

    /// Offers each instruction to `expand`, with a builder that stands just before it and may
    /// add control flow.
    pub(crate) fn rewrite(
        &mut self,
        mut expand: impl FnMut(&mut Builder, &Instruction) -> Rewrite,
    ) {
        let mut replacements = HashMap::new();
        for id in self.block_ids() {
            let Block { instructions, terminator } = std::mem::take(&mut self[id]);
            let mut builder = Builder::new(self, id);
            for instruction in instructions {
                builder.location = instruction.location;
                match expand(&mut builder, &instruction) {
                    Rewrite::Keep => builder.push(instruction),
                    Rewrite::Remove => {}
                    Rewrite::Replace(value) => {
                        replacements.extend(instruction.result.zip(Some(value)))
                    }
                }
            }
            let last = builder.block;
            self.move_terminator(terminator, id, last);
        }
        self.replace_values(&replacements);
    }

    /// Ends `to` with what ended `from`.
    pub(crate) fn move_terminator(&mut self, terminator: Terminator, from: BlockId, to: BlockId) {
        if from != to {
            for successor in terminator.successors() {
                self[successor].rename_predecessor(from, to);
            }
        }
        self[to].terminator = terminator;
    }

    /// Runs `build` before everything else in the function.
    pub(crate) fn prepend<T>(&mut self, build: impl FnOnce(&mut Builder) -> T) -> T {
        self.prepend_to(BlockId::ENTRY, build).0
    }

    /// Runs `build` right after a block's phis. Also returns the block that now has the rest.
    pub(crate) fn prepend_to<T>(
        &mut self,
        block: BlockId,
        build: impl FnOnce(&mut Builder) -> T,
    ) -> (T, BlockId) {
        let phis = self[block].phis().count();
        let (rest, terminator) =
            (self[block].instructions.split_off(phis), std::mem::take(&mut self[block].terminator));
        let mut builder = Builder::new(self, block);
        let (result, last) = (build(&mut builder), builder.block);
        self[last].instructions.extend(rest);
        self.move_terminator(terminator, block, last);
        (result, last)
    }

    /// Puts a new block on an edge.
    pub(crate) fn split_edge(&mut self, from: BlockId, to: BlockId) -> BlockId {
        let middle = self.add_block();
        self[middle].terminator = Terminator::Jump(to);
        self[from].terminator.retarget(|target| if target == to { middle } else { target });
        self[to].rename_predecessor(from, middle);
        middle
    }

    /// Sends all of a loop's back edges through one new block.
    pub(crate) fn join_back_edges(&mut self, header: BlockId, latches: &[BlockId]) -> BlockId {
        let joined = self.add_block();
        self[joined].terminator = Terminator::Jump(header);
        for index in 0..self[header].phis().count() {
            let phi = self[header].instructions[index].clone();
            let inputs: Vec<_> =
                latches.iter().filter_map(|source| phi.incoming(*source)).collect();
            let mut b = Builder::new(self, joined);
            let input = b.value(Op::Phi(latches.to_vec()), &inputs, b.type_of(inputs[0]));
            let Op::Phi(sources) = phi.op else { continue };
            let outside = sources
                .into_iter()
                .zip(phi.operands)
                .filter(|(source, _)| !latches.contains(source));
            let (sources, operands) = outside.chain([(joined, input)]).unzip();
            let phi = &mut self[header].instructions[index];
            (phi.op, phi.operands) = (Op::Phi(sources), operands);
        }
        for source in latches {
            self[*source]
                .terminator
                .retarget(|target| if target == header { joined } else { target });
        }
        joined
    }

    /// Starts a new block before each instruction that passes one test, and after each that passes
    /// the other.
    pub(crate) fn split_blocks(
        &mut self,
        before: impl Fn(&Instruction) -> bool,
        after: impl Fn(&Instruction) -> bool,
    ) {
        self.rewrite(|b, instruction| {
            if before(instruction) {
                b.pause();
            }
            b.push(instruction.clone());
            if after(instruction) {
                b.pause();
            }
            Rewrite::Remove
        });
    }

    /// Copies `other`'s blocks to the end of this function, with `arguments` for its parameters.
    /// Returns the copy of its entry block.
    pub(crate) fn append_body(&mut self, other: &Function, arguments: &[Value]) -> BlockId {
        let (first_block, first_value) = (self.blocks.len() as u32, self.value_types.len() as u32);
        let parameters = other.parameters.iter().map(|parameter| parameter.id);
        let arguments: HashMap<_, _> = parameters.zip(arguments.iter().copied()).collect();
        let mut copy = other.clone();
        for operand in copy.operands_mut() {
            if let Value::Local(id) = *operand {
                *operand =
                    arguments.get(&id).copied().unwrap_or(ValueId(id.0 + first_value).into());
            }
        }
        copy.instructions_mut().flat_map(|it| &mut it.result).for_each(|id| id.0 += first_value);
        copy.blocks.iter_mut().for_each(|block| block.renumber(|id| BlockId(id.0 + first_block)));
        self.value_types.extend(copy.value_types);
        self.blocks.extend(copy.blocks);
        BlockId(first_block)
    }
}

/// The nodes that `start` reaches, each before its successors except around a cycle.
pub(crate) fn reverse_post_order(successors: &[Vec<BlockId>], start: BlockId) -> Vec<BlockId> {
    let mut seen = vec![false; successors.len()];
    seen[start.index()] = true;
    let mut order = Vec::new();
    let mut path = vec![(start, successors[start.index()].iter().rev())];
    while let Some((node, remaining)) = path.last_mut() {
        if let Some(&next) = remaining.find(|next| !seen[next.index()]) {
            seen[next.index()] = true;
            path.push((next, successors[next.index()].iter().rev()));
        } else {
            order.push(*node);
            path.pop();
        }
    }
    order.reverse();
    order
}
