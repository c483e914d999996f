//! Turns YAML into a schedule tree. The sets and functions in it are literals inside strings.

use super::literal::{LiteralValue, read_literal};
use super::{Context, Read, ReadError};
use crate::analysis::tree::{Band, Branch, Member, Node, Tree, padded};
use crate::notation::parser::parse_statement;
use crate::notation::scanner::Scanner;
use crate::notation::syntax::{Expr, ExprKind, Problem, Span, StatementKind, Word, Yaml, YamlKind};
use crate::notation::words::closest;
use crate::set::Union;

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
    value: &'y Yaml<'y>,
    entries: &'y [(Word<'y>, Yaml<'y>)],
}

impl<'y> Fields<'y> {
    fn of(yaml: &'y Yaml<'y>) -> Result<Fields<'y>, Problem> {
        let expected = || {
            Problem::new(yaml.span, "expected a node of a schedule tree")
                .with_help("a node is a mapping, such as `{ schedule: \"[{ S[i] -> [(i)] }]\" }`")
        };
        let YamlKind::Mapping(entries) = &yaml.kind else { return Err(expected()) };
        let others = |key: &Word| KINDS.iter().find(|(kind, _)| *kind == key.text).map(|(_, others)| *others);
        let found = entries.iter().find_map(|(key, value)| Some((*key, value, others(key)?)));
        for (index, (key, _)) in entries.iter().enumerate() {
            let known = || KINDS.iter().flat_map(|(kind, others)| others.iter().chain([kind])).copied();
            if !known().any(|known| known == key.text) {
                let problem = Problem::new(key.span, format!("a schedule tree has no key `{}`", key.text));
                return Err(Problem {
                    help: closest(key.text, known()).map(|it| format!("did you mean `{it}`?")),
                    ..problem
                });
            } else if entries[..index].iter().any(|(earlier, _)| earlier.text == key.text) {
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

    fn get(&self, key: &str) -> Option<&'y Yaml<'y>> {
        self.entries.iter().find(|(own, _)| own.text == key).map(|(_, value)| value)
    }

    fn child(&self, context: &mut Context) -> Read<Node> {
        self.get("child").map_or(Ok(Node::Leaf), |child| node(child, context))
    }
}

fn node(yaml: &Yaml, context: &mut Context) -> Read<Node> {
    if matches!(yaml.kind, YamlKind::Scalar("leaf")) {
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
        "mark" => Node::Mark(string(value)?.into(), child(context)?),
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

/// The functions in `[n] -> Name[{ f }, { g }]`. A band without members is `[]` or `([] : domain)`.
fn members(yaml: &Yaml, context: &mut Context) -> Read<Vec<Union>> {
    let text = string(yaml)?;
    let malformed = || {
        Problem::new(yaml.span, "expected a list of functions, one for each loop")
            .with_help("write `\"[{ S[i, j] -> [(i)] }, { S[i, j] -> [(j)] }]\"`")
    };
    let head = text.find('{').unwrap_or(text.len());
    let params = text[..head].find("->").map_or(0, |arrow| arrow + 2);
    let open = params + text[params..head].find('[').ok_or_else(malformed)? + 1;
    if text[open..].trim_start().starts_with(']') {
        return Ok(Vec::new());
    }
    let (mut members, mut start) = (Vec::new(), open);
    loop {
        let end = start + text[start..].find('}').ok_or_else(malformed)? + 1;
        // Blanks keep each part of the literal at its place in the string.
        let kept = if text[start..end].trim_start().starts_with('{') { params } else { 0 };
        let literal_text = format!("{}{}{}", &text[..kept], " ".repeat(start - kept), &text[start..end]);
        let span = Span::new(yaml.span.start + start, yaml.span.start + end);
        match literal(&literal_text, yaml.span, context)? {
            LiteralValue::Map(map) | LiteralValue::Empty(map)
                if map.parts().iter().all(|it| it.outputs().len() == 1) =>
            {
                members.push(padded(&function(map, span)?));
            }
            _ => return Err(Problem::new(span, "a member of a band has to map each instance to one number").into()),
        }
        match text[end..].trim_start().split_at_checked(1) {
            Some((",", rest)) => start = text.len() - rest.len(),
            Some(("]", rest)) if rest.trim().is_empty() => return Ok(members),
            _ => return Err(malformed().into()),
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
    match literal(string(yaml)?, yaml.span, context)? {
        LiteralValue::Set(set) | LiteralValue::Empty(set) => Ok(set),
        _ => Err(Problem::new(yaml.span, "expected a set").into()),
    }
}

fn map(yaml: &Yaml, context: &mut Context) -> Read<Union> {
    match literal(string(yaml)?, yaml.span, context)? {
        LiteralValue::Map(map) | LiteralValue::Empty(map) => Ok(map),
        _ => Err(Problem::new(yaml.span, "expected a map").into()),
    }
}

/// The one literal in `text`, which stands at `place`.
fn literal(text: &str, place: Span, context: &mut Context) -> Read<LiteralValue> {
    let moved = |problem: &mut Problem| {
        let position = |offset| place.end.min(place.start + offset);
        problem.span = Span::new(position(problem.span.start), position(problem.span.end));
    };
    let expected = || Problem::new(Span::new(0, text.len()), "expected one literal, such as `{ S[i] : 0 <= i < 10 }`");
    let (mut scanner, known) = (Scanner::over(text), context.warnings.len());
    let mut read = || {
        let first = scanner.next_statement().filter(|_| scanner.next_statement().is_none()).ok_or_else(expected)?;
        let mut statement = parse_statement(&first, &|_| false)?;
        context.warnings.append(&mut statement.warnings);
        match statement.kind {
            StatementKind::Expression(Expr { kind: ExprKind::Literal(literal), .. }) => read_literal(&literal, context),
            _ => Err(expected().into()),
        }
    };
    let mut value = read();
    context.warnings[known..].iter_mut().for_each(moved);
    if let Err(ReadError::Problem(problem)) = &mut value {
        moved(problem);
    }
    value
}

fn string<'y>(yaml: &Yaml<'y>) -> Result<&'y str, Problem> {
    match yaml.kind {
        YamlKind::Scalar(text) => Ok(text),
        _ => {
            Err(Problem::new(yaml.span, "expected a string").with_help("sets and functions in a tree stand in quotes"))
        }
    }
}

fn list<'y>(yaml: &'y Yaml<'y>) -> Result<&'y [Yaml<'y>], Problem> {
    match &yaml.kind {
        YamlKind::Sequence(items) => Ok(items),
        _ => Err(Problem::new(yaml.span, "expected a list, in `[` and `]`")),
    }
}

fn flag(yaml: &Yaml) -> Result<bool, Problem> {
    match yaml.kind {
        YamlKind::Scalar("1" | "true") => Ok(true),
        YamlKind::Scalar("0" | "false") => Ok(false),
        _ => Err(Problem::new(yaml.span, "expected 0 or 1")),
    }
}
