//! A disjunction of conjuncts, with what all of them share written once.

use zpoly_sets::error::Result;
use zpoly_sets::set::Conjunct;

use super::chains::{Chain, Numbers, chains, joined};
use crate::print::names::Names;

/// `a and (b or c)`; `None` if it always holds. There is at least one disjunct.
pub fn condition(disjuncts: &[Conjunct], names: &Names, numbers: Numbers) -> Result<Option<String>> {
    let mut cases = disjuncts.iter().map(|set| chains(set, names, numbers)).collect::<Result<Vec<_>>>()?;
    let mut shared = Vec::new();
    if let [first, _, ..] = &cases[..] {
        let is_shared = |chain: &&Chain| !chain.is_quantified && cases.iter().all(|case| case.contains(chain));
        shared = first.iter().filter(is_shared).cloned().collect();
        cases.iter_mut().for_each(|case| case.retain(|chain| !shared.contains(chain)));
    }
    let mut operands = conjunction(shared, 0, names)?;
    if !cases.iter().any(Vec::is_empty) {
        let cases = cases.into_iter().zip(disjuncts).map(|(case, set)| conjunction(case, set.existentials(), names));
        let mut cases = cases.collect::<Result<Vec<_>>>()?;
        if cases.len() == 1 {
            operands.append(&mut cases[0]);
        } else {
            let case = |case: &Vec<String>| parenthesised_if(case.len() > 1, case.join(" and "));
            let disjunction = cases.iter().map(case).collect::<Vec<_>>().join(" or ");
            operands.push(parenthesised_if(!operands.is_empty(), disjunction));
        }
    }
    Ok((!operands.is_empty()).then(|| operands.join(" and ")))
}

/// The operands of `and`, of which the last may be an `exists`.
pub fn conjunction(chains: Vec<Chain>, existentials: usize, names: &Names) -> Result<Vec<String>> {
    let (quantified, plain): (Vec<_>, Vec<_>) = joined(chains)?.into_iter().partition(|chain| chain.is_quantified);
    let mut operands: Vec<String> = plain.iter().map(Chain::text).collect();
    if !quantified.is_empty() {
        let variables: Vec<_> = (0..existentials).map(|index| names.existential(index)).collect();
        let body: Vec<_> = quantified.iter().map(Chain::text).collect();
        operands.push(format!("exists ({} : {})", variables.join(", "), body.join(" and ")));
    }
    Ok(operands)
}

fn parenthesised_if(is_needed: bool, text: String) -> String {
    if is_needed { format!("({text})") } else { text }
}
