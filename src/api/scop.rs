//! Loop nests with their accesses: from C, from Polly's files, or from maps.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zpoly_notation::syntax::{Problem, Span, Word};
use zpoly_scop::{Action, Cache, DependenceKind, from_c, optimize, to_c};

use super::{Error, Integer, Map, Order, Polynomial, Schedule, Set, computed};
use crate::eval::files::{StoredText, cannot, read_all, read_stored};
use crate::eval::{located, problem, scops_in};
use crate::render::{Format, Style, scop_report};

/// A static control part: statements in loops, with their accesses and their schedule. Cheap to clone.
///
/// It displays as a summary. Each change gives a new SCoP.
///
/// ```
/// use zpoly::{Map, Scop, ScopReader};
///
/// let source = "void sums(int n, double A[n][n]) {
///   for (int j = 0; j < n; j++)
///     for (int i = 1; i < n; i++)
///       S: A[i][j] += A[i - 1][j];
/// }";
/// let scop = ScopReader::new().parse("sums.c", source)?.remove(0);
/// assert_eq!(scop.parallel_loops()?, ["S.j"]);
/// assert!(!scop.is_legal(&"{ S[j, i] -> [j, -i] }".parse::<Map>()?)?);
/// let faster = Scop::rewrite(&[scop.optimize()?], true)?;
/// assert!(String::from_utf8_lossy(&faster).contains("#pragma omp parallel"));
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone)]
pub struct Scop(pub(super) Arc<zpoly_scop::Scop>);

/// The value-based dependences of a [`Scop`], each from its source to its sink.
///
/// ```
/// let [schedule, reads, writes] = ["{ S[i] -> [i] : 0 <= i < 9 }", "{ S[i] -> A[i - 1] }", "{ S[i] -> A[i] }"];
/// let dependences = zpoly::Scop::new(&schedule.parse()?, &reads.parse()?, &writes.parse()?)?.dependences()?;
/// assert_eq!(dependences.read_after_write.deltas()?, "{ S[1] }".parse()?);
/// assert!(dependences.write_after_write.is_empty()?);
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dependences {
    /// The flow dependences.
    pub read_after_write: Map,
    /// The anti-dependences.
    pub write_after_read: Map,
    /// The output dependences.
    pub write_after_write: Map,
}

/// Reads the SCoPs in C, in JSCoP or in a dump from Polly, with the flags of a C compiler.
///
/// ```
/// let source = "void clear(int *A) { for (int i = 0; i < N; i++) S: A[i] = 0; }";
/// let scops = zpoly::ScopReader::new().define("N=8").parse("clear.c", source)?;
/// assert_eq!(scops[0].domain()?.count()?, 8);
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ScopReader {
    defines: Vec<String>,
    include_folders: Vec<PathBuf>,
    functions: Vec<String>,
}

impl ScopReader {
    /// A reader without flags.
    pub fn new() -> ScopReader {
        ScopReader::default()
    }

    /// Defines a macro as `-D` does: `"NAME"` or `"NAME=VALUE"`.
    pub fn define(mut self, definition: impl Into<String>) -> ScopReader {
        self.defines.push(definition.into());
        self
    }

    /// Adds a folder of headers, as `-I` does.
    pub fn include(mut self, folder: impl Into<PathBuf>) -> ScopReader {
        self.include_folders.push(folder.into());
        self
    }

    /// Picks a function of C, as `--function` does. If none is picked, all are read.
    pub fn function(mut self, name: impl Into<String>) -> ScopReader {
        self.functions.push(name.into());
        self
    }

    /// The SCoPs in a file, of which there is at least one.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Vec<Scop>, Error> {
        self.scops(path.as_ref(), || read_stored(path.as_ref()))
    }

    /// The SCoPs in `text`, as if it were the file at `path`. C needs a name that ends in `.c`, or a `#pragma scop`.
    pub fn parse(&self, path: impl AsRef<Path>, text: &str) -> Result<Vec<Scop>, Error> {
        self.scops(path.as_ref(), || read_all(text.as_bytes()))
    }

    fn scops(&self, path: &Path, contents: impl FnOnce() -> std::io::Result<StoredText>) -> Result<Vec<Scop>, Error> {
        let (name, span) = (path.to_string_lossy(), Span::default());
        let unreadable = |error| Error::of_problem(cannot("read", Word { text: &name, span }, &error));
        let file = computed(|| Ok(contents()))?.map_err(unreadable)?;
        let options = from_c::Options {
            include_folders: self.include_folders.clone(),
            defines: self.defines.clone(),
            functions: self.functions.clone(),
        };
        let problem = match computed(|| Ok(scops_in(path, &file, &options)))? {
            Some(Ok(scops)) => return Ok(scops.into_iter().map(|scop| Scop(scop.into())).collect()),
            Some(Err(error)) => problem(error, span),
            None => Problem::new(span, "this is no C file, JSCoP file or dump of SCoPs")
                .with_help("a C file ends in `.c` or has a `#pragma scop`"),
        };
        Err(Error::placed(*located(&name, &file.text, problem)))
    }
}

impl Scop {
    pub(super) fn computed(work: impl FnOnce() -> zpoly_sets::error::Result<zpoly_scop::Scop>) -> Result<Scop, Error> {
        computed(work).map(|scop| Scop(scop.into()))
    }

    /// The SCoP with this schedule, these reads and these writes.
    pub fn new(schedule: &Map, reads: &Map, writes: &Map) -> Result<Scop, Error> {
        Scop::computed(|| zpoly_scop::Scop::of_maps(&schedule.0, &reads.0, &writes.0))
    }

    /// The SCoPs in a file of C or from Polly. A [`ScopReader`] has more to choose.
    pub fn read(path: impl AsRef<Path>) -> Result<Vec<Scop>, Error> {
        ScopReader::new().read(path)
    }

    /// The name of its region, such as `kernel.c:12`.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The instances of its statements.
    pub fn domain(&self) -> Result<Set, Error> {
        computed(|| Ok(Set(self.0.domain())))
    }

    /// What is known of its parameters.
    pub fn context(&self) -> Result<Set, Error> {
        computed(|| Ok(Set(self.0.context.value.clone())))
    }

    /// The parameters for which it describes its program. For others, nothing that follows from it need be true.
    pub fn assumptions(&self) -> Result<Set, Error> {
        computed(|| self.0.assumptions()).map(Set)
    }

    /// The time of each instance.
    pub fn schedule_map(&self) -> Result<Map, Error> {
        computed(|| self.0.times()).map(Map)
    }

    /// Its present order as a tree.
    pub fn schedule(&self) -> Result<Schedule, Error> {
        computed(|| self.0.present_tree()).map(Schedule)
    }

    /// The cells that each instance reads.
    pub fn reads(&self) -> Result<Map, Error> {
        computed(|| self.0.accesses(&[Action::Read])).map(Map)
    }

    /// The cells that each instance writes or may write.
    pub fn writes(&self) -> Result<Map, Error> {
        computed(|| self.0.accesses(Action::WRITES)).map(Map)
    }

    /// The writes that may not happen.
    pub fn may_writes(&self) -> Result<Map, Error> {
        computed(|| self.0.accesses(&[Action::MayWrite])).map(Map)
    }

    /// The pairs of instances whose order matters.
    pub fn dependences(&self) -> Result<Dependences, Error> {
        let of_kind = |kind| computed(|| self.0.dependences(&[kind])).map(Map);
        Ok(Dependences {
            read_after_write: of_kind(DependenceKind::ReadAfterWrite)?,
            write_after_read: of_kind(DependenceKind::WriteAfterRead)?,
            write_after_write: of_kind(DependenceKind::WriteAfterWrite)?,
        })
    }

    /// The names of the loops that carry no dependence.
    pub fn parallel_loops(&self) -> Result<Vec<String>, Error> {
        computed(|| self.0.parallel_loops())
    }

    /// Whether, within the context, `order` gives each instance one time and keeps every dependence.
    pub fn is_legal<'a>(&self, order: impl Into<Order<'a>>) -> Result<bool, Error> {
        Ok(self.objection(order)?.is_none())
    }

    /// Why `order` is not legal, with an example; `None` if it is.
    pub fn objection<'a>(&self, order: impl Into<Order<'a>>) -> Result<Option<String>, Error> {
        computed(|| match order.into() {
            Order::Map(map) => self.0.validity()?.objection(&map.0),
            Order::Schedule(tree) => self.0.validity()?.objection_to_tree(&tree.0),
        })
    }

    /// The SCoP in another order, which has to be legal.
    pub fn reschedule<'a>(&self, order: impl Into<Order<'a>>) -> Result<Scop, Error> {
        Scop::computed(|| match order.into() {
            Order::Map(map) => self.0.rescheduled(&map.0),
            Order::Schedule(tree) => self.0.rescheduled_by_tree(&tree.0),
        })
    }

    /// A new order that respects its dependences and keeps them short.
    pub fn compute_schedule(&self) -> Result<Schedule, Error> {
        computed(|| self.0.computed_schedule()).map(Schedule)
    }

    /// The SCoP without what has no effect, as Polly's Simplify pass finds it.
    pub fn simplify(&self) -> Result<Scop, Error> {
        Scop::computed(|| self.0.simplified())
    }

    /// The SCoP in the order that should run fastest. It displays with what was done to each nest.
    pub fn optimize(&self) -> Result<Scop, Error> {
        self.optimize_with(None, true)
    }

    /// The same with tiles of one size wherever they are legal, or for one thread.
    pub fn optimize_with(&self, tile_size: Option<NonZeroU32>, uses_threads: bool) -> Result<Scop, Error> {
        let options = optimize::Options { tile_size: tile_size.map(|size| i64::from(size.get()).into()), uses_threads };
        Scop::computed(|| self.0.optimized(&options))
    }

    /// The SCoP at one size: with this value for a parameter, or for a variable in the size of an array.
    pub fn substitute(&self, parameter: &str, value: impl Into<Integer>) -> Result<Scop, Error> {
        Scop::computed(|| self.0.substituted(parameter, &value.into().0))
    }

    /// The cold and the capacity misses of a fully associative LRU cache. Both sizes are in bytes.
    ///
    /// ```
    /// let source = "double A[512][512];
    /// void clear(int n) { for (int j = 0; j < n; j++) for (int i = 0; i < n; i++) A[i][j] = 0; }";
    /// let scop = zpoly::ScopReader::new().parse("clear.c", source)?[0].substitute("n", 512)?;
    /// assert_eq!(scop.misses(64, 16384)?, (32768.into(), 229376.into()));
    /// assert_eq!(scop.interchange("i", "j")?.misses(64, 16384)?, (32768.into(), 0.into()));
    /// # Ok::<(), zpoly::Error>(())
    /// ```
    pub fn misses(&self, line: impl Into<Integer>, cache: impl Into<Integer>) -> Result<(Integer, Integer), Error> {
        let (line, cache) = (line.into().0, cache.into().0);
        let misses = computed(|| self.0.misses(&Cache::new(&line, &cache)?))?;
        Ok((Integer(misses.cold), Integer(misses.capacity)))
    }

    /// For each access, how many other lines of so many bytes were touched since its own. The last coordinate
    /// numbers the accesses of an instance. The first access to a line has no value.
    pub fn reuse(&self, line: impl Into<Integer>) -> Result<Polynomial, Error> {
        computed(|| self.0.reuse_distances(&line.into().0)).map(Polynomial)
    }

    /// The C file that the `scops` were read from, with their regions written anew. It keeps the file's encoding.
    pub fn rewrite(scops: &[Scop], uses_openmp: bool) -> Result<Vec<u8>, Error> {
        let scops: Vec<&zpoly_scop::Scop> = scops.iter().map(|scop| &*scop.0).collect();
        computed(|| to_c::rewritten_file(&scops, to_c::Options { uses_openmp }))
    }

    /// What `zpoly scop` prints: accesses, dependences, parallel loops and dead code.
    pub fn report(&self, format: Format) -> Result<String, Error> {
        if !matches!(format, Format::Isl | Format::Table | Format::Json | Format::Csv) {
            return Err(Error::invalid(format!("a report has no form in the format `{}`", format.name())));
        }
        let file = self.0.source().map_or(self.name(), |source| &source.file.name);
        computed(|| scop_report(file, &self.0, Style { format, ..Style::default() }))
    }

    /// The file that Polly imports.
    pub fn to_jscop(&self) -> Result<String, Error> {
        computed(|| Ok(self.0.jscop() + "\n"))
    }

    /// A text that holds the SCoP with its C, if it has any, as `:save` writes it.
    pub fn to_saved(&self) -> Result<String, Error> {
        computed(|| self.0.saved())
    }

    /// The SCoP in a text from [`to_saved`](Self::to_saved).
    pub fn from_saved(text: &str) -> Result<Scop, Error> {
        Scop::computed(|| zpoly_scop::Scop::of_saved(text))
    }
}
