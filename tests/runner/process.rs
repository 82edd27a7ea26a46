//! Child processes with a time limit, and running several at once.

use crate::Result;
use std::fs::File;
use std::io::{Read, Seek};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use wait_timeout::ChildExt;

/// The most output that is kept of one process.
const MAX_OUTPUT_BYTES: u64 = 64 << 20;
/// What `suite.h` prints before each case.
const CASE_START: &[u8] = b"\n@@ start ";

pub struct Finished {
    /// Standard output and standard error, in the order of writing.
    pub output: String,
    /// How the process ended, unless that was with status 0.
    pub fault: Option<String>,
}

impl Finished {
    /// The output if all went well, or else a failure's text.
    pub fn checked(self) -> std::result::Result<String, String> {
        match self.fault {
            None => Ok(self.output),
            Some(fault) => Err(format!("{}\n({fault})", self.output.trim_end())),
        }
    }
}

pub fn run(command: &mut Command, limit: Duration) -> Finished {
    try_run(command, limit).unwrap_or_else(|error| Finished {
        output: String::new(),
        fault: Some(format!("cannot run {}: {error}", command.get_program().display())),
    })
}

fn try_run(command: &mut Command, limit: Duration) -> Result<Finished> {
    // A file, unlike a pipe, cannot fill up or be held open by a grandchild.
    let mut log: File = tempfile::tempfile()?;
    command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
    let mut child = command.spawn()?;
    let fault = match wait(&mut child, &log, limit)? {
        Some(status) => (!status.success()).then(|| status.to_string()),
        None => {
            child.kill()?;
            child.wait()?;
            Some(format!("timed out after {} s", limit.as_secs()))
        }
    };
    let mut output = Vec::new();
    log.rewind()?;
    log.take(MAX_OUTPUT_BYTES).read_to_end(&mut output)?;
    Ok(Finished { output: String::from_utf8_lossy(&output).into(), fault })
}

/// The limit starts again with each case, so it does not depend on how many share a process.
fn wait(child: &mut Child, log: &File, limit: Duration) -> Result<Option<ExitStatus>> {
    let (mut since, mut seen) = (Instant::now(), 0);
    while since.elapsed() < limit {
        if let Some(status) = child.wait_timeout(limit / 20)? {
            return Ok(Some(status));
        }
        let mut news =
            vec![0; log.metadata()?.len().min(MAX_OUTPUT_BYTES).saturating_sub(seen) as _];
        seen += log.read_at(&mut news, seen)? as u64;
        if memchr::memmem::find(&news, CASE_START).is_some() {
            since = Instant::now();
        }
    }
    Ok(None)
}

pub fn is_installed(tool: &str) -> bool {
    Command::new(tool).arg("--version").output().is_ok()
}

/// The results keep the order of the items.
pub fn parallel_map<'a, T: Sync, R: Send>(
    items: &'a [T],
    jobs: usize,
    work: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
    let queue = Mutex::new(items.iter().zip(&mut results));
    let next = || queue.lock().expect("taking an item cannot panic").next();
    std::thread::scope(|scope| {
        for _ in 0..jobs.min(items.len()) {
            scope.spawn(|| {
                while let Some((item, result)) = next() {
                    *result = Some(work(item));
                }
            });
        }
    });
    results.into_iter().flatten().collect()
}

/// Every file under a folder, in order of name. A missing folder has none.
pub fn files_under(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.map(walkdir::DirEntry::into_path).filter(|path| path.is_file())
}

pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    std::fs::create_dir_all(path.parent().ok_or("a file needs a folder")?)?;
    Ok(std::fs::write(path, contents)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fault_of(script: &str) -> Option<String> {
        run(Command::new("sh").args(["-c", script]), Duration::from_secs(1)).fault
    }

    #[test]
    fn each_case_has_the_whole_limit_and_no_more() {
        assert_eq!(
            fault_of(r"for n in 1 2 3 4 5 6; do printf '\n@@ start a'; sleep 0.2; done"),
            None
        );
        assert_eq!(
            fault_of(r"printf '\n@@ start a'; exec sleep 20").unwrap(),
            "timed out after 1 s"
        );
    }
}
