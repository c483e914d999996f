//! Writes a map whose outputs are expressions, as isl writes a piecewise quasi-affine function.

use super::atoms::Atoms;
use super::dialect::{Dialect, Speller};
use super::names::Names;
use super::{Clause, write_parameters, write_separated, write_space};
use crate::set::{Case, FunctionMap, Name, Space};

pub fn write_function_map(out: &mut String, function: &FunctionMap) {
    let params = function.map().params();
    write_parameters(out, params);
    out.push_str("{ ");
    let cases = function.parts().iter().flat_map(|(space, cases)| cases.iter().map(move |case| (space, case)));
    write_separated(out, "; ", cases, |out, (space, case)| write_case(out, params, space, case));
    out.push_str(" }");
}

fn write_case(out: &mut String, params: &[Name], space: &Space, Case { domain, formulas }: &Case) {
    let Some((input, output)) = space.ends() else { return };
    let inputs = Space::set(input.clone());
    let names = Names::new(params, &inputs);
    write_space(out, &inputs, &mut |out, position, _| out.push_str(names.get(params.len() + position)));
    out.push_str(" -> ");
    let mut atoms = Atoms::new(names.dims(), formulas.domain.floors(), 0);
    write_space(out, &Space::set(output.clone()), &mut |out, position, _| {
        let value = atoms.shortened(&formulas.values[position]);
        let speller = Speller { names: &names, atoms: &atoms, dialect: Dialect::Readable };
        out.extend(["(", &speller.sum(&value), ")"]);
    });
    Clause { definitions: Vec::new(), disjuncts: domain.iter().collect() }.write_condition(out, &names);
}
