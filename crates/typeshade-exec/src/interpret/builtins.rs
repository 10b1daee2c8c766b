//! The built-ins that are more than arithmetic: subgroups, atomics, collections, textures and `console`.

use std::sync::Arc;

use typeshade_diagnostics::{Span, count};
use typeshade_ir::value::Value;
use typeshade_ir::{BinaryOp, Builtin, BuiltinClass, Console, Literal, TextureClass, TextureType, Type, eval};

use super::code::has_error;
use super::memory::Place;
use super::{AccessKind, ConsoleArgument, ConsoleEvent, Error, Interpreter, sampling};

/// Bounds the memory of a run that logs without end.
const MAX_CONSOLE_EVENTS: usize = 100_000;

/// A subgroup is one invocation.
pub fn of_values(builtin: Builtin, args: &[Value]) -> Option<Value> {
    let filled = |x: &Value, with: f64| Value::from_components(x.components().map(|x| Literal::of(x.scalar(), with)));
    match (builtin, args) {
        _ if builtin.class() != BuiltinClass::Subgroup => eval::math(builtin, args),
        (Builtin::SubgroupExclusiveAdd, [x]) => Some(filled(x, 0.0)),
        (Builtin::SubgroupExclusiveMul, [x]) => Some(filled(x, 1.0)),
        (Builtin::SubgroupBallot, [flag]) => {
            Some(Value::from_components([u32::from(flag.as_bool()?), 0, 0, 0].map(Literal::U32)))
        }
        (Builtin::SubgroupElect, _) => Some(true.into()),
        _ => args.first().cloned(),
    }
}

impl Interpreter<'_> {
    /// Calls a built-in whose first argument is a place. `args` holds the others.
    pub(super) fn of_place(
        &mut self,
        builtin: Builtin,
        cells: &mut [Value],
        (place, ty): (&Place, &Type),
        args: &[Value],
        at: Span,
    ) -> Result<Value, Error> {
        let result = match (builtin, ty) {
            (_, Type::Atomic(_)) => {
                let old = self.load(cells, place, ty);
                let (new, result) = atomic(builtin, old, args).ok_or_else(|| has_error(at))?;
                self.store(cells, place, new);
                Some(result)
            }
            (_, Type::Texture(texture)) => self.of_texture(builtin, cells, place, *texture, args),
            (_, Type::Collection(collection)) => {
                let absent = || collection.value.as_ref().and_then(Value::zero);
                self.of_collection(builtin, cells, place, args).or_else(absent)
            }
            (Builtin::ArrayLength, _) => {
                self.record(place.cell, None, AccessKind::Measure);
                let capacity = self.peek(cells, place).map_or(0, |array| array.length() as u32);
                Some(self.kernel.pushed_length(place.cell).unwrap_or(capacity).into())
            }
            (Builtin::ArrayPush, _) => {
                self.record(place.cell, None, AccessKind::Append);
                let position = self.kernel.push(place.cell) as usize;
                let (element, grows) = (args.first().cloned().unwrap_or_default(), self.kernel.grows(place.cell));
                let array = self.variable(cells, place.cell);
                if grows && position == array.length() {
                    let most = Value::most_elements(&element);
                    if position >= most {
                        return Err(Error::fault(
                            at,
                            format!("the interpreter cannot grow an array past {most} elements"),
                        ));
                    }
                    array.resize((2 * position).clamp(4, most), &element);
                }
                array.set_part(position, element);
                Some(Value::Void)
            }
            (Builtin::ArrayReach, _) => {
                let length = self.kernel.pushed_length(place.cell).unwrap_or(0);
                let index = args.first().and_then(|index| index.as_literal()?.as_integer()).unwrap_or(0);
                if !(0..i64::from(length)).contains(&index) {
                    let has = count(length as usize, "element");
                    return Err(Error::fault(
                        at,
                        format!("the index {index} is outside the array, which has {has} so far"),
                    ));
                }
                args.first().cloned()
            }
            _ => None,
        };
        result.ok_or_else(|| has_error(at))
    }

    fn of_collection(&mut self, builtin: Builtin, cells: &mut [Value], place: &Place, args: &[Value]) -> Option<Value> {
        let kind = match builtin {
            Builtin::SetAdd | Builtin::MapSet => AccessKind::Append,
            Builtin::CollectionSize => AccessKind::Measure,
            _ => AccessKind::Read,
        };
        self.record(place.cell, None, kind);
        let Value::Collection(collection) = self.variable(cells, place.cell) else { return None };
        let key = || args.first()?.as_literal();
        match builtin {
            Builtin::CollectionSize => Some((collection.entries().len() as u32).into()),
            Builtin::CollectionHas => Some(collection.get(key()?).is_some().into()),
            Builtin::MapGet => collection.get(key()?).cloned(),
            _ => {
                Arc::make_mut(collection).insert(key()?, args.get(1).cloned().unwrap_or_default());
                Some(Value::Void)
            }
        }
    }

    fn of_texture(
        &mut self,
        builtin: Builtin,
        cells: &mut [Value],
        place: &Place,
        ty: TextureType,
        args: &[Value],
    ) -> Option<Value> {
        let Value::Texture(texture) = self.variable(cells, place.cell) else { return None };
        if builtin == Builtin::TextureDimensions {
            return Some(Value::from_components([texture.width, texture.height].map(Literal::U32)));
        }
        if !matches!(builtin, Builtin::TextureLoad | Builtin::TextureStore) {
            return sampling::sample(texture, args.first()?, args.get(1)?);
        }
        let (x, y) = (args.first()?.component(0).as_integer()?, args.first()?.component(1).as_integer()?);
        let position = texture.position(x, y);
        let (result, kind) = match (args.last()?, ty.class) {
            (Value::Vector(texel), TextureClass::Storage(format, _)) if builtin == Builtin::TextureStore => {
                if let Some(stored) = position.and_then(|position| Arc::make_mut(texture).texels.get_mut(position)) {
                    *stored = format.quantize(*texel);
                }
                (Value::Void, AccessKind::Write)
            }
            _ => (Value::Vector(texture.load(x, y)?), AccessKind::Read),
        };
        if let Some(position) = position {
            self.record(place.cell, Some(position as i64), kind);
        }
        Some(result)
    }

    pub(super) fn log(&mut self, console: &Console, values: &[Value], invocation: Option<[u32; 3]>, at: Span) {
        if self.console.len() < MAX_CONSOLE_EVENTS {
            let mut values = values.iter().zip(&console.values);
            let mut value =
                || values.next().map(|(value, expr)| ConsoleArgument::Value(value.clone(), expr.ty.clone()));
            let argument = |label: &Option<_>| label.clone().map(ConsoleArgument::Label).or_else(&mut value);
            let arguments = console.labels.iter().filter_map(argument).collect();
            self.console.push(ConsoleEvent { method: console.method.clone(), arguments, at, invocation });
        } else if self.console.len() == MAX_CONSOLE_EVENTS {
            let arguments = vec![ConsoleArgument::Label("too many `console` calls; the rest are left out".into())];
            self.console.push(ConsoleEvent { method: "warn".into(), arguments, at, invocation: None });
        }
    }
}

/// What the atomic holds after the call, and the call's result.
fn atomic(builtin: Builtin, old: Value, args: &[Value]) -> Option<(Value, Value)> {
    let new = match (builtin, args) {
        (Builtin::AtomicLoad, []) => old.clone(),
        (Builtin::AtomicStore | Builtin::AtomicExchange, [value]) => value.clone(),
        (Builtin::AtomicAdd, [value]) => eval::binary(BinaryOp::Add, &old, value),
        (Builtin::AtomicSub, [value]) => eval::binary(BinaryOp::Subtract, &old, value),
        (Builtin::AtomicAnd, [value]) => eval::binary(BinaryOp::BitAnd, &old, value),
        (Builtin::AtomicOr, [value]) => eval::binary(BinaryOp::BitOr, &old, value),
        (Builtin::AtomicXor, [value]) => eval::binary(BinaryOp::BitXor, &old, value),
        (Builtin::AtomicMin, [value]) => eval::math(Builtin::Min, &[old.clone(), value.clone()])?,
        (Builtin::AtomicMax, [value]) => eval::math(Builtin::Max, &[old.clone(), value.clone()])?,
        (Builtin::AtomicCompareExchangeWeak, [expected, value]) => {
            let is_exchanged = old == *expected;
            let new = if is_exchanged { value.clone() } else { old.clone() };
            return Some((new, Value::composite([old, is_exchanged.into()])));
        }
        _ => return None,
    };
    Some((new, old))
}
