//! The array that a kernel function returns. One that it makes or grows becomes a last parameter, so that the proof,
//! the plans and the tiers treat it as any other.

mod elements;
mod start;

use typeshade_diagnostics::{Rule, Span};
use typeshade_ir::{
    self as ir, Block, Builtin, Expr, ExprKind, FunctionKind, LocalId, LocalKind, Node, Output, OutputKind, Passing,
    Scalar, Stmt, StmtKind, Type,
};
use typeshade_syntax::ast::ExprId;

use super::context::{Binding, Lowerer};
use super::key::{Code, FunctionRef};
use crate::Ty;
use crate::body::{Callee, Meaning};

impl Lowerer<'_> {
    /// Declares the array with a `Construct` of its length and its fill, or of nothing if it grows.
    /// [`Self::finish_output`] takes that statement out again.
    pub fn declare_output(&mut self, init: ExprId, origin: Span, out: &mut Block) {
        let (item, body) = (self.frame.item, self.frame.body);
        let Some(output) = body.output else { return };
        let (Ty::Array(array), ty) = (&body[output].ty, self.ty(&body[output].ty)) else {
            let invalid = self.invalid(origin);
            return self.declare(output, Some(invalid), origin, out);
        };
        let parts = match body.meaning(item.bare(init)) {
            Meaning::Call(callee) if let Callee::NewArray { length, fill } = **callee => {
                let zero = Expr::zero(self.ty(&array.element), self.origin(init));
                vec![self.value(length), fill.map_or(zero, |fill| self.value_as(fill, &array.element))]
            }
            _ => Vec::new(),
        };
        let local = self.variable(output, LocalKind::Param);
        self.kernel_arrays.push(local);
        let init = Expr::new(ExprKind::Construct(parts), ty, self.origin(init));
        out.push(Stmt::new(StmtKind::Let { local, init: Some(init) }, origin));
    }

    /// Gives the function that starts a made array. `function` is complete but for this.
    pub fn finish_output(&mut self, function: &mut ir::Function) -> Option<ir::Function> {
        let output = self.frame.body.output.filter(|_| function.is_kernel())?;
        let &Binding::Variable(array) = self.frame.bindings.get(output.0 as usize)? else { return None };
        if let Some(Stmt { kind: StmtKind::Return(None), .. }) = function.body.last() {
            function.body.pop();
        }
        let declares = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Let { local, .. } if local == array);
        let (kind, start) = match function.body.iter().position(declares) {
            None => (OutputKind::Parameter, None),
            Some(position) => self.take_declaration(function, array, position)?,
        };
        if let FunctionKind::Kernel { output, .. } = &mut function.kind {
            *output = Some(Output { array, kind });
        }
        start
    }

    fn take_declaration(
        &mut self,
        function: &mut ir::Function,
        array: LocalId,
        position: usize,
    ) -> Option<(OutputKind, Option<ir::Function>)> {
        let StmtKind::Let { init: Some(Expr { kind: ExprKind::Construct(parts), origin, .. }), .. } =
            function.body[position].kind.clone()
        else {
            return None;
        };
        function.body.remove(position);
        let own_params = function.params.clone();
        function.params.push(ir::Param { local: array, passing: Passing::InOut });
        if self.has_errors || !self.check_declaration(function, array, position, origin) {
            return None;
        }
        let is_made = !parts.is_empty();
        self.check_uses(function, array, is_made);
        let Ok([length, fill]) = <[Expr; 2]>::try_from(parts) else {
            return Some((OutputKind::Grown { is_one_object: self.check_pushes(function, array) }, None));
        };
        self.check_stores(function, array);
        let marks = elements::may_keep_fill(function, array, &length).then(|| elements::add_marks(function, array));
        let start = self.array_start(function, &own_params, position, [length, fill])?;
        let reference = FunctionRef::plain(self.frame.instance.clone(), Code::ArrayStart);
        self.uses.functions.insert(reference.clone(), origin);
        Some((OutputKind::Made { start: reference.id, marks }, Some(start)))
    }

    /// False after an error. The declaration stood at `position`.
    fn check_declaration(&mut self, function: &ir::Function, array: LocalId, position: usize, at: Span) -> bool {
        let element = function[array].ty.element().unwrap_or(Type::Invalid);
        let is_word = |ty: &Type| {
            matches!(ty, Type::Scalar(_) | Type::Vector(..)) && !matches!(ty.scalar(), Some(Scalar::F64 | Scalar::Bool))
        };
        let is_of_dialect = match &element {
            Type::Struct(strukt) => strukt.fields.iter().all(|field| is_word(&field.ty)),
            _ => is_word(&element),
        };
        let has_keys = self.frame.body.output.is_some_and(|output| match &self.frame.body[output].ty {
            Ty::Array(array) => super::host_shape(self.db, &array.element) != ir::HostShape::Plain,
            _ => false,
        });
        let help = "an element is an `f32`, an `i32`, a `u32`, a vector of one, or a struct of those";
        if has_keys || element.contains(&|ty| ty.scalar() == Some(Scalar::Bool) || matches!(ty, Type::Atomic(_))) {
            let message = "the result of a kernel function cannot hold a `bool`, a key, an optional or an atomic";
            self.error(Rule::ReturnedArray, at, message).help(help);
        } else if !is_of_dialect {
            self.not_portable(Rule::ReturnedArray, at, format!("a made or grown array cannot hold `{element}`"))
                .help(help);
        } else if function.body[..position].iter().any(|stmt| stmt.holds_loop() || stores(stmt)) {
            self.not_portable(Rule::ReturnedArray, at, "this array is made below a loop or a store")
                .help("move its declaration above them");
        } else if function.params.iter().any(|param| matches!(function[param.local].ty, Type::Texture(it) if matches!(it.class, ir::TextureClass::Storage(..)))) {
            self.not_portable(Rule::ReturnedArray, at, "a function that takes a storage texture cannot make an array")
                .help("take the array as a parameter");
        }
        !self.has_errors
    }

    /// The dialect allows `out[k]`, `out.length` and, on a grown array, `out.push(v)`.
    fn check_uses(&mut self, function: &ir::Function, array: LocalId, is_made: bool) {
        let is_array = |expr: &Expr| expr.kind == ExprKind::Local(array);
        let (mut allowed, mut pushes, mut others): (Vec<&Expr>, Vec<Span>, Vec<Span>) = Default::default();
        function.walk(&mut |node| match node {
            Node::Expr(expr) if is_array(expr) && !allowed.iter().any(|&it| std::ptr::eq(it, expr)) => {
                others.push(expr.origin);
            }
            Node::Expr(Expr { kind: ExprKind::Index(whole, _), .. }) if is_array(whole) => allowed.push(whole),
            Node::Expr(Expr { kind: ExprKind::Builtin(builtin, arguments), origin, .. })
                if arguments.first().is_some_and(is_array) =>
            {
                allowed.push(&arguments[0]);
                pushes.extend((*builtin == Builtin::ArrayPush && is_made).then_some(*origin));
            }
            _ => {}
        });
        let name = &function[array].name;
        if let Some(&at) = pushes.first() {
            self.error(Rule::ReturnedArray, at, format!("`{name}` has its length already, so nothing can be pushed"))
                .help(format!("write at an index, or start it empty: `const {name}: T[] = []`"));
        }
        let has_objects = function[array].ty.element().is_some_and(|element| element.is_object());
        let walked = first_walk(function, array);
        let message = format!(
            "`{name}` can only be indexed, measured{} returned",
            if is_made { " and" } else { ", pushed to and" }
        );
        let help = "use it by its own name, in a loop with an index";
        match (others.first(), &walked) {
            // Another name would hide a write or an index from the checks of its elements.
            (Some(&at), _) if has_objects || !is_made => _ = self.error(Rule::ReturnedArray, at, message).help(help),
            (Some(&at), _) | (None, &Some(at)) => _ = self.not_portable(Rule::ReturnedArray, at, message).help(help),
            (None, None) => {}
        }
    }
}

/// Where a method or a `for…of` walks the array. By now that is a loop up to its length.
fn first_walk(function: &ir::Function, array: LocalId) -> Option<Span> {
    let mut found = None;
    function.walk(&mut |node| {
        if let Node::Stmt(Stmt { kind: StmtKind::Loop(looped), .. }) = node
            && matches!(looped.form, ir::LoopForm::ForOf | ir::LoopForm::Method(_))
            && looped.condition.as_ref().is_some_and(|condition| condition.mentions(array))
        {
            found.get_or_insert(looped.header);
        }
    });
    found
}

fn stores(stmt: &Stmt) -> bool {
    let is_element = |place: &Expr| place.any_part(|part| part.whole().is_some_and(|it| it.ty.is_runtime_array()));
    Node::Stmt(stmt).any(
        |node| matches!(node, Node::Stmt(Stmt { kind: StmtKind::Assign { target, .. }, .. }) if is_element(target)),
    )
}
