//! Writes schedule trees as YAML, in the block style and in the flow style, as isl reads them.

use zpoly_loops::tree::{Band, Branch, Node, Tree};
use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Floor, Name, Relation, Space, Union, disjoint, joint_params, normal_form};

use super::function::write_domain;
use super::names::{Columns, Names};
use super::sink::{Role, Sign, Sink, join};
use super::{write_parameters, write_space, write_union, write_variables};

/// The entries of a node.
type Mapping = Vec<(&'static str, Entry)>;

enum Entry {
    /// With its quotes.
    Text(String),
    /// A flag that is set.
    One,
    Flags(Vec<bool>),
    Child(Mapping),
    Children(Vec<Mapping>),
}

/// Writes the tree on one line.
pub fn write_flow(out: &mut dyn Sink, tree: &Tree) -> Result<()> {
    flow(out, &root(tree)?);
    Ok(())
}

/// Writes the tree with a line for each entry.
pub fn write_block(out: &mut dyn Sink, tree: &Tree) -> Result<()> {
    block(out, &root(tree)?, 0);
    Ok(())
}

fn flow(out: &mut (dyn Sink + '_), mapping: &Mapping) {
    out.put(Role::Plain, "{ ");
    join(out, Sign::Comma, mapping, |out, (key, entry)| {
        out.put(Role::Keyword, key);
        out.put(Role::Plain, ": ");
        flow_entry(out, entry);
    });
    out.put(Role::Plain, " }");
}

fn flow_entry(out: &mut dyn Sink, entry: &Entry) {
    match entry {
        Entry::Text(text) => out.put(Role::String, text),
        Entry::One => out.integer(&Int::ONE),
        Entry::Child(child) => flow(out, child),
        Entry::Flags(flags) => {
            out.put(Role::Plain, "[ ");
            join(out, Sign::Comma, flags, |out, &flag| out.integer(&i64::from(flag).into()));
            out.put(Role::Plain, " ]");
        }
        Entry::Children(children) => {
            out.put(Role::Plain, "[ ");
            join(out, Sign::Comma, children, flow);
            out.put(Role::Plain, " ]");
        }
    }
}

/// The indentation of the first line is already written. Only this style has escapes in its strings.
fn block(out: &mut dyn Sink, mapping: &Mapping, depth: usize) {
    let indent = "  ".repeat(depth);
    for (position, (key, entry)) in mapping.iter().enumerate() {
        budget::checkpoint();
        out.put(Role::Plain, if position > 0 { &indent } else { "" });
        out.put(Role::Keyword, key);
        match entry {
            Entry::Child(child) => {
                out.put(Role::Plain, &format!(":\n  {indent}"));
                block(out, child, depth + 1);
            }
            Entry::Children(children) => {
                out.put(Role::Plain, if children.is_empty() { ": []\n" } else { ":\n" });
                for child in children {
                    out.put(Role::Plain, &format!("{indent}- "));
                    block(out, child, depth + 1);
                }
            }
            _ => {
                out.put(Role::Plain, ": ");
                match entry {
                    Entry::Text(text) => out.put(Role::String, &text.replace('\\', "\\\\")),
                    _ => flow_entry(out, entry),
                }
                out.put(Role::Plain, "\n");
            }
        }
    }
}

fn root(tree: &Tree) -> Result<Mapping> {
    with_child(vec![("domain", union(&tree.domain)?)], &tree.root)
}

fn with_child(mut mapping: Mapping, child: &Node) -> Result<Mapping> {
    let entries = match child {
        Node::Leaf => return Ok(mapping),
        Node::Band(band, child) => with_child(band_entries(band)?, child)?,
        Node::Sequence(branches) => vec![("sequence", children(branches)?)],
        Node::Set(branches) => vec![("set", children(branches)?)],
        Node::Filter(set, child) => with_child(vec![("filter", union(set)?)], child)?,
        Node::Context(set, child) => with_child(vec![("context", union(set)?)], child)?,
        Node::Guard(set, child) => with_child(vec![("guard", union(set)?)], child)?,
        Node::Mark(name, child) => with_child(vec![("mark", quoted(name))], child)?,
        Node::Extension(map, child) => with_child(vec![("extension", union(map)?)], child)?,
        Node::Expansion { contraction, expansion, child } => {
            let mut text = String::new();
            write_parameters(&mut text, contraction.params());
            write_function(&mut text, contraction)?;
            with_child(vec![("contraction", quoted(&text)), ("expansion", union(expansion)?)], child)?
        }
    };
    mapping.push(("child", Entry::Child(entries)));
    Ok(mapping)
}

fn children(branches: &[Branch]) -> Result<Entry> {
    let branch = |branch: &Branch| with_child(vec![("filter", union(&branch.filter)?)], &branch.child);
    branches.iter().map(branch).collect::<Result<_>>().map(Entry::Children)
}

fn band_entries(band: &Band) -> Result<Mapping> {
    let params = joint_params(band.members.iter().map(|member| member.schedule.params()));
    let mut text = String::new();
    write_parameters(&mut text, &params);
    text.push('[');
    for (index, member) in band.members.iter().enumerate() {
        text.push_str(if index > 0 { ", " } else { "" });
        write_function(&mut text, &member.schedule.with_params(&params))?;
    }
    let mut entries = vec![("schedule", quoted(&(text + "]")))];
    if band.permutable {
        entries.push(("permutable", Entry::One));
    }
    if band.members.iter().any(|member| member.coincident) {
        entries.push(("coincident", Entry::Flags(band.members.iter().map(|member| member.coincident).collect())));
    }
    if !band.options.is_empty()? {
        entries.push(("options", union(&band.options)?));
    }
    Ok(entries)
}

fn quoted(text: &str) -> Entry {
    Entry::Text(format!("\"{text}\""))
}

fn union(union: &Union) -> Result<Entry> {
    let mut text = String::new();
    write_union(&mut text, &union.normal_form()?);
    Ok(quoted(&text))
}

/// Writes `{ S[i] -> [(floor((i)/4))] : i > 0; ... }`, with each output as an expression.
fn write_function(out: &mut String, function: &Union) -> Result<()> {
    let mut pieces = Vec::new();
    for part in function.parts() {
        pieces.append(&mut function_pieces(function.params(), part)?);
    }
    out.extend(["{ ", &pieces.join("; "), " }"]);
    Ok(())
}

fn function_pieces(params: &[Name], part: &Relation) -> Result<Vec<String>> {
    let Some((input, output)) = part.space().ends() else { return Ok(Vec::new()) };
    let (domain, image) = (Space::set(input.clone()), Space::set(output.clone()));
    let names = Names::new(params, &domain);
    let mut pieces = Vec::new();
    let sets = normal_form(part.disjuncts())?;
    for set in if sets.len() > 1 { disjoint(&sets)? } else { sets } {
        for solution in set.lexmin(output.len())? {
            let mut text = String::new();
            write_variables(&mut text, &domain, &names);
            text.push_str(" -> ");
            write_space(&mut text, &image, &mut |out, position, _| {
                let (floors, value) = with_plain_halves(&solution.domain, &solution.values[position]);
                Columns { names: &names, floors: &floors }.write_in_parentheses(out, &value);
            });
            let condition = normal_form(std::slice::from_ref(&solution.domain))?;
            if !condition.is_empty() {
                write_domain(&mut text, &condition, &names);
                pieces.push(text);
            }
        }
    }
    Ok(pieces)
}

/// Spells `i - floor((1 + i)/2)` as `floor((i)/2)`, since `floor(e/2) + floor((e - 1)/2) = e - 1`.
fn with_plain_halves(domain: &Conjunct, value: &Row) -> (Vec<Floor>, Row) {
    let mut floors = domain.floors().to_vec();
    let last = value.last().filter(|&last| last >= domain.dims() && value.get(last) == -1);
    let half = last.map(|last| (last, &floors[last - domain.dims()])).filter(|(_, floor)| floor.denominator == 2);
    let Some((column, floor)) = half else { return (floors, value.clone()) };
    let numerator = &floor.numerator - 1;
    let other = value + Row::var(column) - &numerator + Row::var(domain.dims() + floors.len());
    floors.push(Floor { numerator, denominator: 2.into() });
    (floors, if other.columns().count() < value.columns().count() { other } else { value.clone() })
}
