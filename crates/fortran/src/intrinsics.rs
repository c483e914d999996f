//! Fortran's intrinsic functions: how they read their arguments, and the keywords of those.

use zpoly_sets::error::{Error, Result};

use super::syntax::{Argument, Expr};

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    /// Pairs the elements of its arguments by position.
    Elemental,
    /// Reads no element.
    Inquiry,
    /// Gives a scalar, unless `dim` picks one dimension of several.
    Reduction,
    /// Gives an array even for scalars.
    Expansion,
}

const CLASSES: [(Class, &str); 4] = [
    (
        Class::Elemental,
        "abs achar acos acosh adjustl adjustr aimag aint alog alog10 amax1 amin1 amod anint asin asinh atan atan2 \
         atanh bessel_j0 bessel_j1 bessel_y0 bessel_y1 bge bgt ble blt btest ceiling char cmplx conjg cos cosh dabs \
         datan datan2 dble dcmplx dconjg dcos dexp dim dlog dmax1 dmin1 dprod dshiftl dshiftr dsign dsin dsqrt erf \
         erfc erfc_scaled exp exponent float floor fraction gamma hypot iabs iachar iand ibclr ibits ibset ichar ieor \
         ifix index int ior ishft ishftc isign isnan leadz len_trim lge lgt lle llt log log10 log_gamma logical maskl \
         maskr max max0 merge merge_bits min min0 mod modulo nearest nint not popcnt poppar real rrspacing scale scan \
         set_exponent shifta shiftl shiftr sign sin sinh sngl spacing sqrt tan tanh trailz verify",
    ),
    (
        Class::Inquiry,
        "allocated associated bit_size digits epsilon huge is_contiguous kind lbound len maxexponent minexponent \
         precision present radix range rank shape size storage_size tiny ubound",
    ),
    (Class::Reduction, "all any count dot_product iall iany iparity maxval minval norm2 parity product sum"),
    (Class::Expansion, "spread transfer"),
];

/// The class of the intrinsic with this name in lower case, if it is one.
pub fn class(function: &str) -> Option<Class> {
    CLASSES.iter().find(|(_, names)| names.split(' ').any(|name| name == function)).map(|&(class, _)| class)
}

/// The keywords of a function whose arguments have to be told apart, in their order.
fn keywords(function: &str) -> &'static [&'static str] {
    match function {
        "size" | "lbound" | "ubound" => &["array", "dim", "kind"],
        "shape" => &["source", "kind"],
        "abs" => &["a"],
        "int" => &["a", "kind"],
        "mod" | "modulo" => &["a", "p"],
        "all" | "any" | "parity" => &["mask", "dim"],
        "count" => &["mask", "dim", "kind"],
        "norm2" => &["x", "dim"],
        "dot_product" => &["vector_a", "vector_b"],
        _ => &["array", "dim", "mask"],
    }
}

/// The first two arguments of `call`, whether they are given by position or by keyword. The first
/// one is never optional, and a third changes neither a bound nor a shape.
pub fn leading_arguments<'a>(
    call: &Expr,
    function: &str,
    arguments: &'a [Argument<'a>],
) -> Result<(&'a Expr<'a>, Option<&'a Expr<'a>>)> {
    let keywords = keywords(function);
    let mistake = |cause: String| {
        Error::invalid(format!("`{}` {cause}", call.text))
            .with_help(format!("it takes `{function}({})`", keywords.join(", ")))
    };
    let mut places = [None; 3];
    for (position, argument) in arguments.iter().enumerate() {
        let (place, value) = match argument {
            Argument::Single(value) if position < keywords.len() => (position, value),
            Argument::Single(_) => return Err(mistake("has too many arguments".into())),
            Argument::Keyword(keyword, value) => {
                let place = keywords.iter().position(|known| known.eq_ignore_ascii_case(keyword));
                (place.ok_or_else(|| mistake(format!("has no argument `{keyword}`")))?, value)
            }
            Argument::Triplet(_) => return Err(mistake("has a range for an argument".into())),
        };
        if places[place].replace(value).is_some() {
            return Err(mistake(format!("gives `{}` twice", keywords[place])));
        }
    }
    Ok((places[0].ok_or_else(|| mistake(format!("lacks `{}`", keywords[0])))?, places[1]))
}
