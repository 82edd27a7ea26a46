//! The variable or argument that each pointer of the kernel leads back to.

use super::spaces::{Memories, Spaces};
use crate::ir::{
    FunctionId, Global, GlobalId, Instruction, Intrinsic, Module, Op, Type, Value, ValueId,
};
use std::collections::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Root {
    /// All dynamic shared memory has one root.
    Shared(GlobalId),
    Variable(GlobalId),
    /// A pointer that the host gave: an argument, or one in the memory that an argument or a
    /// variable leads to. Pointers that are loaded from one place have one number.
    Given {
        number: usize,
        is_restricted: bool,
    },
    /// The runtime's own memory, such as the heap's tables.
    Service,
    Private,
    Unknown,
}

impl Root {
    /// Whether a program may mean one array by both. It can pass one array twice, but then has no
    /// reason to.
    pub fn may_be_meant_as(self, other: Self) -> bool {
        ![self, other].contains(&Self::Service)
            && (self == other || [self, other].contains(&Self::Unknown))
    }

    pub fn may_overlap(self, other: Self) -> bool {
        let is_apart = |root| !matches!(root, Self::Given { is_restricted: false, .. });
        self.may_be_meant_as(other) || !is_apart(self) || !is_apart(other)
    }
}

pub(crate) struct Roots<'a> {
    module: &'a Module,
    spaces: &'a Spaces,
    values: HashMap<ValueId, Root>,
    /// Whether the kernel puts an address in shared memory where it keeps the host's pointers.
    publishes_shared: bool,
}

impl<'a> Roots<'a> {
    pub fn find(module: &'a Module, spaces: &'a Spaces) -> Self {
        let kernel = module.kernel();
        let given = kernel.parameters.iter().enumerate().map(|(number, parameter)| {
            (parameter.id, Root::Given { number, is_restricted: parameter.no_alias })
        });
        let mut roots = Self { module, spaces, values: given.collect(), publishes_shared: false };
        let pointers: Vec<_> = (kernel.instructions())
            .filter_map(|it| Some((it.result.filter(|id| kernel.type_of(*id) == Type::Ptr)?, it)))
            .collect();
        let constant_offsets: HashMap<_, _> = (pointers.iter())
            .filter(|it| it.1.op == Op::Offset)
            .map(|(id, it)| (Value::Local(*id), it.operands[1].bits()))
            .collect();
        let mut places = HashMap::new();
        let mut loaded_from = |root, address: Value| {
            let place = (root, constant_offsets.get(&address).copied());
            let next = kernel.parameters.len() + places.len();
            Root::Given { number: *places.entry(place).or_insert(next), is_restricted: false }
        };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &(id, instruction) in &pointers {
                let Some(found) = roots.of_result(instruction, &mut loaded_from) else { continue };
                let known = roots.values.get(&id).copied();
                let root = if known.is_some_and(|it| it != found) { Root::Unknown } else { found };
                changed |= roots.values.insert(id, root) != Some(root);
            }
        }
        roots.publishes_shared = kernel.instructions().any(|it| match it.operands[..] {
            [address, value] if matches!(it.op, Op::Store { .. }) => {
                matches!(roots.get(value), Some(Root::Shared(_)))
                    && spaces.memories(FunctionId(0), address).contains(Memories::GLOBAL)
            }
            _ => false,
        });
        roots
    }

    fn of_result(
        &self,
        instruction: &Instruction,
        loaded_from: &mut impl FnMut(Root, Value) -> Root,
    ) -> Option<Root> {
        use Intrinsic::{GridWorkspace, Heap, Messages};
        let common = |pointers: &[Value]| {
            let roots = pointers.iter().filter_map(|it| self.get(*it));
            roots.reduce(|first, second| if first == second { first } else { Root::Unknown })
        };
        match (&instruction.op, &instruction.operands[..]) {
            (Op::Offset, [pointer, _]) => self.get(*pointer),
            (Op::Select, [_, choices @ ..]) | (Op::Phi(_), choices) => common(choices),
            (Op::Allocate(_), _) => Some(Root::Private),
            (Op::Hidden { .. } | Op::Intrinsic(Messages | Heap | GridWorkspace), _) => {
                Some(Root::Service)
            }
            (Op::Load { .. }, &[address]) => match self.get(address)? {
                root @ (Root::Given { .. } | Root::Variable(_)) => Some(loaded_from(root, address)),
                _ => Some(Root::Unknown),
            },
            _ => Some(Root::Unknown),
        }
    }

    fn get(&self, pointer: Value) -> Option<Root> {
        let globals = &self.module.globals;
        match pointer {
            Value::Local(id) => self.values.get(&id).copied(),
            Value::Global(id) => Some(match self.module[id] {
                Global::Variable(_) => Root::Variable(id),
                Global::Shared(_) => Root::Shared(id),
                Global::DynamicShared => {
                    let first = globals.iter().position(|it| *it == Global::DynamicShared)?;
                    Root::Shared(GlobalId(first as u32))
                }
            }),
            Value::Constant(..) => None,
        }
    }

    pub fn of(&self, pointer: Value) -> Root {
        self.get(pointer).unwrap_or(Root::Unknown)
    }

    /// As [`Spaces::memories`], which takes any loaded pointer for a shared one once one escapes.
    pub fn may_be_in(&self, memory: Memories, pointer: Value) -> bool {
        let is_possible = match self.of(pointer) {
            Root::Service | Root::Private => false,
            Root::Given { .. } => memory != Memories::SHARED || self.publishes_shared,
            _ => true,
        };
        is_possible && self.spaces.memories(FunctionId(0), pointer).contains(memory)
    }
}
