//! Types, and their zeros.

use typeshade_ir::{Dimension, Length, Literal, Scalar, TextureClass, TextureType, Type};

use super::Printer;
use super::expr::literal;
use super::printer::derived;

/// A longer array gets its zeros from a loop.
const LISTED_ZEROS: u32 = 4;

pub(super) fn numeric(scalar: Scalar, size: Option<u8>) -> String {
    let (name, prefix) = match scalar {
        Scalar::Bool => ("bool", "b"),
        Scalar::I32 => ("int", "i"),
        Scalar::U32 => ("uint", "u"),
        Scalar::F32 | Scalar::F64 => ("float", ""),
    };
    size.map_or_else(|| name.to_owned(), |size| format!("{prefix}vec{size}"))
}

pub(super) const fn vector_size(ty: &Type) -> Option<u8> {
    if let Type::Vector(_, size) = *ty { Some(size) } else { None }
}

/// GLSL ES 3.00 has no array of arrays, so each inner one is the field `items` of a struct.
pub(super) fn is_nested(ty: &Type) -> bool {
    matches!(ty, Type::Array(array) if matches!(array.element, Type::Array(_)))
}

/// `float[3]` gives `float_3`.
fn as_word(ty: &str) -> String {
    ty.replace("_[", "[").replace('[', "_").replace(']', "")
}

impl Printer<'_> {
    /// The spelling of a type, which is declared if need be.
    pub fn ty(&mut self, ty: &Type) -> String {
        match ty {
            &Type::Scalar(scalar) | &Type::Atomic(scalar) => numeric(scalar, None),
            &Type::Vector(scalar, size) => numeric(scalar, Some(size)),
            Type::Matrix { columns, rows, .. } if columns == rows => format!("mat{columns}"),
            Type::Matrix { columns, rows, .. } => format!("mat{columns}x{rows}"),
            Type::Array(array) => {
                let Length::Fixed(length) = array.length else { unreachable!("only a memory has no fixed length") };
                format!("{}[{length}]", self.element_type(&array.element))
            }
            Type::Struct(strukt) => {
                let name = self.names.strukt(strukt).to_string();
                if !self.needed.contains_key(&name) {
                    let types: Vec<String> = strukt.fields.iter().map(|field| self.ty(&field.ty)).collect();
                    let fields = types.iter().zip(self.names.fields(strukt));
                    let fields: String = fields.map(|(ty, name)| format!("  {ty} {name};\n")).collect();
                    let fields = if fields.is_empty() { "  uint ts_unused;\n" } else { &fields };
                    self.needed.insert(name.clone(), format!("struct {name} {{\n{fields}}};"));
                }
                name
            }
            &Type::Texture(texture) => sampler_type(texture),
            Type::Void => "void".to_owned(),
            Type::Sampler { .. } | Type::Collection(_) | Type::Invalid => unreachable!("GLSL has no `{ty}`"),
        }
    }

    fn element_type(&mut self, element: &Type) -> String {
        let ty = self.ty(element);
        if !matches!(element, Type::Array(_)) {
            return ty;
        }
        let name = derived("Array", &as_word(&ty));
        self.needed.entry(name.clone()).or_insert_with(|| format!("struct {name} {{\n  {ty} items;\n}};"));
        name
    }

    /// `value` as an element of an array.
    pub(super) fn as_element(&mut self, ty: &Type, value: String) -> String {
        if matches!(ty, Type::Array(_)) { format!("{}({value})", self.element_type(ty)) } else { value }
    }

    pub(super) fn zero(&mut self, ty: &Type) -> String {
        let name = self.ty(ty);
        match ty {
            Type::Struct(strukt) if strukt.fields.is_empty() => format!("{name}(0u)"),
            Type::Struct(strukt) => {
                let fields: Vec<String> = strukt.fields.iter().map(|field| self.zero(&field.ty)).collect();
                format!("{name}({})", fields.join(", "))
            }
            Type::Array(array) => {
                let zero = self.zero(&array.element);
                let zero = self.as_element(&array.element, zero);
                if let Length::Fixed(length @ ..=LISTED_ZEROS) = array.length {
                    return format!("{name}({})", vec![zero; length as usize].join(", "));
                }
                let helper = derived("zero", &as_word(&name));
                let fill = format!("for (int i = 0; i < zeros.length(); i++) {{\n    zeros[i] = {zero};\n  }}");
                let text = format!("{name} {helper}() {{\n  {name} zeros;\n  {fill}\n  return zeros;\n}}");
                self.needed.entry(helper.clone()).or_insert(text);
                helper + "()"
            }
            _ => {
                let zero = literal(Literal::of(ty.scalar().unwrap_or(Scalar::U32), 0.0));
                if matches!(ty, Type::Scalar(_)) { zero } else { format!("{name}({zero})") }
            }
        }
    }
}

fn sampler_type(texture: TextureType) -> String {
    let (prefix, shadow) = match texture.class {
        TextureClass::Sampled(Scalar::I32) => ("i", ""),
        TextureClass::Sampled(Scalar::U32) => ("u", ""),
        TextureClass::Depth => ("", "Shadow"),
        _ => ("", ""),
    };
    let dimension = match texture.dimension {
        Dimension::D1 | Dimension::D2 => "2D",
        Dimension::D3 => "3D",
        Dimension::Cube => "Cube",
    };
    format!("highp {prefix}sampler{dimension}{}{shadow}", if texture.is_array { "Array" } else { "" })
}
