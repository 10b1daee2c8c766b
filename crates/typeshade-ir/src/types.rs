//! Types. They are self-contained, so a function can be cached and shared between programs.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use ts_rs::TS;
use typeshade_diagnostics::Span;

use crate::GlobalId;

/// A 64-bit digest that is the same in every run.
pub fn fingerprint(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Scalar {
    Bool,
    I32,
    U32,
    F32,
    F64,
}

impl Scalar {
    pub const fn is_integer(self) -> bool {
        matches!(self, Self::I32 | Self::U32)
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::I32 => "i32",
            Self::U32 => "u32",
            Self::F32 => "f32",
            Self::F64 => "f64",
        }
    }

    /// What follows `vec3` in the dialect's name of a vector of these.
    pub const fn vector_suffix(self) -> &'static str {
        match self {
            Self::Bool => "b",
            Self::I32 => "i",
            Self::U32 => "u",
            Self::F32 => "",
            Self::F64 => "f64",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Scalar(Scalar),
    Vector(Scalar, u8),
    Matrix {
        scalar: Scalar,
        columns: u8,
        rows: u8,
    },
    Array(Arc<ArrayType>),
    Struct(Arc<StructType>),
    Atomic(Scalar),
    Texture(TextureType),
    Sampler {
        comparison: bool,
    },
    /// A `Set` or a `Map`: only a kernel function's parameter, or a capture of one.
    Collection(Arc<CollectionType>),
    /// The type of what had an error. It never reaches a back end.
    Invalid,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ArrayType {
    pub element: Type,
    pub length: Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Fixed(u32),
    Runtime,
    /// The outer length of a workgroup array.
    Override(GlobalId),
}

/// Two structs are equal when they have one declaration and the same fields, which takes constant time to tell.
#[derive(Clone, Debug)]
pub struct StructType {
    /// The preferred name. Two different structs may have the same one.
    pub name: SmolStr,
    /// A class with no field has none here; back ends that need one add it.
    pub fields: Vec<Field>,
    pub origin: Span,
    digest: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: SmolStr,
    pub ty: Type,
}

impl StructType {
    /// `identity` tells apart declarations that have the same name and fields.
    pub fn new(identity: u64, name: SmolStr, fields: Vec<Field>, origin: Span) -> Self {
        Self { digest: fingerprint(&(identity, &name, &fields, origin)), name, fields, origin }
    }
}

impl PartialEq for StructType {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl Eq for StructType {}

impl Hash for StructType {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CollectionType {
    pub key: Scalar,
    /// `None` for a `Set`.
    pub value: Option<Type>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureType {
    pub dimension: Dimension,
    pub is_array: bool,
    pub is_multisampled: bool,
    pub class: TextureClass,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    D1,
    D2,
    D3,
    Cube,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureClass {
    Sampled(Scalar),
    Depth,
    Storage(TexelFormat, Access),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    Read,
    Write,
    ReadWrite,
}

impl Access {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::ReadWrite => "read_write",
        }
    }
}

macro_rules! texel_formats {
    ($($variant:ident $name:literal $scalar:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub enum TexelFormat { $($variant,)* }

        impl TexelFormat {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The element type of the `vec4` that loads give and stores take.
            pub const fn scalar(self) -> Scalar {
                match self { $(Self::$variant => Scalar::$scalar,)* }
            }
        }
    };
}

texel_formats! {
    Rgba8Unorm "rgba8unorm" F32, Rgba8Snorm "rgba8snorm" F32, Rgba8Uint "rgba8uint" U32, Rgba8Sint "rgba8sint" I32,
    Rgba16Uint "rgba16uint" U32, Rgba16Sint "rgba16sint" I32, Rgba16Float "rgba16float" F32,
    R32Uint "r32uint" U32, R32Sint "r32sint" I32, R32Float "r32float" F32,
    Rg32Uint "rg32uint" U32, Rg32Sint "rg32sint" I32, Rg32Float "rg32float" F32,
    Rgba32Uint "rgba32uint" U32, Rgba32Sint "rgba32sint" I32, Rgba32Float "rgba32float" F32,
    Bgra8Unorm "bgra8unorm" F32,
}

/// The name, which is the same in the dialect and in WGSL, except that WGSL does not quote a format or an access.
impl fmt::Display for TextureType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dimension = match self.dimension {
            Dimension::D1 => "1d",
            Dimension::D2 => "2d",
            Dimension::D3 => "3d",
            Dimension::Cube => "cube",
        };
        let samples = if self.is_multisampled { "multisampled_" } else { "" };
        let array = if self.is_array { "_array" } else { "" };
        match self.class {
            TextureClass::Sampled(scalar) => write!(f, "texture_{samples}{dimension}{array}<{}>", scalar.name()),
            TextureClass::Depth => write!(f, "texture_depth_{samples}{dimension}{array}"),
            TextureClass::Storage(format, access) => {
                write!(f, "texture_storage_{dimension}{array}<\"{}\", \"{}\">", format.name(), access.name())
            }
        }
    }
}

impl Type {
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);
    pub const I32: Self = Self::Scalar(Scalar::I32);
    pub const U32: Self = Self::Scalar(Scalar::U32);
    pub const F32: Self = Self::Scalar(Scalar::F32);
    pub const F64: Self = Self::Scalar(Scalar::F64);

    pub fn array(element: Self, length: Length) -> Self {
        Self::Array(Arc::new(ArrayType { element, length }))
    }

    /// The scalar itself, or that of a vector, a matrix or an atomic.
    pub fn scalar(&self) -> Option<Scalar> {
        match *self {
            Self::Scalar(scalar) | Self::Vector(scalar, _) | Self::Matrix { scalar, .. } | Self::Atomic(scalar) => {
                Some(scalar)
            }
            _ => None,
        }
    }

    /// What indexing gives: an element, a component or a column.
    pub fn element(&self) -> Option<Self> {
        match self {
            Self::Array(array) => Some(array.element.clone()),
            Self::Vector(scalar, _) => Some(Self::Scalar(*scalar)),
            Self::Matrix { scalar, rows, .. } => Some(Self::Vector(*scalar, *rows)),
            _ => None,
        }
    }

    /// The field at a position, or what indexing gives.
    pub fn part(&self, position: i64) -> Option<Self> {
        match self {
            Self::Struct(strukt) => Some(strukt.fields.get(position as usize)?.ty.clone()),
            _ => self.element(),
        }
    }

    /// What the source would put after a place to get that part: `.speed`, or `[3]`.
    pub fn step_to(&self, position: i64) -> String {
        match self {
            Self::Struct(strukt) if let Some(field) = strukt.fields.get(position as usize) => {
                format!(".{}", field.name)
            }
            _ => format!("[{position}]"),
        }
    }

    /// Whether JavaScript would give it an identity. Scalars, vectors and matrices are values.
    pub fn is_object(&self) -> bool {
        matches!(self, Self::Array(_) | Self::Struct(_))
    }

    pub fn is_runtime_array(&self) -> bool {
        matches!(self, Self::Array(array) if array.length == Length::Runtime)
    }

    /// Whether `test` holds for this type or for a type inside it.
    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Array(array) => array.element.contains(test),
                Self::Struct(strukt) => strukt.fields.iter().any(|field| field.ty.contains(test)),
                Self::Collection(collection) => collection.value.as_ref().is_some_and(|value| value.contains(test)),
                _ => false,
            }
    }
}

/// The dialect's spelling.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Scalar(scalar) => f.write_str(scalar.name()),
            Self::Vector(scalar, size) => write!(f, "vec{size}{}", scalar.vector_suffix()),
            Self::Matrix { scalar, columns, rows } => {
                if columns == rows { write!(f, "mat{columns}") } else { write!(f, "mat{columns}x{rows}") }?;
                if *scalar == Scalar::F64 { f.write_str("<f64>") } else { Ok(()) }
            }
            Self::Array(array) => match array.length {
                Length::Fixed(length) => write!(f, "array<{}, {length}>", array.element),
                Length::Runtime => write!(f, "array<{}>", array.element),
                Length::Override(_) => write!(f, "array<{}, override>", array.element),
            },
            Self::Struct(strukt) => f.write_str(&strukt.name),
            Self::Atomic(scalar) => write!(f, "atomic<{}>", scalar.name()),
            Self::Texture(texture) => texture.fmt(f),
            Self::Sampler { comparison } => f.write_str(if *comparison { "sampler_comparison" } else { "sampler" }),
            Self::Collection(collection) => match &collection.value {
                Some(value) => write!(f, "Map<{}, {value}>", collection.key.name()),
                None => write!(f, "Set<{}>", collection.key.name()),
            },
            Self::Invalid => f.write_str("{unknown}"),
        }
    }
}
