//! The double description method: a rational polyhedron from constraints to generators and back.
//!
//! Both directions are one problem. With its constant as a further coordinate, a constraint is
//! a vector, and so is a point: `x / w` is the row with coefficients `x` and constant `w`, and a
//! direction has constant 0. The constraints then generate a cone, and the generators its dual.
//!
//! The dual starts as the whole space and takes one half-space at a time. Invariant: `lines` is a
//! basis of the subspace in the cone, and `rays` holds each extreme ray of the rest once. Two rays
//! span an edge exactly if no third lies on all the hyperplanes that they share.
//!
//! K. Fukuda, A. Prodon, "Double description method revisited", 1996.

use smallvec::{SmallVec, smallvec};

use super::{Conjunct, System};
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Row};
use crate::sorting::Sorting;

/// The polyhedron `hull(vertices) + cone(rays) + span(lines)`, which is empty without a vertex.
#[derive(Clone, Debug, Default)]
pub struct Generators {
    /// Each is its coefficients divided by its constant, which is positive.
    pub vertices: Vec<Row>,
    pub rays: Vec<Row>,
    pub lines: Vec<Row>,
}

impl Generators {
    /// The fewest generators of the rational solutions of `system`, each in lowest terms.
    pub fn of(dims: usize, system: &System) -> Result<Generators> {
        let positive_weight = Row::constant(Int::ONE);
        let cone = dual_cone(dims, &system.equalities, system.inequalities.iter().chain([&positive_weight]))?;
        let (vertices, rays): (Vec<_>, _) = cone.inequalities.into_iter().partition(|row| row.offset().is_positive());
        Ok(if vertices.is_empty() {
            Generators::default()
        } else {
            Generators { vertices, rays, lines: cone.equalities }
        })
    }

    pub fn is_empty(&self) -> bool {
        self.vertices.is_empty()
    }

    /// The image under a linear map, which keeps constants. Some generators may be redundant.
    pub fn map_rows(&self, change: impl Fn(&Row) -> Row) -> Generators {
        let image = |rows: &[Row]| distinct(rows.iter().map(&change));
        Generators { vertices: image(&self.vertices), rays: image(&self.rays), lines: image(&self.lines) }
    }

    /// Grows to the closed convex hull of both. Some generators may be redundant.
    pub fn append(&mut self, mut other: Generators) {
        self.vertices.append(&mut other.vertices);
        self.rays.append(&mut other.rays);
        self.lines.append(&mut other.lines);
    }

    /// The fewest constraints of the polyhedron, over the rationals: they are not tightened.
    pub fn constraints(&self, dims: usize) -> Result<System> {
        if self.is_empty() {
            return Ok(System::of_inequalities(vec![Row::constant(Int::MINUS_ONE)]));
        }
        let mut system = dual_cone(dims, &self.lines, self.rays.iter().chain(&self.vertices))?;
        // The facet that touches no vertex is `1 >= 0`, up to the equalities.
        system.inequalities.retain(|row| self.vertices.iter().any(|vertex| row.at_generator(vertex).is_zero()));
        Ok(system)
    }

    /// The constraints on the affine forms that are `>= 0` on the polyhedron (Farkas' lemma).
    /// Column 0 is a form's constant, and column `1 + d` its coefficient of dimension `d`.
    pub fn farkas_cone(&self) -> System {
        let condition = |row: &Row| {
            let mut condition = row.linear().insert_columns(0, 1);
            condition.set(0, row.offset());
            condition
        };
        System {
            equalities: self.lines.iter().map(condition).collect(),
            inequalities: self.rays.iter().chain(&self.vertices).map(condition).collect(),
        }
    }
}

impl Conjunct {
    /// Generators of the rational relaxation, with the floors and existentials projected out.
    pub fn generators(&self) -> Result<Generators> {
        let lifted = Generators::of(self.width(), &self.flattened())?;
        Ok(if self.width() == self.dims { lifted } else { lifted.map_rows(|row| row.truncated(self.dims)) })
    }

    /// The [Farkas cone](Generators::farkas_cone) of the rational relaxation.
    pub fn farkas_cone(&self) -> Result<System> {
        Ok(self.generators()?.farkas_cone())
    }
}

/// The rows in lowest terms and in order, without repeats and zeros.
fn distinct(rows: impl Iterator<Item = Row>) -> Vec<Row> {
    let mut rows: Vec<Row> = rows.filter(|row| !row.is_zero()).collect();
    rows.iter_mut().for_each(Row::reduce);
    rows.put_in_order();
    rows.dedup();
    rows
}

/// The lines (as equalities) and the extreme rays (as inequalities) of the cone of the vectors
/// that are orthogonal to `zero` and have a non-negative product with each of `positive`.
fn dual_cone<'a>(dims: usize, zero: &[Row], positive: impl Iterator<Item = &'a Row>) -> Result<System> {
    let positive = distinct(positive.cloned());
    let mut cone = Cone {
        lines: (0..dims).map(Row::var).chain([Row::constant(Int::ONE)]).collect(),
        rays: Vec::new(),
        all_planes: smallvec![0; positive.len().div_ceil(64)],
        planes: 0,
        rank: 0,
    };
    for normal in zero {
        budget::check()?;
        cone.take_crossing_line(normal);
    }
    for normal in &positive {
        budget::check()?;
        cone.add_half_space(normal)?;
    }
    Ok(System { equalities: cone.lines, inequalities: distinct(cone.rays.into_iter().map(|ray| ray.vector)) })
}

/// A set of bounding hyperplanes, one bit each.
type Planes = SmallVec<[u64; 2]>;

struct Ray {
    vector: Row,
    /// The hyperplanes that it lies on.
    planes: Planes,
}

struct Cone {
    lines: Vec<Row>,
    rays: Vec<Ray>,
    all_planes: Planes,
    planes: usize,
    /// The number of lines that half-spaces have turned into rays.
    rank: usize,
}

impl Cone {
    /// Removes a line that crosses the hyperplane, and slides all other generators along it
    /// into the hyperplane. Returns its positive half.
    fn take_crossing_line(&mut self, normal: &Row) -> Option<Row> {
        let values = self.lines.iter().map(|line| normal.at_generator(line)).enumerate();
        let (index, value) = values.filter(|(_, value)| !value.is_zero()).min_by_key(|(_, value)| value.abs())?;
        let line = self.lines.remove(index);
        let (line, value) = if value.is_negative() { (-line, -value) } else { (line, value) };
        for vector in self.lines.iter_mut().chain(self.rays.iter_mut().map(|ray| &mut ray.vector)) {
            let height = normal.at_generator(vector);
            if !height.is_zero() {
                vector.combine(&value, &-height, &line);
                vector.reduce();
            }
        }
        Some(line)
    }

    fn add_half_space(&mut self, normal: &Row) -> Result<()> {
        let (word, bit) = (self.planes / 64, 1 << (self.planes % 64));
        if let Some(vector) = self.take_crossing_line(normal) {
            self.rays.iter_mut().for_each(|ray| ray.planes[word] |= bit);
            self.rays.push(Ray { vector, planes: self.all_planes.clone() });
            self.rank += 1;
        } else {
            let heights: Vec<Int> = self.rays.iter().map(|ray| normal.at_generator(&ray.vector)).collect();
            if !heights.iter().any(Int::is_negative) {
                return Ok(());
            }
            let crossings = self.crossings(&heights, word + 1)?;
            self.rays.extend(crossings);
            let mut signs = heights.iter().map(Int::signum);
            self.rays.retain_mut(|ray| {
                let sign = signs.next().unwrap_or(0);
                ray.planes[word] |= if sign == 0 { bit } else { 0 };
                sign >= 0
            });
        }
        self.all_planes[word] |= bit;
        self.planes += 1;
        Ok(())
    }

    /// Where the edges cross a hyperplane above which the rays have these heights.
    /// Only the first `words` of each set of planes are in use.
    fn crossings(&self, heights: &[Int], words: usize) -> Result<Vec<Ray>> {
        let table: Vec<u64> = self.rays.iter().flat_map(|ray| &ray.planes[..words]).copied().collect();
        let planes = |index: usize| &table[index * words..][..words];
        let above: Vec<usize> = (0..heights.len()).filter(|&index| heights[index].is_positive()).collect();
        let (mut found, mut shared) = (Vec::new(), self.all_planes.clone());
        for low in (0..heights.len()).filter(|&index| heights[index].is_negative()) {
            for &high in &above {
                let mut count = 0;
                for ((both, a), b) in shared.iter_mut().zip(planes(low)).zip(planes(high)) {
                    *both = a & b;
                    count += both.count_ones() as usize;
                }
                if count + 2 < self.rank {
                    continue;
                }
                budget::check()?;
                let lies_on_all = |ray: &&[u64]| shared.iter().zip(*ray).all(|(both, own)| both & !own == 0);
                if table.chunks_exact(words).filter(lies_on_all).nth(2).is_none() {
                    let mut vector = self.rays[low].vector.clone();
                    vector.combine(&heights[high], &-&heights[low], &self.rays[high].vector);
                    vector.reduce();
                    found.push(Ray { vector, planes: shared.clone() });
                }
            }
            budget::check()?;
        }
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::num::Ratio;
    use crate::solve::Tableau;

    fn random_row(rng: &mut Rng, dims: usize) -> Row {
        Row::from_coefficients((0..dims).map(|_| rng.i64(-2..=2).into())) + rng.i64(-1..=5)
    }

    /// The maximum of `form` by looking at each generator.
    fn maximum(generators: &Generators, form: &Row) -> Option<Ratio> {
        let is_bounded = generators.lines.iter().all(|line| form.at_generator(line).is_zero())
            && generators.rays.iter().all(|ray| !form.at_generator(ray).is_positive());
        let values = generators.vertices.iter().map(|vertex| Ratio::new(form.at_generator(vertex), vertex.offset()));
        values.max().filter(|_| is_bounded)
    }

    #[test]
    fn both_descriptions_agree_with_the_simplex_method() {
        let mut rng = Rng::with_seed(1);
        for _ in 0..1500 {
            let dims = rng.usize(0..=5);
            let system = System {
                equalities: (0..rng.usize(..5) / 3).map(|_| random_row(&mut rng, dims)).collect(),
                inequalities: (0..rng.usize(..12)).map(|_| random_row(&mut rng, dims)).collect(),
            };
            let generators = Generators::of(dims, &system).unwrap();
            let back = generators.constraints(dims).unwrap();
            let (Some(mut original), Some(mut copy)) = (Tableau::of(&system).unwrap(), Tableau::of(&back).unwrap())
            else {
                assert!(generators.is_empty() && Tableau::of(&system).unwrap().is_none(), "{system:?}");
                continue;
            };
            assert!(back.inequalities.len() <= system.inequalities.len());
            for form in (0..5).map(|_| random_row(&mut rng, dims)).chain(system.half_spaces().map(|row| -row)) {
                let expected = original.maximum(&form).unwrap();
                assert_eq!(maximum(&generators, &form), expected, "{system:?}");
                assert_eq!(copy.maximum(&form).unwrap(), expected, "{system:?}");
                let mut negated = (-&form).linear().insert_columns(0, 1);
                negated.set(0, -form.offset());
                assert_eq!(
                    generators.farkas_cone().holds_at(&negated),
                    expected.is_some_and(|most| most.signum() <= 0)
                );
            }
        }
    }

    #[test]
    fn a_cube_has_no_redundant_generator_or_facet() {
        let bounds = (0..7).flat_map(|dim| [Row::var(dim), -Row::var(dim) + 1]);
        let cube = Generators::of(7, &System::of_inequalities(bounds.collect())).unwrap();
        assert_eq!((cube.vertices.len(), cube.rays.len(), cube.lines.len()), (128, 0, 0));
        assert_eq!(cube.constraints(7).unwrap().inequalities.len(), 14);
    }
}
