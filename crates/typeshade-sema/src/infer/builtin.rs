//! Matches a call against the signatures in the table of built-ins.

use std::sync::OnceLock;

use smallvec::SmallVec;
use typeshade_diagnostics::Rule;
use typeshade_ir::{Builtin, BuiltinClass, Scalar};

use super::call::Call;
use super::coerce::{shaped, size};
use super::numbers::Bounds;
use super::operator::Operand;
use super::{Checker, NO_HINT};
use crate::Ty;
use crate::body::Callee;
use crate::resolve::numeric_type;

#[derive(PartialEq)]
enum Slot {
    Exactly(Ty),
    /// The signature's letter.
    Generic,
    /// The element of the letter.
    Element,
    /// The shape of the letter, in this scalar.
    Shape(Scalar),
}

struct Overload {
    text: &'static str,
    letter: u8,
    params: Vec<Slot>,
    result: Slot,
}

fn overloads(builtin: Builtin) -> &'static [Overload] {
    static PARSED: [OnceLock<Vec<Overload>>; Builtin::ALL.len()] = [const { OnceLock::new() }; Builtin::ALL.len()];
    PARSED[builtin as usize].get_or_init(|| builtin.signatures().iter().filter_map(|text| parse(text)).collect())
}

fn parse(text: &'static str) -> Option<Overload> {
    let (params, result) = text.strip_prefix('(')?.split_once("): ")?;
    let mut letter = 0;
    let mut slot = |name: &str| match *name.as_bytes() {
        [b'E'] => Slot::Element,
        [b'J'] => Slot::Shape(Scalar::I32),
        [b'C'] => Slot::Shape(Scalar::Bool),
        [generic] => {
            letter = generic;
            Slot::Generic
        }
        _ => Slot::Exactly(numeric_type(name).unwrap_or(Ty::Void)),
    };
    let params = params.split(", ").filter_map(|param| param.split_once(": ")).map(|(_, ty)| slot(ty)).collect();
    let result = slot(result);
    Some(Overload { text, letter, params, result })
}

fn admits(letter: u8, ty: &Ty) -> bool {
    let Some((size, scalar)) = size(ty).zip(ty.scalar()) else { return false };
    let has_shape = size > 1 || !matches!(letter, b'V' | b'W' | b'Q');
    has_shape
        && match letter {
            b'F' | b'V' => scalar == Scalar::F32,
            b'D' | b'Q' => scalar == Scalar::F64,
            b'I' => scalar.is_integer(),
            b'S' => matches!(scalar, Scalar::F32 | Scalar::I32),
            b'N' | b'W' => scalar == Scalar::F32 || scalar.is_integer(),
            b'B' => scalar == Scalar::Bool,
            _ => true,
        }
}

impl Slot {
    fn ty(&self, letter: &Ty) -> Ty {
        match self {
            Self::Exactly(ty) => ty.clone(),
            Self::Generic => letter.clone(),
            Self::Element => letter.scalar().map_or(Ty::Void, Ty::Scalar),
            Self::Shape(scalar) => shaped(*scalar, size(letter).unwrap_or(1)),
        }
    }
}

/// Why an overload does not take a call: the first argument at fault, and the type that it should have, if one is known.
type Misfit = (usize, Option<Ty>);

impl Checker<'_> {
    pub(super) fn builtin_call(&mut self, call: Call<'_>, builtin: Builtin) -> Ty {
        self.note_float_test(call.callee, builtin);
        let result = match (builtin, builtin.class()) {
            (Builtin::Bitcast, _) => self.bitcast(call),
            _ if !call.type_args.is_empty() => {
                self.error(Rule::UnknownType, call.callee, format!("`{}` takes no type argument", builtin.name()));
                self.pass_over(call.args)
            }
            (Builtin::Transpose, _) => self.transpose(call),
            (Builtin::WorkgroupUniformLoad, _) => self.uniform_load(call),
            (_, BuiltinClass::Texture) => self.texture_call(call, builtin),
            (_, BuiltinClass::Atomic) => self.atomic_call(call, builtin),
            _ => self.overloaded_call(call, builtin),
        };
        if result.is_error() { result } else { self.resolved(call, Callee::Builtin(builtin), result) }
    }

    fn overloaded_call(&mut self, call: Call<'_>, builtin: Builtin) -> Ty {
        let overloads = overloads(builtin);
        let counts = overloads.iter().map(|overload| overload.params.len());
        if !self.takes(call, counts.clone().min().unwrap_or(0), counts.max().unwrap_or(0)) {
            return Ty::Error;
        }
        let args: SmallVec<[Ty; 4]> = call.args.iter().map(|&arg| self.value(arg, NO_HINT)).collect();
        if args.iter().any(Ty::is_error) {
            return Ty::Error;
        }
        let mut nearest: Option<Misfit> = None;
        for overload in overloads.iter().filter(|overload| overload.params.len() == args.len()) {
            match self.letter_for(overload, &args) {
                Ok(letter) => return self.apply(call, builtin, overload, letter, &args),
                Err(misfit)
                    if nearest
                        .as_ref()
                        .is_none_or(|best| (misfit.0, misfit.1.is_some()) > (best.0, best.1.is_some())) =>
                {
                    nearest = Some(misfit)
                }
                Err(_) => {}
            }
        }
        let (position, wanted) = nearest.unwrap_or((0, None));
        self.refuse_argument(call, builtin, position, &args[position], wanted)
    }

    fn can_be(&self, found: &Ty, wanted: &Ty) -> bool {
        match (self.known(found), wanted) {
            (Ty::Variable(variable), &Ty::Scalar(scalar)) => {
                self.numbers.bounds(variable).meet(Bounds::exactly(scalar)).is_some()
            }
            (Ty::F32, &Ty::F64) => true,
            (found, wanted) => found == *wanted,
        }
    }

    /// The type of the overload's letter in this call. It is a `Variable` when every argument of that letter is open.
    fn letter_for(&self, overload: &Overload, args: &[Ty]) -> Result<Ty, Misfit> {
        let generic = || args.iter().enumerate().filter(|(position, _)| overload.params[*position] == Slot::Generic);
        let typed = || {
            generic().map(|(position, ty)| (position, self.known(ty))).filter(|(_, ty)| !matches!(ty, Ty::Variable(_)))
        };
        let double = typed()
            .find(|(_, ty)| ty.scalar() == Some(Scalar::F64))
            .filter(|_| matches!(overload.letter, b'D' | b'Q' | b'T'));
        let letter = match (double.or_else(|| typed().next()), generic().next()) {
            (Some((_, ty)), _) if admits(overload.letter, &ty) => ty,
            (Some((position, _)), _) => return Err((position, None)),
            (None, Some((first, open))) => {
                let mut bounds = match overload.letter {
                    b'F' => Bounds::FLOAT,
                    b'I' => Bounds::INTEGER,
                    b'N' | b'S' | b'T' => Bounds::ANY,
                    _ => return Err((first, None)),
                };
                for (position, ty) in generic() {
                    let &Ty::Variable(variable) = ty else { continue };
                    bounds = bounds.meet(self.numbers.bounds(variable)).ok_or((position, None))?;
                }
                open.clone()
            }
            (None, None) => Ty::Void,
        };
        for (position, (slot, found)) in overload.params.iter().zip(args).enumerate() {
            let wanted = slot.ty(&letter);
            if !matches!(wanted, Ty::Variable(_)) && !self.can_be(found, &wanted) {
                return Err((position, Some(wanted)));
            }
        }
        Ok(letter)
    }

    fn apply(&mut self, call: Call<'_>, builtin: Builtin, overload: &Overload, mut letter: Ty, args: &[Ty]) -> Ty {
        let mut generic =
            overload.params.iter().zip(args).filter(|(slot, _)| **slot == Slot::Generic).map(|(_, ty)| ty);
        let stays_open = letter != Ty::F64
            && overload.result == Slot::Generic
            && generic.clone().all(|ty| matches!(ty, Ty::Variable(_)));
        if let Ty::Variable(_) = letter {
            let takes_doubles = overload.result == Slot::Generic
                && builtin.signatures().iter().any(|text| text.ends_with("D") || text.ends_with("f64"));
            match overload.letter {
                b'F' => {
                    _ = self.limit(&letter, if takes_doubles { Bounds::FLOAT } else { Bounds::exactly(Scalar::F32) })
                }
                b'I' => _ = self.limit(&letter, Bounds::INTEGER),
                b'N' | b'S' if !takes_doubles => {
                    self.refuse_later(call.expr, Scalar::F64, builtin.name(), Rule::MathArgument)
                }
                _ => {}
            }
            if overload.letter == b'S' {
                self.refuse_later(call.expr, Scalar::U32, builtin.name(), Rule::MathArgument);
            }
        }
        for (position, ((slot, found), &expr)) in overload.params.iter().zip(args).zip(call.args).enumerate() {
            let wanted = slot.ty(&letter);
            let fits = if wanted == Ty::F64 {
                self.beside_double(Operand { expr, ty: found })
            } else {
                self.unify(found, &wanted)
            };
            if !fits {
                return self.refuse_argument(call, builtin, position, found, Some(wanted));
            }
        }
        if let Some(open) = generic.next().filter(|_| stays_open) {
            letter = open.clone();
        }
        overload.result.ty(&letter)
    }

    fn refuse_argument(
        &mut self,
        call: Call<'_>,
        builtin: Builtin,
        position: usize,
        found: &Ty,
        wanted: Option<Ty>,
    ) -> Ty {
        let is_math = builtin.class() != BuiltinClass::Subgroup
            && !matches!(builtin, Builtin::Select | Builtin::Any | Builtin::All | Builtin::Random);
        let rule = if is_math && !matches!(found, Ty::Optional(..)) { Rule::MathArgument } else { Rule::TypeMismatch };
        let (name, arg) = (builtin.name(), call.args[position]);
        let message = match &wanted {
            Some(wanted) => format!("`{name}` needs {} here, but this is {}", self.show(wanted), self.show(found)),
            None => format!("`{name}` does not take {}", self.show(found)),
        };
        let forms: Vec<String> =
            overloads(builtin).iter().map(|overload| format!("`{name}{}`", describe(overload))).collect();
        self.refuse(rule, arg, message, format!("it is {}", forms.join(", or ")));
        let is_float_only = overloads(builtin).iter().all(|overload| matches!(overload.letter, b'F' | b'D'));
        let float = size(found).filter(|_| is_float_only).map(|size| shaped(Scalar::F32, size));
        self.explain_mismatch(arg, found, &wanted.or(float).unwrap_or_else(|| found.payload().clone()));
        Ty::Error
    }
}

/// A signature, with words for its letter.
fn describe(overload: &Overload) -> String {
    let words = match overload.letter {
        b'F' => "f32 | vecN",
        b'V' => "vecN",
        b'D' => "f64 | vecNf64",
        b'Q' => "vecNf64",
        b'I' => "integer | integer vector",
        b'S' => "f32 | i32 | vector of those",
        b'N' => "number | vector",
        b'W' => "vector",
        b'B' => "bool | vecNb",
        b'T' => "scalar | vector",
        _ => return overload.text.to_owned(),
    };
    format!("<{} extends {words}>{}", overload.letter as char, overload.text)
}
