//! The `zpoly` program.

/// The engine makes and frees small vectors of rows all the time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    zpoly::main()
}
