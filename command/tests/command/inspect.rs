use crate::{Folder, assert_has, ends_with, json};
use serde_json::{Value, json};

fn with_objects(flags: &str) -> Folder {
    let folder = Folder::new();
    folder.write("kernels.hip", include_str!("kernels.hip"));
    folder.run(&format!("hipcc -c -fPIC -DKIND=first kernels.hip -o first.o {flags}"));
    folder
}

fn kernels_of(folder: &Folder, file: &str) -> Vec<String> {
    let listing = json(0, folder.command("rosehip inspect").arg(file));
    let units = listing["code_objects"].as_array().unwrap().iter();
    let kernels = units.flat_map(|unit| unit["kernels"].as_array().unwrap());
    kernels.map(|kernel| kernel["name"].as_str().unwrap().into()).collect()
}

const FIRST: &str = "void first::scale<float>(float*, char, double)";
const SECOND: &str = "void second::scale<float>(float*, char, double)";

#[test]
fn every_kind_of_binary_is_listed() {
    let folder = with_objects("");
    folder.write("main.c", "int main(void) { return 0; }");
    folder.run("hipcc -c -fPIC -DKIND=second kernels.hip -o second.o");
    folder.run("hipcc -c main.c");
    folder.run("hipcc -s main.o first.o second.o -o program");
    folder.run("hipcc -shared first.o second.o -o library.so");
    folder.run("ar rc whole.a first.o main.o second.o");
    folder.run("ar rcT thin.a first.o main.o second.o");
    for file in ["program", "library.so", "whole.a", "thin.a"] {
        assert_eq!(kernels_of(&folder, file), [FIRST, SECOND], "{file}");
    }
    folder.run("objcopy -O binary --only-section=.hip_fatbin first.o code.hipfb");
    assert_eq!(kernels_of(&folder, "code.hipfb"), [FIRST]);

    let unit = &json(0, &mut folder.command("rosehip inspect first.o"))["code_objects"][0];
    let arguments = unit["kernels"][0]["arguments"].as_array().unwrap();
    assert_eq!(Vec::from_iter(arguments.iter().map(|it| &it["offset"])), [0, 8, 16]);
    let facts = |it: &Value| json!([it["name"], it["size"], it["constant"]]);
    let variables: Value = unit["variables"].as_array().unwrap().iter().map(facts).collect();
    assert_eq!(variables, json!([["first::counter", 4, false], ["first::table", 32, true]]));
    let listed = folder.run("rosehip inspect whole.a --kernel second::");
    assert_has(
        &listed,
        &["whole.a(second.o): 1 kernel", "bytes 0..8, 8..9, 16..24", "128 threads"],
    );
    assert!(!listed.contains("first"), "{listed}");

    folder.write("first.spvasm", folder.run("rosehip inspect first.o --spirv"));
    folder.run("spirv-as --target-env spv1.2 first.spvasm -o first.spv");
    folder.run("spirv-val first.spv");
    folder.write("first.cl", folder.run("rosehip inspect first.o --opencl-c"));
    folder.run("clang-22 -fsyntax-only -cl-std=CL3.0 --target=spirv64 first.cl");
    assert_has(&folder.run("rosehip inspect program --opencl-c --device 0"), &[FIRST, SECOND]);
    let missing = ends_with(1, &mut folder.command("rosehip inspect first.o --spirv --device 99"));
    assert_has(&missing, &["there is no device 99"]);
}

#[test]
fn relocatable_code_is_linked_to_be_listed() {
    let folder = with_objects("-fgpu-rdc");
    folder.run("ar rc library.a first.o");
    assert_eq!(kernels_of(&folder, "first.o"), [FIRST]);
    assert_eq!(kernels_of(&folder, "library.a"), [FIRST]);
}

#[test]
fn anything_else_gets_a_clear_error() {
    let folder = Folder::new();
    let object = std::fs::read("../tests/stored/version1.o").unwrap();
    let magic = memchr::memmem::find(&object, b"ROSEHIP\0").unwrap();
    let mut flipped = object.clone();
    flipped[magic + 100] ^= 1;
    let mut foreign = object.clone();
    foreign[memchr::memmem::find(&object, b"--rosehip").unwrap() + 2] = b'n';
    let files: [(&str, &[u8], &str); 6] = [
        ("empty", b"", "is not an executable"),
        ("source.hip", b"__global__ void kernel() {}", "is not an executable"),
        ("cut.o", &object[..object.len() / 2], "it is damaged"),
        ("cut.a", b"!<arch>\nfirst.o", "the archive is damaged"),
        ("flipped.o", &flipped, "checksum"),
        ("foreign.o", &foreign, "rebuild it with Rosehip's hipcc"),
    ];
    files.iter().for_each(|(name, contents, _)| folder.write(name, contents));
    let others = [
        ("missing", "No such file"),
        (".", "it is a folder"),
        ("/dev/zero", "not a plain file"),
        ("/bin/sh", "holds no HIP device code"),
    ];
    for (name, cause) in files.map(|it| (it.0, it.2)).into_iter().chain(others) {
        let printed = ends_with(1, folder.command("rosehip inspect").arg(name));
        assert_has(&printed, &[&format!("rosehip: error: {name}: "), cause]);
    }
}
