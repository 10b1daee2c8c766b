//! Buffers as arrays of 32-bit words, which is all that a texture holds.
//!
//! Afterwards a *memory* is a global `array<u32>` that is only measured, indexed, or assigned one word at a time. The
//! place of an atomic is its word, and keeps the atomic's type.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use typeshade_diagnostics::Span;
use typeshade_ir::build;
use typeshade_ir::build::{Builder, Callee, Operand, assign, builtin, evaluate, returning};
use typeshade_ir::layout::{self, Space};
use typeshade_ir::{
    BinaryOp, Block, Builtin, BuiltinClass, Child, Expr, ExprKind, Function, FunctionId, GlobalId, Length, LocalKind,
    Module, OrderedMap, Root, Stmt, StmtKind, Type, fingerprint,
};

use crate::tree;

/// A longer array is copied by a loop.
const UNROLLED: u32 = 8;

/// Where a variable lies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Region {
    pub memory: GlobalId,
    /// In words.
    pub offset: u32,
    pub space: Space,
}

/// A region, moved by a number of words that is known only at run time.
#[derive(Clone)]
struct Place {
    region: Region,
    moved: Expr,
}

impl Place {
    fn after(&self, bytes: u64) -> Self {
        let offset = self.region.offset.saturating_add(in_words(bytes));
        Self { region: Region { offset, ..self.region }, moved: self.moved.clone() }
    }

    /// Element `index` of the array, vector or matrix that lies here.
    fn element(&self, whole: &Type, index: Expr) -> Self {
        let stride = match whole {
            Type::Array(array) => layout::stride(&array.element, self.region.space),
            &Type::Matrix { scalar, rows, .. } => layout::column_stride(scalar, rows),
            _ => 4,
        };
        if let ExprKind::Literal(index) = index.kind {
            return self.after(stride.saturating_mul(index.as_f64() as u64));
        }
        let distance = index.convert(Type::U32).times(in_words(stride));
        Self { region: self.region, moved: self.moved.clone().plus(distance) }
    }

    fn address(&self) -> Expr {
        (&self.moved).plus(self.region.offset)
    }

    fn memory(&self) -> Expr {
        Expr::new(ExprKind::Global(self.region.memory), memory_type(), Span::default())
    }

    fn word(&self) -> Expr {
        self.memory().at(self.address())
    }

    /// The place of each part of `value`, a value that lies here, with that part.
    fn parts(&self, value: &Expr) -> Vec<(Self, Expr)> {
        let count: u32 = match &value.ty {
            Type::Struct(strukt) => {
                let offsets = (0..).zip(layout::offsets(strukt, self.region.space));
                return offsets.map(|(index, offset)| (self.after(offset), value.clone().field(index))).collect();
            }
            &Type::Vector(_, count) | &Type::Matrix { columns: count, .. } => count.into(),
            ty => fixed_length(ty).unwrap_or(0),
        };
        (0..count).map(|index| (self.element(&value.ty, index.expr()), value.clone().at(index.expr()))).collect()
    }
}

pub(crate) fn memory_type() -> Type {
    Type::array(Type::U32, Length::Runtime)
}

pub(crate) fn in_words(bytes: u64) -> u32 {
    u32::try_from(bytes / 4).unwrap_or(u32::MAX)
}

fn fixed_length(ty: &Type) -> Option<u32> {
    match ty {
        Type::Array(array) => {
            if let Length::Fixed(length) = array.length {
                Some(length)
            } else {
                None
            }
        }
        _ => None,
    }
}

pub(crate) fn from_bits(word: Expr, ty: &Type) -> Expr {
    match *ty {
        Type::F32 => builtin(Builtin::Bitcast, Type::F32, [word]),
        _ => word.convert(ty.clone()),
    }
}

pub(crate) fn to_bits(value: Expr) -> Expr {
    if value.ty == Type::F32 { builtin(Builtin::Bitcast, Type::U32, [value]) } else { value.convert(Type::U32) }
}

/// Moves the variables of `regions` into their memories. No operand may have an effect, and no argument that is
/// passed by reference may lie in a region. The caller declares the memories.
pub(crate) fn lower(module: &mut Module, regions: &FxHashMap<GlobalId, Region>) {
    let mut words = Words { regions, accessors: OrderedMap::default() };
    tree::each_body(module, |function, body| words.block(function, body));
    module.functions.extend(words.accessors);
    module.globals.retain(|id, _| regions.get(id).is_none_or(|region| region.memory == *id));
    for (_, global) in module.globals.iter_mut().filter(|(id, _)| regions.contains_key(id)) {
        Arc::make_mut(global).ty = memory_type();
    }
}

struct Words<'a> {
    regions: &'a FxHashMap<GlobalId, Region>,
    /// The functions that load or store a whole vector, matrix, array or struct.
    accessors: OrderedMap<FunctionId, Arc<Function>>,
}

impl Words<'_> {
    fn block(&mut self, function: &mut Function, block: &mut Block) {
        for mut stmt in std::mem::take(block) {
            match stmt.kind {
                StmtKind::Assign { target, op, value } if self.holds(&target) => {
                    let lowered = self.assignment(function, target, op, value);
                    block.extend(lowered.into_iter().map(|it| Stmt { origin: stmt.origin, ..it }));
                }
                _ => {
                    stmt.children_mut(|child| match child {
                        Child::Expr(expr) => self.read(expr),
                        Child::Block(inner) => self.block(function, inner),
                    });
                    block.push(stmt);
                }
            }
        }
    }

    fn holds(&self, place: &Expr) -> bool {
        matches!(place.root(), Some(Root::Global(global)) if self.regions.contains_key(&global))
    }

    fn assignment(
        &mut self,
        function: &mut Function,
        mut target: Expr,
        op: Option<BinaryOp>,
        mut value: Expr,
    ) -> Block {
        self.read(&mut value);
        if let Some(place) = self.locate(&target) {
            if let Some(op) = op {
                let old = self.load(&place, &target.ty);
                value = Expr::new(ExprKind::Binary(op, Box::new(old), Box::new(value)), target.ty, target.origin);
            }
            return vec![self.store(&place, value)];
        }
        // The target is under a swizzle of several lanes, so a copy of the vector is changed and stored.
        let mut vector = &mut target;
        let place = loop {
            if let Some(place) = self.locate(vector) {
                break place;
            }
            let (ExprKind::Swizzle(whole, _) | ExprKind::Index(whole, _)) = &mut vector.kind else {
                unreachable!("a field of a place in memory has a place");
            };
            vector = whole;
        };
        let mut block = Block::new();
        let copy = build::hold(function, "lanes", LocalKind::Let, self.load(&place, &vector.ty), &mut block);
        *vector = copy.clone();
        self.read(&mut target);
        block.extend([Stmt::new(StmtKind::Assign { target, op, value }, Span::default()), self.store(&place, copy)]);
        block
    }

    fn read(&mut self, expr: &mut Expr) {
        let origin = expr.origin;
        match &mut expr.kind {
            ExprKind::Builtin(Builtin::ArrayLength, args) => {
                if let (Some(place), Some(element)) = (self.locate(&args[0]), args[0].ty.element()) {
                    *expr = Expr { origin, ..length(&place, &element) };
                }
            }
            ExprKind::Builtin(atomic, args) if atomic.class() == BuiltinClass::Atomic => {
                args[1..].iter_mut().for_each(|operand| self.read(operand));
                if let Some(place) = self.locate(&args[0]) {
                    args[0].kind = place.word().kind;
                }
            }
            _ => match self.locate(expr) {
                Some(place) => *expr = Expr { origin, ..self.load(&place, &expr.ty) },
                None => expr.children_mut(|child| {
                    if let Child::Expr(operand) = child {
                        self.read(operand);
                    }
                }),
            },
        }
    }

    fn locate(&mut self, expr: &Expr) -> Option<Place> {
        match &expr.kind {
            ExprKind::Global(global) => Some(Place { region: *self.regions.get(global)?, moved: 0.expr() }),
            ExprKind::Field(whole, index) => {
                let (place, Type::Struct(strukt)) = (self.locate(whole)?, &whole.ty) else { return None };
                Some(place.after(layout::offsets(strukt, place.region.space)[*index as usize]))
            }
            ExprKind::Index(whole, index) => {
                let (place, mut index) = (self.locate(whole)?, Expr::clone(index));
                self.read(&mut index);
                Some(place.element(&whole.ty, index))
            }
            ExprKind::Swizzle(whole, swizzle) => {
                let &[lane] = swizzle.lanes() else { return None };
                Some(self.locate(whole)?.after(4 * u64::from(lane)))
            }
            _ => None,
        }
    }

    fn load(&mut self, place: &Place, ty: &Type) -> Expr {
        if let Type::Scalar(_) = ty {
            return from_bits(place.word(), ty);
        }
        let accessor = self.accessor("load", place, ty, ty.clone(), |words, code, place| {
            let mut value = Expr::zero(ty.clone(), Span::default());
            if let Some(length) = long_length(ty) {
                value = code.variable("value", value);
                let fill = code.count_up("i", (0, length), (BinaryOp::Add, 1), |_, index| {
                    let element = (&value).element(index);
                    let loaded = words.load(&place.element(ty, index.clone()), &element.ty);
                    vec![assign(element, loaded)]
                });
                code.push(fill);
            } else {
                let parts = place.parts(&value).iter().map(|(place, part)| words.load(place, &part.ty)).collect();
                value.kind = ExprKind::Construct(parts);
            }
            code.push(returning(value));
        });
        accessor.call([place.address()])
    }

    fn store(&mut self, place: &Place, value: Expr) -> Stmt {
        if let Type::Scalar(_) = value.ty {
            return assign(place.word(), to_bits(value));
        }
        let ty = &value.ty;
        let accessor = self.accessor("store", place, ty, Type::Void, |words, code, place| {
            let value = code.param("value", ty.clone());
            if let Some(length) = long_length(ty) {
                let each = code.count_up("i", (0, length), (BinaryOp::Add, 1), |_, index| {
                    vec![words.store(&place.element(ty, index.clone()), value.element(index))]
                });
                return code.push(each);
            }
            code.extend(place.parts(&value).into_iter().map(|(place, part)| words.store(&place, part)));
        });
        evaluate(accessor.call([place.address(), value]))
    }

    /// The function whose first parameter is an address in the memory of `place`.
    fn accessor(
        &mut self,
        verb: &str,
        place: &Place,
        ty: &Type,
        result: Type,
        write: impl FnOnce(&mut Self, &mut Builder, Place),
    ) -> Callee {
        let region = Region { offset: 0, ..place.region };
        let id = FunctionId(fingerprint(&(verb, region.memory, region.space, ty)));
        if !self.accessors.contains_key(&id) {
            let mut code = Builder::new(format!("{verb}_{}", tree::type_word(ty)), result.clone());
            let moved = code.param("at", Type::U32);
            write(self, &mut code, Place { region, moved });
            self.accessors.insert(id, Arc::new(code.finish()));
        }
        Callee { id, result }
    }
}

/// The length of the unsized array at `place`.
fn length(place: &Place, element: &Type) -> Expr {
    let words = builtin(Builtin::ArrayLength, Type::U32, [place.memory()]);
    words.minus(place.region.offset).over(in_words(layout::stride(element, place.region.space)))
}

/// The length of an array that is too long to unroll.
fn long_length(ty: &Type) -> Option<u32> {
    fixed_length(ty).filter(|&length| length > UNROLLED)
}
