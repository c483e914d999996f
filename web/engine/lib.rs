//! The core's `worksheet` module as JavaScript sees it. Every answer is a text in JSON.
//!
//! WebAssembly cannot unwind, and never gives memory back. So a panic or the memory limit throws an
//! exception through the module, and the page drops the worker that ran it.
#![cfg(target_family = "wasm")]

use std::sync::Arc;

use wasm_bindgen::prelude::wasm_bindgen;
use wasm_bindgen::throw_str;
use zpoly::{Host, Stop, worksheet};

struct MemoryLimit {
    megabytes: usize,
}

impl MemoryLimit {
    fn enforce(&self, more_bytes: usize) {
        const PAGES_PER_MEGABYTE: usize = 16;
        if core::arch::wasm32::memory_size::<0>() / PAGES_PER_MEGABYTE + (more_bytes >> 20) > self.megabytes {
            throw_str("out of memory");
        }
    }
}

impl Host for MemoryLimit {
    fn stop(&self) -> Option<Stop> {
        self.enforce(0);
        None
    }

    fn has_room_for(&self, bytes: usize) -> bool {
        self.enforce(bytes);
        true
    }
}

#[wasm_bindgen]
pub struct Worksheet(worksheet::Worksheet);

#[wasm_bindgen]
impl Worksheet {
    #[wasm_bindgen(constructor)]
    pub fn new(megabytes: usize) -> Worksheet {
        std::panic::set_hook(Box::new(|panic| throw_str(&panic.to_string())));
        Worksheet(worksheet::Worksheet::new(Arc::new(MemoryLimit { megabytes })))
    }

    #[wasm_bindgen(js_name = addFile)]
    pub fn add_file(&mut self, name: &str, bytes: &[u8]) {
        self.0.add_file(name, bytes);
    }

    pub fn run(&mut self, depth: usize, source: &str) -> String {
        self.0.run(depth, source).to_string()
    }

    pub fn skip(&mut self, depth: usize, source: &str) {
        self.0.skip(depth, source);
    }

    pub fn figure(&self, literal: &str, positions: &str, shape: &str) -> String {
        self.0.figure(literal, positions, shape).to_string()
    }

    pub fn report(&self, file: &str) -> String {
        self.0.report(file).to_string()
    }

    pub fn optimized(&self, file: &str, uses_threads: bool) -> String {
        self.0.optimized(file, uses_threads).to_string()
    }

    pub fn help(&self, topic: &str) -> String {
        self.0.help(topic).to_string()
    }
}

#[wasm_bindgen]
pub fn statements(script: &str) -> String {
    worksheet::statements(script).to_string()
}

#[wasm_bindgen]
pub fn tokens(text: &str, braces: usize) -> String {
    worksheet::tokens(text, braces).to_string()
}

#[wasm_bindgen]
pub fn vocabulary() -> String {
    worksheet::vocabulary().to_string()
}
