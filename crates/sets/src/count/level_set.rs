//! The points of a conjunct at which a polynomial is 0, or is 0 or more, in affine constraints.
//!
//! The conjunct is cut into [cells](super::cells) until the polynomial is affine on each, is in one variable, or
//! has one sign. A cell without an end has to get there in finitely many cuts. Far from its faces a polynomial has
//! the sign of its leading terms: `a * b <= 100` fails on the whole *core* `a, b > 16`. What is left are the slabs
//! `a <= 16` and `b <= 16`. Each is finitely many slices, with one variable fewer, which a
//! [staircase](super::staircase) joins again.
//!
//! The leading terms may change their sign on a hyperplane, so the cell is cut there first. If they do so on a
//! curved surface, or if the answer is bounded by one, as in `a^2 <= b`, no core has one sign and no affine
//! constraints describe the answer.

use super::Polynomial;
use super::bernstein::has_no_negative_coefficient;
use super::cells::{Cell, Extent, FEW_VALUES};
use super::factors::{Factors, factors};
use super::staircase::{Level, Runs, sweep};
use crate::budget;
use crate::error::{Error, Result};
use crate::num::{Int, Ratio, Row};
use crate::set::Conjunct;
use crate::sorting::Sorting;

/// The most slices and disjuncts for a conjunct that has no end.
const MOST_SLICES: usize = 1_000_000;
const MOST_DISJUNCTS: usize = 50_000;
/// A cell that is wider than this is halved before it is swept, since a half may have one sign.
const WIDEST_SWEEP: i64 = 4096;
/// The work that may go into an answer that does not tell residues apart.
const POLLS_WITH_ALL_RESIDUES: u64 = 50_000;
/// How often a cell whose core has no known sign may be cut into narrower cones.
const MOST_NARROWINGS: usize = 10;

/// Disjoint conjuncts that hold the points of `frame` at which `polynomial`, whose values are whole, has this level.
/// It is `None` if none are found.
pub fn level_set(frame: &Conjunct, polynomial: Polynomial, level: Level) -> Result<Option<Vec<Conjunct>>> {
    let Some(cell) = Cell::whole(frame, polynomial)? else { return Ok(Some(Vec::new())) };
    let search = |splits_residues| Search::new(level, splits_residues).run(cell.clone());
    if cell.polynomial.degree() <= 1 || cell.tied_remainders().is_empty() {
        return search(true);
    }
    // A count with floors mostly grows with each variable, and then its residues have one answer in common. But if a
    // high power has a periodic coefficient, each residue has an answer of its own.
    match budget::attempt(POLLS_WITH_ALL_RESIDUES, || search(false))?.flatten() {
        None => search(true),
        together => Ok(together),
    }
}

struct Search<'a> {
    level: Level,
    /// Whether fixing the remainder of a floor is as good as fixing a variable, and not a last resort.
    splits_residues: bool,
    /// Each with the number of times that it has been [narrowed](Search::narrow).
    open: Vec<(Cell<'a>, usize)>,
    found: Vec<Conjunct>,
    slices: usize,
    /// Those of the cell at hand.
    narrowings: usize,
}

impl<'a> Search<'a> {
    fn new(level: Level, splits_residues: bool) -> Self {
        Search { level, splits_residues, open: Vec::new(), found: Vec::new(), slices: 0, narrowings: 0 }
    }

    fn run(mut self, cell: Cell<'a>) -> Result<Option<Vec<Conjunct>>> {
        if self.solve_at_once(&cell)? {
            return Ok(Some(self.found));
        }
        let is_endless = cell.bounds()?.is_none();
        self.cut_along_factors(cell)?;
        while let Some((cell, narrowings)) = self.open.pop() {
            budget::check()?;
            (self.narrowings, self.slices) = (narrowings, self.slices + 1);
            if !self.solve_at_once(&cell)? && !self.divide(&cell.in_multiples()?)? {
                return Ok(None);
            } else if is_endless && (self.slices > MOST_SLICES || self.found.len() > MOST_DISJUNCTS) {
                let limits = format!("{MOST_DISJUNCTS} disjuncts, or {MOST_SLICES} slices to find them");
                return Err(Error::too_large(format!("the answer needs more than {limits}"))
                    .with_help("fix a parameter, or allow only some of its values, such as the multiples of 16"));
            }
        }
        Ok(Some(self.found))
    }

    /// Adds the points of `cell` that satisfy `rows` to the answer.
    fn keep(&mut self, cell: &Cell, rows: Vec<Row>) {
        let mut points = cell.points();
        rows.into_iter().for_each(|row| points.add_inequality(row));
        self.found.extend(points.simplified());
    }

    /// Leaves the part of `cell` that satisfies `rows` for later.
    fn postpone(&mut self, cell: &Cell<'a>, rows: &[Row]) -> Result<()> {
        self.open.extend(cell.part(rows)?.map(|part| (part, self.narrowings)));
        Ok(())
    }

    /// Cuts `cell` into the part where `row` is negative and the rest.
    fn cut(&mut self, cell: &Cell<'a>, row: Row) -> Result<bool> {
        let sides = [row.complement(), row];
        sides.into_iter().rev().try_for_each(|side| self.postpone(cell, &[side])).map(|()| true)
    }

    /// Solves `cell` if that takes no cut, and tells whether it did.
    fn solve_at_once(&mut self, cell: &Cell) -> Result<bool> {
        let parts = match Runs::of(&cell.polynomial, self.level)? {
            Some(runs) => runs.inequalities(),
            None => match self.verdict(cell)? {
                Some(holds) => Vec::from_iter(holds.then(Vec::new)),
                None => return Ok(false),
            },
        };
        parts.into_iter().for_each(|rows| self.keep(cell, rows));
        Ok(true)
    }

    /// Whether all points of `cell` belong to the answer or none does, if bounds on the polynomial show it.
    fn verdict(&self, cell: &Cell) -> Result<Option<bool>> {
        let is_equation = self.level == Level::Zero;
        let (one, polynomial) = (Polynomial::constant(Ratio::ONE), &cell.polynomial);
        let (is_negative, is_above) = match cell.bounds()? {
            Some((least, most)) => (most.signum() < 0, least.signum() >= i32::from(is_equation)),
            None => {
                let excess = if is_equation { polynomial.clone() - &one } else { polynomial.clone() };
                let is_negative = has_no_negative_coefficient(-polynomial.clone() - &one, cell.set())?;
                (is_negative, !is_negative && has_no_negative_coefficient(excess, cell.set())?)
            }
        };
        Ok((is_negative || is_above).then_some(is_above && !is_equation))
    }

    /// On each side of a factor of degree 1, the sign of the polynomial follows from that of the rest.
    fn cut_along_factors(&mut self, cell: Cell<'a>) -> Result<()> {
        let Factors { linear, rest } = factors(&cell.polynomial)?;
        let mut cells = vec![cell.with_polynomial(rest.scaled(&(Ratio::ONE / rest.content())))];
        for (factor, power) in linear {
            for cell in std::mem::take(&mut cells) {
                self.keep(&cell, vec![factor.clone(), -&factor]);
                let negative =
                    if power % 2 == 1 { cell.with_polynomial(-cell.polynomial.clone()) } else { cell.clone() };
                cells.extend(negative.part(&[factor.complement()])?.into_iter().chain(cell.part(&[&factor - 1])?));
            }
        }
        self.open.extend(cells.into_iter().map(|cell| (cell, 0)));
        Ok(())
    }

    /// Replaces `cell` by simpler ones, and tells whether it found any.
    fn divide(&mut self, cell: &Cell<'a>) -> Result<bool> {
        let columns = cell.extents(cell.columns_of_products())?;
        let (mut planes, remainders) = (turning_planes(&cell.polynomial)?, cell.tied_remainders());
        let is_remainder = |form: &Row| remainders.iter().any(|it| it.is_parallel(form) || it.is_opposite(form));
        planes.retain(|plane| !is_remainder(plane));
        let planes = cell.extents(planes)?;
        let residues = cell.extents(if self.splits_residues { remainders.clone() } else { Vec::new() })?;
        let mut bounded: Vec<&Extent> = columns.iter().chain(&planes).chain(&residues).collect();
        bounded.retain(|extent| extent.width().is_some());
        bounded.order_by_cached_key(|extent| extent.width());
        let narrowest = bounded.first().and_then(|extent| extent.width());
        if narrowest.as_ref().is_none_or(|width| *width >= FEW_VALUES) {
            if let Some(plane) = planes.iter().find(|plane| plane.has_both_signs()) {
                return self.cut(cell, plane.form.clone());
            } else if self.peel(cell, columns.iter().filter_map(Extent::depth).collect(), narrowest.as_ref())? {
                return Ok(true);
            }
        }
        let Some(&extent) = bounded.first().filter(|it| it.width() <= Some(WIDEST_SWEEP.into())).or(bounded.last())
        else {
            return self.divide_cone(cell, &columns, &planes);
        };
        // Lines that lean on a remainder would hide that its residues together make one interval.
        if let (Some(least), Some(most)) = (&extent.least, &extent.most)
            && most - least <= WIDEST_SWEEP
            && !is_remainder(&extent.form)
            && let Some(polygons) = sweep(cell, &extent.form, (least, most), self.level)?
        {
            self.slices += (most - least).to_usize().unwrap_or(0);
            polygons.into_iter().for_each(|rows| self.keep(cell, rows));
            return Ok(true);
        }
        self.halve(cell, extent)
    }

    fn halve(&mut self, cell: &Cell<'a>, extent: &Extent) -> Result<bool> {
        extent.halves().iter().try_for_each(|rows| self.postpone(cell, rows)).map(|()| true)
    }

    /// The same for a cell in which no column of a product is bounded, and whose faces may be slanted.
    fn divide_cone(&mut self, cell: &Cell<'a>, columns: &[Extent], planes: &[Extent]) -> Result<bool> {
        let faces = cell.extents(cell.faces())?;
        let endless = columns.iter().chain(planes).chain(&faces).filter(|extent| extent.width().is_none());
        let mut depths = Vec::<Row>::new();
        for depth in endless.filter_map(Extent::depth) {
            depths.extend((!depths.contains(&depth)).then_some(depth));
        }
        if self.peel(cell, depths.clone(), None)? {
            return Ok(true);
        }
        let remainders = cell.extents(cell.remainders())?;
        let bounded = faces.iter().chain(&remainders).filter(|extent| extent.width().is_some());
        if let Some(extent) = bounded.min_by_key(|extent| extent.width()) {
            self.halve(cell, extent)
        } else if let Some(column) = columns.iter().find(|column| column.depth().is_none()) {
            self.cut(cell, column.form.clone())
        } else {
            self.narrow(cell, &depths)
        }
    }

    /// Cuts a cone where two of its `depths` are equal. The narrower a cone, the more signs its coefficients show,
    /// as those of `a^4 - a^2 * b^2 + b^4` do on each side of `a = b`.
    fn narrow(&mut self, cell: &Cell<'a>, depths: &[Row]) -> Result<bool> {
        let pairs = (0..depths.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let gaps = cell.extents(pairs.map(|(first, second)| (&depths[first] - &depths[second]).linear()).collect())?;
        let best = gaps.into_iter().filter(|gap| gap.depth().is_none()).min_by_key(|gap| gap.form.magnitude());
        let Some(gap) = best.filter(|_| self.narrowings < MOST_NARROWINGS) else { return Ok(false) };
        self.narrowings += 1;
        self.cut(cell, gap.form)
    }

    /// Finds a core of one sign, where all `depths` exceed some number, and leaves the slabs around it for later.
    /// It is `false` if there is none with fewer slices than the `narrowest` way through the cell.
    fn peel(&mut self, cell: &Cell<'a>, mut depths: Vec<Row>, narrowest: Option<&Int>) -> Result<bool> {
        let thickness = |bits: usize| Int::from(2).pow(bits).div_floor(&2.into());
        let core = |depths: &[Row], bits: usize| Vec::from_iter(depths.iter().map(|depth| depth - &thickness(bits)));
        let verdict = |depths: &[Row], bits: usize| {
            cell.part(&core(depths, bits))?.map_or(Ok(Some(false)), |it| self.verdict(&it))
        };
        let mut bits = match narrowest {
            Some(width) => width.div_floor(&(depths.len() + 1).into()).bits(),
            None => 64 + cell.polynomial.terms().iter().map(|(_, factor)| factor.bits()).max().unwrap_or(0),
        };
        let Some(mut holds) = verdict(&depths, bits)? else { return Ok(false) };
        let mut fewest = 0;
        while fewest < bits {
            let middle = fewest.midpoint(bits);
            match verdict(&depths, middle)? {
                Some(found) => (bits, holds) = (middle, found),
                None => fewest = middle + 1,
            }
        }
        for index in (0..depths.len()).rev() {
            let others = [&depths[..index], &depths[index + 1..]].concat();
            if let Some(found) = verdict(&others, bits)? {
                (depths, holds) = (others, found);
            }
        }
        let core = core(&depths, bits);
        for (index, row) in core.iter().enumerate().rev() {
            self.postpone(cell, &[&core[..index], &[row.complement()]].concat())?;
        }
        if holds {
            self.keep(cell, core);
        }
        Ok(true)
    }
}

/// Forms at whose zeros the polynomial turns from rising to falling, or its leading terms change their sign.
fn turning_planes(polynomial: &Polynomial) -> Result<Vec<Row>> {
    let mut planes = Vec::new();
    for column in (0..polynomial.width()).filter(|&column| polynomial.uses(column)) {
        for (plane, _) in factors(&polynomial.derivative(column))?.linear {
            planes.extend((!planes.contains(&plane)).then_some(plane));
        }
    }
    let mut leading = polynomial.terms().to_vec();
    leading.retain(|(monomial, _)| monomial.len() == polynomial.degree());
    for (plane, _) in factors(&Polynomial::from_terms(leading, Int::ONE))?.linear {
        planes.extend((!planes.iter().any(|known| known.is_parallel(&plane))).then_some(plane));
    }
    Ok(planes)
}
