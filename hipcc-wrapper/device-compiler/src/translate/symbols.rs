//! What the module's functions and variables become.

use super::image::Image;
use super::types::Signature;
use crate::error::{Error, Refusal, demangle};
use crate::llvm;
use spirv_passes::ir::{FunctionId, Global, GlobalId, Layout, Location, Warp};
use spirv_passes::{Access, Relocation, Variable};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

#[derive(Clone)]
pub enum Storage {
    Global(GlobalId),
    /// The host cannot build its image, as when it holds addresses in shared memory. A function
    /// that reads such a table builds a copy of its own.
    Unbuildable(Refusal),
}

pub struct Symbols<'m> {
    pub source: &'m llvm::Module<'m>,
    pub warp: Warp,
    /// Indexed by [`FunctionId`]. The dispatchers' ids follow.
    pub definitions: Vec<llvm::Value<'m>>,
    function_ids: HashMap<llvm::Value<'m>, FunctionId>,
    /// The functions whose address is taken.
    pub addresses: BTreeMap<FunctionId, u64>,
    /// The signatures that are called through pointers.
    pub dispatchers: HashMap<Signature, FunctionId>,
    pub storage: HashMap<llvm::Value<'m>, Storage>,
    pub undefined: BTreeSet<String>,
    pub globals: Vec<Global>,
    pub variables: Vec<Variable>,
    pub data: Vec<u8>,
    pub files: Vec<String>,
    file_ids: HashMap<[&'m [u8]; 2], u32>,
}

impl<'m> Symbols<'m> {
    pub fn new(source: &'m llvm::Module<'m>, warp: Warp) -> Result<Self, Error> {
        let definitions: Vec<_> = source.functions().filter(|it| !it.is_declaration()).collect();
        let mut symbols = Self {
            source,
            warp,
            function_ids: definitions.iter().copied().zip((0..).map(FunctionId)).collect(),
            definitions,
            addresses: BTreeMap::new(),
            dispatchers: HashMap::new(),
            storage: HashMap::new(),
            undefined: BTreeSet::new(),
            globals: Vec::new(),
            variables: Vec::new(),
            data: Vec::new(),
            files: Vec::new(),
            file_ids: HashMap::new(),
        };
        let mut images = Vec::new();
        for variable in source.variables() {
            match (variable.is_shared(), variable.initialiser()) {
                (true, None) => symbols.place(variable, Global::DynamicShared),
                (true, Some(_)) => {
                    symbols.place(variable, Global::Shared(symbols.layout(variable)))
                }
                (false, None) => _ = symbols.undefined.insert(variable.name()),
                (false, Some(initialiser)) => match Image::new(&mut symbols, initialiser) {
                    Ok(image) => images.push((variable, image)),
                    Err(refusal) => symbols.give_up(variable, refusal)?,
                },
            }
        }
        symbols.drop_dependent_images(&mut images)?;
        symbols.add_variables(images);
        Ok(symbols)
    }

    fn place(&mut self, variable: llvm::Value<'m>, global: Global) {
        self.storage.insert(variable, Storage::Global(GlobalId(self.globals.len() as u32)));
        self.globals.push(global);
    }

    fn give_up(&mut self, variable: llvm::Value<'m>, refusal: Refusal) -> Result<(), Error> {
        if variable.is_externally_initialised() {
            return Err(Error::Initialiser(demangle(&variable.name()), refusal.0));
        }
        self.storage.insert(variable, Storage::Unbuildable(refusal));
        Ok(())
    }

    /// An image cannot point to a variable that has none.
    fn drop_dependent_images(
        &mut self,
        images: &mut Vec<(llvm::Value<'m>, Image<'m>)>,
    ) -> Result<(), Error> {
        loop {
            let refusal = |image: &Image<'m>| {
                image.pointers.iter().find_map(|it| match self.storage.get(&it.target) {
                    Some(Storage::Unbuildable(refusal)) => Some(refusal.clone()),
                    _ => None,
                })
            };
            let found = images.iter().enumerate().find_map(|(at, it)| Some((at, refusal(&it.1)?)));
            let Some((index, refusal)) = found else { return Ok(()) };
            self.give_up(images.remove(index).0, refusal)?;
        }
    }

    fn add_variables(&mut self, images: Vec<(llvm::Value<'m>, Image<'m>)>) {
        let indices: HashMap<_, u32> = images.iter().map(|it| it.0).zip(0..).collect();
        for (variable, image) in images {
            self.place(variable, Global::Variable(indices[&variable]));
            let start = self.data.len() as u64;
            self.data.extend(image.bytes);
            // A target without an index is undefined, which ends the build.
            let relocations = image.pointers.iter().filter_map(|pointer| {
                let variable = *indices.get(&pointer.target)?;
                Some(Relocation { offset: pointer.offset, variable, addend: pointer.addend })
            });
            self.variables.push(Variable {
                name: variable.name(),
                layout: self.layout(variable),
                access: if variable.is_read_only() { Access::Constant } else { Access::Mutable },
                data: start..self.data.len() as u64,
                relocations: relocations.collect(),
            });
        }
    }

    pub fn layout(&self, variable: llvm::Value<'m>) -> Layout {
        let ty = variable.content_type();
        let align = variable.alignment().max(self.source.alignment_of(ty));
        Layout { size: self.source.size_of(ty), align }
    }

    /// `None` for a function without a body.
    pub fn function_id(&self, function: llvm::Value<'m>) -> Option<FunctionId> {
        self.function_ids.get(&function).copied()
    }

    /// The number that stands for a pointer to a function. It comes from the name, so that a
    /// pointer from another module calls the same function or none.
    pub fn address(&mut self, function: llvm::Value<'m>) -> u64 {
        let name = function.name();
        let is_private = name.starts_with("_ZL") || name.contains("_GLOBAL__N_");
        let owner = if is_private { self.source.source_name() } else { &[] };
        // Never null, and with the low bits clear: a pointer to a member keeps a flag there.
        let address = xxhash_rust::xxh3::xxh3_64(&[owner, name.as_bytes()].concat()) << 5 | 16;
        match self.function_id(function) {
            Some(id) => _ = self.addresses.insert(id, address),
            None if matches!(&*name, "__cxa_pure_virtual" | "__cxa_deleted_virtual") => {}
            None => _ = self.undefined.insert(name),
        }
        address
    }

    pub fn dispatcher(&mut self, signature: Signature) -> FunctionId {
        let next = FunctionId((self.definitions.len() + self.dispatchers.len()) as u32);
        *self.dispatchers.entry(signature).or_insert(next)
    }

    pub fn location(&mut self, instruction: llvm::Value<'m>) -> Option<Location> {
        let (path, line) = instruction.source()?;
        let file = *self.file_ids.entry(path).or_insert_with(|| {
            let [folder, name] = path.map(String::from_utf8_lossy);
            self.files.push(Path::new(&*folder).join(&*name).display().to_string());
            self.files.len() as u32 - 1
        });
        Some(Location { file, line })
    }
}
