//! Joins the inputs, and hides all that the host cannot name.

use super::Machine;
use crate::error::{Error, demangle};
use crate::llvm::{Context, Module};
use std::path::{Path, PathBuf};

pub fn link<'c>(context: &'c Context, inputs: &[PathBuf]) -> Result<(Module<'c>, Machine), Error> {
    let (first, rest) = inputs.split_first().ok_or(Error::Usage("no input is named".into()))?;
    let mut module = read(context, first)?;
    let mut machine = Machine::default();
    machine.admit(&module)?;
    for path in rest {
        let input = read(context, path)?;
        machine.admit(&input)?;
        module.link(input).map_err(|message| {
            let pieces: Vec<_> = message.split('\'').map(demangle).collect();
            Error::Link(pieces.join("'"))
        })?;
    }
    Ok((module, machine))
}

fn read<'c>(context: &'c Context, path: &Path) -> Result<Module<'c>, Error> {
    let bytes = std::fs::read(path).map_err(|cause| Error::Read(path.into(), cause))?;
    let foreign =
        |cause: String| Error::Foreign(path.into(), cause.lines().next().unwrap_or("").into());
    let mut module = context.parse(&bytes).map_err(foreign)?;
    if !module.triple().starts_with("spirv64") {
        return Err(foreign(format!("its target is `{}`", module.triple())));
    }
    module.verify().map_err(foreign)?;
    rejoin_statics(&mut module);
    super::constants::unmark_plain_constants(&module);
    Ok(module)
}

/// Under `-fgpu-rdc`, clang renames a static variable that the host uses to `NAME.static.ID`,
/// but the functions that it had already written still use an undefined `NAME`.
fn rejoin_statics(module: &mut Module<'_>) {
    let names: Vec<_> = module.variables().map(|it| it.name()).collect();
    for name in names.iter().filter(|it| !it.ends_with(".managed")) {
        if let Some((old, _)) = name.split_once(".static.")
            && module.variable(old).is_some_and(|it| it.is_declaration())
        {
            module.redirect_variable(old, name);
        }
    }
}

/// Every `extern __shared__` array starts at one address, while LLVM holds that two variables
/// never overlap.
pub fn merge_dynamic_shared(module: &mut Module<'_>) {
    let arrays = module.variables().filter(|it| it.is_shared() && it.is_declaration());
    let mut arrays: Vec<_> = arrays.map(|it| (it.alignment(), it.name())).collect();
    arrays.sort();
    if let Some(((_, most_aligned), others)) = arrays.split_last() {
        others.iter().for_each(|(_, name)| module.redirect_variable(name, most_aligned));
    }
}

pub fn internalise(module: &mut Module<'_>) -> Result<(), Error> {
    let constructors = module.variable("llvm.global_ctors");
    if constructors.is_some_and(|it| it.content_type().member_count() > Some(0)) {
        return Err(Error::DynamicInitialiser);
    }
    let constants = super::constants::mark_symbols(module);
    let lists = module.variables().map(|it| it.name()).filter(|it| it.starts_with("llvm."));
    for list in lists.collect::<Vec<_>>() {
        module.delete_variable(&list);
    }
    for function in module.functions().filter(|it| !it.is_declaration()) {
        function.set_exported(function.is_kernel());
    }
    for alias in module.aliases() {
        alias.set_exported(false);
    }
    for variable in module.variables().filter(|it| !it.is_declaration()) {
        // Clang marks what the host registers so, which also keeps its initialiser from folding.
        let is_registered = variable.is_externally_initialised();
        variable.set_exported(is_registered || constants.contains(&variable.name()));
        // A managed variable is reached through a pointer that only the runtime writes.
        if module.variable(&format!("{}.managed", variable.name())).is_some() {
            variable.set_read_only();
        }
    }
    Ok(())
}
