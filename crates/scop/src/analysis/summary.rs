//! What a SCoP prints as.

use zpoly_notation::prose::{counted, printable};

use crate::model::{Scop, Statement};

/// One line, such as `SCoP %a---%b in f: 2 statements, 3 arrays, 4 reads, 2 writes; parameters n, m`.
pub fn summary(scop: &Scop) -> String {
    let accesses = scop.live_statements().flat_map(Statement::live_accesses);
    let writes = accesses.clone().filter(|access| access.is_write()).count();
    let arrays = scop.accessed_arrays();
    let scalars = arrays.iter().filter(|array| array.len() == 0).count();
    let counts = [
        Some(counted(scop.live_statements().count(), "statement")),
        Some(counted(arrays.len() - scalars, "array")),
        (scalars > 0).then(|| counted(scalars, "scalar")),
        Some(counted(accesses.count() - writes + scop.hoisted_loads.len(), "read")),
        Some(counted(writes, "write")),
    ];
    let mut text = format!("SCoP {}", scop.name).trim_end().to_owned();
    text.extend(scop.function.iter().flat_map(|function| [" in ", function]));
    text.extend([": ", &counts.into_iter().flatten().collect::<Vec<_>>().join(", ")]);
    if !scop.params().is_empty() {
        text.extend([
            if scop.params().len() == 1 { "; parameter " } else { "; parameters " },
            &scop.params().join(", "),
        ]);
    }
    printable(&text).replace('\n', "\\n")
}
