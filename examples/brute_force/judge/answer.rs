//! The meaning of a result in JSON, as `docs/output.md` describes it.

use serde_json::Value as Json;

use super::search::{Row, solutions};
use super::{Element, Fraction, Points, Values, Window};
use crate::operands::PARAMETERS;
use crate::trial::{Fault, Verdict, require};

/// Floors and existential variables are looked for up to this size.
const REACH: i128 = 1 << 48;

pub struct Answer {
    json: Json,
    /// The position of each of its parameters in a sample.
    parameters: Vec<usize>,
    /// The spaces of a set or map, or the domains of a function's pieces.
    regions: Vec<Region>,
}

/// Some points of one space.
struct Region {
    space: Element,
    disjuncts: Vec<Disjunct>,
}

/// Inequalities over the parameters, the coordinates, and then the floors and existentials.
struct Disjunct {
    rows: Vec<Row>,
    hidden: usize,
}

fn items(json: &Json) -> impl Iterator<Item = &Json> {
    json.as_array().into_iter().flatten()
}

fn integer(json: &Json) -> i128 {
    json.as_number().and_then(|number| number.as_i128()).expect("an integer of 128 bits")
}

fn row(json: &Json) -> Row {
    items(json).map(integer).collect()
}

fn tuple(json: &Json) -> Element {
    if json.is_null() {
        Element::Parameters
    } else if let Some([first, second]) = json["wraps"].as_array().map(Vec::as_slice) {
        tuple(first).to(&tuple(second))
    } else {
        let name = json["name"].as_str().and_then(|name| name.chars().next()).unwrap_or(' ');
        Element::Tuple(name, items(&json["variables"]).map(|_| 0).collect())
    }
}

impl Disjunct {
    fn new(json: &Json, first_floor: usize) -> Disjunct {
        let negated = |row: &Row| row.iter().map(|a| -a).collect::<Row>();
        let mut rows: Vec<Row> = items(&json["inequalities"]).map(row).collect();
        rows.extend(items(&json["equalities"]).map(row).flat_map(|row| [negated(&row), row]));
        for (column, floor) in (first_floor..).zip(items(&json["floors"])) {
            // The remainder lies between 0 and the denominator less 1.
            let (mut remainder, denominator) = (row(&floor["numerator"]), integer(&floor["denominator"]));
            remainder[column] -= denominator;
            let mut room = negated(&remainder);
            room[remainder.len() - 1] += denominator - 1;
            rows.extend([remainder, room]);
        }
        Disjunct { rows, hidden: items(&json["floors"]).count() + integer(&json["existentials"]) as usize }
    }
}

impl Region {
    fn new(json: &Json, parameters: usize) -> Region {
        let output = tuple(&json["output"]);
        let space = if json["input"].is_null() { output } else { tuple(&json["input"]).to(&output) };
        let first_floor = parameters + space.coordinates().len();
        Region { space, disjuncts: items(&json["disjuncts"]).map(|it| Disjunct::new(it, first_floor)).collect() }
    }

    /// Its points whose coordinates lie in these ranges.
    fn points(&self, parameters: &[i64], ranges: impl Iterator<Item = (i64, i64)>) -> Verdict<Points> {
        let ranges = parameters.iter().map(|&value| (value, value)).chain(ranges);
        let listed: Vec<_> = ranges.map(|(low, high)| (low.into(), high.into())).collect();
        let mut points = Points::new();
        for Disjunct { rows, hidden } in &self.disjuncts {
            let bounds = listed.iter().copied().chain((0..*hidden).map(|_| (-REACH, REACH))).collect();
            for solution in solutions(rows, bounds, listed.len())? {
                points.insert(self.space.with(&mut solution.into_iter().skip(parameters.len())));
            }
        }
        Ok(points)
    }

    fn in_window(&self, parameters: &[i64], window: &Window) -> Verdict<Points> {
        self.points(parameters, self.space.coordinates().iter().map(|_| (*window.start(), *window.end())))
    }

    fn contains(&self, parameters: &[i64], element: &Element) -> Verdict<bool> {
        let ranges = element.coordinates().into_iter().map(|value| (value, value));
        Ok(self.space.shares_space_with(element) && !self.points(parameters, ranges)?.is_empty())
    }
}

fn polynomial_at(json: &Json, parameters: &[i64], element: &Element) -> Verdict<Fraction> {
    require(json["infinity"].is_null(), || format!("at {element:?} it is {}", json["infinity"]))?;
    let mut factors: Vec<i128> = parameters.iter().copied().chain(element.coordinates()).map(i128::from).collect();
    for floor in items(&json["floors"]) {
        let form = row(&floor["numerator"]);
        let numerator = form.iter().zip(&factors).map(|(a, x)| a.strict_mul(*x)).sum::<i128>() + form[form.len() - 1];
        factors.push(numerator.div_euclid(integer(&floor["denominator"])));
    }
    let term = |term: &Json| {
        let powers = items(&term["powers"]).zip(&factors).map(|(power, x)| x.strict_pow(integer(power) as u32));
        Fraction::new(powers.fold(integer(&term["numerator"]), i128::strict_mul), integer(&term["denominator"]))
    };
    Ok(items(&json["terms"]).map(term).sum())
}

impl Answer {
    pub fn new(json: Json) -> Answer {
        let position = |name: &Json| PARAMETERS.iter().position(|known| name == known).expect("a known parameter");
        let parameters: Vec<_> = items(&json["parameters"]).map(position).collect();
        let regions = items(&json["spaces"]).chain(items(&json["pieces"]).map(|piece| &piece["domain"]));
        Answer { regions: regions.map(|it| Region::new(it, parameters.len())).collect(), parameters, json }
    }

    fn unexpected(&self, expected: &str) -> Fault {
        Fault::Wrong(format!("{} is no {expected}", self.text()))
    }

    pub fn text(&self) -> &str {
        self.json["text"].as_str().unwrap_or_default()
    }

    pub fn truth(&self) -> Verdict<bool> {
        self.json["value"].as_bool().ok_or_else(|| self.unexpected("boolean"))
    }

    pub fn number(&self) -> Verdict<Fraction> {
        match self.json["type"].as_str() {
            Some("integer") => Ok(Fraction::new(integer(&self.json["value"]), 1)),
            Some("fraction") => Ok(Fraction::new(integer(&self.json["numerator"]), integer(&self.json["denominator"]))),
            _ => Err(self.unexpected("number")),
        }
    }

    pub fn list(&self) -> Verdict<Vec<Answer>> {
        let list = self.json["items"].as_array().ok_or_else(|| self.unexpected("list"))?;
        Ok(list.iter().cloned().map(Answer::new).collect())
    }

    pub fn items<const N: usize>(&self) -> Verdict<[Answer; N]> {
        self.list()?.try_into().map_err(|_| self.unexpected("list of the right length"))
    }

    fn own_parameters<T: Copy>(&self, sample: &[T]) -> Vec<T> {
        self.parameters.iter().map(|&position| sample[position]).collect()
    }

    /// The elements of a set or map in the window.
    pub fn points(&self, sample: &[i64], window: Window) -> Verdict<Points> {
        require(matches!(self.json["type"].as_str(), Some("set" | "map" | "map of expressions")), || {
            format!("{} is no set or map", self.text())
        })?;
        let mut points = Points::new();
        for region in &self.regions {
            points.append(&mut region.in_window(&self.own_parameters(sample), &window)?);
        }
        Ok(points)
    }

    /// Those of the candidates that a set or map holds.
    pub fn among(&self, sample: &[i64], candidates: &Points) -> Verdict<Points> {
        let (parameters, mut points) = (self.own_parameters(sample), Points::new());
        for element in candidates {
            for region in &self.regions {
                if region.contains(&parameters, element)? {
                    points.insert(element.clone());
                }
            }
        }
        Ok(points)
    }

    /// Whether no space has more than one disjunct, and none has floors or existentials.
    pub fn is_convex(&self) -> bool {
        self.regions.iter().all(|it| it.disjuncts.len() <= 1 && it.disjuncts.iter().all(|it| it.hidden == 0))
    }

    /// Whether a rational set or map holds the point. Its parameters, if it has any, come first.
    pub fn holds_rational(&self, point: &[Fraction]) -> bool {
        let value = |row: &Row| {
            assert_eq!(row.len(), point.len() + 1);
            row.iter().zip(point.iter().chain(&[1.into()])).map(|(&a, &x)| Fraction::new(a, 1) * x).sum::<Fraction>()
        };
        let mut disjuncts = self.regions.iter().flat_map(|region| &region.disjuncts);
        disjuncts.any(|it| it.rows.iter().all(|row| value(row) >= Fraction::ZERO))
    }

    /// The values of a polynomial or fold in the window.
    pub fn values(&self, sample: &[i64], window: Window) -> Verdict<Values> {
        self.values_on(sample, |region, parameters| region.in_window(parameters, &window))
    }

    /// The values of a polynomial or fold at those of the candidates that lie in its domain.
    pub fn values_among(&self, sample: &[i64], candidates: &Points) -> Verdict<Values> {
        self.values_on(sample, |region, parameters| {
            let inside = |it: &Element| region.contains(parameters, it).map(|holds| holds.then(|| it.clone()));
            candidates.iter().filter_map(|it| inside(it).transpose()).collect()
        })
    }

    fn values_on(&self, sample: &[i64], points: impl Fn(&Region, &[i64]) -> Verdict<Points>) -> Verdict<Values> {
        // An empty function reads back as an empty set.
        require(self.json["pieces"].is_array() || self.text().ends_with("{  }"), || {
            format!("{} is no function", self.text())
        })?;
        let (parameters, mut values) = (self.own_parameters(sample), Values::new());
        for (piece, region) in items(&self.json["pieces"]).zip(&self.regions) {
            for element in points(region, &parameters)? {
                let candidates = items(&piece["polynomials"]).map(|it| polynomial_at(it, &parameters, &element));
                let candidates = candidates.collect::<Verdict<Vec<_>>>()?.into_iter();
                let value = if piece["fold"] == "min" { candidates.min() } else { candidates.max() };
                let earlier = values.insert(element.clone(), value.unwrap_or(Fraction::ZERO));
                require(earlier.is_none(), || format!("for the parameters {sample:?} two pieces hold {element:?}"))?;
            }
        }
        Ok(values)
    }

    /// The coordinates of a vertex without parameters.
    pub fn vertex(&self) -> Verdict<Vec<Fraction>> {
        items(&self.json["pieces"][0]["coordinates"]).map(|it| polynomial_at(it, &[], &Element::Parameters)).collect()
    }
}
