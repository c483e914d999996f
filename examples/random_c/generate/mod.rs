//! Makes a whole C program from a seed. It has no undefined behaviour, and prints all that it computes or a checksum of it.

mod kernel;
mod loops;
mod nest;
mod template;

use fastrand::Rng;

use crate::features::{Feature, GROUPS};
use kernel::Kernel;
pub use template::{chance, pick};
use template::{choose, indent, substitute};

pub struct Program {
    pub number: u32,
    pub text: String,
    pub features: Vec<&'static Feature>,
    /// The flags of `zpoly optimize`.
    pub zpoly_flags: Vec<String>,
    pub compiler_flags: Vec<String>,
}

impl Program {
    pub fn is_alone(&self) -> bool {
        self.features.iter().any(|feature| feature.is_alone())
    }
}

/// What the kernels of a program share, and what they add to its file.
#[derive(Default)]
struct Surroundings {
    number: u32,
    suffixes: u8,
    /// The value of `@N`.
    size: u32,
    data_type: &'static str,
    arrays: [String; 3],
    headers: Vec<String>,
    compiler_flags: Vec<String>,
    shared_flags: Vec<String>,
    declarations: String,
    data: Vec<String>,
    calls: String,
}

impl Surroundings {
    /// Suffixes hold the program's number, so that several programs can be compiled as one file.
    fn fresh_suffix(&mut self) -> String {
        self.suffixes += 1;
        format!("_{}_{}", self.number, self.suffixes)
    }
}

/// These loops are no `for` loops, so a file counts as rewritten only for its kernels.
const SUPPORT: &str = r#"static unsigned long @hash;
static void @show(double x) { printf("%a\n", x); }
static void @fill(void *data, unsigned long bytes) {
  @T *cell = data, *end = cell + bytes / sizeof *cell;
  while (cell < end) *cell++ = (@hash = @hash * 69069 + 1) >> 20 & 15;
}
static void @digest(void *data, unsigned long bytes) {
  @T *cell = data, *end = cell + bytes / sizeof *cell;
  union { unsigned long bits; @T value; } both = { 0 };
  while (cell < end) both.value = *cell++, @hash = (@hash ^ @hash >> 29) * 1000003 + both.bits;
}
"#;

/// With `only`, the program has that feature and no other.
pub fn program(rng: &mut Rng, number: u32, only: Option<&'static Feature>) -> Program {
    let kernels = only.map_or_else(|| features_of_kernels(rng), |feature| vec![vec![feature]]);
    let depth = if chance(rng, 20) { 3 } else { 2 };
    // Threads start for more than 50,000 instances.
    let size = match chance(rng, 25) {
        true if depth == 3 => rng.u32(42..48),
        true => rng.u32(232..246),
        false => rng.u32(6..24),
    };
    let arrays = ["A", "B", "C"].map(|name| format!("{name}_{number}"));
    let data_type = *pick(rng, &["double", "double", "float", "unsigned"]);
    let mut file = Surroundings { number, size, data_type, data: arrays.to_vec(), arrays, ..Surroundings::default() };
    for features in &kernels {
        let mut kernel = Kernel::new(rng, &mut file);
        features.iter().for_each(|feature| kernel.add_feature(feature));
        kernel.finish(depth);
    }
    let has_pragmas = chance(rng, 60);
    let resolve = |template: &str| resolve(template, &file, has_pragmas);
    let mut zpoly_flags: Vec<String> = file.shared_flags.iter().map(|flag| resolve(flag)).collect();
    if chance(rng, 45) {
        zpoly_flags.push(choose(rng, "--tile=«2¦3¦4¦5¦8¦16¦32»"));
    }
    if chance(rng, 8) {
        zpoly_flags.push("--no-openmp".into());
    }
    Program {
        number,
        text: indent(&resolve(&whole_file(rng, &file))),
        features: kernels.concat(),
        zpoly_flags,
        compiler_flags: file.shared_flags.iter().chain(&file.compiler_flags).map(|flag| resolve(flag)).collect(),
    }
}

fn features_of_kernels(rng: &mut Rng) -> Vec<Vec<&'static Feature>> {
    let mut kernels = Vec::new();
    for _ in 0..*pick(rng, &[1, 1, 1, 2]) {
        let mut groups = GROUPS;
        rng.shuffle(&mut groups);
        let count = *pick(rng, &[0, 1, 1, 1, 2, 2, 3]);
        kernels.push(groups[..count].iter().map(|group| pick(rng, group)).collect::<Vec<_>>());
    }
    // A program that is compiled alone costs several times as much, so most of them are dropped.
    match kernels.iter().flatten().find(|feature| feature.is_alone()) {
        Some(&feature) if chance(rng, 25) => return vec![vec![feature]],
        _ => kernels.iter_mut().for_each(|features| features.retain(|feature| !feature.is_alone())),
    }
    kernels
}

fn whole_file(rng: &mut Rng, file: &Surroundings) -> String {
    let includes: String = file.headers.iter().map(|header| format!("#include <{header}>\n")).collect();
    let arrays = file.arrays.clone().map(|name| format!("{name}[@D + 2][@D]")).join(", ");
    let for_data = |action: &str| -> String {
        file.data.iter().map(|name| format!("{action}(&{name}, sizeof {name});\n")).collect()
    };
    let (fill, digest, linkage) = (for_data("@fill"), for_data("@digest"), choose(rng, "«static ¦»"));
    let Surroundings { declarations, calls, .. } = file;
    format!(
        "#include <stdio.h>\n{includes}{SUPPORT}{linkage}@T {arrays};\n{declarations}\
         int main(void) {{\n{fill}{calls}{digest}printf(\"%lx\\n\", @hash);\nreturn 0;\n}}\n"
    )
}

/// Replaces the words that mean the same in the whole file.
fn resolve(template: &str, file: &Surroundings, has_pragmas: bool) -> String {
    substitute(template, |word| {
        Some(match word {
            "T" => file.data_type.to_string(),
            "N" => file.size.to_string(),
            "D" => (file.size + 4).to_string(),
            "G" => file.arrays[0].clone(),
            "hash" | "show" | "fill" | "digest" => format!("{word}_{}", file.number),
            "scop" | "endscop" if has_pragmas => format!("#pragma {word}"),
            "scop" | "endscop" => String::new(),
            _ => panic!("`@{word}` has no meaning here"),
        })
    })
}
