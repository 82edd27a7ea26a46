//! hiprtc's results in the disk cache. An entry is a line of JSON and then the code.

use super::sources::{Compiled, HEADER_FOLDER, Sources};
use super::toolchain::{APPENDED_OPTIONS, Toolchain, Workspace};
use crate::core::cache::Cache;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::hash::Hash;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use xxhash_rust::xxh3::Xxh3;

/// The make rule in which hipcc lists every header that it read.
pub const RULE_FILE: &str = "code.d";
const SETTINGS: [&str; 5] =
    [APPENDED_OPTIONS, "HIP_PLATFORM", "ROSEHIP_CLANG", "CPATH", "CPLUS_INCLUDE_PATH"];

#[derive(Serialize, Deserialize)]
struct Entry {
    /// The headers on disk, which must be unchanged for the entry to count.
    files: Vec<(PathBuf, Stamp)>,
    log: String,
    lowered_names: Vec<String>,
}

#[derive(Hash, PartialEq, Serialize, Deserialize)]
struct Stamp {
    inode: u64,
    size: u64,
    modified: SystemTime,
}

fn stamp(path: &Path) -> Option<Stamp> {
    let file = path.metadata().ok()?;
    Some(Stamp { inode: file.ino(), size: file.len(), modified: file.modified().ok()? })
}

pub fn hash(value: impl Hash) -> u128 {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.digest128()
}

pub fn key(sources: &Sources, options: &[OsString], toolchain: &Toolchain) -> u128 {
    let tools = [&toolchain.hipcc, &toolchain.device_compiler].map(|path| stamp(path));
    hash(("hiprtc", sources, options, tools, SETTINGS.map(std::env::var_os)))
}

pub fn load(cache: &Cache, key: u128) -> Option<Compiled> {
    let bytes = cache.load(key)?;
    let (line, code) = bytes.split_at(bytes.iter().position(|byte| *byte == b'\n')? + 1);
    let Entry { files, log, lowered_names } = serde_json::from_slice(line).ok()?;
    let is_current = files.into_iter().all(|(path, stored)| stamp(&path) == Some(stored));
    is_current.then(|| Compiled { code: code.into(), log, lowered_names })
}

/// Stores nothing unless every header is known, and older than the compilation.
pub fn store(cache: &Cache, key: u128, compiled: &Compiled, workspace: &Workspace) -> Option<()> {
    let rule = std::fs::read_to_string(workspace.path(RULE_FILE)).ok()?;
    let on_disk = prerequisites(&rule)
        .filter(|path| !path.starts_with(HEADER_FOLDER) && !workspace.holds(path));
    let files = on_disk.map(|path| {
        let stamp = stamp(&path).filter(|it| it.modified < workspace.created)?;
        Some((path, stamp))
    });
    let entry = Entry {
        files: files.collect::<Option<_>>()?,
        log: compiled.log.clone(),
        lowered_names: compiled.lowered_names.clone(),
    };
    let line = serde_json::to_vec(&entry).ok()?;
    cache.store(key, &[&line[..], b"\n", &compiled.code].concat());
    Some(())
}

/// hipcc writes one prerequisite a line. The first line has the target and the source.
fn prerequisites(rule: &str) -> impl Iterator<Item = PathBuf> {
    rule.lines().skip(1).map(|line| {
        let name = line.trim_start().trim_end_matches(" \\");
        name.replace("\\ ", " ").replace("\\#", "#").replace("$$", "$").into()
    })
}
