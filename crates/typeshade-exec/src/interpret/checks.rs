//! What a checked run looks for, around the operations that can go wrong in silence.

use typeshade_diagnostics::{Rule, Span};
use typeshade_ir::value::Value;
use typeshade_ir::{Access, Builtin, BuiltinClass, GlobalKind, TextureClass, Type};

use super::Interpreter;
use super::code::Op;
use super::machine::{Invocation, last};
use super::memory::{Cell, Path, Place};
use super::races::{Race, Space, Touch};

#[derive(Clone, Copy)]
pub enum Check<'a> {
    /// Of the last place.
    Read,
    /// Of the last value, to the last place.
    Write,
    /// The last place must be inside its array. Nothing races for it.
    Inside,
    /// A load or a store of the texture at the last place, with this many values as its other arguments.
    Texel(Builtin, usize, &'a Type),
    /// Remembers this many operands, for the check of their result.
    Operands(usize),
    Result(Operation<'a>),
}

#[derive(Clone, Copy)]
pub enum Operation<'a> {
    Operator(&'static str),
    Function(Builtin),
    Conversion(&'a Type),
}

/// A fault, before it is put into words.
pub struct Slip {
    pub at: Span,
    pub(super) kind: SlipKind,
}

pub(super) enum SlipKind {
    /// The last step of the place is not below `length`.
    Outside {
        place: Place,
        length: usize,
        verb: &'static str,
    },
    OutsideTexture {
        cell: Cell,
        texel: [i64; 2],
        size: [u32; 2],
        verb: &'static str,
    },
    NotFinite {
        expression: String,
        result: Value,
    },
    Race(Place, Race),
}

impl Slip {
    pub const fn rule(&self) -> Rule {
        match self.kind {
            SlipKind::Outside { .. } | SlipKind::OutsideTexture { .. } => Rule::OutOfRange,
            SlipKind::NotFinite { .. } => Rule::NotFinite,
            SlipKind::Race(..) => Rule::Race,
        }
    }
}

impl<'a> Check<'a> {
    /// The checks that go before and after an operation.
    pub fn around(op: &Op<'a>) -> [Option<Self>; 2] {
        let computes = |count, operation| [Some(Self::Operands(count)), Some(Self::Result(operation))];
        match *op {
            Op::Load(_) => [Some(Self::Read), None],
            Op::Store => [Some(Self::Write), None],
            Op::SpareIfOutside(..) | Op::PlaceBuiltin(_, _, Type::Atomic(_)) => [Some(Self::Inside), None],
            Op::PlaceBuiltin(builtin @ (Builtin::TextureLoad | Builtin::TextureStore), count, ty) => {
                [Some(Self::Texel(builtin, count, ty)), None]
            }
            Op::Binary(op) if !op.is_comparison() => computes(2, Operation::Operator(op.symbol())),
            Op::Convert(ty) => computes(1, Operation::Conversion(ty)),
            // Bits that are taken for a float are whatever they are.
            Op::Builtin(Builtin::Bitcast | Builtin::Unpack2x16float, _) => [None, None],
            Op::Builtin(builtin, count) if builtin.class() == BuiltinClass::Math => {
                computes(count, Operation::Function(builtin))
            }
            _ => [None, None],
        }
    }
}

fn is_finite(value: &Value) -> bool {
    !value.any_scalar(&|number| !number.as_f64().is_finite())
}

impl<'a> Interpreter<'a> {
    pub(super) fn check(&mut self, check: Check<'a>, it: &Invocation<'a>, at: Span) -> Option<Slip> {
        let kind = match check {
            Check::Read => self.outside(it, "read").or_else(|| self.race(it, None, at)),
            Check::Write => self.outside(it, "written").or_else(|| self.race(it, it.values.last(), at)),
            Check::Inside => self.outside(it, "used"),
            Check::Texel(builtin, count, ty) => self.check_texel(it, builtin, last(&it.values, count), ty, at),
            Check::Operands(count) => {
                self.operands.clear();
                self.operands.extend_from_slice(last(&it.values, count));
                None
            }
            Check::Result(operation) => {
                let result = it.values.last().filter(|it| !is_finite(it) && self.operands.iter().all(is_finite))?;
                Some(SlipKind::NotFinite { expression: operation.applied_to(&self.operands), result: result.clone() })
            }
        };
        Some(Slip { at, kind: kind? })
    }

    fn outside(&self, it: &Invocation<'a>, verb: &'static str) -> Option<SlipKind> {
        let place = it.places.last()?;
        let mut whole = self.contents(&it.cells, place.cell).clone();
        for (depth, &index) in place.path.iter().enumerate() {
            let Some(part) = usize::try_from(index).ok().and_then(|index| whole.part(index)) else {
                let place = Place { path: Path::from_slice(&place.path[..=depth]), ..Place::new(place.cell) };
                return Some(SlipKind::Outside { place, length: whole.length().max(whole.width()), verb });
            };
            whole = part;
        }
        None
    }

    /// Notes the access to each word of the last place.
    fn race(&mut self, it: &Invocation<'a>, written: Option<&Value>, at: Span) -> Option<SlipKind> {
        let (place, invocation) = (it.places.last()?, it.id?);
        let Cell::Shared(position) = place.cell else { return None };
        let space = match self.program.module.globals[position].kind {
            GlobalKind::Workgroup => Space::Workgroup,
            GlobalKind::Storage(_, Access::ReadWrite) => Space::Storage,
            _ => return None,
        };
        let value = written.cloned().or_else(|| self.peek(&it.cells, place))?;
        let (races, mut first) = (self.races.as_mut()?, None);
        each_word(place.clone(), &value, &mut |word, value| {
            let touch = Touch { invocation, at, written: written.map(|_| value.clone()) };
            let race = races.access(space, (position, word.path.clone()), touch);
            first = first.take().or(race.map(|race| SlipKind::Race(word, race)));
        });
        first
    }

    fn check_texel(
        &mut self,
        it: &Invocation<'a>,
        builtin: Builtin,
        arguments: &[Value],
        ty: &Type,
        at: Span,
    ) -> Option<SlipKind> {
        let (cell, is_store) = (it.places.last()?.cell, builtin == Builtin::TextureStore);
        let Value::Texture(texture) = self.contents(&it.cells, cell) else { return None };
        let texel = [arguments.first()?.component(0).as_integer()?, arguments.first()?.component(1).as_integer()?];
        if texture.position(texel[0], texel[1]).is_none() {
            let (size, verb) = ([texture.width, texture.height], if is_store { "written" } else { "read" });
            return Some(SlipKind::OutsideTexture { cell, texel, size, verb });
        }
        let (Cell::Shared(position), Type::Texture(ty)) = (cell, ty) else { return None };
        let races = self.races.as_mut().filter(|_| matches!(ty.class, TextureClass::Storage(..)))?;
        let touch = Touch { invocation: it.id?, at, written: arguments.last().filter(|_| is_store).cloned() };
        let place = Place { path: Path::from_slice(&texel), ..Place::new(cell) };
        let race = races.access(Space::Texture, (position, place.path.clone()), touch)?;
        Some(SlipKind::Race(place, race))
    }
}

/// Visits the place and the value of each scalar in `value`, which is at `place`.
fn each_word(place: Place, value: &Value, visit: &mut impl FnMut(Place, &Value)) {
    if let Value::Scalar(_) = value {
        let mut word = place;
        if word.swizzle.is_some() {
            word.descend(0);
        }
        return visit(word, value);
    }
    for (index, part) in (0..).map_while(|index| Some((index, value.part(index)?))) {
        let mut inner = place.clone();
        inner.descend(index as i64);
        each_word(inner, &part, visit);
    }
}

impl Operation<'_> {
    /// Such as `1 / 0`.
    fn applied_to(self, operands: &[Value]) -> String {
        let operands: Vec<String> = operands.iter().map(crate::text::plain).collect();
        match self {
            Self::Operator(symbol) => operands.join(&format!(" {symbol} ")),
            Self::Function(builtin) => format!("{}({})", builtin.name(), operands.join(", ")),
            Self::Conversion(ty) => format!("{ty}({})", operands.join(", ")),
        }
    }
}
