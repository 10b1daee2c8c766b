//! The types of generated programs, and values of them.

use std::fmt;
use std::rc::Rc;

use serde_json::Value as Json;
use typeshade_ir::Scalar;

use super::program::Generator;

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
}

impl Generator {
    /// An argument, as `run` takes it.
    pub fn sample(&mut self, ty: &Ty) -> Json {
        match ty {
            Ty::Scalar(Scalar::Bool) => self.rng.bool().into(),
            Ty::Scalar(scalar) => self.number(*scalar).into(),
            Ty::Vector(scalar, size) => (0..*size).map(|_| self.sample(&Ty::Scalar(*scalar))).collect(),
            Ty::Matrix(columns, rows) => (0..columns * rows).map(|_| self.sample(&Ty::F32)).collect(),
            Ty::Array(element, length) => (0..*length).map(|_| self.sample(element)).collect(),
            Ty::Struct(it) => it.fields.iter().map(|(name, ty)| (name.clone(), self.sample(ty))).collect(),
        }
    }

    /// Integers lean to the values at which operations go wrong.
    pub fn number(&mut self, scalar: Scalar) -> i64 {
        let choices =
            [self.rng.u32(..10), self.rng.u32(..), self.pick(&[0, 1, 31, 32, 33, 0x7fff_ffff, 1 << 31, u32::MAX])];
        match scalar {
            _ if self.is_javascript => self.rng.i64(0..1000),
            Scalar::U32 => self.pick(&choices).into(),
            Scalar::I32 => self.pick(&choices).cast_signed().into(),
            _ => self.rng.i64(-9..10),
        }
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
