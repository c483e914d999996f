//! The command line. Help, shell completions and the manual page all come from here.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::PossibleValue;
use clap::error::ErrorKind;
use clap::{Args, ColorChoice, CommandFactory, Parser, Subcommand, ValueEnum, ValueHint};
use zpoly_notation::tokens::tokens;
use zpoly_scop::from_c;
use zpoly_sets::num::Int;

use super::iscc;
use crate::eval::Evaluator;
use crate::render::Format;

const EXAMPLES: &str = "\
Examples:
  zpoly                                      start a session; `:help` gives a tour
  zpoly deps.iscc                            run a script
  zpoly -e 'lexmax { [i] : 0 <= 3i < 100 }'  answer one question
  zpoly scop kernel.c                        report on the loops in a file
  zpoly optimize kernel.c -o fast.c          rewrite them to run faster
  zpoly test scripts                         compare scripts with their snapshots

The exit status is 1 if a statement failed, and 2 if the command line is wrong.
iscc's tuning flags are accepted, and do nothing.";

/// A calculator for integer sets and relations that runs iscc scripts
#[derive(Parser)]
#[command(name = "zpoly", version, after_help = EXAMPLES, disable_help_subcommand = true)]
pub struct Arguments {
    /// Scripts to run in order, sharing their variables; `-` is standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub files: Vec<PathBuf>,

    /// Run these statements, after the files; may be repeated
    #[arg(short, long, value_name = "STATEMENTS", allow_hyphen_values = true)]
    pub evaluate: Vec<String>,

    /// Define a variable before anything runs, as in `--set n=8`; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<String>,

    /// Stay in a session afterwards
    #[arg(short, long)]
    pub interactive: bool,

    #[command(flatten)]
    pub options: Options,

    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run scripts and compare what they print with the snapshots beside them
    Test {
        /// Scripts, or folders to search for `.iscc` files
        #[arg(value_name = "PATH", default_value = ".", value_hint = ValueHint::AnyPath)]
        paths: Vec<PathBuf>,

        /// Write the snapshots instead
        #[arg(long)]
        bless: bool,

        /// Demand the same text; without this, another spelling of the same value passes
        #[arg(long)]
        exact: bool,
    },
    /// Report on loops in C or on LLVM Polly's SCoPs: accesses, dependences, parallel loops and dead code
    Scop(ScopRequest),
    /// Rewrite the loops in a C file so that they run faster and compute the same bits
    Optimize(OptimizeRequest),
    /// Print a shell's completion script
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    Manual,
}

#[derive(Args)]
pub struct ScopRequest {
    /// C files, JSCoP files, dumps of `-polly-print-scops`, or FileCheck tests that hold dumps
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::FilePath)]
    pub files: Vec<PathBuf>,

    /// Count the misses of each nest in a fully associative LRU cache of this size, such as 32K
    #[arg(long, value_name = "SIZE", value_parser = cache_bytes)]
    pub cache: Option<u64>,

    /// The size of a line of that cache
    #[arg(long, value_name = "SIZE", default_value = "64", requires = "cache", value_parser = cache_bytes)]
    pub line: u64,

    /// The value of a parameter for those misses, as in `--size n=1000`; may be repeated
    #[arg(long = "size", value_name = "NAME=VALUE", requires = "cache", value_delimiter = ',', value_parser = size)]
    pub sizes: Vec<(String, Int)>,
}

#[derive(Args)]
pub struct OptimizeRequest {
    /// A C file, or a JSCoP file or dump from Polly; `-` is standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub file: PathBuf,

    /// Write the result to this file [default: standard output]
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,

    /// Tile every nest that allows it, with this size in each direction [default: chosen for each nest]
    #[arg(long, value_name = "SIZE")]
    pub tile: Option<NonZeroU32>,

    /// Write code for one thread, without OpenMP
    #[arg(long)]
    pub no_openmp: bool,
}

#[derive(Args)]
pub struct Options {
    /// How to print results [default: readable at a terminal, else isl]
    #[arg(long, global = true, value_enum, ignore_case = true)]
    pub format: Option<Format>,

    /// When to use colours; `auto` honours NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value_t)]
    pub color: ColorChoice,

    /// End a statement that runs longer than this
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,

    /// End a statement that needs more memory, such as 500M or 2G [default: half of the machine's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = bytes)]
    pub max_memory: Option<u64>,

    /// How many threads a long operation may use [default: one a core]
    #[arg(long, global = true, value_name = "COUNT")]
    pub threads: Option<NonZeroUsize>,

    /// Make `read`, `write` and `source` errors
    #[arg(long, global = true)]
    pub no_io: bool,

    /// Look for the headers of C files in this folder; may be repeated
    #[arg(short = 'I', global = true, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    pub include_folders: Vec<PathBuf>,

    /// Define a macro for C files; may be repeated
    #[arg(short = 'D', global = true, value_name = "NAME[=VALUE]")]
    pub defines: Vec<String>,

    /// Read only the loops of this function of a C file; may be repeated
    #[arg(long = "function", global = true, value_name = "NAME", value_delimiter = ',')]
    pub functions: Vec<String>,

    /// Count warnings as errors
    #[arg(long, global = true, conflicts_with = "no_warnings")]
    pub deny_warnings: bool,

    /// Show no warnings
    #[arg(long, global = true)]
    pub no_warnings: bool,
}

impl Arguments {
    /// The arguments of a command line, and iscc's tuning flags among them. Exits if they are wrong.
    pub fn from_words(words: impl Iterator<Item = std::ffi::OsString>) -> (Arguments, Vec<String>) {
        let (ours, tuning_flags) = iscc::split_tuning_flags(words);
        let stands_in = ours.first().is_some_and(|program| iscc::is_its_name(program));
        let mut arguments = Arguments::parse_from(ours);
        if arguments.command.is_some()
            && (arguments.interactive || !arguments.evaluate.is_empty() || !arguments.set.is_empty())
        {
            Arguments::command()
                .error(ErrorKind::ArgumentConflict, "`-e`, `-i` and `--set` do not go with a command")
                .exit();
        }
        // A program that drives iscc may take anything on standard error for a failure.
        arguments.options.no_warnings |= stands_in && !arguments.options.deny_warnings;
        // Such a program needs isl's format even through a terminal. That is also the default of each command.
        if stands_in || arguments.command.is_some() {
            arguments.options.format.get_or_insert(Format::Isl);
        }
        (arguments, tuning_flags)
    }
}

impl Options {
    pub fn evaluator(&self) -> Evaluator {
        let mut evaluator = Evaluator::new(self.no_io);
        evaluator.c_options = self.c_options();
        evaluator
    }

    pub fn c_options(&self) -> from_c::Options {
        let (include_folders, defines) = (self.include_folders.clone(), self.defines.clone());
        from_c::Options { include_folders, defines, functions: self.functions.clone() }
    }
}

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Format] {
        use Format::*;
        &[Isl, Readable, Table, Json, Csv, Latex, Omega, Polylib, ExtPolylib, C, Mlir, Smtlib]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.name().into())
    }
}

/// The statement that `--set` stands for.
fn assignment(text: &str) -> Result<String, &'static str> {
    let is_name = |name: &str| matches!(Vec::from_iter(tokens(name.trim()))[..], [only] if only.is_word());
    let parts = text.split_once('=').filter(|(name, value)| is_name(name) && !value.trim().is_empty());
    parts.map(|(name, value)| format!("{} := {value}", name.trim())).ok_or("expected a name and a value, such as n=8")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration =
        text.trim_end_matches('s').parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a positive number of seconds, such as 10 or 0.5")
}

fn size(text: &str) -> Result<(String, Int), &'static str> {
    let parsed = text.split_once('=').and_then(|(name, value)| Some((name.trim().into(), value.trim().parse().ok()?)));
    parsed.ok_or("expected a name and an integer, such as n=1000")
}

fn bytes(text: &str) -> Result<u64, &'static str> {
    bytes_from(1 << 20, text).ok_or("expected a size of at least 1M, such as 500M or 2G")
}

fn cache_bytes(text: &str) -> Result<u64, &'static str> {
    bytes_from(1, text).ok_or("expected a number of bytes, such as 64, 32K or 1M")
}

fn bytes_from(least: u64, text: &str) -> Option<u64> {
    parse_size::Config::new().with_binary().parse_size(text).ok().filter(|&size| size >= least)
}
