//! Schedule trees, loop transformations and generated code.

use zpoly_loops::codegen::{Input, generate};
use zpoly_loops::transform::{Loops, TileSizes, Transformation, tile};
use zpoly_loops::tree::Tree;
use zpoly_notation::c::iscc_code;
use zpoly_scop::{Validity, tree_of_times};
use zpoly_sets::num::Int;
use zpoly_sets::set::Union;

use super::{Error, Integer, Map, Scop, Set, Value, computed};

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
        computed(|| zpoly_loops::schedule::schedule(&self.0, &validity.0, &proximity.0)).map(Schedule)
    }
}

impl Map {
    /// Whether `order` runs the source of each of these dependences before its sink.
    pub fn is_respected_by<'a>(&self, order: impl Into<Order<'a>>) -> Result<bool, Error> {
        let objection = computed(|| match order.into() {
            Order::Map(map) => Validity::of_map(&self.0, &map.0)?.objection(&map.0),
            Order::Schedule(tree) => Validity::of_tree(&self.0, &tree.0)?.objection_to_tree(&tree.0),
        })?;
        Ok(objection.is_none())
    }
}

impl Schedule {
    /// The instances that it orders.
    pub fn domain(&self) -> Result<Set, Error> {
        computed(|| Ok(Set(self.0.domain.clone())))
    }

    /// The time of each instance. The tree's filters restrict it, but its domain does not.
    pub fn to_map(&self) -> Result<Map, Error> {
        computed(|| self.0.map()).map(Map)
    }

    /// The loops and sequences that a flat schedule stands for.
    pub fn from_map(schedule: &Map) -> Result<Schedule, Error> {
        computed(|| tree_of_times(&schedule.0)).map(Schedule)
    }

    /// The names of the loops that carry none of the `dependences`.
    pub fn parallel_loops(&self, dependences: &Map) -> Result<Vec<String>, Error> {
        computed(|| Validity::of_tree(&dependences.0, &self.0)?.parallel_loops(&self.0))
    }

    fn tree(&self) -> zpoly_sets::error::Result<Tree> {
        Ok(self.0.clone())
    }

    fn tiled(&self, sizes: TileSizes) -> Result<Schedule, Error> {
        computed(|| tile(&self.0, sizes)).map(Schedule)
    }

    fn transformed(&self, transformation: Transformation) -> Result<Schedule, Error> {
        computed(|| transformation.apply(&self.0)).map(Schedule)
    }
}

impl Scop {
    fn tree(&self) -> zpoly_sets::error::Result<Tree> {
        self.0.present_tree()
    }

    fn tiled(&self, sizes: TileSizes) -> Result<Scop, Error> {
        Scop::computed(|| self.0.tiled(sizes))
    }

    fn transformed(&self, transformation: Transformation) -> Result<Scop, Error> {
        Scop::computed(|| self.0.transformed(transformation))
    }
}

/// The loops for `input`, as iscc prints them.
fn loops_for(input: Input, context: Option<&Union>) -> zpoly_sets::error::Result<String> {
    Ok(iscc_code(&generate(input, context)?))
}

/// Generated code with a newline after each line.
fn code(generate: impl FnOnce() -> zpoly_sets::error::Result<String>) -> Result<String, Error> {
    Ok(computed(generate)?.lines().flat_map(|line| [line, "\n"]).collect())
}

/// `$code` is the code for `$it` that is right within `$context`.
macro_rules! code {
    ($($name:ident: |$it:ident, $context:ident| $code:expr),*) => {$(
        impl $name {
            /// Loops in C that run the instances in order. For a set that is the lexicographic order, and for
            /// a map that of the images.
            pub fn codegen(&self) -> Result<String, Error> {
                let ($it, $context) = (&self.0, None);
                code(|| $code)
            }

            /// Loops that need to be right only for the values of the parameters in `context`.
            pub fn codegen_assuming(&self, context: &Set) -> Result<String, Error> {
                let ($it, $context) = (&self.0, Some(&context.0));
                code(|| $code)
            }
        }
    )*};
}

code!(
    Set: |set, context| loops_for(Input::Set(set), context),
    Map: |schedule, context| loops_for(Input::Map { schedule, using: None }, context),
    Schedule: |tree, context| loops_for(Input::Tree(tree), context),
    Scop: |scop, context| scop.code(None, context)
);

macro_rules! shaped_code {
    ($($name:ident: |$it:ident, $using:ident, $context:ident| $code:expr),*) => {$(
        impl $name {
            /// Loops shaped by `options`, a map from times to `separate[d]`, `atomic[d]`, `unroll[d]` and
            /// `separation_class[[d] -> [c]]`.
            pub fn codegen_using(&self, options: &Map, context: Option<&Set>) -> Result<String, Error> {
                let ($it, $using, $context) = (&self.0, Some(&options.0), context.map(|known| &known.0));
                code(|| $code)
            }
        }
    )*};
}

shaped_code!(
    Map: |schedule, using, context| loops_for(Input::Map { schedule, using }, context),
    Schedule: |tree, using, context| loops_for(Input::Map { schedule: &tree.bounded_map()?, using }, context),
    Scop: |scop, using, context| scop.code(using, context)
);

macro_rules! transformations {
    ($($name:ident: $checks:literal),*) => {$(
        /// Loop transformations. A loop is named as in `"S.i"`, `"i"`, `"S.0"` or `"0"`.
        #[doc = $checks]
        impl $name {
            /// The names of the loops, each before those inside it.
            pub fn loops(&self) -> Result<Vec<String>, Error> {
                computed(|| Ok(Loops::of(&self.tree()?)?.names()))
            }

            /// Cuts each permutable band into tiles of this size.
            pub fn tile(&self, size: impl Into<Integer>) -> Result<$name, Error> {
                self.tiled(TileSizes::All(&size.into().0))
            }

            /// The same with a size for each loop of a band. Loops beyond the list are not tiled.
            pub fn tile_each(&self, sizes: impl IntoIterator<Item = impl Into<Integer>>) -> Result<$name, Error> {
                self.tiled(TileSizes::Each(&integers(sizes)))
            }

            /// Tiles one loop and those perfectly nested in it, as many as there are sizes.
            pub fn tile_loop(&self, name: &str, sizes: impl IntoIterator<Item = impl Into<Integer>>) -> Result<$name, Error> {
                self.transformed(Transformation::Tile(name, TileSizes::Each(&integers(sizes))))
            }

            /// Swaps two perfectly nested loops.
            pub fn interchange(&self, first: &str, second: &str) -> Result<$name, Error> {
                self.transformed(Transformation::Interchange(first, second))
            }

            /// Adds a multiple of the counter of `other` to that of the loop.
            pub fn skew(&self, name: &str, other: &str, factor: impl Into<Integer>) -> Result<$name, Error> {
                self.transformed(Transformation::Skew(name, other, &factor.into().0))
            }

            /// Runs the statement in the loop's name, or else the whole loop, so many iterations later.
            pub fn shift(&self, name: &str, delay: impl Into<Integer>) -> Result<$name, Error> {
                self.transformed(Transformation::Shift(name, &delay.into().0))
            }

            /// Runs the loop backwards.
            pub fn reverse(&self, name: &str) -> Result<$name, Error> {
                self.transformed(Transformation::Reverse(name))
            }

            /// Makes one loop of two that have the same depth, and likewise of the loops around them.
            pub fn fuse(&self, first: &str, second: &str) -> Result<$name, Error> {
                self.transformed(Transformation::Fuse(first, second))
            }

            /// Gives each part of the loop's body its own copy of the loop.
            pub fn distribute(&self, name: &str) -> Result<$name, Error> {
                self.transformed(Transformation::Distribute(name))
            }

            /// Replaces the loop by copies of its body. A constant has to limit their number.
            pub fn unroll(&self, name: &str) -> Result<$name, Error> {
                self.transformed(Transformation::Unroll(name, None))
            }

            /// Runs so many copies of the body in each iteration.
            pub fn unroll_by(&self, name: &str, copies: impl Into<Integer>) -> Result<$name, Error> {
                self.transformed(Transformation::Unroll(name, Some(&copies.into().0)))
            }

            /// Unrolls the loop, and lets the copies share the loops inside.
            pub fn unroll_and_jam(&self, name: &str, copies: impl Into<Integer>) -> Result<$name, Error> {
                self.transformed(Transformation::UnrollAndJam(name, &copies.into().0))
            }

            /// Runs the outer loop through the diagonals of the loops up to the inner one, which become parallel.
            pub fn wavefront(&self, outer: &str, inner: &str) -> Result<$name, Error> {
                self.transformed(Transformation::Wavefront(outer, inner))
            }

            /// Marks the loop `coincident`, which gives it threads in C.
            pub fn parallelize(&self, name: &str) -> Result<$name, Error> {
                self.transformed(Transformation::Parallelize(name))
            }
        }
    )*};
}

transformations!(Schedule: "A tree knows no dependences, so nothing is checked.", Scop: "An illegal one is an error.");

fn integers(sizes: impl IntoIterator<Item = impl Into<Integer>>) -> Vec<Int> {
    sizes.into_iter().map(|size| size.into().0).collect()
}
