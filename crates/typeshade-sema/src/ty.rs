//! Types as the author sees them. Unlike those of the core IR, they keep keys, records, optionals and classes.

use std::fmt;
use std::sync::Arc;

use smol_str::SmolStr;
use typeshade_ir::{Scalar, TextureType};

use crate::DefId;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    /// Has been reported. It fits everywhere, and so causes no second message.
    Error,
    Void,
    /// An enum is `i32`.
    Scalar(Scalar),
    Vector(Scalar, u8),
    Matrix {
        scalar: Scalar,
        columns: u8,
        rows: u8,
    },
    /// A tuple too.
    Array(Arc<ArrayTy>),
    Struct(StructTy),
    /// A union of string literals, sorted by UTF-16 code units. A value is the position of its string.
    Key(Keys),
    Record(Arc<RecordTy>),
    Optional(Arc<Ty>, Absent),
    /// The literal `null` or `undefined`. It is always converted to an optional, or compared with one.
    Absent(Absent),
    Atomic(Scalar),
    /// What `atomicCompareExchangeWeak` gives: `old_value` is field 0, and `exchanged` field 1.
    Exchange(Scalar),
    Texture(TextureType),
    Sampler {
        comparison: bool,
    },
    Collection(Arc<CollectionTy>),
    /// Only a parameter has it, or an argument for one.
    Function(Arc<FunctionTy>),
    /// A number whose type is being inferred. No finished [`crate::body::Body`] holds one.
    Variable(u32),
    /// The type of an unannotated field or module variable, which its file settles. The public queries never give it.
    Unsettled(DefId),
}

pub type Keys = Arc<Vec<SmolStr>>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ArrayTy {
    pub element: Ty,
    pub length: Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Fixed(u32),
    Runtime,
    Override(DefId),
}

/// An array in key order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RecordTy {
    /// `None` when the keys are the integers below `length`.
    pub keys: Option<Keys>,
    pub length: u32,
    pub value: Ty,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CollectionTy {
    pub key: Ty,
    /// `None` for a `Set`.
    pub value: Option<Ty>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionTy {
    pub params: Vec<Ty>,
    pub result: Ty,
}

/// The absent states that an optional admits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Absent {
    pub undefined: bool,
    pub null: bool,
}

impl Absent {
    pub const NONE: Self = Self { undefined: false, null: false };
    pub const UNDEFINED: Self = Self { undefined: true, null: false };
    pub const NULL: Self = Self { undefined: false, null: true };
    pub const BOTH: Self = Self { undefined: true, null: true };

    pub const fn or(self, other: Self) -> Self {
        Self { undefined: self.undefined || other.undefined, null: self.null || other.null }
    }

    pub const fn without(self, other: Self) -> Self {
        Self { undefined: self.undefined && !other.undefined, null: self.null && !other.null }
    }

    pub fn admits(self, other: Self) -> bool {
        other.without(self) == Self::NONE
    }
}

/// A class, an interface or an object type, with its type arguments.
pub type StructTy = Arc<StructName>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StructName {
    pub def: DefId,
    /// With its namespaces: `Grid.Cell`.
    pub name: SmolStr,
    /// Empty where a generic class is only named for its statics.
    pub args: Vec<Ty>,
}

/// Something with code of its own, as it is checked once: a function or member with its type arguments, or the
/// initializer of a field, a constant or a module variable.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    pub def: DefId,
    pub type_args: Vec<Ty>,
    /// For a member, the class that it is compiled for, which may be below the one that declares it.
    pub owner: Option<StructTy>,
    /// For a function all of whose `return`s are open numbers, the type that the call gave them.
    pub open_result: Option<Scalar>,
}

impl Instance {
    pub const fn of(def: DefId) -> Self {
        Self { def, type_args: Vec::new(), owner: None, open_result: None }
    }

    pub fn member(def: DefId, owner: &StructTy) -> Self {
        Self { owner: Some(owner.clone()), ..Self::of(def) }
    }
}

impl Ty {
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);
    pub const I32: Self = Self::Scalar(Scalar::I32);
    pub const U32: Self = Self::Scalar(Scalar::U32);
    pub const F32: Self = Self::Scalar(Scalar::F32);
    pub const F64: Self = Self::Scalar(Scalar::F64);

    pub fn array(element: Self, length: Length) -> Self {
        if element.is_error() { Self::Error } else { Self::Array(Arc::new(ArrayTy { element, length })) }
    }

    /// This type, admitting exactly the states of `absent`.
    pub fn with_absent(&self, absent: Absent) -> Self {
        match self.payload() {
            Self::Error => Self::Error,
            Self::Absent(_) => Self::Absent(absent),
            payload if absent == Absent::NONE => payload.clone(),
            payload => Self::Optional(Arc::new(payload.clone()), absent),
        }
    }

    /// What an optional holds when present; any other type itself.
    pub fn payload(&self) -> &Self {
        match self {
            Self::Optional(payload, _) => payload,
            _ => self,
        }
    }

    pub const fn absent(&self) -> Absent {
        match self {
            Self::Optional(_, absent) | Self::Absent(absent) => *absent,
            _ => Absent::NONE,
        }
    }

    pub const fn is_error(&self) -> bool {
        matches!(self, Self::Error)
    }

    /// The scalar itself, or that of a vector or a matrix.
    pub const fn scalar(&self) -> Option<Scalar> {
        match *self {
            Self::Scalar(scalar) | Self::Vector(scalar, _) | Self::Matrix { scalar, .. } => Some(scalar),
            _ => None,
        }
    }

    /// Whether it has JavaScript's identity.
    pub fn is_object(&self) -> bool {
        matches!(self.payload(), Self::Array(_) | Self::Struct(_) | Self::Record(_))
    }

    pub fn is_runtime_array(&self) -> bool {
        matches!(self, Self::Array(array) if array.length == Length::Runtime)
    }

    /// The types that are written inside this one. A struct gives its arguments, not its fields.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Array(array) => vec![&array.element],
            Self::Struct(strukt) => strukt.args.iter().collect(),
            Self::Record(record) => vec![&record.value],
            Self::Optional(payload, _) => vec![payload],
            Self::Collection(collection) => std::iter::once(&collection.key).chain(&collection.value).collect(),
            Self::Function(function) => function.params.iter().chain([&function.result]).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether `test` holds for this type, or for one of its [`Self::parts`] at any depth.
    pub fn mentions(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().into_iter().any(|part| part.mentions(test))
    }

    /// This type with each of its [`Self::parts`] changed.
    pub fn map_parts(&self, change: &mut impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::Array(array) => Self::array(change(&array.element), array.length),
            Self::Struct(strukt) if !strukt.args.is_empty() => Self::Struct(Arc::new(StructName {
                def: strukt.def,
                name: strukt.name.clone(),
                args: strukt.args.iter().map(change).collect(),
            })),
            Self::Record(record) => {
                Self::Record(Arc::new(RecordTy { value: change(&record.value), ..RecordTy::clone(record) }))
            }
            Self::Optional(payload, absent) => change(payload).with_absent(*absent),
            Self::Function(function) => Self::Function(Arc::new(FunctionTy {
                params: function.params.iter().map(&mut *change).collect(),
                result: change(&function.result),
            })),
            _ => self.clone(),
        }
    }
}

fn write_list<T: fmt::Display>(
    f: &mut fmt::Formatter<'_>,
    separator: &str,
    items: impl IntoIterator<Item = T>,
) -> fmt::Result {
    (items.into_iter().enumerate())
        .try_for_each(|(at, item)| write!(f, "{}{item}", if at == 0 { "" } else { separator }))
}

impl fmt::Display for Absent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_list(f, " | ", [self.null.then_some("null"), self.undefined.then_some("undefined")].into_iter().flatten())
    }
}

impl fmt::Display for StructName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        if !self.args.is_empty() {
            f.write_str("<")?;
            write_list(f, ", ", &self.args)?;
            f.write_str(">")?;
        }
        Ok(())
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use typeshade_ir::Type;
        match self {
            Self::Error => f.write_str("{unknown}"),
            Self::Void => f.write_str("void"),
            Self::Scalar(scalar) => f.write_str(scalar.name()),
            &Self::Vector(scalar, size) => Type::Vector(scalar, size).fmt(f),
            &Self::Matrix { scalar, columns, rows } => Type::Matrix { scalar, columns, rows }.fmt(f),
            Self::Array(array) => match array.length {
                Length::Fixed(length) => write!(f, "array<{}, {length}>", array.element),
                Length::Runtime => write!(f, "array<{}>", array.element),
                Length::Override(_) => write!(f, "array<{}, override>", array.element),
            },
            Self::Struct(strukt) => strukt.fmt(f),
            Self::Key(keys) => write_list(f, " | ", keys.iter().map(|key| format!("{:?}", key.as_str()))),
            Self::Record(record) => {
                f.write_str("Record<")?;
                match &record.keys {
                    Some(keys) => Self::Key(keys.clone()).fmt(f),
                    None => write_list(f, " | ", 0..record.length),
                }?;
                write!(f, ", {}>", record.value)
            }
            Self::Optional(payload, absent) => write!(f, "{payload} | {absent}"),
            Self::Absent(absent) => absent.fmt(f),
            &Self::Atomic(scalar) => Type::Atomic(scalar).fmt(f),
            Self::Exchange(scalar) => write!(f, "{{ old_value: {}, exchanged: bool }}", scalar.name()),
            Self::Texture(texture) => texture.fmt(f),
            &Self::Sampler { comparison } => Type::Sampler { comparison }.fmt(f),
            Self::Collection(collection) => match &collection.value {
                Some(value) => write!(f, "Map<{}, {value}>", collection.key),
                None => write!(f, "Set<{}>", collection.key),
            },
            Self::Function(function) => {
                f.write_str("(")?;
                write_list(f, ", ", &function.params)?;
                write!(f, ") => {}", function.result)
            }
            Self::Variable(_) | Self::Unsettled(_) => f.write_str("number"),
        }
    }
}
