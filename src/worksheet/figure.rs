//! A value at the positions of its sliders: how many points it has there, and its picture or its table.
//!
//! The value comes as text, so this can run apart from the script that made it.

use serde_json::{Value as Json, json};
use zpoly_sets::count::{Formula, Number, Piecewise, card};
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Name, Relation, Space, Union};

use super::messages::refusal;
use super::parameters::{items, parameters};
use crate::eval::{Value, parse_literal};
use crate::render::page;

/// A value for each parameter that matters.
struct Setting(Vec<(Name, Int)>);

pub fn at(literal: &str, positions: &str, shape: &str) -> Result<Json> {
    let value = parse_literal("value", literal).map_err(|message| Error::invalid(message.text))?;
    let positions: Json = serde_json::from_str(positions).unwrap_or_default();
    let setting = parameters(&value)?.into_iter().map(|parameter| {
        let position = positions[&*parameter.name].as_str().filter(|_| parameter.is_open);
        (parameter.name, position.and_then(|text| text.parse().ok()).unwrap_or(parameter.initial))
    });
    let setting = Setting(setting.collect());
    let items: Vec<&Value> = items(&value).iter().map(|item| item.flagged().unwrap_or(item)).collect();
    let counts = items.iter().filter_map(|item| setting.count(item).transpose()).collect::<Result<Vec<_>>>()?;
    let text = if let [only] = items[..] { setting.text(only)? } else { None };
    let mut fixed = items.iter().map(|item| setting.fix(item)).collect::<Result<Vec<_>>>()?;
    let fixed = if fixed.len() == 1 { fixed.swap_remove(0) } else { Value::List(fixed.into()) };
    let mut figure = json!({ "counts": counts, "text": text });
    let shown = match shape {
        "picture" => page::drawing(&fixed).map(|drawing| figure["picture"] = drawing.into()),
        "table" => page::tables(&fixed).map(|tables| figure["tables"] = tables),
        _ => Ok(()),
    };
    if let Err(error) = shown {
        figure["refusal"] = refusal(&error);
    }
    Ok(figure)
}

impl Setting {
    /// A parameter that does not matter is 0.
    fn value_of(&self, name: &Name) -> Int {
        self.0.iter().find(|(known, _)| known == name).map(|(_, value)| value.clone()).unwrap_or_default()
    }

    /// `[n] -> { : n = 6 }`
    fn as_set(&self) -> Union {
        let mut point = Conjunct::universe(self.0.len());
        self.0.iter().enumerate().for_each(|(column, (_, value))| point.add_equality(&Row::var(column) - value));
        let part = Relation::new(Space::params(), self.0.len(), point.simplified().into_iter().collect());
        Union::new(self.0.iter().map(|(name, _)| name.clone()).collect(), vec![part])
    }

    /// The value at this setting. A function of the parameters alone stays whole, or it would be a single number.
    fn fix(&self, value: &Value) -> Result<Value> {
        Ok(match value {
            Value::Set(set) => Value::Set(set.intersect_params(&self.as_set())?),
            Value::Map(map) => Value::Map(map.intersect_params(&self.as_set())?),
            Value::Polynomial(function) if has_variables(function) => {
                Value::Polynomial(function.restricted(&self.as_set())?)
            }
            Value::Fold(function) if has_variables(function) => Value::Fold(function.restricted(&self.as_set())?),
            Value::Quotient(function) if has_variables(function) => {
                Value::Quotient(function.restricted(&self.as_set())?)
            }
            _ => value.clone(),
        })
    }

    /// The number of points or pairs, the value of a function of the parameters, or whether a condition on them holds.
    fn count(&self, value: &Value) -> Result<Option<Json>> {
        let (of, number) = match value {
            Value::Set(set) if set.is_parameter_set() => {
                ("condition", Some(u8::from(!self.substituted(set)?.is_empty()?).to_string()))
            }
            Value::Set(set) => ("points", size(&self.substituted(set)?)?),
            Value::Map(map) => ("pairs", size(&self.substituted(map)?.wrap())?),
            Value::Polynomial(function) => return Ok(self.evaluated(function)),
            Value::Fold(function) => return Ok(self.evaluated(function)),
            Value::Quotient(function) => return Ok(self.evaluated(function)),
            _ => return Ok(None),
        };
        Ok(number.map(|number| json!({ "of": of, "number": number })))
    }

    /// The value at this setting in the readable style, unless its count says it all.
    fn text(&self, value: &Value) -> Result<Option<String>> {
        let fixed = match value {
            Value::Set(set) if !set.is_parameter_set() => Value::Set(self.substituted(set)?),
            Value::Map(map) => Value::Map(self.substituted(map)?),
            Value::Polynomial(function) if has_variables(function) => self.fix(value)?,
            Value::Fold(function) if has_variables(function) => self.fix(value)?,
            Value::Quotient(function) if has_variables(function) => self.fix(value)?,
            _ => return Ok(None),
        };
        page::readable(&fixed).map(Some)
    }

    fn substituted(&self, union: &Union) -> Result<Union> {
        let mut params = union.params().iter().enumerate().rev();
        params.try_fold(union.clone(), |rest, (column, name)| rest.substitute(column, &self.value_of(name)))
    }

    fn evaluated<T: Formula>(&self, function: &Piecewise<T>) -> Option<Json> {
        let point = Row::from_coefficients(function.params().iter().map(|name| self.value_of(name)));
        let value = match function.parts() {
            [] => function.value_outside(),
            [part] if part.space.is_params() => function.value_at(part, &point),
            _ => return None,
        };
        let decimal = if let Some(Number::Finite(ratio)) = &value { page::decimal(ratio) } else { None };
        let number = value.map_or("undefined".into(), |number| number.to_string());
        Some(json!({ "of": "value", "number": number, "decimal": decimal }))
    }
}

fn has_variables<T: Formula>(function: &Piecewise<T>) -> bool {
    function.parts().iter().any(|part| !part.space.is_params())
}

fn size(set: &Union) -> Result<Option<String>> {
    Ok(card(set)?.as_number().as_ref().map(Number::to_string))
}
