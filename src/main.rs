//! The `zpoly` program.

fn main() {}
