//! Answers that may not exist, with errors that show why.

use zpoly_notation::print::function::write_function;
use zpoly_notation::write_union;
use zpoly_sets::closure::{Closure, transitive_closure};
use zpoly_sets::count::Decided;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::set::{FunctionMap, Union};

/// The answer, or an error that names the piece that has none.
pub fn exact<T>(outcome: Decided<T>) -> Result<T> {
    outcome.map_err(|undecided| {
        let mut piece = String::new();
        write_function(&mut piece, &undecided);
        let help = "bound its variables and fix its parameters, as in `Q * S` or `substitute(Q, \"n\", 8)`";
        Error::unbounded(format!("there is no exact answer on {piece}, which is neither affine nor finite"))
            .with_help(help)
    })
}

/// The map with each output as an expression, or an error that shows an element with two images.
pub fn function(map: &Union) -> Result<FunctionMap> {
    if map.is_single_valued()? {
        return FunctionMap::new(map);
    }
    let mut pairs = String::new();
    write_union(&mut pairs, &map.two_images()?.normal_form()?);
    Err(Error::invalid(format!("the map is no function, because one element has two images: {pairs}"))
        .with_help("`lexmin` or `lexmax` picks one image for each element"))
}

/// The transitive closure, with the identity on the domain and the range.
pub fn reflexive_closure(map: &Union) -> Result<Closure> {
    let Closure { map: paths, is_exact } = transitive_closure(map)?;
    Ok(Closure { map: paths.union(&map.domain().union(&map.range()).identity()).coalesce()?, is_exact })
}
