//! Reads what `opt -polly-print-scops` prints, or any fragment of it.
//!
//! Indentation means nothing and any part may be missing, so each line is known by its own first
//! words, and a line that is not known is skipped.

use std::mem;

use super::filecheck::{Line, Listing, has_pattern, listings};
use super::formula::{Formula, Role, in_file};
use super::model::{Access, Action, Array, Instruction, Keys, Scop, Statement, name_of};
use crate::budget;
use crate::notation::reader::Read;
use crate::notation::syntax::{Problem, Span};

/// The SCoPs that have a statement or a name; `None` if the text is no dump.
pub fn read(text: &str) -> Option<Read<Vec<Scop>>> {
    let listings = listings(text);
    let lines = || listings.iter().flat_map(|listing| &listing.lines);
    if !lines().any(|line| line.text.starts_with("Printing analysis 'Polly") || is_of_statement(&line.text)) {
        return None;
    }
    let scops = listings.iter().map(Reader::read).collect::<Read<Vec<_>>>().map(|scops| scops.concat());
    Some(scops.and_then(|scops| {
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
fn is_of_statement(line: &str) -> bool {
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

struct Reader<'a> {
    /// Those not yet read.
    lines: &'a [Line<'a>],
    is_expectation: bool,
    finished: Vec<Scop>,
    scop: Scop,
}

impl<'a> Reader<'a> {
    fn read(listing: &'a Listing) -> Read<Vec<Scop>> {
        let Listing { lines, is_expectation } = listing;
        let mut reader = Reader { lines, is_expectation: *is_expectation, finished: Vec::new(), scop: Scop::empty() };
        while let Some(line) = reader.next_if(|_| true) {
            budget::check()?;
            reader.line(line)?;
        }
        reader.finish()?;
        Ok(reader.finished)
    }

    fn next_if(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<&'a Line<'a>> {
        self.lines.first().filter(|line| is_wanted(&line.text))?;
        self.lines.split_off_first()
    }

    fn line(&mut self, line: &'a Line<'a>) -> Read<()> {
        let text = &*line.text;
        let opens = |words: &[&str]| words.iter().any(|word| text.starts_with(word));
        let is_further_part = opens(&["Region:", "Context:", "Arrays {", "Statements {", "After accesses {"]);
        if opens(&["Printing analysis", "Function:"]) || is_further_part && !self.scop.statements.is_empty() {
            self.finish()?;
        }
        if let Some((heading, rest)) = heading(text) {
            self.item(heading, line, rest)?;
        } else if let Some(name) = text.strip_prefix("Function:") {
            self.scop.function = Some(name.trim().into());
        } else if let Some(name) = text.strip_prefix("Region:") {
            self.scop.name = name.trim().into();
        } else if let Some(rest) = text.strip_prefix("Context:") {
            self.scop.context = self.formula(line, rest, Role::Context)?.unwrap_or(Scop::empty().context);
        } else if opens(&["Invariant Accesses"]) {
            // These loads belong to no statement.
            while self
                .next_if(|line| is_of_statement(line) || is_formula(line) || line.starts_with(['E', 'n']))
                .is_some()
            {}
        } else if text == "Arrays {" {
            while let Some(line) = self.next_if(|line| line != "}" && !line.ends_with('{') && !line.contains(":=")) {
                self.scop.arrays.extend(array(&line.text));
            }
        } else if text == "Instructions {" {
            self.instructions();
        } else if self.is_name(text) {
            self.scop.statements.push(Statement { name: text.into(), ..Statement::default() });
        }
        Ok(())
    }

    fn is_name(&self, text: &str) -> bool {
        let is_word = text.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.' | '$'));
        is_word && (text.starts_with("Stmt") || self.lines.first().is_some_and(|next| is_of_statement(&next.text)))
    }

    fn finish(&mut self) -> Read<()> {
        let mut scop = mem::replace(&mut self.scop, Scop::empty());
        for statement in &mut scop.statements {
            statement.is_region = statement.name.contains("__TO__");
        }
        scop.is_annotated = true;
        let is_whole = !self.is_expectation && !scop.name.is_empty();
        if is_whole || scop.statements.iter().any(|statement| statement.tuple().is_some()) {
            self.finished.push(scop.aligned()?);
        }
        Ok(())
    }

    fn item(&mut self, heading: Heading, line: &'a Line<'a>, rest: &'a str) -> Read<()> {
        match heading {
            Heading::Domain => {
                let domain = self.formula(line, rest, Role::Domain)?;
                let statement = self.owner(domain.as_ref(), line, |statement| statement.domain.is_some())?;
                statement.domain = domain;
            }
            Heading::Schedule => {
                let schedule = self.formula(line, rest, Role::Schedule)?;
                let statement = self.owner(schedule.as_ref(), line, |statement| statement.schedule.is_some())?;
                statement.schedule = schedule;
            }
            Heading::Access(action) => {
                let access = self.access(action, line, rest)?;
                let statement = self.owner(access.as_ref().map(|access| &access.relation), line, |_| false)?;
                statement.is_incomplete |= access.is_none();
                statement.accesses.extend(access);
            }
        }
        Ok(())
    }

    /// The statement that `formula` is about: the last one, unless a fragment has left out a name.
    fn owner(
        &mut self,
        formula: Option<&Formula>,
        line: &Line,
        has_it: fn(&Statement) -> bool,
    ) -> Read<&mut Statement> {
        let statements = &mut self.scop.statements;
        let tuple = formula.and_then(Formula::statement);
        let name =
            tuple.map(name_of).or(statements.last().map(|last| last.name.as_str())).unwrap_or_default().to_owned();
        let index = statements.iter().rposition(|statement| statement.name == name).unwrap_or_else(|| {
            statements.push(Statement { name: name.clone(), ..Statement::default() });
            statements.len() - 1
        });
        let problem = |cause| Problem::new(Span::new(line.offset, line.offset), format!("statement `{name}` {cause}"));
        if tuple.zip(statements[index].tuple()).is_some_and(|(new, old)| new != old) {
            return Err(problem("has had another number of iterators before").into());
        }
        let is_repeated = has_it(&statements[index]) || statements[..index].iter().any(|other| other.name == name);
        if tuple.is_some() && is_repeated {
            // A test that checks only statements shows no other sign of where its next SCoP starts.
            if !has_it(&statements[index]) {
                statements.remove(index);
            }
            self.finish()?;
            return self.owner(formula, line, has_it);
        }
        Ok(&mut self.scop.statements[index])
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
        Formula::read(text, role).map(Some).map_err(|error| {
            let owner = self.scop.statements.last().map(|last| format!(" of statement `{}`", last.name));
            let article = if role == Role::Access { "a" } else { "the" };
            let what = format!("{article} {}{}", role.noun(), owner.unwrap_or_default());
            in_file(error, line.offset + line.text.len() - rest.len(), &what)
        })
    }

    /// A list that is not closed may lack some, and so tells nothing.
    fn instructions(&mut self) {
        let mut instructions = Vec::new();
        while let Some(line) = self.next_if(|line| line.contains(' ') && !is_of_statement(line)) {
            instructions.push(Instruction { text: line.text.to_string(), is_dead: false });
        }
        let has_patterns = self.is_expectation && instructions.iter().any(|line| has_pattern(&line.text));
        if self.next_if(|line| line == "}").is_some()
            && !has_patterns
            && let Some(statement) = self.scop.statements.last_mut()
        {
            statement.instructions = Some(instructions);
        }
    }
}

/// From a line such as `double MemRef_A[*][1024]; // Element size 8`; `None` for a scalar.
fn array(line: &str) -> Option<Array> {
    let mut declaration = line.split(';').next()?.trim_end();
    let mut sizes = Vec::new();
    while let Some((before, size)) = declaration.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')) {
        sizes.insert(0, size.into());
        declaration = before;
    }
    let (element, name) = declaration.rsplit_once(' ').filter(|_| !sizes.is_empty())?;
    Some(Array { name: name.into(), element: element.trim().into(), sizes, keys: Keys::new() })
}
