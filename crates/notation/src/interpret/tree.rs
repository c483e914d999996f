//! Turns YAML into a schedule tree. The sets and functions in it are literals inside strings.

use std::ops::Range;

use zpoly_loops::tree::{Band, Branch, Member, Node, Tree, padded};
use zpoly_sets::set::Union;

use super::context::{Context, LiteralValue, Read, ReadError};
use super::literal::read_adjusted;
use crate::grammar::BandText;
use crate::syntax::{ElementValue, Literal, Problem, Span, Symbol, Term, TermKind, TupleBody, Word, Yaml, YamlKind};
use crate::words::closest;

/// The key that names each kind of node, and the other keys that it may have.
const KINDS: [(&str, &[&str]); 11] = [
    ("domain", &["child"]),
    ("schedule", &["permutable", "coincident", "options", "child"]),
    ("sequence", &[]),
    ("set", &[]),
    ("filter", &["child"]),
    ("context", &["child"]),
    ("guard", &["child"]),
    ("mark", &["child"]),
    ("extension", &["child"]),
    ("contraction", &["expansion", "child"]),
    ("leaf", &[]),
];

pub fn read_tree(yaml: &Yaml, context: &mut Context) -> Read<Tree> {
    let root = Fields::of(yaml)?;
    if root.kind.text != "domain" {
        return Err(Problem::new(root.kind.span, "a schedule tree has to start with its `domain`").into());
    }
    Ok(Tree::new(set(root.value, context)?, root.child(context)?))
}

/// The entries of one node.
struct Fields<'y> {
    kind: Word<'y>,
    value: &'y Yaml,
    entries: &'y [(Symbol, Yaml)],
}

impl<'y> Fields<'y> {
    fn of(yaml: &'y Yaml) -> Result<Fields<'y>, Problem> {
        let expected = || {
            Problem::new(yaml.span, "expected a node of a schedule tree")
                .with_help("a node is a mapping, such as `{ schedule: \"[{ S[i] -> [(i)] }]\" }`")
        };
        let YamlKind::Mapping(entries) = &yaml.kind else { return Err(expected()) };
        let others = |key: &Symbol| KINDS.iter().find(|(kind, _)| **kind == *key.text).map(|(_, others)| *others);
        let found = entries.iter().find_map(|(key, value)| Some((key.word(), value, others(key)?)));
        for (index, (key, _)) in entries.iter().enumerate() {
            let key = key.word();
            let known = || KINDS.iter().flat_map(|(kind, others)| others.iter().chain([kind])).copied();
            if !known().any(|known| known == key.text) {
                let problem = Problem::new(key.span, format!("a schedule tree has no key `{}`", key.text));
                return Err(Problem {
                    help: closest(key.text, known()).map(|it| format!("did you mean `{it}`?")),
                    ..problem
                });
            } else if entries[..index].iter().any(|(earlier, _)| *earlier.text == *key.text) {
                return Err(Problem::new(key.span, format!("this node has `{}` twice", key.text)));
            } else if let Some((kind, _, others)) = found
                && kind.text != key.text
                && !others.contains(&key.text)
            {
                return Err(Problem::new(key.span, format!("a `{}` node cannot have `{}`", kind.text, key.text)));
            }
        }
        found.map(|(kind, value, _)| Fields { kind, value, entries }).ok_or_else(expected)
    }

    fn get(&self, key: &str) -> Option<&'y Yaml> {
        self.entries.iter().find(|(own, _)| *own.text == *key).map(|(_, value)| value)
    }

    fn child(&self, context: &mut Context) -> Read<Node> {
        self.get("child").map_or(Ok(Node::Leaf), |child| node(child, context))
    }
}

fn node(yaml: &Yaml, context: &mut Context) -> Read<Node> {
    if string(yaml) == Ok("leaf") {
        return Ok(Node::Leaf);
    }
    let fields = Fields::of(yaml)?;
    let (value, child) = (fields.value, |context: &mut Context| fields.child(context).map(Box::new));
    Ok(match fields.kind.text {
        "schedule" => Node::Band(band(&fields, context)?, child(context)?),
        "sequence" => Node::Sequence(branches(value, context)?),
        "set" => Node::Set(branches(value, context)?),
        "filter" => Node::Filter(set(value, context)?, child(context)?),
        "context" => Node::Context(set(value, context)?, child(context)?),
        "guard" => Node::Guard(set(value, context)?, child(context)?),
        "mark" => Node::Mark(mark(value)?.into(), child(context)?),
        "extension" => Node::Extension(map(value, context)?, child(context)?),
        "contraction" => {
            let missing = || Problem::new(fields.kind.span, "a `contraction` needs an `expansion` beside it");
            let expansion = map(fields.get("expansion").ok_or_else(missing)?, context)?;
            let contraction = function(map(value, context)?, value.span)?;
            Node::Expansion { contraction, expansion, child: child(context)? }
        }
        "leaf" => Node::Leaf,
        _ => return Err(Problem::new(fields.kind.span, "only the root of a tree has a `domain`").into()),
    })
}

fn branches(yaml: &Yaml, context: &mut Context) -> Read<Vec<Branch>> {
    let branch = |item: &Yaml| match node(item, context)? {
        Node::Filter(filter, child) => Ok(Branch { filter, child: *child }),
        _ => Err(Problem::new(item.span, "each item of a `sequence` or a `set` has to be a `filter`").into()),
    };
    list(yaml)?.iter().map(branch).collect()
}

fn band(fields: &Fields, context: &mut Context) -> Read<Band> {
    let schedules = members(fields.value, context)?;
    let mut members: Vec<Member> =
        schedules.into_iter().map(|schedule| Member { schedule, coincident: false }).collect();
    if let Some(flags) = fields.get("coincident") {
        if list(flags)?.len() > members.len() {
            return Err(Problem::new(flags.span, "`coincident` lists more flags than the band has members").into());
        }
        for (member, value) in members.iter_mut().zip(list(flags)?) {
            member.coincident = flag(value)?;
        }
    }
    let permutable = fields.get("permutable").map_or(Ok(false), flag)?;
    let options = fields.get("options").map(|options| set(options, context)).transpose()?.unwrap_or_default();
    Ok(Band { members, permutable, options })
}

/// The functions in `[n] -> [{ f }, { g }]`.
fn members(yaml: &Yaml, context: &mut Context) -> Read<Vec<Union>> {
    let text = string(yaml)?;
    let band = BandText::of(text).ok_or_else(|| {
        Problem::new(yaml.span, "expected a list of functions, one for each loop")
            .with_help("write `\"[{ S[i, j] -> [(i)] }, { S[i, j] -> [(j)] }]\"`")
    })?;
    let mut part = |range: Range<usize>| {
        // Blanks keep each part of the literal at its place in the string.
        let header = if text[range.clone()].starts_with('{') { &text[..band.header] } else { "" };
        let placed = [header, &" ".repeat(range.start - header.len()), &text[range.clone()]].concat();
        let span = Span::new(yaml.span.start + range.start, yaml.span.start + range.end);
        literal(&placed, yaml.span, context, Some(round_outputs_down)).map(|value| (value, span))
    };
    let domain = band.domain.map(&mut part).transpose()?.map(|(value, span)| as_set(value, span)).transpose()?;
    let member = |range| match part(range)? {
        (LiteralValue::Map(map) | LiteralValue::Empty(map), span)
            if map.parts().iter().all(|it| it.outputs().len() == 1) =>
        {
            let map = if let Some(domain) = &domain { map.intersect_domain(domain)? } else { map };
            Ok(padded(&function(map, span)?))
        }
        (_, span) => Err(Problem::new(span, "a member of a band has to map each instance to one number").into()),
    };
    band.members.into_iter().map(member).collect()
}

/// In a band, `S[i] -> [(i)/2]` runs every instance, where as a map it would skip the odd ones.
fn round_outputs_down(literal: &mut Literal) {
    for output in literal.pieces.iter_mut().filter_map(|piece| piece.tuples.get_mut(1)) {
        let TupleBody::Flat(elements) = &mut output.body else { continue };
        for element in elements {
            if let Some(ElementValue::Equal(term)) = &mut element.value {
                let exact = Term { kind: std::mem::replace(&mut term.kind, TermKind::NotANumber), span: term.span };
                term.kind = TermKind::Floor(Box::new(exact));
            }
        }
    }
}

fn function(map: Union, span: Span) -> Read<Union> {
    let pairs = map.inverse().then(&map)?;
    if !pairs.is_subset(&map.range().identity())? {
        return Err(Problem::new(span, "expected a function, but this gives some instance several values").into());
    }
    Ok(map)
}

fn set(yaml: &Yaml, context: &mut Context) -> Read<Union> {
    as_set(literal(string(yaml)?, yaml.span, context, None)?, yaml.span)
}

fn as_set(value: LiteralValue, span: Span) -> Read<Union> {
    match value {
        LiteralValue::Set(set) | LiteralValue::Empty(set) => Ok(set),
        _ => Err(Problem::new(span, "expected a set").into()),
    }
}

fn map(yaml: &Yaml, context: &mut Context) -> Read<Union> {
    match literal(string(yaml)?, yaml.span, context, None)? {
        LiteralValue::Map(map) | LiteralValue::Empty(map) => Ok(map),
        _ => Err(Problem::new(yaml.span, "expected a map").into()),
    }
}

/// The one literal in `text`, which stands at `place`.
fn literal(text: &str, place: Span, context: &mut Context, adjust: Option<fn(&mut Literal)>) -> Read<LiteralValue> {
    let moved = |problem: &mut Problem| {
        let position = |offset| place.end.min(place.start + offset);
        problem.span = Span::new(position(problem.span.start), position(problem.span.end));
    };
    let known = context.warnings.len();
    let mut value = read_adjusted(text, context, adjust);
    context.warnings[known..].iter_mut().for_each(moved);
    if let Err(ReadError::Problem(problem)) = &mut value {
        moved(problem);
    }
    value
}

fn string(yaml: &Yaml) -> Result<&str, Problem> {
    match &yaml.kind {
        YamlKind::Scalar(text) => Ok(text),
        _ => {
            Err(Problem::new(yaml.span, "expected a string").with_help("sets and functions in a tree stand in quotes"))
        }
    }
}

/// YAML's escapes can spell more than a string of the language, in which the tree has to print.
fn mark(yaml: &Yaml) -> Result<&str, Problem> {
    let text = string(yaml)?;
    if text.contains(|c: char| c == '"' || c.is_control() && c != '\t') {
        return Err(Problem::new(yaml.span, "a mark cannot hold `\"` or a control character"));
    }
    Ok(text)
}

fn list(yaml: &Yaml) -> Result<&[Yaml], Problem> {
    match &yaml.kind {
        YamlKind::Sequence(items) => Ok(items),
        _ => Err(Problem::new(yaml.span, "expected a list, in `[` and `]`")),
    }
}

fn flag(yaml: &Yaml) -> Result<bool, Problem> {
    match string(yaml) {
        Ok("1" | "true") => Ok(true),
        Ok("0" | "false") => Ok(false),
        _ => Err(Problem::new(yaml.span, "expected 0 or 1")),
    }
}
