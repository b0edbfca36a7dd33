//! The `brwsum` command. It is a client of the library, and uses only what that makes public.

mod cli;

fn main() -> std::process::ExitCode {
    cli::main()
}
