//! Objects, archives and shared libraries.

use crate::{Project, assert_has, stage};
use std::fs;

#[test]
fn sources_objects_and_archives_mix_and_the_first_archive_wins() {
    let project = Project::new();
    project.write_value("one.cpp", "first", "1");
    project.write_value("two.hip", "second", "2");
    project.run("hipcc -c one.cpp -o one.suffix");
    project.write("other.c", "int first(void) { int class = 9; return class; }");
    project.run("hipcc -c other.c -std=c++17");
    project.run("ar rcs libone.a one.suffix");
    project.run("ar rcs libother.a other.o");
    project.run("hipcc -c two.hip -flto");
    project.run("hipcc -flto two.o pair.c -L. -lone libother.a -o program");
    assert_eq!(project.run("program"), "1 2\n");
    project.write("inputs", "pair.c libother.a -L . -l one two.o");
    project.run("hipcc -flto @inputs");
    assert_eq!(project.run("a.out"), "9 2\n");

    let mut loader = project.command("ldd a.out");
    assert_has(&project.succeeds(&mut loader), &[stage().join("lib").to_str().unwrap()]);
    fs::create_dir(project.path("other")).unwrap();
    let library = "libamdhip64.so.6";
    std::os::unix::fs::symlink(
        stage().join("lib").join(library),
        project.path("other").join(library),
    )
    .unwrap();
    assert_has(&project.succeeds(loader.env("LD_LIBRARY_PATH", "other")), &["other/libamdhip64"]);
}

#[test]
fn relocatable_device_code_is_noticed_without_the_flag() {
    let project = Project::new();
    project.run("hipcc -fgpu-rdc -c triple.hip");
    // One source twice: each object has its own static kernel and variable of the same name.
    project.run("hipcc -fgpu-rdc -c value.hip -DNAME=first -DVALUE=triple(5) -o first.o -flto");
    project.run("hipcc -fgpu-rdc -c value.hip -DNAME=second -DVALUE=triple(6) -o second.o -O0 -g");
    project.run("hipcc -c pair.c -flto");
    project.run("ar rcs libparts.a second.o triple.o");
    project.run("ar rcsT libthin.a second.o triple.o");
    project.run("hipcc -r first.o second.o -o partial.o");
    project.run("hipcc -r -fgpu-rdc --hip-link first.o second.o triple.o -o finished.o");
    for inputs in [
        "first.o second.o triple.o",
        "first.o -L. -lparts libparts.a -Wl,--gc-sections",
        "first.o -Wl,--whole-archive,libthin.a,--no-whole-archive",
        "partial.o triple.o",
        "finished.o",
    ] {
        project.run(&format!("hipcc -flto pair.o {inputs} -o program"));
        assert_eq!(project.run("program"), "15 18\n", "{inputs}");
    }
    assert_has(&project.error_of("hipcc -flto pair.o first.o second.o"), &["triple"]);
}

#[test]
fn each_relocatable_file_has_its_own_const_symbols() {
    let project = Project::new();
    project.run("hipcc -fgpu-rdc -c const_symbols.hip -DNAME=first -DVALUE=1 -o first.o");
    project.run("hipcc -fgpu-rdc -c const_symbols.hip -DNAME=second -DVALUE=2 -o second.o");
    project.run("hipcc pair.c first.o second.o");
    assert_eq!(project.run("a.out"), "11 22\n");
    project.run("hipcc --genco const_symbols.hip -DNAME=first -DVALUE=1 -o module");
    let module = crate::text(fs::read(project.path("module")).unwrap());
    assert!(module.contains("tens") && !module.contains("for_the_host"));
}

#[test]
fn every_public_header_links_from_two_files() {
    let project = Project::new();
    let headers = fs::read_dir(stage().join("include/hip")).unwrap().map(Result::unwrap);
    let headers = headers.filter(|entry| entry.path().is_file());
    let includes: String =
        headers.map(|entry| format!("#include <hip/{}>\n", entry.file_name().display())).collect();
    project.write("all.hip", &format!("{includes}#include \"first.hip\"\n"));
    project.write("again.hip", &format!("{includes}#include \"second.hip\"\n"));
    project.write_value("first.hip", "first", "1");
    project.write_value("second.hip", "second", "2");
    project.run("hipcc -fgpu-rdc all.hip again.hip pair.c -o program");
    assert_eq!(project.run("program"), "1 2\n");
}

#[test]
fn kernel_libraries_are_opened_closed_and_opened_again() {
    let project = Project::new();
    project.write_value("one.hip", "value", "1");
    project.write_value("two.hip", "value", "triple(2)");
    project.run("hipcc -shared -fPIC one.hip -o libone.so");
    project.run("hipcc -shared -fPIC -fgpu-rdc two.hip triple.hip -o libtwo.so");
    // The program itself knows nothing of HIP.
    project.run("clang-22 open_libraries.c -o program");
    assert_eq!(project.run("program"), "1 6 12; 1 6 12; 1 6 12; \n");
}

#[test]
fn the_c_headers_compile_as_c_without_warnings() {
    let project = Project::new();
    let headers = ["hip_runtime_api", "hip_complex", "hip_vector_types", "hiprtc"];
    let includes = headers.map(|name| format!("#include <hip/{name}.h>\n")).concat();
    let body = "int main(void) {\n  hipFloatComplex i = make_hipFloatComplex(0, 1);\n  \
                return hipCrealf(hipCmulf(i, i)) == -1 && make_int2(1, 2).y == 2 ? hipSuccess : 1;\n}\n";
    project.write("headers.c", &(includes + body));
    for compiler in ["gcc", "clang-22"] {
        // With -I and not -isystem, which would hide the warnings.
        let line = format!("{compiler} -std=c99 -Wall -Wextra -pedantic -Werror headers.c -lm -I");
        project.succeeds(project.command(&line).arg(stage().join("include")));
        project.run("a.out");
    }
}
