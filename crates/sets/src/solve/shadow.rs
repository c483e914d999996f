//! Fourier–Motzkin elimination of one variable from integer inequalities.
//!
//! Pairing each lower bound `a*x >= l` with each upper bound `b*x <= u` gives the *real
//! shadow* `b*l <= a*u`, which contains the projection of the integer points. Asking for
//! a gap of `(a-1)(b-1)` gives the *dark shadow*, which the projection contains. Whatever
//! lies between them is close to a lower bound, on one of finitely many *splinters*.
//!
//! W. Pugh, "A practical algorithm for exact array dependence analysis",
//! Communications of the ACM 35(8), 1992.

use crate::num::{Int, Row};

/// How the inequalities bound one variable.
#[derive(Clone, Copy)]
pub struct Shadow {
    pub column: usize,
    pub lower: usize,
    pub upper: usize,
    /// Whether the real shadow is the projection of the integer points.
    pub is_exact: bool,
}

impl Shadow {
    pub fn of(rows: &[Row], column: usize) -> Shadow {
        let (mut counts, mut steep) = ([0, 0], [false, false]);
        for row in rows.iter().filter(|row| row.uses(column)) {
            let coefficient = row.get(column);
            let side = usize::from(coefficient.is_negative());
            counts[side] += 1;
            steep[side] |= !coefficient.is_unit();
        }
        let steep_rows = |sign| rows.iter().filter(move |row| row.sign(column) == sign && !row.get(column).is_unit());
        let is_exact = !(steep[0] && steep[1])
            || steep_rows(1).all(|low| steep_rows(-1).all(|high| is_wide_slab(low, high, column)));
        Shadow { column, lower: counts[0], upper: counts[1], is_exact }
    }

    pub fn is_unused(&self) -> bool {
        self.lower + self.upper == 0
    }

    /// The number of rows that elimination adds, less those that it removes.
    pub fn growth(&self) -> isize {
        (self.lower * self.upper) as isize - (self.lower + self.upper) as isize
    }
}

/// Whether the two bounds make a slab at least as wide as the variable's coefficient, which always holds a multiple of it.
pub(super) fn is_wide_slab(low: &Row, high: &Row, column: usize) -> bool {
    low.is_opposite(high) && low.offset() + high.offset() + 1 >= low.get(column)
}

/// Replaces `rows` by their real shadow, and returns the rows that bounded the variable.
pub fn real_shadow(rows: &mut Vec<Row>, column: usize) -> Vec<Row> {
    eliminate(rows, column, |low, high| {
        let mut row = low.clone();
        row.eliminate(column, high);
        row
    })
}

/// Replaces `rows` by their dark shadow, and returns the rows that bounded the variable.
pub fn dark_shadow(rows: &mut Vec<Row>, column: usize) -> Vec<Row> {
    eliminate(rows, column, |low, high| {
        let (a, b) = (low.get(column), -high.get(column));
        let mut row = low.clone();
        row.combine(&b, &a, high);
        row - &((a - 1) * (b - 1))
    })
}

fn eliminate(rows: &mut Vec<Row>, column: usize, pair: impl Fn(&Row, &Row) -> Row) -> Vec<Row> {
    let bounds: Vec<Row> = rows.extract_if(.., |row| row.uses(column)).collect();
    for low in bounds.iter().filter(|row| row.sign(column) > 0) {
        rows.extend(bounds.iter().filter(|row| row.sign(column) < 0).map(|high| pair(low, high)));
    }
    bounds
}

/// Equalities, one of which holds at each integer point that the dark shadow misses.
/// `None` if there are more than `limit`.
pub fn splinters(rows: &[Row], column: usize, limit: usize) -> Option<Vec<Row>> {
    let along = |sign: i32| {
        let steepest = rows.iter().filter(|row| row.sign(column) == -sign).map(|row| row.get(column).abs()).max()?;
        let mut found = Vec::new();
        for bound in rows.iter().filter(|row| row.sign(column) == sign) {
            let a = bound.get(column).abs();
            let count = ((&a * &steepest - &a - &steepest).div_floor(&steepest) + 1).to_usize()?;
            (count <= limit - found.len()).then_some(())?;
            found.extend((0..count).map(|distance| bound - &Int::from(distance)));
        }
        Some(found)
    };
    [along(1), along(-1)].into_iter().flatten().min_by_key(Vec::len)
}

/// Gives `point` the value in `column` that is nearest to 0 within `bounds`.
/// The caller knows that there is one.
pub(super) fn extend_point(point: &mut Row, column: usize, bounds: &[Row]) {
    point.take(column);
    let mut value = Int::ZERO;
    for bound in bounds {
        let (coefficient, rest) = (bound.get(column), bound.at(point));
        if (&coefficient * &value + &rest).is_negative() {
            value = rest.div_floor(&coefficient.abs()) * i64::from(-coefficient.signum());
        }
    }
    point.set(column, value);
}

/// Inequalities that say that `chosen` is the first of the tightest among `bounds` on one side of `variable`.
pub fn is_tightest(bounds: &[&Row], chosen: usize, variable: usize) -> impl Iterator<Item = Row> {
    (0..bounds.len()).filter(move |&other| other != chosen).map(move |other| {
        let mut lead = bounds[other].clone();
        lead.eliminate(variable, bounds[chosen]);
        lead - i64::from(other < chosen)
    })
}
