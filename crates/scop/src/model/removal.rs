//! Why simplification removes a statement, an access or an instruction.

/// Why something was removed, in the order of Polly's statistics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Removal {
    EmptyDomain,
    Overwritten,
    Coalesced,
    Redundant,
    EmptyWrite,
    DeadAccess,
    DeadInstruction,
    NoWrite,
}

/// One count for each [`Removal`].
pub type Statistics = [usize; 8];

impl Removal {
    pub const ALL: [Removal; 8] = {
        use Removal::*;
        [EmptyDomain, Overwritten, Coalesced, Redundant, EmptyWrite, DeadAccess, DeadInstruction, NoWrite]
    };

    /// Polly's name for the count.
    pub fn statistic(self) -> &'static str {
        self.words().0
    }

    pub fn reason(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Removal::EmptyDomain => ("empty domains removed", "never runs"),
            Removal::Overwritten => ("overwrites removed", "overwritten before any read"),
            Removal::Coalesced => ("partial writes coalesced", "merged into a later write"),
            Removal::Redundant => ("redundant writes removed", "stores what the cell holds"),
            Removal::EmptyWrite => ("accesses with empty domains removed", "writes no cell"),
            Removal::DeadAccess => ("dead accesses removed", "value is never used"),
            Removal::DeadInstruction => ("dead instructions removed", "has no effect"),
            Removal::NoWrite => ("stmts removed", "writes nothing"),
        }
    }
}
