//! The verdict on a Fortran assignment in each format.

use serde_json::json;
use zpoly_fortran::report;
use zpoly_fortran::sections::{LoopName, Verdict};
use zpoly_notation::readable::Spelling;
use zpoly_sets::error::Result;
use zpoly_sets::set::Union;

use super::{Detail, Object, Sheet, Show, json_object};
use crate::eval::Value;

impl Show for Verdict {
    fn sheets(&self, detail: Detail) -> Result<Vec<Sheet>> {
        let spelling = detail.spelling();
        let extents = self.assignment.operands.iter().map(|section| {
            (format!("extents of {}", section.text), report::extents(self, section, spelling).join(" by "))
        });
        let rows = extents
            .chain(report::answers(self, spelling)?)
            .map(|(question, answer)| vec![question.into(), answer.into()]);
        Ok(vec![Sheet::new(["question", "answer"], rows.collect())])
    }

    fn describe(&self, object: &mut Object) -> Result<()> {
        let set = |values: &Union| json_object(&Value::Set(values.clone()));
        let sections = self
            .assignment
            .operands
            .iter()
            .map(|it| json!({ "text": it.text, "extents": report::extents(self, it, Spelling::Isl) }));
        object.insert("sections".into(), sections.collect());
        object.insert("conforms".into(), set(&self.conforming)?);
        if !self.repeated.is_empty()? {
            object.insert("assigned_twice".into(), set(&self.repeated)?);
        }
        if self.assignment.may_reallocate() {
            object.insert("reallocated".into(), set(&self.reallocated)?);
        }
        object.insert("safe_forward".into(), set(&self.forward)?);
        object.insert("safe_reversed".into(), set(&self.reversed)?);
        object.insert("needs_temporary".into(), set(&self.temporary)?);
        let mixed = self.mixed.iter().map(|(backwards, values)| {
            let name = |name: &LoopName| match name {
                LoopName::Dimension(number) => json!(number),
                LoopName::Index(index) => json!(index),
            };
            let loops: Vec<_> = backwards.iter().map(name).collect();
            Ok(json!({ "reversed_loops": loops, "safe": set(values)? }))
        });
        object.insert("mixed".into(), mixed.collect::<Result<_>>()?);
        if let Some(values) = &self.separate {
            object.insert("safe_separate".into(), set(values)?);
        }
        if !self.data.is_empty() {
            object.insert("data".into(), json!(self.data));
        }
        Ok(())
    }
}
