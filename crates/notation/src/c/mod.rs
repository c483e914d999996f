//! C as a small syntax tree, and its one printer. All C that zpoly writes is built here.
//!
//! | Job | Where |
//! |---|---|
//! | Expressions | `expression` |
//! | Statements, declarations and directives | `block` |
//! | From the tree to text | `print` |
//! | Generated loops as a tree | `loops` |
//! | Quasi-affine forms and polynomials as a tree | `forms` |
//! | The user's names as identifiers | `names` |

mod block;
mod expression;
mod forms;
mod loops;
mod names;
mod print;

pub use block::{BlockItem, Declaration, For};
pub use expression::{Expression, Infix, Prefix};
pub use forms::{IndexWriter, polynomial};
pub use loops::{HELPERS, Vocabulary, iscc_code};
pub use names::identifiers;
pub use print::{Layout, printed};
