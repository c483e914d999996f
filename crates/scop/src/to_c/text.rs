//! Lines of C, the names that are added to a file, and expressions in those names.

use std::collections::{BTreeMap, BTreeSet};

use zpoly_loops::codegen::program::{Condition, AstNode, Sum};
use zpoly_loops::codegen::{Input, generate};
use zpoly_notation::c_expression::{Helper, Spelling};
use zpoly_sets::error::Result;
use zpoly_sets::set::{Name, Union};

use crate::source::{Role, Source};

/// Lines, each with the number of blocks around it. A line without one must not be indented.
#[derive(Default)]
pub struct Lines(Vec<(Option<usize>, String)>);

impl Lines {
    pub fn push(&mut self, line: impl Into<String>) {
        let line = line.into();
        self.0.push(((!line.starts_with('#')).then_some(0), line));
    }

    /// Adds text from the file, whose lines after the first start with `indentation`.
    pub fn push_source(&mut self, text: &str, indentation: &str) {
        let mut is_continued = false;
        for line in text.lines() {
            // Blanks after a backslash and a line end could fall inside a name or a string.
            let depth = (!is_continued && !line.is_empty()).then_some(0);
            self.0.push((depth, depth.and(line.strip_prefix(indentation)).unwrap_or(line).into()));
            is_continued = line.ends_with('\\');
        }
    }

    pub fn extend(&mut self, lines: impl IntoIterator<Item = String>) {
        lines.into_iter().for_each(|line| self.push(line));
    }

    pub fn append(&mut self, mut other: Lines) {
        self.0.append(&mut other.0);
    }

    pub fn append_indented(&mut self, other: Lines) {
        self.0.extend(other.0.into_iter().map(|(depth, line)| (depth.map(|depth| depth + 1), line)));
    }

    /// Adds `head { body }`.
    pub fn block(&mut self, head: &str, body: Lines) {
        self.push(format!("{head} {{").trim_start());
        self.append_indented(body);
        self.push("}");
    }

    /// Adds a block on the line that closes the last one.
    pub fn continue_block(&mut self, head: &str, body: Lines) {
        self.0.pop();
        self.block(&format!("}} {head}"), body);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The text, if it is one line.
    pub fn single(&self) -> Option<&str> {
        if let [(_, only)] = &self.0[..] { Some(only) } else { None }
    }

    pub fn any(&self, test: impl Fn(&str) -> bool) -> bool {
        self.0.iter().any(|(_, line)| test(line))
    }

    /// The text without a last line end. The first line stands after `indentation` already.
    pub fn indented(&self, indentation: &str) -> String {
        let step = if indentation.contains('\t') { "\t" } else { "  " };
        let line = |(number, (depth, line)): (usize, &(Option<usize>, String))| match depth {
            Some(depth) if number > 0 => format!("{indentation}{}{line}", step.repeat(*depth)),
            _ => line.clone(),
        };
        self.0.iter().enumerate().map(line).collect::<Vec<_>>().join("\n")
    }
}

pub fn has_word(text: &str, word: &str) -> bool {
    text.split(|letter: char| !letter.is_alphanumeric() && !"_$".contains(letter)).any(|own| own == word)
}

/// The names that the new code adds. None is in the file or its headers.
pub struct Names<'a> {
    source: &'a Source,
    added: BTreeSet<String>,
    /// For each parameter, by its name in the SCoP: a copy of it in `long long`, and the original.
    parameters: BTreeMap<&'a str, (String, &'a str)>,
    /// What the number of an iterator follows.
    iterator_prefix: String,
    /// What the names of macros start with.
    macro_prefix: String,
    /// For the two ends of an innermost loop.
    pub ends: [String; 2],
}

/// The function of OpenMP that tells how many threads a loop would get.
pub const THREAD_COUNT: &str = "omp_get_max_threads";

const HELPERS: [(Helper, &str); 3] = [
    (Helper::Floor, "(a, b) ((a) >= 0 ? (a) / (b) : ((a) - (b) + 1) / (b))"),
    (Helper::Min, "(a, b) ((a) < (b) ? (a) : (b))"),
    (Helper::Max, "(a, b) ((a) > (b) ? (a) : (b))"),
];

impl<'a> Names<'a> {
    pub fn new(source: &'a Source) -> Names<'a> {
        let free_prefix = |mut prefix: String, is_rest: fn(&str) -> bool| {
            while source.file.identifiers.iter().any(|name| name.strip_prefix(&prefix).is_some_and(is_rest)) {
                prefix.push('_');
            }
            prefix
        };
        let mut names = Names {
            source,
            added: BTreeSet::new(),
            parameters: BTreeMap::new(),
            iterator_prefix: free_prefix("c".into(), |rest| rest.parse::<usize>().is_ok()),
            macro_prefix: free_prefix("zpoly_".into(), |_| true),
            ends: Default::default(),
        };
        names.ends = ["first", "last"].map(|end| names.fresh(end));
        for variable in source.variables.iter().filter(|variable| matches!(variable.role, Role::Parameter)) {
            let copy = names.fresh(&variable.c_name);
            names.parameters.insert(&variable.name, (copy, &variable.c_name));
        }
        names
    }

    /// `wish`, with as many `_` as make it new.
    pub fn fresh(&mut self, wish: &str) -> String {
        let mut name = wish.to_owned();
        while self.source.file.identifiers.contains(&name) || !self.added.insert(name.clone()) {
            name.push('_');
        }
        name
    }

    pub fn parameter(&self, name: &str) -> &str {
        &self.parameters[name].0
    }

    pub fn iterator(&self, number: usize) -> String {
        format!("{}{number}", self.iterator_prefix)
    }

    /// The macro that tells gcc that no iteration of the next loop depends on another.
    pub fn independent(&self) -> String {
        format!("{}independent", self.macro_prefix)
    }

    /// `code` with the copies of parameters and the macros that it uses.
    pub fn with_definitions(&self, code: Lines) -> Lines {
        let (mut lines, mut macros) = (Lines::default(), Vec::new());
        let is_used = |name: &str| code.any(|line| has_word(line, name));
        for (helper, definition) in HELPERS {
            let name = format!("{}{}", self.macro_prefix, helper.name());
            if is_used(&name) {
                lines.push(format!("#define {name}{definition}"));
                macros.push(name);
            }
        }
        // clang's pragmas of this kind give a warning wherever it does not vectorise after all.
        let independent = self.independent();
        if is_used(&independent) {
            lines.push("#if defined __GNUC__ && !defined __clang__");
            lines.push(format!("#define {independent} _Pragma(\"GCC ivdep\")"));
            lines.extend(["#else".into(), format!("#define {independent}"), "#endif".into()]);
            macros.push(independent);
        }
        if is_used(THREAD_COUNT) {
            lines.push("#ifdef _OPENMP");
            lines.extend([format!("extern int {THREAD_COUNT}(void);"), "#endif".into()]);
        }
        let copies = self.parameters.values().filter(|(copy, _)| is_used(copy));
        let copies: Vec<String> = copies.map(|(copy, original)| format!("{copy} = {original}")).collect();
        lines.extend((!copies.is_empty()).then(|| format!("const long long {};", copies.join(", "))));
        lines.append(code);
        lines.extend(macros.iter().map(|name| format!("#undef {name}")));
        lines
    }

    /// Code that runs a line for each point of `set`, which mostly has one or none. `statement` makes the
    /// line from the coordinates. The code has to be right only for the parameters in `context`.
    pub fn for_each_point(
        &self,
        set: &Union,
        context: &Union,
        statement: &dyn Fn(&[String]) -> String,
    ) -> Result<Lines> {
        let program = generate(Input::Set(set), Some(context))?;
        Ok(Expressions::new(self, &program.params).branches(&program.body, statement))
    }
}

/// Writes the expressions of one program.
#[derive(Clone)]
pub struct Expressions<'a> {
    pub names: &'a Names<'a>,
    params: &'a [Name],
    /// An iterator that is no variable, with the expression that stands for it.
    pub replaced: Option<(usize, String)>,
}

impl Spelling for Expressions<'_> {
    fn parameter(&self, out: &mut String, index: usize) {
        out.push_str(self.names.parameter(&self.params[index]));
    }

    fn iterator(&self, out: &mut String, number: usize) {
        match &self.replaced {
            Some((replaced, text)) if *replaced == number => out.push_str(text),
            _ => out.push_str(&self.names.iterator(number)),
        }
    }

    fn helper(&self, out: &mut String, helper: Helper) {
        out.extend([&self.names.macro_prefix, helper.name()]);
    }
}

impl<'a> Expressions<'a> {
    pub fn new(names: &'a Names, params: &'a [Name]) -> Expressions<'a> {
        Expressions { names, params, replaced: None }
    }

    pub fn value(&self, sum: &Sum) -> String {
        let mut text = String::new();
        self.sum(&mut text, sum);
        text
    }

    pub fn test(&self, condition: &Condition) -> String {
        let mut text = String::new();
        self.condition(&mut text, condition, false);
        text
    }

    /// The code of a program that runs once for each value of the parameters at most.
    fn branches(&self, code: &[AstNode], statement: &dyn Fn(&[String]) -> String) -> Lines {
        let mut lines = Lines::default();
        for item in code {
            match item {
                AstNode::Call { arguments, .. } => {
                    lines.push(statement(&arguments.iter().map(|it| self.value(it)).collect::<Vec<_>>()));
                }
                AstNode::If { condition, then, otherwise } => {
                    let (head, body) = (format!("if ({})", self.test(condition)), self.branches(then, statement));
                    match (&then[..], body.single()) {
                        ([AstNode::Call { .. }], Some(only)) if otherwise.is_empty() => {
                            lines.push(format!("{head} {only}"))
                        }
                        _ => lines.block(&head, body),
                    }
                    if !otherwise.is_empty() {
                        lines.continue_block("else", self.branches(otherwise, statement));
                    }
                }
                AstNode::For(nest) => {
                    let (iterator, step) = (self.names.iterator(nest.iterator), &nest.step);
                    let test = nest.condition.as_ref().map(|test| self.test(test)).unwrap_or_default();
                    let head = format!(
                        "for (long long {iterator} = {}; {test}; {iterator} += {step})",
                        self.value(&nest.first)
                    );
                    lines.block(&head, self.branches(&nest.body, statement));
                }
                AstNode::Comment(_) => {}
            }
        }
        lines
    }
}
