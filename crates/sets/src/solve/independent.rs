//! Unknowns that no constraint links, such as those of the rows and of the columns in a convolution.

use super::{Conjunct, System};
use crate::num::Row;
use crate::sorting::Sorting;

impl System {
    /// The unknowns that a chain of rows links to one of `group`, with those, in rising order.
    pub fn linked_to(&self, mut group: Vec<usize>, is_unknown: &dyn Fn(usize) -> bool) -> Vec<usize> {
        let mut next = 0;
        while let Some(&unknown) = group.get(next) {
            for column in self.rows().filter(|row| row.uses(unknown)).flat_map(Row::columns) {
                if is_unknown(column) && !group.contains(&column) {
                    group.push(column);
                }
            }
            next += 1;
        }
        group.put_in_order();
        group
    }
}

impl Conjunct {
    /// One conjunct for each group of linked unknowns, unless fewer than two groups have several unknowns.
    /// Each has the constraints of its group, and 0 for the other outputs. A point of this set is a point of
    /// each, with their outputs added up.
    pub fn independent_problems(&self, outputs: usize) -> Option<Vec<Conjunct>> {
        let outputs = self.dims - outputs..self.dims;
        let is_unknown = self.dependent_columns(outputs.clone());
        let (system, mut groups) = (self.flattened(), Vec::<Vec<usize>>::new());
        for unknown in (0..self.width()).filter(|&column| is_unknown[column]) {
            if !groups.iter().any(|group| group.contains(&unknown)) {
                groups.push(system.linked_to(vec![unknown], &|column| is_unknown[column]));
            }
        }
        if groups.iter().filter(|group| group.len() > 1).count() < 2 {
            return None;
        }
        let problem = |group: &Vec<usize>| {
            let is_own = |row: &&Row| row.columns().all(|column| !is_unknown[column] || group.contains(&column));
            let own = |rows: &[Row]| rows.iter().filter(is_own).cloned().collect();
            let mut system = System { equalities: own(self.equalities()), inequalities: own(self.inequalities()) };
            system.equalities.extend(outputs.clone().filter(|output| !group.contains(output)).map(Row::var));
            Conjunct { existentials: self.existentials, ..self.with_system(system) }
        };
        Some(groups.iter().map(problem).collect())
    }
}
