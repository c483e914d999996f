//! The `zpoly` program.

fn main() -> std::process::ExitCode {
    zpoly::main()
}
