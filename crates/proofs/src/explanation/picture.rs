//! The sets that the plot of an explanation shows.

use zpoly_sets::error::Result;
use zpoly_sets::geometry::rational::Rational;
use zpoly_sets::num::Row;
use zpoly_sets::set::{Name, Part, Space, Tuple, Union};
use zpoly_sets::solve::{System, Tableau};

use super::Explanation;
use super::listing::Listing;
use crate::claim::{Piece, Pieces, View};

/// The most lattice points across a polygon that is drawn although nobody asked for it.
const WIDEST_POLYGON: i64 = 100;

/// A set in a picture.
#[derive(Clone)]
pub enum Subject {
    Points(Union),
    /// Polyhedra, with the integer points in them.
    Region(Rational),
}

/// What an explanation is about. It becomes a [`Subject`] only if it is plotted.
#[derive(Clone)]
pub(super) enum Depicted {
    Set(Pieces),
    /// A piece, the column of its listing that is eliminated, and the dark shadow if it has one.
    Shadows(Piece, usize, Option<Vec<Row>>),
}

impl Explanation {
    /// Adds a set to its picture.
    pub fn depict(&mut self, pieces: Pieces) {
        self.depicted.push(Depicted::Set(pieces));
    }

    /// What a plot shows of it. The shadows of all pieces are united.
    pub fn subjects(&self) -> Result<Vec<Subject>> {
        let (mut sets, mut all_shadows) = (Vec::new(), Vec::new());
        for depicted in &self.depicted {
            match depicted {
                Depicted::Set(pieces) => sets.extend(pieces.subjects()?),
                Depicted::Shadows(piece, column, dark) => all_shadows.extend(shadows(piece, *column, dark.clone())?),
            }
        }
        Ok([sets, united(all_shadows)].concat())
    }
}

/// At most one subject of each kind.
fn united(subjects: Vec<Subject>) -> Vec<Subject> {
    let (mut points, mut region) = (Union::default(), Rational::default());
    for subject in subjects {
        match subject {
            Subject::Points(own) => points = points.union(&own),
            Subject::Region(own) => region = region.union(&own),
        }
    }
    let points = (!points.spaces().is_empty()).then_some(Subject::Points(points));
    (!region.is_empty()).then_some(Subject::Region(region)).into_iter().chain(points).collect()
}

/// Whether `region` is made of polygons whose parameters are fixed, and that fit on a page.
pub fn is_small_polygon(region: &Rational) -> Result<bool> {
    for polyhedron in region.parts().iter().flat_map(|part| part.polyhedra()) {
        let mut tableau = Tableau::of(polyhedron.system())?.expect("a polyhedron is not empty");
        for column in 0..polyhedron.dims() {
            let most = if column < region.params().len() { 0 } else { WIDEST_POLYGON };
            if !matches!(tableau.integer_range(&Row::var(column))?, (Some(low), Some(high)) if &high - &low <= most) {
                return Ok(false);
            }
        }
    }
    Ok(!region.is_empty() && region.parts().iter().all(|part| part.space().len() == 2))
}

impl Pieces {
    /// Each piece as it is written: as a polyhedron, unless it needs floors or existentials.
    pub fn subjects(&self) -> Result<Vec<Subject>> {
        let of_piece = |piece: &Piece| {
            let body = Listing::of(&piece.inlined()).body;
            subject(&View::of(&body, &Vec::from_iter(0..piece.space.len())), piece.space.clone(), &body.system())
        };
        Ok(united(self.0.iter().map(of_piece).collect::<Result<_>>()?))
    }
}

/// The real shadow of a coordinate, the `dark` one if it has one, and the projection. If the set is flat it comes first,
/// with the variable upwards, so that its shadows fall below it.
fn shadows(piece: &Piece, column: usize, dark: Option<Vec<Row>>) -> Result<Vec<Subject>> {
    let listing = Listing::of(&piece.inlined());
    let (names, system, length) = (listing.names(), listing.body.system(), listing.space.len());
    let space = |name: &str, columns: &[usize]| {
        Space::set(Tuple::flat(Some(name.into()), columns.iter().map(|&at| Some(Name::from(&*names[at]))).collect()))
    };
    let kept: Vec<usize> = (0..length).filter(|&other| other != column).collect();
    let mut subjects = Vec::new();
    if length == 2 && column < length {
        let both = [kept[0], column];
        subjects.push(subject(&View::of(&listing.body, &both), space("set", &both), &system)?);
    }
    let view = View::of(&listing.body, &kept);
    subjects.push(Subject::Region(view.region(space("real", &kept), &system)?));
    subjects
        .extend(dark.map(|rows| Subject::Points(view.points(space("dark", &kept), &System::of_inequalities(rows)))));
    subjects.push(Subject::Points(view.points(space("exact", &kept), &system)));
    Ok(subjects)
}

/// The solutions of `system` as a polyhedron, if the view hides no variable.
fn subject(view: &View, space: Space, system: &System) -> Result<Subject> {
    Ok(match view.hides_nothing() {
        true => Subject::Region(view.region(space, system)?),
        false => Subject::Points(view.points(space, system)),
    })
}
