//! Unknowns that no constraint links, such as those of the rows and of the columns in a convolution.

use super::{Conjunct, System};
use crate::digraph::Digraph;
use crate::num::Row;

impl Conjunct {
    /// One conjunct for each group of linked unknowns, unless fewer than two groups have several unknowns.
    /// Each has the constraints of its group, and 0 for the other outputs. A point of this set is a point of
    /// each, with their outputs added up.
    pub fn independent_problems(&self, outputs: usize) -> Option<Vec<Conjunct>> {
        let outputs = self.dims - outputs..self.dims;
        let is_unknown = self.dependent_columns(outputs.clone());
        let unknowns = |row: &Row| Vec::from_iter(row.columns().filter(|&column| is_unknown[column]));
        let mut links = Vec::new();
        for row in self.flattened().rows() {
            links.extend(unknowns(row).windows(2).flat_map(|pair| [(pair[0], pair[1]), (pair[1], pair[0])]));
        }
        let mut groups = Digraph::new(self.width(), links).components();
        groups.retain(|group| is_unknown[group[0]]);
        if groups.iter().filter(|group| group.len() > 1).count() < 2 {
            return None;
        }
        let problem = |group: &Vec<usize>| {
            let own = |rows: &[Row]| {
                rows.iter().filter(|row| unknowns(row).iter().all(|unknown| group.contains(unknown))).cloned().collect()
            };
            let mut system = System { equalities: own(self.equalities()), inequalities: own(self.inequalities()) };
            system.equalities.extend(outputs.clone().filter(|output| !group.contains(output)).map(Row::var));
            Conjunct { existentials: self.existentials, ..self.with_system(system) }
        };
        Some(groups.iter().map(problem).collect())
    }
}
