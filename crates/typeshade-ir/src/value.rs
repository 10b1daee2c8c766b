//! Values at run time. A value does not know its struct or array type; whoever holds it does.

use std::sync::Arc;

use crate::{Length, Literal, OrderedMap, Scalar, TexelFormat, Type};

/// Cloning never copies elements: they are shared until one holder writes. Numbers compare by bits.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// No value. Also what an operation gives for operands that it does not take.
    #[default]
    Void,
    /// An atomic too.
    Scalar(Literal),
    Vector(Vector),
    /// The elements of an array, the fields of a struct, or the columns of a matrix.
    Composite(Arc<Vec<Value>>),
    /// An array of no fixed length whose elements are 32-bit numbers. It takes a tenth of the room of a `Composite`.
    Words(Arc<Words>),
    Collection(Arc<Collection>),
    Texture(Arc<Texture>),
}

/// The bits of each element, as a buffer holds them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Words {
    pub scalar: Scalar,
    pub bits: Vec<u32>,
}

impl Words {
    /// Whether elements of this type can be held so.
    pub const fn holds(scalar: Scalar) -> bool {
        matches!(scalar, Scalar::I32 | Scalar::U32 | Scalar::F32)
    }
}

impl Value {
    /// The longest array that [`Self::zero`] builds.
    pub const MAX_ZERO_LENGTH: u32 = 1 << 23;

    pub fn composite(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::Composite(Arc::new(parts.into_iter().collect()))
    }

    /// A scalar from one component, and a vector from two to four.
    pub fn from_components(components: impl IntoIterator<Item = Literal>) -> Self {
        let vector = Vector::new(components);
        match vector.size {
            0 => Self::Void,
            1 => Self::Scalar(vector.lane(0)),
            _ => Self::Vector(vector),
        }
    }

    /// Zero in every part. An array with no fixed length is empty. `None` if an array is too long to hold.
    pub fn zero(ty: &Type) -> Option<Self> {
        let repeat = |part: Self, count: u32| Self::Composite(Arc::new(vec![part; count as usize]));
        Some(match ty {
            &Type::Scalar(scalar) | &Type::Atomic(scalar) => Self::Scalar(Literal::of(scalar, 0.0)),
            &Type::Vector(scalar, size) => Self::Vector(Vector { scalar, size, lanes: [0.0; 4] }),
            &Type::Matrix { scalar, columns, rows } => repeat(Self::zero(&Type::Vector(scalar, rows))?, columns.into()),
            Type::Array(array) => match array.length {
                Length::Fixed(length) if length > Self::MAX_ZERO_LENGTH => return None,
                Length::Fixed(length) => repeat(Self::zero(&array.element)?, length),
                Length::Runtime | Length::Override(_) => Self::composite([]),
            },
            Type::Struct(strukt) => Self::Composite(Arc::new(
                strukt.fields.iter().map(|field| Self::zero(&field.ty)).collect::<Option<_>>()?,
            )),
            Type::Collection(collection) => Self::Collection(Arc::new(Collection::new(collection.key))),
            Type::Void | Type::Texture(_) | Type::Sampler { .. } | Type::Invalid => Self::Void,
        })
    }

    pub const fn as_literal(&self) -> Option<Literal> {
        match self {
            Self::Scalar(literal) => Some(*literal),
            _ => None,
        }
    }

    pub const fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Scalar(Literal::Bool(value)) => Some(*value),
            _ => None,
        }
    }

    pub const fn as_integer(&self) -> Option<i64> {
        match self {
            Self::Scalar(Literal::I32(value)) => Some(*value as i64),
            Self::Scalar(Literal::U32(value)) => Some(*value as i64),
            _ => None,
        }
    }

    /// The parts of a composite, and nothing for any other value.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Composite(parts) => parts,
            _ => &[],
        }
    }

    /// As [`Self::parts`], after taking a copy of them if they are shared.
    pub fn parts_mut(&mut self) -> &mut [Self] {
        match self {
            Self::Composite(parts) => Arc::make_mut(parts).as_mut_slice(),
            _ => &mut [],
        }
    }

    /// An element, a field, a column or a component.
    pub fn part(&self, index: usize) -> Option<Self> {
        match self {
            Self::Vector(vector) => (index < vector.size()).then(|| Self::Scalar(vector.lane(index))),
            Self::Words(words) => Some(Self::Scalar(Literal::from_word(words.scalar, *words.bits.get(index)?))),
            _ => self.parts().get(index).cloned(),
        }
    }

    /// Replaces what [`Self::part`] gives. `None` if there is no such part.
    pub fn set_part(&mut self, index: usize, part: Self) -> Option<()> {
        match self {
            Self::Vector(vector) => return (index < vector.size()).then(|| vector.set_lane(index, part.component(0))),
            Self::Words(words) => *Arc::make_mut(words).bits.get_mut(index)? = part.component(0).word(),
            _ => *self.parts_mut().get_mut(index)? = part,
        }
        Some(())
    }

    /// The longest array of such elements that a run makes or grows.
    pub fn most_elements(element: &Self) -> usize {
        if element.as_word().is_some() { 1 << 28 } else { Self::MAX_ZERO_LENGTH as usize }
    }

    fn as_word(&self) -> Option<Literal> {
        self.as_literal().filter(|literal| Words::holds(literal.scalar()))
    }

    /// An array of `length` copies.
    pub fn repeated(element: &Self, length: usize) -> Self {
        match element.as_word() {
            Some(word) => Self::Words(Arc::new(Words { scalar: word.scalar(), bits: vec![word.word(); length] })),
            None => Self::composite(std::iter::repeat_n(element.clone(), length)),
        }
    }

    /// Gives an array this length. New elements are copies of `fill`.
    pub fn resize(&mut self, length: usize, fill: &Self) {
        match self {
            Self::Words(words) => Arc::make_mut(words).bits.resize(length, fill.component(0).word()),
            _ => {
                let parts = self.parts().iter().cloned().chain(std::iter::repeat(fill.clone()));
                *self = Self::composite(parts.take(length));
            }
        }
    }

    /// How many elements an array has.
    pub fn length(&self) -> usize {
        match self {
            Self::Words(words) => words.bits.len(),
            _ => self.parts().len(),
        }
    }

    /// How many components a scalar or a vector has. Any other value has none.
    pub fn width(&self) -> usize {
        match self {
            Self::Scalar(_) => 1,
            Self::Vector(vector) => vector.size(),
            _ => 0,
        }
    }

    /// A component of a vector. A scalar is every component of itself.
    pub fn component(&self, index: usize) -> Literal {
        match self {
            Self::Scalar(literal) => *literal,
            Self::Vector(vector) => vector.lane(index),
            _ => Literal::Bool(false),
        }
    }

    /// The components of a scalar or a vector.
    pub fn components(&self) -> impl Iterator<Item = Literal> + '_ {
        (0..self.width()).map(|index| self.component(index))
    }

    /// Whether `test` holds for a scalar at any depth.
    pub fn any_scalar(&self, test: &impl Fn(Literal) -> bool) -> bool {
        self.components().any(test) || self.parts().iter().any(|part| part.any_scalar(test))
    }
}

impl From<Literal> for Value {
    fn from(literal: Literal) -> Self {
        Self::Scalar(literal)
    }
}

macro_rules! scalar_values {
    ($($rust:ty => $variant:ident),*) => {$(
        impl From<$rust> for Value {
            fn from(value: $rust) -> Self {
                Self::Scalar(Literal::$variant(value))
            }
        }
    )*};
}

scalar_values!(bool => Bool, i32 => I32, u32 => U32, f32 => F32, f64 => F64);

/// Up to four components of one type, each held exactly in a double.
#[derive(Clone, Copy, Debug)]
pub struct Vector {
    scalar: Scalar,
    size: u8,
    lanes: [f64; 4],
}

impl Vector {
    /// Takes the first four of `components`.
    pub fn new(components: impl IntoIterator<Item = Literal>) -> Self {
        let mut vector = Self { scalar: Scalar::F32, size: 0, lanes: [0.0; 4] };
        for (lane, component) in vector.lanes.iter_mut().zip(components) {
            *lane = component.as_f64();
            vector.scalar = component.scalar();
            vector.size += 1;
        }
        vector
    }

    pub const fn size(&self) -> usize {
        self.size as usize
    }

    pub fn lane(&self, index: usize) -> Literal {
        Literal::of(self.scalar, self.lanes[index & 3])
    }

    pub fn set_lane(&mut self, index: usize, component: Literal) {
        self.lanes[index & 3] = component.as_f64();
    }

    pub fn lanes(&self) -> impl Iterator<Item = Literal> + '_ {
        (0..self.size()).map(|index| self.lane(index))
    }
}

impl PartialEq for Vector {
    fn eq(&self, other: &Self) -> bool {
        self.lanes().eq(other.lanes())
    }
}

/// A `Set` or a `Map` as JavaScript has them: in the order of first insertion, with one key for all NaNs and one for
/// both zeros. The values of a `Set` are `Void`.
#[derive(Clone, Debug)]
pub struct Collection {
    key: Scalar,
    entries: OrderedMap<u64, Value>,
}

impl Collection {
    pub fn new(key: Scalar) -> Self {
        Self { key, entries: OrderedMap::default() }
    }

    pub fn insert(&mut self, key: Literal, value: Value) {
        self.entries.insert(Self::identity(key), value);
    }

    pub fn get(&self, key: Literal) -> Option<&Value> {
        self.entries.get(&Self::identity(key))
    }

    pub fn entries(&self) -> impl ExactSizeIterator<Item = (Literal, &Value)> {
        self.entries.iter().map(|(&bits, value)| (Literal::of(self.key, f64::from_bits(bits)), value))
    }

    fn identity(key: Literal) -> u64 {
        let number = key.as_f64();
        // Adding zero turns -0 into 0.
        if number.is_nan() { f64::NAN } else { number + 0.0 }.to_bits()
    }
}

impl PartialEq for Collection {
    fn eq(&self, other: &Self) -> bool {
        self.entries().eq(other.entries())
    }
}

/// One level of a two-dimensional texture.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    pub width: u32,
    pub height: u32,
    /// Row by row from the top, each a four-component vector as a load gives it.
    pub texels: Vec<Vector>,
}

impl Texture {
    /// The texel nearest to a coordinate. `None` only if the texture is empty.
    pub fn load(&self, x: i64, y: i64) -> Option<Vector> {
        let nearest = |at: i64, extent: u32| at.min(i64::from(extent) - 1).max(0);
        self.texels.get(self.position(nearest(x, self.width), nearest(y, self.height))?).copied()
    }

    /// Where a coordinate is in [`Self::texels`], if it is inside.
    pub fn position(&self, x: i64, y: i64) -> Option<usize> {
        let (width, height) = (i64::from(self.width), i64::from(self.height));
        ((0..width).contains(&x) && (0..height).contains(&y)).then(|| y as usize * width as usize + x as usize)
    }
}

impl TexelFormat {
    /// What a load gives after `texel` is stored in this format.
    pub fn quantize(self, texel: Vector) -> Vector {
        let normalized = |x: f64, least: f64, scale: f64| (x.max(least).min(1.0) * scale + 0.5).floor() / scale;
        let channels = match self {
            Self::R32Uint | Self::R32Sint | Self::R32Float => 1,
            Self::Rg32Uint | Self::Rg32Sint | Self::Rg32Float => 2,
            _ => 4,
        };
        Vector::new((0..4).map(|channel| {
            let x = texel.lanes[channel];
            let stored = match self {
                _ if channel >= channels => f64::from(channel == 3),
                Self::Rgba8Unorm | Self::Bgra8Unorm => normalized(x, 0.0, 255.0),
                Self::Rgba8Snorm => normalized(x, -1.0, 127.0),
                Self::Rgba8Uint => x.min(255.0),
                Self::Rgba8Sint => x.clamp(-128.0, 127.0),
                Self::Rgba16Uint => x.min(65535.0),
                Self::Rgba16Sint => x.clamp(-32768.0, 32767.0),
                Self::Rgba16Float => half::f16::from_f32(x as f32).to_f64(),
                _ => x,
            };
            Literal::of(self.scalar(), stored)
        }))
    }
}
