//! Statements at one place in the new tree, with the dependences that the loops around it have not carried.
//!
//! Statements that pass a temporary to each other can be *tied*: pairs in both directions keep them in
//! the same iteration of the loops that give it copies, so that it needs no buffer.

use zpoly_loops::forms::function;
use zpoly_loops::transform::counter_name;
use zpoly_sets::budget;
use zpoly_sets::digraph::Digraph;
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Relation, Space, Tuple, Union};
use zpoly_sets::solve::Context;

use super::statement::{OriginalLoop, Reference, Statement};
use crate::model::Scop;
use crate::transform::PrivateVariable;

#[derive(Clone)]
pub struct Group<'a> {
    pub scop: &'a Scop,
    pub members: Vec<Member<'a>>,
    pub edges: Vec<Edge>,
}

#[derive(Clone)]
pub struct Member<'a> {
    pub statement: &'a Statement,
    /// The counters that the loops around have not fixed.
    pub open: Vec<usize>,
    /// The forms that the tile loops around divide.
    pub tiled: Vec<Row>,
}

#[derive(Clone)]
pub struct Edge {
    /// The positions of the source and the sink in the group.
    pub ends: [usize; 2],
    /// Over the parameters, the source's counters and the sink's. It is not empty.
    pairs: Conjunct,
    pub array: Tuple,
    tie: Option<Tie>,
}

#[derive(Clone, Copy)]
struct Tie {
    /// It holds until so many outer counters are fixed.
    depth: usize,
    /// An idle tie binds nothing. The statements may then part, at the price of a buffer.
    is_idle: bool,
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

/// How the dependences run along a loop, from the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    Parallel,
    Forward,
    Illegal,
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
    pub fn of(scop: &'a Scop, statements: &'a [Statement]) -> Result<Group<'a>> {
        let member = |statement: &'a Statement| Member {
            statement,
            open: (0..statement.tuple.len()).collect(),
            tiled: Vec::new(),
        };
        let mut group = Group { scop, members: statements.iter().map(member).collect(), edges: Vec::new() };
        for dependence in scop.dependences_by_array()?.iter() {
            group.add_edges(&dependence.pairs, &dependence.array, None)?;
        }
        for web in scop.private_variables() {
            group.add_ties(&web)?;
        }
        Ok(group)
    }

    fn add_edges(&mut self, pairs: &Union, array: &Tuple, tie: Option<Tie>) -> Result<()> {
        for part in pairs.with_params(self.scop.params()).parts() {
            let position =
                |tuple: Option<&Tuple>| self.members.iter().position(|it| Some(&it.statement.tuple) == tuple);
            let Some(ends) = position(part.space().input()).zip(position(part.space().output())) else { continue };
            for pairs in part.disjuncts() {
                let Some(pairs) = pairs.clone().if_nonempty()? else { continue };
                if !self
                    .edges
                    .iter()
                    .any(|edge| edge.ends == <[_; 2]>::from(ends) && edge.tie.is_none() && edge.pairs == pairs)
                {
                    self.edges.push(Edge { ends: ends.into(), pairs, array: array.clone(), tie });
                }
            }
        }
        Ok(())
    }

    /// A buffer pays only if each copy is in use for a whole inner loop, and if there are no more copies than
    /// some array has cells.
    fn add_ties(&mut self, web: &PrivateVariable) -> Result<()> {
        let all = self.members.iter().map(|member| member.statement);
        let users: Vec<&Statement> = all.filter(|it| web.statements.contains(&it.position)).collect();
        let has_inner_loop = |user: &&Statement| (web.depth..user.tuple.len()).any(|counter| !user.is_short(counter));
        let covers = |it: &Reference| {
            let moving = (0..web.depth).filter(|&counter| it.moves_with(counter)).count();
            !it.is_private && moving <= it.subscripts.len() && moving >= web.depth.min(2)
        };
        let is_covered = users.iter().flat_map(|user| &user.references).any(covers);
        let is_idle = web.array.len() == web.depth && users.iter().any(has_inner_loop) && is_covered;
        for [first, second] in users.array_windows() {
            let together = first.domain.pairs(&second.domain)?.filter_map(|part| {
                Some(part.map_disjuncts(part.space().clone(), |set| {
                    let mut set = set.clone();
                    let counters = part.inputs().zip(part.outputs()).take(web.depth);
                    counters.for_each(|(own, other)| set.add_equality(Row::var(own) - Row::var(other)));
                    set
                }))
            });
            self.add_edges(&together.union(&together.inverse()), &web.array, Some(Tie { depth: web.depth, is_idle }))?;
        }
        Ok(())
    }

    /// The group with all its ties binding.
    pub fn tied(&self) -> Group<'a> {
        let mut group = self.clone();
        group.edges.iter_mut().flat_map(|edge| &mut edge.tie).for_each(|tie| tie.is_idle = false);
        group
    }

    pub fn binding_edges(&self) -> impl Iterator<Item = &Edge> {
        self.edges.iter().filter(|edge| edge.tie.is_none_or(|tie| !tie.is_idle))
    }

    pub fn params(&self) -> usize {
        self.scop.params().len()
    }

    /// The members in the smallest sets that can run one after the other.
    pub fn components(&self) -> Vec<Vec<usize>> {
        Digraph::new(self.members.len(), self.binding_edges().map(|edge| edge.ends.into())).components()
    }

    pub fn subgroup(&self, members: &[usize]) -> Group<'a> {
        let moved = |edge: &Edge| {
            let [source, sink] = edge.ends.map(|end| members.iter().position(|&member| member == end));
            Some(Edge { ends: [source?, sink?], ..edge.clone() })
        };
        let edges = self.edges.iter().filter_map(moved).collect();
        Group { scop: self.scop, members: members.iter().map(|&at| self.members[at].clone()).collect(), edges }
    }

    /// The group without the pairs whose source is not among `instances`.
    pub fn restricted(&self, instances: &Union) -> Result<Group<'a>> {
        let mut edges = Vec::new();
        for edge in &self.edges {
            for set in instances.disjuncts_in(&Space::set(self.members[edge.ends[0]].statement.tuple.clone())) {
                let mut pairs = edge.pairs.clone();
                pairs.absorb(set, |dim| dim);
                edges.extend(nonempty(pairs)?.map(|pairs| Edge { pairs, ..edge.clone() }));
            }
        }
        Ok(Group { edges, ..self.clone() })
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

    /// The pairs of `edge`, and on them the distance along `axis`.
    fn distance(&self, edge: &Edge, axis: &Axis) -> (Conjunct, Row) {
        let ([source, sink], mut pairs) = (edge.ends, edge.pairs.clone());
        let later = axis.forms[sink].insert_columns(self.params(), self.members[source].statement.tuple.len());
        let [earlier, later] = [axis.forms[source].clone(), later].map(|form| pairs.floor_of(form, axis.size.clone()));
        (pairs, later - earlier)
    }

    pub fn direction_of(&self, edge: &Edge, axis: &Axis) -> Result<Direction> {
        budget::check()?;
        let (pairs, distance) = self.distance(edge, axis);
        let Some(mut pairs) = Context::new(&pairs)? else { return Ok(Direction::Parallel) };
        if pairs.admits(&distance.complement())? {
            return Ok(Direction::Illegal);
        }
        Ok(if pairs.admits(&(distance - 1))? { Direction::Forward } else { Direction::Parallel })
    }

    pub fn direction(&self, axis: &Axis) -> Result<Direction> {
        let mut worst = Direction::Parallel;
        for edge in self.binding_edges() {
            if worst != Direction::Illegal {
                worst = worst.max(self.direction_of(edge, axis)?);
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
            |edge: &&Edge| edge.tie.is_none_or(|tie| members[edge.ends[0]].open.iter().any(|&it| it < tie.depth));
        let mut edges = Vec::new();
        for edge in self.edges.iter().filter(still_holds) {
            let (mut pairs, distance) = self.distance(edge, axis);
            pairs.add_equality(distance);
            edges.extend(nonempty(pairs)?.map(|pairs| Edge { pairs, ..edge.clone() }));
        }
        Ok(Group { scop: self.scop, members, edges })
    }

    /// The direction along each of these nested loops; `None` if one of them is illegal.
    pub fn directions(&self, axes: &[Axis]) -> Result<Option<Vec<Direction>>> {
        let (mut group, mut directions) = (self.clone(), Vec::new());
        for axis in axes {
            match group.direction(axis)? {
                Direction::Illegal => return Ok(None),
                direction => directions.push(direction),
            }
            group = group.inside(axis)?;
        }
        Ok(Some(directions))
    }

    pub fn instances(&self) -> Union {
        self.scop.union(self.members.iter().flat_map(|member| member.statement.domain.parts()).cloned())
    }

    pub fn dependences(&self) -> Union {
        self.scop.union(self.binding_edges().map(|edge| {
            let [source, sink] = edge.ends.map(|end| self.members[end].statement.tuple.clone());
            Relation::new(Space::map(source, sink), self.params(), vec![edge.pairs.clone()])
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
            let sign = if factor.is_negative() && terms.len() > 1 { "-" } else { "" };
            if factor.is_unit() { format!("{sign}{name}") } else { format!("{factor}{name}") }
        };
        terms.iter().map(term).collect::<Vec<_>>().join(" + ").replace("+ -", "- ")
    }
}

fn nonempty(set: Conjunct) -> Result<Option<Conjunct>> {
    Ok(set.simplified().map(Conjunct::if_nonempty).transpose()?.flatten())
}
