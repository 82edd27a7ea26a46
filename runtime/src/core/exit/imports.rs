//! Sends the calls that loaded files make of an imported function to another. Exporting the name
//! would do that only in a program that is linked to this library, and not in one that opens it.

use libc::{Elf64_Phdr, Elf64_Rela, Elf64_Sym, dl_phdr_info};
use std::ffi::{CStr, CString, c_int, c_void};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Release;

const DT_PLTRELSZ: u64 = 2;
const DT_STRTAB: u64 = 5;
const DT_SYMTAB: u64 = 6;
const DT_RELA: u64 = 7;
const DT_RELASZ: u64 = 8;
const DT_JMPREL: u64 = 23;
/// The relocations that fill a slot with a symbol's address: `GLOB_DAT` and `JUMP_SLOT`.
const SLOT_KINDS: [u32; 2] = if cfg!(target_arch = "aarch64") { [1025, 1026] } else { [6, 7] };

/// In every file that is loaded now, but the one that holds `replacement`.
///
/// # Safety
/// `replacement` can stand in for the function `name`, and is never unloaded.
pub unsafe fn redirect(name: &CStr, replacement: usize) {
    static ONE_AT_A_TIME: parking_lot::Mutex<()> = parking_lot::Mutex::new(());
    let mut paths = Vec::new();
    for_each_file(|file| paths.push(file.path.to_owned()));
    // Opening a file waits for a thread that is still loading it, and keeps it loaded.
    let open = |path: CString| {
        // SAFETY: the file is loaded already, so none of its code runs.
        let handle = unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD) };
        (!handle.is_null()).then_some((path, handle))
    };
    let opened: Vec<_> = paths.into_iter().filter_map(open).collect();
    let turn = ONE_AT_A_TIME.lock();
    for_each_file(|file| {
        if opened.iter().any(|it| *it.0 == *file.path) && !file.has(libc::PT_LOAD, replacement) {
            // SAFETY: the file is relocated and stays loaded, and the caller vouches for the rest.
            unsafe { file.slots_of(name).iter().for_each(|&slot| file.store(slot, replacement)) };
        }
    });
    drop(turn);
    // SAFETY: each handle was opened above. The last call forgets any that could not be.
    unsafe {
        opened.iter().for_each(|it| _ = libc::dlclose(it.1));
        libc::dlerror();
    }
}

struct File<'a> {
    path: &'a CStr,
    /// What the loader added to the file's addresses.
    bias: usize,
    segments: &'a [Elf64_Phdr],
}

fn for_each_file<F: FnMut(File<'_>)>(mut visit: F) {
    unsafe extern "C" fn call<F: FnMut(File<'_>)>(
        info: *mut dl_phdr_info,
        _: usize,
        visit: *mut c_void,
    ) -> c_int {
        // SAFETY: the loader describes a file, and passes on the pointer to the closure.
        unsafe {
            let dl_phdr_info { dlpi_name, dlpi_addr, dlpi_phdr, dlpi_phnum, .. } = *info;
            let segments = std::slice::from_raw_parts(dlpi_phdr, dlpi_phnum.into());
            let (path, bias) = (CStr::from_ptr(dlpi_name), dlpi_addr as usize);
            (*visit.cast::<F>())(File { path, bias, segments });
        }
        0
    }
    // SAFETY: the closure outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(call::<F>), (&raw mut visit).cast()) };
}

impl File<'_> {
    fn ranges(&self, kind: u32) -> impl Iterator<Item = std::ops::Range<usize>> {
        self.segments.iter().filter(move |it| it.p_type == kind).map(|it| {
            let start = self.bias + it.p_vaddr as usize;
            start..start + it.p_memsz as usize
        })
    }

    fn has(&self, kind: u32, address: usize) -> bool {
        self.ranges(kind).any(|it| it.contains(&address))
    }

    /// # Safety
    /// The file stays loaded.
    unsafe fn slots_of(&self, name: &CStr) -> Vec<usize> {
        let Some(dynamic) = self.ranges(libc::PT_DYNAMIC).next() else { return Vec::new() };
        // SAFETY: the segment is a list of tags and values.
        let entries: &[[u64; 2]] =
            unsafe { std::slice::from_raw_parts(dynamic.start as _, dynamic.len() / 16) };
        let value = |tag| {
            let mut entries = entries.iter().take_while(|it| it[0] != 0);
            entries.find(|it| it[0] == tag).map(|it| it[1] as usize)
        };
        // The loader has added the bias already, unless the segment is read-only.
        let address = |tag| {
            value(tag).map(|it| if self.has(libc::PT_LOAD, it) { it } else { it + self.bias })
        };
        let (Some(symbols), Some(names)) = (address(DT_SYMTAB), address(DT_STRTAB)) else {
            return Vec::new();
        };
        let table = |(start, bytes)| {
            let count = value(bytes).filter(|&it| it > 0)? / size_of::<Elf64_Rela>();
            // SAFETY: the loader has read the same table.
            Some(unsafe { std::slice::from_raw_parts(address(start)? as *const Elf64_Rela, count) })
        };
        // SAFETY: the loader has looked up the same symbol and name.
        let is_named = |index: u64| unsafe {
            let symbol = *(symbols as *const Elf64_Sym).add(index as usize);
            libc::strcmp((names + symbol.st_name as usize) as _, name.as_ptr()) == 0
        };
        let tables = [(DT_RELA, DT_RELASZ), (DT_JMPREL, DT_PLTRELSZ)].into_iter().filter_map(table);
        tables
            .flatten()
            .filter(|it| SLOT_KINDS.contains(&(it.r_info as u32)) && is_named(it.r_info >> 32))
            .map(|it| self.bias + it.r_offset as usize)
            .collect()
    }

    /// A page that cannot be made writable keeps its value.
    ///
    /// # Safety
    /// `slot` is one of [`Self::slots_of`], and `function` can stand in for what it holds.
    unsafe fn store(&self, slot: usize, function: usize) {
        // SAFETY: the caller's contract. Each page gets back the access that the loader gave it.
        unsafe {
            let page_bytes = libc::sysconf(libc::_SC_PAGESIZE) as usize;
            let page_of = |address: usize| address - address % page_bytes;
            let mut sealed = self.ranges(libc::PT_GNU_RELRO);
            let is_sealed = sealed.any(|it| (page_of(it.start)..page_of(it.end)).contains(&slot));
            let allow = |access| !is_sealed || libc::mprotect(page_of(slot) as _, 1, access) == 0;
            if allow(libc::PROT_READ | libc::PROT_WRITE) {
                AtomicUsize::from_ptr(slot as _).store(function, Release);
                allow(libc::PROT_READ);
            }
        }
    }
}
