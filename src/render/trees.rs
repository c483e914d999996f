//! Schedule trees as an indented table, and as nested JSON.

use serde_json::{Value as Json, json};
use zpoly_loops::tree::{Band, Branch, Member, Node, Tree};
use zpoly_sets::error::Result;
use zpoly_sets::set::Union;

use super::{Cell, Detail, Object, Sheet, Show, json_object};
use crate::eval::Value;

impl Show for Tree {
    fn sheets(&self, detail: Detail) -> Result<Vec<Sheet>> {
        let mut rows = Vec::new();
        Outline::of_tree(self).add_rows(0, detail, &mut rows)?;
        Ok(vec![Sheet::new(["node", "contents", "notes"], rows)])
    }

    fn describe(&self, object: &mut Object) -> Result<()> {
        object.insert("root".into(), Outline::of_tree(self).json()?);
        Ok(())
    }
}

/// The one shape that nodes of all kinds have here.
#[derive(Default)]
struct Outline<'a> {
    kind: &'static str,
    /// Its sets and maps, or the name of a mark, each with its key.
    contents: Vec<(&'static str, Value)>,
    band: Option<&'a Band>,
    children: Vec<Outline<'a>>,
}

impl<'a> Outline<'a> {
    fn of_tree(tree: &'a Tree) -> Outline<'a> {
        Outline::with_set("domain", &tree.domain, &tree.root)
    }

    /// `None` for a leaf.
    fn of(node: &'a Node) -> Option<Outline<'a>> {
        let map = |map: &Union| Value::Map(map.clone());
        Some(match node {
            Node::Leaf => return None,
            Node::Band(band, child) => Outline { band: Some(band), ..Outline::above("band", Vec::new(), child) },
            Node::Sequence(branches) => Outline::branching("sequence", branches),
            Node::Set(branches) => Outline::branching("set", branches),
            Node::Filter(set, child) => Outline::with_set("filter", set, child),
            Node::Context(set, child) => Outline::with_set("context", set, child),
            Node::Guard(set, child) => Outline::with_set("guard", set, child),
            Node::Mark(name, child) => Outline::above("mark", vec![("mark", Value::String((**name).into()))], child),
            Node::Extension(added, child) => Outline::above("extension", vec![("extension", map(added))], child),
            Node::Expansion { contraction, expansion, child } => Outline::above(
                "expansion",
                vec![("expansion", map(expansion)), ("contraction", map(contraction))],
                child,
            ),
        })
    }

    fn above(kind: &'static str, contents: Vec<(&'static str, Value)>, child: &'a Node) -> Outline<'a> {
        Outline { kind, contents, band: None, children: Outline::of(child).into_iter().collect() }
    }

    fn with_set(kind: &'static str, set: &Union, child: &'a Node) -> Outline<'a> {
        Outline::above(kind, vec![(kind, Value::Set(set.clone()))], child)
    }

    fn branching(kind: &'static str, branches: &'a [Branch]) -> Outline<'a> {
        let children = branches.iter().map(|branch| Outline::with_set("filter", &branch.filter, &branch.child));
        Outline { kind, children: children.collect(), ..Outline::default() }
    }

    /// A band has one row a member.
    fn add_rows(&self, depth: usize, detail: Detail, rows: &mut Vec<Vec<Cell>>) -> Result<()> {
        let mut add = |name: &str, value: Option<&Value>, notes: &str| -> Result<()> {
            let contents = match value {
                Some(mark @ Value::String(_)) => Cell::spelled(mark, detail.spelling())?,
                Some(literal) => Cell::clauses(literal, detail.spelling())?,
                None => Cell::Empty,
            };
            rows.push(vec![format!("{}{name}", "· ".repeat(depth)).into(), contents, notes.into()]);
            Ok(())
        };
        for (key, value) in &self.contents {
            add(key, Some(value), "")?;
        }
        if let Some(band) = self.band.filter(|band| !band.members.is_empty()) {
            for (position, member) in band.members.iter().enumerate() {
                let notes = [band.permutable.then_some("permutable"), member.coincident.then_some("coincident")];
                let notes = notes.into_iter().flatten().collect::<Vec<_>>().join(", ");
                add(&format!("band[{position}]"), Some(&Value::Map(member.schedule.clone())), &notes)?;
            }
            if !band.options.is_empty()? {
                add("options", Some(&Value::Set(band.options.clone())), "")?;
            }
        } else if self.contents.is_empty() {
            add(self.kind, None, "")?;
        }
        self.children.iter().try_for_each(|child| child.add_rows(depth + 1, detail, rows))
    }

    fn json(&self) -> Result<Json> {
        let mut node = json!({ "node": self.kind });
        for (key, value) in &self.contents {
            node[key] = json_object(value)?;
        }
        if let Some(band) = self.band {
            let member = |member: &Member| {
                let schedule = json_object(&Value::Map(member.schedule.clone()))?;
                Ok(json!({ "schedule": schedule, "coincident": member.coincident }))
            };
            node["members"] = band.members.iter().map(member).collect::<Result<_>>()?;
            node["permutable"] = band.permutable.into();
            node["options"] = json_object(&Value::Set(band.options.clone()))?;
        }
        node["children"] = self.children.iter().map(Outline::json).collect::<Result<_>>()?;
        Ok(node)
    }
}
