//! The loops of a schedule tree, and the names by which a script picks one.
//!
//! `S.i` is the loop around the statement `S` that steps through its counter `i`, and `S.0` is the
//! outermost loop around `S`. The statement may be left out if all statements agree.

use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::set::{Tuple, Union};
use zpoly_sets::sorting::Sorting;

use crate::forms::affine_form;
use crate::tree::{Guards, Member, Node, Tree};

/// One member of a band.
pub struct TreeLoop {
    /// The child to take at each node from the root to its band.
    pub path: Vec<usize>,
    /// Its position in that band.
    pub position: usize,
    /// How many loops are around it.
    pub depth: usize,
    /// Its position in the tree's flat times.
    pub time_position: usize,
    pub member: Member,
    /// From the instances inside it to the iterations of the loops around it, and then its own.
    pub times: Union,
}

/// The loops of a tree. Each comes before those inside it.
pub struct Loops(Vec<TreeLoop>);

/// The loop that a name stands for.
#[derive(Clone)]
pub struct Named<'a> {
    pub place: &'a TreeLoop,
    /// The statement, if the name has one.
    pub statement: Option<Tuple>,
    pub name: &'a str,
}

impl TreeLoop {
    pub fn statements(&self) -> impl Iterator<Item = &Tuple> {
        self.times.parts().iter().filter_map(|part| part.space().input())
    }

    pub fn surrounds(&self, statement: &Tuple) -> bool {
        !self.times.parts_from(statement).is_empty()
    }

    /// Whether `other` lies inside this loop.
    pub fn encloses(&self, other: &TreeLoop) -> bool {
        other.path.starts_with(&self.path) && self.depth < other.depth
    }

    /// Whether it steps through single iterations, and not through tiles or strips.
    pub fn is_affine(&self) -> bool {
        self.member.schedule.parts().iter().all(|part| affine_form(part, 0).is_some())
    }

    /// The coordinates of `statement` that the loop's affine function uses.
    fn counters(&self, statement: &Tuple) -> Vec<usize> {
        let Some(part) = self.member.schedule.parts_from(statement).first() else { return Vec::new() };
        let columns = affine_form(part, 0).map_or(Vec::new(), |form| form.columns().collect());
        columns.into_iter().filter_map(|column| column.checked_sub(part.inputs().start)).collect()
    }
}

impl Loops {
    pub fn of(tree: &Tree) -> Result<Loops> {
        let mut loops = Vec::new();
        tree.walk(Guards::Ignored, &mut |visit| match visit.node {
            Node::Band(band, _) => {
                let members = band.members.iter().zip(visit.member_times).enumerate();
                loops.extend(members.map(|(position, (member, times))| TreeLoop {
                    path: visit.place.path.clone(),
                    position,
                    depth: visit.place.depth() + position,
                    time_position: visit.place.time_length() + position,
                    member: member.clone(),
                    times: times.clone(),
                }));
                Ok(())
            }
            Node::Extension(..) => Err(Error::invalid("the loops of a tree with an extension node have no names")),
            _ => Ok(()),
        })?;
        Ok(Loops(loops))
    }

    pub fn all(&self) -> &[TreeLoop] {
        &self.0
    }

    /// The name of each loop.
    pub fn names(&self) -> Vec<String> {
        self.0.iter().map(|place| self.name_of(place)).collect()
    }

    /// The loops around `statement`.
    pub fn around<'a>(&'a self, statement: &Tuple) -> Vec<&'a TreeLoop> {
        self.0.iter().filter(|place| place.surrounds(statement)).collect()
    }

    /// The name of a loop, by the first statement that has a counter for it, or else by its position.
    pub fn name_of(&self, place: &TreeLoop) -> String {
        let by_counter = |statement: &Tuple| {
            let is_its = |dim: &usize| self.of_counter(statement, *dim).is_some_and(|it| std::ptr::eq(it, place));
            Some(format!("{}.{}", statement.name()?, counter_name(statement, (0..statement.len()).find(is_its)?)))
        };
        let by_position = || match place.statements().find_map(Tuple::name) {
            Some(statement) => format!("{statement}.{}", place.depth),
            None => place.depth.to_string(),
        };
        place.statements().find_map(by_counter).unwrap_or_else(by_position)
    }

    /// The innermost loop over this counter alone. After a skew there may be none, and then it is the
    /// first loop that uses the counter and that no other counter names.
    fn of_counter(&self, statement: &Tuple, dim: usize) -> Option<&TreeLoop> {
        let around: Vec<_> = self.around(statement).into_iter().map(|it| (it, it.counters(statement))).collect();
        let alone = |dim: usize| around.iter().rposition(|(_, counters)| counters[..] == [dim]);
        let mut taken = Vec::new();
        for earlier in (0..=dim).filter(|&earlier| alone(earlier).is_none()) {
            let is_free = |at: &usize| around[*at].1.len() > 1 && !taken.contains(&Some(*at));
            taken.push((0..around.len()).filter(is_free).find(|&at| around[at].1.contains(&earlier)));
        }
        alone(dim).or(taken.pop().flatten()).map(|at| around[at].0)
    }

    /// The one loop that `name` stands for.
    pub fn find<'a>(&'a self, name: &'a str) -> Result<Named<'a>> {
        let (owner, which) = name.rsplit_once('.').map_or((None, name), |(owner, which)| (Some(owner), which));
        let mut statements: Vec<&Tuple> = self.0.iter().flat_map(TreeLoop::statements).collect();
        statements.retain(|statement| owner.is_none() || statement.name().map(|name| &**name) == owner);
        statements.put_in_order();
        statements.dedup();
        let mut found: Vec<(&TreeLoop, &Tuple)> = Vec::new();
        for statement in statements {
            budget::check()?;
            let places = match which.parse::<usize>() {
                Ok(depth) => self.around(statement).into_iter().filter(|place| place.depth == depth).collect(),
                Err(_) => {
                    let dim = (0..statement.len()).rfind(|&dim| counter_name(statement, dim) == which);
                    Vec::from_iter(dim.and_then(|dim| self.of_counter(statement, dim)))
                }
            };
            for place in places {
                if !found.iter().any(|(other, _)| std::ptr::eq(*other, place)) {
                    found.push((place, statement));
                }
            }
        }
        match found[..] {
            [(place, statement)] => Ok(Named { place, statement: owner.map(|_| statement.clone()), name }),
            [] if self.0.is_empty() => Err(Error::invalid(format!("there is no loop `{name}`, nor any other"))),
            [] => Err(Error::invalid(format!("there is no loop `{name}`"))
                .with_help(format!("the loops are {}", self.listed(self.0.iter())))),
            _ => Err(Error::invalid(format!("`{name}` could be several loops"))
                .with_help(format!("choose among {}", self.listed(found.iter().map(|(place, _)| *place))))),
        }
    }

    fn listed<'a>(&self, places: impl ExactSizeIterator<Item = &'a TreeLoop>) -> String {
        const LISTED: usize = 12;
        let more = (places.len() > LISTED).then(|| format!("{} more", places.len() - LISTED));
        let names = places.take(LISTED).map(|place| format!("\"{}\"", self.name_of(place)));
        names.chain(more).collect::<Vec<_>>().join(", ")
    }
}

/// The name of a statement's coordinate, as the statement prints it.
pub fn counter_name(statement: &Tuple, dim: usize) -> String {
    statement.variables()[dim].as_ref().map_or_else(|| format!("i{dim}"), |name| name.to_string())
}
