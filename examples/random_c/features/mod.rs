//! The features of C that programs are mixed from. Each is a list of pieces of text, with the place of each piece.
//!
//! In a piece, `«a¦b»` is one of `a` and `b`, and `$` is a suffix that makes a name unique. These words are replaced:
//!
//! | Word | Stands for |
//! |---|---|
//! | `@T` | The type of the data: `double`, `float` or `unsigned` |
//! | `@N`, `@D` | The largest value of a counter, and the length of a row, which is `@N + 4` |
//! | `@G` | The global array `@T [@D + 2][@D]` that the kernel writes most, perhaps through a pointer |
//! | `@hash`, `@show` | The checksum, and a function that prints a number |
//! | `@if` | A condition of the preprocessor |
//! | `@scop`, `@endscop` | The pragmas, if the file has them |
//! | `@c` | In a nest, a counter |
//! | `@i`, `@j` | In a nest, a subscript for a row and for a column |
//! | `@x`, `@w` | In a nest, a cell to read and a cell to write |
//!
//! A kernel has the parameters `n` and `m`, with `3 <= n <= @N` and `0 <= m <= n`.
//!
//! No mix of features may have undefined behaviour. So data is never negative, and the weights of the data in a sum
//! add up to at most 1, which keeps it finite. An expression with a side effect is a statement of its own.

mod calls;
mod control;
mod pointers;
mod preprocessor;
mod temporaries;
mod threads;
mod types;

pub use preprocessor::CONDITIONS;

pub type Text = &'static str;

#[derive(Clone, Copy)]
pub enum Part {
    /// A header in `<...>`.
    Include(Text),
    /// A flag that only the compiler gets.
    Flag(Text),
    /// A flag that both zpoly and the compiler get.
    SharedFlag(Text),
    /// Declarations at file scope.
    File(Text),
    /// An object made of `@T`, which `main` fills at the start and adds to the checksum at the end.
    Data(Text),
    /// Statements in `main`, before the call of the kernel.
    Setup(Text),
    /// A parameter of the kernel, and its argument.
    Parameter(Text, Text),
    /// Statements in the kernel, before the region.
    Before(Text),
    /// Statements in the kernel, after the region.
    After(Text),
    /// What opens and closes a construct around the region.
    Around(Text, Text),
    /// A whole loop nest in the region.
    Nest(Text),
    /// An `int` from 0 to 2, for subscripts and bounds.
    Offset(Text),
    /// An `int` from 0 to `@N`, for upper bounds.
    Bound(Text),
    /// The condition of an `if` in a nest.
    Condition(Text),
    /// A term of a sum.
    Value(Text),
    /// A cell that may be read and written.
    Cell(Text),
    /// Statements in an innermost loop.
    Inner(Text),
    /// Statements just before that loop.
    Leading(Text),
    /// Statements just after that loop.
    Trailing(Text),
    /// The feature does not mix: its program has no other, and is compiled on its own.
    Alone,
}

pub struct Feature {
    pub name: Text,
    pub parts: &'static [Part],
}

const fn feature(name: Text, parts: &'static [Part]) -> Feature {
    Feature { name, parts }
}

impl Feature {
    pub fn is_alone(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Alone))
    }
}

/// A kernel has at most one feature of each group.
pub const GROUPS: [&[Feature]; 7] = [
    preprocessor::FEATURES,
    types::FEATURES,
    calls::FEATURES,
    pointers::FEATURES,
    temporaries::FEATURES,
    threads::FEATURES,
    control::FEATURES,
];

pub fn all() -> impl Iterator<Item = &'static Feature> {
    GROUPS.into_iter().flatten()
}
