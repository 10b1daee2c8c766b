//! Texture functions, whose arguments depend on the type of the texture.

use typeshade_diagnostics::Rule;
use typeshade_ir::{Access, Builtin, Dimension, Scalar, TextureClass, TextureType};
use typeshade_syntax::ast::ExprId;

use super::call::Call;
use super::coerce::{shaped, size};
use super::numbers::Bounds;
use super::{Checker, NO_HINT};
use crate::Ty;

/// An argument after the texture.
enum Slot {
    /// A sampler or a texel.
    Exactly(Ty),
    Float(&'static str, u8),
    Integer(&'static str, u8),
}

/// The arguments after the texture and the result, or what the call needs of a texture.
fn signature(builtin: Builtin, texture: TextureType, given: usize) -> Result<(Vec<Slot>, Ty), &'static str> {
    use Builtin as B;
    let TextureType { dimension, is_array, is_multisampled, class } = texture;
    let width = match dimension {
        Dimension::D1 => 1,
        Dimension::D2 => 2,
        Dimension::D3 | Dimension::Cube => 3,
    };
    let layer = is_array.then_some(Slot::Integer("layer", 1));
    let (element, access) = match class {
        TextureClass::Sampled(scalar) => (scalar, None),
        TextureClass::Depth => (Scalar::F32, None),
        TextureClass::Storage(format, access) => (format.scalar(), Some(access)),
    };
    let (texel, is_depth) = (Ty::Vector(element, 4), class == TextureClass::Depth);
    let has_levels = access.is_none() && !is_multisampled;
    let require = |holds: bool, need: &'static str| if holds { Ok(()) } else { Err(need) };
    let (last, result) = match builtin {
        B::TextureDimensions => {
            let level = (has_levels && given > 0).then_some(Slot::Integer("level", 1));
            return Ok((
                level.into_iter().collect(),
                shaped(Scalar::U32, if dimension == Dimension::Cube { 2 } else { width }),
            ));
        }
        B::TextureNumLayers => return require(is_array, "an array texture").map(|()| (Vec::new(), Ty::U32)),
        B::TextureNumSamples => {
            return require(is_multisampled, "a multisampled texture").map(|()| (Vec::new(), Ty::U32));
        }
        B::TextureLoad | B::TextureStore => {
            let (last, result) = if builtin == B::TextureStore {
                require(
                    matches!(access, Some(Access::Write | Access::ReadWrite)),
                    "a storage texture that is `\"write\"` or `\"read_write\"`",
                )?;
                (Some(Slot::Exactly(texel)), Ty::Void)
            } else {
                require(access != Some(Access::Write), "a texture that can be read")?;
                require(
                    dimension != Dimension::Cube && (!is_depth || is_multisampled),
                    "a texture that is no cube and no single-sample depth texture",
                )?;
                let name = if is_multisampled { "sample index" } else { "level" };
                (access.is_none().then_some(Slot::Integer(name, 1)), if is_depth { Ty::F32 } else { texel })
            };
            return Ok(([Slot::Integer("coordinate", width)].into_iter().chain(layer).chain(last).collect(), result));
        }
        B::TextureGather | B::TextureGatherCompare => {
            require(
                has_levels && matches!(dimension, Dimension::D2 | Dimension::Cube),
                "a sampled 2D or cube texture",
            )?;
            (Vec::new(), texel)
        }
        B::TextureSampleCompare | B::TextureSampleCompareLevel => (Vec::new(), Ty::F32),
        _ => {
            require(has_levels && class == TextureClass::Sampled(Scalar::F32), "a sampled texture of `f32`")?;
            require(
                dimension != Dimension::D1 || matches!(builtin, B::TextureSample | B::TextureSampleLevel),
                "a texture of two dimensions or more",
            )?;
            let last = match builtin {
                B::TextureSampleLevel => vec![Slot::Float("level", 1)],
                B::TextureSampleBias => vec![Slot::Float("bias", 1)],
                B::TextureSampleGrad => vec![Slot::Float("gradient", width), Slot::Float("gradient", width)],
                _ => Vec::new(),
            };
            (last, texel)
        }
    };
    let comparison =
        matches!(builtin, B::TextureSampleCompare | B::TextureSampleCompareLevel | B::TextureGatherCompare);
    require(!comparison || (is_depth && has_levels), "a single-sample depth texture")?;
    let first = [Slot::Exactly(Ty::Sampler { comparison }), Slot::Float("coordinate", width)];
    Ok((
        first.into_iter().chain(layer).chain(last).chain(comparison.then_some(Slot::Float("depth", 1))).collect(),
        result,
    ))
}

impl Checker<'_> {
    pub(super) fn texture_call(&mut self, call: Call<'_>, builtin: Builtin) -> Ty {
        let Some(&first) = call.args.first() else {
            self.error(Rule::ArgumentCount, call.expr, format!("`{}` takes a texture", builtin.name()));
            return Ty::Error;
        };
        let mut ty = self.value(first, NO_HINT);
        let has_component = builtin == Builtin::TextureGather && size(&ty) == Some(1) && call.args.len() > 1;
        if has_component {
            self.gather_component(first, &ty);
            ty = self.value(call.args[1], NO_HINT);
        }
        let (texture, rest) = (call.args[usize::from(has_component)], &call.args[usize::from(has_component) + 1..]);
        let found = match ty {
            Ty::Error => return self.pass_over(rest),
            Ty::Texture(texture) => signature(builtin, texture, rest.len()),
            _ => Err("a texture"),
        };
        let (slots, result) = match found {
            Ok(found) => found,
            Err(need) => {
                self.error(
                    Rule::TypeMismatch,
                    texture,
                    format!("`{}` needs {need}, but this is {}", builtin.name(), self.show(&ty)),
                );
                return self.pass_over(rest);
            }
        };
        let needs_component = builtin == Builtin::TextureGather
            && !matches!(ty, Ty::Texture(TextureType { class: TextureClass::Depth, .. }));
        if slots.len() != rest.len() || needs_component != has_component {
            let names = slots.iter().map(|slot| match slot {
                Slot::Exactly(Ty::Sampler { .. }) => "sampler",
                Slot::Exactly(_) => "texel",
                Slot::Float(name, _) | Slot::Integer(name, _) => name,
            });
            let names: Vec<&str> =
                needs_component.then_some("component").into_iter().chain(["texture"]).chain(names).collect();
            self.error(
                Rule::ArgumentCount,
                call.expr,
                format!("with a `{ty}`, `{}` takes: {}", builtin.name(), names.join(", ")),
            );
            return self.pass_over(rest);
        }
        rest.iter().zip(slots).for_each(|(&arg, slot)| self.texture_argument(arg, slot));
        result
    }

    fn gather_component(&mut self, arg: ExprId, ty: &Ty) {
        if !self.limit(ty, Bounds::INTEGER) || !matches!(self.constant(arg).and_then(|it| it.integer()), Some(0..4)) {
            self.error(Rule::TextureArgument, arg, "the component is a constant from 0 to 3");
            self.discard(arg);
        }
    }

    fn texture_argument(&mut self, arg: ExprId, slot: Slot) {
        let (name, width, bounds, wanted) = match slot {
            Slot::Exactly(ty) => {
                self.check(arg, &ty);
                return;
            }
            Slot::Float(name, width) => (name, width, Bounds::exactly(Scalar::F32), shaped(Scalar::F32, width)),
            Slot::Integer(name, width) => (name, width, Bounds::INTEGER, shaped(Scalar::I32, width)),
        };
        let ty = self.value(arg, NO_HINT);
        let is_integer = bounds == Bounds::INTEGER;
        let is_whole = |value: f64| value >= 0.0 && value.fract() == 0.0;
        if is_integer && name != "coordinate" && self.constant(arg).is_some_and(|it| !is_whole(it.value)) {
            self.error(Rule::TextureArgument, arg, format!("the {name} is a whole number, and not negative"));
        } else if !ty.is_error() && (size(&ty) != Some(width) || !self.has_elements(&ty, bounds)) {
            let unsigned = if is_integer { format!(" or `{}`", shaped(Scalar::U32, width)) } else { String::new() };
            self.error(
                Rule::TextureArgument,
                arg,
                format!("the {name} is `{wanted}`{unsigned}, but this is {}", self.show(&ty)),
            );
            self.explain_mismatch(arg, &ty, &wanted);
        } else {
            return;
        }
        self.discard(arg);
    }
}
