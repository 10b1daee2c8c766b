//! Built-in functions: GLSL's own, or a polyfill from `polyfills.glsl`.

use typeshade_ir::build;
use typeshade_ir::{BinaryOp, Builtin, BuiltinClass, Dimension, Expr, Literal, Root, Scalar, Type};

use super::Printer;
use super::expr::{Code, literal};
use super::printer::derived;
use super::types::{numeric, vector_size};

/// A paragraph for each name, with all of its overloads.
const POLYFILLS: &str = include_str!("polyfills.glsl");

/// The compiler's names in a text.
fn own_names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| word.starts_with("ts_"))
}

/// The paragraph that defines `name`. A checkout may have given the text any line ends.
fn paragraph_of(polyfills: &str, name: &str) -> Option<String> {
    let lines: Vec<&str> = polyfills.lines().collect();
    let defines = |paragraph: &&[&str]| paragraph.iter().flat_map(|line| own_names(line)).next() == Some(name);
    Some(lines.split(|line| line.is_empty()).find(defines)?.join("\n"))
}

impl Printer<'_> {
    pub(super) fn need_polyfills_of(&mut self, text: &str) {
        for name in own_names(text) {
            if !self.needed.contains_key(name)
                && let Some(polyfill) = paragraph_of(POLYFILLS, name)
            {
                own_names(&polyfill).filter(|other| *other != name).for_each(|other| self.need_polyfills_of(other));
                self.needed.insert(name.to_owned(), polyfill);
            }
        }
    }

    /// A call of a polyfill.
    pub(super) fn polyfill(&mut self, name: &str, args: &[&Expr]) -> String {
        self.need_polyfills_of(name);
        format!("{name}({})", args.iter().map(|arg| self.text(arg)).collect::<Vec<_>>().join(", "))
    }

    /// A call of a polyfill that is written for scalars. For a vector result, it gets an overload that takes each
    /// lane in turn.
    pub(super) fn lanewise(&mut self, name: &str, args: &[&Expr], result: &Type) -> String {
        let call = self.polyfill(name, args);
        let Some(size) = vector_size(result) else { return call };
        let named = || args.iter().zip('a'..);
        let params: Vec<String> = named().map(|(arg, name)| format!("{} {name}", self.ty(&arg.ty))).collect();
        let lane = |lane: char| {
            let part = |(arg, name): (&&Expr, char)| match arg.ty {
                Type::Vector(..) => format!("{name}.{lane}"),
                _ => name.to_string(),
            };
            format!("{name}({})", named().map(part).collect::<Vec<_>>().join(", "))
        };
        let lanes: Vec<String> = "xyzw".chars().take(size.into()).map(lane).collect();
        let result = self.ty(result);
        self.define(format!("{result} {name}({})", params.join(", ")), &format!("{result}({})", lanes.join(", ")));
        call
    }

    /// Declares a helper that returns `value`.
    fn define(&mut self, signature: String, value: &str) {
        let text = format!("{signature} {{\n  return {value};\n}}");
        self.needed.entry(signature).or_insert(text);
    }

    /// Evaluates all three, which `?:` does not, and takes any type, which it does not in WebGL.
    pub(super) fn select(&mut self, if_false: &Expr, if_true: &Expr, condition: &Expr) -> String {
        let is_lanewise = condition.ty != Type::BOOL;
        let ty = self.ty(&if_true.ty.element().filter(|_| is_lanewise).unwrap_or_else(|| if_true.ty.clone()));
        let signature = format!("{ty} ts_select({ty} if_false, {ty} if_true, bool condition)");
        let text = format!("{signature} {{\n  if (condition) {{\n    return if_true;\n  }}\n  return if_false;\n}}");
        self.needed.entry(signature).or_insert(text);
        self.lanewise("ts_select", &[if_false, if_true, condition], if is_lanewise { &if_true.ty } else { &Type::Void })
    }

    pub(super) fn builtin(&mut self, builtin: Builtin, args: &[Expr], ty: &Type) -> Code {
        use Builtin::*;
        let own = format!("ts_{}", builtin.name());
        let operands: Vec<&Expr> = args.iter().collect();
        let scalar = args.first().and_then(|first| first.ty.scalar());
        let name = match builtin {
            _ if builtin.class() == BuiltinClass::Texture => return self.texture(builtin, args, ty).into(),
            _ if builtin.class() == BuiltinClass::Subgroup => return self.one_lane(builtin, args, ty),
            ArrayLength => {
                let Some(Root::Global(memory)) = args[0].root() else { unreachable!("only a memory is measured") };
                return derived("words", self.global_name(memory)).into();
            }
            Abs if scalar == Some(Scalar::U32) => return self.expr(&args[0]),
            Any | All if args[0].ty == Type::BOOL => return self.expr(&args[0]),
            Saturate => return format!("clamp({}, 0.0, 1.0)", self.text(&args[0])).into(),
            // GLSL's has no answer when the bounds cross.
            Clamp if scalar != Some(Scalar::F32) => {
                return format!("min(max({}), {})", self.list(&args[..2]), self.text(&args[2])).into();
            }
            Fma => {
                return self.binary(
                    BinaryOp::Add,
                    &args[0].clone().binary(BinaryOp::Multiply, args[1].clone()),
                    &args[2],
                    ty,
                );
            }
            Select => return self.select(&args[0], &args[1], &args[2]).into(),
            Dot if scalar != Some(Scalar::F32) => {
                let (vector, result) = (self.ty(&args[0].ty), self.ty(ty));
                let lanes = "xyzw".chars().take(vector_size(&args[0].ty).unwrap_or(1).into());
                let sum = lanes.map(|lane| format!("a.{lane} * b.{lane}")).collect::<Vec<_>>().join(" + ");
                self.define(format!("{result} {own}({vector} a, {vector} b)"), &sum);
                &own
            }
            Smoothstep if self.is_ascending(&args[0], &args[1]) => "smoothstep",
            Smoothstep | Ldexp | QuantizeToF16 | CountOneBits | ReverseBits | CountLeadingZeros
            | CountTrailingZeros | FirstLeadingBit | FirstTrailingBit | ExtractBits | InsertBits => {
                return self.lanewise(&own, &operands, ty).into();
            }
            Dpdy | DpdyCoarse | DpdyFine => return self.lanewise("ts_dpdy", &operands, ty).into(),
            Pack4x8unorm | Pack4x8snorm | Unpack4x8unorm | Unpack4x8snorm | Pack4xU8 | Pack4xI8 | Pack4xU8Clamp
            | Pack4xI8Clamp | Unpack4xU8 | Unpack4xI8 | Dot4U8Packed | Dot4I8Packed => {
                return self.polyfill(&own, &operands).into();
            }
            Bitcast => match (scalar, ty.scalar()) {
                (Some(Scalar::F32), Some(Scalar::U32)) => "floatBitsToUint",
                (Some(Scalar::F32), Some(Scalar::I32)) => "floatBitsToInt",
                (Some(Scalar::U32), Some(Scalar::F32)) => "uintBitsToFloat",
                (Some(Scalar::I32), Some(Scalar::F32)) => "intBitsToFloat",
                _ => &self.ty(ty),
            },
            Round => "roundEven",
            InverseSqrt => "inversesqrt",
            Atan2 => "atan",
            FaceForward => "faceforward",
            Dpdx | DpdxCoarse | DpdxFine => "dFdx",
            FwidthCoarse | FwidthFine => "fwidth",
            Pack2x16unorm => "packUnorm2x16",
            Unpack2x16unorm => "unpackUnorm2x16",
            Pack2x16snorm => "packSnorm2x16",
            Unpack2x16snorm => "unpackSnorm2x16",
            Pack2x16float => "packHalf2x16",
            Unpack2x16float => "unpackHalf2x16",
            _ => builtin.name(),
        };
        format!("{name}({})", self.list(args)).into()
    }

    /// Whether both are constants, and each component of `low` is below that of `high`.
    fn is_ascending(&self, low: &Expr, high: &Expr) -> bool {
        let values = self.folder.value(low).zip(self.folder.value(high));
        values.is_some_and(|(low, high)| low.components().zip(high.components()).all(|(a, b)| a.as_f64() < b.as_f64()))
    }

    /// A subgroup is one invocation.
    fn one_lane(&mut self, builtin: Builtin, args: &[Expr], ty: &Type) -> Code {
        match builtin {
            Builtin::SubgroupExclusiveAdd => self.zero(ty).into(),
            Builtin::SubgroupExclusiveMul => format!("{}(1)", self.ty(ty)).into(),
            Builtin::SubgroupBallot => format!("uvec4({}, 0u, 0u, 0u)", self.text(&args[0])).into(),
            Builtin::SubgroupElect => literal(Literal::Bool(true)).into(),
            _ => self.expr(&args[0]),
        }
    }

    fn texture(&mut self, builtin: Builtin, args: &[Expr], ty: &Type) -> String {
        use Builtin::*;
        let Type::Texture(texture) = args[0].ty else { unreachable!("a texture comes first") };
        let name = self.text(&args[0]);
        let rest = &args[1 + usize::from(matches!(args.get(1), Some(Expr { ty: Type::Sampler { .. }, .. })))..];
        let level = |printer: &mut Self, level: Option<&Expr>| match level {
            Some(level) => printer.text(&level.clone().convert(Type::I32)),
            None => "0".to_owned(),
        };
        match builtin {
            TextureNumLayers => return format!("uint(textureSize({name}, 0).z)"),
            // Each constructor drops the number of layers.
            TextureDimensions => return format!("{}(textureSize({name}, {}))", self.ty(ty), level(self, rest.first())),
            _ => {}
        }
        // GLSL's coordinate also holds the layer, and the depth to compare with.
        let compares = matches!(builtin, TextureSampleCompare | TextureSampleCompareLevel);
        let (parts, rest) = rest.split_at(1 + usize::from(texture.is_array) + usize::from(compares));
        let size = vector_size(&parts[0].ty).unwrap_or(1) + parts.len() as u8 - 1;
        let at = Type::Vector(if builtin == TextureLoad { Scalar::I32 } else { Scalar::F32 }, size);
        let at = self.text(&if parts[0].ty == at { parts[0].clone() } else { build::construct(at, parts.to_vec()) });
        match builtin {
            TextureLoad => format!("texelFetch({name}, {at}, {})", level(self, rest.first())),
            TextureSample | TextureSampleCompare => format!("texture({name}, {at})"),
            TextureSampleBias => format!("texture({name}, {at}, {})", self.list(rest)),
            TextureSampleLevel => format!("textureLod({name}, {at}, {})", self.list(rest)),
            TextureSampleGrad => format!("textureGrad({name}, {at}, {})", self.list(rest)),
            TextureSampleCompareLevel => {
                let flat = numeric(Scalar::F32, Some(if texture.dimension == Dimension::Cube { 3 } else { 2 }));
                format!("textureGrad({name}, {at}, {flat}(0.0), {flat}(0.0))")
            }
            _ => unreachable!("`{}` has no GLSL form", builtin.name()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn polyfills_do_not_depend_on_the_line_ends_of_the_checkout() {
        let with = |line_end: &str| POLYFILLS.lines().collect::<Vec<_>>().join(line_end);
        let expected = paragraph_of(&with("\n"), "ts_smoothstep").unwrap();
        assert_eq!(paragraph_of(&with("\r\n"), "ts_smoothstep").unwrap(), expected);
    }
}
