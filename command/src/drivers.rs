//! Finds out what becomes of each driver that the OpenCL loader is told of. The loader itself skips
//! a broken one in silence.

use crate::{Result, child};
use serde::Serialize;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

const SYSTEM_FOLDER: &str = "/etc/OpenCL/vendors";
/// A file holds one path.
const MAX_FILE_BYTES: u64 = 4096;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Works,
    /// Nothing is wrong unless the user expects a device of it.
    Idle,
    Broken,
}

#[derive(Serialize)]
pub struct Driver {
    /// The `.icd` file, or the setting, that names it.
    pub source: String,
    pub state: State,
    pub detail: String,
    pub remedy: Option<String>,
}

struct Verdict(State, String, Option<String>);

fn broken(detail: impl ToString, remedy: &str) -> Verdict {
    Verdict(State::Broken, detail.to_string(), Some(remedy.into()))
}

fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|it| !it.is_empty())
}

pub fn examine() -> Vec<Driver> {
    let folder = variable("OPENCL_VENDOR_PATH").map_or(SYSTEM_FOLDER.into(), PathBuf::from);
    let mut verdicts = match variable("OCL_ICD_VENDORS").map(PathBuf::from) {
        None => of_folder(&folder),
        Some(path) if path.is_dir() => of_folder(&path),
        // The loader looks for a bare name in its own folder first.
        Some(path) if is_listed(&path) => {
            let is_bare = path.parent() == Some(Path::new("")) && folder.join(&path).exists();
            let file = if is_bare { folder.join(path) } else { path };
            vec![(file.display().to_string(), of_file(&file))]
        }
        Some(path) if path.exists() || path.to_string_lossy().contains(".so") => {
            vec![("OCL_ICD_VENDORS".into(), of_library(path.as_os_str().as_bytes()))]
        }
        Some(path) => {
            let remedy = "set it to a folder of .icd files, or unset it";
            vec![("OCL_ICD_VENDORS".into(), broken(format!("there is no folder {path:?}"), remedy))]
        }
    };
    for library in variable("OCL_ICD_FILENAMES").iter().flat_map(std::env::split_paths) {
        verdicts.push(("OCL_ICD_FILENAMES".into(), of_library(library.as_os_str().as_bytes())));
    }
    let driver =
        |(source, Verdict(state, detail, remedy))| Driver { source, state, detail, remedy };
    verdicts.into_iter().map(driver).collect()
}

fn is_listed(file: &Path) -> bool {
    file.extension().is_some_and(|it| it == "icd")
}

fn of_folder(folder: &Path) -> Vec<(String, Verdict)> {
    let mut files: Vec<_> = match fs::read_dir(folder) {
        Ok(entries) => entries.flatten().map(|it| it.path()).collect(),
        Err(_) if !folder.exists() => Vec::new(),
        Err(error) => {
            let verdict = broken(format!("it cannot be read: {error}"), "let everyone read it");
            return vec![(folder.display().to_string(), verdict)];
        }
    };
    files.sort();
    let verdict = |file: &PathBuf| match file.file_name()?.to_string_lossy().to_lowercase() {
        _ if is_listed(file) => Some(of_file(file)),
        name if name.contains(".icd") => {
            let detail = "the loader reads only names that end with .icd, in lower case";
            Some(Verdict(State::Idle, detail.into(), Some("rename it, if it is wanted".into())))
        }
        _ => None,
    };
    files.iter().filter_map(|it| Some((it.display().to_string(), verdict(it)?))).collect()
}

fn of_file(file: &Path) -> Verdict {
    let mut contents = Vec::new();
    let read = fs::metadata(file).and_then(|metadata| match metadata.is_file() {
        true => File::open(file)?.take(MAX_FILE_BYTES).read_to_end(&mut contents),
        false => Err(std::io::Error::other("it is not a plain file")),
    });
    match read {
        Ok(_) => of_library(&contents),
        Err(error) => broken(format!("it cannot be read: {error}"), "reinstall it, or delete it"),
    }
}

/// Loaders differ in what they forgive, so the real one is asked, with this driver alone.
fn of_library(contents: &[u8]) -> Verdict {
    let ask = || -> Result<_> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("only.icd"), contents)?;
        Ok(child::survey(|command| {
            let steering = std::env::vars_os().map(|it| it.0).filter(|name| {
                ["ROSEHIP_", "HIP_", "OCL_ICD_FILENAMES"]
                    .iter()
                    .any(|prefix| name.as_bytes().starts_with(prefix.as_bytes()))
            });
            steering.for_each(|name| _ = command.env_remove(name));
            // Khronos's loader needs the slash that `join` adds.
            command.env("OCL_ICD_VENDORS", folder.path().join(""));
            command.env("ROSEHIP_BACKEND", "opencl");
        }))
    };
    match ask() {
        Err(error) => broken(format!("it cannot be tried: {error}"), "make TMPDIR writable"),
        Ok(Err(error)) => broken(format!("as it starts, {error}"), "reinstall it, or remove it"),
        Ok(Ok(found)) if found.devices.is_empty() => explain(contents),
        Ok(Ok(found)) => {
            let names: Vec<_> = found.devices.iter().map(|it| &*it.name).collect();
            Verdict(State::Works, format!("it offers {}", names.join(", ")), None)
        }
    }
}

/// For a driver that gave no device, and did not crash.
fn explain(contents: &[u8]) -> Verdict {
    let name = contents.strip_suffix(b"\n").unwrap_or(contents);
    if let Some(flaw) = flaw_of(name) {
        let remedy = "write just the library's path, as one line of UTF-8 with a Unix line end";
        return broken(flaw, remedy);
    }
    let name = OsStr::from_bytes(name);
    // SAFETY: the loader would run the same initialisers, and in the probe it did.
    let library = match unsafe { libloading::Library::new(name) } {
        Ok(library) => std::mem::ManuallyDrop::new(library),
        Err(error) => {
            let remedy = "correct the path, install what is missing, or remove the entry";
            return broken(format!("its library does not load: {error}"), remedy);
        }
    };
    // SAFETY: the symbol is not used.
    if unsafe { library.get::<*const ()>(b"clGetExtensionFunctionAddress\0") }.is_err() {
        let detail = format!("{} is not an OpenCL driver", name.display());
        return broken(detail, "correct the path, or remove the entry");
    }
    let remedy = "if you have such a GPU, check that its kernel module is loaded, that you may open \
                  /dev/nvidia* or /dev/dri/render*, and that a container is given the device";
    let detail = format!("{} loads, but offers no usable device", name.display());
    Verdict(State::Idle, detail, Some(remedy.into()))
}

fn flaw_of(name: &[u8]) -> Option<&'static str> {
    Some(match name {
        _ if name.trim_ascii().is_empty() => "it is empty",
        _ if name.contains(&0) => "it is UTF-16, or not text",
        [0xef, 0xbb, 0xbf, ..] => "it starts with a byte order mark",
        _ if name.contains(&b'\r') => "it has a carriage return, as in a Windows line end",
        _ if name.contains(&b'\n') => "it has more than one line",
        _ if name.trim_ascii() != name => "it has blanks around the path",
        [b'"' | b'\'', ..] => "it has quotes around the path",
        _ => return None,
    })
}
