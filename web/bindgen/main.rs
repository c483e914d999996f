//! `zpoly-bindgen MODULE FOLDER` does what `wasm-bindgen --target web` does. The tool has to have the
//! very version of the crate in the module, and this way `Cargo.lock` sees to that.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [module, folder] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: zpoly-bindgen MODULE FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).demangle(false).remove_name_section(true);
    Ok(bindgen.generate(folder)?)
}
