//! Scatters, by atomics. Atomics on one element wait for each other, so a workgroup may first gather what it has for
//! the first elements of the array in its own memory. Every operator of a scatter allows any order.

use typeshade_analysis::accumulation::Combine;
use typeshade_ir::build::{Builder, Callee, Operand, builtin, either, evaluate, literal, when};
use typeshade_ir::{BinaryOp, Builtin, Expr, GlobalKind, Length, LocalKind, Scalar, Stmt, Type};

use crate::plan::unit::Unit;

/// The elements that a workgroup gathers, for all of its arrays together. More would leave room for fewer workgroups.
pub const GATHERED_ELEMENTS: u32 = 1024;

#[derive(Clone)]
pub struct Scatter {
    /// Takes a `u32` index and the operand.
    pub callee: Callee,
    combine: Combine,
    scalar: Scalar,
    elements: Expr,
    capacity: Expr,
    /// The workgroup's array, and its length.
    gathered: Option<(Expr, u32)>,
}

impl Scatter {
    /// `elements` is the binding of the array `name`. With a `gathered` of 0, every operand goes straight there.
    pub fn new(
        name: &str,
        combine: Combine,
        (elements, capacity): (Expr, Expr),
        gathered: u32,
        unit: &mut Unit,
    ) -> Self {
        let scalar = elements.ty.element().and_then(|atomic| atomic.scalar()).unwrap_or(Scalar::U32);
        let gathered = (gathered > 0).then(|| {
            let ty = Type::array(Type::Atomic(scalar), Length::Fixed(gathered));
            (unit.add_global(&format!("{name}_gathered"), ty, GlobalKind::Workgroup), gathered)
        });
        let mut code = Builder::new(format!("{name}_scatter"), Type::Void);
        let (at, value) = (code.param("at", Type::U32), code.param("value", Type::Scalar(scalar)));
        let into = |array: &Expr| combining(combine, array.element(&at), value.clone());
        let direct = when((&at).below(&capacity), [into(&elements)]);
        code.push(match &gathered {
            Some((own, length)) => either((&at).below(*length), [into(own)], [direct]),
            None => direct,
        });
        Self { callee: unit.add_function(code), combine, scalar, elements, capacity, gathered }
    }

    /// The same scatter, for an array of at most `length` elements, which a workgroup gathers whole. It has no
    /// branch: what lands past the end of the array is never read.
    pub fn whole(&self, name: &str, length: u32, unit: &mut Unit) -> Self {
        let ty = Type::array(Type::Atomic(self.scalar), Length::Fixed(length));
        let own = unit.add_global(&format!("{name}_whole"), ty, GlobalKind::Workgroup);
        let mut code = Builder::new(format!("{name}_gather"), Type::Void);
        let (at, value) = (code.param("at", Type::U32), code.param("value", Type::Scalar(self.scalar)));
        let operand = (&at).below(length).choose(value, literal(self.combine.identity(self.scalar)));
        code.push(combining(self.combine, (&own).element(at.at_most(length - 1)), operand));
        Self { callee: unit.add_function(code), gathered: Some((own, length)), ..self.clone() }
    }

    /// What the `lanes` invocations of a workgroup do before a barrier and their iterations.
    pub fn start(&self, lane: &Expr, lanes: u32, code: &mut Builder) -> Option<Stmt> {
        let identity = self.combine.identity(self.scalar);
        let (own, length) = self.gathered.as_ref().filter(|_| identity.as_f64() != 0.0)?;
        Some(code.count_up("at", (lane, *length), (BinaryOp::Add, lanes), |_, at| {
            vec![evaluate(builtin(Builtin::AtomicStore, Type::Void, [own.element(at), literal(identity)]))]
        }))
    }

    /// What they do after their iterations and a barrier.
    pub fn finish(&self, lane: &Expr, lanes: u32, code: &mut Builder) -> Option<Stmt> {
        let (own, length) = self.gathered.as_ref()?;
        Some(code.count_up("at", (lane, (&self.capacity).at_most(*length)), (BinaryOp::Add, lanes), |code, at| {
            let load = builtin(Builtin::AtomicLoad, Type::Scalar(self.scalar), [own.element(at)]);
            let (value, declaration) = code.declaration("value", LocalKind::Const, load);
            let matters = (&value).op(BinaryOp::NotEqual, literal(self.combine.identity(self.scalar)));
            vec![declaration, when(matters, [combining(self.combine, (&self.elements).element(at), value)])]
        }))
    }
}

fn combining(combine: Combine, place: Expr, value: Expr) -> Stmt {
    let atomic = match combine {
        Combine::Add => Builtin::AtomicAdd,
        Combine::And => Builtin::AtomicAnd,
        Combine::Or => Builtin::AtomicOr,
        Combine::Xor => Builtin::AtomicXor,
        Combine::Min | Combine::Least => Builtin::AtomicMin,
        Combine::Max | Combine::Greatest => Builtin::AtomicMax,
        Combine::Multiply => unreachable!("a scatter by `*` has no GPU form"),
    };
    evaluate(builtin(atomic, value.ty.clone(), [place, value]))
}
