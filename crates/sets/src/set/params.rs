//! Lists of parameters. Operands match theirs by name, so each moves to a joint list first.

use std::sync::Arc;

use super::Name;

/// The names of the first columns. Cheap to clone.
pub type Params = Arc<[Name]>;

/// The parameters of all `lists`, in the order of their first use.
pub fn joint_params<'a>(lists: impl IntoIterator<Item = &'a Params>) -> Params {
    let mut joint: Vec<Name> = Vec::new();
    for name in lists.into_iter().flat_map(|list| list.iter()) {
        if !joint.contains(name) {
            joint.push(name.clone());
        }
    }
    joint.into()
}

/// Where each dimension goes when the parameters `from` become `to`, which include them.
pub fn param_placement(from: &[Name], to: &[Name]) -> impl Fn(usize) -> usize + use<> {
    let places: Vec<usize> = from.iter().filter_map(|name| to.iter().position(|other| other == name)).collect();
    let added = to.len() - from.len();
    move |dim| places.get(dim).copied().unwrap_or(dim + added)
}
