//! Runs other programs, any of which may crash or hang.

use crate::Result;
use rosehip::tooling::Devices;
use std::fs::File;
use std::io::{Read, Seek};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;
use wait_timeout::ChildExt;

const PATIENCE: Duration = Duration::from_secs(120);

/// A program of the tree that this one is in.
pub fn sibling(name: &str) -> Result<PathBuf> {
    Ok(std::env::current_exe()?.with_file_name(name))
}

pub fn probe(arguments: &[&str]) -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("probe").args(arguments);
    Ok(command)
}

/// Gives what it printed. The error is its own message, or how it ended.
pub fn output_of(command: &mut Command) -> Result<String> {
    let scratch = || tempfile::tempfile().map_err(|error| format!("no temporary file: {error}"));
    let (out, messages) = (scratch()?, scratch()?);
    command.stdin(Stdio::null()).stdout(out.try_clone()?).stderr(messages.try_clone()?);
    // A check must not overwrite the user's timeline.
    let mut child = command
        .env_remove("ROSEHIP_TRACE")
        .spawn()
        .map_err(|error| format!("cannot start {}: {error}", command.get_program().display()))?;
    let Some(status) = child.wait_timeout(PATIENCE)? else {
        child.kill()?;
        return Err(format!("it did not end within {} seconds", PATIENCE.as_secs()).into());
    };
    if status.success() {
        return text_of(out);
    }
    let messages = text_of(messages)?;
    let messages = messages.trim().trim_start_matches("rosehip: error: ");
    Err(match status.signal() {
        Some(signal) => format!("it crashed with signal {signal}\n{messages}").trim_end().into(),
        None if messages.is_empty() => format!("it ended with {status}").into(),
        None => messages.into(),
    })
}

fn text_of(mut file: File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

/// What a program would find, in the environment that `prepare` gives it.
pub fn survey(prepare: impl FnOnce(&mut Command)) -> Result<Devices> {
    let mut command = probe(&["devices"])?;
    prepare(&mut command);
    // Drivers and their layers print too.
    let printed = output_of(&mut command)?;
    let answer = printed.lines().find_map(|line| serde_json::from_str(line).ok());
    Ok(answer.ok_or("a driver ended the process")?)
}
