//! The folder for temporary files, which goes away however the driver ends.

use crate::error::{Error, Result};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use std::fs::File;
use std::path::Path;

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn create() -> Result<Self> {
        let folder = tempfile::TempDir::with_prefix("hipcc-")
            .map_err(Error::io("create a temporary folder in", std::env::temp_dir()))?;
        let wanted = [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|it| !is_ignored(*it));
        let mut signals = signal_hook::iterator::Signals::new(wanted)
            .map_err(Error::io("watch for", "signals"))?;
        let path = folder.path().to_owned();
        std::thread::spawn(move || {
            if let Some(signal) = signals.forever().next() {
                // The process is ending, so a failure has no remedy.
                let _ = std::fs::remove_dir_all(path);
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        });
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Both passes read the source, and a pipe can be read only once.
    pub fn keep_standard_input(&self) -> Result<()> {
        File::create(self.path().join("stdin"))
            .and_then(|mut copy| std::io::copy(&mut std::io::stdin(), &mut copy))
            .map(drop)
            .map_err(Error::io("read", "stdin"))
    }

    pub fn standard_input(&self) -> Option<File> {
        File::open(self.path().join("stdin")).ok()
    }
}

/// `nohup` and background jobs start programs with some signals ignored.
fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeroes are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}
