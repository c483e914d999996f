//! The default stack of one megabyte is too small for the deepest nesting that the parser allows.

fn main() {
    println!("cargo::rerun-if-changed=engine/build.rs");
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg-cdylib=-zstack-size={}", 16 << 20);
    }
}
