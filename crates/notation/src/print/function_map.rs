//! Writes a map whose outputs are expressions, as isl writes a piecewise quasi-affine function.

use zpoly_sets::set::{Case, FunctionMap, Name, Space};

use super::atoms::Atoms;
use super::dialect::{Dialect, Speller};
use super::function::write_domain;
use super::names::Names;
use super::sink::{Sign, Sink};
use super::{write_literal, write_space, write_variables};

pub fn write_function_map(out: &mut impl Sink, function: &FunctionMap) {
    let params = function.map().params();
    let cases = function.parts().iter().flat_map(|(space, cases)| cases.iter().map(move |case| (space, case)));
    write_literal(out, params, cases, |out, (space, case)| write_case(out, params, space, case));
}

fn write_case(out: &mut impl Sink, params: &[Name], space: &Space, Case { domain, formulas }: &Case) {
    let Some((input, output)) = space.ends() else { return };
    let inputs = Space::set(input.clone());
    let names = Names::new(params, &inputs);
    write_variables(out, &inputs, &names);
    out.sign(Sign::Arrow);
    let mut atoms = Atoms::new(names.dims(), formulas.domain.floors(), 0);
    write_space(out, &Space::set(output.clone()), &mut |out, position, _| {
        let value = atoms.shortened(&formulas.values[position]);
        let speller = Speller { names: &names, atoms: &atoms, dialect: Dialect::Readable };
        speller.write_in_parentheses(out, &value);
    });
    write_domain(out, domain, &names);
}
