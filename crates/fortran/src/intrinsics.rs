//! Fortran's intrinsic functions: how they read their arguments, and the keywords of those.

use zpoly_sets::error::{Error, Result};

use super::syntax::{Argument, Expr, Kind};

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    /// Pairs the elements of its arguments by position, or takes only scalars.
    Elemental,
    /// Reads no element.
    Inquiry,
    /// Reads a whole array, or all along the dimension `dim`.
    Reduction,
    /// Makes an array from the elements of others, by a rule on their positions.
    Rearrangement,
    /// Gives an array whose shape or order is not affine, even for scalars.
    Irregular,
}

const CLASSES: [(Class, &str); 5] = [
    (
        Class::Elemental,
        "abs achar acos acosd acosh adjustl adjustr aimag aint alog alog10 amax0 amax1 amin0 amin1 amod anint asin \
         asind asinh atan atan2 atan2d atand atanh bessel_j0 bessel_j1 bessel_y0 bessel_y1 bge bgt ble blt btest cabs \
         ccos ceiling cexp char clog cmplx conjg cos cosd cosh csin csqrt dabs dacos dasin datan datan2 dble dcmplx \
         dconjg dcos dcosh ddim dexp dfloat dim dimag dint dlog dlog10 dmax1 dmin1 dmod dnint dprod dshiftl dshiftr \
         dsign dsin dsinh dsqrt dtan dtanh erf erfc erfc_scaled exp exponent float floor fraction gamma hypot iabs \
         iachar iand ibclr ibits ibset ichar idim idint idnint ieor ifix index int ior ishft ishftc isign isnan leadz \
         len_trim lge lgt lle llt log log10 log_gamma logical maskl maskr max max0 max1 merge merge_bits min min0 \
         min1 mod modulo nearest nint not out_of_range popcnt poppar real repeat rrspacing scale scan set_exponent \
         shifta shiftl shiftr sign sin sind sinh sngl spacing sqrt tan tand tanh trailz trim verify",
    ),
    (
        Class::Inquiry,
        "allocated associated bit_size digits epsilon huge is_contiguous kind lbound len maxexponent minexponent \
         precision present radix range rank shape size storage_size tiny ubound",
    ),
    (
        Class::Reduction,
        "all any count dot_product findloc iall iany iparity maxloc maxval minloc minval norm2 parity product sum",
    ),
    (Class::Rearrangement, "cshift eoshift matmul reshape spread transpose"),
    (Class::Irregular, "coshape lcobound pack reduce this_image transfer ucobound unpack"),
];

/// The class of the intrinsic with this name in lower case, if it is one.
pub fn class(function: &str) -> Option<Class> {
    CLASSES.iter().find(|(_, names)| names.split(' ').any(|name| name == function)).map(|&(class, _)| class)
}

/// The keywords of a function whose arguments have to be told apart, in their order.
pub fn keywords(function: &str) -> &'static [&'static str] {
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
        "maxloc" | "minloc" => &["array", "dim", "mask", "kind", "back"],
        "findloc" => &["array", "value", "dim", "mask", "kind", "back"],
        "cshift" => &["array", "shift", "dim"],
        "eoshift" => &["array", "shift", "boundary", "dim"],
        "matmul" => &["matrix_a", "matrix_b"],
        "reshape" => &["source", "shape", "pad", "order"],
        "spread" => &["source", "dim", "ncopies"],
        "transpose" => &["matrix"],
        _ => &["array", "dim", "mask"],
    }
}

/// The arguments of a call, whether they are given by position or by keyword.
pub struct Arguments<'a> {
    call: &'a Expr<'a>,
    keywords: Vec<&'static str>,
    values: Vec<Option<&'a Expr<'a>>>,
}

impl<'a> Arguments<'a> {
    pub fn new(call: &'a Expr<'a>, keywords: &[&'static str]) -> Result<Arguments<'a>> {
        let mut arguments = Arguments { call, keywords: keywords.into(), values: vec![None; keywords.len()] };
        let Kind::Apply(_, list) = &call.kind else { return Ok(arguments) };
        for (position, argument) in list.iter().enumerate() {
            let (place, value) = match argument {
                Argument::Single(value) if position < keywords.len() => (position, value),
                Argument::Single(_) => return Err(arguments.mistake("has too many arguments")),
                Argument::Keyword(keyword, value) => {
                    let place = keywords.iter().position(|known| known.eq_ignore_ascii_case(keyword));
                    (place.ok_or_else(|| arguments.mistake(&format!("has no argument `{keyword}`")))?, value)
                }
                Argument::Triplet(_) => return Err(arguments.mistake("has a range for an argument")),
            };
            if arguments.values[place].replace(value).is_some() {
                return Err(arguments.mistake(&format!("gives `{}` twice", keywords[place])));
            }
        }
        Ok(arguments)
    }

    pub fn required(&self, place: usize) -> Result<&'a Expr<'a>> {
        self.values[place].ok_or_else(|| self.mistake(&format!("lacks `{}`", self.keywords[place])))
    }

    pub fn optional(&self, keyword: &str) -> Option<&'a Expr<'a>> {
        self.values[self.keywords.iter().position(|known| *known == keyword)?]
    }

    fn mistake(&self, cause: &str) -> Error {
        let function = self.call.name().unwrap_or_default().to_lowercase();
        Error::invalid(format!("`{}` {cause}", self.call.text))
            .with_help(format!("it takes `{function}({})`", self.keywords.join(", ")))
    }
}
