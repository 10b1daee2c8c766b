//! Values as the bytes of a buffer, and back.

use std::sync::Arc;

use typeshade_ir::layout::{Layout, low_plane_offset};
use typeshade_ir::plan::NAN_KEY;
use typeshade_ir::value::{Value, Words};
use typeshade_ir::{Literal, Scalar};

use super::doubles;

/// Writes `value` at `offset`. `bytes` grows as far as the value reaches.
pub fn write(bytes: &mut Vec<u8>, offset: u64, value: &Value, layout: &Layout) {
    match layout {
        Layout::Scalar { .. } => write_components(bytes, offset, value, 4),
        Layout::Vector { length, .. } => write_components(bytes, offset, value, low_plane_offset(*length)),
        Layout::Matrix { rows, stride, .. } => {
            for (index, column) in (0..).zip(value.parts()) {
                write_components(bytes, offset + index * stride, column, low_plane_offset(*rows));
            }
        }
        Layout::Array { .. } if let Value::Words(words) = value => {
            reach(bytes, offset + 4 * words.bits.len() as u64);
            let places = bytes[offset as usize..].chunks_exact_mut(4);
            places.zip(&words.bits).for_each(|(place, word)| place.copy_from_slice(&word.to_le_bytes()));
        }
        Layout::Array { element, stride, .. } => {
            reach(bytes, offset + value.parts().len() as u64 * stride);
            (0..).zip(value.parts()).for_each(|(index, part)| write(bytes, offset + index * stride, part, element));
        }
        Layout::Struct { fields, .. } => {
            for (field, part) in fields.iter().zip(value.parts()) {
                write(bytes, offset + field.offset, part, &field.layout);
            }
        }
    }
}

pub fn reach(bytes: &mut Vec<u8>, end: u64) {
    if (bytes.len() as u64) < end {
        bytes.resize(end as usize, 0);
    }
}

/// The low word of a double lies `low` bytes after its high one.
fn write_components(bytes: &mut Vec<u8>, offset: u64, value: &Value, low: u64) {
    for (at, component) in (offset..).step_by(4).zip(value.components()) {
        if let Literal::F64(double) = component {
            let [high, rest] = doubles::split(double);
            write_word(bytes, at, high.to_bits());
            write_word(bytes, at + low, rest.to_bits());
        } else {
            write_word(bytes, at, component.word());
        }
    }
}

pub fn write_word(bytes: &mut Vec<u8>, offset: u64, word: u32) {
    reach(bytes, offset + 4);
    bytes[offset as usize..][..4].copy_from_slice(&word.to_le_bytes());
}

/// A collection's keys hold no -0.
pub fn key_word(key: Literal) -> u32 {
    if key.as_f64().is_nan() { NAN_KEY } else { key.word() }
}

/// The value at `offset`. An array with no length takes the rest of `bytes`.
pub fn read(bytes: &[u8], offset: u64, layout: &Layout) -> Value {
    match layout {
        Layout::Scalar { scalar, .. } => read_components(bytes, offset, *scalar, 1, 4),
        Layout::Vector { scalar, length } => {
            read_components(bytes, offset, *scalar, *length, low_plane_offset(*length))
        }
        &Layout::Matrix { scalar, columns, rows, stride } => {
            Value::composite((0..columns.into()).map(|index: u64| {
                read_components(bytes, offset + index * stride, scalar, rows, low_plane_offset(rows))
            }))
        }
        Layout::Array { element, length: None, .. }
            if let Layout::Scalar { scalar, .. } = **element
                && Words::holds(scalar) =>
        {
            let (words, _) = bytes.get(offset as usize..).unwrap_or_default().as_chunks();
            Value::Words(Arc::new(Words { scalar, bits: words.iter().copied().map(u32::from_le_bytes).collect() }))
        }
        Layout::Array { element, stride, length, .. } => {
            let length = length.map_or((bytes.len() as u64).saturating_sub(offset) / stride, u64::from);
            Value::composite((0..length).map(|index| read(bytes, offset + index * stride, element)))
        }
        Layout::Struct { fields, .. } => {
            Value::composite(fields.iter().map(|field| read(bytes, offset + field.offset, &field.layout)))
        }
    }
}

fn read_components(bytes: &[u8], offset: u64, scalar: Scalar, count: u8, low: u64) -> Value {
    let float_at = |at| f32::from_bits(read_word(bytes, at));
    Value::from_components((offset..).step_by(4).take(count.into()).map(|at| match scalar {
        Scalar::F64 => Literal::F64(doubles::join([float_at(at), float_at(at + low)])),
        _ => Literal::from_word(scalar, read_word(bytes, at)),
    }))
}

pub fn read_word(bytes: &[u8], offset: u64) -> u32 {
    bytes[offset as usize..].first_chunk().map_or(0, |word| u32::from_le_bytes(*word))
}
