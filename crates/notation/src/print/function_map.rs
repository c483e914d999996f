//! Writes a map whose outputs are expressions, as isl writes a piecewise quasi-affine function.

use zpoly_sets::set::{Case, FunctionMap, Name, Space};

use super::atoms::{Atoms, XorAs};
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
    let (atoms, values) = Atoms::of_formulas(&formulas.domain, &formulas.values, domain, XorAs::Parities);
    let speller = Speller { names: &names, atoms: &atoms, dialect: Dialect::Readable };
    write_space(out, &Space::set(output.clone()), &mut |out, position, _| {
        speller.write_in_parentheses(out, &values[position]);
    });
    write_domain(out, domain, &names);
}
