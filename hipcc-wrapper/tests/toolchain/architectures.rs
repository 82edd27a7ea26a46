//! What a program and its kernels learn of the GPU that they were built for.

use crate::{Project, assert_has, text};

#[test]
fn kernels_and_properties_describe_one_machine() {
    let project = Project::new();
    project.write("main.c", "int first(void); int main(void) { return first() < 0; }");
    for (flags, name, version) in [
        ("", "gfx1030/32", "10.3"),
        ("--offload-arch=gfx90a:xnack- --offload-arch=gfx942 -fgpu-rdc", "gfx90a/64", "9.0"),
        ("--offload-arch=gfx90a,gfx1100", "gfx1100/32", "11.0"),
    ] {
        project.run(&format!("hipcc {flags} -DNAME=first identity.hip main.c"));
        let output = project.finish(&mut project.command("a.out"));
        assert_eq!(text(output.stdout), format!("kernel {name}, host {name} {version}; "));
        assert_eq!(text(output.stderr), "");
        assert_has(&project.run("rosehip inspect a.out"), &[&name.replace('/', " with ")]);
    }
}

#[test]
fn the_executable_sets_the_properties_and_a_mix_is_told_once() {
    let project = Project::new();
    project.run("hipcc --offload-arch=gfx90a -DNAME=second identity.hip -c");
    for (flags, warnings) in [("", 1), ("--rosehip-library", 0)] {
        project.run(&format!("hipcc {flags} -shared -fPIC -DNAME=first identity.hip -o libone.so"));
        project.run("hipcc pair.c identity.o ./libone.so");
        let output = project.finish(&mut project.command("a.out"));
        let [printed, messages] = [output.stdout, output.stderr].map(text);
        let kernels = ["kernel gfx1030/32, host gfx90a/64", "kernel gfx90a/64, host gfx90a/64"];
        assert_has(&printed, &[kernels[0], kernels[1], "32 64\n"]);
        assert_eq!(messages.matches("mixes GPU architectures").count(), warnings, "{messages}");
    }
}

#[test]
fn relocatable_code_of_two_widths_does_not_link() {
    let project = Project::new();
    project.run("hipcc -fgpu-rdc --offload-arch=gfx90a -c triple.hip");
    let error = project.error_of("hipcc --genco -fgpu-rdc module.hip triple.o");
    assert_has(&error, &["32 lanes in module.hip", "64 in triple.hip", "--offload-arch"]);
}
