mod launcher;

fn main() -> std::process::ExitCode {
    launcher::launch("rosehip")
}
