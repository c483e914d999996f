//! Whether two programs gave the same answers, however they spell them.

use zpoly::Calculator;

/// What two right answers have in common.
#[derive(Clone, Copy, PartialEq)]
pub enum Agreement {
    Equal,
    /// Each is any point of a set, so both are there or neither is.
    Samples,
    /// Each is a closure with its flag, and an exact one lies inside the other.
    Closures,
    /// Many schedules and loop nests are right, so they are not compared.
    Open,
    /// iscc lacks the feature.
    BeyondIscc,
}

impl Agreement {
    /// A few words on the outputs, which have one answer a line. It is an error if they disagree.
    pub fn verdict(self, ours: &str, theirs: &str) -> Result<String, String> {
        let test = match self {
            Agreement::Equal => "A = B",
            Agreement::Samples => "(empty A) = (empty B)",
            Agreement::Closures => "(not A[1] or A[0] <= B[0]) and (not B[1] or B[0] <= A[0])",
            Agreement::Open | Agreement::BeyondIscc => return Ok("not compared".into()),
        };
        let agree =
            |(a, b)| Calculator::new().run(&format!("A := {a}; B := {b}; {test};")).is_ok_and(|text| text == "True\n");
        let count = ours.lines().count();
        match ours.lines().zip(theirs.lines()).position(|pair| !agree(pair)) {
            Some(index) => Err(format!("answer {} DIFFERS", index + 1)),
            None if count != theirs.lines().count() => Err("their number DIFFERS".into()),
            None => Ok(format!("{count} of {count} agree")),
        }
    }
}
