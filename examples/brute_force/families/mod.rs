//! The kinds of cases. Each makes its operands, asks zpoly, and judges the answer.

mod caches;
mod counting;
mod dataflow;
mod dimensions;
mod formulas;
mod geometry;
mod layouts;
mod loops;
mod notations;
mod numbers;
mod questions;
mod rational;
mod relations;

use fastrand::Rng;

use crate::trial::{Trial, Verdict};

pub struct Family {
    pub name: &'static str,
    /// Its share of the cases.
    pub weight: u32,
    pub run: fn(&mut Trial) -> Verdict,
}

const fn family(name: &'static str, weight: u32, run: fn(&mut Trial) -> Verdict) -> Family {
    Family { name, weight, run }
}

pub static FAMILIES: &[Family] = &[
    family("sets", 18, relations::sets),
    family("maps", 20, relations::maps),
    family("infinite", 6, relations::infinite),
    family("parts", 3, relations::parts),
    family("dimensions", 3, dimensions::change),
    family("comparisons", 6, questions::comparison),
    family("properties", 4, questions::property),
    family("optima", 3, questions::optimum),
    family("thresholds", 2, questions::threshold),
    family("counts", 7, counting::count),
    family("sums", 3, counting::sum),
    family("polynomials", 3, counting::arithmetic),
    family("bounds", 2, counting::bound),
    family("formulas", 1, formulas::quotient),
    family("dataflow", 4, dataflow::sources),
    family("scops", 1, dataflow::scop),
    family("caches", 1, caches::misses),
    family("schedules", 1, loops::schedule),
    family("transformations", 1, loops::transformation),
    family("codegen", 2, loops::generated),
    family("hulls", 2, geometry::hull),
    family("closures", 1, geometry::closure),
    family("rational", 5, rational::operator),
    family("notations", 2, notations::read),
    family("layouts", 2, layouts::operator),
    family("numbers", 1, numbers::operator),
];

pub fn choose(rng: &mut Rng) -> &'static Family {
    let mut ticket = rng.u32(..FAMILIES.iter().map(|family| family.weight).sum::<u32>());
    let wins = |family: &&Family| ticket.checked_sub(family.weight).map(|rest| ticket = rest).is_none();
    FAMILIES.iter().find(wins).expect("the ticket is below the sum of the weights")
}
