fn main() -> std::process::ExitCode {
    hipcc_wrapper::hipcc()
}
