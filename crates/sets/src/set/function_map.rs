//! A single-valued map with each output written as an expression, in few cases.
//!
//! The only point of an input is its least, so the formulas come from the lexicographic minimum.
//! Those of a [layout](super::layout_formulas) are found directly. A case then joins another whose formulas give the same values on it.

use super::layout_formulas::layout_formulas;
use super::{Conjunct, Extreme, Function, FunctionPiece, Relation, Space, Union, coalesce, subtract};
use crate::budget;
use crate::error::Result;
use crate::solve::System;
use crate::solve::digits::linear;
use crate::sorting::Sorting;

/// A map, and its formulas. Cheap enough to clone.
#[derive(Clone, Debug)]
pub struct FunctionMap {
    map: Union,
    parts: Vec<(Space, Vec<Case>)>,
}

/// One formula for each output, and the inputs that they serve. The cases of a space do not overlap.
#[derive(Clone, Debug)]
pub struct Case {
    /// In normal form, not empty, and without existentials.
    pub domain: Vec<Conjunct>,
    /// Its own domain has only the floors of the values, and no constraint.
    pub formulas: FunctionPiece,
}

impl FunctionMap {
    /// `map` has to be single-valued.
    pub fn new(map: &Union) -> Result<FunctionMap> {
        let mut parts = Vec::new();
        for part in map.parts() {
            parts.push((part.space().clone(), Case::all_of(part)?));
        }
        parts.retain(|(_, cases)| !cases.is_empty());
        Ok(FunctionMap { map: map.clone(), parts })
    }

    pub fn map(&self) -> &Union {
        &self.map
    }

    /// The cases in each space of the map.
    pub fn parts(&self) -> &[(Space, Vec<Case>)] {
        &self.parts
    }
}

impl Case {
    /// The cases of `part`, which has to be single-valued.
    pub fn all_of(part: &Relation) -> Result<Vec<Case>> {
        // Where disjuncts overlap they agree, so each is solved alone, and the overlaps go at the end.
        let mut cases = Vec::new();
        // A lone disjunct stays as written: the normal form would rewrite the `floor` and `mod` terms of a memory
        // layout, from which the formulas can be read off.
        let sets = if part.disjuncts().len() > 1 { coalesce(part.disjuncts())? } else { part.disjuncts().to_vec() };
        for set in sets {
            if let Some(case) = Case::of_layout(&set, part.outputs().start)? {
                cases.push(case);
                continue;
            }
            let pieces = Function::optimum(std::slice::from_ref(&set), part.outputs(), Extreme::Least)?.into_pieces();
            let is_whole = pieces.len() == 1;
            for mut piece in pieces {
                if is_whole && let Some(shadow) = plainer_domain(&set, &piece.domain)? {
                    piece = piece.on(&shadow);
                }
                let formulas = piece.plainest_formulas()?;
                cases.push(Case { domain: Vec::from_iter(piece.domain.simplified()), formulas });
            }
        }
        cases.order_by_cached_key(|case| case.formulas.length());
        for index in (0..cases.len()).rev() {
            for other in (0..cases.len()).filter(|&other| other != index) {
                budget::check()?;
                if cases[index].is_served_by(&cases[other].formulas)? {
                    let mut domain = cases.remove(index).domain;
                    cases[other - usize::from(other > index)].domain.append(&mut domain);
                    break;
                }
            }
        }
        let mut taken = Vec::new();
        for case in &mut cases {
            case.domain = coalesce(&subtract(&coalesce(&case.domain)?, &taken)?)?;
            taken.extend_from_slice(&case.domain);
        }
        cases.retain(|case| !case.domain.is_empty());
        cases.order_by(|a, b| super::reading_order(&a.domain[0], &b.domain[0]));
        Ok(cases)
    }

    /// The dimensions of `set` from `inputs` on as a function of the others, if that is a layout. The set need not be known
    /// to be single-valued. The domain is simplified, but not in normal form.
    pub fn of_layout(set: &Conjunct, inputs: usize) -> Result<Option<Case>> {
        let Some(FunctionPiece { domain, values }) = layout_formulas(set, inputs)? else { return Ok(None) };
        let formulas = FunctionPiece { domain: domain.with_system(System::default()), values };
        let Some(domain) = domain.simplified() else { return Ok(None) };
        let is_plain = domain.floors().is_empty() || linear::has_many_bits(set);
        // Gaps read best in the digits of the formulas.
        let shadow = if is_plain { None } else { plainer_domain(set, &domain)?.filter(|it| it.floors().is_empty()) };
        Ok(Some(Case { domain: vec![shadow.unwrap_or(domain)], formulas }))
    }

    /// Whether `formulas` give this case's values throughout its domain.
    fn is_served_by(&self, formulas: &FunctionPiece) -> Result<bool> {
        for set in &self.domain {
            if set.witness().is_some_and(|point| self.formulas.at(point) != formulas.at(point)) {
                return Ok(false);
            }
            let own = self.formulas.on(set);
            let other = formulas.on(&own.domain);
            for gap in own.values.iter().zip(&other.values).map(|(own, other)| own - other) {
                for side in [&gap - 1, gap.complement()] {
                    let mut differing = other.domain.clone();
                    differing.add_inequality(side);
                    if !differing.is_empty()? {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }
}

/// The projection of a function's `graph`, if it says in plain bounds what its `domain` says in floors.
fn plainer_domain(graph: &Conjunct, domain: &Conjunct) -> Result<Option<Conjunct>> {
    let shadow = graph.project_out(domain.dims()..graph.dims()).with_fewest_existentials()?;
    Ok(shadow.filter(|shadow| shadow.existentials() == 0 && shadow.length() <= domain.length()))
}
