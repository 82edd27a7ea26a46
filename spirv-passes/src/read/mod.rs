//! Reads one kernel's call graph out of a portable module.
//!
//! The module is indexed once. After that a slice costs only what it holds, however many
//! kernels there are.

mod body;
mod index;

pub(crate) use index::Index;

use crate::ir::encoding::{DYNAMIC_SHARED, VARIABLE_PREFIX};
use crate::ir::{Function, FunctionId, Global, GlobalId, Module, Warp};
use rspirv::spirv::{Op as S, Word};
use std::collections::HashMap;

type Result<T> = std::result::Result<T, String>;

/// The kernel comes first.
pub(crate) fn slice(words: &[u32], index: &Index, kernel: &str, warp: Warp) -> Result<Module> {
    let entry = *index.entry_points.get(kernel).ok_or("the kernel has no entry point")?;
    let source = index::Source { words, index };
    let module = Module { warp, ..Module::default() };
    let mut slicer = Slicer { source, module, pending: Vec::new(), numbers: HashMap::new() };
    slicer.function(entry);
    while let Some((spirv_id, id)) = slicer.pending.pop() {
        slicer.module[id] = body::read(&mut slicer, spirv_id, id == FunctionId(0))?;
    }
    kernel.clone_into(&mut slicer.module.kernel_mut().name);
    crate::ir::verify(&slicer.module)?;
    Ok(slicer.module)
}

struct Slicer<'a> {
    source: index::Source<'a>,
    module: Module,
    /// Functions that are called and not yet read.
    pending: Vec<(Word, FunctionId)>,
    /// The index that each function, global and file has in the slice.
    numbers: HashMap<(S, Word), u32>,
}

impl Slicer<'_> {
    fn function(&mut self, id: Word) -> FunctionId {
        FunctionId(*self.numbers.entry((S::Function, id)).or_insert_with(|| {
            let function = self.module.add_function(Function::new("", None));
            self.pending.push((id, function));
            function.0
        }))
    }

    fn global(&mut self, id: Word) -> Result<GlobalId> {
        if let Some(number) = self.numbers.get(&(S::Variable, id)) {
            return Ok(GlobalId(*number));
        }
        let global = match self.source.import_name(id).as_deref() {
            None => Global::Shared(self.source.pointee_layout(id)?),
            Some(DYNAMIC_SHARED) => Global::DynamicShared,
            Some(name) => {
                let index = name.strip_prefix(VARIABLE_PREFIX).and_then(|index| index.parse().ok());
                Global::Variable(
                    index.ok_or_else(|| format!("it imports the unknown variable {name}"))?,
                )
            }
        };
        let global = self.module.add_global(global);
        self.numbers.insert((S::Variable, id), global.0);
        Ok(global)
    }

    fn file(&mut self, id: Word) -> Result<u32> {
        let path = self.source.definition(id)?;
        Ok(*self.numbers.entry((S::String, id)).or_insert_with(|| {
            self.module.files.push(path.text(1));
            self.module.files.len() as u32 - 1
        }))
    }
}
