mod reports;
mod simulation;

use super::read_assignment;
use crate::analysis::sections::Verdict;

fn judge(text: &str) -> crate::error::Result<Verdict> {
    read_assignment(text)?.judge()
}
