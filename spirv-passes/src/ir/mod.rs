//! The form that passes edit: SSA over scalars and byte pointers.
//!
//! It maps one to one onto the subset of SPIR-V that hipcc writes, except that pointers have no
//! type and no address space. The emitters infer spaces from where each pointer came from.

mod ambient;
mod arithmetic;
mod builder;
mod edit;
pub(crate) mod encoding;
mod frames;
mod function;
mod intrinsic;
mod lanes;
mod math_op;
mod operation;
mod patience;
mod print;
mod promote;
mod value;
mod verify;
mod warp;

pub(crate) use ambient::Ambient;
pub use builder::Builder;
pub(crate) use edit::{Rewrite, reverse_post_order};
pub(crate) use frames::Saved;
pub use function::{Block, BlockId, Function, Instruction, Location, Parameter, Terminator};
pub use intrinsic::{Intrinsic, Shuffle};
pub use math_op::MathOp;
pub use operation::{
    AtomicOp, Conversion, FloatOp, FloatTest, IntOp, IntTest, Op, Ordering, Scope,
};
pub(crate) use patience::Patience;
pub use value::{Element, Layout, Type, Value, ValueId};
pub use verify::verify;
pub use warp::Warp;

/// An index into [`Module::functions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionId(pub u32);

/// An index into [`Module::globals`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GlobalId(pub u32);

/// Memory that is named outside any function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Global {
    /// A device variable or table, by its index in the record.
    Variable(u32),
    /// A `__shared__` variable.
    Shared(Layout),
    /// `extern __shared__` memory. Every such global has the same address.
    DynamicShared,
}

/// Kernels and all that they reach.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Module {
    pub functions: Vec<Function>,
    pub globals: Vec<Global>,
    /// The source files that [`Location`]s refer to.
    pub files: Vec<String>,
    pub warp: Warp,
}

impl Module {
    pub fn add_function(&mut self, function: Function) -> FunctionId {
        self.functions.push(function);
        FunctionId(self.functions.len() as u32 - 1)
    }

    pub fn add_global(&mut self, global: Global) -> GlobalId {
        self.globals.push(global);
        GlobalId(self.globals.len() as u32 - 1)
    }

    pub fn function_ids(&self) -> impl Iterator<Item = FunctionId> + use<> {
        (0..self.functions.len() as u32).map(FunctionId)
    }

    /// The kernel of a sliced module, which comes first.
    pub(crate) fn kernel(&self) -> &Function {
        &self.functions[0]
    }

    pub(crate) fn kernel_mut(&mut self) -> &mut Function {
        &mut self.functions[0]
    }

    /// [`Function::rewrite`] on every function.
    pub(crate) fn rewrite(
        &mut self,
        mut expand: impl FnMut(&mut Builder, &Instruction) -> Rewrite,
    ) {
        self.functions.iter_mut().for_each(|function| function.rewrite(&mut expand));
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.functions.iter().flat_map(Function::instructions)
    }

    pub fn uses(&self, intrinsic: Intrinsic) -> bool {
        self.instructions().any(|it| it.op == Op::Intrinsic(intrinsic))
    }
}

/// Indexes `$owner.$field` by the newtype `$id`.
macro_rules! index_by {
    ($owner:ty, $field:ident, $id:ty, $item:ty) => {
        impl std::ops::Index<$id> for $owner {
            type Output = $item;
            fn index(&self, id: $id) -> &$item {
                &self.$field[id.0 as usize]
            }
        }
        impl std::ops::IndexMut<$id> for $owner {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.0 as usize]
            }
        }
    };
}
index_by!(Module, functions, FunctionId, Function);
index_by!(Module, globals, GlobalId, Global);
index_by!(Function, blocks, BlockId, Block);
