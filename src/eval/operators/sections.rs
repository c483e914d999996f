//! Fortran's array sections.

use std::path::Path;
use std::sync::Arc;

use zpoly_fortran::read_assignment;
use zpoly_sets::error::Result;

use super::Area;
use crate::eval::Value;

#[rustfmt::skip]
pub static AREA: Area = Area {
    title: "Fortran array sections",
    conversions: &[],
    rows: &[
        row!(["overlap"], (a: Set, b: Set) -> Set, a.intersect(b)?.parameter_set().simplify()?,
             "The values of the parameters for which the two share an element.",
             "overlap([n] -> { A[1:n:2] }, [n] -> { A[n:1:-2] })"),
        row!(["section"], (text: String) -> Assignment, Arc::new(read_assignment(text)?.judge()?),
             "Says when the shapes of a Fortran array assignment, `where` or `forall` conform, and when a loop can do it in place.",
             "section \"a(2:n) = a(1:n-1)\""),
        row!(["conforms"], (a: Assignment) -> Set, a.conforming.clone(),
             "The values of the parameters for which its shapes conform.", "conforms (section \"a(1:n) = b(2:m)\")"),
        row!(["safe_forward"], (a: Assignment) -> Set, a.forward.clone(),
             "The conforming values for which a forward loop is right.", "safe_forward (section \"a(2:n) = a(1:n-1)\")"),
        row!(["safe_reversed"], (a: Assignment) -> Set, a.reversed.clone(),
             "The conforming values for which a reversed loop is right.",
             "safe_reversed (section \"a(1:n) = a(k+1:k+n)\")"),
        row!(["needs_temporary"], (a: Assignment) -> Set, a.temporary.clone(),
             "The conforming values for which neither loop is right.",
             "needs_temporary (section \"a(1:n) = a(n:1:-1)\")"),
    ],
};

impl Value {
    /// The verdict on the statement in a file, if its name is that of Fortran in free form.
    pub fn of_fortran(name: &str, text: &str) -> Option<Result<Value>> {
        let extension = Path::new(name).extension()?.to_string_lossy().to_lowercase();
        let is_fortran = ["f90", "f95", "f03", "f08", "f18"].contains(&&*extension);
        is_fortran.then(|| Ok(Value::Assignment(Arc::new(read_assignment(text)?.judge()?))))
    }
}
