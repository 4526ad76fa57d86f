//! Carries the properties that this version does not know through a read and a write.
//!
//! They are held as raw JSON, since parsing would round a long number or reorder an object.

use std::fmt;

use serde::de::{DeserializeSeed, Error, IntoDeserializer, MapAccess, Visitor};
use serde::{Deserializer, Serialize, Serializer, forward_to_deserialize_any};
use serde_json::value::RawValue;

/// How deep the value of one property may nest: half of what serde_json reads by default.
pub const MAX_NESTING: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct Unknown(pub Vec<(String, Box<RawValue>)>);

impl Unknown {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0
            .iter()
            .find(|(key, _)| key == name)
            .map(|(_, value)| value.get())
    }

    /// Sets a property to this JSON, or removes it.
    pub fn set(&mut self, name: &str, json: Option<&str>) {
        if self.get(name) == json {
            return;
        }
        self.0.retain(|(key, _)| key != name);
        if let Some(json) = json
            && let Ok(value) = RawValue::from_string(json.into())
        {
            self.0.push((name.into(), value));
        }
    }
}

impl PartialEq for Unknown {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len()
            && self
                .0
                .iter()
                .all(|(key, value)| other.get(key) == Some(value.get()))
    }
}

impl Serialize for Unknown {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// Implements serde's traits for structs that derive them with `remote = "Self"` and have an
/// `unknown` field.
macro_rules! keep_unknown {
    ($($name:ty),+) => {$(
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(inner: D) -> Result<Self, D::Error> {
                let mut unknown = Unknown::default();
                let known = Self::deserialize(super::unknown::Sieve::new(inner, &mut unknown))?;
                Ok(Self { unknown, ..known })
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Self::serialize(self, serializer)
            }
        }
    )+};
}
pub(super) use keep_unknown;

/// Wraps a deserializer, then its visitor, then its map, so that a struct sees only its own fields.
pub struct Sieve<'u, T> {
    inner: T,
    fields: &'static [&'static str],
    unknown: &'u mut Unknown,
}

impl<'u, T> Sieve<'u, T> {
    pub fn new(inner: T, unknown: &'u mut Unknown) -> Self {
        Self {
            inner,
            fields: &[],
            unknown,
        }
    }
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Sieve<'_, D> {
    type Error = D::Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.inner.deserialize_map(Sieve {
            inner: visitor,
            fields,
            unknown: self.unknown,
        })
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.inner.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Sieve<'_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<V::Value, A::Error> {
        self.inner.visit_map(Sieve {
            inner: map,
            fields: self.fields,
            unknown: self.unknown,
        })
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Sieve<'_, A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        while let Some(key) = self.inner.next_key::<String>()? {
            if self.fields.contains(&key.as_str()) {
                return seed.deserialize(key.into_deserializer()).map(Some);
            }
            let value: Box<RawValue> = self.inner.next_value()?;
            if nesting(value.get()) > MAX_NESTING {
                return Err(A::Error::custom(format!(
                    "`{key}` nests deeper than the limit of {MAX_NESTING}"
                )));
            }
            self.unknown.0.push((key, value));
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.inner.next_value_seed(seed)
    }
}

fn nesting(json: &str) -> usize {
    let mut depth = 0;
    let mut deepest = 0;
    let mut in_string = false;
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => {
                bytes.next();
            }
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth -= 1,
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}
