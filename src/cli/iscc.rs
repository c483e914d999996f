//! Standing in for iscc: its name, and the flags that tune isl and barvinok.

use std::ffi::{OsStr, OsString};
use std::path::Path;

/// The names of the flags, without their optional prefixes. Those that end in `=` take a value.
const TUNING_FLAGS: &str = "\
    approximation-method= ast-always-print-block ast-build-allow-else ast-build-allow-or \
    ast-build-atomic-upper-bound ast-build-detect-min-max ast-build-exploit-nested-bounds \
    ast-build-group-coscheduled ast-build-prefer-pdiv ast-build-scale-strides \
    ast-build-separation-bounds= ast-iterator-type= ast-print-macro-once ast-print-outermost-block \
    bernstein-recurse= bernstein-triangulate bound= chamber-decomposition= closure= \
    coalesce-bounded-wrapping coalesce-preserve-locals context= convex-hull= gbr-only-first gbr= \
    index= integer-hull= lll-reduction-den= lll-reduction-num= lp= max-operations= on-error= \
    pip-symmetry polynomial-approximation= primal print-stats scale-options= schedule-algorithm= \
    schedule-carry-self-first schedule-max-coefficient= schedule-max-constant-term= \
    schedule-maximize-band-depth schedule-maximize-coincidence schedule-outer-coincidence \
    schedule-parametric schedule-separate-components schedule-serialize-sccs schedule-split-scaled \
    schedule-treat-coalescing schedule-whole-component specialization= summation= table \
    tile-scale-tile-loops tile-shift-point-loops verbose volume-triangulation=";

pub fn is_its_name(program: &OsStr) -> bool {
    Path::new(program).file_stem() == Some("iscc".as_ref())
}

/// Separates zpoly's own arguments from the tuning flags and their values.
pub fn split_tuning_flags(mut arguments: impl Iterator<Item = OsString>) -> (Vec<OsString>, Vec<String>) {
    let (mut ours, mut flags) = (Vec::new(), Vec::new());
    while let Some(argument) = arguments.next() {
        let text = argument.to_string_lossy().into_owned();
        match lacks_value(&text) {
            Some(lacks_value) => {
                flags.push(text);
                flags.extend(arguments.by_ref().take(lacks_value.into()).map(|value| value.to_string_lossy().into()));
            }
            None if text == "--" => ours.extend([argument].into_iter().chain(arguments.by_ref())),
            None => ours.push(argument),
        }
    }
    (ours, flags)
}

/// For a tuning flag, whether the next argument is its value.
fn lacks_value(argument: &str) -> Option<bool> {
    let flag = argument.strip_prefix("--")?;
    let flag = ["no-", "barvinok-", "no-", "isl-", "no-"]
        .iter()
        .fold(flag, |flag, prefix| flag.strip_prefix(prefix).unwrap_or(flag));
    let name = flag.split('=').next()?;
    let known = TUNING_FLAGS.split(' ').find(|known| known.trim_end_matches('=') == name)?;
    Some(known.ends_with('=') && name == flag)
}
