//! Where values lie in GPU memory. Generated code, reflection and the executors all take their offsets from here.
//!
//! Sizes saturate at `u64::MAX`. A `bool` takes a word, an empty struct takes one too, and an array whose length is
//! not fixed counts as one element. An `f64` is the pair `(hi, lo)`. A vector of them is two planes, all the high
//! words and then all the low ones, and a matrix of them is its columns.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use ts_rs::TS;
use typeshade_diagnostics::Span;

use crate::{HostShape, Length, Scalar, StructType, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Space {
    Storage,
    /// As storage, except that arrays, their elements and structs lie on multiples of 16 bytes.
    Uniform,
}

impl Space {
    const fn aggregate_align(self) -> u64 {
        match self {
            Self::Storage => 4,
            Self::Uniform => 16,
        }
    }
}

pub fn align(ty: &Type, space: Space) -> u64 {
    measure(ty, space).align
}

pub fn size(ty: &Type, space: Space) -> u64 {
    measure(ty, space).size
}

/// The size of a whole binding of this type, which for a uniform is a multiple of 16.
pub fn binding_size(ty: &Type, space: Space) -> u64 {
    round_up(size(ty, space), space.aggregate_align())
}

/// The distance between two elements in an array of `element`.
pub fn stride(element: &Type, space: Space) -> u64 {
    measure(element, space).stride(space)
}

/// The offset of each field.
pub fn offsets(strukt: &StructType, space: Space) -> Vec<u64> {
    let mut offsets = Vec::with_capacity(strukt.fields.len());
    measure_struct(strukt, space, |offset| offsets.push(offset));
    offsets
}

/// The distance between two columns of a matrix, which is the same in both spaces.
pub fn column_stride(scalar: Scalar, rows: u8) -> u64 {
    stride(&Type::Vector(scalar, rows), Space::Storage)
}

/// Where the low words start in a vector of `length` doubles.
pub const fn low_plane_offset(length: u8) -> u64 {
    if length == 2 { 8 } else { 16 }
}

#[derive(Clone, Copy)]
struct Measure {
    align: u64,
    size: u64,
}

impl Measure {
    fn stride(self, space: Space) -> u64 {
        round_up(self.size, self.align.max(space.aggregate_align()))
    }
}

fn round_up(value: u64, multiple: u64) -> u64 {
    value.checked_next_multiple_of(multiple).unwrap_or(u64::MAX)
}

fn measure(ty: &Type, space: Space) -> Measure {
    match ty {
        Type::Scalar(Scalar::F64) => Measure { align: 8, size: 8 },
        &Type::Vector(Scalar::F64, length) => {
            let plane = low_plane_offset(length);
            Measure { align: plane.max(space.aggregate_align()), size: 2 * plane }
        }
        &Type::Vector(_, length) => Measure { align: if length == 2 { 8 } else { 16 }, size: 4 * u64::from(length) },
        &Type::Matrix { scalar, columns, rows } => Measure {
            align: align(&Type::Vector(scalar, rows), space),
            size: u64::from(columns) * column_stride(scalar, rows),
        },
        Type::Array(array) => {
            let element = measure(&array.element, space);
            let length = if let Length::Fixed(length) = array.length { length } else { 1 };
            Measure {
                align: element.align.max(space.aggregate_align()),
                size: element.stride(space).saturating_mul(length.into()),
            }
        }
        Type::Struct(strukt) => measure_struct(strukt, space, |_| {}),
        _ => Measure { align: 4, size: 4 },
    }
}

fn measure_struct(strukt: &StructType, space: Space, mut place: impl FnMut(u64)) -> Measure {
    let (mut align, mut end) = (space.aggregate_align(), 0);
    for field in &strukt.fields {
        let field = measure(&field.ty, space);
        let offset = round_up(end, field.align);
        place(offset);
        end = offset.saturating_add(field.size);
        align = align.max(field.align);
    }
    Measure { align, size: round_up(end.max(4), align) }
}

/// All that a driver needs to turn a host's value into bytes and back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Layout {
    /// A `bool` is the word 0 or 1. With `keys` it is a string key, and the word is a position in that list.
    Scalar {
        scalar: Scalar,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        keys: Option<Vec<SmolStr>>,
    },
    Vector {
        scalar: Scalar,
        length: u8,
    },
    /// Each column is a vector of `rows`.
    Matrix {
        scalar: Scalar,
        columns: u8,
        rows: u8,
        stride: u64,
    },
    /// With no `length` it fills the rest of its buffer. With `keys` it is a `Record`.
    Array {
        element: Box<Layout>,
        stride: u64,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        length: Option<u32>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        keys: Option<Vec<SmolStr>>,
    },
    Struct {
        name: SmolStr,
        size: u64,
        fields: Vec<FieldLayout>,
        /// In a generated module: the exported class of which the host gets an instance.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional, type = "() => { prototype: object }")]
        class: Option<SmolStr>,
        /// The name in its declaration. An editor goes there, and no driver needs it.
        #[serde(skip)]
        origin: Span,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct FieldLayout {
    pub name: SmolStr,
    /// In a generated module: the host's name for a `#` field of an exported class.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub key: Option<SmolStr>,
    pub offset: u64,
    pub layout: Layout,
}

impl Layout {
    /// An atomic has the layout of its scalar.
    pub fn of(ty: &Type, shape: &HostShape, space: Space) -> Self {
        match ty {
            &Type::Vector(scalar, length) => Self::Vector { scalar, length },
            &Type::Matrix { scalar, columns, rows } => {
                Self::Matrix { scalar, columns, rows, stride: column_stride(scalar, rows) }
            }
            Type::Array(array) => {
                let (keys, inner) = match shape {
                    HostShape::Record(keys, inner) => (Some(keys.to_vec()), &**inner),
                    HostShape::Array(inner) => (None, &**inner),
                    _ => (None, &HostShape::Plain),
                };
                Self::Array {
                    element: Box::new(Self::of(&array.element, inner, space)),
                    stride: stride(&array.element, space),
                    length: if let Length::Fixed(length) = array.length { Some(length) } else { None },
                    keys,
                }
            }
            Type::Struct(strukt) => {
                let shapes = if let HostShape::Struct(shapes) = shape { shapes.as_slice() } else { &[] };
                let fields = strukt.fields.iter().zip(offsets(strukt, space)).enumerate();
                let fields = fields.map(|(index, (field, offset))| FieldLayout {
                    name: field.name.clone(),
                    key: None,
                    offset,
                    layout: Self::of(&field.ty, shapes.get(index).unwrap_or(&HostShape::Plain), space),
                });
                let (name, origin) = (strukt.name.clone(), strukt.origin);
                Self::Struct { name, size: size(ty, space), fields: fields.collect(), class: None, origin }
            }
            _ => Self::Scalar {
                scalar: ty.scalar().unwrap_or(Scalar::U32),
                keys: if let HostShape::Key(keys) = shape { Some(keys.to_vec()) } else { None },
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::Space::{Storage, Uniform};
    use super::*;
    use crate::Field;

    fn strukt(types: &[Type]) -> Arc<StructType> {
        let fields = types.iter().map(|ty| Field { name: "field".into(), ty: ty.clone() }).collect();
        Arc::new(StructType::new(0, "S".into(), fields, Default::default()))
    }

    #[test]
    fn a_scalar_fits_after_a_vec3() {
        let fields = strukt(&[Type::F32, Type::Vector(Scalar::F32, 3), Type::U32, Type::F64]);
        assert_eq!(offsets(&fields, Storage), [0, 16, 28, 32]);
        assert_eq!(size(&Type::Struct(fields), Storage), 48);
    }

    #[test]
    fn a_uniform_pads_arrays_and_structs() {
        let inner = Type::Struct(strukt(&[Type::F32]));
        let fields = strukt(&[Type::F32, Type::array(Type::F32, Length::Fixed(3)), inner, Type::F32]);
        assert_eq!(offsets(&fields, Storage), [0, 4, 16, 20]);
        assert_eq!(offsets(&fields, Uniform), [0, 16, 64, 80]);
        assert_eq!(binding_size(&Type::F32, Uniform), 16);
        assert_eq!(size(&Type::Matrix { scalar: Scalar::F32, columns: 3, rows: 2 }, Uniform), 24);
    }

    #[test]
    fn vectors_of_doubles_are_two_planes() {
        let of = |length, space| {
            let ty = Type::Vector(Scalar::F64, length);
            (align(&ty, space), size(&ty, space))
        };
        assert_eq!([of(2, Storage), of(2, Uniform), of(3, Storage)], [(8, 16), (16, 16), (16, 32)]);
    }

    #[test]
    fn huge_sizes_saturate() {
        let huge = (0..3).fold(Type::F32, |element, _| Type::array(element, Length::Fixed(u32::MAX)));
        assert_eq!(size(&Type::Struct(strukt(&[huge.clone(), huge])), Storage), u64::MAX);
    }
}
