//! Unpacks the tree that this program carries, the first time, and runs the real program in it.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs};

const TREE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/tree.tar.gz"));
/// Each build has its own folder: programs that an earlier one linked still need its library.
const NAME: &str = concat!("rosehip/", env!("CARGO_PKG_VERSION"), "-", env!("TREE_HASH"));

pub fn launch(program: &str) -> ExitCode {
    let error = match find_or_unpack() {
        Ok(tree) => {
            Command::new(tree.join("bin").join(program)).args(env::args_os().skip(1)).exec()
        }
        Err(error) => error,
    };
    eprintln!("{program}: error: {error}");
    ExitCode::FAILURE
}

/// The tree goes beside cargo's `bin`, or in the user's own folder when that is read-only.
fn find_or_unpack() -> io::Result<PathBuf> {
    let beside = env::current_exe()?.ancestors().nth(2).map(|root| root.join("lib"));
    let own = env::home_dir().map(|home| home.join(".local/lib"));
    let trees: Vec<_> = beside.into_iter().chain(own).map(|folder| folder.join(NAME)).collect();
    if let Some(tree) = trees.iter().find(|tree| tree.exists()) {
        return Ok(tree.clone());
    }
    let mut problems = Vec::new();
    for tree in trees {
        match unpack(&tree) {
            Ok(()) => return Ok(tree),
            Err(error) => problems.push(format!("cannot unpack into {}: {error}", tree.display())),
        }
    }
    Err(io::Error::other(problems.join("; ")))
}

/// A parallel make starts several of these at once, so the tree appears whole or not at all.
fn unpack(tree: &Path) -> io::Result<()> {
    let partial = tree.with_added_extension(std::process::id().to_string());
    fs::create_dir_all(&partial)?;
    let result = extract(&partial).and_then(|()| fs::rename(&partial, tree));
    if result.is_err() {
        fs::remove_dir_all(partial)?;
    }
    if tree.exists() { Ok(()) } else { result }
}

fn extract(folder: &Path) -> io::Result<()> {
    let mut tar =
        Command::new("tar").arg("-xz").current_dir(folder).stdin(Stdio::piped()).spawn()?;
    tar.stdin.take().expect("it is piped").write_all(TREE)?;
    if tar.wait()?.success() { Ok(()) } else { Err(io::Error::other("tar failed")) }
}
