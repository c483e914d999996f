//! The accesses of a SCoP to its arrays: the cell and the line that are touched at each [moment](super::moments).

use zpoly_loops::tree::time;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Int;
use zpoly_sets::set::{Conjunct, Relation, Space, Union};

use super::evaluation::{Doubt, Touch, touches};
use super::layout::Layout;
use super::moments::Moments;
use super::plain::{count, numbered_tuple, plain};
use crate::model::Scop;

pub struct Trace {
    pub moments: Moments,
    /// The number of parts whose misses are told apart.
    pub parts: usize,
    /// The tuple of an array is named by its position here.
    pub arrays: Vec<Layout>,
    pub references: Vec<Reference>,
    /// From each cell to its line.
    pub lines: Union,
    pub doubt: Option<Doubt>,
}

/// One place in a statement at which it accesses an array.
pub struct Reference {
    pub part: usize,
    pub array: usize,
    /// From its moments to their cells.
    pub cells: Relation,
}

/// The references to one array, before its layout is known.
struct Uses<'a> {
    array: &'a str,
    rank: usize,
    /// The part of each, and its moments with their subscripts.
    references: Vec<(usize, Vec<Conjunct>)>,
    /// From moments to the private copies that they use.
    copies: Vec<Relation>,
}

impl Trace {
    /// Each of `parts` lists the positions of some statements.
    pub fn of(scop: &Scop, parts: &[Vec<usize>], line_bytes: &Int) -> Result<Trace> {
        if !scop.hoisted_loads.is_empty() {
            return Err(Error::invalid("the SCoP does not say in which order its hoisted loads run"));
        }
        let (moments, mut all_uses, mut doubt) = (Moments::of(scop)?, Vec::<Uses>::new(), None);
        for (part, position) in parts.iter().enumerate().flat_map(|(part, own)| own.iter().map(move |&it| (part, it))) {
            let Some(statement) = scop.statements[position].tuple().filter(|it| moments.has(it)) else { continue };
            for Touch { number, array, rank, cells } in touches(scop, position, &mut doubt)? {
                let cells = moments.of_access(statement, number).inverse().then(&cells)?.coalesce()?;
                let Some(cells) = cells.parts().first() else { continue };
                let known = all_uses.iter().position(|uses| uses.array == array).unwrap_or(all_uses.len());
                if known == all_uses.len() {
                    all_uses.push(Uses { array, rank, references: Vec::new(), copies: Vec::new() });
                }
                all_uses[known].add(part, cells);
            }
        }
        let (arrays, references, lines) = Default::default();
        let mut trace = Trace { moments, parts: parts.len(), arrays, references, lines, doubt };
        for uses in all_uses {
            uses.check_copies(&trace.moments.later)?;
            trace.add_array(Layout::declared(scop, uses.array, uses.rank, line_bytes)?, uses)?;
        }
        Ok(trace)
    }

    fn add_array(&mut self, mut layout: Layout, mut uses: Uses) -> Result<()> {
        layout.merge_rows(&mut uses.references.iter_mut().flat_map(|(_, sets)| sets).collect::<Vec<_>>())?;
        let (array, tuple) = (self.arrays.len(), numbered_tuple(self.arrays.len(), layout.rank()));
        for (part, sets) in uses.references {
            let sets = sets.into_iter().filter_map(Conjunct::simplified).collect();
            let cells = Relation::new(Space::map(time(self.moments.length), tuple.clone()), 0, sets);
            self.references.push(Reference { part, array, cells });
        }
        self.lines = self.lines.union(&plain(vec![Relation::new(Space::map(tuple.clone(), tuple), 0, layout.lines())]));
        self.arrays.push(layout);
        Ok(())
    }

    /// From the moments of the chosen references to their cells.
    pub fn cells(&self, is_chosen: impl Fn(&Reference) -> bool) -> Union {
        plain(self.references.iter().filter(|it| is_chosen(it)).map(|it| it.cells.clone()).collect())
    }

    /// How many lines each part is the first to touch.
    pub fn new_lines(&self) -> Result<Vec<Int>> {
        let (mut counts, mut before) = (Vec::new(), Int::ZERO);
        for part in 0..self.parts {
            let cells = self.cells(|reference| reference.part <= part).range().coalesce()?;
            let so_far = count(&self.lines.intersect_domain(&cells)?.range())?;
            counts.push(&so_far - &before);
            before = so_far;
        }
        Ok(counts)
    }
}

impl Uses<'_> {
    fn add(&mut self, part: usize, cells: &Relation) {
        let (moment, copy) = (time(cells.inputs().len()), cells.outputs().start..cells.dims() - self.rank);
        if !copy.is_empty() {
            self.copies.push(cells.project_out(copy.end..cells.dims(), Space::map(moment, time(copy.len()))));
        }
        self.references.push((part, cells.disjuncts().iter().map(|set| set.project_out(copy.clone())).collect()));
    }

    /// The copies of a private array can all lie in the declared one if each is done with before the next is used.
    fn check_copies(&self, later: &Union) -> Result<()> {
        let copies = plain(self.copies.clone());
        let together = copies.then(&copies.inverse())?;
        let in_between = later.intersect(&together.then(&later.inverse())?)?;
        if in_between.intersect_range(&copies.domain())?.is_subset(&together)? {
            return Ok(());
        }
        let name = self.array;
        Err(Error::invalid(format!("this order needs several copies of `{name}` at once, whose layout is not known")))
    }
}
