//! Reads JSCoP, the JSON that Polly exports and imports.
//!
//! Beyond Polly's own keys it knows those that [`export`](super::export) adds, which
//! `docs/scops.md` lists.

use rustc_hash::FxHashSet;

use super::formula::{Formula, Role, in_file};
use super::json_node::{Node, parse};
use super::model::{Access, Action, Array, Instruction, Keys, Scop, Statement, name_of};
use super::simplify::{Removal, Statistics};
use crate::notation::reader::Read;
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
    let json = parse(text)?;
    let root = Node::root(text, &json);
    let context = formula(&root, Role::Context)?;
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
    let unless_absent = |role: Role| match node.required(role.noun())?.text()?.as_str() {
        ABSENT => Ok(None),
        _ => formula(&node, role).map(Some),
    };
    let mut statement = Statement {
        domain: unless_absent(Role::Domain)?,
        schedule: unless_absent(Role::Schedule)?,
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
        access(&item.called(format!("access {} of {}", position + 1, node.subject)), tuple.as_ref())
    })?;
    let name = node.optional("name", Node::text)?;
    statement.name = name.unwrap_or_else(|| statement.tuple().map_or("", name_of).into());
    statement.is_region = node.optional("region", Node::flag)?.unwrap_or(statement.name.contains("__TO__"));
    Ok(statement)
}

fn access(node: &Node, statement: Option<&Tuple>) -> Read<Access> {
    let mut relation = formula(node, Role::Access)?;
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

fn formula(owner: &Node, role: Role) -> Read<Formula> {
    let node = owner.required(role.noun())?;
    Formula::read(&node.text()?, role)
        .map_err(|error| in_file(error, node.span().start + 1, &format!("the {} of {}", role.noun(), owner.subject)))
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
