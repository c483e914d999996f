//! Reads JSCoP, the JSON that Polly exports and imports.
//!
//! Beyond Polly's own keys it knows those that [`export`](super::export) adds, which
//! `docs/scops.md` lists.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use serde_json::{Deserializer, Value as Json};

use super::formula::{Formula, Role};
use super::model::{Access, Action, Array, Instruction, Keys, Scop, Statement, name_of};
use super::simplify::{Removal, Statistics};
use crate::budget;
use crate::notation::reader::Read;
use crate::notation::syntax::{Problem, Span};
use crate::notation::{ReadError, closest};
use crate::set::Tuple;

/// Stands for a domain or a schedule that the statement lacks.
pub const ABSENT: &str = "n/a";
/// A file that has one of these keys tells all that they can.
const ANNOTATIONS: [&str; 5] = ["value", "uses", "scalar", "may", "region"];

/// Whether the text opens as a JSON object does. So may a schedule tree, with its `domain`.
pub fn is_recognised(text: &str) -> bool {
    let first_key = text.trim_start().strip_prefix('{').and_then(|rest| rest.trim_start().strip_prefix('"'));
    first_key.is_some_and(|key| !key.starts_with("domain\"") && !key.starts_with("child\""))
}

pub fn read(text: &str) -> Read<Scop> {
    let json: Json = serde_json::from_str(text).map_err(|error| syntax_problem(text, &error))?;
    let root = Node { file: text, json: &json, parent: None, subject: "the SCoP".into() };
    let context = root.formula("context", Role::Context)?;
    let mut scop = Scop {
        name: root.optional("name", Node::text)?.unwrap_or_default(),
        function: root.optional("function", Node::text)?,
        context,
        arrays: root.optional("arrays", |arrays| arrays.each(array))?.unwrap_or_default(),
        statistics: root.optional("statistics", statistics)?,
        keys: root.keys(&["arrays", "statements"])?,
        ..Scop::empty()
    };
    let mut tuples = FxHashSet::default();
    scop.statements = root.required("statements")?.each(|node, position| {
        let statement = statement(node, position)?;
        match statement.tuple() {
            Some(tuple) if !tuples.insert(tuple.clone()) => {
                Err(node.problem(format!("two statements have instances named `{}`", name_of(tuple))))
            }
            _ => Ok(statement),
        }
    })?;
    let is_annotation = |keys: &Keys| ANNOTATIONS.iter().any(|&key| keys.contains_key(key));
    scop.is_annotated = (scop.statements.iter())
        .any(|statement| is_annotation(&statement.keys) || statement.accesses.iter().any(|a| is_annotation(&a.keys)));
    Ok(scop.aligned()?)
}

impl Scop {
    /// From the text that [`Scop::quoted_jscop`] gives.
    pub fn of_quoted_jscop(text: &str) -> Read<Scop> {
        read(&text.replace('\'', "\""))
    }
}

fn array(node: &Node, position: usize) -> Read<Array> {
    let node = node.about("array", position);
    let name = node.required("name")?.text()?;
    let element = node.required("type")?.text()?;
    let sizes = node.required("sizes")?.each(|size, _| {
        let text = if size.json.is_number() { size.json.to_string() } else { size.text()? };
        if text.trim_start().strip_prefix('-').is_some_and(|rest| rest.trim().bytes().all(|byte| byte.is_ascii_digit()))
        {
            return Err(size.problem(format!("{} has a negative size, {text}", node.subject)));
        }
        Ok(text)
    })?;
    Ok(Array { name, element, sizes, keys: node.keys(&[])? })
}

fn statement(node: &Node, position: usize) -> Read<Statement> {
    let node = node.about("statement", position);
    let unless_absent = |key, role| match node.required(key)?.text()?.as_str() {
        ABSENT => Ok(None),
        _ => node.formula(key, role).map(Some),
    };
    let mut statement = Statement {
        domain: unless_absent("domain", Role::Domain)?,
        schedule: unless_absent("schedule", Role::Schedule)?,
        is_incomplete: node.optional("incomplete", Node::flag)?.unwrap_or(false),
        instructions: node.optional("instructions", |lines| lines.each(instruction))?,
        removal: node.optional("removed", removal)?,
        keys: node.keys(&["accesses"])?,
        ..Statement::default()
    };
    let tuple = statement.tuple().cloned();
    if let Some(schedule) = &mut statement.schedule {
        adopt(schedule, tuple.as_ref(), &node, "schedule")?;
    }
    statement.accesses = node.required("accesses")?.each(|item, position| {
        let subject = format!("access {} of {}", position + 1, node.subject).into();
        access(&Node { subject, ..item.clone() }, tuple.as_ref())
    })?;
    let name = node.optional("name", Node::text)?;
    statement.name = name.unwrap_or_else(|| statement.tuple().map_or("", name_of).into());
    statement.is_region = node.optional("region", Node::flag)?.unwrap_or(statement.name.contains("__TO__"));
    Ok(statement)
}

fn access(node: &Node, statement: Option<&Tuple>) -> Read<Access> {
    let mut relation = node.formula("relation", Role::Access)?;
    adopt(&mut relation, statement, node, "relation")?;
    let kind = node.required("kind")?;
    let action = match (kind.text()?.as_str(), node.optional("may", Node::flag)?) {
        ("read", _) => Action::Read,
        ("write", Some(true)) => Action::MayWrite,
        ("write", _) => Action::MustWrite,
        (other, _) => {
            return Err(kind.problem(format!("the kind of {} is `{other}`, not `read` or `write`", node.subject)));
        }
    };
    let access = Access::new(action, relation);
    Ok(Access {
        is_scalar: node.optional("scalar", Node::flag)?.unwrap_or(access.is_scalar),
        original: node.optional("original", Node::text)?,
        reduction: node.optional("reduction", Node::text)?,
        value: node.optional("value", Node::text)?,
        uses: node.optional("uses", |values| values.each(|value, _| value.text()))?,
        removal: node.optional("removed", removal)?,
        keys: node.keys(&[])?,
        ..access
    })
}

/// Like Polly, goes by a map's position and not by the statement that it names.
fn adopt(map: &mut Formula, statement: Option<&Tuple>, owner: &Node, key: &'static str) -> Read<()> {
    match statement.zip(map.statement()) {
        Some((ours, theirs)) if ours.len() != theirs.len() => Err(owner.required(key)?.problem(format!(
            "the {key} of {} has another number of iterators ({}) than the statement ({})",
            owner.subject,
            theirs.len(),
            ours.len()
        ))),
        Some((ours, theirs)) if ours != theirs => Ok(map.rename(ours)?),
        _ => Ok(()),
    }
}

/// A line of IR, or `{ "removed": line }`.
fn instruction(node: &Node, _position: usize) -> Read<Instruction> {
    let is_dead = node.json.is_object();
    Ok(Instruction { text: if is_dead { node.required("removed")?.text()? } else { node.text()? }, is_dead })
}

fn removal(node: &Node) -> Read<Removal> {
    let removal = Removal::ALL.into_iter().find(|removal| node.json == removal.reason());
    removal.ok_or_else(|| node.expected("a reason that `simplify` gives"))
}

fn statistics(node: &Node) -> Read<Statistics> {
    let counts = node.each(|count, _| {
        count.json.as_u64().and_then(|count| usize::try_from(count).ok()).ok_or_else(|| count.expected("a count"))
    })?;
    counts.try_into().map_err(|_| node.expected("eight counts"))
}

fn syntax_problem(text: &str, error: &serde_json::Error) -> Problem {
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = text.floor_char_boundary(line_start + error.column().saturating_sub(1));
    let message = error.to_string();
    let cause =
        if error.is_eof() { "it ends too early" } else { message.split(" at line ").next().unwrap_or_default() };
    Problem::new(Span::new(offset, offset), format!("a JSCoP file is JSON, and this is not: {cause}"))
}

/// A JSON value that knows its place in the file and what to call itself in a message.
#[derive(Clone)]
struct Node<'a> {
    file: &'a str,
    json: &'a Json,
    parent: Option<(&'a Node<'a>, Step)>,
    /// The statement, access or array that it is or belongs to.
    subject: Rc<str>,
}

#[derive(Clone, Copy)]
enum Step {
    Key(&'static str),
    Item(usize),
}

impl<'a> Node<'a> {
    fn child<'b>(&'b self, json: &'b Json, step: Step) -> Node<'b> {
        Node { file: self.file, json, parent: Some((self, step)), subject: self.subject.clone() }
    }

    /// The same node as a subject of its own, known by its name or else by its position.
    fn about(&self, noun: &str, position: usize) -> Node<'a> {
        let name = self.json["name"].as_str().map_or((position + 1).to_string(), |name| format!("`{name}`"));
        Node { subject: format!("{noun} {name}").into(), ..self.clone() }
    }

    fn object(&self) -> Read<&'a Keys> {
        self.json.as_object().ok_or_else(|| self.expected("an object"))
    }

    /// Its keys in their order, without the contents of the `bulky` ones.
    fn keys(&self, bulky: &[&str]) -> Read<Keys> {
        let kept = |key: &String, value: &Json| if bulky.contains(&key.as_str()) { Json::Null } else { value.clone() };
        Ok(self.object()?.iter().map(|(key, value)| (key.clone(), kept(key, value))).collect())
    }

    fn required(&self, key: &'static str) -> Read<Node<'_>> {
        let object = self.object()?;
        object.get(key).map(|json| self.child(json, Step::Key(key))).ok_or_else(|| {
            let help = closest(key, object.keys().map(String::as_str)).map(|near| format!("is \"{near}\" misspelt?"));
            Problem { help, ..Problem::new(self.span(), format!("{} has no \"{key}\"", self.subject)) }.into()
        })
    }

    fn optional<'b, T>(&'b self, key: &'static str, read: impl FnOnce(&Node<'b>) -> Read<T>) -> Read<Option<T>> {
        let json = self.object()?.get(key).filter(|json| !json.is_null());
        json.map(|json| read(&self.child(json, Step::Key(key)))).transpose()
    }

    fn each<T>(&self, mut read: impl FnMut(&Node, usize) -> Read<T>) -> Read<Vec<T>> {
        let items = self.json.as_array().ok_or_else(|| self.expected("a list"))?.iter().enumerate();
        let item = |(position, json)| {
            budget::check()?;
            read(&self.child(json, Step::Item(position)), position)
        };
        items.map(item).collect()
    }

    fn text(&self) -> Read<String> {
        self.json.as_str().map(String::from).ok_or_else(|| self.expected("a string"))
    }

    fn flag(&self) -> Read<bool> {
        self.json.as_bool().ok_or_else(|| self.expected("`true` or `false`"))
    }

    fn formula(&self, key: &'static str, role: Role) -> Read<Formula> {
        let node = self.required(key)?;
        Formula::read(&node.text()?, role).map_err(|error| {
            let ReadError::Problem(problem) = error else { return error };
            let start = node.span().start + 1 + problem.span.start;
            let message = format!("in the {} of {}: {}", role.noun(), self.subject, problem.message);
            Problem { span: Span::new(start, start), message, help: problem.help }.into()
        })
    }

    fn expected(&self, what: &str) -> ReadError {
        let place = match self.parent {
            Some((_, Step::Key(key))) => format!("\"{key}\" of {}", self.subject),
            Some((Node { parent: Some((_, Step::Key(key))), .. }, Step::Item(_))) => format!("each item of \"{key}\""),
            _ => "a JSCoP file".into(),
        };
        self.problem(format!("{place} has to be {what}"))
    }

    fn problem(&self, message: String) -> ReadError {
        Problem::new(self.span(), message).into()
    }

    fn span(&self) -> Span {
        let start = self.file.len() - self.rest().map_or(self.file.len(), str::len);
        Span::new(start, start)
    }

    /// The file from this value on. The JSON library keeps no positions, but it can skip a value.
    fn rest(&self) -> Option<&'a str> {
        let Some((parent, step)) = self.parent else { return Some(self.file.trim_start()) };
        let mut rest = parent.rest()?.get(1..)?;
        let mut take = || {
            let mut values = Deserializer::from_str(rest).into_iter::<Json>();
            let value = values.next()?.ok()?;
            rest = rest[values.byte_offset()..].trim_start().get(1..)?;
            Some(value)
        };
        match step {
            Step::Item(position) => (0..position).try_for_each(|_| take().map(drop))?,
            Step::Key(key) => {
                while take()? != key {
                    take()?;
                }
            }
        }
        Some(rest.trim_start())
    }
}
