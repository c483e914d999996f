//! Which value each access loads or stores, as far as the file tells.
//!
//! A scalar is named after its value, array accesses are listed in the order of their instructions,
//! and a statement is named after the block from which a `phi` takes its value.
//! Invariant: two accesses of a statement get the same text only if their values are the same.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::polly_record::Instruction;
use crate::model::{Access, Scop, Statement};
use crate::polly::ir::{Line, in_polly, lines, makers};

pub struct Values(Vec<StatementValues>);

/// Each list has one entry for each access.
pub struct StatementValues {
    pub values: Vec<Option<String>>,
    /// The instruction of each array access; `None` if they cannot be paired.
    pub instructions: Option<Vec<Option<usize>>>,
}

/// Whether the access passes a value to a `phi`, or fetches it for one.
pub fn is_phi(access: &Access) -> bool {
    access.is_scalar && access.original_name().ends_with("__phi")
}

/// The scalars that some statement reads.
pub fn read_scalars(scop: &Scop) -> FxHashSet<&str> {
    let accesses = scop.statements.iter().flat_map(|statement| &statement.accesses);
    accesses.filter(|access| access.is_scalar && !access.is_write()).map(Access::original_name).collect()
}

impl Values {
    pub fn of(scop: &Scop) -> Values {
        let record = scop.polly_record();
        let mut names = Names { read_scalars: read_scalars(scop), ..Names::default() };
        for line in (0..scop.statements.len()).flat_map(|index| lines(record.instructions(index))) {
            for name in line.result.into_iter().chain(line.operands()) {
                let known = names.in_ir.entry(in_polly(name)).or_insert(Some(name));
                *known = known.filter(|known| *known == name);
            }
            names.phis.extend(line.result.filter(|_| line.opcode == "phi").map(|name| (name, line)));
        }
        let statements = scop.statements.iter().enumerate();
        Values(statements.map(|(index, statement)| names.values(statement, record.instructions(index))).collect())
    }

    pub fn of_statement(&self, index: usize) -> &StatementValues {
        &self.0[index]
    }
}

#[derive(Default)]
struct Names<'a> {
    /// From Polly's spelling of a value to LLVM's; `None` if two values share it.
    in_ir: FxHashMap<String, Option<&'a str>>,
    phis: FxHashMap<&'a str, Line<'a>>,
    read_scalars: FxHashSet<&'a str>,
}

impl Names<'_> {
    fn values(&self, statement: &Statement, code: Option<&[Instruction]>) -> StatementValues {
        let lines = lines(code);
        let instructions = code.and_then(|_| makers(statement, &lines));
        let value = |(index, access): (usize, &Access)| {
            if access.value.is_some() {
                return access.value.clone();
            } else if access.is_scalar {
                return self.scalar_value(statement, &lines, access);
            }
            let line = lines[instructions.as_ref()?[index]?];
            line.stored().or(line.result.filter(|_| line.opcode == "load")).map(String::from)
        };
        StatementValues { values: statement.accesses.iter().enumerate().map(value).collect(), instructions }
    }

    fn scalar_value(&self, statement: &Statement, lines: &[Line], access: &Access) -> Option<String> {
        // A scalar such as `MemRef4` has a number that says nothing about its value.
        let scalar = access.original_name().strip_prefix("MemRef_")?;
        let scalar = scalar.strip_suffix("__phi").unwrap_or(scalar);
        let name = self.in_ir.get(scalar).map_or(Some(format!("%{scalar}")), |name| name.map(String::from))?;
        if !access.is_write() {
            return Some(name);
        } else if is_phi(access) {
            return passed_value(statement, *self.phis.get(name.as_str())?);
        }
        // Any other write may be to a `phi` after the SCoP, of a value that nothing shows.
        let is_defined = lines.iter().any(|line| line.result == Some(&name));
        (is_defined || self.read_scalars.contains(access.original_name())).then_some(name)
    }
}

/// What `statement` passes to `phi`. The statements of one block differ in a suffix such as `_b` or `_last`.
fn passed_value(statement: &Statement, phi: Line) -> Option<String> {
    let name = statement.name.strip_prefix("Stmt_").filter(|_| !statement.is_region)?;
    let is_suffix = |suffix: &str| suffix == "last" || suffix.len() == 1 && suffix.starts_with(char::is_lowercase);
    let stem = name.rsplit_once('_').filter(|(_, suffix)| is_suffix(suffix)).map(|(stem, _)| stem);
    let incoming = phi.incoming();
    let from = |name: &str| incoming.iter().find(|(_, block)| in_polly(block) == name).map(|(value, _)| value.clone());
    from(name).or_else(|| from(stem?))
}
