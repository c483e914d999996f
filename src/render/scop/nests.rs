//! The part of a report on what each loop nest costs: its operations, its footprint and its cache misses.

use serde_json::{Value as Json, json};
use zpoly_scop::{Cache, Misses, Nest, Scop};
use zpoly_sets::error::Result;
use zpoly_sets::num::Int;

use super::report::{Finding, missing, section, size_cell, size_text, unless_refused};
use crate::render::{Cell, Sheet, json};

/// A cache, and the values of the parameters for which its misses are counted.
#[derive(Clone)]
pub struct CacheModel {
    pub cache: Cache,
    pub sizes: Vec<(String, Int)>,
}

pub struct Costs {
    nests: Vec<Nest>,
    /// If a cache is named: that with the sizes that the SCoP has, and the misses of each nest.
    misses: Option<(CacheModel, Finding<Vec<Misses>>)>,
}

impl Costs {
    pub fn of(scop: &Scop) -> Result<Costs> {
        Ok(Costs { nests: scop.nests()?, misses: None })
    }

    /// The sizes may be those of several SCoPs, so each takes the ones that it has.
    pub fn add_misses(&mut self, scop: &Scop, model: &CacheModel) -> Result<()> {
        let mut model = model.clone();
        model.sizes.retain(|(name, _)| scop.has_size(name));
        let sized = model.sizes.iter().try_fold(scop.clone(), |scop, (name, value)| scop.substituted(name, value));
        let mut misses = unless_refused(sized.and_then(|sized| sized.misses_of_nests(&self.nests, &model.cache)))?;
        let open = scop.params().iter().find(|param| model.sizes.iter().all(|(name, _)| **name != ***param));
        if let (Err(cause), Some(open)) = (&mut misses, open) {
            cause.push_str(&format!(" (`--size {open}=1000` gives a value)"));
        }
        self.misses = Some((model, misses));
        Ok(())
    }

    pub fn sheets(&self, scop: &Scop) -> Vec<Sheet> {
        let name = |nest: &Nest| Cell::from(names(scop, nest).join(", "));
        let row = |nest: &Nest| vec![name(nest), size_cell(&nest.operations), size_cell(&nest.footprint)];
        let columns = ["statements", "operations", "cells touched"];
        let mut sheets = vec![section("Nests, to leading order", columns, self.nests.iter().map(row).collect())];
        let Some((CacheModel { cache, sizes }, misses)) = &self.misses else { return sheets };
        let mut title = format!("Misses of {} bytes in lines of {}", cache.bytes(), cache.line_bytes());
        title.extend(sizes.iter().map(|(name, value)| format!(", {name} = {value}")));
        let row = |(nest, it): (&Nest, &Misses)| {
            vec![name(nest), Cell::Integer(it.cold.clone()), Cell::Integer(it.capacity.clone())]
        };
        sheets.push(match misses {
            Ok(misses) => {
                section(&title, ["statements", "cold", "capacity"], self.nests.iter().zip(misses).map(row).collect())
            }
            Err(cause) => missing(&title, cause),
        });
        sheets
    }

    pub fn json(&self, scop: &Scop) -> Json {
        let nest = |nest: &Nest| {
            let [operations, footprint] = [&nest.operations, &nest.footprint].map(size_text);
            json!({ "statements": names(scop, nest), "operations": operations, "footprint": footprint })
        };
        self.nests.iter().map(nest).collect()
    }

    /// Adds the cache to the JSON `report`, and its misses to each nest there.
    pub fn add_cache_to(&self, report: &mut Json) {
        let Some((CacheModel { cache, sizes }, misses)) = &self.misses else { return };
        report["cache"] = json!({
            "bytes": json::integer(&cache.bytes()),
            "line": json::integer(cache.line_bytes()),
            "sizes": sizes.iter().map(|(name, value)| (name, json::integer(value))).collect::<Json>(),
            "unknown_because": misses.as_ref().err(),
        });
        for position in 0..self.nests.len() {
            let own = misses.as_ref().ok().map(|misses| &misses[position]);
            let own = own.map(|it| json!({ "cold": json::integer(&it.cold), "capacity": json::integer(&it.capacity) }));
            report["nests"][position]["misses"] = json!(own);
        }
    }
}

fn names<'a>(scop: &'a Scop, nest: &Nest) -> Vec<&'a str> {
    nest.statements.iter().map(|&position| scop.statements[position].name.as_str()).collect()
}
