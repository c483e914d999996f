//! The names of statements and loops, which strings hold: `"S"`, `"S.i"`, `"i"` and `"S.0"`.

use zpoly_loops::transform::{Loops, counter_name};
use zpoly_loops::tree::Tree;
use zpoly_sets::budget;
use zpoly_sets::set::Union;

use crate::eval::Value;

/// Tab has to answer at once, so the loops of a tree that takes more work than this go by their counters only.
const POLLS_FOR_LOOPS: u64 = 100_000;

/// Adds the names in a SCoP, a tree, a set or the domain of a map, or in a list of them.
pub fn add_names(value: &Value, names: &mut Vec<String>) {
    match value {
        Value::Scop(scop) => {
            add_counters(&scop.domain(), names);
            add_loops(&|| scop.present_tree(), names);
        }
        Value::Tree(tree) => {
            add_counters(&tree.domain, names);
            add_loops(&|| Ok(tree.clone()), names);
        }
        Value::Set(union) | Value::Map(union) => add_counters(union, names),
        Value::List(items) => items.iter().for_each(|item| add_names(item, names)),
        _ => {}
    }
}

fn add_counters(instances: &Union, names: &mut Vec<String>) {
    for statement in instances.parts().iter().filter_map(|part| part.space().input().or(part.space().output())) {
        names.extend(statement.name().map(ToString::to_string));
        for counter in (0..statement.len()).map(|dim| counter_name(statement, dim)) {
            names.extend(statement.name().map(|name| format!("{name}.{counter}")));
            names.push(counter);
        }
    }
}

/// A tile loop has no counter, and is named by its depth.
fn add_loops(tree: &dyn Fn() -> zpoly_sets::error::Result<Tree>, names: &mut Vec<String>) {
    let loops = budget::attempt(POLLS_FOR_LOOPS, || Loops::of(&tree()?));
    names.extend(loops.ok().flatten().map_or(Vec::new(), |loops| loops.names()));
}
