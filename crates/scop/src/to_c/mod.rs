//! Writes a SCoP from C as C again: new loops around the statements as they were written.
//!
//! | Job | Where |
//! |---|---|
//! | What each loop and each call of the generated program stands for | `plan` |
//! | Where the copies of temporaries live | `storage` |
//! | The loops and statements | `loops`, with `narrow` and `work` |
//! | Tests at run time that the model holds | `checks` |
//! | Lines, added names and expressions | `text` |
//! | The file around the regions | `splice` |
//!
//! The new code is one block. It computes bounds in `long long`, and declares a statement's counters
//! with their own types just before its text, so that even a macro sees the values that it saw before.

mod checks;
mod loops;
mod narrow;
mod plan;
mod splice;
mod storage;
mod text;
mod work;

pub use splice::rewritten_file;

use zpoly_sets::error::{Error, Result};
use zpoly_sets::set::Union;

use super::model::Scop;
use super::source::{Role, Scope, Source, Variable};
use plan::Plan;
use text::{Lines, Names, has_word};

#[derive(Clone, Copy)]
pub struct Options {
    /// Whether parallel loops get threads.
    pub uses_openmp: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options { uses_openmp: true }
    }
}

impl Scop {
    /// The C that can stand in place of the region, without indentation of its own. It needs to be right
    /// only for the parameters in `assuming`.
    pub fn c_code(&self, options: Options, assuming: Option<&Union>) -> Result<String> {
        Ok(self.region(options, assuming)?.indented(""))
    }

    fn source_to_rewrite(&self) -> Result<&Source> {
        let unknown = || Error::invalid("the SCoP was not read from C, so the text of its statements is unknown");
        self.source().ok_or_else(unknown)
    }

    /// Whether another thread would compute the same. It has its own rounding mode and `threadprivate` variables.
    pub(super) fn allows_threads(&self) -> bool {
        let words = ["threadprivate", "fesetround", "fesetenv"];
        self.source().is_none_or(|source| {
            let mut texts = source.file.headers.values().chain([&source.file.text]);
            !texts.any(|text| words.iter().any(|word| has_word(text, word)))
        })
    }

    /// Why the region cannot be given other loops, if it cannot.
    pub(super) fn obstacle_to_rewriting(&self) -> Result<Option<String>> {
        let Some(source) = self.source() else { return Ok(None) };
        let is_garbled = |text: &str| text.contains(char::REPLACEMENT_CHARACTER) && text.contains(['"', '\'']);
        let garbled = source.statements.iter().find(|statement| is_garbled(&statement.text));
        let garbled = garbled.map(|statement| format!("line {} has a literal that is not in UTF-8", statement.line));
        match source.obstacle.clone().or(garbled).or_else(|| storage::obstacle(source)) {
            None => checks::obstacle(self, source),
            obstacle => Ok(obstacle),
        }
    }

    fn region(&self, options: Options, assuming: Option<&Union>) -> Result<Lines> {
        let source = self.source_to_rewrite()?;
        if let Some(obstacle) = self.obstacle_to_rewriting()? {
            return Err(Error::invalid(format!("the region cannot be rewritten, because {obstacle}")));
        }
        let scop = self.privatized()?;
        let mut names = Names::new(source);
        let plan = Plan::new(&scop, source, options.uses_openmp, assuming, &mut names)?;
        let mut new_code = loops::write(&plan, &names)?;
        for counter in source.variables.iter().filter(|variable| variable.is_live_out) {
            if let Role::Counter { final_value: Some(value) } = &counter.role {
                let assignment = |value: &[String]| format!("{} = {};", counter.c_name, value[0]);
                new_code.append(names.for_each_point(value, &scop.context.value, &assignment)?);
            }
        }
        let mut outside = Lines::default();
        let surviving = source.variables.iter().filter(|it| it.is_live_out && it.scope == Scope::Region);
        surviving.clone().for_each(|variable| outside.push(storage::declaration(variable, &variable.c_name) + ";"));
        let (mut body, is_safe) = (Lines::default(), names.fresh("is_safe"));
        let tests = checks::write(&scop, source, &plan, &is_safe, &mut names)?;
        if tests.is_empty() {
            body = new_code;
            let is_unused =
                |variable: &&Variable| variable.scope == Scope::Outside && !plan.uses(variable, &body, &names);
            let unused: Vec<String> =
                source.variables.iter().filter(is_unused).map(|it| format!("(void){};", it.c_name)).collect();
            body.extend((!unused.is_empty()).then(|| unused.join(" ")));
        } else {
            body.push(format!("int {is_safe} = 1;"));
            body.append(tests);
            body.block(&format!("if ({is_safe})"), new_code);
            body.continue_block("else", original(source, surviving.collect(), &mut names)?);
            body.extend(plan.buffers().map(|buffer| format!("__builtin_free({});", buffer.name)));
        }
        outside.block("", names.with_definitions(body));
        Ok(outside)
    }
}

/// The region as it was written. It declares `surviving` itself, so their values have to be handed out.
fn original(source: &Source, surviving: Vec<&Variable>, names: &mut Names) -> Result<Lines> {
    let mut text = Lines::default();
    text.push_source(&source.file.text[source.range.clone()], &source.indentation);
    if surviving.is_empty() {
        return Ok(text);
    }
    let mut lines = Lines::default();
    for variable in surviving {
        let (name, outer) = (&variable.c_name, names.fresh(&format!("outer_{}", variable.c_name)));
        lines.push(format!("void *{outer} = &{name};"));
        text.push(format!("__builtin_memcpy({outer}, &{name}, sizeof {name});"));
    }
    lines.block("", text);
    Ok(lines)
}

impl Plan<'_> {
    /// Whether `code` reads the variable itself. If not, a compiler would call it unused.
    fn uses(&self, variable: &Variable, code: &Lines, names: &Names) -> bool {
        let has_copies = |position| self.temporaries.iter().any(|temporary| temporary.variable == position);
        let position = self.source.variables.iter().position(|other| std::ptr::eq(other, variable));
        match variable.role {
            Role::Counter { .. } => variable.is_live_out,
            Role::Parameter if code.any(|line| has_word(line, names.parameter(&variable.name))) => true,
            _ => position.is_some_and(|position| !has_copies(position) && self.mentions(position)),
        }
    }
}
