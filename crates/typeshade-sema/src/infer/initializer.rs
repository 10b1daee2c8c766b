//! The initializers of top-level variables and of fields.

use typeshade_diagnostics::Rule;
use typeshade_ir::{Builtin, BuiltinClass};
use typeshade_syntax::ast::{DeclKind, ExprId, ExprKind, Property, UnaryOp};

use super::open::ConstantUse;
use super::{Checker, NO_HINT};
use crate::Ty;
use crate::body::{ArrayFunction, Callee, Meaning};
use crate::decl::{self, GlobalKind};

/// The built-ins that an `f64` constant may hold, since they fold in doubles.
const FOLDS_IN_DOUBLES: [Builtin; 10] = {
    use Builtin::{Abs, Cos, Floor, Fract, Max, Min, Mix, Round, Sin, Sqrt};
    [Abs, Cos, Floor, Fract, Max, Min, Mix, Round, Sin, Sqrt]
};

impl Checker<'_> {
    pub(super) fn initializer(&mut self) {
        let decl = self.resolver.decl();
        self.result = match decl.kind {
            DeclKind::Field { init: Some(init), .. } if !decl.modifiers.is_static => self.field_initializer(init),
            _ => self.global_initializer(),
        };
    }

    fn field_initializer(&mut self, init: ExprId) -> Ty {
        self.declare_this();
        let (def, name) = (self.instance.def, &self.resolver.decl().name.text);
        let inherited = self.instance.owner.as_ref().and_then(|owner| {
            let first = decl::field_slots(self.db, owner).iter().find(|slot| slot.name == *name && slot.def != def)?;
            Some(first.ty(self.db, owner))
        });
        let annotation = self.resolver.silent().field_annotation();
        if let Some(ty) = annotation.clone().or(inherited.clone()) {
            let ty = self.import(&ty);
            self.check_initial(init, &ty);
            // A field that changes the type of its base's has been reported.
            if annotation.zip(inherited).is_some_and(|(own, first)| own != first && !matches!(first, Ty::Unsettled(_)))
            {
                self.discard(init);
            }
            return ty;
        }
        let ty = self.value(init, NO_HINT);
        let shows_type = match (self.meaning(init), &self.item[self.item.unparenthesized(init)].kind) {
            (Meaning::Call(callee), _) => {
                matches!(**callee, Callee::Construct | Callee::New { .. } | Callee::NewArray { .. } | Callee::ArrayFrom)
            }
            (meaning, kind) => {
                matches!(meaning, Meaning::Number(_))
                    || matches!(kind, ExprKind::Bool(_) | ExprKind::List(_) | ExprKind::Claim { ty: Some(_), .. })
            }
        };
        if !shows_type && !ty.is_error() {
            let (range, ty) = (self.resolver.decl().name.range, self.solved(&ty));
            self.error_at(Rule::StructField, range, format!("the field `{name}` needs a type")).help(format!(
                "write `{name}: {ty}`; only a number, a `bool`, a list, a constructor or a `new` gives a field its type"
            ));
            self.discard(init);
            return Ty::Error;
        }
        self.unannotated(ty, init)
    }

    /// The type of this declaration, which an open number leaves to its uses.
    fn unannotated(&mut self, ty: Ty, init: ExprId) -> Ty {
        let ty = self.held(ty, init);
        let unsettled = Ty::Unsettled(self.instance.def);
        let own = match &ty {
            Ty::Variable(_) => self.import(&unsettled),
            Ty::Array(array) if matches!(array.element, Ty::Variable(_)) => {
                Ty::array(self.import(&unsettled), array.length)
            }
            _ => return self.force(&ty),
        };
        self.coerce(init, &ty, &own);
        own
    }

    fn global_initializer(&mut self) -> Ty {
        let name = &self.resolver.decl().name;
        self.resolver.check_binding_name(&name.text, name.range);
        let declared = decl::declared_global(&mut self.resolver);
        let Some(init) = declared.init else { return declared.ty.unwrap_or(Ty::Error) };
        self.context.is_in_constant = true;
        let (kind, is_annotated) = (declared.kind, declared.ty.is_some());
        let ty = match declared.ty {
            Some(Ty::BOOL) if kind == GlobalKind::Constant && self.bit_as_bool(init) => Ty::BOOL,
            Some(ty) => {
                self.check_initial(init, &ty);
                ty
            }
            None => self.value(init, NO_HINT),
        };
        let can_be_open =
            kind == GlobalKind::Constant || (kind == GlobalKind::Static && !self.resolver.is_written_static());
        if self.open_value(init).is_some() && !is_annotated && can_be_open {
            self.use_constant(init, ConstantUse::Named);
            return self.solved(&ty);
        }
        let fault =
            if kind == GlobalKind::Override { self.not_literal(init) } else { self.not_constant(init, ty == Ty::F64) };
        if let Some((part, message)) = fault {
            let (rule, help) = match kind {
                GlobalKind::Private => (Rule::ModuleVariable, "start it at a constant, and assign it in a function"),
                GlobalKind::Override => (Rule::InvalidConstant, "write the value out"),
                _ => (
                    Rule::InvalidConstant,
                    "build it from literals, whole constants, constructors, operators and math built-ins",
                ),
            };
            self.refuse(rule, part, message, help);
            self.discard(init);
        }
        if is_annotated {
            return ty;
        }
        let ty = if fault.is_some() { Ty::Error } else { self.unannotated(ty, init) };
        let solved = self.solved(&ty);
        self.resolver.check_global_type(kind, &solved);
        ty
    }

    /// A `bool` constant may be written 0 or 1.
    fn bit_as_bool(&mut self, init: ExprId) -> bool {
        let ExprKind::Number(number) = self.item[init].kind else { return false };
        self.set_ty(init, Ty::BOOL);
        self.mean(init, Meaning::Number(number.value));
        number.value == 0.0 || number.value == 1.0
    }

    fn not_literal(&self, expr: ExprId) -> Option<(ExprId, &'static str)> {
        match self.item[expr].kind {
            ExprKind::Paren(inner) | ExprKind::Unary { op: UnaryOp::Negate | UnaryOp::Plus, operand: inner } => {
                self.not_literal(inner)
            }
            ExprKind::Number(_) | ExprKind::Bool(_) => None,
            _ => (!self.ty(expr).is_error()).then_some((expr, "the default of an override must be a literal")),
        }
    }

    /// The first part of a checked expression that a constant cannot hold, with the reason.
    fn not_constant(&self, expr: ExprId, is_double: bool) -> Option<(ExprId, &'static str)> {
        let among = |parts: &[ExprId]| parts.iter().find_map(|&part| self.not_constant(part, is_double));
        let fault = match (self.meaning(expr), &self.item[expr].kind) {
            (Meaning::Number(_), _) => return None,
            (Meaning::Global(def), _) => match decl::global_info(self.db, *def).kind {
                GlobalKind::Constant | GlobalKind::Static => return None,
                GlobalKind::Override => "an override is set by the host, so it is no constant",
                _ => "this is only known at run time, so it is no constant",
            },
            (Meaning::Call(callee), ExprKind::Call { args, .. } | ExprKind::New { args, .. }) => match **callee {
                Callee::Builtin(builtin) if is_double && !FOLDS_IN_DOUBLES.contains(&builtin) => {
                    "this function has no `f64` form"
                }
                Callee::Builtin(builtin) if builtin.class() == BuiltinClass::Math => return among(args),
                Callee::Construct | Callee::StructuredClone | Callee::ArrayFunction(ArrayFunction::Fill) => {
                    return among(args);
                }
                Callee::NewArray { fill, .. } => return among(fill.as_slice()),
                Callee::New { .. } => "`new` runs a constructor, so it is no constant",
                _ => "this call runs code, so it is no constant",
            },
            _ if self.ty(expr).is_error() => return None,
            (_, ExprKind::Member { object, .. } | ExprKind::Index { object, .. }) => {
                return among(&[*object]).or(Some((expr, "a constant cannot be a part of another")));
            }
            (
                _,
                ExprKind::Paren(part)
                | ExprKind::NonNull(part)
                | ExprKind::SpreadList(part)
                | ExprKind::Claim { value: part, .. }
                | ExprKind::Unary { operand: part, .. },
            ) => {
                return among(&[*part]);
            }
            (_, &ExprKind::Binary { op: typeshade_syntax::ast::BinaryOp::Power, .. }) if is_double => {
                "`**` has no `f64` form"
            }
            (_, &ExprKind::Binary { left, right, .. }) => return among(&[left, right]),
            (_, &ExprKind::Conditional { condition, then, otherwise }) => return among(&[condition, then, otherwise]),
            (_, ExprKind::List(elements)) => return among(elements),
            (_, ExprKind::Object(properties)) => {
                let value = |property: &Property| match *property {
                    Property::Named { value, .. } | Property::Computed { value, .. } | Property::Spread(value) => value,
                };
                return properties.iter().find_map(|property| self.not_constant(value(property), is_double));
            }
            _ => return None,
        };
        Some((expr, fault))
    }
}
