//! Modules that a program loads itself.

use super::prelude::*;
use super::{Reference, is_texture_reference, registered_function};
use crate::core::program::{Function, Module};
use parking_lot::Mutex;
use spirv_passes::CodeObject;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// A bundle's limit.
const MAX_FILE_BYTES: u64 = 1 << 31;
const SMALLEST_PAGE: usize = 4096;

struct Loaded {
    module: Arc<Module>,
    /// By the kernel's index.
    functions: Mutex<HashMap<usize, hipFunction_t>>,
    /// The address of each texture reference that was asked for, by its variable's index.
    references: Mutex<HashMap<usize, usize>>,
}

impl Drop for Loaded {
    fn drop(&mut self) {
        self.functions.get_mut().values().for_each(|&handle| drop(FUNCTIONS.remove(handle)));
        for &address in self.references.get_mut().values() {
            // SAFETY: `for_variable` made it, and only this map holds it.
            unsafe { Reference(Out(address as _)).release() };
        }
    }
}

static MODULES: Table<hipModule_t, Arc<Loaded>> = Table::new();
static FUNCTIONS: Table<hipFunction_t, Function> = Table::new();

/// A loaded module's function, or a registered one: its handle is its stub's address.
pub fn function(handle: hipFunction_t) -> Result<Function> {
    match FUNCTIONS.get(handle) {
        Some(function) => Ok(Function { handle: handle.0, ..function }),
        None => registered_function(handle.0 as _).map_err(|error| match error.code {
            ErrorCode::InvalidDeviceFunction => ErrorCode::InvalidHandle.into(),
            _ => error,
        }),
    }
}

/// Asks the kernel, which reads the signal set before it refuses the operation. Unlike `msync`,
/// this also tells of pages that are mapped without access, as guard pages are.
fn is_readable(address: usize) -> bool {
    // SAFETY: the operation is invalid, so the call has no effect.
    unsafe { libc::syscall(libc::SYS_rt_sigprocmask, -1, address & !7, 0usize, 8usize) };
    address >= SMALLEST_PAGE && std::io::Error::last_os_error().raw_os_error() != Some(libc::EFAULT)
}

/// Reads a bundle whose length only its own header tells, and that header may be corrupt.
pub(super) fn parse_from_memory(bundle: usize) -> Result<CodeObject> {
    let read = |offset: u64, size: u64| {
        let start = bundle.checked_add(offset as usize)?;
        let pages = start - start % SMALLEST_PAGE..start.checked_add(size as usize)?;
        let exists = pages.step_by(SMALLEST_PAGE).all(is_readable);
        // SAFETY: the range is readable, and the caller leaves it alone during the call.
        exists.then(|| unsafe { std::slice::from_raw_parts(start as *const u8, size as usize) })
    };
    Ok(CodeObject::parse_with(read)?)
}

fn load(object: CodeObject) -> Result<Arc<Module>> {
    let runtime = runtime()?;
    super::architecture::admit(object.record());
    Ok(Module::load(runtime, object))
}

pub(super) fn load_from_memory(bundle: usize) -> Result<Arc<Module>> {
    runtime()?;
    load(parse_from_memory(bundle)?)
}

fn load_from_file(path: &Path) -> Result<Arc<Module>> {
    let unreadable = |error| Error::new(ErrorCode::FileNotFound, error);
    let file = std::fs::metadata(path).map_err(unreadable)?;
    if !file.is_file() || file.len() > MAX_FILE_BYTES {
        return Err(Error::new(
            ErrorCode::InvalidImage,
            "a code object is a file of at most 2 GiB",
        ));
    }
    load(CodeObject::parse(&std::fs::read(path).map_err(unreadable)?)?)
}

fn adopt(module: Arc<Module>) -> Result<hipModule_t> {
    module.build_whole_if_small(current_device()?);
    Ok(MODULES.insert(Arc::new(Loaded {
        module,
        functions: Mutex::default(),
        references: Mutex::default(),
    })))
}

fn load_data(out: Out<hipModule_t>, image: *const c_void) -> Result<()> {
    ensure(!image.is_null(), ErrorCode::InvalidValue)?;
    out.write_with(|| adopt(load_from_memory(image as usize)?))
}

/// Looks up an item of the module by its name.
fn find(
    handle: hipModule_t,
    name: In<c_char>,
    index_of: impl Fn(&Module, &str) -> Option<usize>,
) -> Result<(Arc<Loaded>, usize)> {
    let name = name.text()?.to_string_lossy();
    ensure(!name.is_empty(), ErrorCode::InvalidValue)?;
    let loaded = MODULES.get(handle).ok_or(ErrorCode::InvalidHandle)?;
    let index = index_of(&loaded.module, &name).ok_or(ErrorCode::NotFound)?;
    Ok((loaded, index))
}

entry_points!(
    fn hipModuleLoad(out: Out<hipModule_t>, path: In<c_char>) {
        let path = Path::new(OsStr::from_bytes(path.text()?.to_bytes()));
        ensure(!path.as_os_str().is_empty(), ErrorCode::InvalidValue)?;
        out.write_with(|| {
            adopt(load_from_file(path).map_err(|error| error.within(path.display()))?)
        })
    }

    fn hipModuleLoadData(out: Out<hipModule_t>, image: *const c_void) {
        load_data(out, image)
    }

    /// ROCm ignores the options too.
    fn hipModuleLoadDataEx(out: Out<hipModule_t>, image: *const c_void) {
        load_data(out, image)
    }

    /// Never waits. Queued launches keep what they need.
    fn hipModuleUnload(handle: hipModule_t) {
        runtime()?;
        ensure(!handle.is_null(), ErrorCode::InvalidHandle)?;
        MODULES.remove(handle).map(drop).ok_or(ErrorCode::NotFound.into())
    }

    fn hipModuleGetFunction(out: Out<hipFunction_t>, handle: hipModule_t, name: In<c_char>) {
        let (loaded, index) = find(handle, name, |module, name| module.object.find_kernel(name))?;
        let insert =
            || FUNCTIONS.insert(Function { module: loaded.module.clone(), index, handle: 0 });
        out.write(*loaded.functions.lock().entry(index).or_insert_with(insert))
    }

    fn hipGetFuncBySymbol(out: Out<hipFunction_t>, stub: *const c_void) {
        out.write(hipFunction_t(registered_function(stub)?.handle))
    }

    fn hipModuleGetGlobal(
        address: Out<hipDeviceptr_t>,
        size: Out<usize>,
        handle: hipModule_t,
        name: In<c_char>,
    ) {
        ensure(!address.is_null() || !size.is_null(), ErrorCode::InvalidValue)?;
        let (loaded, index) = find(handle, name, Module::find_variable)?;
        let (start, bytes) = loaded.module.expose_variable(index, current_device()?)?;
        address.write_optional(start as _);
        size.write_optional(bytes as usize);
        Ok(())
    }

    fn hipModuleGetTexRef(out: Out<*mut textureReference>, handle: hipModule_t, name: In<c_char>) {
        ensure(!out.is_null(), ErrorCode::InvalidValue)?;
        let (loaded, index) = find(handle, name, Module::find_variable)?;
        ensure(is_texture_reference(&loaded.module, index), ErrorCode::NotFound)?;
        let create = || Reference::for_variable(loaded.module.clone(), index).0.0 as usize;
        out.write(*loaded.references.lock().entry(index).or_insert_with(create) as _)
    }
);
