use super::options::{self, Takes};
use super::*;
use crate::response_file::{join_words, split_words};
use crate::toolkit::{Capability, Links};
use std::io::ErrorKind;
use std::os::unix::ffi::OsStringExt;

fn try_read(line: &str) -> Result<Translation> {
    let open = |path: &Path| match path.to_str() {
        Some("é b") => Ok("\u{feff}-I\"my dir\"\r\n--options-file=inner -c\r\n".as_bytes()),
        Some("inner") => Ok("-arch sm_61".as_bytes()),
        Some("loop") => Ok("-optf loop".as_bytes()),
        _ => Err(ErrorKind::NotFound.into()),
    };
    read(split_words(line.as_bytes()).unwrap(), open)
}

fn translated(line: &str) -> String {
    String::from_utf8(join_words(try_read(line).unwrap().words)).unwrap()
}

#[test]
fn options_become_those_of_hipcc() {
    for (line, words) in [
        ("-c a.cu -o=a.o -O3 -m64 -ccbin g++ --threads 0 -t4", "-c a.cu -o a.o -Xarch_host -O3"),
        (
            "-DA=1,B -D 'F(a,b)=a' -DS='\"x,y\"' -DL=1\\\\,2",
            r#"-DA=1 -DB "-DF(a,b)=a" "-DS=\"x,y\"" -DL=1,2"#,
        ),
        (
            "-Ia,b -isystem=c -lm,z -lineinfo -L d",
            "-I a -I b -isystem c -lm -lz -Xarch_device -g -L d",
        ),
        ("a.cpp -x cu -dc --std=c++11", "-x cu a.cpp -c -fgpu-rdc -std=c++14"),
        (
            "-Xcompiler '-Wall -O2' -Xcompiler=-fPIC,-ffast-math",
            "-Wall -Xarch_host -O2 -fPIC -Xarch_host -ffast-math",
        ),
        (
            r#"-Xcompiler ',"-g","-Wl,-z,now"' -Xcompiler=-Xlinker,-O1"#,
            "-g -Wl,-z,now -Xlinker -O1",
        ),
        ("-Xlinker -rpath,/a -Xptxas -O3,-v", "-Xlinker -rpath -Xlinker /a"),
        (
            "-march=native -Xclang -O2 -forward-unknown-to-host-compiler",
            "-march=native -Xclang -O2",
        ),
        (
            "-MD -MT t -MF a.d --default-stream per-thread",
            "-MD -MT t -MF a.d --default-stream=per-thread",
        ),
        ("--fmad=false --prec-div=false", "-Xarch_device -ffp-contract=off"),
        (
            "--ftz false --prec-sqrt=true -use_fast_math",
            "-Xarch_device -fgpu-approx-transcendentals",
        ),
        ("a.cu -optf 'é b'", "a.cu -I \"my dir\" -c"),
    ] {
        assert_eq!(translated(line), words, "{line}");
    }
}

#[test]
fn the_newest_portable_architecture_stands_for_a_list() {
    for (line, number) in [
        ("", 75),
        ("-arch=native", 89),
        ("-arch sm_60", 60),
        ("-optf 'é b'", 61),
        ("-arch=compute_90a -code=sm_90a", 90),
        (
            "-gencode arch=compute_70,code=sm_70 -gencode=arch=compute_86,code=sm_86 -arch=sm_120",
            86,
        ),
        ("--generate-code=code=[compute_100,sm_100],arch=compute_100 -arch=sm_120f", 100),
    ] {
        assert_eq!(try_read(line).unwrap().capability, Capability(number), "{line}");
    }
    assert_eq!(try_read("-dlink a.o").unwrap().links, Links::Device);
}

#[test]
fn what_cannot_be_done_is_refused_by_name() {
    for (line, cause) in [
        ("-optix-ir a.cu", "`-optix-ir` is not supported"),
        ("-fPIC a.cu", "unknown option `-fPIC`"),
        ("-m32", "`-m32` takes 64"),
        ("-rdc=yes", "`-rdc=yes` takes true or false"),
        ("-arch=gfx90a", "`gfx90a` names no GPU"),
        ("-gencode code=sm_80", "`-gencode` takes"),
        ("-Xcompiler \"'-O2\"", "never closed"),
        ("-o", "`-o` must be followed"),
        ("-o=", "is empty"),
        ("-optf missing", "missing"),
        ("-optf loop", "names itself"),
    ] {
        let message = try_read(line).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn every_spelling_of_an_option_means_the_same() {
    let mut random = fastrand::Rng::with_seed(1);
    let values = ["true", "sm_70", "64", "cu", "a b", "é,=x", "-c", "arch=compute_80", "shared"];
    for (name, takes) in options::names() {
        assert_eq!(options::names().filter(|it| it.0 == name).count(), 1, "{name}");
        let value = random.choice(values).unwrap();
        let spellings = ["-", "--"].into_iter().flat_map(|dashes| match takes {
            Takes::Nothing => vec![format!("{dashes}{name}")],
            _ => ["=", " "].map(|between| format!("{dashes}{name}{between}'{value}'")).into(),
        });
        let mut results = spellings.map(|it| try_read(&it).ok().map(|it| format!("{it:?}")));
        let first = results.next().unwrap();
        assert!(results.all(|it| it == first), "{name} {value}");
    }
}

#[test]
fn any_items_survive_a_list_when_their_commas_are_escaped() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..2000 {
        let items: Vec<Vec<u8>> = (0..random.usize(1..4))
            .map(|_| {
                (0..random.usize(1..6)).map(|_| *random.choice(b"a ,=-\xe9").unwrap()).collect()
            })
            .collect();
        let escaped =
            |item: &Vec<u8>| Vec::from_iter(item.split(|it| *it == b',')).join(&b"\\,"[..]);
        let list = Vec::from_iter(items.iter().map(escaped)).join(&b',');
        let words = translate(vec!["-I".into(), OsString::from_vec(list)]).unwrap().words;
        let expected = items.into_iter().flat_map(|it| ["-I".into(), OsString::from_vec(it)]);
        assert_eq!(words, Vec::from_iter(expected));
    }
}
