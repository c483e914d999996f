//! Piecewise quasi-polynomials, folds and vertices in each format.

use serde_json::{Value as Json, json};
use zpoly_notation::print::function::{Spelled, domain_text};
use zpoly_notation::print::names::Names;
use zpoly_notation::readable::chains::Numbers;
use zpoly_notation::readable::condition::condition;
use zpoly_notation::readable::{self, Spelling};
use zpoly_sets::budget;
use zpoly_sets::count::{Coordinates, Fold, Formula, Piece, Piecewise, Quasi};
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Ratio, Row};
use zpoly_sets::set::{Points, Relation, points};
use zpoly_sets::sorting::Sorting;

use super::listing::space_text;
use super::relations::{most_points, point_sheet};
use super::{Cell, Detail, Format, Object, Sheet, Show, c, counted, json};

/// A formula whose value at a point is one number.
trait Scalar: Spelled {}

impl Scalar for Quasi {}
impl Scalar for Fold {}

impl<T: Scalar> Show for Piecewise<T> {
    fn sheets(&self, detail: Detail) -> Result<Vec<Sheet>> {
        let formula = |value: &T, names: &Names| match detail.spelling() {
            Spelling::Readable => readable::formula(value, names),
            Spelling::Isl => Ok(spelling(value, names)),
        };
        let values = value_sheet(self, most_points(detail))?;
        Ok(vec![values.map_or_else(|| piece_sheet(self, detail.spelling(), &formula), Ok)?])
    }

    fn describe(&self, object: &mut Object) -> Result<()> {
        object.extend(self.is_partial().then(|| ("partial".into(), true.into())));
        describe_pieces(
            self,
            object,
            |value, names| json!({ "text": spelling(value, names), "fold": value.fold_name(), "polynomials": polynomials(value) }),
        )
    }

    fn written(&self, format: Format) -> Result<Option<String>> {
        match format {
            Format::C => c::function(self).map(Some),
            // Its text, `{ }`, would be typeset as the empty set.
            Format::Latex if self.is_undefined() => Ok(Some(r"\text{undefined}".into())),
            Format::Latex if self.parts().is_empty() => Ok(Some("0".into())),
            _ => Ok(None),
        }
    }
}

impl Show for Piecewise<Coordinates> {
    fn describe(&self, object: &mut Object) -> Result<()> {
        describe_pieces(self, object, |point, _| json!({ "coordinates": polynomials(point) }))
    }
}

/// Adds the `parameters`, and the `pieces`, each with its `domain` and the keys of its value.
pub fn describe_pieces<T: Formula>(
    function: &Piecewise<T>,
    object: &mut Object,
    keys: impl Fn(&T, &Names) -> Json,
) -> Result<()> {
    let (params, mut pieces) = (function.params(), Vec::new());
    for part in function.parts() {
        let names = Names::new(params, &part.space);
        for Piece { domain, value } in &part.pieces {
            let mut piece = keys(value, &names);
            piece["domain"] = json::relation(params, &Relation::new(part.space.clone(), params.len(), domain.clone()))?;
            pieces.push(piece);
        }
    }
    object.insert("parameters".into(), params.iter().map(|name| &**name).collect());
    object.insert("pieces".into(), pieces.into());
    Ok(())
}

fn spelling(value: &impl Spelled, names: &Names) -> String {
    let mut text = String::new();
    value.write(&mut text, names);
    text
}

/// One row a point of the domain, with the value there; `None` if there are more than `room`.
pub fn value_sheet<T: Formula>(function: &Piecewise<T>, mut room: usize) -> Result<Option<Sheet>> {
    let (mut listed, mut values) = (Vec::new(), Vec::new());
    for part in function.parts() {
        let mut found: Vec<(Vec<Int>, &T)> = Vec::new();
        for piece in &part.pieces {
            let Points::All(points) = points(&piece.domain, room)? else { return Ok(None) };
            room -= points.len();
            found.extend(points.into_iter().map(|point| (point, &piece.value)));
        }
        found.order_by(|a, b| a.0.cmp(&b.0));
        for (point, value) in &found {
            budget::check()?;
            values.push(Cell::from(value.number_at(&Row::from_coefficients(point.iter().cloned()))));
        }
        listed.push(found.into_iter().map(|(point, _)| point).collect());
    }
    if function.params().is_empty() && function.parts().iter().all(|part| part.space.is_params()) {
        let outside = || function.value_outside().map_or("undefined".into(), Cell::from);
        return Ok(Some(Sheet::new(["value"], vec![vec![values.pop().unwrap_or_else(outside)]])));
    }
    let mut sheet = point_sheet(&function.domain(), listed)?;
    sheet.columns.push("value".into());
    sheet.rows.iter_mut().zip(values).for_each(|(row, value)| row.push(value));
    Ok(Some(sheet))
}

/// One row a piece.
pub fn piece_sheet<T: Formula>(
    function: &Piecewise<T>,
    style: Spelling,
    formula: &dyn Fn(&T, &Names) -> Result<String>,
) -> Result<Sheet> {
    let skipped = usize::from(function.parts().iter().all(|part| part.space.is_params()));
    let mut rows = Vec::new();
    for part in function.parts() {
        let names = Names::new(function.params(), &part.space);
        for Piece { domain, value } in &part.pieces {
            budget::check()?;
            let condition = match style {
                Spelling::Readable => condition(domain, &names, Numbers::Integers)?,
                Spelling::Isl => domain_text(domain, &names),
            };
            let cells = [
                space_text(function.params(), &part.space),
                formula(value, &names)?,
                condition.unwrap_or("true".into()),
            ];
            rows.push(cells.into_iter().skip(skipped).map(Cell::from).collect());
        }
    }
    let title = counted(rows.len(), "piece");
    Ok(Sheet::new(["space", "value", "where"].into_iter().skip(skipped), rows).titled(title))
}

fn polynomials(formula: &impl Formula) -> Json {
    formula.functions().iter().map(polynomial).collect()
}

pub fn polynomial(function: &Quasi) -> Json {
    let width = function.dims() + function.floors().len();
    let terms = function.polynomial().terms().iter().map(|(monomial, coefficient)| {
        let power = |column: usize| monomial.iter().filter(|&&factor| factor as usize == column).count();
        let coefficient = Ratio::new(coefficient.clone(), function.polynomial().denominator().clone());
        json!({
            "numerator": json::integer(coefficient.numerator()),
            "denominator": json::integer(coefficient.denominator()),
            "powers": (0..width).map(power).collect::<Json>(),
        })
    });
    json!({
        "floors": json::floors(function.floors(), width),
        "terms": terms.collect::<Json>(),
        "infinity": function.infinity().map(|infinity| infinity.to_string()),
    })
}
