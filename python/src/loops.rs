//! Schedules, dataflow, SCoPs and generated code.

use std::num::NonZeroU32;
use std::path::PathBuf;

use pyo3::inspect::PyStaticExpr;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::{PyTypeInfo, type_hint_union};
use zpoly::{Format, ScopReader};

use crate::call::{compute, write_file};
use crate::classes::{Map, Polynomial, Schedule, Scop, Set};
use crate::convert::{Argument, Each, FormatName, Int, Key, MapLike, SetLike, Wraps, only};
use crate::errors::InputError;

/// A schedule, as a tree or as a map.
pub enum Order {
    Tree(Py<Schedule>),
    Map(MapLike),
}

impl FromPyObject<'_, '_> for Order {
    type Error = PyErr;
    const INPUT_TYPE: PyStaticExpr = type_hint_union!(Schedule::TYPE_HINT, MapLike::INPUT_TYPE);

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Order> {
        match object.cast::<Schedule>() {
            Ok(tree) => Ok(Order::Tree(tree.to_owned().unbind())),
            Err(_) => object.extract().map(Order::Map),
        }
    }
}

impl Argument for Order {
    type Taken<'a> = zpoly::Order<'a>;

    fn get(&self) -> zpoly::Order<'_> {
        match self {
            Order::Tree(tree) => zpoly::Order::Schedule(&tree.get().0),
            Order::Map(map) => zpoly::Order::Map(map.get()),
        }
    }
}

/// The name of a loop, or its depth.
pub struct Loop(String);

impl FromPyObject<'_, '_> for Loop {
    type Error = PyErr;
    const INPUT_TYPE: PyStaticExpr = Key::INPUT_TYPE;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Loop> {
        Ok(Loop(match object.extract()? {
            Key::Name(name) => name,
            Key::Position(depth) => depth.to_string(),
        }))
    }
}

impl Argument for Loop {
    type Taken<'a> = &'a str;

    fn get(&self) -> &str {
        &self.0
    }
}

/// One tile size for all loops, or one for each.
pub enum Sizes {
    All(Int),
    Each(Each<Int>),
}

impl FromPyObject<'_, '_> for Sizes {
    type Error = PyErr;
    const INPUT_TYPE: PyStaticExpr = type_hint_union!(Int::INPUT_TYPE, Each::<Int>::INPUT_TYPE);

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Sizes> {
        if object.try_iter().is_ok() { object.extract().map(Sizes::Each) } else { object.extract().map(Sizes::All) }
    }
}

fn or_empty(map: &Option<MapLike>) -> zpoly::Map {
    map.as_ref().map(|map| map.get().clone()).unwrap_or_default()
}

methods! { Set:
    /// An order of these instances that runs each pair of `validity` in order and keeps the pairs of
    /// `proximity` close, in permutable and parallel loops.
    #[pyo3(signature = (validity = None, proximity = None))]
    fn compute_schedule(validity: Option<MapLike>, proximity: Option<MapLike>) -> Schedule =
        |it| it.schedule(&or_empty(&validity), &or_empty(&proximity));
    /// Loops in C that run through the set in lexicographic order, for the parameters in `context`.
    #[pyo3(signature = (*, context = None))]
    fn codegen(context: Option<SetLike>) -> String =
        |it| context.as_ref().map_or_else(|| it.codegen(), |context| it.codegen_assuming(context.get()));
}

methods! { Map:
    /// For each of these accesses, the last earlier instance in `sources` that accesses the same cell,
    /// as a map from source to sink; and the accesses that have none.
    fn last_sources(sources: MapLike, schedule: Order) -> (Map, Map);
    /// For each of these accesses, all earlier instances in `sources` that access the same cell.
    fn all_sources(sources: MapLike, schedule: Order) -> Map;
    /// For each of these accesses, the last source in `must`, and the sources in `may` since then.
    fn possible_sources(must: MapLike, may: MapLike, schedule: Order) -> Map;
    /// Whether `schedule` runs the source of each of these dependences before its sink.
    fn is_respected_by(schedule: Order) -> bool;
}

macro_rules! code {
    ($($Class:ident),*) => {$(
        methods! { $Class:
            /// Loops in C that run each instance at its time, for the parameters in `context`.
            ///
            /// `options` maps times to `separate[d]`, `atomic[d]`, `unroll[d]` and `separation_class[[d] -> [c]]`.
            #[pyo3(signature = (*, context = None, options = None))]
            fn codegen(context: Option<SetLike>, options: Option<MapLike>) -> String = |it| match (&options, &context) {
                (Some(options), _) => it.codegen_using(options.get(), context.as_ref().map(Argument::get)),
                (None, Some(context)) => it.codegen_assuming(context.get()),
                (None, None) => it.codegen(),
            };
        }
    )*};
}

code!(Map, Schedule, Scop);

macro_rules! transformations {
    ($($Class:ident),*) => {$(
        methods! { $Class:
            /// The names of the loops, each before those inside it.
            fn loops() -> Vec<String>;
            /// Cuts each permutable band into tiles of one size, or with a size for each loop.
            ///
            /// With `at`, it tiles only that loop and those perfectly nested in it.
            #[pyo3(signature = (sizes, *, at = None))]
            fn tile(sizes: Sizes, at: Option<Loop>) -> $Class = |it| match (&sizes, &at) {
                (Sizes::All(size), None) => it.tile(size.get()),
                (Sizes::Each(sizes), None) => it.tile_each(sizes.0.iter().map(Int::get)),
                (Sizes::All(size), Some(at)) => {
                    zpoly::Value::operate("tile", [it.into(), at.get().into(), size.get().into()])?.try_into()
                }
                (Sizes::Each(sizes), Some(at)) => it.tile_loop(at.get(), sizes.0.iter().map(Int::get)),
            };
            /// Swaps two perfectly nested loops.
            fn interchange(first: Loop, second: Loop) -> $Class;
            /// Adds a multiple of the counter of `other` to that of `target`.
            #[pyo3(signature = (target, other, factor = 1))]
            fn skew(target: Loop, other: Loop, factor: i64) -> $Class = |it| it.skew(target.get(), other.get(), factor);
            /// Runs the statement in the loop's name, or else the whole loop, so many iterations later.
            fn shift(target: Loop, delay: Int) -> $Class;
            /// Runs the loop backwards.
            fn reverse(target: Loop) -> $Class;
            /// Makes one loop of two that have the same depth, and likewise of the loops around them.
            fn fuse(first: Loop, second: Loop) -> $Class;
            /// Gives each part of the loop's body its own copy of the loop.
            fn distribute(target: Loop) -> $Class;
            /// Runs so many copies of the body in each iteration, or else replaces the loop by copies of its body.
            #[pyo3(signature = (target, copies = None))]
            fn unroll(target: Loop, copies: Option<Int>) -> $Class =
                |it| copies.map_or_else(|| it.unroll(target.get()), |copies| it.unroll_by(target.get(), copies.0));
            /// Unrolls the loop, and lets the copies share the loops inside.
            fn unroll_and_jam(target: Loop, copies: Int) -> $Class;
            /// Runs the outer loop through the diagonals of the loops up to the inner one, which become parallel.
            fn wavefront(outer: Loop, inner: Loop) -> $Class;
            /// Marks the loop `coincident`, which gives it threads in C.
            fn parallelize(target: Loop) -> $Class;
        }
    )*};
}

transformations!(Schedule, Scop);

methods! { Schedule:
    /// The instances that it orders.
    fn get_domain() -> Set = |it| it.domain();
    /// The time of each instance. The tree's filters restrict it, but its domain does not.
    fn get_map() -> Map = |it| it.to_map();
    /// The names of the loops that carry none of the `dependences`.
    fn parallel_loops(dependences: MapLike) -> Vec<String>;
}

#[pymethods]
impl Schedule {
    /// The loops and sequences that a flat schedule stands for.
    #[staticmethod]
    fn from_map(py: Python<'_>, schedule: MapLike) -> PyResult<Schedule> {
        compute(py, || zpoly::Schedule::from_map(schedule.get())).map(Schedule)
    }
}

impl Wraps<zpoly::Dependences> for (Map, Map, Map) {
    fn wrap(all: zpoly::Dependences) -> (Map, Map, Map) {
        (Map(all.read_after_write), Map(all.write_after_read), Map(all.write_after_write))
    }
}

methods! { Scop:
    /// The instances of its statements.
    fn domain() -> Set;
    /// What is known of its parameters.
    fn context() -> Set;
    /// The parameters for which it describes its program.
    fn assumptions() -> Set;
    /// Its present order as a tree.
    fn schedule() -> Schedule;
    /// The time of each instance.
    fn schedule_map() -> Map;
    /// The cells that each instance reads.
    fn reads() -> Map;
    /// The cells that each instance writes or may write.
    fn writes() -> Map;
    /// The writes that may not happen.
    fn may_writes() -> Map;
    /// The value-based dependences: read after write, write after read, and write after write.
    fn dependences() -> (Map, Map, Map);
    /// The names of the loops that carry no dependence.
    fn parallel_loops() -> Vec<String>;
    /// Whether, within the context, `schedule` gives each instance one time and keeps every dependence.
    fn is_legal(schedule: Order) -> bool;
    /// Why `schedule` is not legal, with an example; `None` if it is.
    fn objection(schedule: Order) -> Option<String>;
    /// The SCoP in another order, which has to be legal.
    fn reschedule(schedule: Order) -> Scop;
    /// A new order that respects its dependences and keeps them short.
    fn compute_schedule() -> Schedule;
    /// The SCoP without what has no effect, as Polly's Simplify pass finds it.
    fn simplify() -> Scop;
    /// The SCoP in the order that should run fastest. It prints with what was done to each nest.
    #[pyo3(signature = (*, tile_size = None, threads = true))]
    fn optimize(tile_size: Option<NonZeroU32>, threads: bool) -> Scop = |it| it.optimize_with(tile_size, threads);
    /// The cold and the capacity misses of a fully associative LRU cache. Both sizes are in bytes.
    fn misses(line: Int, cache: Int) -> (Int, Int);
    /// For each access, how many other lines of so many bytes were touched since its own. The last coordinate
    /// numbers the accesses of an instance. The first access to a line has no value.
    fn reuse(line: Int) -> Polynomial;
    /// What `zpoly scop` prints. The `format` may also be "json" or "csv".
    #[pyo3(signature = (format = None))]
    fn report(format: Option<FormatName>) -> String = |it| it.report(format.map_or(Format::Isl, |name| name.0));
    /// The file that Polly imports.
    fn to_jscop() -> String;
}

fn reader(define: Option<Each<String>>, include: Option<Each<PathBuf>>, function: Option<Each<String>>) -> ScopReader {
    let reader = Each::or_none(define).into_iter().fold(ScopReader::new(), ScopReader::define);
    let reader = Each::or_none(include).into_iter().fold(reader, ScopReader::include);
    Each::or_none(function).into_iter().fold(reader, ScopReader::function)
}

#[pymethods]
impl Scop {
    #[new]
    fn new(py: Python<'_>, schedule: MapLike, reads: MapLike, writes: MapLike) -> PyResult<Scop> {
        compute(py, || zpoly::Scop::new(schedule.get(), reads.get(), writes.get())).map(Scop)
    }

    /// The SCoP at one size, as in `substitute(n=1000)`.
    #[pyo3(signature = (**values: "SupportsIndex"))]
    fn substitute(&self, py: Python<'_>, values: Option<&Bound<'_, PyDict>>) -> PyResult<Scop> {
        let values: Vec<(String, Int)> = values.map_or(Ok(Vec::new()), |it| it.items().extract())?;
        let step = |it: zpoly::Scop, (name, value): &(String, Int)| it.substitute(name, value.get());
        compute(py, || values.iter().try_fold(self.0.clone(), step)).map(Scop)
    }

    /// The SCoPs in a file of C or from Polly. `define` and `include` are a compiler's `-D` and `-I`.
    /// `function` names the functions of C to read; by default all are.
    #[staticmethod]
    #[pyo3(signature = (path, *, define = None, include = None, function = None))]
    fn read_all(
        py: Python<'_>,
        path: PathBuf,
        define: Option<Each<String>>,
        include: Option<Each<PathBuf>>,
        function: Option<Each<String>>,
    ) -> PyResult<Vec<Scop>> {
        compute(py, || reader(define, include, function).read(path)).map(Wraps::wrap)
    }

    /// Like `read_all`, for a file that has one SCoP.
    #[staticmethod]
    #[pyo3(signature = (path, *, define = None, include = None, function = None))]
    fn read(
        py: Python<'_>,
        path: PathBuf,
        define: Option<Each<String>>,
        include: Option<Each<PathBuf>>,
        function: Option<Each<String>>,
    ) -> PyResult<Scop> {
        only(Scop::read_all(py, path, define, include, function)?, "SCoPs", "read_all")
    }

    /// Like `read_all`, for the text of a file. It is C unless `name` says otherwise, as in "kernel.jscop".
    #[staticmethod]
    #[pyo3(signature = (text, *, name = "input.c", define = None, include = None, function = None))]
    fn parse_all(
        py: Python<'_>,
        text: &str,
        name: &str,
        define: Option<Each<String>>,
        include: Option<Each<PathBuf>>,
        function: Option<Each<String>>,
    ) -> PyResult<Vec<Scop>> {
        compute(py, || reader(define, include, function).parse(name, text)).map(Wraps::wrap)
    }

    /// Like `parse_all`, for a text that has one SCoP.
    #[staticmethod]
    #[pyo3(signature = (text, *, name = "input.c", define = None, include = None, function = None))]
    fn parse(
        py: Python<'_>,
        text: &str,
        name: &str,
        define: Option<Each<String>>,
        include: Option<Each<PathBuf>>,
        function: Option<Each<String>>,
    ) -> PyResult<Scop> {
        only(Scop::parse_all(py, text, name, define, include, function)?, "SCoPs", "parse_all")
    }

    /// The name of its region, such as "kernel.c:12".
    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    /// The C file that it was read from, with its region and those of the `others` written anew.
    #[pyo3(signature = (*others: "Scop", openmp = true))]
    fn to_c(&self, py: Python<'_>, others: Vec<Py<Scop>>, openmp: bool) -> PyResult<String> {
        let unreadable = |_| InputError::new_err("the file is not in UTF-8, so only `write_c` can keep its bytes");
        String::from_utf8(self.rewritten(py, &others, openmp)?).map_err(unreadable)
    }

    /// Writes what `to_c` gives, in the encoding of the original. If that fails, the old file stays.
    #[pyo3(signature = (path, *others: "Scop", openmp = true))]
    fn write_c(&self, py: Python<'_>, path: PathBuf, others: Vec<Py<Scop>>, openmp: bool) -> PyResult<()> {
        write_file(py, &path, &self.rewritten(py, &others, openmp)?)
    }

    #[staticmethod]
    fn _from_saved(py: Python<'_>, text: &str) -> PyResult<Scop> {
        compute(py, || zpoly::Scop::from_saved(text)).map(Scop)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((py.get_type::<Scop>().getattr("_from_saved")?, (compute(py, || self.0.to_saved())?,)))
    }
}

impl Scop {
    fn rewritten(&self, py: Python<'_>, others: &[Py<Scop>], openmp: bool) -> PyResult<Vec<u8>> {
        let scops: Vec<_> = [self].into_iter().chain(others.iter().map(Py::get)).map(|scop| scop.0.clone()).collect();
        compute(py, || zpoly::Scop::rewrite(&scops, openmp))
    }
}
