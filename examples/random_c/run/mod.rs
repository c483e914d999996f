//! Rewrites programs, compiles them before and after, and compares what they print.

mod bundle;
mod compiler;
mod process;

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use tempfile::TempDir;

use crate::generate::Program;
use bundle::Member;
pub use compiler::Compiler;
use compiler::HIDDEN_HEADER;
use process::{Finished, run_in};

pub enum Verdict {
    /// zpoly changed nothing, or refused the file with a message.
    LeftAlone,
    Same,
    Failed(String),
}

/// The index of a program's text, before or after zpoly.
#[derive(Clone, Copy)]
enum Side {
    Original,
    Rewritten,
}

impl Side {
    fn file(self, program: &Program) -> String {
        format!("{}{}.c", ["original", "rewritten"][self as usize], program.number)
    }
}

/// What a program printed, or why it failed.
type Printed = Result<String, String>;

/// Judges some programs with one compiler, in a temporary folder.
pub struct Judge<'a> {
    zpoly: &'a Path,
    compiler: &'a Compiler,
    folder: TempDir,
}

impl<'a> Judge<'a> {
    pub fn new(zpoly: &'a Path, compiler: &'a Compiler) -> io::Result<Self> {
        let folder = tempfile::tempdir()?;
        fs::create_dir(folder.path().join("include"))?;
        fs::write(folder.path().join("include").join(HIDDEN_HEADER.0), HIDDEN_HEADER.1)?;
        Ok(Judge { zpoly, compiler, folder })
    }

    /// A bundle can only pass a program. One that does not pass there is compiled again, alone.
    pub fn verdicts(&self, programs: &[Program]) -> io::Result<Vec<Verdict>> {
        let mut verdicts = programs.iter().map(|program| self.rewrite(program)).collect::<io::Result<Vec<_>>>()?;
        let is_bundled = |&index: &usize| verdicts[index].is_none() && !programs[index].is_alone();
        let bundled: Vec<usize> = (0..programs.len()).filter(is_bundled).collect();
        if bundled.len() > 1 {
            let members: Vec<&Program> = bundled.iter().map(|&index| &programs[index]).collect();
            let (before, after) =
                (self.run_bundle(&members, Side::Original)?, self.run_bundle(&members, Side::Rewritten)?);
            for (index, (before, after)) in bundled.into_iter().zip(before.into_iter().zip(after)) {
                verdicts[index] = (before.is_ok() && before == after).then_some(Verdict::Same);
            }
        }
        programs
            .iter()
            .zip(verdicts)
            .map(|(program, verdict)| verdict.map_or_else(|| self.compare(program), Ok))
            .collect()
    }

    /// Runs zpoly. There is no verdict yet if it changed the program.
    fn rewrite(&self, program: &Program) -> io::Result<Option<Verdict>> {
        let (original, rewritten) = (Side::Original.file(program), Side::Rewritten.file(program));
        fs::write(self.folder.path().join(&original), &program.text)?;
        let mut command = Command::new(self.zpoly);
        let finished = self.run(command.args(["optimize", &original, "-o", &rewritten]).args(&program.zpoly_flags))?;
        let has_crashed = ["panicked", "internal error"].iter().any(|sign| finished.errors.contains(sign));
        Ok(match finished.code() {
            Some(0) if !has_crashed => (self.read(&rewritten)? == program.text).then_some(Verdict::LeftAlone),
            Some(1) if !has_crashed => Some(Verdict::LeftAlone),
            _ => Some(Verdict::Failed(format!("zpoly fails: {}", finished.complaint()))),
        })
    }

    /// What each program prints. The list is empty if the bundle does not compile.
    fn run_bundle(&self, programs: &[&Program], side: Side) -> io::Result<Vec<Printed>> {
        let texts = programs.iter().map(|program| self.read(&side.file(program))).collect::<io::Result<Vec<_>>>()?;
        let members = programs.iter().zip(&texts).map(|(program, text)| Member {
            file: side.file(program),
            text,
            definitions: &program.compiler_flags,
        });
        fs::write(self.folder.path().join("bundle.c"), bundle::bundle(&members.collect::<Vec<_>>()))?;
        match self.compile("bundle.c", &[])? {
            Ok(_) => (0..programs.len()).map(|position| self.execute(position)).collect(),
            Err(_) => Ok(Vec::new()),
        }
    }

    fn compare(&self, program: &Program) -> io::Result<Verdict> {
        let printed = |side: Side| match self.compile(&side.file(program), &program.compiler_flags)? {
            Ok(_) => self.execute(0),
            Err(complaint) => Ok(Err(format!("does not compile: {complaint}"))),
        };
        Ok(match (printed(Side::Original)?, printed(Side::Rewritten)?) {
            (Err(complaint), _) => Verdict::Failed(format!("the original fails: {complaint}")),
            (_, Err(complaint)) => Verdict::Failed(format!("the rewritten program fails: {complaint}")),
            (before, after) if before == after => Verdict::Same,
            _ => Verdict::Failed("the results differ".into()),
        })
    }

    fn compile(&self, file: &str, flags: &[String]) -> io::Result<Printed> {
        self.run(self.compiler.command().args(flags).args([file, "-lm", "-o", "program"])).map(printed)
    }

    fn execute(&self, position: usize) -> io::Result<Printed> {
        let settings = [("OMP_NUM_THREADS", "3"), ("OMP_WAIT_POLICY", "passive"), ("ASAN_OPTIONS", "detect_leaks=0")];
        self.run(Command::new(self.folder.path().join("program")).arg(position.to_string()).envs(settings)).map(printed)
    }

    fn run(&self, command: &mut Command) -> io::Result<Finished> {
        run_in(self.folder.path(), command)
    }

    fn read(&self, file: &str) -> io::Result<String> {
        fs::read_to_string(self.folder.path().join(file))
    }
}

fn printed(finished: Finished) -> Printed {
    if finished.code() == Some(0) { Ok(finished.output) } else { Err(finished.complaint()) }
}
