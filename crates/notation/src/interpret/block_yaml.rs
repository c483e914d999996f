//! Reads a schedule tree in YAML's block style, the form in which isl and Polly print one.

use saphyr_parser::{Event, Marker, Parser, ScalarStyle};
use zpoly_loops::tree::Tree;

use super::context::{Read, without_script};
use super::tree::read_tree;
use crate::source::MAX_DEPTH;
use crate::syntax::{Problem, Span, Symbol, Yaml, YamlKind};

/// The tree in `text`; `None` if the text does not start like one.
pub fn read_block_tree(text: &str) -> Option<Read<Tree>> {
    let first =
        text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#') && *line != "---")?;
    let (key, _) = first.split_once(':')?;
    (key.trim_end().trim_matches('"') == "domain").then(|| {
        let events = events(text)?;
        let start = events.iter().position(|(event, _)| matches!(event, Event::MappingStart(..))).unwrap_or(0);
        let yaml = value(&mut events[start..].iter(), MAX_DEPTH)?;
        let yaml = yaml.ok_or_else(|| Problem::new(Span::default(), "expected a schedule tree"))?;
        without_script(|context| read_tree(&yaml, context))
    })
}

/// The events of the first document.
fn events(text: &str) -> Result<Vec<(Event<'_>, Span)>, Problem> {
    let offsets: Vec<usize> = text.char_indices().map(|(offset, _)| offset).collect();
    let offset = |marker: &Marker| offsets.get(marker.index()).copied().unwrap_or(text.len());
    let mut events = Vec::new();
    for item in Parser::new_from_str(text) {
        match item {
            Ok((Event::DocumentEnd, _)) => break,
            Ok((event, span)) => events.push((event, Span::new(offset(&span.start), offset(&span.end)))),
            Err(error) => {
                let place = offset(error.marker());
                return Err(Problem::new(Span::new(place, place), format!("this is not YAML: {}", error.info())));
            }
        }
    }
    Ok(events)
}

/// The next value; `None` at the end of a list or a mapping.
fn value(events: &mut std::slice::Iter<(Event, Span)>, depth: usize) -> Result<Option<Yaml>, Problem> {
    let Some(&(ref event, mut span)) = events.next() else { return Ok(None) };
    let too_deep = Problem::new(span, format!("the tree nests more than {MAX_DEPTH} deep"));
    let depth = depth.checked_sub(1).ok_or(too_deep)?;
    let kind = match event {
        Event::Scalar(text, style, ..) => {
            span.start += usize::from(matches!(style, ScalarStyle::DoubleQuoted | ScalarStyle::SingleQuoted));
            YamlKind::Scalar(text.as_ref().into())
        }
        Event::SequenceStart(..) => {
            YamlKind::Sequence(std::iter::from_fn(|| value(events, depth).transpose()).collect::<Result<_, _>>()?)
        }
        Event::MappingStart(..) => {
            let mut entries = Vec::new();
            while let Some(key) = value(events, depth)? {
                let YamlKind::Scalar(text) = key.kind else { return Err(Problem::new(key.span, "expected a key")) };
                entries.extend(value(events, depth)?.map(|value| (Symbol { text, span: key.span }, value)));
            }
            YamlKind::Mapping(entries)
        }
        Event::Alias(_) => return Err(Problem::new(span, "a schedule tree cannot use YAML's aliases")),
        _ => return Ok(None),
    };
    Ok(Some(Yaml { kind, span }))
}
