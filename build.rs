//! Lists the pages of `docs/` for `:help`, so that a new page is found without being named anywhere.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    // The playground loads the manual by itself, and only when it is wanted.
    let has_manual = !env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm");
    println!("cargo::rerun-if-changed={}", if has_manual { "docs" } else { "build.rs" });
    let mut entries = BTreeSet::new();
    for file in fs::read_dir("docs")? {
        let name = file?.file_name().to_string_lossy().into_owned();
        // Help searches the operator table itself, from which `operators.md` is made.
        if has_manual && name.ends_with(".md") && !name.starts_with('.') && name != "operators.md" {
            entries.insert(format!(
                "({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/docs/\", {name:?}))),"
            ));
        }
    }
    let list = format!("&[{}]", String::from_iter(entries));
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("pages.rs"), list)?)
}
