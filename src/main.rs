//! The `brwsum` command.

fn main() -> std::process::ExitCode {
    brwsum::__main()
}
