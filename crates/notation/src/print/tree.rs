//! Writes schedule trees as YAML, in the block style and in the flow style, as isl reads them.

use zpoly_loops::tree::{Band, Branch, Node, Tree};
use zpoly_sets::error::Result;
use zpoly_sets::num::Row;
use zpoly_sets::set::{Conjunct, Floor, Name, Relation, Space, Union, disjoint, joint_params, normal_form};

use super::function::write_domain;
use super::names::{Columns, Names};
use super::{write_parameters, write_separated, write_space, write_union, write_variables};

/// The entries of a node.
type Mapping = Vec<(&'static str, Entry)>;

enum Entry {
    Text(String),
    Child(Mapping),
    Children(Vec<Mapping>),
}

/// Writes the tree on one line.
pub fn write_flow(out: &mut String, tree: &Tree) -> Result<()> {
    flow(out, &root(tree)?);
    Ok(())
}

/// Writes the tree with a line for each entry.
pub fn write_block(out: &mut String, tree: &Tree) -> Result<()> {
    block(out, &root(tree)?, 0);
    Ok(())
}

fn flow(out: &mut String, mapping: &Mapping) {
    out.push_str("{ ");
    write_separated(out, ", ", mapping, |out, (key, entry)| {
        out.extend([key, ": "]);
        match entry {
            Entry::Text(text) => out.push_str(text),
            Entry::Child(child) => flow(out, child),
            Entry::Children(children) => {
                out.push_str("[ ");
                write_separated(out, ", ", children, flow);
                out.push_str(" ]");
            }
        }
    });
    out.push_str(" }");
}

/// The indentation of the first line is already written. Only this style has escapes in its strings.
fn block(out: &mut String, mapping: &Mapping, depth: usize) {
    let indent = "  ".repeat(depth);
    write_separated(out, &indent, mapping, |out, (key, entry)| match entry {
        Entry::Text(text) => out.extend([key, ": ", &text.replace('\\', "\\\\"), "\n"]),
        Entry::Child(child) => {
            out.extend([key, ":\n  ", &indent]);
            block(out, child, depth + 1);
        }
        Entry::Children(children) if children.is_empty() => out.extend([key, ": []\n"]),
        Entry::Children(children) => {
            out.extend([key, ":\n"]);
            for child in children {
                out.extend([&indent, "- "]);
                block(out, child, depth + 1);
            }
        }
    });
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
        entries.push(("permutable", Entry::Text("1".into())));
    }
    if band.members.iter().any(|member| member.coincident) {
        let flags: Vec<_> = band.members.iter().map(|member| if member.coincident { "1" } else { "0" }).collect();
        entries.push(("coincident", Entry::Text(format!("[ {} ]", flags.join(", ")))));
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
                out.push('(');
                let (floors, value) = with_plain_halves(&solution.domain, &solution.values[position]);
                Columns { names: &names, floors: &floors }.write_affine(out, &value);
                out.push(')');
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
