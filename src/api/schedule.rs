//! Schedule trees, loop transformations and generated code.

use zpoly_loops::tree::Tree;

use super::{Error, Integer, Map, Scop, Set, Value};

/// An order of statement instances, as a tree of loop bands, sequences and filters. It is read from
/// and displayed in isl's notation.
///
/// ```
/// use zpoly::{Map, Set};
///
/// let instances: Set = "[n] -> { S[i, j] : 0 <= i, j < n }".parse()?;
/// let dependences: Map = "{ S[i, j] -> S[i + 1, j] }".parse()?;
/// let schedule = instances.schedule(&dependences, &dependences)?.tile(32)?;
/// assert!(dependences.is_respected_by(&schedule)?);
/// assert_eq!(schedule.codegen()?.matches("for (").count(), 4);
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone)]
pub struct Schedule(pub(super) Tree);

/// When each instance runs. A `&Map` from instances to times and a `&Schedule` both convert to it.
///
/// ```
/// use zpoly::{Map, Order};
///
/// let dependences: Map = "{ S[i] -> S[i + 1] }".parse()?;
/// let backwards: Map = "{ S[i] -> [-i] }".parse()?;
/// assert!(!dependences.is_respected_by(Order::Map(&backwards))?);
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub enum Order<'a> {
    /// The instances run in the lexicographic order of their images.
    Map(&'a Map),
    /// The instances in its domain run as the tree says.
    Schedule(&'a Schedule),
}

impl<'a> From<&'a Map> for Order<'a> {
    fn from(map: &'a Map) -> Order<'a> {
        Order::Map(map)
    }
}

impl<'a> From<&'a Schedule> for Order<'a> {
    fn from(schedule: &'a Schedule) -> Order<'a> {
        Order::Schedule(schedule)
    }
}

impl From<Order<'_>> for Value {
    fn from(order: Order) -> Value {
        match order {
            Order::Map(map) => map.into(),
            Order::Schedule(schedule) => schedule.into(),
        }
    }
}

impl Set {
    /// An order of these instances that runs each pair of `validity` in order and keeps the pairs of
    /// `proximity` close, in permutable and parallel loops.
    pub fn schedule(&self, validity: &Map, proximity: &Map) -> Result<Schedule, Error> {
        operate!("schedule respecting minimizing", self, validity, proximity)?.try_into()
    }
}

impl Schedule {
    /// The instances that it orders.
    pub fn domain(&self) -> Result<Set, Error> {
        operate!("domain", self)?.try_into()
    }

    /// The time of each instance. The tree's filters restrict it, but its domain does not.
    pub fn to_map(&self) -> Result<Map, Error> {
        operate!("map", self)?.try_into()
    }

    /// The names of the loops that carry none of the `dependences`.
    pub fn parallel_loops(&self, dependences: &Map) -> Result<Vec<String>, Error> {
        operate!("parallel_loops", dependences, self)?.into_vec()
    }
}

macro_rules! code {
    ($($name:ident),*) => {$(
        impl $name {
            /// Loops in C that run the instances in order. For a set that is the lexicographic order, and for
            /// a map that of the images.
            pub fn codegen(&self) -> Result<String, Error> {
                operate!("codegen", self)?.into_lines()
            }

            /// Loops that need to be right only for the values of the parameters in `context`.
            pub fn codegen_assuming(&self, context: &Set) -> Result<String, Error> {
                operate!("codegen assuming", self, context)?.into_lines()
            }
        }
    )*};
}

code!(Set, Map, Schedule, Scop);

macro_rules! shaped_code {
    ($($name:ident),*) => {$(
        impl $name {
            /// Loops shaped by `options`, a map from times to `separate[d]`, `atomic[d]`, `unroll[d]` and
            /// `separation_class[[d] -> [c]]`.
            pub fn codegen_using(&self, options: &Map, context: Option<&Set>) -> Result<String, Error> {
                match context {
                    Some(context) => operate!("codegen using assuming", self, options, context)?.into_lines(),
                    None => operate!("codegen using", self, options)?.into_lines(),
                }
            }
        }
    )*};
}

shaped_code!(Map, Schedule, Scop);

macro_rules! transformations {
    ($($name:ident: $checks:literal),*) => {$(
        /// Loop transformations. A loop is named as in `"S.i"`, `"i"`, `"S.0"` or `"0"`.
        #[doc = $checks]
        impl $name {
            /// The names of the loops, each before those inside it.
            pub fn loops(&self) -> Result<Vec<String>, Error> {
                operate!("loops", self)?.into_vec()
            }

            /// Cuts each permutable band into tiles of this size.
            pub fn tile(&self, size: impl Into<Integer>) -> Result<$name, Error> {
                operate!("tile", self, size.into())?.try_into()
            }

            /// The same with a size for each loop of a band. Loops beyond the list are not tiled.
            pub fn tile_each(&self, sizes: impl IntoIterator<Item = impl Into<Integer>>) -> Result<$name, Error> {
                operate!("tile", self, integers(sizes)?)?.try_into()
            }

            /// Tiles one loop and those perfectly nested in it, as many as there are sizes.
            pub fn tile_loop(&self, name: &str, sizes: impl IntoIterator<Item = impl Into<Integer>>) -> Result<$name, Error> {
                operate!("tile", self, name, integers(sizes)?)?.try_into()
            }

            /// Swaps two perfectly nested loops.
            pub fn interchange(&self, first: &str, second: &str) -> Result<$name, Error> {
                operate!("interchange", self, first, second)?.try_into()
            }

            /// Adds a multiple of the counter of `other` to that of the loop.
            pub fn skew(&self, name: &str, other: &str, factor: impl Into<Integer>) -> Result<$name, Error> {
                operate!("skew", self, name, other, factor.into())?.try_into()
            }

            /// Runs the statement in the loop's name, or else the whole loop, so many iterations later.
            pub fn shift(&self, name: &str, delay: impl Into<Integer>) -> Result<$name, Error> {
                operate!("shift", self, name, delay.into())?.try_into()
            }

            /// Runs the loop backwards.
            pub fn reverse(&self, name: &str) -> Result<$name, Error> {
                operate!("reverse", self, name)?.try_into()
            }

            /// Makes one loop of two that have the same depth, and likewise of the loops around them.
            pub fn fuse(&self, first: &str, second: &str) -> Result<$name, Error> {
                operate!("fuse", self, first, second)?.try_into()
            }

            /// Gives each part of the loop's body its own copy of the loop.
            pub fn distribute(&self, name: &str) -> Result<$name, Error> {
                operate!("distribute", self, name)?.try_into()
            }

            /// Replaces the loop by copies of its body. A constant has to limit their number.
            pub fn unroll(&self, name: &str) -> Result<$name, Error> {
                operate!("unroll", self, name)?.try_into()
            }

            /// Runs so many copies of the body in each iteration.
            pub fn unroll_by(&self, name: &str, copies: impl Into<Integer>) -> Result<$name, Error> {
                operate!("unroll", self, name, copies.into())?.try_into()
            }

            /// Unrolls the loop, and lets the copies share the loops inside.
            pub fn unroll_and_jam(&self, name: &str, copies: impl Into<Integer>) -> Result<$name, Error> {
                operate!("unroll_and_jam", self, name, copies.into())?.try_into()
            }

            /// Runs the outer loop through the diagonals of the loops up to the inner one, which become parallel.
            pub fn wavefront(&self, outer: &str, inner: &str) -> Result<$name, Error> {
                operate!("wavefront", self, outer, inner)?.try_into()
            }

            /// Marks the loop `coincident`, which gives it threads in C.
            pub fn parallelize(&self, name: &str) -> Result<$name, Error> {
                operate!("parallelize", self, name)?.try_into()
            }
        }
    )*};
}

transformations!(Schedule: "A tree knows no dependences, so nothing is checked.", Scop: "An illegal one is an error.");

fn integers(sizes: impl IntoIterator<Item = impl Into<Integer>>) -> Result<Value, Error> {
    Value::list(sizes.into_iter().map(|size| size.into().into()))
}
