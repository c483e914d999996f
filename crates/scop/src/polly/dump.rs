//! Reads what `opt -polly-print-scops` prints, or any fragment of it.
//!
//! Indentation means nothing and any part may be missing, so each line is known by its own first
//! words, and a line that is not known is skipped. Outside a FileCheck test, though, what a dump
//! opens it has to close: a lost access would make a sequential loop look parallel.

use std::mem;

use zpoly_notation::ReadError;
use zpoly_notation::interpret::Read;
use zpoly_notation::syntax::{Problem, Span};
use zpoly_sets::budget;

use super::conventions::completed;
use super::filecheck::{Line, Listing, has_pattern, listings};
use super::formulas::{Formulas, Role, in_file};
use crate::model::polly_record::{Instruction, Record, StatementRecord};
use crate::model::{Access, Action, Array, Formula, Scop, Statement, name_of};

fn has_dump(listings: &[Listing]) -> bool {
    let mut lines = listings.iter().flat_map(|listing| &listing.lines);
    lines.any(|line| line.text.starts_with("Printing analysis 'Polly") || is_of_statement(&line.text))
}

/// The SCoPs that have a statement or a name; `None` if the text is no dump.
pub fn read(text: &str) -> Option<Read<Vec<Scop>>> {
    let (listings, formulas) = (listings(text), Formulas::of(text));
    if !has_dump(&listings) {
        return None;
    }
    let scops = listings.iter().map(|listing| Reader::read(listing, &formulas)).collect::<Read<Vec<_>>>();
    Some(scops.map(|scops| scops.concat()).and_then(|scops| {
        let help = "`opt -polly-print-scops` prints them; `-polly-process-unprofitable` makes Polly keep small ones";
        let none = || Problem::new(Span::default(), "this dump holds no SCoP").with_help(help).into();
        if scops.is_empty() { Err(none()) } else { Ok(scops) }
    }))
}

/// What a line `Word := ...` introduces.
#[derive(Clone, Copy)]
enum Heading {
    Domain,
    Schedule,
    Access(Action),
}

fn heading(line: &str) -> Option<(Heading, &str)> {
    let (word, rest) = line.split_once(":=")?;
    let heading = match word.trim_end() {
        "Domain" => Heading::Domain,
        "Schedule" | "Scattering" => Heading::Schedule,
        "ReadAccess" => Heading::Access(Action::Read),
        "MustWriteAccess" | "WriteAccess" => Heading::Access(Action::MustWrite),
        "MayWriteAccess" => Heading::Access(Action::MayWrite),
        _ => return None,
    };
    Some((heading, rest.trim_start()))
}

/// Whether the line can follow a statement's name.
pub(super) fn is_of_statement(line: &str) -> bool {
    heading(line).is_some() || line == "Instructions {"
}

/// Whether the line stands where a set or a map would. A copy statement has only `;` there.
fn is_formula(line: &str) -> bool {
    line.starts_with(['[', '{']) || matches!(line.trim_end_matches(';'), "" | "n/a" | "null")
}

/// The text of a tag such as `[Scalar: 1]`, which may lack its `]`.
fn tag<'a>(tags: &'a str, name: &str) -> Option<&'a str> {
    tags.split_once(name)?.1.split(']').next().map(str::trim).filter(|text| !has_pattern(text))
}

/// How far a dump has come in the present SCoP.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Before a SCoP, or in a fragment that has only statements.
    Outside,
    /// After `Function:` or `Region:`.
    Header,
    /// After the line that opens the list of statements.
    Statements,
    /// After the `}` that closes it.
    Closed,
}

struct Reader<'a> {
    /// Those not yet read.
    lines: &'a [Line<'a>],
    formulas: &'a Formulas<'a>,
    is_expectation: bool,
    finished: Vec<Scop>,
    scop: Scop,
    /// The times of each statement of `scop`.
    times: Vec<Option<Formula>>,
    record: Record,
    stage: Stage,
}

impl<'a> Reader<'a> {
    fn read(listing: &'a Listing, formulas: &'a Formulas<'a>) -> Read<Vec<Scop>> {
        let mut reader = Reader {
            lines: &listing.lines,
            formulas,
            is_expectation: listing.is_expectation,
            finished: Vec::new(),
            scop: Scop::empty(),
            times: Vec::new(),
            record: Record::default(),
            stage: Stage::Outside,
        };
        while let Some(line) = reader.next_if(|_| true) {
            budget::check()?;
            reader.line(line)?;
        }
        if let Some(last) = listing.lines.last() {
            if last.text.starts_with("Printing analysis 'Polly - Create polyhedral") {
                reader.stage = Stage::Header;
            }
            reader.finish(last)?;
        }
        Ok(reader.finished)
    }

    fn next_if(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<&'a Line<'a>> {
        self.lines.first().filter(|line| is_wanted(&line.text))?;
        self.lines.split_off_first()
    }

    fn line(&mut self, line: &'a Line<'a>) -> Read<()> {
        let text = &*line.text;
        let opens = |words: &[&str]| words.iter().any(|word| text.starts_with(word));
        let opens_statements = opens(&["Statements {", "After accesses {", "After statements {"]);
        let is_further_part = opens_statements || opens(&["Region:", "Context:", "Assumed Context:", "Arrays {"]);
        if opens(&["Printing analysis", "Function:"]) || is_further_part && !self.scop.statements.is_empty() {
            self.finish(line)?;
        }
        if let Some((heading, rest)) = heading(text) {
            self.item(heading, line, rest)?;
        } else if let Some(name) = text.strip_prefix("Function:") {
            (self.scop.function, self.stage) = (Some(name.trim().into()), Stage::Header);
        } else if let Some(name) = text.strip_prefix("Region:") {
            (self.scop.name, self.stage) = (name.trim().into(), Stage::Header);
        } else if let Some(rest) = text.strip_prefix("Context:") {
            self.scop.context = self.formula(line, rest, Role::Context)?.unwrap_or(Scop::empty().context);
        } else if let Some(rest) = text.strip_prefix("Assumed Context:").or(text.strip_prefix("Boundary Context:")) {
            // Old versions of Polly list apart, as the boundary, what they assume so that no integer wraps.
            let assumed = self.formula(line, rest, Role::Context)?;
            assumed.into_iter().try_for_each(|condition| self.record.assume(condition))?;
        } else if let Some(rest) = text.strip_prefix("Invalid Context:") {
            self.record.invalid_context = self.formula(line, rest, Role::Context)?;
        } else if opens(&["Invariant Accesses"]) {
            self.hoisted_loads()?;
        } else if text == "Arrays {" {
            while let Some(line) = self.next_if(|line| line != "}" && !line.ends_with('{') && !line.contains(":=")) {
                self.scop.arrays.extend(array(&line.text, self.formulas));
            }
        } else if text == "Instructions {" {
            self.instructions();
        } else if opens_statements {
            self.stage = Stage::Statements;
        } else if text == "}" && self.stage == Stage::Statements {
            self.stage = Stage::Closed;
        } else if self.is_name(text) {
            self.add_statement(self.formulas.spelling(text));
        } else if !self.is_expectation {
            self.check_stray(line)?;
        }
        Ok(())
    }

    /// Refuses a line that shows that others before it are lost.
    fn check_stray(&self, line: &Line) -> Read<()> {
        if line.text == "}" && self.stage == Stage::Outside && !self.scop.statements.is_empty() {
            return Err(damaged(
                line,
                "this dump lacks its start: this `}` closes a list of statements that nothing opens",
            ));
        }
        if self.stage == Stage::Statements && line.text.starts_with(['[', '{']) {
            return Err(damaged(line, "this dump lacks a line: nothing says what this set or map is"));
        }
        Ok(())
    }

    fn is_name(&self, text: &str) -> bool {
        let is_word = text.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.' | '$'));
        is_word && (text.starts_with("Stmt") || self.lines.first().is_some_and(|next| is_of_statement(&next.text)))
    }

    fn add_statement(&mut self, name: String) {
        self.scop.statements.push(Statement { is_region: name.contains("__TO__"), name, ..Statement::default() });
        self.times.push(None);
        self.record.statements.push(StatementRecord::default());
    }

    /// Ends the present SCoP at `line`.
    fn finish(&mut self, line: &Line) -> Read<()> {
        let lack = match mem::replace(&mut self.stage, Stage::Outside) {
            Stage::Header => Some("the SCoP ends before its statements"),
            Stage::Statements => Some("no `}` closes its list of statements"),
            Stage::Outside | Stage::Closed => None,
        };
        if let Some(lack) = lack.filter(|_| !self.is_expectation) {
            return Err(damaged(line, &format!("this dump is cut short: {lack}")));
        }
        let scop = mem::replace(&mut self.scop, Scop::empty());
        let record = Record { is_annotated: true, ..mem::take(&mut self.record) };
        let times = mem::take(&mut self.times);
        let is_whole = !self.is_expectation && !scop.name.is_empty();
        if is_whole
            || times.iter().flatten().any(|times| times.statement().is_some())
            || scop.statements.iter().any(|statement| statement.tuple().is_some())
        {
            self.finished.push(completed(scop, times, record)?);
        }
        Ok(())
    }

    /// The loads that Polly has moved before the SCoP. Each group of them ends with the condition under which it runs.
    fn hoisted_loads(&mut self) -> Read<()> {
        const CONDITION: &str = "Execution Context:";
        let mut loads = Vec::new();
        while let Some(line) = self.next_if(|line| heading(line).is_some() || line.starts_with(CONDITION)) {
            if let Some((_, rest)) = heading(&line.text) {
                loads.extend(self.access(Action::Read, line, rest)?.map(|load| load.relation.value.range()));
                continue;
            }
            let condition = self.formula(line, &line.text[CONDITION.len()..], Role::Context)?;
            let condition = condition.unwrap_or(Scop::empty().context).value;
            for cells in loads.drain(..) {
                let cells = Formula::of(&cells.intersect_params(&condition)?)?;
                let is_new = self.scop.hoisted_loads.iter().all(|known| known.text != cells.text);
                self.scop.hoisted_loads.extend((is_new && !cells.value.parts().is_empty()).then_some(cells));
            }
        }
        self.next_if(|line| line == "}");
        Ok(())
    }

    fn item(&mut self, heading: Heading, line: &'a Line<'a>, rest: &'a str) -> Read<()> {
        match heading {
            Heading::Domain => {
                let domain = self.formula(line, rest, Role::Domain)?;
                let owner = self.owner(domain.as_ref(), line, heading)?;
                self.scop.statements[owner].domain = domain;
            }
            Heading::Schedule => {
                let times = self.formula(line, rest, Role::Schedule)?;
                let owner = self.owner(times.as_ref(), line, heading)?;
                self.times[owner] = times;
            }
            Heading::Access(action) => {
                let access = self.access(action, line, rest)?;
                let owner = self.owner(access.as_ref().map(|access| &access.relation), line, heading)?;
                self.scop.statements[owner].is_incomplete |= access.is_none();
                self.scop.statements[owner].accesses.extend(access);
            }
        }
        Ok(())
    }

    /// The position of the statement that `formula` is about: the last one, unless a fragment has left out a name.
    fn owner(&mut self, formula: Option<&Formula>, line: &Line, heading: Heading) -> Read<usize> {
        let tuple = formula.and_then(Formula::statement);
        let last = self.scop.statements.last().map(|last| last.name.as_str());
        let name = tuple.map(name_of).or(last).unwrap_or_default().to_owned();
        let index = self.scop.statements.iter().rposition(|statement| statement.name == name).unwrap_or_else(|| {
            self.add_statement(name.clone());
            self.times.len() - 1
        });
        let (statements, times) = (&mut self.scop.statements, self.times[index].as_ref());
        let known = statements[index].tuple().or(times.and_then(Formula::statement));
        if tuple.zip(known).is_some_and(|(new, old)| new != old) {
            let message = format!("statement `{name}` has had another number of iterators before");
            return Err(Problem::new(Span::new(line.offset, line.offset), message).into());
        }
        let has_one = match heading {
            Heading::Domain => statements[index].domain.is_some(),
            Heading::Schedule => times.is_some(),
            Heading::Access(_) => false,
        };
        if tuple.is_some() && (has_one || statements[..index].iter().any(|other| other.name == name)) {
            // A test that checks only statements shows no other sign of where its next SCoP starts.
            if !has_one {
                statements.remove(index);
                self.times.remove(index);
                self.record.statements.remove(index);
            }
            self.finish(line)?;
            return self.owner(formula, line, heading);
        }
        Ok(index)
    }

    /// `None` if the relation that counts is not there to read.
    fn access(&mut self, action: Action, line: &'a Line<'a>, rest: &'a str) -> Read<Option<Access>> {
        let mut after_tags = rest;
        while let Some((tag, more)) = after_tags.split_once(']').or(Some((after_tags, "")))
            && tag.starts_with('[')
            && (tag.contains(':') || more.is_empty())
        {
            after_tags = more.trim_start();
        }
        let first = self.formula(line, after_tags, Role::Access)?.map(|relation| Access::new(action, relation));
        let access = match self.next_if(|line| line.starts_with("new:")) {
            None => first,
            Some(line) => self.formula(line, &line.text["new:".len()..], Role::Access)?.map(|relation| {
                let new = Access::new(action, relation);
                let Some(first) = first else { return new };
                let original = (first.array() != new.array()).then(|| first.original_name().into());
                Access { original, is_scalar: first.is_scalar, ..new }
            }),
        };
        Ok(access.map(|access| Access {
            is_scalar: tag(rest, "Scalar:")
                .filter(|flag| !flag.is_empty())
                .map_or(access.is_scalar, |flag| flag == "1"),
            reduction: tag(rest, "Reduction Type:").filter(|kind| !"NONE".starts_with(kind)).map(String::from),
            ..access
        }))
    }

    /// The formula in `rest`, which ends `line`, or else on the next line.
    fn formula(&mut self, line: &'a Line<'a>, rest: &'a str, role: Role) -> Read<Option<Formula>> {
        let (line, rest) = match rest.trim_start() {
            "" => self.next_if(is_formula).map_or((line, ""), |next| (next, &next.text)),
            rest => (line, rest),
        };
        let text = rest.trim_end_matches([';', ' ']);
        let is_cut_short = !text.ends_with('}') || has_pattern(text);
        if matches!(text, "" | "n/a" | "null") || self.is_expectation && is_cut_short {
            return Ok(None);
        }
        if !text.contains('}') && self.lines.is_empty() {
            return Err(damaged(line, "this dump is cut short: it ends inside a set or a map"));
        }
        self.formulas.read(text, role).map(Some).map_err(|error| {
            let owner = self.scop.statements.last().map(|last| format!(" of statement `{}`", last.name));
            let article = if role == Role::Access { "a" } else { "the" };
            let what = format!("{article} {}{}", role.noun(), owner.unwrap_or_default());
            in_file(error, line.offset + line.text.len() - rest.len(), &what)
        })
    }

    /// Reads the instructions of the last statement. A list that is not closed may lack some, and is dropped.
    fn instructions(&mut self) {
        let mut instructions = Vec::new();
        while let Some(line) = self.next_if(|line| line.contains(' ') && !is_of_statement(line)) {
            instructions.push(Instruction { text: line.text.to_string(), is_dead: false });
        }
        let has_patterns = self.is_expectation && instructions.iter().any(|line| has_pattern(&line.text));
        if self.next_if(|line| line == "}").is_some()
            && !has_patterns
            && let Some(record) = self.record.statements.last_mut()
        {
            record.instructions = Some(instructions);
        }
    }
}

fn damaged(line: &Line, message: &str) -> ReadError {
    let help = "use all that `opt -polly-print-scops` prints; a missing access would hide dependences";
    Problem::new(Span::new(line.offset, line.offset), message).with_help(help).into()
}

/// From a line such as `double MemRef_A[*][1024]; // Element size 8`; `None` for a scalar.
fn array(line: &str, formulas: &Formulas) -> Option<Array> {
    let mut declaration = line.split(';').next()?.trim_end();
    let mut sizes = Vec::new();
    while let Some((before, size)) = declaration.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')) {
        sizes.insert(0, size.into());
        declaration = before;
    }
    let (element, name) = declaration.rsplit_once(' ').filter(|_| !sizes.is_empty())?;
    Some(Array { name: formulas.spelling(name), element: element.trim().into(), sizes })
}
