//! Where the lattice of a scene stands on the page.

use super::boundary::Vector;
use super::scene::{Scene, Spot};
use super::shapes::{LETTER, LONGEST_SIDE, Position};

/// From one lattice point to the next, unless the plot is large. Strips always have so much room.
const WIDEST_PITCH: f64 = 36.0;
/// The same where a polygon lies between the points.
const PITCH_FOR_REGIONS: f64 = 144.0;
/// Between the axes and the outermost points. The names of constraints stand there.
pub const MARGIN: f64 = 32.0;

pub struct Frame {
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
    pub pitch: f64,
    strips: usize,
}

impl Frame {
    pub fn around(scene: &Scene) -> Frame {
        let Scene { x, y, strips, .. } = scene;
        let count = x.count.max(y.count).max(1) as f64;
        let roomy = if scene.has_regions() { (0.6 * LONGEST_SIDE / count).min(PITCH_FOR_REGIONS) } else { 0.0 };
        let pitch = (LONGEST_SIDE / count).min(WIDEST_PITCH).max(roomy);
        let left = 16.0 + LETTER * strips.iter().map(String::len).fold(y.label_width(), usize::max) as f64;
        let mut frame = Frame { left, right: 0.0, top: 40.0, bottom: 0.0, pitch, strips: strips.len() };
        let (right, top) = frame.at((x.count.saturating_sub(1), scene.rows().saturating_sub(1)));
        frame.right = right + MARGIN + 6.0;
        frame.bottom = frame.top + 0.8 * MARGIN - top;
        frame
    }

    pub fn at(&self, (column, row): Spot) -> Position {
        let height = WIDEST_PITCH * row.min(self.strips) as f64 + self.pitch * row.saturating_sub(self.strips) as f64;
        (self.left + MARGIN + self.pitch * column as f64, self.bottom - MARGIN - height)
    }

    /// The position of a point of the plane, which need not lie on the lattice.
    pub fn in_plane(&self, [across, up, _]: Vector) -> Position {
        let (x, y) = self.at((0, self.strips));
        (x + self.pitch * across, y - self.pitch * up)
    }

    /// 1 for a small plot, and less for a large one.
    pub fn scale(&self) -> f64 {
        (self.pitch / WIDEST_PITCH).min(1.0)
    }

    /// The radius of a point's mark.
    pub fn radius(&self) -> f64 {
        (4.0 * self.scale().sqrt()).min(0.24 * self.pitch).max(0.6)
    }
}
