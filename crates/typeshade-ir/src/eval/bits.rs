//! The built-in functions over bit patterns: counts, fields and packing.

use half::f16;

use super::{map, zip};
use crate::value::Value;
use crate::{Builtin, Literal};

pub(super) fn call(builtin: Builtin, args: &[Value]) -> Option<Value> {
    let each = |x: &Value, function: fn(u32) -> u32| map(x, |x| with_word(x, function(word(x))));
    Some(match (builtin, args) {
        (Builtin::CountOneBits, [x]) => each(x, u32::count_ones),
        (Builtin::ReverseBits, [x]) => each(x, u32::reverse_bits),
        (Builtin::CountLeadingZeros, [x]) => each(x, u32::leading_zeros),
        (Builtin::CountTrailingZeros, [x]) => each(x, u32::trailing_zeros),
        (Builtin::FirstTrailingBit, [x]) => each(x, |x| if x == 0 { u32::MAX } else { x.trailing_zeros() }),
        (Builtin::FirstLeadingBit, [x]) => map(x, |x| {
            let bits = if x.as_f64() < 0.0 { !word(x) } else { word(x) };
            with_word(x, bits.checked_ilog2().unwrap_or(u32::MAX))
        }),
        (Builtin::ExtractBits, [x, offset, count]) => {
            let field = BitField::cut(offset, count);
            map(x, |x| match x {
                Literal::I32(_) => Literal::I32(field.signed(word(x))),
                _ => Literal::U32(field.unsigned(word(x))),
            })
        }
        (Builtin::InsertBits, [x, bits, offset, count]) => {
            let field = BitField::cut(offset, count);
            zip(x, bits, |x, bits| with_word(x, field.insert(word(x), word(bits))))
        }
        (Builtin::Bitcast, [x]) => map(x, |x| match x {
            Literal::F32(_) => Literal::U32(word(x)),
            _ => Literal::F32(f32::from_bits(word(x))),
        }),
        (Builtin::Pack4x8unorm, [v]) => pack(v, 8, |x| normalized(x, 0.0, 255.0)),
        (Builtin::Pack4x8snorm, [v]) => pack(v, 8, |x| normalized(x, -1.0, 127.0)),
        (Builtin::Pack2x16unorm, [v]) => pack(v, 16, |x| normalized(x, 0.0, 65535.0)),
        (Builtin::Pack2x16snorm, [v]) => pack(v, 16, |x| normalized(x, -1.0, 32767.0)),
        (Builtin::Pack2x16float, [v]) => pack(v, 16, |x| f16::from_f32(x.as_f64() as f32).to_bits().into()),
        (Builtin::Pack4xU8 | Builtin::Pack4xI8, [v]) => pack(v, 8, word),
        (Builtin::Pack4xU8Clamp, [v]) => pack(v, 8, |x| word(x).min(255)),
        (Builtin::Pack4xI8Clamp, [v]) => pack(v, 8, |x| word(x).cast_signed().clamp(-128, 127).cast_unsigned()),
        (Builtin::Unpack4x8unorm, [x]) => unpack(x, 8, |at, x| Literal::F32(at.unsigned(x) as f32 / 255.0)),
        (Builtin::Unpack4x8snorm, [x]) => unpack(x, 8, |at, x| Literal::F32((at.signed(x) as f32 / 127.0).max(-1.0))),
        (Builtin::Unpack2x16unorm, [x]) => unpack(x, 16, |at, x| Literal::F32(at.unsigned(x) as f32 / 65535.0)),
        (Builtin::Unpack2x16snorm, [x]) => {
            unpack(x, 16, |at, x| Literal::F32((at.signed(x) as f32 / 32767.0).max(-1.0)))
        }
        (Builtin::Unpack2x16float, [x]) => {
            unpack(x, 16, |at, x| Literal::F32(f16::from_bits(at.unsigned(x) as u16).to_f32()))
        }
        (Builtin::Unpack4xU8, [x]) => unsigned_bytes(x),
        (Builtin::Unpack4xI8, [x]) => signed_bytes(x),
        (Builtin::Dot4U8Packed, [a, b]) => super::math::dot(&unsigned_bytes(a), &unsigned_bytes(b)).into(),
        (Builtin::Dot4I8Packed, [a, b]) => super::math::dot(&signed_bytes(a), &signed_bytes(b)).into(),
        _ => return None,
    })
}

fn word(x: Literal) -> u32 {
    match x {
        Literal::I32(x) => x.cast_unsigned(),
        Literal::F32(x) => x.to_bits(),
        _ => x.as_f64() as u32,
    }
}

/// `bits` as an integer of the type of `model`.
fn with_word(model: Literal, bits: u32) -> Literal {
    if matches!(model, Literal::I32(_)) { Literal::I32(bits.cast_signed()) } else { Literal::U32(bits) }
}

/// A run of bits that lies within a word.
#[derive(Clone, Copy)]
struct BitField {
    offset: u32,
    count: u32,
}

impl BitField {
    fn cut(offset: &Value, count: &Value) -> Self {
        let offset = word(offset.component(0)).min(32);
        Self { offset, count: word(count.component(0)).min(32 - offset) }
    }

    fn mask(self) -> u32 {
        u32::MAX.unbounded_shr(32 - self.count).unbounded_shl(self.offset)
    }

    fn unsigned(self, word: u32) -> u32 {
        (word & self.mask()).unbounded_shr(self.offset)
    }

    fn signed(self, word: u32) -> i32 {
        let spare = 32 - self.count;
        self.unsigned(word).unbounded_shl(spare).cast_signed().unbounded_shr(spare)
    }

    fn insert(self, word: u32, bits: u32) -> u32 {
        (word & !self.mask()) | (bits.unbounded_shl(self.offset) & self.mask())
    }
}

fn fields(count: u32) -> impl Iterator<Item = BitField> {
    (0..32 / count).map(move |at| BitField { offset: at * count, count })
}

fn normalized(x: Literal, least: f32, scale: f32) -> u32 {
    let scaled = (x.as_f64() as f32).max(least).min(1.0) * scale;
    ((f64::from(scaled) + 0.5).floor() as i32).cast_unsigned()
}

fn pack(vector: &Value, count: u32, encode: impl Fn(Literal) -> u32) -> Value {
    fields(count).zip(vector.components()).fold(0, |word, (field, x)| field.insert(word, encode(x))).into()
}

fn unpack(packed: &Value, count: u32, decode: impl Fn(BitField, u32) -> Literal) -> Value {
    Value::from_components(fields(count).map(|field| decode(field, word(packed.component(0)))))
}

fn unsigned_bytes(packed: &Value) -> Value {
    unpack(packed, 8, |at, x| Literal::U32(at.unsigned(x)))
}

fn signed_bytes(packed: &Value) -> Value {
    unpack(packed, 8, |at, x| Literal::I32(at.signed(x)))
}
