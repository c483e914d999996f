//! With the feature `serde`, a value is stored as the text that reads back as it.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::{Affine, Fold, Function, Integer, Map, Polynomial, Quotient, Schedule, Scop, Set, Space, Value};

macro_rules! as_text {
    ($($name:ident),* => $write:expr, $read:expr) => {$(
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let write: fn(&$name) -> Result<String, super::Error> = $write;
                serializer.serialize_str(&write(self).map_err(ser::Error::custom)?)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<$name, D::Error> {
                $read(&String::deserialize(deserializer)?).map_err(de::Error::custom)
            }
        }
    )*};
}

as_text!(Set, Map, Polynomial, Fold, Quotient, Function, Schedule => |value| value.to_saved(), str::parse);
as_text!(Affine, Integer, Space => |value| Ok(value.to_string()), str::parse);
as_text!(Scop => Scop::to_saved, Scop::from_saved);
as_text!(Value => Value::to_saved, Value::from_saved);
