//! Reads one kernel's call graph out of a portable module.
//!
//! The module is indexed once. After that a slice costs only what it holds, however many
//! kernels there are.

mod body;
mod index;
mod slicer;

pub(crate) use index::Index;

use crate::ir::{FunctionId, Module, Warp};
use index::Result;
use slicer::Slicer;
use std::collections::HashMap;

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
