//! What a SCoP that was read from C knows of its file: enough to report in the source's terms, and
//! to write the region back with other loops around the same statements.
//!
//! Loops and variables refer to each other by their positions in a [`Source`].

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use std::sync::Arc;

use zpoly_sets::num::Int;
use zpoly_sets::set::Union;

/// How to read a file. The first two are a compiler's `-I` and `-D`.
#[derive(Clone, Default)]
pub struct Options {
    pub include_folders: Vec<PathBuf>,
    /// Each is `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// If there are any, only the loops of these functions are read.
    pub functions: Vec<String>,
}

/// A C file, which its regions share.
pub struct File {
    pub name: String,
    /// As it is stored.
    pub bytes: Vec<u8>,
    /// Decoded, and with `\n` at the end of each line.
    pub text: String,
    /// The headers that were read for it, each with its text.
    pub headers: BTreeMap<PathBuf, String>,
    /// A saved session needs them, to read the file again.
    pub options: Options,
    /// Every identifier in the file and its headers, macros included. An added name must not be among them.
    pub identifiers: BTreeSet<String>,
    /// Whether the program can see its own line numbers. A rewritten region then has to end with a `#line`.
    pub counts_lines: bool,
}

/// One region of a C file.
pub struct Source {
    pub file: Arc<File>,
    /// The bytes of the file's text from the region's first statement to the end of its last one.
    pub range: Range<usize>,
    /// The line of the first statement, counted from 1, and the blanks that it starts with.
    pub line: usize,
    pub indentation: String,
    /// The value of `__LINE__` at the end of the region.
    pub last_line: usize,
    /// The loops around statements, in the order of the text. In the written tree each is a band of one
    /// member, in this order: its counter, negated if it counts down.
    pub loops: Vec<SourceLoop>,
    /// One for each statement of the SCoP, in the same order.
    pub statements: Vec<SourceStatement>,
    /// All that the region names: arrays, scalars, parameters and counters.
    pub variables: Vec<Variable>,
    /// The pairs of variables that may share memory, of which at least one is written. The model takes
    /// them to be apart. One of a pair may be a parameter, or a counter, which counts as written.
    pub overlaps: Vec<(usize, usize)>,
    /// The model holds only where all of these do.
    pub assumptions: Vec<Assumption>,
    /// The model holds only if the file is compiled so that all of these do.
    pub premises: Vec<Premise>,
    /// Why the statements cannot be put into other loops although their model is right, with the line.
    pub obstacle: Option<String>,
}

/// What the reader took a macro, a condition or a type to be. The user's compiler may see another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Premise {
    /// For the report: `N is 100`.
    pub words: String,
    /// There is none only if the region has an [obstacle](Source::obstacle).
    pub test: Option<Test>,
}

/// How code at the start of a region can tell that a [`Premise`] holds.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Test {
    /// A condition for `#if`. Where it fails, the new loops and the other tests may not even compile.
    Preprocessor(String),
    /// A constant expression of C.
    Expression(String),
    /// The two texts give the same string once their macros are expanded. With `or_number`, it also does
    /// if `written` expands to a single number.
    Spelling { written: String, expansion: String, or_number: bool },
    /// Each of these expressions has the same value in all threads. Only code with threads needs that.
    SameInAllThreads(Vec<String>),
}

pub struct SourceLoop {
    /// The variable that counts.
    pub counter: usize,
    pub line: usize,
    /// What each iteration adds to the counter. It is negative if the loop counts down.
    pub step: Int,
    /// The loop directly around it.
    pub parent: Option<usize>,
}

pub struct SourceStatement {
    pub line: usize,
    /// The loops around it, outermost first. Its coordinates are the values of their counters.
    pub loops: Vec<usize>,
    /// A whole C statement as written, with its macros and without its labels. For the declaration
    /// `double sum = 0;` it is the assignment `sum = 0;`.
    pub text: String,
    /// The variables that its text names, macros expanded. If a macro in it may have another definition,
    /// they include all counters around it, so that it still compiles.
    pub mentions: Vec<usize>,
    /// Each word of it, before and after macros are expanded, that is no mention of one of those variables:
    /// members, functions, types, macros and its own variables.
    pub other_names: BTreeSet<String>,
    /// How many of its accesses show in the source. Those after them stand for what its calls might
    /// do, and include the accesses to [`SIDE_EFFECTS`].
    pub visible_accesses: usize,
    /// Its accesses in the order in which they run. One that the text repeats is here each time.
    pub evaluation: Vec<Evaluated>,
    /// Whether one of its calls may touch an array that it is not handed.
    pub calls_touch_arrays: bool,
    /// Whether one of its calls may set `errno`.
    pub may_set_errno: bool,
    /// Why it has to run on the thread that reaches the region, such as a thread-local variable.
    pub obstacle_to_threads: Option<String>,
}

/// One place in the text of a statement at which it makes an access.
#[derive(Clone, Copy)]
pub struct Evaluated {
    /// The position of that access in the statement.
    pub access: usize,
    /// Whether it runs just once in each instance that its relation has. If not, data decide.
    pub is_certain: bool,
    /// Names the arm of a `?:` that it stands in, if it runs whenever that does.
    pub arm: Option<usize>,
}

/// A scalar that each impure call and each volatile access reads and writes, so that they keep their order.
/// It is no [`Variable`].
pub const SIDE_EFFECTS: &str = "__side_effects";

/// A variable of C, or a member that the region names in the structures of one. In `p[i].x = p[i].y`, each
/// of `p`, `p_x` and `p_y` is one, with the same `c_name`.
pub struct Variable {
    /// Its name in the SCoP's sets and maps. It differs from `c_name` if that is a keyword of the
    /// notation, or if two variables share it.
    pub name: String,
    pub c_name: String,
    pub role: Role,
    pub scope: Scope,
    /// For a member: each name on the way to it, after how many of the subscripts.
    pub members: Vec<(usize, String)>,
    /// The C type of the variable, or of an element, without qualifiers: `double`, `enum side`, `size_t`.
    /// For a counter, a parameter and whatever [can be copied](Variable::can_be_copied), it has that meaning at the
    /// start of the region.
    pub element_type: String,
    /// The size of that type in bytes, unless it is a structure.
    pub element_size: Option<usize>,
    /// The values of that type, if it is an integer type.
    pub element_range: Option<RangeInclusive<Int>>,
    /// For each subscript in the SCoP, the size of that dimension as a C expression, if it is known.
    pub sizes: Vec<Option<String>>,
    /// Whether C gives it one subscript, which the SCoP splits: `C[i * n + j]` is the cell `C[i, j]`.
    /// All `sizes` but the first are then known.
    pub is_flattened: bool,
    /// Whether code outside the region can see the value that the region leaves in it.
    pub is_live_out: bool,
    /// Whether `element_type`, `sizes` and `alignment` declare another variable just like it. That holds for all
    /// that a region without an obstacle declares, and such a declaration hides nothing that the region needs.
    pub can_be_copied: bool,
    /// The operand for `__attribute__((aligned(...)))`, if its declaration asks for an alignment.
    pub alignment: Option<String>,
    /// The size of the whole variable in bytes, if that is a known constant.
    pub bytes: Option<Int>,
    /// Whether `&` applies to it. A scalar whose declaration is not in sight may be a constant. It cannot
    /// share memory with an array of which more bytes are accessed than it has.
    pub has_address: bool,
}

#[derive(Clone)]
pub enum Role {
    /// An array or a scalar that statements access.
    Data,
    /// A parameter of the SCoP.
    Parameter,
    /// It counts one or more loops. No statement accesses it.
    Counter {
        /// If it is live out: the set `{ [value] }` of what the region leaves in it, as a function of the
        /// parameters. It is empty where the region reaches none of its loops.
        final_value: Option<Union>,
    },
}

/// Where a variable is declared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Before the region.
    Outside,
    /// In the region and in none of its loops. It may still be [live out](Variable::is_live_out).
    Region,
    /// In the header or the body of this loop, so that each iteration has its own.
    Loop(usize),
}

/// A condition on the parameters, such as that a row is no longer than its stride. It is part of the
/// SCoP's context, unless only very large parameters can break it.
pub struct Assumption {
    /// A set of parameters.
    pub condition: Union,
    /// What would go wrong otherwise, with the line.
    pub reason: String,
}

impl Source {
    /// The loop at `position` and those around it, innermost first.
    pub fn loops_outwards(&self, position: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(position), |&inner| self.loops[inner].parent)
    }

    /// Why a loop around the statements at these positions cannot get threads, whatever its dependences.
    pub fn obstacle_to_threads(&self, statements: impl IntoIterator<Item = usize>) -> Option<&str> {
        statements.into_iter().find_map(|position| self.statements[position].obstacle_to_threads.as_deref())
    }
}
