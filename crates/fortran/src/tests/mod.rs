mod reports;
mod simulation;

use super::read_assignment;
use crate::sections::Verdict;

fn judge(text: &str) -> zpoly_sets::error::Result<Verdict> {
    read_assignment(text)?.judge()
}
