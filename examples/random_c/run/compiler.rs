//! A compiler with its flags, drawn from a seed.

use std::fmt;
use std::process::Command;

use fastrand::Rng;

use crate::generate::{chance, pick};

/// The header that zpoly is not told about, and its text.
pub const HIDDEN_HEADER: (&str, &str) = ("hidden_config.h", include_str!("../include/hidden_config.h"));

pub struct Compiler {
    program: String,
    flags: Vec<&'static str>,
}

impl Compiler {
    /// The cheap choices are the most likely.
    pub fn random(rng: &mut Rng, gcc: &str, clang: &str) -> Compiler {
        let program = if chance(rng, 65) { gcc } else { clang };
        let mut flags = vec!["-w", "-ffp-contract=off"];
        if chance(rng, 12) {
            flags.extend(["-O0", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]);
        } else {
            flags.push(*pick(rng, &["-O0", "-O0", "-O0", "-O0", "-O0", "-O1", "-O1", "-O2"]));
        }
        if chance(rng, 65) {
            flags.push("-fopenmp");
        }
        Compiler { program: program.to_string(), flags }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.flags).args(["-pipe", "-Iinclude"]);
        command
    }
}

impl fmt::Display for Compiler {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.program, self.flags.join(" "))
    }
}
