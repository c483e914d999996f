//! Statements at one place in the new tree, with the dependences that the loops around it have not carried.
//!
//! Statements that pass a temporary to each other can be *tied*: pairs in both directions keep them in
//! the same iteration of the loops that give it copies, so that it needs no buffer. Where a buffer would
//! pay, the tie is optional: the statements may be distributed, but they stay together within a tile.

use zpoly_loops::forms::function;
use zpoly_loops::transform::counter_name;
use zpoly_sets::budget;
use zpoly_sets::digraph::Digraph;
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Relation, Space, Tuple, Union};

use super::profile::{OriginalLoop, Profile, Reference};
use crate::dependences::{Cause, DependenceGraph, Direction};
use crate::model::Scop;
use crate::transform::PrivateVariable;

#[derive(Clone)]
pub struct Group<'a> {
    pub scop: &'a Scop,
    graph: &'a DependenceGraph,
    pub members: Vec<Member<'a>>,
    pub links: Vec<Link>,
}

#[derive(Clone)]
pub struct Member<'a> {
    pub statement: &'a Profile,
    /// The counters that the loops around have not fixed.
    pub open: Vec<usize>,
    /// The forms that the tile loops around divide.
    pub tiled: Vec<Row>,
}

/// A convex part of an edge of the dependence graph, or a tie.
#[derive(Clone)]
pub struct Link {
    /// The positions of the source and the sink in the group.
    pub ends: [usize; 2],
    /// Over the parameters, the source's counters and the sink's. It is not empty in the context.
    pairs: Conjunct,
    pub array: Tuple,
    tie: Option<Tie>,
}

#[derive(Clone, Copy)]
struct Tie {
    /// It holds until so many outer counters are fixed.
    depth: usize,
    /// Whether the statements may go into separate loops all the same. The temporary then needs a buffer.
    is_optional: bool,
}

/// A loop around a group.
#[derive(Clone)]
pub struct Axis {
    /// For each member, a form on the parameters and its counters.
    pub forms: Vec<Row>,
    /// The loop runs through strips of so many values of the forms.
    pub size: Int,
    /// The number of the original loop, if it is one.
    pub original: Option<usize>,
}

impl Axis {
    pub fn strips(&self, size: impl Into<Int>) -> Axis {
        Axis { size: size.into(), ..self.clone() }
    }
}

impl Member<'_> {
    /// The open counters that are not short.
    pub fn long_counters(&self) -> Vec<usize> {
        self.open.iter().copied().filter(|&counter| !self.statement.is_short(counter)).collect()
    }

    /// The most iterations that its open loops have together, or `i64::MAX` if no constant limits them.
    pub fn iterations(&self) -> i64 {
        let extents = self.open.iter().map(|&counter| self.statement.extents[counter].unwrap_or(i64::MAX));
        extents.fold(1, i64::saturating_mul)
    }

    pub fn open_loops(&self) -> impl Iterator<Item = &OriginalLoop> {
        self.statement.loops.iter().filter(|it| it.counter.is_none_or(|counter| self.open.contains(&counter)))
    }

    /// Its accesses to memory. Temporaries are mostly in registers.
    pub fn references(&self) -> impl Iterator<Item = &Reference> + Clone {
        self.statement.references.iter().filter(|reference| !reference.is_private)
    }
}

impl<'a> Group<'a> {
    pub fn of(scop: &'a Scop, graph: &'a DependenceGraph, statements: &'a [Profile]) -> Result<Group<'a>> {
        let member = |statement: &'a Profile| Member {
            statement,
            open: (0..statement.tuple.len()).collect(),
            tiled: Vec::new(),
        };
        let mut group = Group { scop, graph, members: statements.iter().map(member).collect(), links: Vec::new() };
        for edge in graph.edges() {
            // The updates of a reduction keep their order too, so that the result has the same bits.
            if let Cause::Dependence(_, array) = &edge.cause {
                group.add_links(&edge.pairs, array, None)?;
            }
        }
        for web in scop.private_variables() {
            group.add_ties(&web)?;
        }
        Ok(group)
    }

    fn add_links(&mut self, pairs: &Union, array: &Tuple, tie: Option<Tie>) -> Result<()> {
        for part in pairs.with_params(self.scop.params()).parts() {
            let position =
                |tuple: Option<&Tuple>| self.members.iter().position(|it| Some(&it.statement.tuple) == tuple);
            let Some(ends) = position(part.space().input()).zip(position(part.space().output())) else { continue };
            for pairs in part.disjuncts() {
                budget::check()?;
                let ends = <[_; 2]>::from(ends);
                let is_known = self.links.iter().any(|it| it.ends == ends && it.tie.is_none() && it.pairs == *pairs);
                if !is_known && self.graph.occurs(pairs)? {
                    self.links.push(Link { ends, pairs: pairs.clone(), array: array.clone(), tie });
                }
            }
        }
        Ok(())
    }

    /// A buffer pays only if each copy is in use for a whole inner loop, and if there are no more copies than
    /// some array has cells.
    fn add_ties(&mut self, web: &PrivateVariable) -> Result<()> {
        let all = self.members.iter().map(|member| member.statement);
        let users: Vec<&Profile> = all.filter(|it| web.statements.contains(&it.position)).collect();
        let has_inner_loop = |user: &&Profile| (web.depth..user.tuple.len()).any(|counter| !user.is_short(counter));
        let covers = |it: &Reference| {
            let moving = (0..web.depth).filter(|&counter| it.moves_with(counter)).count();
            !it.is_private && moving <= it.subscripts.len() && moving >= web.depth.min(2)
        };
        let is_covered = users.iter().flat_map(|user| &user.references).any(covers);
        let is_optional = web.array.len() == web.depth && users.iter().any(has_inner_loop) && is_covered;
        for [first, second] in users.array_windows() {
            let together = first.domain.pairs(&second.domain)?.filter_map(|part| {
                Some(part.map_disjuncts(part.space().clone(), |set| {
                    let mut set = set.clone();
                    let counters = part.inputs().zip(part.outputs()).take(web.depth);
                    counters.for_each(|(own, other)| set.add_equality(Row::var(own) - Row::var(other)));
                    set
                }))
            });
            self.add_links(
                &together.union(&together.inverse()),
                &web.array,
                Some(Tie { depth: web.depth, is_optional }),
            )?;
        }
        Ok(())
    }

    /// The group with all its ties binding.
    pub fn tied(&self) -> Group<'a> {
        let mut group = self.clone();
        group.links.iter_mut().flat_map(|link| &mut link.tie).for_each(|tie| tie.is_optional = false);
        group
    }

    pub fn binding_links(&self) -> impl Iterator<Item = &Link> {
        self.links.iter().filter(|link| link.tie.is_none_or(|tie| !tie.is_optional))
    }

    pub fn params(&self) -> usize {
        self.scop.params().len()
    }

    /// The members in the smallest sets that can run one after the other.
    pub fn components(&self) -> Vec<Vec<usize>> {
        Digraph::new(self.members.len(), self.binding_links().map(|link| link.ends.into())).components()
    }

    pub fn subgroup(&self, members: &[usize]) -> Group<'a> {
        let moved = |link: &Link| {
            let [source, sink] = link.ends.map(|end| members.iter().position(|&member| member == end));
            Some(Link { ends: [source?, sink?], ..link.clone() })
        };
        let links = self.links.iter().filter_map(moved).collect();
        Group { members: members.iter().map(|&at| self.members[at].clone()).collect(), links, ..*self }
    }

    /// The group without the pairs whose source is not among `instances`.
    pub fn restricted(&self, instances: &Union) -> Result<Group<'a>> {
        let mut links = Vec::new();
        for link in &self.links {
            for set in instances.disjuncts_in(&Space::set(self.members[link.ends[0]].statement.tuple.clone())) {
                let mut pairs = link.pairs.clone();
                pairs.absorb(set, |dim| dim);
                links.extend(self.narrowed(link, pairs)?);
            }
        }
        Ok(Group { links, ..self.clone() })
    }

    /// The most long loops that a member has left.
    pub fn depth(&self) -> usize {
        self.members.iter().map(|member| member.long_counters().len()).max().unwrap_or(0)
    }

    /// The positions of the members with that many. They do most of the work.
    pub fn deepest(&self) -> Vec<usize> {
        let depth = self.depth();
        (0..self.members.len()).filter(|&at| self.members[at].long_counters().len() == depth).collect()
    }

    /// The original loops that are still open, and around all members.
    pub fn common_loops(&self) -> Vec<Axis> {
        let axis = |first: &OriginalLoop| {
            let own = |member: &Member| {
                member.statement.loops.iter().find(|it| it.number == first.number).map(|it| it.form.clone())
            };
            let forms = self.members.iter().map(own).collect::<Option<_>>()?;
            Some(Axis { forms, size: Int::ONE, original: Some(first.number) })
        };
        let loops = self.members.first().into_iter().flat_map(|member| &member.statement.loops).filter_map(axis);
        loops.filter(|axis| (0..self.members.len()).any(|at| !self.counters(axis, at).is_empty())).collect()
    }

    /// The open counters of a member that `axis` uses.
    pub fn counters(&self, axis: &Axis, member: usize) -> Vec<usize> {
        let is_used = |counter: &usize| axis.forms[member].uses(self.params() + counter);
        self.members[member].open.iter().copied().filter(is_used).collect()
    }

    /// Whether `axis` moves a long counter of the first of the deepest members.
    pub fn is_long(&self, axis: &Axis) -> bool {
        let lead = self.deepest()[0];
        self.counters(axis, lead).iter().any(|&counter| !self.members[lead].statement.is_short(counter))
    }

    /// `link` with only these of its `pairs`, if there are any.
    fn narrowed(&self, link: &Link, pairs: Conjunct) -> Result<Option<Link>> {
        budget::check()?;
        let Some(pairs) = pairs.simplified() else { return Ok(None) };
        Ok(self.graph.occurs(&pairs)?.then(|| Link { pairs, array: link.array.clone(), ..*link }))
    }

    /// The distance along `axis` of some `pairs` of `link`. It may add floors to them.
    fn distance(&self, link: &Link, axis: &Axis, pairs: &mut Conjunct) -> Row {
        let [source, sink] = link.ends;
        let later = axis.forms[sink].insert_columns(self.params(), self.members[source].statement.tuple.len());
        let [earlier, later] = [axis.forms[source].clone(), later].map(|form| pairs.floor_of(form, axis.size.clone()));
        later - earlier
    }

    pub fn direction_of(&self, link: &Link, axis: &Axis) -> Result<Direction> {
        self.graph.direction(&link.pairs, &|pairs| self.distance(link, axis, pairs))
    }

    pub fn direction(&self, axis: &Axis) -> Result<Direction> {
        let mut worst = Direction::Parallel;
        for link in self.binding_links() {
            if worst != Direction::Backward {
                worst = worst.max(self.direction_of(link, axis)?);
            }
        }
        Ok(worst)
    }

    /// The group in one iteration of `axis`.
    pub fn inside(&self, axis: &Axis) -> Result<Group<'a>> {
        let mut members = self.members.clone();
        for (position, member) in members.iter_mut().enumerate() {
            match self.counters(axis, position)[..] {
                _ if !axis.size.is_one() => member.tiled.push(axis.forms[position].clone()),
                [fixed] => member.open.retain(|&counter| counter != fixed),
                _ => {}
            }
        }
        let still_holds =
            |link: &&Link| link.tie.is_none_or(|tie| members[link.ends[0]].open.iter().any(|&it| it < tie.depth));
        let mut links = Vec::new();
        for link in self.links.iter().filter(still_holds) {
            let mut pairs = link.pairs.clone();
            let distance = self.distance(link, axis, &mut pairs);
            pairs.add_equality(distance);
            links.extend(self.narrowed(link, pairs)?);
        }
        Ok(Group { members, links, ..*self })
    }

    /// The direction along each of these nested loops; `None` if one of them is illegal.
    pub fn directions(&self, axes: &[Axis]) -> Result<Option<Vec<Direction>>> {
        let (mut group, mut directions) = (self.clone(), Vec::new());
        for axis in axes {
            match group.direction(axis)? {
                Direction::Backward => return Ok(None),
                direction => directions.push(direction),
            }
            group = group.inside(axis)?;
        }
        Ok(Some(directions))
    }

    /// Why no loop around all members can get threads.
    pub fn obstacle_to_threads(&self) -> Option<&'a str> {
        self.scop.source()?.obstacle_to_threads(self.members.iter().map(|member| member.statement.position))
    }

    pub fn instances(&self) -> Union {
        self.scop.union(self.members.iter().flat_map(|member| member.statement.domain.parts()).cloned())
    }

    pub fn dependences(&self) -> Union {
        self.scop.union(self.binding_links().map(|link| {
            let [source, sink] = link.ends.map(|end| self.members[end].statement.tuple.clone());
            Relation::new(Space::map(source, sink), self.params(), vec![link.pairs.clone()])
        }))
    }

    /// The sum of `axes` as the function of a band member.
    pub fn schedule(&self, axes: &[Axis]) -> Union {
        self.scop.union(self.members.iter().enumerate().map(|(position, member)| {
            function(self.params(), &member.statement.tuple, |pairs| {
                let values = axes.iter().map(|axis| pairs.floor_of(axis.forms[position].clone(), axis.size.clone()));
                values.fold(Row::zero(), |sum, value| sum + value)
            })
        }))
    }

    /// `axis` in the counters of the first of the deepest members: `i`, or `2t + y`.
    pub fn name(&self, axis: &Axis) -> String {
        let member = self.deepest()[0];
        let terms: Vec<(usize, Int)> = axis.forms[member].remove_columns(0..self.params()).terms().collect();
        let term = |(counter, factor): &(usize, Int)| {
            let name = counter_name(&self.members[member].statement.tuple, *counter);
            let name = self.scop.written_name(&name);
            let sign = if factor.is_negative() && terms.len() > 1 { "-" } else { "" };
            if factor.is_unit() { format!("{sign}{name}") } else { format!("{factor}{name}") }
        };
        terms.iter().map(term).collect::<Vec<_>>().join(" + ").replace("+ -", "- ")
    }
}
