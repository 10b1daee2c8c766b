//! The types that need no declaration.

use std::sync::Arc;

use typeshade_diagnostics::{Edit, Fix, Rule, TextRange, count};
use typeshade_ir::{Access, Dimension, Scalar, StageValue, TexelFormat, TextureClass, TextureType, Type};
use typeshade_syntax::ast::{TypeId, TypeKind};

use super::types::{Mark, Marked, REFUSED};
use super::{Resolver, name_at};
use crate::body::Qualifier;
use crate::decl::{self, GlobalKind};
use crate::scope::{self, DefKind, Space, Symbol};
use crate::ty::{Absent, CollectionTy, Length, RecordTy};
use crate::{Ty, limits};

/// The current spellings of the built-in types, for completion and suggestions.
#[rustfmt::skip]
pub const TYPE_NAMES: &[&str] = &[
    "f32", "i32", "u32", "bool", "f64", "void",
    "vec2", "vec3", "vec4", "vec2f", "vec3f", "vec4f", "vec2i", "vec3i", "vec4i", "vec2u", "vec3u", "vec4u",
    "vec2b", "vec3b", "vec4b", "vec2f64", "vec3f64", "vec4f64",
    "mat2", "mat3", "mat4", "mat2x2", "mat2x3", "mat2x4", "mat3x2", "mat3x3", "mat3x4", "mat4x2", "mat4x3", "mat4x4",
    "array", "Array", "ReadonlyArray", "atomic", "Record", "Set", "Map", "uniform", "storage", "override", "workgroup", "builtin", "location",
    "sampler", "sampler_comparison", "texture_1d", "texture_2d", "texture_2d_array", "texture_3d", "texture_cube",
    "texture_cube_array", "texture_multisampled_2d", "texture_depth_2d", "texture_depth_2d_array",
    "texture_depth_cube", "texture_depth_cube_array", "texture_depth_multisampled_2d", "texture_storage_2d",
    "texture_storage_2d_array",
];

/// The scalar, vector or matrix type of this name.
pub fn numeric_type(name: &str) -> Option<Ty> {
    let matrix = |columns: u8, rows: u8| Ty::Matrix { scalar: Scalar::F32, columns: columns - b'0', rows: rows - b'0' };
    Some(match name.as_bytes() {
        b"f32" => Ty::F32,
        b"u32" => Ty::U32,
        b"i32" => Ty::I32,
        b"bool" => Ty::BOOL,
        b"f64" => Ty::F64,
        [b'v', b'e', b'c', size @ b'2'..=b'4', suffix @ ..] => {
            let scalar = match suffix {
                b"" | b"f" => Scalar::F32,
                b"i" => Scalar::I32,
                b"u" => Scalar::U32,
                b"b" => Scalar::Bool,
                b"d" | b"f64" => Scalar::F64,
                _ => return None,
            };
            Ty::Vector(scalar, size - b'0')
        }
        &[b'm', b'a', b't', size @ b'2'..=b'4'] | &[b'm', b'a', b't', size @ b'2'..=b'4', b'f'] => matrix(size, size),
        [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4']
        | [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4', b'f'] => matrix(*columns, *rows),
        _ => return None,
    })
}

/// The shape of a texture type, with the class that its name gives.
fn texture_named(name: &str) -> Option<TextureType> {
    let rest = name.strip_prefix("texture_").filter(|_| TYPE_NAMES.contains(&name))?;
    let dimensions = [("1d", Dimension::D1), ("2d", Dimension::D2), ("3d", Dimension::D3), ("cube", Dimension::Cube)];
    let class = match rest.split('_').next()? {
        "depth" => TextureClass::Depth,
        "storage" => TextureClass::Storage(TexelFormat::Rgba8Unorm, Access::Write),
        _ => TextureClass::Sampled(Scalar::F32),
    };
    Some(TextureType {
        dimension: dimensions.into_iter().find(|(word, _)| rest.contains(word))?.1,
        is_array: rest.ends_with("_array"),
        is_multisampled: rest.contains("multisampled"),
        class,
    })
}

impl Resolver<'_> {
    /// `None` if no built-in type has this name.
    pub fn builtin_type(&mut self, name: &str, args: &[TypeId], range: TextRange) -> Option<Marked> {
        let (least, most) = match name {
            "void" | "null" | "undefined" | "sampler" | "sampler_comparison" => (0, 0),
            "uniform" | "override" | "workgroup" | "perInvocation" | "inout" | "out" | "Ref" | "atomic" | "Set"
            | "Readonly" => (1, 1),
            "array" | "storage" => (1, 2),
            "Array" | "ReadonlyArray" => return Some(self.javascript_array(name, args, range)),
            "Record" | "Map" => (2, 2),
            "builtin" => (1, 3),
            "location" => (2, 3),
            _ => {
                let ty = match numeric_type(name) {
                    Some(ty) => self.with_element(name, ty, args, range),
                    None => self.texture(name, texture_named(name)?, args, range),
                };
                return Some((ty, Mark::None));
            }
        };
        if !(least..=most).contains(&args.len()) {
            let bound = if least == most {
                ""
            } else if args.len() < least {
                "at least "
            } else {
                "at most "
            };
            let takes = count(if args.len() < least { least } else { most }, "type argument");
            let refused = self.refuse_type(range, format!("`{name}` takes {bound}{takes}"));
            return Some(if name == "uniform" { (Ty::Error, Mark::Uniform) } else { refused });
        }
        let mark = match name {
            "uniform" => Mark::Uniform,
            "storage" => return Some(self.storage(args[0], args.get(1).copied())),
            "override" => Mark::Override,
            "workgroup" => return Some((self.workgroup_type(args[0]), Mark::Workgroup)),
            "perInvocation" => Mark::PerInvocation,
            "inout" | "out" | "Ref" => {
                let qualifier = if name == "out" { Qualifier::Out } else { Qualifier::InOut };
                return Some(match self.resolve_marked(args[0]) {
                    marked @ (_, Mark::Brackets { .. }) => marked,
                    marked => (self.plain(marked, range), Mark::Qualified(qualifier)),
                });
            }
            "Readonly" => return Some(self.resolve_marked(args[0])),
            _ => return Some((self.unmarked_type(name, args, range), Mark::None)),
        };
        Some((self.resolve_value(args[0]), mark))
    }

    fn unmarked_type(&mut self, name: &str, args: &[TypeId], range: TextRange) -> Ty {
        match name {
            "void" => Ty::Void,
            "null" => Ty::Absent(Absent::NULL),
            "undefined" => Ty::Absent(Absent::UNDEFINED),
            "array" => self.array_type(args, range, false),
            "atomic" => match self.resolve(args[0]) {
                Ty::Scalar(scalar) if scalar.is_integer() => Ty::Atomic(scalar),
                Ty::Error => Ty::Error,
                other => self.refuse_type(range, format!("an atomic holds a `u32` or an `i32`, not `{other}`")).0,
            },
            "Record" => self.record(args[0], args[1], range),
            "Set" | "Map" => self.collection(args[0], args.get(1).copied()),
            "location" => self.resolve_value(args[1]),
            "builtin" => self.stage_value(args),
            _ => Ty::Sampler { comparison: name == "sampler_comparison" },
        }
    }

    /// The rules on stage inputs and outputs are checked with the entries.
    fn stage_value(&mut self, args: &[TypeId]) -> Ty {
        if let Some(&written) = args.get(1).filter(|&&arg| !matches!(self.item[arg].kind, TypeKind::Object(_))) {
            return self.resolve_value(written);
        }
        let TypeKind::String(name) = &self.item[args[0]].kind else { return Ty::Error };
        match StageValue::named(name).and_then(|value| value.ty.as_ref()) {
            Some(&Type::Scalar(scalar)) => Ty::Scalar(scalar),
            Some(&Type::Vector(scalar, size)) => Ty::Vector(scalar, size),
            _ => Ty::Error,
        }
    }

    fn javascript_array(&mut self, name: &str, args: &[TypeId], range: TextRange) -> Marked {
        if let [element] = *args {
            return self.brackets(element, name == "ReadonlyArray");
        }
        let error = self.error(Rule::UnknownType, range, format!("`{name}` takes 1 type argument"));
        error.help("write `T[]` for an array with no size, or `array<T, N>`");
        if args.len() == 2 {
            let word = error.at.with_range(name_at(&name.into(), range).range);
            error.fix(Fix::suggestion("Change to `array`", vec![Edit::new(word, "array")]));
        }
        REFUSED
    }

    fn storage(&mut self, held: TypeId, access: Option<TypeId>) -> Marked {
        let (written, range) = (access.map(|access| self.storage_access(access)), self.item[held].range);
        match self.resolve_marked(held) {
            (ty, Mark::Brackets { is_readonly }) => {
                (ty, Mark::Storage(if is_readonly { Some(Access::Read) } else { written }))
            }
            marked => {
                let ty = self.plain(marked, range);
                (self.not_void(ty, range), Mark::Storage(written))
            }
        }
    }

    /// A bad mode counts as `read_write`, so that writes add no second message.
    fn storage_access(&mut self, written: TypeId) -> Access {
        match &self.item[written].kind {
            TypeKind::String(mode) if mode == "read" => Access::Read,
            TypeKind::String(mode) if mode == "read_write" => Access::ReadWrite,
            _ => {
                let message = "the access of storage is the literal `\"read\"` or `\"read_write\"`";
                self.refuse_type(self.item[written].range, message);
                Access::ReadWrite
            }
        }
    }

    fn workgroup_type(&mut self, id: TypeId) -> Ty {
        match &self.item[id].kind {
            TypeKind::Name { name, args } if name == "array" && args.len() == 2 => {
                self.array_type(args, self.item[id].range, true)
            }
            _ => self.resolve_value(id),
        }
    }

    pub fn array_type(&mut self, args: &[TypeId], range: TextRange, allows_override: bool) -> Ty {
        let element = self.element(args[0]);
        match args.get(1).map(|&length| self.array_length(length, allows_override)) {
            None => Ty::array(element, Length::Runtime),
            Some(None) => Ty::Error,
            Some(Some(length)) => self.sized_array(element, length, range),
        }
    }

    pub fn sized_array(&mut self, element: Ty, length: Length, range: TextRange) -> Ty {
        let ty = Ty::array(element, length);
        let nested = std::iter::successors(Some(&ty), |ty| ty.parts().first().copied().filter(|_| ty.is_object()));
        let (mut depth, mut elements) = (0, 1u64);
        for level in nested {
            depth += 1;
            if let Ty::Array(array) = level
                && let Length::Fixed(length) = array.length
            {
                elements = elements.saturating_mul(u64::from(length));
            }
        }
        if depth > limits::TYPE_DEPTH || elements > limits::TYPE_SCALARS {
            self.error(Rule::Limit, range, "this array is too large").help(decl::size_limits());
            return Ty::Error;
        }
        ty
    }

    fn array_length(&mut self, id: TypeId, allows_override: bool) -> Option<Length> {
        let range = self.item[id].range;
        let segments = match &self.item[id].kind {
            TypeKind::Name { name, .. } if self.scope.lookup(Space::Value, name).is_some() => {
                vec![name_at(name, range)]
            }
            TypeKind::Path { segments, .. } => segments.to_vec(),
            _ => {
                return match self.resolve_marked(id) {
                    (Ty::Error, _) => None,
                    (_, Mark::Integers(values)) if values.len() == 1 => self.checked_length(Some(values[0]), range),
                    _ => self.checked_length(None, range),
                };
            }
        };
        let (last, path) = segments.split_last()?;
        let container = if path.is_empty() { None } else { Some(self.path_type(path, Space::Value)?) };
        let symbol = match &container {
            Some(container) => scope::member(self.db, container, Space::Value, &last.text),
            None => self.scope.lookup(Space::Value, &last.text),
        };
        let Some(symbol) = symbol else {
            let constant = self.member_constant(&container?, last);
            return self.checked_length(constant.and_then(|constant| constant.integer()), range);
        };
        self.refer_to_symbol(last.range, &symbol);
        match symbol {
            Symbol::Refused => return None,
            Symbol::Def(def, DefKind::Variable) => match decl::global_info(self.db, def) {
                info if info.ty.is_error() => return None,
                info if info.kind != GlobalKind::Override => {}
                info if allows_override && info.ty == Ty::U32 => return Some(Length::Override(def)),
                _ => {
                    self.refuse_type(
                        range,
                        "an override can only be the outer length of a `workgroup` array, as a `u32`",
                    );
                    return None;
                }
            },
            _ => {}
        }
        self.checked_length(self.symbol_constant(&symbol).and_then(|constant| constant.integer()), range)
    }

    fn checked_length(&mut self, length: Option<i64>, range: TextRange) -> Option<Length> {
        match length {
            Some(length @ 1..) => return Some(Length::Fixed(u32::try_from(length).unwrap_or(u32::MAX))),
            Some(length) => self.refuse_type(range, format!("an array needs at least one element, not {length}")),
            None => self.refuse_type(range, "the length of an array is a whole number or an integer module constant"),
        };
        None
    }

    /// `vec3<u32>`, `mat3<f64>`.
    fn with_element(&mut self, name: &str, ty: Ty, args: &[TypeId], range: TextRange) -> Ty {
        let takes_element = name.ends_with(['2', '3', '4']) && !name.ends_with("64") && !matches!(ty, Ty::Scalar(_));
        let element = match args {
            [] => return ty,
            &[element] if takes_element => self.resolve(element),
            _ if takes_element => return self.refuse_type(range, format!("`{name}` takes 1 type argument")).0,
            _ => return self.refuse_type(range, format!("`{name}` takes no type argument")).0,
        };
        match (&ty, element) {
            (_, Ty::Error | Ty::Variable(_)) => Ty::Error,
            (&Ty::Vector(_, size), Ty::Scalar(scalar)) => Ty::Vector(scalar, size),
            (&Ty::Matrix { columns, rows, .. }, Ty::F64) if columns != rows => {
                self.error(Rule::MatrixShape, range, "a matrix of `f64` must be square");
                Ty::Error
            }
            (&Ty::Matrix { columns, rows, .. }, Ty::Scalar(scalar)) if scalar.is_float() => {
                Ty::Matrix { scalar, columns, rows }
            }
            (_, other) => self.refuse_type(range, format!("`{name}` cannot hold `{other}`")).0,
        }
    }

    fn texture(&mut self, name: &str, texture: TextureType, args: &[TypeId], range: TextRange) -> Ty {
        let class = match (texture.class, args) {
            (TextureClass::Depth | TextureClass::Sampled(_), []) => Ok(texture.class),
            (TextureClass::Sampled(_), &[element]) => match self.resolve(element) {
                Ty::Scalar(scalar @ (Scalar::F32 | Scalar::I32 | Scalar::U32)) => Ok(TextureClass::Sampled(scalar)),
                Ty::Error => return Ty::Error,
                other => Err(format!("a texture holds `f32`, `i32` or `u32`, not `{other}`")),
            },
            (TextureClass::Storage(..), &[format, access]) => self.storage_class(format, access),
            (TextureClass::Storage(..), _) => {
                Err(format!("write a format and an access: `{name}<\"rgba8unorm\", \"write\">`"))
            }
            _ => Err(format!("`{name}` does not take these type arguments")),
        };
        match class {
            Ok(class) => Ty::Texture(TextureType { class, ..texture }),
            Err(message) => self.refuse_type(range, message).0,
        }
    }

    fn storage_class(&self, format: TypeId, access: TypeId) -> Result<TextureClass, String> {
        let is = |id: TypeId, word: &str| matches!(&self.item[id].kind, TypeKind::String(text) if text == word);
        let format = TexelFormat::ALL.iter().copied().find(|known| is(format, known.name())).ok_or_else(|| {
            let names: Vec<&str> = TexelFormat::ALL.iter().map(|format| format.name()).collect();
            format!("the format of a storage texture is one of {}", names.join(", "))
        })?;
        let access =
            [Access::Read, Access::Write, Access::ReadWrite].into_iter().find(|known| is(access, known.name()));
        match access.ok_or("the access of a storage texture is `\"read\"`, `\"write\"` or `\"read_write\"`")? {
            Access::ReadWrite if !format.name().starts_with("r32") => {
                Err("only the `r32` formats can be `\"read_write\"`".to_owned())
            }
            Access::Read if format == TexelFormat::Bgra8Unorm => Err("`bgra8unorm` can only be `\"write\"`".to_owned()),
            access => Ok(TextureClass::Storage(format, access)),
        }
    }

    fn record(&mut self, key: TypeId, value: TypeId, range: TextRange) -> Ty {
        let keys = match self.resolve_marked(key) {
            (Ty::Error, _) => return Ty::Error,
            (Ty::Key(keys), _) => Some((keys.len(), Some(keys))),
            (_, Mark::Integers(mut values)) => {
                values.sort_unstable();
                values.dedup();
                (!values.is_empty() && values.iter().copied().eq(0..values.len() as i64))
                    .then_some((values.len(), None))
            }
            _ => None,
        };
        let Some((length, keys)) = keys else {
            self.error(
                Rule::UnknownType,
                self.item[key].range,
                "a `Record` is an array, so it needs a closed set of keys",
            )
            .help("use a union of strings, or an enum whose values are 0, 1, 2 and so on");
            return Ty::Error;
        };
        match self.stored_value(value, range, "a `Record`") {
            Ty::Error => Ty::Error,
            value => Ty::Record(Arc::new(RecordTy { keys, length: length as u32, value })),
        }
    }

    fn stored_value(&mut self, id: TypeId, range: TextRange, holder: &str) -> Ty {
        let ty = self.element(id);
        let is_optional = ty.mentions(&|ty| matches!(ty, Ty::Optional(..)))
            || (self.is_reporting && decl::facts(self.db, &ty).has_optional);
        if is_optional { self.refuse_type(range, format!("{holder} cannot hold an optional value")).0 } else { ty }
    }

    fn collection(&mut self, key: TypeId, value: Option<TypeId>) -> Ty {
        let key_range = self.item[key].range;
        let is_open_string = matches!(&self.item[key].kind, TypeKind::Name { name, .. } if name == "string");
        let key = if is_open_string { Ty::Void } else { self.resolve(key) };
        if !matches!(key, Ty::U32 | Ty::I32 | Ty::F32 | Ty::Key(_) | Ty::Error) {
            let written = if is_open_string { "string".to_owned() } else { key.to_string() };
            let help = match key {
                Ty::Void => "list the strings, as in `\"r\" | \"g\" | \"b\"`",
                Ty::Vector(..) | Ty::Struct(_) => "pack its parts into one `u32`, as in `y * width + x`",
                _ => "a key is a `u32`, an `i32`, an `f32` or a union of string literals",
            };
            let message = format!("`{written}` cannot be a key: a GPU compares keys as one 32-bit word");
            self.error(Rule::CollectionKey, key_range, message).help(help);
            return REFUSED.0;
        }
        let value = value.map(|value| self.stored_value(value, self.item[value].range, "a `Map`"));
        if key.is_error() || value == Some(Ty::Error) {
            return Ty::Error;
        }
        Ty::Collection(Arc::new(CollectionTy { key, value }))
    }
}
