//! Finds the code objects in a file.

use crate::Result;
use crate::child::{output_of, sibling};
use object::read::archive::ArchiveFile;
use object::read::elf::{ElfFile64, FileHeader};
use object::{Endianness, Object, ObjectKind, ObjectSection, ReadCache, ReadRef, elf};
use spirv_passes::CodeObject;
use std::cell::Cell;
use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Command;

const BUNDLE: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const REBUILD: &str = "rebuild it with Rosehip's hipcc";

pub struct Found {
    /// The file, with the member of an archive.
    pub origin: String,
    /// The error says why it cannot be read.
    pub object: std::result::Result<CodeObject, String>,
}

#[derive(Default)]
struct Search {
    found: Vec<Found>,
    has_relocatable_code: bool,
}

pub fn device_code(path: &Path) -> Result<Vec<Found>> {
    let (mut search, origin) = (Search::default(), path.display().to_string());
    let data = open(path)?;
    if matches!(data.read_bytes_at(0, 8), Ok(b"!<arch>\n" | b"!<thin>\n")) {
        search.archive(path, &data).map_err(|error| format!("the archive is damaged: {error}"))?;
    } else {
        search.file(&origin, &data)?;
    }
    if search.has_relocatable_code {
        let object = link(path).map_err(|error| {
            format!("its relocatable device code does not link alone; inspect the program\n{error}")
        });
        search.found.push(Found { origin: format!("{origin}, relocatable"), object });
    }
    match &search.found[..] {
        [] => Err("it holds no HIP device code".into()),
        [Found { object: Err(error), .. }] => Err(error.clone().into()),
        _ => Ok(search.found),
    }
}

fn open(path: &Path) -> Result<ReadCache<File>> {
    match path.metadata()? {
        metadata if metadata.is_dir() => Err("it is a folder".into()),
        metadata if !metadata.is_file() => Err("it is not a plain file".into()),
        _ => Ok(ReadCache::new(File::open(path)?)),
    }
}

/// What `-fgpu-rdc` leaves is bitcode, which has kernels only once it is linked.
fn link(path: &Path) -> Result<CodeObject> {
    let folder = tempfile::tempdir()?;
    let (mut hipcc, output) = (Command::new(sibling("hipcc")?), folder.path().join("linked"));
    output_of(hipcc.args(["--genco", "-o"]).arg(&output).arg(std::path::absolute(path)?))?;
    Ok(CodeObject::parse(&std::fs::read(output)?)?)
}

impl Search {
    fn archive(&mut self, path: &Path, data: &ReadCache<File>) -> Result<()> {
        for member in ArchiveFile::parse(data)?.members() {
            let member = member?;
            let (name, (offset, size)) = (OsStr::from_bytes(member.name()), member.file_range());
            let origin = format!("{}({})", path.display(), name.display());
            let searched = match member.is_thin() {
                true => open(&path.with_file_name("").join(name))
                    .and_then(|data| self.file(&origin, &data)),
                false => self.file(&origin, data.range(offset, size)),
            };
            if let Err(error) = searched {
                self.found.push(Found { origin, object: Err(error.to_string()) });
            }
        }
        Ok(())
    }

    fn file<'a>(&mut self, origin: &str, data: impl ReadRef<'a>) -> Result<()> {
        match data.read_bytes_at(0, 4).unwrap_or_default() {
            b"\x7fELF" => self.elf(origin, data),
            b"__CL" | b"CCOB" => {
                let object = CodeObject::parse_with(|at, size| data.read_bytes_at(at, size).ok())?;
                self.found.push(Found { origin: origin.into(), object: Ok(object) });
                Ok(())
            }
            b"BC\xc0\xde" => Err("it is LLVM bitcode, as -flto gives; inspect the program".into()),
            _ => {
                Err("it is not an executable, shared library, object, archive or code object"
                    .into())
            }
        }
    }

    fn elf<'a>(&mut self, origin: &str, data: impl ReadRef<'a>) -> Result<()> {
        let file = ElfFile64::<Endianness, _>::parse(data)
            .map_err(|error| format!("it is damaged, or not a 64-bit ELF file: {error}"))?;
        let has = |name| file.section_by_name(name).is_some();
        let machine = file.elf_header().e_machine(file.endian());
        if let Some(section) = file.section_by_name(".hip_fatbin") {
            self.bundles(
                origin,
                section.data().map_err(|error| format!("it is damaged: {error}"))?,
            );
        } else if has(".llvm.offloading") && file.kind() == ObjectKind::Relocatable {
            self.has_relocatable_code = true;
        } else if machine == elf::EM_AMDGPU {
            return Err(format!("it is machine code for an AMD GPU; {REBUILD}").into());
        } else if machine == elf::EM_CUDA || has(".nv_fatbin") {
            return Err(format!("it holds CUDA's device code; {REBUILD}").into());
        }
        Ok(())
    }

    /// The linker puts each source's bundle after the last, with zeroes between.
    fn bundles(&mut self, origin: &str, mut section: &[u8]) {
        while !section.is_empty() {
            let end = Cell::new(1);
            let object = CodeObject::parse_with(|at, size| {
                let bytes = section.get(at as usize..)?.get(..size as usize)?;
                end.set(end.get().max((at + size) as usize));
                Some(bytes)
            });
            let object = object.map_err(|error| error.to_string());
            self.found.push(Found { origin: origin.into(), object });
            let rest = &section[end.get()..];
            section = memchr::memmem::find(rest, BUNDLE).map_or(&[], |next| &rest[next..]);
        }
    }
}
