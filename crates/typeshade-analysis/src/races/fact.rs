//! What one lane knows of a value.

use std::hash::Hash;

use typeshade_ir::value::Value;
use typeshade_ir::{Length, Literal, Type, fingerprint};

/// Every number of a uniform, and every length. It is larger than any workgroup, so that guards let all lanes pass.
const SAMPLE: f64 = 4099.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Known(Value),
    /// A digest of how it is computed from data. Two lanes with the same digest have the same value.
    Data(u64),
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Fact {
    pub term: Term,
    /// Whether WGSL takes it to differ between the invocations of a workgroup.
    pub varies: bool,
    /// Whether it comes from a sample. It may then decide a branch, which some call does take, but not an index.
    pub is_sampled: bool,
}

impl Fact {
    pub const UNKNOWN: Self = Self { term: Term::Unknown, varies: true, is_sampled: false };

    pub const fn known(value: Value) -> Self {
        Self { term: Term::Known(value), varies: false, is_sampled: false }
    }

    pub fn sample(ty: &Type) -> Self {
        Self { term: sample(ty).map_or(Term::Unknown, Term::Known), varies: false, is_sampled: true }
    }

    pub const fn value(&self) -> Option<&Value> {
        if let Term::Known(value) = &self.term { Some(value) } else { None }
    }

    /// The result of an operation, which `key` tells from others and `compute` does on known operands.
    pub fn of(key: impl Hash, operands: &[Self], compute: impl FnOnce(&[Value]) -> Option<Value>) -> Self {
        let values: Option<Vec<Value>> = operands.iter().map(|it| it.value().cloned()).collect();
        let digests: Option<Vec<u64>> = operands.iter().map(|it| it.term.digest()).collect();
        let term = match values {
            Some(values) => compute(&values).map_or(Term::Unknown, Term::Known),
            None => digests.map_or(Term::Unknown, |digests| Term::Data(fingerprint(&(key, digests)))),
        };
        Self { term, varies: operands.iter().any(|it| it.varies), is_sampled: operands.iter().any(|it| it.is_sampled) }
    }
}

impl Term {
    fn digest(&self) -> Option<u64> {
        match self {
            Self::Known(value) => Some(digest(value)),
            Self::Data(digest) => Some(*digest),
            Self::Unknown => None,
        }
    }
}

fn digest(value: &Value) -> u64 {
    let numbers = value.components().map(|it| it.as_f64().to_bits());
    fingerprint(&Vec::from_iter(numbers.chain(value.parts().iter().map(digest))))
}

/// `None` where it would hold a long array.
fn sample(ty: &Type) -> Option<Value> {
    Some(match ty {
        &Type::Scalar(scalar) => Literal::of(scalar, SAMPLE).into(),
        &Type::Vector(scalar, size) => Value::from_components((0..size).map(|_| Literal::of(scalar, SAMPLE))),
        &Type::Matrix { columns, .. } => Value::composite(vec![sample(&ty.element()?)?; columns.into()]),
        Type::Struct(strukt) => {
            Value::composite(strukt.fields.iter().map(|it| sample(&it.ty)).collect::<Option<Vec<_>>>()?)
        }
        Type::Array(array) if let Length::Fixed(length @ ..=64) = array.length => {
            Value::composite(vec![sample(&array.element)?; length as usize])
        }
        _ => return None,
    })
}
