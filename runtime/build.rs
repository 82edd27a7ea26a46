//! Gives the shared library AMD's soname and version nodes.

fn main() {
    let versions = std::env::var("CARGO_MANIFEST_DIR").unwrap() + "/src/exports/versions.map";
    println!("cargo::rerun-if-changed=src/exports/versions.map");
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libamdhip64.so.6");
    // `-Wl,` would split a path at its commas.
    println!("cargo::rustc-cdylib-link-arg=-Xlinker");
    println!("cargo::rustc-cdylib-link-arg=--version-script={versions}");
    // The runtime's threads and exit handlers outlive a `dlclose`.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
}
