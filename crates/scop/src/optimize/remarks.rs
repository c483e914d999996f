//! What was done to each nest, in words.

use zpoly_sets::error::Result;
use zpoly_sets::sorting::Sorting;

use super::fusion::Cluster;
use super::group::{Axis, Group};
use crate::dependences::Direction;
use crate::model::name_of;
use crate::source::SIDE_EFFECTS;

pub struct Remarks {
    /// One for each nest.
    pub lines: Vec<String>,
    /// Whether there was anything to gain.
    pub has_changed: bool,
}

#[derive(Clone, Default)]
pub struct Notes {
    /// One for each finished nest.
    lines: Vec<String>,
    /// What has been done to the present nest.
    steps: Vec<String>,
    /// Whether some of its loops were shared with statements that now have their own.
    is_distributed: bool,
    has_changed: bool,
}

fn names(group: &Group, axes: &[Axis]) -> String {
    axes.iter().map(|axis| group.name(axis)).collect::<Vec<_>>().join(", ")
}

fn sizes(axes: &[Axis]) -> String {
    axes.iter().map(|axis| axis.size.to_string()).collect::<Vec<_>>().join(" x ")
}

impl Notes {
    fn add(&mut self, step: String) {
        if !self.steps.contains(&step) {
            self.steps.push(step);
        }
    }

    /// These `members` of `group` get their own loops.
    pub fn distribution(&mut self, group: &Group, members: &[usize]) {
        let next = |member: usize| group.members[member].open_loops().next().map(|it| it.number);
        let mut others = (0..group.members.len()).filter(|other| !members.contains(other));
        self.is_distributed |=
            others.any(|other| members.iter().any(|&own| next(own).is_some() && next(own) == next(other)));
    }

    pub fn tiles(&mut self, group: &Group, tiles: &[Axis]) {
        self.add(format!("tiled {} by {}", names(group, tiles), sizes(tiles)));
    }

    /// `axes` is a parallel loop, or the two of a wavefront.
    pub fn threads(&mut self, group: &Group, axes: &[Axis]) {
        let wavefront = if axes.len() > 1 { "a wavefront of " } else { "" };
        self.add(format!("threads on {wavefront}{}", names(group, axes)));
    }

    pub fn order(&mut self, group: &Group, cluster: &Cluster) {
        let (order, lead) = (&cluster.order, group.deepest()[0]);
        if cluster.takes_turns {
            return self.add(format!("fused on strips of {} rows", order.loops[0].size));
        }
        let written: Vec<usize> = group.members[lead].open_loops().filter_map(|it| it.counter).collect();
        let counter = |axis: &Axis| match axis.original {
            Some(number) => group.members[lead].open_loops().find(|it| it.number == number)?.counter,
            None => group.counters(axis, lead).pop(),
        };
        if !written.starts_with(&order.loops.iter().filter_map(counter).collect::<Vec<_>>()) {
            self.add(match &order.loops[..] {
                [only] => format!("moved {} outwards", group.name(only)),
                loops => format!("reordered to {}", names(group, loops)),
            });
        }
        if order.unrolled.len() > order.jammed.len() {
            self.add(format!("unrolled {}", names(group, &order.unrolled[order.jammed.len()..])));
        }
        if !order.jammed.is_empty() {
            self.add(format!("unrolled and jammed {} by {}", names(group, &order.jammed), sizes(&order.jammed)));
        }
    }

    /// Ends the notes on an outermost nest.
    pub fn end_nest(&mut self, group: &Group) -> Result<()> {
        let (scop, mut steps) = (group.scop, std::mem::take(&mut self.steps));
        if std::mem::take(&mut self.is_distributed) {
            steps.insert(0, "distributed".into());
        }
        let mut members: Vec<_> = group.members.iter().map(|member| member.statement).collect();
        members.order_by_key(|statement| statement.position);
        if members.iter().all(|statement| statement.loops.is_empty()) {
            return Ok(());
        }
        self.has_changed |= !steps.is_empty();
        let accesses = members.iter().flat_map(|statement| scop.statements[statement.position].live_accesses());
        let is_private = |name: &str| {
            members.iter().flat_map(|it| &it.references).any(|it| it.is_private && name_of(&it.array) == name)
        };
        let mut private: Vec<&str> = accesses
            .filter(|it| is_private(name_of(it.array())))
            .map(|it| scop.written_name(it.original_name()))
            .collect();
        private.put_in_order();
        private.dedup();
        if steps.is_empty() {
            steps.push(format!("left as it is, because {}", reason(group)?));
        } else if !private.is_empty() {
            steps.insert(0, format!("privatised {}", private.join(", ")));
        }
        let labels: Vec<&str> = members.iter().map(|statement| scop.written_name(name_of(&statement.tuple))).collect();
        let statements = match labels[..] {
            [first, _, _, .., last] => format!("{first} to {last}"),
            _ => labels.join(", "),
        };
        let line = scop.line_of(&members[0].tuple).map(|line| format!(" (line {line})")).unwrap_or_default();
        self.lines.push(format!("{statements}{line}: {}", steps.join("; ")));
        Ok(())
    }

    pub fn into_remarks(mut self) -> Remarks {
        if self.lines.is_empty() {
            self.lines.push("left as it is, because it has no loop that runs".into());
        }
        Remarks { lines: self.lines, has_changed: self.has_changed }
    }
}

/// Why a nest is best as it is.
fn reason(group: &Group) -> Result<String> {
    if let Some(outermost) = group.common_loops().first() {
        for link in group.binding_links() {
            if group.direction_of(link, outermost)? != Direction::Parallel {
                return Ok(match name_of(&link.array) {
                    SIDE_EFFECTS => "its calls and volatile accesses have to keep their order".into(),
                    array => format!(
                        "{} carries a dependence on {}, and no legal order is better",
                        group.name(outermost),
                        group.scop.written_name(original_name(group, array))
                    ),
                });
            }
        }
    }
    Ok(match group.obstacle_to_threads() {
        Some(obstacle) => format!("its order is the best, and it has to stay on one thread: {obstacle}"),
        None => "its order is the best, and threads are off or would have too little to do".into(),
    })
}

/// The variable of which `array` holds the copies, or else `array`.
fn original_name<'a>(group: &Group<'a>, array: &'a str) -> &'a str {
    let mut accesses = group.members.iter().flat_map(|it| &group.scop.statements[it.statement.position].accesses);
    let copy = accesses.find(|access| group.scop.source().is_some() && name_of(access.array()) == array);
    copy.map_or(array, |access| access.original_name())
}
