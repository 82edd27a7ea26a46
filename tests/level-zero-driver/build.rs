fn main() {
    // The loader closes its drivers at exit, while this one's threads may still run.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
}
