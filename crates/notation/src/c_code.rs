//! Writes generated loops as C, laid out as iscc does.

use std::collections::BTreeSet;
use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};
use zpoly_loops::codegen::program::{Condition, Loop, Program, Statement};

use super::c_expression::{Helper, Spelling};
use super::c_names::identifiers;
use super::print::names::write_int;
use super::print::write_separated;

/// One statement, or a block.
pub fn c_code(program: &Program) -> String {
    let printer = Printer::new(program);
    let mut out = String::new();
    if let [only] = &program.body[..] {
        printer.statement(&mut out, only, 0);
    } else {
        printer.block(&mut out, &program.body, 0);
        out.push('\n');
    }
    out
}

struct Printer<'a> {
    /// The identifier of each parameter.
    params: Vec<String>,
    /// The identifier of each statement, by its name.
    statements: FxHashMap<&'a str, String>,
    /// All those identifiers, which no iterator may hide.
    taken: FxHashSet<String>,
}

/// Adds the names of the statements that `code` calls.
fn collect_calls<'a>(code: &'a [Statement], names: &mut BTreeSet<&'a str>) {
    for statement in code {
        match statement {
            Statement::For(nest) => collect_calls(&nest.body, names),
            Statement::If { then, otherwise, .. } => {
                collect_calls(then, names);
                collect_calls(otherwise, names);
            }
            Statement::Call { name, .. } => names.extend(name.as_deref()),
            Statement::Comment(_) => {}
        }
    }
}

fn indent(out: &mut String, depth: usize) {
    out.extend(std::iter::repeat_n("  ", depth));
}

/// Whether `body` cannot stand as one statement without leaving an `else` in doubt.
fn needs_braces(body: &[Statement]) -> bool {
    match body {
        [Statement::If { otherwise, .. }] => !otherwise.is_empty(),
        [Statement::Call { .. } | Statement::For(_)] => false,
        _ => true,
    }
}

impl Spelling for Printer<'_> {
    fn parameter(&self, out: &mut String, index: usize) {
        out.push_str(&self.params[index]);
    }

    /// `c0`, or `c0_0` if the user has a `c0`.
    fn iterator(&self, out: &mut String, number: usize) {
        let start = out.len();
        out.push('c');
        write_int(out, &number.into());
        let end = out.len();
        for attempt in 0.. {
            if !self.taken.contains(&out[start..]) {
                break;
            }
            out.truncate(end);
            let _ = write!(out, "_{attempt}");
        }
    }

    fn helper(&self, out: &mut String, helper: Helper) {
        out.push_str(helper.name());
    }
}

impl<'a> Printer<'a> {
    fn new(program: &'a Program) -> Printer<'a> {
        let mut calls = BTreeSet::new();
        collect_calls(&program.body, &mut calls);
        let names: Vec<&str> = program.params.iter().map(|name| &**name).chain(calls.iter().copied()).collect();
        let mut params = identifiers(&names);
        let taken = params.iter().cloned().collect();
        let statements = calls.into_iter().zip(params.split_off(program.params.len())).collect();
        Printer { params, statements, taken }
    }

    /// Writes from the present column to the end of the statement's last line.
    fn statement(&self, out: &mut String, statement: &Statement, depth: usize) {
        match statement {
            Statement::For(nest) => {
                self.header(out, nest);
                self.body(out, &nest.body, depth);
            }
            Statement::If { condition, then, otherwise } => {
                self.branch(out, condition, [then, otherwise], depth, false)
            }
            Statement::Call { name, arguments } => {
                out.extend([name.as_deref().map_or("", |name| &self.statements[name]), "("]);
                write_separated(out, ", ", arguments, |out, argument| self.sum(out, argument));
                out.push_str(");\n");
            }
            // A backslash at the end, also as a trigraph, would draw the next line into the comment.
            Statement::Comment(text) => {
                let text = text.replace(char::is_control, " ");
                let is_open = text.trim_end().ends_with('\\') || text.trim_end().ends_with("??/");
                out.extend(["// ", &text, if is_open { " .\n" } else { "\n" }]);
            }
        }
    }

    fn header(&self, out: &mut String, nest: &Loop) {
        out.push_str("for (int ");
        self.iterator(out, nest.iterator);
        out.push_str(" = ");
        self.sum(out, &nest.first);
        out.push_str("; ");
        match &nest.condition {
            Some(condition) => self.condition(out, condition, false),
            None => out.push('1'),
        }
        out.push_str("; ");
        self.iterator(out, nest.iterator);
        out.push_str(" += ");
        write_int(out, &nest.step);
        out.push(')');
    }

    fn branch(&self, out: &mut String, test: &Condition, arms: [&[Statement]; 2], depth: usize, is_chained: bool) {
        let [then, otherwise] = arms;
        out.push_str("if (");
        self.condition(out, test, false);
        out.push(')');
        if otherwise.is_empty() && !is_chained {
            return self.body(out, then, depth);
        }
        out.push(' ');
        self.block(out, then, depth);
        match otherwise {
            [] => {}
            [Statement::If { condition, then, otherwise }] => {
                out.push_str(" else ");
                return self.branch(out, condition, [then, otherwise], depth, true);
            }
            _ => {
                out.push_str(" else ");
                self.block(out, otherwise, depth);
            }
        }
        out.push('\n');
    }

    fn body(&self, out: &mut String, body: &[Statement], depth: usize) {
        if needs_braces(body) {
            out.push(' ');
            self.block(out, body, depth);
            out.push('\n');
        } else {
            out.push('\n');
            indent(out, depth + 1);
            self.statement(out, &body[0], depth + 1);
        }
    }

    fn block(&self, out: &mut String, code: &[Statement], depth: usize) {
        out.push_str("{\n");
        for statement in code {
            indent(out, depth + 1);
            self.statement(out, statement, depth + 1);
        }
        indent(out, depth);
        out.push('}');
    }
}
