//! Checks the way from a source to a running program.

use super::{Findings, Status};
use crate::Result;
use crate::child::{output_of, sibling};
use std::path::{Path, PathBuf};
use std::process::Command;

const PROGRAM: &str = include_str!("program.hip");

impl Findings {
    pub(super) fn check_toolchain(&mut self, has_working_device: bool) {
        let Some(hipcc) = sibling("hipcc").ok().filter(|it| it.exists()) else {
            let detail = "it is not beside this program, so the toolchain was not checked";
            return self.add(Status::Note, "hipcc", detail, None);
        };
        if !self.judge("clang", clang_version(), None) {
            return;
        }
        self.check_path(&hipcc);
        let folder = tempfile::tempdir();
        let built = folder.as_ref().map_err(|error| error.to_string().into()).and_then(|folder| {
            let (source, program) = (folder.path().join("check.hip"), folder.path().join("check"));
            std::fs::write(&source, PROGRAM)?;
            output_of(Command::new(&hipcc).arg(source).arg("-o").arg(&program))?;
            Ok(program)
        });
        let program = match built {
            Ok(program) => program,
            Err(error) => return self.note_failed_build(error),
        };
        self.add(Status::Ok, "hipcc", format!("{} built a program", hipcc.display()), None);
        let remedy = "take other HIP runtimes out of LD_LIBRARY_PATH and LD_PRELOAD";
        if self.judge("runtime", own_runtime(&program, &hipcc), Some(remedy)) && has_working_device
        {
            let ran = output_of(&mut Command::new(program)).map(|_| "it ran on device 0".into());
            self.judge("that program", ran, Some("run it again with ROSEHIP_LOG=debug"));
        }
    }

    fn note_failed_build(&mut self, error: Box<dyn std::error::Error>) {
        let error = error.to_string();
        // hipcc's own errors name their remedy. clang's mean that what it relies on is missing.
        let remedy = (!error.starts_with("hipcc: error: ")).then_some(
            "check the HIPCC_ variables, and install the C++ library's headers and a linker (on \
             Debian: sudo apt-get install g++)",
        );
        let first_lines: Vec<_> = error.lines().take(12).collect();
        self.add(Status::Problem, "hipcc", first_lines.join("\n"), remedy);
    }

    fn check_path(&mut self, hipcc: &Path) {
        let folder = hipcc.with_file_name("");
        let remedy = format!("put {} first on PATH", folder.display());
        // After `cargo install`, what is on PATH is a launcher, so only its answer can tell.
        match output_of(Command::new("hipcc").arg("--version")) {
            Ok(version) if version.contains("Rosehip") => {}
            Ok(_) => self.add(Status::Note, "PATH", "its hipcc is not Rosehip's", Some(&remedy)),
            Err(_) => self.add(Status::Note, "PATH", "it has no working hipcc", Some(&remedy)),
        }
    }
}

fn clang_version() -> Result<String> {
    let clang = hipcc_wrapper::find_clang()?;
    let version = output_of(Command::new(&clang).arg("--version")).map_err(|error| {
        format!("{} does not run; install clang 22 again: {error}", clang.display())
    })?;
    let found = format!("{}, {}", clang.display(), version.lines().next().unwrap_or_default());
    match version.contains("clang version 22.") {
        true => Ok(found),
        false => Err(format!("{found}, is not clang 22; set ROSEHIP_CLANG to one that is").into()),
    }
}

/// A program finds `libamdhip64.so.6` by name, so ROCm's can come first.
fn own_runtime(program: &Path, hipcc: &Path) -> Result<String> {
    let printed = output_of(Command::new(program).arg("no-kernel"))?;
    let loaded = printed.lines().find_map(|line| line.strip_prefix("runtime: "));
    let loaded = PathBuf::from(loaded.ok_or("the program has no HIP runtime")?).canonicalize()?;
    let own = hipcc.with_file_name("../lib/libamdhip64.so.6").canonicalize()?;
    match loaded == own {
        true => Ok(own.display().to_string()),
        false => Err(format!("programs load {}, not {}", loaded.display(), own.display()).into()),
    }
}
