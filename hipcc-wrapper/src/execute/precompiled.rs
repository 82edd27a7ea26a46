//! A small cache of the precompiled prelude.
//!
//! Programs count on the standard headers that ROCm's compiler includes for them, and parsing
//! those is most of the time that a small source takes.

use super::process::Launcher;
use crate::plan::{Command, PRELUDE, Prelude};
use std::fs::{self, File};
use std::hash::Hash;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use xxhash_rust::xxh3::Xxh3;

/// Two for each set of flags, of about 8 MB each.
const MAX_FILES: usize = 24;

/// The prelude for the device pass and for the host pass.
pub struct Precompiled([PathBuf; 2]);

impl Precompiled {
    /// Builds what the cache lacks. Any failure just means that the passes parse the prelude.
    pub fn obtain(prelude: &Prelude, launcher: &Launcher) -> Option<Self> {
        // The device compiler's file stands for this installation, and so for its headers.
        let tools = [&launcher.clang, &launcher.device_compiler]
            .map(|path| path.metadata().ok().map(|it| (it.ino(), it.ctime(), it.ctime_nsec())));
        let search_paths = ["CPATH", "CPLUS_INCLUDE_PATH"].map(std::env::var_os);
        let files = prelude.commands.each_ref().map(|command| {
            let mut hasher = Xxh3::new();
            (&command.arguments, &prelude.relative_to, &tools, &search_paths).hash(&mut hasher);
            prelude.folder.join(format!("{:032x}.pch", hasher.digest128()))
        });
        let is_kept = |path| File::open(path).and_then(|it| it.set_times(used_now())).is_ok();
        if !files.iter().all(is_kept) {
            fs::create_dir_all(&prelude.folder).ok()?;
            // clang writes under another name and then renames, so builds can share the folder.
            let builds = [0, 1].map(|side| {
                launcher.start(prelude.commands[side].clone().push("-o").push(&files[side]), None)
            });
            for build in builds {
                let outcome = build.ok()?.wait();
                outcome.result.ok()?;
            }
            keep_newest(&prelude.folder);
        }
        Some(Self(files))
    }

    pub fn for_device(&self, command: &Command) -> Command {
        using(command, &self.0[0])
    }

    pub fn for_host(&self, command: &Command) -> Command {
        using(command, &self.0[1])
    }

    pub fn discard(self) {
        for file in self.0 {
            // Another build may have removed it.
            let _ = fs::remove_file(file);
        }
    }
}

fn using(command: &Command, file: &Path) -> Command {
    let mut command = command.clone();
    if let Some(at) = command.arguments.windows(2).position(|pair| pair == PRELUDE) {
        let words =
            ["-Xclang=-fmodules-validate-system-headers", "-Xclang=-include-pch", "-Xclang"];
        command
            .arguments
            .splice(at..at + 2, words.map(Into::into).into_iter().chain([file.into()]));
    }
    command
}

fn used_now() -> fs::FileTimes {
    fs::FileTimes::new().set_accessed(SystemTime::now())
}

fn keep_newest(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<_> =
        entries.filter_map(|it| Some((it.metadata().ok()?.accessed().ok()?, it.path()))).collect();
    files.sort();
    for (_, path) in files.into_iter().rev().skip(MAX_FILES) {
        // Another build may have removed it.
        let _ = fs::remove_file(path);
    }
}
