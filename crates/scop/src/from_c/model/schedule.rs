//! The order of a region as written: its schedule tree, and the last value of each counter.

use zpoly_loops::forms::function;
use zpoly_loops::tree::{Band, Branch, Member, Node, time};
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Params, Relation, Space, Tuple, Union, is_subset};

use super::draft::{Draft, Item, selected};
use crate::from_c::types::VariableId;

/// Builds the tree: a band of one member for each loop, and a sequence where several items follow each other.
pub struct TreeBuilder<'a> {
    pub draft: &'a Draft<'a>,
    pub params: &'a Params,
    /// One for each statement.
    pub tuples: &'a [Tuple],
    /// The loops that have got a band, in the order of the text.
    pub bands: Vec<usize>,
}

impl TreeBuilder<'_> {
    pub fn node(&mut self, items: &[Item]) -> Node {
        match items {
            [] | [Item::Statement(_)] => Node::Leaf,
            [Item::Loop(number, body)] => {
                self.bands.push(*number);
                let band = Band::of(vec![self.member(*number, body)]);
                Node::Band(band, Box::new(self.node(body)))
            }
            _ => {
                let branch = |item: &[Item]| Branch { filter: self.filter(item), child: self.node(item) };
                Node::Sequence(items.chunks(1).map(branch).collect())
            }
        }
    }

    /// All instances of the statements in `items`.
    pub fn filter(&self, items: &[Item]) -> Union {
        let all = |tuple: Tuple| Relation::universe(Space::set(tuple), self.params.len());
        Union::new(self.params.clone(), self.statements(items).into_iter().map(all).collect())
    }

    fn statements(&self, items: &[Item]) -> Vec<Tuple> {
        let inside = |item: &Item| match item {
            Item::Statement(number) => vec![self.tuples[*number].clone()],
            Item::Loop(_, body) => self.statements(body),
        };
        items.iter().flat_map(inside).collect()
    }

    fn member(&self, number: usize, body: &[Item]) -> Member {
        let (around, params) = (&self.draft.loops[number], self.params.len());
        let counter = forwards(params + around.outer.len(), &around.step);
        let time_of = |statement: Tuple| function(params, &statement, |_| counter.clone());
        let parts = self.statements(body).into_iter().map(time_of).collect();
        Member { schedule: Union::new(self.params.clone(), parts), coincident: false }
    }
}

/// The counter in `column`, negated if it counts down, so that it grows with time.
fn forwards(column: usize, step: &Int) -> Row {
    if step.is_negative() { -Row::var(column) } else { Row::var(column) }
}

impl Draft<'_> {
    /// The set `{ [value] }` of what the last loop over `counter` leaves in it. `kept` are the columns of `params`.
    pub fn final_value(&self, counter: VariableId, params: &Params, kept: &[usize]) -> Result<Union> {
        // Each exit from a loop gets a time, in which loops are ordered by their tokens, and then its value.
        let first = self.parameters.len();
        let length = 2 * (self.dims - first);
        let columns: Vec<usize> = kept.iter().copied().chain(self.dims..=self.dims + length).collect();
        // From the last nest backwards. One that runs only for parameters for which a later one does is left out.
        let (mut timed, mut later, mut own, mut nest) = (Vec::new(), Vec::new(), Vec::new(), None);
        for (number, around) in self.loops.iter().enumerate().rev().filter(|(_, around)| around.counter == counter) {
            let outermost = around.outer.first().copied().unwrap_or(number);
            if nest.replace(outermost) != Some(outermost) {
                later.append(&mut own);
            }
            let reached: Vec<_> = around.exits.iter().filter_map(|exit| selected(exit, kept)).collect();
            if is_subset(&reached, &later)? {
                continue;
            }
            own.extend(reached);
            let mut rows = Vec::new();
            for (depth, outer) in around.outer.iter().map(|&outer| &self.loops[outer]).enumerate() {
                rows.extend([Row::constant(outer.token.into()), forwards(first + depth, &outer.step)]);
            }
            rows.push(Row::constant(around.token.into()));
            rows.resize(length, Row::zero());
            rows.push(Row::var(first + around.outer.len()));
            for exit in &around.exits {
                let mut set = exit.embedded(self.dims + length + 1, |dim| dim);
                rows.iter().zip(self.dims..).for_each(|(row, column)| set.add_equality(Row::var(column) - row));
                timed.extend(selected(&set, &columns));
            }
        }
        let last = Union::new(params.clone(), vec![Relation::new(Space::set(time(length + 1)), params.len(), timed)])
            .lexmax()?;
        let value = |part: &Relation| Some(part.project_out(params.len()..params.len() + length, Space::set(time(1))));
        last.filter_map(value).coalesce()
    }
}
