//! The loops that a flat schedule implies.
//!
//! A position of the time that is constant for each statement of a group splits the group into a
//! sequence. Any other position is a loop around the group.

use std::collections::BTreeMap;

use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::num::Row;
use zpoly_sets::set::{Relation, Union};

use super::{Band, Branch, Member, Node, padded};
use crate::forms::{affine_form, coordinate, form_of_pieces, function, whole_spaces};

/// A tree that runs some instances in the order of their times.
pub struct Recovered {
    pub root: Node,
    /// For each loop, before those inside it, its position in those times.
    pub positions: Vec<usize>,
}

impl Recovered {
    /// `times` need not be restricted to `domain`, and has the same parameters.
    pub fn of(domain: &Union, times: &Union) -> Result<Recovered> {
        let mut recovery = Recovery { domain, positions: Vec::new() };
        let root = recovery.node(&padded(times), 0)?;
        Ok(Recovered { root, positions: recovery.positions })
    }
}

struct Recovery<'a> {
    domain: &'a Union,
    positions: Vec<usize>,
}

impl Recovery<'_> {
    /// The tree for `times` from `position` on.
    fn node(&mut self, times: &Union, position: usize) -> Result<Node> {
        budget::check()?;
        if times.parts().first().is_none_or(|part| position == part.outputs().len()) {
            return Ok(Node::Leaf);
        }
        let forms = times.parts().iter().map(|part| self.form(&times.with_parts([part.clone()]), position));
        let forms: Vec<Option<Row>> = forms.collect::<Result<_>>()?;
        if !forms.iter().all(|form| form.as_ref().is_some_and(Row::is_constant)) {
            self.positions.push(position);
            let band = Band::of(vec![member(times, &forms, position)]);
            return Ok(Node::Band(band, Box::new(self.node(times, position + 1)?)));
        }
        let mut by_constant = BTreeMap::<_, Vec<_>>::new();
        for (part, form) in times.parts().iter().zip(forms.iter().flatten()) {
            by_constant.entry(form.offset()).or_default().push(part.clone());
        }
        let mut branches = Vec::new();
        for times in by_constant.into_values().map(|parts| times.with_parts(parts)) {
            branches.push(Branch { filter: whole_spaces(&times.domain()), child: self.node(&times, position + 1)? });
        }
        Ok(if branches.len() == 1 { branches.remove(0).child } else { Node::Sequence(branches) })
    }

    /// The affine form that gives one statement's `times` at this position, if there is one.
    fn form(&self, times: &Union, position: usize) -> Result<Option<Row>> {
        let Some(part) = times.parts().first() else { return Ok(None) };
        match affine_form(part, position) {
            None if part.disjuncts().len() > 1 => match times.intersect_domain(self.domain)?.parts() {
                [running] => form_of_pieces(running, position),
                _ => Ok(None),
            },
            form => Ok(form),
        }
    }
}

/// The loop at this position. A statement whose pieces agree on a form gets that form without pieces.
fn member(times: &Union, forms: &[Option<Row>], position: usize) -> Member {
    let function_of = |(part, form): (&Relation, &Option<Row>)| match form.as_ref().zip(part.space().input()) {
        Some((form, statement)) if part.disjuncts().len() > 1 => {
            vec![function(part.params().len(), statement, |_| form.clone())]
        }
        _ => coordinate(&times.with_parts([part.clone()]), position).parts().to_vec(),
    };
    Member { schedule: times.with_parts(times.parts().iter().zip(forms).flat_map(function_of)), coincident: false }
}
