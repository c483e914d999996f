//! At how many points a reuse distance exceeds a limit.
//!
//! A distance is a polynomial in the loop counters and in some remainders, which are small. So [bounds](super::bounds)
//! over a region are tight, and mostly decide all of it. A region that they leave open is cut until they do, or until the
//! polynomial is affine, or few points are left. Unlike `where`, this never builds the set. So it is free to change
//! coordinates, and to count only the side that has fewer regions.

use zpoly_sets::budget;
use zpoly_sets::count::{Piecewise, Quasi};
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, disjoint};
use zpoly_sets::solve::Loops;

use super::bounds::Bounds;
use super::plain::{count, set_of};

/// The points of a region are visited if that takes no more polls.
const SHORT_VISIT: u64 = 32;

/// The pieces of `function` cover `domain`, which is finite.
pub fn count_above(function: &Piecewise<Quasi>, domain: &[Conjunct], limit: &Int) -> Result<Int> {
    let (mut sides, domain) = (Sides::default(), disjoint(domain)?);
    for piece in function.pieces() {
        let excess = piece.value.minus(&Quasi::constant(piece.value.dims(), (limit + 1).into()))?;
        for set in disjoint(&piece.domain)? {
            domain.iter().try_for_each(|inside| sides.sort(set.intersect(inside), &excess, false))?;
        }
    }
    let [below, above] = sides.0;
    if below.regions.len() < above.regions.len() {
        Ok(Side { regions: domain, single_points: 0 }.total()? - below.total()?)
    } else {
        above.total()
    }
}

/// The points at which a function is negative, and the others.
#[derive(Default)]
struct Sides([Side; 2]);

#[derive(Default)]
struct Side {
    regions: Vec<Conjunct>,
    single_points: usize,
}

impl Side {
    fn total(self) -> Result<Int> {
        let size = |set: Conjunct| count(&set_of(set.dims(), Vec::from_iter(set.simplified())));
        Ok(self.regions.into_iter().map(size).sum::<Result<Int>>()? + Int::from(self.single_points))
    }
}

impl Sides {
    fn add(&mut self, is_above: bool, set: Conjunct) {
        self.0[usize::from(is_above)].regions.push(set);
    }

    /// Puts each point of `set` on its side. It `is_band` if it has been cut along the affine part of `function`.
    fn sort(&mut self, set: Conjunct, function: &Quasi, is_band: bool) -> Result<()> {
        let Some(set) = set.simplified() else { return Ok(()) };
        let function =
            &set.equalities().iter().try_fold(function.clone(), |function, row| function.on_hyperplane(row))?;
        let Some(bounds) = Bounds::of(set.clone(), function)? else { return Ok(()) };
        let (frame, dims) = (&bounds.set, set.dims());
        if let Some(is_above) = bounds.verdict {
            self.add(is_above, set);
        } else if let Some((dim, old)) = along_stride(&set, bounds.as_affine().is_some()) {
            self.sort_changed(&set, function, dim, &old)?;
        } else if let Some(row) = bounds.as_affine() {
            self.add(false, restricted(frame, [row.complement()]));
            self.add(true, restricted(frame, [row]));
        } else if let Some(loops) = Loops::over(&set)?.filter(|loops| loops.polls() <= SHORT_VISIT) {
            loops.for_each(|point| {
                self.0[usize::from(function.at(&point).signum() >= 0)].single_points += 1;
                budget::check().map(|()| true)
            })?;
        } else if let Some(counter) = (0..dims).find(|&counter| bounds.is_narrow_factor(counter)) {
            self.slice(&set, function, &bounds, counter)?;
        } else if let Some(remainder) = bounds.weightiest_factor(dims..frame.width(), 0..dims) {
            self.split_by_residue(&set, function, frame, remainder)?;
        } else if let Some(counter) = bounds.weightiest_factor(0..dims, 0..dims) {
            match bounds.thinner_coordinate()? {
                Some((dim, old)) => self.sort_changed(&set, function, dim, &old)?,
                None => self.slice(&set, function, &bounds, counter)?,
            }
        } else if !is_band {
            let (counters, [least, most]) = bounds.enclosure(0..dims);
            let (surely, perhaps) = (&counters + &least, counters + &most);
            self.add(true, restricted(&set, [surely.clone()]));
            self.add(false, restricted(&set, [perhaps.complement()]));
            self.sort(restricted(&set, [perhaps, surely.complement()]), function, true)?;
        } else {
            let remainder = bounds.weightiest_factor(dims..frame.width(), dims..frame.width());
            self.split_by_residue(&set, function, frame, remainder.expect("the polynomial has a product"))?;
        }
        Ok(())
    }

    /// Sorts in new coordinates, in which the dimension `dim` has the value `old`.
    fn sort_changed(&mut self, set: &Conjunct, function: &Quasi, dim: usize, old: &Row) -> Result<()> {
        let image = |other: usize| if other == dim { old.clone() } else { Row::var(other) };
        let (mut changed, mut columns) = (Conjunct::universe(set.dims()), Vec::from_iter((0..set.dims()).map(image)));
        for floor in set.floors() {
            columns.push(changed.floor_of(floor.numerator.compose(&columns), floor.denominator.clone()));
        }
        let changed = changed.with_system(set.system().map_rows(|row| row.compose(&columns)));
        self.sort(changed, &function.composed(set.dims(), image)?, false)
    }

    /// Writes a counter in the floor `column` of `frame` as `m * x + r`, for each `r`. That takes it out of the floor.
    fn split_by_residue(&mut self, set: &Conjunct, function: &Quasi, frame: &Conjunct, column: usize) -> Result<()> {
        let mut floor = &frame.floors()[column - frame.dims()];
        while let Some(inner) = floor.numerator.last().and_then(|last| last.checked_sub(frame.dims())) {
            floor = &frame.floors()[inner];
        }
        let modulus = |(dim, factor): (usize, Int)| (floor.denominator.div_floor(&floor.denominator.gcd(&factor)), dim);
        let (modulus, dim) = floor.numerator.terms().map(modulus).min().expect("a floor has a variable");
        let mut old = Row::var(dim).scaled(&modulus);
        while old.offset() < modulus {
            budget::check()?;
            self.sort_changed(set, function, dim, &old)?;
            old.add_offset(&Int::ONE);
        }
        Ok(())
    }

    /// Finds by bisection the stretches of a counter that are decided, and goes on with each other value.
    fn slice(&mut self, set: &Conjunct, function: &Quasi, bounds: &Bounds, counter: usize) -> Result<()> {
        let stretch = |first: &Int, last: &Int| restricted(set, [Row::var(counter) - first, -Row::var(counter) + last]);
        let (mut open, mut decided) = (vec![bounds.ranges[counter].clone()], Vec::<(bool, Int, Int)>::new());
        while let Some((first, last)) = open.pop() {
            let verdict = Bounds::of(stretch(&first, &last), function)?.map(|bounds| bounds.verdict);
            match (verdict, decided.last_mut().filter(|(_, _, end)| end + 1 == first)) {
                (None, None) => {}
                (None, Some((_, _, end))) => *end = last,
                (Some(verdict), Some((is_above, _, end))) if verdict == Some(*is_above) => *end = last,
                (Some(Some(is_above)), _) => decided.push((is_above, first, last)),
                _ if first == last => self.sort(stretch(&first, &last), function, false)?,
                _ => {
                    let middle = (&first + &last).div_floor(&2.into());
                    open.extend([(&middle + 1, last), (first, middle)]);
                }
            }
        }
        decided.iter().for_each(|(is_above, first, last)| self.add(*is_above, stretch(first, last)));
        Ok(())
    }
}

/// A dimension that has a stride in `set`, with its value in coordinates that count those strides.
/// A skew would loosen the bounds on a product, so only an affine function `may_skew`.
fn along_stride(set: &Conjunct, may_skew: bool) -> Option<(usize, Row)> {
    set.equalities().iter().filter(|row| set.is_stride(row)).find_map(|row| {
        let mut rest = row.clone();
        let stride = rest.take(row.last()?);
        let dim =
            rest.columns().filter(|&dim| rest.get(dim).is_unit()).last().filter(|_| rest.width() <= set.dims())?;
        let sign = rest.take(dim);
        (!stride.is_unit() && (may_skew || rest.is_constant()))
            .then(|| (dim, rest.scaled(&-sign) + Row::var(dim).scaled(&stride.abs())))
    })
}

fn restricted<const N: usize>(set: &Conjunct, inequalities: [Row; N]) -> Conjunct {
    let mut set = set.clone();
    inequalities.into_iter().for_each(|row| set.add_inequality(row));
    set
}
