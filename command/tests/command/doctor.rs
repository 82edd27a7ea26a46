use crate::{Folder, assert_has, ends_with, json, staged};
use std::process::Command;

/// Away from hipcc, as in the kit, it checks only the drivers.
fn alone(folder: &Folder) -> Command {
    std::os::unix::fs::symlink(staged("rosehip"), folder.path("link")).unwrap();
    folder.run("cp --dereference link rosehip");
    let mut command = folder.command("rosehip doctor");
    command.env("OCL_ICD_VENDORS", folder.path("vendors"));
    command
}

#[test]
fn a_sound_installation_runs_a_kernel_and_a_program() {
    let printed = Folder::new().run("rosehip doctor");
    assert_has(
        &printed,
        &["a kernel ran", "clang version 22", "it ran on device 0", "All is well"],
    );
}

#[test]
fn no_driver_is_named() {
    let folder = Folder::new();
    let mut doctor = alone(&folder);
    assert_has(&ends_with(1, &mut doctor), &["PROBLEM  OCL_ICD_VENDORS: there is no folder"]);
    folder.write("vendors/readme", "");
    let printed = ends_with(1, &mut doctor);
    assert_has(&printed, &["no driver offers a device", "pocl-opencl-icd", "Found 1 problem."]);
}

#[test]
fn each_broken_icd_file_is_named_with_its_cause() {
    let folder = Folder::new();
    let library = folder.add_good_driver();
    let files = [
        ("bom.icd", format!("\u{feff}{library}\n"), "byte order mark"),
        ("empty.icd", String::new(), "it is empty"),
        ("gone.icd", "/nowhere/libgone.so\n".into(), "/nowhere/libgone.so: cannot open shared"),
        ("other.icd", "libm.so.6\n".into(), "libm.so.6 is not an OpenCL driver"),
        ("upper.ICD", library.clone(), "only names that end with .icd"),
        ("windows.icd", format!("{library}\r\n"), "Windows line end"),
    ];
    files.iter().for_each(|(name, text, _)| folder.write(&format!("vendors/{name}"), text));
    let findings = json(1, &mut alone(&folder));
    let detail = |subject: &str| {
        let mut checks = findings["checks"].as_array().unwrap().iter();
        let check = checks.find(|it| it["subject"].as_str().unwrap().contains(subject));
        check.unwrap()["detail"].as_str().unwrap()
    };
    files.iter().for_each(|(name, _, cause)| assert_has(detail(name), &[cause]));
    assert_has(detail("device 0"), &["a kernel ran"]);
    assert_eq!(findings["problems"], 5);
}

#[test]
fn a_driver_that_crashes_is_named() {
    let folder = Folder::new();
    folder.write("crash.c", "__attribute__((constructor)) void start(void) { __builtin_trap(); }");
    folder.run("clang-22 -shared crash.c -o crash.so");
    folder.write("vendors/crash.icd", folder.path("crash.so").to_str().unwrap());
    assert_has(&ends_with(1, &mut alone(&folder)), &["crash.icd: as it starts, it crashed"]);
}

#[test]
fn no_clang_and_a_wrong_setting_are_named() {
    let folder = Folder::new();
    let mut doctor = folder.command("rosehip doctor");
    doctor.env("ROSEHIP_CLANG", "/nowhere/clang++").env("ROSEHIP_LOWERING", "ptx");
    let clang =
        "PROBLEM  clang: ROSEHIP_CLANG (/nowhere/clang++) is not a program; install clang 22";
    assert_has(&ends_with(1, &mut doctor), &[clang, "ROSEHIP_LOWERING: unknown value `ptx`"]);
    assert_has(&ends_with(1, doctor.env("ROSEHIP_CLANG", "ls")), &["is not clang 22"]);
}

#[test]
fn another_runtime_that_comes_first_is_named() {
    let folder = Folder::new();
    let other = folder.path("libamdhip64.so.6");
    std::fs::copy(staged("../lib/libamdhip64.so.6"), &other).unwrap();
    let printed = ends_with(1, folder.command("rosehip doctor").env("LD_LIBRARY_PATH", "."));
    assert_has(&printed, &[&format!("programs load {}", other.display()), "LD_LIBRARY_PATH"]);
}
