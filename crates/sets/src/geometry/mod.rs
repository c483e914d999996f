//! Sets as shapes: their hulls, their rational points, and the forms that are non-negative on them.

pub mod farkas;
pub mod hull;
pub mod lift;
pub mod rational;
