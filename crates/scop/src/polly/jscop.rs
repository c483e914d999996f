//! Reads JSCoP, the JSON that Polly exports and imports.
//!
//! Beyond Polly's own keys it knows those that [`export`](super::export) adds, which
//! `docs/scops.md` lists.

use rustc_hash::FxHashSet;
use zpoly_notation::interpret::Read;
use zpoly_sets::set::Tuple;

use super::conventions::completed;
use super::formulas::{Formulas, Role, in_file};
use super::json_node::{Node, parse};
use crate::model::polly_record::{Instruction, Keys, Record, StatementRecord};
use crate::model::{Access, Action, Array, Formula, Removal, Scop, Statement, Statistics, name_of};

/// Stands for a domain or a schedule that the statement lacks.
pub const ABSENT: &str = "n/a";
/// The keys for a dump's assumed and invalid contexts.
pub const ASSUMED: &str = "assumed_context";
pub const INVALID: &str = "invalid_context";
/// A file that has one of these keys is taken to mark all its may-writes, scalars and regions.
const ANNOTATIONS: [&str; 5] = ["value", "uses", "scalar", "may", "region"];

/// Whether the text opens as a JSON object does. So may a schedule tree, with its `domain`.
pub fn is_recognised(text: &str) -> bool {
    let first_key = text.trim_start().strip_prefix('{').and_then(|rest| rest.trim_start().strip_prefix('"'));
    first_key.is_some_and(|key| !key.starts_with("domain\"") && !key.starts_with("child\""))
}

pub fn read(text: &str) -> Read<Scop> {
    let json = parse(text)?;
    let root = Node::root(text, &json);
    let formulas = &Formulas::of(text);
    let context = formula(&root, Role::Context, formulas)?;
    let arrays = root.optional("arrays", |arrays| arrays.each(|node, position| array(node, position, formulas)))?;
    let (arrays, array_keys) = arrays.into_iter().flatten().unzip();
    let hoisted = |node: &Node, position| formula(&node.about("hoisted load", position), Role::Hoisted, formulas);
    let mut scop = Scop {
        name: root.optional("name", Node::text)?.unwrap_or_default(),
        function: root.optional("function", Node::text)?,
        context,
        arrays,
        hoisted_loads: root.optional("hoisted", |loads| loads.each(hoisted))?.unwrap_or_default(),
        statistics: root.optional("statistics", statistics)?,
        ..Scop::empty()
    };
    let mut record = Record { keys: root.keys(&["arrays", "statements"])?, array_keys, ..Record::default() };
    let condition = |node: &Node| formula_at(node, "an assumption", Role::Context, formulas);
    let conditions = |node: &Node| match node.json.is_array() {
        true => node.each(|item, _| condition(item)),
        false => Ok(vec![condition(node)?]),
    };
    root.optional(ASSUMED, conditions)?.into_iter().flatten().try_for_each(|assumed| record.assume(assumed))?;
    record.invalid_context = root.optional(INVALID, condition)?;
    let (mut tuples, mut times) = (FxHashSet::default(), Vec::new());
    let statements = root.required("statements")?.each(|node, position| {
        let (statement, own_times, details) = statement(node, position, formulas)?;
        times.push(own_times);
        match statement.tuple() {
            Some(tuple) if !tuples.insert(tuple.clone()) => {
                Err(node.problem(format!("two statements have instances named `{}`", name_of(tuple))))
            }
            _ => Ok((statement, details)),
        }
    })?;
    (scop.statements, record.statements) = statements.into_iter().unzip();
    let is_annotation = |keys: &Keys| ANNOTATIONS.iter().any(|&key| keys.contains_key(key));
    record.is_annotated = (record.statements.iter())
        .any(|statement| is_annotation(&statement.keys) || statement.access_keys.iter().any(is_annotation));
    Ok(completed(scop, times, record)?)
}

fn array(node: &Node, position: usize, formulas: &Formulas) -> Read<(Array, Keys)> {
    let node = node.about("array", position);
    let name = formulas.spelling(&node.required("name")?.text()?);
    let element = node.required("type")?.text()?;
    let sizes = node.required("sizes")?.each(|size, _| {
        let text = if size.json.is_number() { size.json.to_string() } else { size.text()? };
        if text.trim_start().strip_prefix('-').is_some_and(|rest| rest.trim().bytes().all(|byte| byte.is_ascii_digit()))
        {
            return Err(size.problem(format!("{} has a negative size, {text}", node.subject)));
        }
        Ok(text)
    })?;
    Ok((Array { name, element, sizes }, node.keys(&[])?))
}

/// The statement, its times, and what else the file says of it.
fn statement(node: &Node, position: usize, formulas: &Formulas) -> Read<(Statement, Option<Formula>, StatementRecord)> {
    let node = node.about("statement", position);
    let unless_absent = |role: Role| match node.required(role.noun())?.text()?.as_str() {
        ABSENT => Ok(None),
        _ => formula(&node, role, formulas).map(Some),
    };
    let (domain, mut times) = (unless_absent(Role::Domain)?, unless_absent(Role::Schedule)?);
    let mut statement = Statement {
        domain,
        is_incomplete: node.optional("incomplete", Node::flag)?.unwrap_or(false),
        removal: node.optional("removed", removal)?,
        ..Statement::default()
    };
    let tuple = statement.tuple().or(times.as_ref().and_then(Formula::statement)).cloned();
    if let Some(schedule) = &mut times {
        adopt(schedule, tuple.as_ref(), &node, "schedule")?;
    }
    let accesses = node.required("accesses")?.each(|item, position| {
        access(&item.called(format!("access {} of {}", position + 1, node.subject)), tuple.as_ref(), formulas)
    })?;
    let access_keys;
    (statement.accesses, access_keys) = accesses.into_iter().unzip();
    let name = node.optional("name", Node::text)?;
    statement.name = name.unwrap_or_else(|| tuple.as_ref().or(statement.tuple()).map_or("", name_of).into());
    statement.is_region = node.optional("region", Node::flag)?.unwrap_or(statement.name.contains("__TO__"));
    let instructions = node.optional("instructions", |lines| lines.each(instruction))?;
    Ok((statement, times, StatementRecord { keys: node.keys(&["accesses"])?, access_keys, instructions }))
}

fn access(node: &Node, statement: Option<&Tuple>, formulas: &Formulas) -> Read<(Access, Keys)> {
    let mut relation = formula(node, Role::Access, formulas)?;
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
    let access = Access {
        is_scalar: node.optional("scalar", Node::flag)?.unwrap_or(access.is_scalar),
        original: node.optional("original", Node::text)?,
        reduction: node.optional("reduction", Node::text)?,
        value: node.optional("value", Node::text)?,
        uses: node.optional("uses", |values| values.each(|value, _| value.text()))?,
        removal: node.optional("removed", removal)?,
        ..access
    };
    Ok((access, node.keys(&[])?))
}

fn formula(owner: &Node, role: Role, formulas: &Formulas) -> Read<Formula> {
    formula_at(&owner.required(role.noun())?, &format!("the {} of {}", role.noun(), owner.subject), role, formulas)
}

/// The formula in `node`, which messages call `what`.
fn formula_at(node: &Node, what: &str, role: Role, formulas: &Formulas) -> Read<Formula> {
    formulas.read(&node.text()?, role).map_err(|error| in_file(error, node.span().start + 1, what))
}

/// Makes `map` start in `statement`. Like Polly, this goes by the map's position and not by the name in it.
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
