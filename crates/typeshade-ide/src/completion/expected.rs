//! The type that the code around an expression asks for.

use typeshade_sema::body::{Body, Meaning};
use typeshade_sema::{Ty, decl};
use typeshade_syntax::ast::{
    BinaryOp, DeclKind, ExprId, ExprKind, FunctionBody, FunctionId, Property, StmtKind, UnaryOp,
};

use crate::instances::{called_instances, shown_class, stand_in_instance};
use crate::item::ItemView;
use crate::members::{self, Receiver};
use crate::occurrences::occurrence_at;
use crate::{Definition, render};

pub(super) fn type_of(view: ItemView<'_>, expr: ExprId) -> Option<Ty> {
    let (decl, body) = view.body_at(view.place(view.item[expr].range).start)?;
    let asker = Asker { view, body };
    let is_initializer = matches!(
        view.item[decl].kind,
        DeclKind::Variable { ty: Some(_), init, .. } | DeclKind::Field { ty: Some(_), init, .. } if init == Some(expr)
    );
    let ty = if is_initializer { Some(body.result.clone()) } else { asker.by_statement(expr) };
    ty.or_else(|| view.exprs_of(decl).find_map(|parent| asker.by_parent(parent, expr))).filter(|ty| !ty.is_error())
}

/// The type that is written for what takes an expression, or is compared with it. Only this tells an enum from `i32`.
pub(super) fn written_type(view: ItemView<'_>, expr: ExprId) -> Option<String> {
    let (snapshot, item) = (view.snapshot, view.item);
    let like = |other: ExprId| render::value_type(snapshot, &named(view, other)?);
    let by_statement = item.stmts.values().find_map(|stmt| match &stmt.kind {
        StmtKind::Let { bindings, .. } => {
            Some(render::one_line(view, item[bindings.iter().find(|it| it.init == Some(expr))?.ty?].range))
        }
        StmtKind::Switch { selector, cases } if cases.iter().any(|case| case.label == Some(expr)) => like(*selector),
        _ => None,
    });
    by_statement.or_else(|| {
        item.exprs.values().find_map(|parent| match parent.kind {
            ExprKind::Binary { left, right, .. } | ExprKind::Assign { target: left, value: right, .. }
                if right == expr =>
            {
                like(left)
            }
            ExprKind::Call { callee, ref args, .. } | ExprKind::New { callee, ref args, .. } => {
                let position = args.iter().position(|&arg| arg == expr)?;
                let signature = render::signatures(snapshot, &named(view, callee)?).pop()?;
                Some(signature.param(position)?.split(" = ").next()?.split_once(": ")?.1.to_owned())
            }
            _ => None,
        })
    })
}

/// What a name or a member stands for.
fn named(view: ItemView<'_>, expr: ExprId) -> Option<Definition> {
    let expr = Some(&view.item[expr]).filter(|it| matches!(it.kind, ExprKind::Name(_) | ExprKind::Member { .. }))?;
    Some(occurrence_at(view.snapshot, view.file(), view.place(expr.range).end)?.definition)
}

struct Asker<'a> {
    view: ItemView<'a>,
    body: &'a Body,
}

impl Asker<'_> {
    fn known(&self, expr: ExprId) -> Option<Ty> {
        Some(self.body.ty(expr).clone()).filter(|ty| !ty.is_error())
    }

    fn result_of(&self, function: FunctionId) -> Ty {
        self.body.closures.get(&function).map_or(&self.body.result, |closure| &closure.result).clone()
    }

    fn by_statement(&self, expr: ExprId) -> Option<Ty> {
        let item = self.view.item;
        let by_function = item.functions.iter().find_map(|(id, function)| match function.body {
            FunctionBody::Expr(value) if value == expr => Some(self.result_of(id)),
            _ => Some(
                self.body
                    .patterns
                    .get(&function.params.iter().find(|it| it.default == Some(expr))?.pattern)?
                    .ty
                    .clone(),
            ),
        });
        by_function.or_else(|| {
            item.stmts.values().find_map(|stmt| match &stmt.kind {
                StmtKind::Let { bindings, .. } => {
                    let binding = bindings.iter().find(|binding| binding.init == Some(expr) && binding.ty.is_some())?;
                    Some(self.body.patterns.get(&binding.pattern)?.ty.clone())
                }
                StmtKind::Return(value) if *value == Some(expr) => {
                    let around = item.functions.iter().filter(|(_, function)| function.range.contains(stmt.range));
                    Some(self.result_of(around.min_by_key(|(_, function)| function.range.len())?.0))
                }
                StmtKind::If { condition, .. }
                | StmtKind::While { condition, .. }
                | StmtKind::For { condition: Some(condition), .. } => (*condition == expr).then_some(Ty::BOOL),
                StmtKind::Switch { selector, cases } if cases.iter().any(|case| case.label == Some(expr)) => {
                    self.known(*selector)
                }
                _ => None,
            })
        })
    }

    /// `None` also when `expr` is no child of `parent`.
    fn by_parent(&self, parent: ExprId, expr: ExprId) -> Option<Ty> {
        let outer = || type_of(self.view, parent);
        let other = |a: ExprId, b: ExprId| (a == expr).then_some(b).or((b == expr).then_some(a));
        match self.view.item[parent].kind {
            ExprKind::Unary { op: UnaryOp::Not, operand: condition } | ExprKind::Conditional { condition, .. }
                if condition == expr =>
            {
                Some(Ty::BOOL)
            }
            ExprKind::Paren(inner) | ExprKind::Unary { operand: inner, .. } if inner == expr => outer(),
            ExprKind::Claim { value, .. } if value == expr => self.known(parent),
            ExprKind::Conditional { then, otherwise, .. } => {
                other(then, otherwise).and_then(|arm| outer().or(self.known(arm)))
            }
            ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, left, right } => other(left, right).map(|_| Ty::BOOL),
            ExprKind::Binary { left, right, .. } => self.known(other(left, right)?).map(|ty| ty.payload().clone()),
            ExprKind::Assign { target, value, .. } if value == expr => self.known(target).or_else(|| {
                // The checker drops the target of an assignment whose value has an error.
                named(self.view, target)?.ty(self.view.snapshot)
            }),
            ExprKind::Index { object, index, .. } if index == expr => match self.body.ty(object).payload() {
                Ty::Record(record) => Some(record.keys.clone().map_or(Ty::I32, Ty::Key)),
                ty if ty.is_runtime_array() => Some(Ty::U32),
                _ => Some(Ty::I32),
            },
            ExprKind::List(ref elements) if elements.contains(&expr) => outer()?.payload().parts().pop().cloned(),
            ExprKind::Object(ref properties) => properties.iter().find_map(|property| match property {
                Property::Named { key, value } if *value == expr => match outer().or(self.known(parent))?.payload() {
                    Ty::Struct(strukt) => {
                        let fields = decl::fields(self.view.snapshot.db(), strukt);
                        fields.iter().find(|field| field.name == key.text).map(|field| field.ty.clone())
                    }
                    ty => Receiver::Value(ty.clone()).member(self.view.snapshot, &key.text)?.ty(self.view.snapshot),
                },
                _ => None,
            }),
            ExprKind::Call { callee, ref args, .. } | ExprKind::New { callee, ref args, .. } => {
                self.by_parameter(parent, callee, args, args.iter().position(|&arg| arg == expr)?)
            }
            _ => None,
        }
    }

    fn by_parameter(&self, call: ExprId, callee: ExprId, args: &[ExprId], position: usize) -> Option<Ty> {
        let (view, db) = (self.view, self.view.snapshot.db());
        let of_instance = |instance| Some(decl::signature(db, instance).params.get(position)?.ty.clone());
        if let meaning @ Meaning::Call(_) = self.body.meaning(call)
            && let Some(instance) = called_instances(meaning).next()
        {
            return of_instance(instance);
        }
        // A call with a bad argument may have no meaning, but its callee still has a name.
        let called = occurrence_at(view.snapshot, view.file(), view.place(view.item[callee].range).end)?.definition;
        match &called {
            &Definition::Def(def) => {
                let constructor = shown_class(db, def).and_then(|class| members::constructor(view.snapshot, &class, 0));
                of_instance(&stand_in_instance(db, constructor.unwrap_or(def))?)
            }
            Definition::Local(_) => match called.local(view.snapshot)?.2 {
                local if let typeshade_sema::body::LocalKind::Function(id) = local.kind => {
                    Some(self.body[*self.body.closures.get(&id)?.params.get(position)?].ty.clone())
                }
                local => local.ty.parts().get(position).copied().cloned(),
            },
            Definition::BuiltinType(name) => match self.known(call).or_else(|| typeshade_sema::numeric_type(name))? {
                Ty::Vector(scalar, _) => Some(Ty::Scalar(scalar)),
                ty => ty.parts().pop().cloned(),
            },
            _ if let ExprKind::Member { object, .. } = view.item[callee].kind
                && let Ty::Collection(collection) = self.body.ty(object) =>
            {
                if position == 0 {
                    Some(collection.key.clone())
                } else {
                    collection.value.clone()
                }
            }
            // Most built-in functions take one type throughout.
            Definition::Builtin(builtin) if builtin.class() == typeshade_ir::BuiltinClass::Math => {
                args.iter().find_map(|&arg| self.known(arg))
            }
            _ => None,
        }
    }
}
