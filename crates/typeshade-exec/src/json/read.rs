//! From JSON to a value of a given type.

use std::fmt;
use std::sync::Arc;

use serde::de::{Deserialize, Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value as Json};
use smol_str::SmolStr;
use typeshade_diagnostics::{count, nearest_name};
use typeshade_ir::value::{Collection, Texture, Value, Vector, Words};
use typeshade_ir::{CollectionType, HostShape, Length, Literal, Scalar, TextureClass, TextureType, Type, eval};

use super::{collection_shapes, element_shape, field_shape, number_from_json};
use crate::interpret::sampling::{ADDRESSES, FILTERS};

/// A part of the JSON that does not fit its type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Such as `points[2].weight`.
    pub path: String,
    /// What is wrong there, as a predicate: "must be a number, not `true`".
    pub problem: String,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` {}", self.path, self.problem)
    }
}

impl std::error::Error for Error {}

impl Error {
    fn new(problem: String) -> Self {
        Self { path: String::new(), problem }
    }

    fn expected(what: impl fmt::Display, found: &Json) -> Self {
        Self::new(match found {
            Json::Array(list) => format!("must be {what}, not a list of {}", list.len()),
            Json::Object(_) => format!("must be {what}, not an object"),
            _ => format!("must be {what}, not `{found}`"),
        })
    }

    fn under(self, step: impl fmt::Display) -> Self {
        Self { path: format!("{step}{}", self.path), ..self }
    }
}

/// Reads the parameter or binding `name`.
pub fn from_json(name: &str, json: &Json, ty: &Type, shape: &HostShape) -> Result<Value, Error> {
    read(json, ty, shape).map_err(|error| error.under(name))
}

/// As [`from_json`]. An array is read one element at a time, since a whole tree would dwarf the data.
pub fn from_text(name: &str, text: &RawValue, ty: &Type, shape: &HostShape) -> Result<Value, Error> {
    let value = match ty {
        Type::Array(array) if ty.is_runtime_array() && text.get().starts_with('[') => {
            text.deserialize_seq(Elements { ty: &array.element, shape: element_shape(shape) })
        }
        _ => Json::deserialize(text).map(|json| read(&json, ty, shape)),
    };
    value.unwrap_or_else(|error| Err(Error::new(format!("cannot be read: {error}")))).map_err(|error| error.under(name))
}

struct Elements<'a> {
    ty: &'a Type,
    shape: &'a HostShape,
}

impl<'de> Visitor<'de> for Elements<'_> {
    type Value = Result<Value, Error>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let (mut words, mut values, mut fault) = (Vec::new(), Vec::new(), None);
        let packed = match *self.ty {
            Type::Scalar(scalar) | Type::Atomic(scalar) if Words::holds(scalar) => Some(scalar),
            _ => None,
        };
        while let Some(element) = list.next_element::<Json>()? {
            match read(&element, self.ty, self.shape) {
                Ok(value) if packed.is_some() => words.push(value.component(0).word()),
                Ok(value) => values.push(value),
                Err(error) => _ = fault.get_or_insert(error.under(format_args!("[{}]", words.len() + values.len()))),
            }
        }
        Ok(match (fault, packed) {
            (Some(fault), _) => Err(fault),
            (None, Some(scalar)) => Ok(Value::Words(Arc::new(Words { scalar, bits: words }))),
            (None, None) => Ok(Value::Composite(Arc::new(values))),
        })
    }
}

fn read(json: &Json, ty: &Type, shape: &HostShape) -> Result<Value, Error> {
    let numbers = |scalar: Scalar, count: u8| {
        let parts = list(json, Some(count.into()), |part| Ok(scalar_from(part, scalar, &HostShape::Plain)?.into()))?;
        Ok(eval::construct(ty, &parts).unwrap_or_default())
    };
    match (ty, shape) {
        (_, HostShape::Optional) => Err(Error::new("is an optional value, which a host cannot pass".into())),
        (&Type::Scalar(scalar) | &Type::Atomic(scalar), _) => Ok(scalar_from(json, scalar, shape)?.into()),
        (&Type::Vector(scalar, size), _) => numbers(scalar, size),
        (&Type::Matrix { scalar, columns, rows }, _) => numbers(scalar, columns * rows),
        (Type::Array(array), HostShape::Record(keys, value_shape)) => {
            let keys: Vec<&str> = keys.iter().map(SmolStr::as_str).collect();
            members(json, &keys, |_, member| read(member, &array.element, value_shape))
        }
        (Type::Array(array), _) => {
            let length = if let Length::Fixed(length) = array.length { Some(length as usize) } else { None };
            Ok(Value::Composite(Arc::new(list(json, length, |it| read(it, &array.element, element_shape(shape)))?)))
        }
        (Type::Struct(strukt), _) => {
            let names: Vec<&str> = strukt.fields.iter().map(|field| field.name.as_str()).collect();
            members(json, &names, |at, member| read(member, &strukt.fields[at].ty, field_shape(shape, at)))
        }
        (Type::Collection(ty), _) => collection(json, ty, shape),
        (Type::Texture(ty), _) => texture(json, *ty),
        (Type::Sampler { comparison: false }, _) => sampler(json),
        (Type::Void | Type::Sampler { .. } | Type::Invalid, _) => {
            Err(Error::new(format!("is a `{ty}`, which cannot be written as JSON")))
        }
    }
}

fn scalar_from(json: &Json, scalar: Scalar, shape: &HostShape) -> Result<Literal, Error> {
    if let HostShape::Key(keys) = shape {
        let id = keys.iter().position(|key| Some(key.as_str()) == json.as_str());
        let quoted = || keys.iter().map(|key| format!("`{}`", Json::from(key.as_str()))).collect::<Vec<_>>().join(", ");
        return id
            .map(|id| Literal::U32(id as u32))
            .ok_or_else(|| Error::expected(format!("one of {}", quoted()), json));
    }
    let number = number_from_json(json).map(|number| (number, Literal::of(scalar, number)));
    let whole = number.filter(|(number, literal)| literal.as_f64() == *number);
    let (literal, what) = match scalar {
        Scalar::Bool => (json.as_bool().map(Literal::Bool), "`true` or `false`"),
        Scalar::I32 => (whole.map(|it| it.1), "a whole number from -2147483648 to 2147483647"),
        Scalar::U32 => (whole.map(|it| it.1), "a whole number from 0 to 4294967295"),
        Scalar::F32 | Scalar::F64 => (number.map(|it| it.1), "a number"),
    };
    literal.ok_or_else(|| Error::expected(what, json))
}

fn list<T>(json: &Json, length: Option<usize>, read: impl Fn(&Json) -> Result<T, Error>) -> Result<Vec<T>, Error> {
    let Some(elements) = json.as_array().filter(|list| length.is_none_or(|length| list.len() == length)) else {
        let what = length.map_or("a list".into(), |length| format!("a list of {}", count(length, "value")));
        return Err(Error::expected(what, json));
    };
    let read_at = |(at, element)| read(element).map_err(|error| error.under(format_args!("[{at}]")));
    elements.iter().enumerate().map(read_at).collect()
}

/// An object with no key but those of `names`.
fn object<'j>(json: &'j Json, names: &[&str]) -> Result<&'j Map<String, Json>, Error> {
    let quoted = || names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    let object = json.as_object().ok_or_else(|| Error::expected(format!("an object with {}", quoted()), json))?;
    let Some(unknown) = object.keys().find(|key| !names.contains(&key.as_str())) else { return Ok(object) };
    Err(Error::new(match nearest_name(unknown, names.iter().copied()) {
        Some(name) => format!("has no `{unknown}`; did you mean `{name}`?"),
        None => format!("has no `{unknown}`, only {}", quoted()),
    }))
}

fn member<T>(object: &Map<String, Json>, name: &str, read: impl Fn(&Json) -> Result<T, Error>) -> Result<T, Error> {
    let value = object.get(name).map_or_else(|| Err(Error::new("is missing".into())), read);
    value.map_err(|error| error.under(format_args!(".{name}")))
}

fn members(json: &Json, names: &[&str], read: impl Fn(usize, &Json) -> Result<Value, Error>) -> Result<Value, Error> {
    let object = object(json, names)?;
    let values = names.iter().enumerate().map(|(at, name)| member(object, name, |json| read(at, json)));
    Ok(Value::Composite(Arc::new(values.collect::<Result<_, _>>()?)))
}

fn collection(json: &Json, ty: &CollectionType, shape: &HostShape) -> Result<Value, Error> {
    let (key_shape, value_shape) = collection_shapes(shape);
    let entries = list(json, None, |entry| match (&ty.value, entry.as_array().map(Vec::as_slice)) {
        (None, _) => Ok((scalar_from(entry, ty.key, key_shape)?, Value::Void)),
        (Some(value_ty), Some([key, value])) => Ok((
            scalar_from(key, ty.key, key_shape).map_err(|error| error.under("[0]"))?,
            read(value, value_ty, value_shape).map_err(|error| error.under("[1]"))?,
        )),
        (Some(_), _) => Err(Error::expected("a `[key, value]` pair", entry)),
    })?;
    let mut collection = Collection::new(ty.key);
    entries.into_iter().for_each(|(key, value)| collection.insert(key, value));
    Ok(Value::Collection(Arc::new(collection)))
}

fn texture(json: &Json, ty: TextureType) -> Result<Value, Error> {
    let object = object(json, &["width", "height", "texels"])?;
    let extent = |json: &Json| {
        let extent = json.as_u64().filter(|extent| (1..=8192).contains(extent));
        extent.map(|extent| extent as u32).ok_or_else(|| Error::expected("a whole number from 1 to 8192", json))
    };
    let (width, height) = (member(object, "width", extent)?, member(object, "height", extent)?);
    if width * height > Value::MAX_ZERO_LENGTH {
        return Err(Error::new(format!("has more than {} texels", Value::MAX_ZERO_LENGTH)));
    }
    let (scalar, format) = match ty.class {
        TextureClass::Sampled(scalar) => (scalar, None),
        TextureClass::Depth => (Scalar::F32, None),
        TextureClass::Storage(format, _) => (format.scalar(), Some(format)),
    };
    let stored = |texel: Vector| format.map_or(texel, |format| format.quantize(texel));
    let texel =
        |json: &Json| Ok(stored(Vector::new(list(json, Some(4), |it| scalar_from(it, scalar, &HostShape::Plain))?)));
    let length = (width * height) as usize;
    let texels = if object.contains_key("texels") {
        member(object, "texels", |json| list(json, Some(length), texel))?
    } else {
        vec![stored(Vector::new([Literal::of(scalar, 0.0); 4])); length]
    };
    Ok(Value::Texture(Arc::new(Texture { width, height, texels })))
}

fn sampler(json: &Json) -> Result<Value, Error> {
    let object = object(json, &["filter", "address"])?;
    let choice = |name: &str, words: &[&str]| {
        let shape = HostShape::Key(words.iter().copied().map(Into::into).collect());
        let read = |json: &Json| scalar_from(json, Scalar::U32, &shape).map(Value::Scalar);
        if object.contains_key(name) { member(object, name, read) } else { Ok(0_u32.into()) }
    };
    Ok(Value::composite([choice("filter", &FILTERS)?, choice("address", &ADDRESSES)?]))
}
