//! zpoly: exact integer sets and relations.

mod budget;
mod error;
mod notation;
mod num;
mod parallel;
mod set;
mod solve;
