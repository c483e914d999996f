//! A disjunction of conjuncts, with what all of them share written once.

use zpoly_sets::error::Result;
use zpoly_sets::set::Conjunct;

use super::chains::{Chain, Numbers, chains, joined};
use crate::print::names::Names;
use crate::print::phrase::Phrase;
use crate::print::sink::{Group, Role, Sign, Sink, join};

/// `a and (b or c)`; `None` if it always holds. There is at least one disjunct.
pub fn condition(disjuncts: &[Conjunct], names: &Names, numbers: Numbers) -> Result<Option<String>> {
    Ok(phrase(disjuncts, names, numbers)?.map(Phrase::into_text))
}

/// The [`condition`] with its structure.
pub(super) fn phrase(disjuncts: &[Conjunct], names: &Names, numbers: Numbers) -> Result<Option<Phrase>> {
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
            let case = |case: &Vec<Phrase>| parenthesised_if(case.len() > 1, Phrase::joined(Sign::And, case));
            let disjunction = Phrase::joined(Sign::Or, &cases.iter().map(case).collect::<Vec<_>>());
            operands.push(parenthesised_if(!operands.is_empty(), disjunction));
        }
    }
    Ok((!operands.is_empty()).then(|| Phrase::joined(Sign::And, &operands)))
}

/// The operands of `and`, of which the last may be an `exists`.
pub fn conjunction(chains: Vec<Chain>, existentials: usize, names: &Names) -> Result<Vec<Phrase>> {
    let (quantified, plain): (Vec<_>, Vec<_>) = joined(chains)?.into_iter().partition(|chain| chain.is_quantified);
    let mut operands: Vec<Phrase> = plain.iter().map(Chain::phrase).collect();
    if !quantified.is_empty() {
        operands.push(Phrase::of(|out| {
            out.put(Role::Word, "exists ");
            out.open(Group::Parentheses);
            join(out, Sign::Comma, 0..existentials, |out, index| out.put(Role::Variable, &names.existential(index)));
            out.sign(Sign::SuchThat);
            join(out, Sign::And, &quantified, |out, chain| out.append(&chain.phrase()));
            out.close(Group::Parentheses);
        }));
    }
    Ok(operands)
}

fn parenthesised_if(is_needed: bool, phrase: Phrase) -> Phrase {
    if is_needed { phrase.enclosed(Group::Parentheses) } else { phrase }
}
