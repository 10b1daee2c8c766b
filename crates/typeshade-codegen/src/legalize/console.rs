//! `console` calls: dropped but for the effects of their arguments, or recorded in the buffer `_console`.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use typeshade_analysis::Effects;
use typeshade_diagnostics::Span;
use typeshade_ir::build;
use typeshade_ir::{
    Access, BinaryOp, Builtin, Child, Entry, Expr, ExprKind, Field, Function, FunctionId, Global, GlobalId, GlobalKind,
    IoBinding, Length, LocalKind, Module, Node, Param, Passing, Scalar, Slot, Stage, StageIo, Stmt, StmtKind,
    StructType, Type,
};

use crate::helpers::{Helpers, Term};
use crate::{ConsoleCall, tree};

/// The global that [`Recording::apply`] adds for `_console`.
pub const BUFFER: GlobalId = GlobalId(0xc0_501e);
const INVOCATION: GlobalId = GlobalId(0xc0_501f);

/// How many storage buffers every device allows in one stage.
const MAX_STORAGE_BUFFERS: usize = 8;
/// The call's number and the invocation.
const HEADER_WORDS: u32 = 4;
const ID: Type = Type::Vector(Scalar::U32, 3);

/// Which calls of a whole module are recorded. By default, none.
#[derive(Default)]
pub struct Recording {
    pub calls: Vec<ConsoleCall>,
    /// The position in `calls` of each function's first one.
    starts: FxHashMap<FunctionId, usize>,
    /// The entries that reach a recorded call.
    entries: FxHashSet<FunctionId>,
    /// `None` when nothing is recorded.
    pub slot: Option<Slot>,
}

impl Recording {
    pub fn of(module: &Module) -> Self {
        let effects = Effects::of(module);
        let is_full = |entry: &&Entry| {
            let globals = effects[entry.function].globals.iter();
            globals.filter(|it| matches!(module[it.id].kind, GlobalKind::Storage(..))).count() >= MAX_STORAGE_BUFFERS
        };
        let entries = || module.entries.iter();
        let in_vertex = effects.reachable(entries().filter(|it| it.stage == Stage::Vertex).map(|it| it.function));
        let in_full = effects.reachable(entries().filter(is_full).map(|it| it.function));
        let (mut recording, mut recorders) = (Self::default(), FxHashSet::default());
        for (&id, function) in &module.functions {
            recording.starts.insert(id, recording.calls.len());
            function.walk(&mut |node| {
                let Node::Expr(Expr { kind: ExprKind::Console(console), origin, .. }) = node else { return };
                let types: Vec<Type> = console.values.iter().map(|value| value.ty.clone()).collect();
                let obstacle = if in_vertex.contains(&id) {
                    Some("a vertex entry reaches it")
                } else if types.iter().any(|ty| words(ty).is_none()) {
                    Some("an argument is a texture or a sampler, or has no fixed size")
                } else {
                    in_full.contains(&id).then_some("an entry that reaches it binds eight storage buffers already")
                };
                recorders.extend(obstacle.is_none().then_some(id));
                let (method, labels) = (console.method.clone(), console.labels.clone());
                recording.calls.push(ConsoleCall { method, labels, types, origin: *origin, obstacle });
            });
        }
        let records = |entry: &FunctionId| effects.reachable([*entry]).iter().any(|id| recorders.contains(id));
        recording.entries = entries().map(|entry| entry.function).filter(records).collect();
        recording.slot = (!recorders.is_empty()).then(|| super::next_slot(module));
        recording
    }

    /// Replaces the calls of `module`, which is the whole module or a part of it.
    pub fn apply(&self, module: &mut Module) {
        let is_call = |node: Node<'_>| matches!(node, Node::Expr(Expr { kind: ExprKind::Console(_), .. }));
        let (helpers, mut is_recorded) = (Helpers::default(), false);
        for (id, function) in module.functions.iter_mut().filter(|(_, function)| tree::any_node(function, is_call)) {
            let mut next = self.starts.get(id).copied().unwrap_or(self.calls.len());
            for stmt in &mut Arc::make_mut(function).body {
                parents_first(stmt, &mut |expr| {
                    let ExprKind::Console(console) = &mut expr.kind else { return };
                    let (values, origin) = (std::mem::take(&mut console.values), expr.origin);
                    let kept = match self.calls.get(next).filter(|call| call.obstacle.is_none()) {
                        Some(call) => {
                            is_recorded = true;
                            vec![record(&helpers, call, next as u32, values).located(origin)]
                        }
                        None => values,
                    };
                    next += 1;
                    let kept = kept.into_iter().map(|value| Stmt::new(StmtKind::Evaluate(value), origin)).collect();
                    expr.kind = ExprKind::Block(kept, Box::new(Expr::zero(Type::Void, origin)));
                });
            }
        }
        let Some(slot) = self.slot.filter(|_| is_recorded) else { return };
        helpers.add_to(module);
        let global = |name: &str, ty, kind| Arc::new(Global::generated(name, ty, kind));
        module.globals.insert(BUFFER, global("_console", buffer_type(), GlobalKind::Storage(slot, Access::ReadWrite)));
        module.globals.insert(INVOCATION, global("_invocation", ID, GlobalKind::Private(None)));
        for entry in module.entries.iter_mut().filter(|entry| self.entries.contains(&entry.function)) {
            note_invocation(Arc::make_mut(&mut module.functions[&entry.function]), entry);
        }
    }
}

/// Visits expressions in the order of [`Stmt::walk`].
fn parents_first(stmt: &mut Stmt, change: &mut impl FnMut(&mut Expr)) {
    fn child(part: Child<&mut Expr, &mut Vec<Stmt>>, change: &mut impl FnMut(&mut Expr)) {
        match part {
            Child::Block(block) => block.iter_mut().for_each(|stmt| parents_first(stmt, change)),
            Child::Expr(expr) => {
                change(expr);
                expr.children_mut(|part| child(part, change));
            }
        }
    }
    stmt.children_mut(|part| child(part, change));
}

/// The type of `_console`.
pub fn buffer_type() -> Type {
    let field = |name: &str, ty| Field { name: name.into(), ty };
    let fields = vec![
        field("cursor", Type::Atomic(Scalar::U32)),
        field("dropped", Type::Atomic(Scalar::U32)),
        field("words", Type::array(Type::U32, Length::Runtime)),
    ];
    Type::Struct(Arc::new(StructType::new(BUFFER.0, "Console".into(), fields, Span::default())))
}

/// How many words record a value, if any do.
fn words(ty: &Type) -> Option<u32> {
    match ty {
        Type::Scalar(scalar) => Some(if *scalar == Scalar::F64 { 2 } else { 1 }),
        Type::Vector(_, count) | Type::Matrix { columns: count, .. } => {
            Some(words(&ty.element()?)? * u32::from(*count))
        }
        Type::Array(array) if let Length::Fixed(length) = array.length => words(&array.element)?.checked_mul(length),
        Type::Struct(strukt) => strukt.fields.iter().try_fold(0_u32, |sum, field| sum.checked_add(words(&field.ty)?)),
        _ => None,
    }
}

fn global(helpers: &Helpers, id: GlobalId, ty: Type) -> Term<'_> {
    helpers.term(Expr::new(ExprKind::Global(id), ty, Span::default()))
}

/// A call that writes one record, and tells whether it had room.
fn record<'h>(helpers: &'h Helpers, call: &ConsoleCall, position: u32, values: Vec<Expr>) -> Term<'h> {
    let args: Vec<(&str, Term<'h>)> = values.into_iter().map(|value| ("value", helpers.term(value))).collect();
    helpers.call_keyed(&format!("console_{}", call.method), position, &args, |values| {
        let word = |value: u32| helpers.number(Scalar::U32, value.into());
        let buffer = global(helpers, BUFFER, buffer_type());
        let size = call.types.iter().filter_map(words).fold(HEADER_WORDS, u32::saturating_add);
        let start = helpers.builtin(Builtin::AtomicAdd, &[buffer.field(0), word(size)], Type::U32).named("start");
        let room = helpers.builtin(Builtin::ArrayLength, &[buffer.field(2)], Type::U32).named("room");
        let fits = start.less(room).and((room - start).binary(BinaryOp::GreaterEqual, size)).named("fits");
        helpers.when(!fits, || {
            helpers.evaluate(helpers.builtin(Builtin::AtomicAdd, &[buffer.field(1), word(1)], Type::U32));
        });
        helpers.when(fits, || {
            let header = [word(position + 1), global(helpers, INVOCATION, ID)];
            store_all(helpers, start, 0, header.into_iter().chain(values.iter().copied()));
        });
        fits
    })
}

fn store_all<'h>(helpers: &'h Helpers, start: Term<'h>, mut offset: u32, values: impl Iterator<Item = Term<'h>>) {
    for value in values {
        store(helpers, start, offset, value);
        offset += words(&value.ty()).unwrap_or(0);
    }
}

fn store<'h>(helpers: &'h Helpers, start: Term<'h>, offset: u32, value: Term<'h>) {
    match value.ty() {
        Type::Scalar(Scalar::F64) => store(helpers, start, offset, value.bitcast(Type::Vector(Scalar::U32, 2))),
        Type::Scalar(scalar) => {
            let word = if scalar == Scalar::F32 { value.bitcast(Type::U32) } else { value.convert(Type::U32) };
            helpers.assign(global(helpers, BUFFER, buffer_type()).field(2).at(start + offset), word);
        }
        Type::Vector(_, size) => store_all(helpers, start, offset, (0..size).map(|lane| value.swizzle([lane]))),
        Type::Matrix { columns, .. } => {
            store_all(helpers, start, offset, (0..columns.into()).map(|it: u32| value.at(it)))
        }
        Type::Struct(strukt) => {
            store_all(helpers, start, offset, (0..strukt.fields.len() as u32).map(|it| value.field(it)))
        }
        Type::Array(array) if let Length::Fixed(length) = array.length => {
            let stride = words(&array.element).unwrap_or(0);
            helpers.repeat(length, |index| store(helpers, start + index * stride, offset, value.at(index)));
        }
        _ => {}
    }
}

/// Has an entry start by setting `_invocation`: to its global id, or to its pixel.
fn note_invocation(function: &mut Function, entry: &mut Entry) {
    let (wanted, ty) = match entry.stage {
        Stage::Compute => ("global_invocation_id", ID),
        _ => ("position", Type::Vector(Scalar::F32, 4)),
    };
    let origin = Span::default();
    let is_wanted = |binding: &IoBinding| matches!(binding, IoBinding::Builtin { name, .. } if *name == wanted);
    let declared = entry.inputs.iter().zip(&function.params).find_map(|(io, param)| match io {
        StageIo::Value(binding) => is_wanted(binding).then(|| function.read(param.local, origin)),
        StageIo::Struct(fields) => {
            Some(function.read(param.local, origin).field(fields.iter().position(is_wanted)? as u32))
        }
    });
    let mut id = declared.unwrap_or_else(|| {
        let local = function.add_local(wanted, ty, LocalKind::Param, origin);
        function.params.push(Param { local, passing: Passing::Value });
        entry.inputs.push(StageIo::Value(IoBinding::Builtin { name: wanted, is_invariant: false }));
        function.read(local, origin)
    });
    if entry.stage != Stage::Compute {
        let pixel = build::swizzle(id, [0, 1]).convert(Type::Vector(Scalar::U32, 2));
        id = build::construct(ID, [pixel, build::word(0).located(origin)]).located(origin);
    }
    function.body.insert(0, build::assign(Expr::new(ExprKind::Global(INVOCATION), ID, origin), id).located(origin));
}
