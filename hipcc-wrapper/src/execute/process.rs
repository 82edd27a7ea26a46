//! Starts clang and the device compiler, with no shell between.

use super::Scratch;
use crate::error::{Error, Result};
use crate::plan::{Command, HANDOVER_DESCRIPTOR, Tool};
use crate::response_file::join_words;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, PipeReader, Read, Seek, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::Child;

/// Longer command lines go through a response file: Linux takes 128 KiB in one argument.
const MAX_COMMAND_BYTES: usize = 100_000;
/// The dynamic loader's status when a library is missing.
const CANNOT_LOAD: i32 = 127;

pub struct Launcher<'a> {
    pub clang: PathBuf,
    pub device_compiler: PathBuf,
    pub scratch: &'a Scratch,
    pub verbose: bool,
}

pub struct Outcome {
    /// What the tool wrote to stderr.
    pub messages: Vec<u8>,
    pub result: Result<()>,
}

impl Outcome {
    pub fn report(self) -> Result<()> {
        crate::output::report(&self.messages);
        self.result
    }
}

/// A tool at work. Dropping it ends the tool.
pub struct Running {
    child: Child,
    tool: Tool,
    program: PathBuf,
    /// A file and not a pipe, which would fill while the driver waits for another tool.
    messages: File,
}

impl Launcher<'_> {
    fn program(&self, tool: Tool) -> &Path {
        match tool {
            Tool::Clang => &self.clang,
            Tool::DeviceCompiler => &self.device_compiler,
        }
    }

    pub fn describe(&self, command: &Command) {
        let program = OsString::from(self.program(command.tool));
        let mut line = join_words([&program].into_iter().chain(&command.arguments));
        line.push(b'\n');
        crate::output::report(&line);
    }

    pub fn start(&self, command: &Command, handover: Option<PipeReader>) -> Result<Running> {
        if self.verbose {
            self.describe(command);
        }
        let program = self.program(command.tool);
        self.spawn(command, handover).map_err(Error::io("start", program))
    }

    fn spawn(&self, command: &Command, handover: Option<PipeReader>) -> io::Result<Running> {
        let program = self.program(command.tool);
        let mut process = std::process::Command::new(program);
        let bytes: usize = command.arguments.iter().map(|word| word.len() + 1).sum();
        if command.tool == Tool::Clang && bytes > MAX_COMMAND_BYTES {
            let (mut file, path) = tempfile::NamedTempFile::new_in(self.scratch.path())?.keep()?;
            file.write_all(&join_words(&command.arguments))?;
            process.arg(OsString::from_iter(["@".as_ref(), path.as_os_str()]));
        } else {
            process.args(&command.arguments);
        }
        let messages = tempfile::tempfile_in(self.scratch.path())?;
        // A ccache that poses as clang cannot see the device code in the pipe.
        process.stderr(messages.try_clone()?).env("CCACHE_DISABLE", "1");
        if let Some(input) = self.scratch.standard_input() {
            process.stdin(input);
        }
        let pipe = handover.as_ref().map(AsRawFd::as_raw_fd);
        // SAFETY: `prepare_child` makes only async-signal-safe calls, and `handover` is open until
        // the child has started.
        unsafe { process.pre_exec(move || prepare_child(pipe)) };
        let child = process.spawn()?;
        Ok(Running { child, tool: command.tool, program: program.into(), messages })
    }
}

fn prepare_child(pipe: Option<i32>) -> io::Result<()> {
    // SAFETY: these calls take plain numbers, and touch no memory of the process.
    let failed = unsafe {
        // Left alone, a host pass would finish an object with no device code in it.
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM) < 0
            || pipe.is_some_and(|pipe| {
                libc::dup2(pipe, HANDOVER_DESCRIPTOR) < 0
                    || libc::fcntl(HANDOVER_DESCRIPTOR, libc::F_SETFD, 0) < 0
            })
    };
    if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
}

impl Running {
    pub fn wait(mut self) -> Outcome {
        let mut messages = Vec::new();
        let status = self.child.wait().and_then(|status| {
            self.messages.rewind()?;
            self.messages.read_to_end(&mut messages)?;
            Ok(status)
        });
        let result =
            status.map_err(Error::io("wait for", &self.program)).and_then(|status| {
                match (status.code(), status.signal()) {
                    (Some(0), _) => Ok(()),
                    (Some(CANNOT_LOAD), _) if self.tool == Tool::DeviceCompiler => {
                        Err(Error::NoLlvm)
                    }
                    (_, Some(signal)) => Err(Error::Crashed(self.program.clone(), signal)),
                    _ => Err(Error::Reported),
                }
            });
        Outcome { messages, result }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            // SAFETY: the child has not been waited for, so the id is still its own. Unlike
            // SIGKILL, this signal lets clang remove its half-written output.
            unsafe { libc::kill(self.child.id() as libc::pid_t, libc::SIGTERM) };
            let _ = self.child.wait();
        }
    }
}
