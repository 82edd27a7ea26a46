//! Carries each lane's values past the pieces that it skips.
//!
//! They go into private variables, which become values again at the end.

use super::regions::{Region, Regions};
use crate::analysis::spaces::{Memories, Space, Spaces};
use crate::ir::{BlockId, Builder, Function, FunctionId, Layout, Module, Op, Type, Value, ValueId};
use std::collections::{BTreeMap, HashMap};

/// A region by its first block, and one of its scheduled loops or all of it.
pub(super) type Scope = (BlockId, Option<usize>);

pub(super) struct Variables {
    /// What stands for a pointer that was not computed, where null would widen its address space.
    pointers: HashMap<ValueId, Value>,
    /// The scope outside which a result is not needed. Its variable is reset where that begins, or
    /// it would seem to live through every round.
    scopes: HashMap<ValueId, Scope>,
    pub beginnings: HashMap<Scope, BlockId>,
    /// Each with the value that it starts with, and its scope.
    all: Vec<(Value, Value, Option<Scope>)>,
}

impl Variables {
    pub fn new(module: &mut Module, spaces: &Spaces, regions: &Regions) -> Self {
        let kernel = module.kernel_mut();
        let memories = |it: Value| spaces.memories(FunctionId(0), it);
        // The program's own variables come first, and the memory checker knows only those.
        let mut globals = kernel.used_globals().into_iter().map(Value::Global);
        let shared = globals.find(|it| memories(*it) == Memories::SHARED);
        let argument =
            kernel.parameters.iter().find(|it| it.by_value.is_some()).map(|it| it.id.into());
        let results: Vec<_> =
            kernel.definitions().filter(|it| kernel.type_of(*it) == Type::Ptr).collect();
        let private = Builder::new(kernel, BlockId::ENTRY).allocate(Layout { size: 1, align: 1 });
        let stand_in = |id: ValueId| match memories(id.into()) {
            Memories::ARGUMENT => argument,
            other if other.space() == Space::Private => Some(private),
            other => shared.filter(|_| other.space() == Space::Local),
        };
        let pointers = results.into_iter().filter_map(|id| Some((id, stand_in(id)?))).collect();

        let definitions = kernel.definitions_by_value();
        let mut places = BTreeMap::<ValueId, Vec<BlockId>>::new();
        for block in kernel.block_ids() {
            for (value, user) in kernel[block].uses(block) {
                let Some((id, (home, _))) =
                    value.local().and_then(|id| definitions.get_key_value(&id))
                else {
                    continue;
                };
                places.entry(*id).or_insert_with(|| vec![*home]).push(user);
            }
        }
        let owners: HashMap<_, _> = regions
            .all
            .iter()
            .flat_map(|region| region.blocks.iter().map(move |it| (*it, region)))
            .collect();
        let scope_of = |(id, places): (ValueId, Vec<BlockId>)| {
            Some((id, scope(regions, owners.get(&places[0])?, &places)))
        };
        let scopes = places.into_iter().filter_map(scope_of).collect();
        Self { pointers, scopes, beginnings: HashMap::new(), all: Vec::new() }
    }

    /// One that starts as zero.
    pub fn add_number(&mut self, kernel: &mut Function, ty: Type) -> Value {
        let variable = Builder::new(kernel, BlockId::ENTRY).allocate(ty.layout());
        self.all.push((variable, Value::zero(ty), None));
        variable
    }

    fn add(&mut self, kernel: &Function, variable: Value, id: ValueId, scope: Option<Scope>) {
        let initial = match kernel.type_of(id) {
            // It can be in no phi, and holds no pointer.
            Type::Vector(..) => return,
            Type::Bool => Value::zero(Type::I8),
            ty => self.pointers.get(&id).copied().unwrap_or(Value::zero(ty)),
        };
        self.all.push((variable, initial, scope));
    }

    /// The blocks that will be entered from elsewhere get their phis' inputs through variables.
    pub fn replace_phis(&mut self, kernel: &mut Function, regions: &Regions) {
        let mut replacements = Vec::new();
        for region in &regions.all {
            for &block in
                region.blocks.iter().filter(|it| regions.is_head(**it)).chain(&region.exits)
            {
                let count = kernel[block].phis().count();
                let phis: Vec<_> = kernel[block].instructions.drain(..count).collect();
                replacements.extend(phis.into_iter().map(|phi| (region, block, phi)));
            }
        }
        for (region, block, phi) in replacements {
            let (Some(id), Op::Phi(sources)) = (phi.result, phi.op.clone()) else { continue };
            let ty = kernel.type_of(id);
            let variable = Builder::new(kernel, block).allocate(ty.layout());
            kernel.replace_phi(block, phi, variable);
            let is_internal = sources.iter().all(|it| region.blocks.contains(it));
            let scope =
                is_internal.then(|| scope(regions, region, &[&sources[..], &[block]].concat()));
            self.add(kernel, variable, id, scope);
        }
    }

    pub fn restore_values(mut self, kernel: &mut Function) {
        for (id, variable) in kernel.demote(&kernel.undominated_results()) {
            self.add(kernel, variable, id, self.scopes.get(&id).copied());
        }
        for &(variable, initial, scope) in &self.all {
            scope
                .into_iter()
                .for_each(|it| Builder::new(kernel, self.beginnings[&it]).store(variable, initial));
        }
        kernel.promote(&self.all.iter().map(|it| (it.0, it.1)).collect::<Vec<_>>());
    }
}

/// The innermost one that holds all the blocks, of which the first is in the region.
fn scope(regions: &Regions, region: &Region, blocks: &[BlockId]) -> Scope {
    let loops = &regions.loops;
    // A lane that waits, or is held back, stays in the middle of a round.
    let holds_all = |it: &usize| {
        regions.is_scheduled[*it]
            && !region.has_waits
            && blocks.iter().all(|block| loops.contains(&loops.loops[*it], *block))
    };
    (region.blocks[0], loops.around(blocks[0]).find(holds_all))
}
