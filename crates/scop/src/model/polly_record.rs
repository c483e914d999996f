//! What one of Polly's files says beyond the model: its assumptions, its other JSON keys, and LLVM's instructions.
//!
//! Each list is in the order of the SCoP's own.

use zpoly_sets::error::Result;

use super::Formula;

/// The JSON object that an item was read from, with the keys that mean nothing to the model.
pub type Keys = serde_json::Map<String, serde_json::Value>;

#[derive(Clone, Default)]
pub struct Record {
    /// Whether the file marks its may-writes, scalars and regions. A plain JSCoP file does not.
    pub is_annotated: bool,
    /// The model holds for the parameters that are in the first of these two sets and not in the second.
    pub assumed_context: Option<Formula>,
    pub invalid_context: Option<Formula>,
    pub keys: Keys,
    pub array_keys: Vec<Keys>,
    pub statements: Vec<StatementRecord>,
}

#[derive(Clone, Default)]
pub struct StatementRecord {
    pub keys: Keys,
    pub access_keys: Vec<Keys>,
    pub instructions: Option<Vec<Instruction>>,
}

/// One line of LLVM IR.
#[derive(Clone)]
pub struct Instruction {
    pub text: String,
    pub is_dead: bool,
}

impl Record {
    /// Narrows the assumed context to this set of parameters.
    pub fn assume(&mut self, condition: Formula) -> Result<()> {
        self.assumed_context = Some(match &self.assumed_context {
            Some(assumed) => Formula::of(&assumed.value.intersect(&condition.value)?)?,
            None => condition,
        });
        Ok(())
    }

    /// The instructions of the statement at this position, if the file lists them.
    pub fn instructions(&self, statement: usize) -> Option<&[Instruction]> {
        self.statements.get(statement)?.instructions.as_deref()
    }
}
