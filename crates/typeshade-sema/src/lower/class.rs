//! Construction, layer by layer.

use std::ops::Range;

use typeshade_diagnostics::Span;
use typeshade_ir::{self as ir, Block, Expr, ExprKind, LocalKind, Stmt, StmtKind, Type};
use typeshade_syntax::ast::{self, ExprId};

use super::context::{Binding, Exit, Lowerer, after, assign, evaluate};
use super::function::Source;
use super::key::{Callable, Code};
use crate::body::{Callee, Meaning};
use crate::decl::{self, Layer, Member, MemberKind};
use crate::{DefId, Instance, StructTy, Ty, db};

impl<'db> Lowerer<'db> {
    pub fn new_expr(
        &mut self,
        class: &StructTy,
        constructor: Option<&Instance>,
        args: &[ExprId],
        origin: Span,
    ) -> Expr {
        let result = self.ty(&Ty::Struct(class.clone()));
        let mut members = self.layers(class).iter().flat_map(|layer| &layer.members);
        if constructor.is_none() && !members.any(has_initializer) {
            return Expr::zero(result, origin);
        }
        let instance = Instance::member(constructor.map_or(class.def, |it| it.def), class);
        self.written_call(Callable::new(instance, Code::New), None, args, result, origin)
    }

    /// The body of `new`: zeros, the constructor, and the initializers of the classes below the constructor's.
    pub fn new_object(&mut self, class: &StructTy, constructor: Option<Source<'db>>, function: &mut ir::Function) {
        let origin = function.origin;
        function.result = self.ty(&Ty::Struct(class.clone()));
        let ty = function.result.clone();
        let local = ir::Local { name: "this".into(), ty: ty.clone(), kind: LocalKind::Let, is_hidden: false, origin };
        let object = self.add_local(local, false);
        let out = &mut function.body;
        out.push(Stmt::new(StmtKind::Let { local: object, init: Some(Expr::zero(ty, origin)) }, origin));
        self.bind_this(object);
        let next_layer = self.layer_of(class, self.frame.instance.def).map_or(0, |layer| layer + 1);
        self.exit = Exit::New { object, class: class.clone(), next_layer };
        match constructor {
            Some(constructor) => {
                self.start_constructor(out);
                self.function_body(constructor, out);
            }
            None => self.leave(None, origin, out),
        }
    }

    fn bind_this(&mut self, object: ir::LocalId) {
        if let Some(this) = self.frame.body.this {
            self.bind(this, Binding::Variable(object));
        }
    }

    fn layers(&self, class: &StructTy) -> &'db [Layer] {
        &decl::shape(self.db, class).layers
    }

    fn layer_of(&self, class: &StructTy, member: DefId) -> Option<usize> {
        self.layers(class).iter().rposition(|layer| layer.members.iter().any(|it| it.def == member))
    }

    /// Initializes the fields at the top of a constructor that has no `super(…)` to do it.
    pub fn start_constructor(&mut self, out: &mut Block) {
        let Some((_, declaration)) = db::declaration(self.db, self.frame.instance.def) else { return };
        let calls_super = declaration.exprs.clone().any(|index| {
            let meaning = self.frame.body.meaning(ExprId::from_raw(index.into()));
            matches!(meaning, Meaning::Call(callee) if matches!(**callee, Callee::Super(_)))
        });
        if !calls_super {
            let origin = self.span(declaration.name.range);
            evaluate(self.super_call(None, &[], origin), origin, out);
        }
    }

    /// Runs the constructor above, the initializers of the classes between, and then those of this class.
    pub fn super_call(&mut self, above: Option<&Instance>, args: &[ExprId], origin: Span) -> Expr {
        let this = self.frame.body.this.map(|this| self.read_variable(this, origin));
        let (Some(this @ Expr { kind: ExprKind::Local(object), .. }), Some(class)) =
            (this, self.frame.instance.owner.clone())
        else {
            return self.invalid(origin);
        };
        let Some(layer) = self.layer_of(&class, self.frame.instance.def) else { return self.invalid(origin) };
        let mut out = Block::new();
        let mut next_layer = 0;
        if let Some(above) = above {
            let callable = Callable::new(Instance::member(above.def, &class), Code::Declared);
            evaluate(self.written_call(callable, Some(this), args, Type::Void, origin), origin, &mut out);
            next_layer = self.layer_of(&class, above.def).map_or(0, |layer| layer + 1);
        }
        self.initialize_layers(object, &class, next_layer..layer, &mut out);
        self.assign_parameter_properties(object, &class, &self.layers(&class)[layer], &mut out);
        self.initialize_layers(object, &class, layer..layer + 1, &mut out);
        after(out, Expr::zero(Type::Void, origin))
    }

    fn assign_parameter_properties(&mut self, object: ir::LocalId, class: &StructTy, layer: &Layer, out: &mut Block) {
        let body = self.frame.body;
        for member in layer.members.iter().filter(|it| matches!(it.kind, MemberKind::Field { is_parameter: true, .. }))
        {
            if let Some(&param) = body.params.iter().find(|&&param| body[param].name == member.name) {
                let value = self.read_variable(param, self.span(body[param].range));
                self.set_field(object, class, member, value, &body[param].ty, out);
            }
        }
    }

    /// Runs the field initializers of some layers of `class`.
    pub fn initialize_layers(&mut self, object: ir::LocalId, class: &StructTy, layers: Range<usize>, out: &mut Block) {
        let layers = self.layers(class).iter().take(layers.end).skip(layers.start);
        for member in layers.flat_map(|layer| &layer.members).filter(|member| has_initializer(member)) {
            let Some((_, &ast::Decl { kind: ast::DeclKind::Field { init: Some(init), .. }, .. })) =
                db::declaration(self.db, member.def)
            else {
                continue;
            };
            self.inside(&Instance::member(member.def, class), |it| {
                it.bind_this(object);
                let (value, ty) = it.typed(init);
                it.set_field(object, class, member, value, ty, out);
            });
        }
    }

    fn set_field(
        &mut self,
        object: ir::LocalId,
        class: &StructTy,
        member: &Member,
        value: Expr,
        ty: &Ty,
        out: &mut Block,
    ) {
        let origin = value.origin;
        let fields = decl::fields(self.db, class);
        let Some(position) = fields.iter().position(|field| field.name == member.name) else {
            return out.push(self.invalid_stmt(origin));
        };
        let value = self.convert(value, ty, &fields[position].ty);
        out.push(assign(self.read(object, origin).field(position as u32), None, value, origin));
    }
}

const fn has_initializer(member: &Member) -> bool {
    !member.is_static && matches!(member.kind, MemberKind::Field { has_initializer: true, .. })
}
