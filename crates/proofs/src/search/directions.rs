//! Finds an integer direction along which a polyhedron has few integer values.
//!
//! One without an integer point always has such a direction (Khinchin's flatness theorem), but that need not be a
//! variable or a constraint. It is a short vector in the lattice of the bounded directions, where the length of a
//! direction is the polyhedron's width. The chords between extreme points stand in for that width, so that plain
//! lattice reduction finds it.
//!
//! L. Lovász and H. E. Scarf, "The generalized basis reduction algorithm", Mathematics of Operations Research 17(3), 1992.

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Ratio, Row, reduce_basis};
use zpoly_sets::solve::{Tableau, euclid_step};

use super::complexity;

/// Each round of reduction knows more chords. Few bases still change after this many.
const MOST_ROUNDS: usize = 6;

/// The values that `form` takes on the polyhedron.
pub struct Slab {
    pub form: Row,
    pub least: Ratio,
    pub most: Ratio,
}

impl Slab {
    /// The number of integer values comes first.
    fn rank(&self) -> (Int, (usize, Int)) {
        (self.most.floor() - self.least.ceil() + 1, complexity(&self.form))
    }
}

/// The thinnest slab found for the polyhedron of `rows` and `tableau`, which has no integer point.
/// A form that has one value everywhere counts only if that is a fraction.
pub fn thinnest(rows: &[Row], tableau: &mut Tableau) -> Result<Slab> {
    let width = rows.iter().map(Row::width).max().unwrap_or(0);
    let mut survey = Survey { tableau, width, best: None };
    for column in 0..width {
        survey.measure(&Row::var(column))?;
    }
    let mut bounded = Vec::new();
    for mut form in rows.iter().filter(|row| !row.is_constant()).map(Row::linear) {
        form.tighten();
        bounded.extend(survey.measure(&form)?.map(|_| form));
    }
    let (mut basis, mut chords) = (lattice_basis(bounded, width), Vec::new());
    // Width outweighs the size of the coefficients, which only breaks ties.
    let largest = rows.iter().map(Row::magnitude).fold(Int::ONE, Int::max);
    let weight = Ratio::from(largest.pow(basis.len()) * 256);
    for _ in 0..MOST_ROUNDS {
        for form in &basis {
            chords.extend(survey.measure(form)?);
        }
        if survey.best.as_ref().is_some_and(|best| best.rank().0.is_zero() && best.form.magnitude().is_one()) {
            break;
        }
        let reduced = reduced(&basis, &chords, &weight)?;
        if std::mem::replace(&mut basis, reduced) == basis {
            break;
        }
    }
    survey.best.ok_or_else(|| Error::invalid("there is no proof, since the constraints have a solution"))
}

/// The vector from one point of the polyhedron to another.
type Chord = Vec<Ratio>;

struct Survey<'a> {
    tableau: &'a mut Tableau,
    width: usize,
    best: Option<Slab>,
}

impl Survey<'_> {
    /// Notes the slab of `form`, and gives the chord between its ends. `None` if it has no two ends.
    fn measure(&mut self, form: &Row) -> Result<Option<Chord>> {
        let form = if form.terms().next().is_some_and(|(_, first)| first.is_negative()) { -form } else { form.clone() };
        let Some(least) = self.tableau.minimum(&form)? else { return Ok(None) };
        let start: Chord = (0..self.width).map(|column| self.tableau.sample(column)).collect();
        let Some(most) = self.tableau.maximum(&form)? else { return Ok(None) };
        let slab = Slab { form, least, most };
        let is_settled = slab.least == slab.most && slab.least.is_integer();
        if !is_settled && self.best.as_ref().is_none_or(|best| slab.rank() < best.rank()) {
            self.best = Some(slab);
        }
        Ok(Some(start.iter().enumerate().map(|(column, from)| &self.tableau.sample(column) - from).collect()))
    }
}

/// A basis of the integer vectors in the span of `forms`. Changes of variables bring the forms into echelon form, and
/// the new variables that they then use are the basis.
fn lattice_basis(mut forms: Vec<Row>, width: usize) -> Vec<Row> {
    let (mut variables, mut is_used) = (Vec::from_iter((0..width).map(Row::var)), vec![false; width]);
    for index in 0..forms.len() {
        while let Some((column, value)) = euclid_step(&forms[index], |column| !is_used[column]) {
            forms.iter_mut().for_each(|form| form.substitute(column, &value));
            let shift = (value - Row::var(column)).compose(&variables);
            variables[column].add_scaled(&Int::MINUS_ONE, &shift);
        }
        forms[index].columns().for_each(|column| is_used[column] = true);
    }
    variables.into_iter().zip(is_used).filter_map(|(variable, is_used)| is_used.then_some(variable)).collect()
}

/// Another basis of the same lattice, whose forms change little along the `chords`.
fn reduced(basis: &[Row], chords: &[Chord], weight: &Ratio) -> Result<Vec<Row>> {
    let image = |form: &Row| {
        let change = |chord: &Chord| {
            form.terms().fold(Ratio::ZERO, |sum, (column, factor)| &sum + &(&chord[column] * &Ratio::from(factor)))
        };
        Row::from_coefficients(chords.iter().map(|chord| (&change(chord) * weight).floor()))
            + form.insert_columns(0, chords.len())
    };
    let changes = reduce_basis(&mut basis.iter().map(image).collect::<Vec<_>>())?;
    Ok(changes.iter().map(|change| change.compose(basis)).collect())
}
