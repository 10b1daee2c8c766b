//! The types of generated programs, and values of them.

use std::fmt;
use std::rc::Rc;

use fastrand::Rng;
use serde_json::Value as Json;
use typeshade_ir::Scalar;

/// No float is ever stored with a larger magnitude, or with a fraction.
pub const FLOAT_LIMIT: i32 = 60;

#[derive(Clone, Debug, PartialEq)]
pub enum Ty {
    Scalar(Scalar),
    Vector(Scalar, u8),
    /// Columns and rows, of `f32`.
    Matrix(u8, u8),
    Array(Rc<Ty>, u32),
    Struct(Rc<Struct>),
}

#[derive(Debug, PartialEq)]
pub struct Struct {
    pub name: String,
    pub fields: Vec<(String, Ty)>,
    pub is_class: bool,
}

impl Ty {
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);
    pub const U32: Self = Self::Scalar(Scalar::U32);
    pub const F32: Self = Self::Scalar(Scalar::F32);

    /// A scalar for a size of 1.
    pub fn shaped(scalar: Scalar, size: u8) -> Self {
        if size == 1 { Self::Scalar(scalar) } else { Self::Vector(scalar, size) }
    }

    pub fn scalar(&self) -> Option<Scalar> {
        match *self {
            Self::Scalar(scalar) | Self::Vector(scalar, _) => Some(scalar),
            _ => None,
        }
    }

    pub fn is_object(&self) -> bool {
        matches!(self, Self::Array(..) | Self::Struct(_))
    }

    pub fn has_bool(&self) -> bool {
        match self {
            Self::Array(element, _) => element.has_bool(),
            Self::Struct(it) => it.fields.iter().any(|(_, ty)| ty.has_bool()),
            _ => self.scalar() == Some(Scalar::Bool),
        }
    }

    /// The type of each part that an index gives, and how many there are.
    pub fn elements(&self) -> Option<(Self, u32)> {
        match self {
            Self::Vector(scalar, size) => Some((Self::Scalar(*scalar), u32::from(*size))),
            Self::Matrix(columns, rows) => Some((Self::Vector(Scalar::F32, *rows), u32::from(*columns))),
            Self::Array(element, length) => Some((Ty::clone(element), *length)),
            _ => None,
        }
    }

    /// An argument, as `run` takes it.
    pub fn sample(&self, rng: &mut Rng) -> Json {
        match self {
            Self::Scalar(Scalar::Bool) => rng.bool().into(),
            Self::Scalar(scalar) => number(*scalar, rng).into(),
            Self::Vector(scalar, size) => (0..*size).map(|_| Self::Scalar(*scalar).sample(rng)).collect(),
            Self::Matrix(columns, rows) => (0..columns * rows).map(|_| Self::F32.sample(rng)).collect(),
            Self::Array(element, length) => (0..*length).map(|_| element.sample(rng)).collect(),
            Self::Struct(it) => it.fields.iter().map(|(name, ty)| (name.clone(), ty.sample(rng))).collect(),
        }
    }
}

/// Integers lean to the values at which operations go wrong.
pub fn number(scalar: Scalar, rng: &mut Rng) -> i64 {
    let edges = [0, 1, 31, 32, 33, 0x7fff_ffff, 0x8000_0000, 0xffff_ffff];
    let bits = [rng.u32(..10), edges[rng.usize(..edges.len())], rng.u32(..)][rng.usize(..3)];
    match scalar {
        Scalar::U32 => bits.into(),
        Scalar::I32 => bits.cast_signed().into(),
        _ => rng.i64(-9..10),
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(scalar) => f.write_str(scalar.name()),
            Self::Vector(scalar, size) => write!(f, "vec{size}{}", scalar.vector_suffix()),
            Self::Matrix(columns, rows) => write!(f, "mat{columns}x{rows}"),
            Self::Array(element, length) => write!(f, "array<{element}, {length}>"),
            Self::Struct(it) => f.write_str(&it.name),
        }
    }
}
