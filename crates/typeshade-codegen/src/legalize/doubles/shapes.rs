//! Vectors and matrices of doubles. An operation takes its operands apart, and puts the result together again.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::format_smolstr;
use typeshade_diagnostics::Span;
use typeshade_ir::{BinaryOp, Builtin, Field, Length, Scalar, StructType, Swizzle, Type, fingerprint};

use super::arithmetic::{high, low};
use super::{PAIR, Pairs};
use crate::helpers::Term;
use crate::tree::type_word;

/// The type that stands for each one.
#[derive(Default)]
pub(super) struct Shapes(RefCell<FxHashMap<Type, Type>>);

impl Shapes {
    pub fn holds_doubles(&self, ty: &Type) -> bool {
        if ty.is_object() { self.lowered(ty) != *ty } else { ty.scalar() == Some(Scalar::F64) }
    }

    pub fn lowered(&self, ty: &Type) -> Type {
        if let Some(known) = self.0.borrow().get(ty) {
            return known.clone();
        }
        let strukt =
            |name, fields, origin| Type::Struct(Arc::new(StructType::new(fingerprint(ty), name, fields, origin)));
        let lowered = match *ty {
            Type::F64 => PAIR,
            Type::Vector(Scalar::F64, size) => {
                let plane = |name: &str| Field { name: name.into(), ty: Type::Vector(Scalar::F32, size) };
                strukt(format_smolstr!("{ty}"), vec![plane("hi"), plane("lo")], Span::default())
            }
            Type::Matrix { scalar: Scalar::F64, columns, rows } => {
                Type::array(self.lowered(&Type::Vector(Scalar::F64, rows)), Length::Fixed(columns.into()))
            }
            Type::Array(ref array) => Type::array(self.lowered(&array.element), array.length),
            Type::Struct(ref it) if it.fields.iter().any(|field| self.holds_doubles(&field.ty)) => {
                let fields =
                    it.fields.iter().map(|field| Field { name: field.name.clone(), ty: self.lowered(&field.ty) });
                strukt(it.name.clone(), fields.collect(), it.origin)
            }
            _ => ty.clone(),
        };
        self.0.borrow_mut().insert(ty.clone(), lowered.clone());
        lowered
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operation {
    Negate,
    Binary(BinaryOp),
    Builtin(Builtin),
    Convert,
    Construct,
    Swizzle(Swizzle),
    /// Of a vector.
    Index,
}

impl Operation {
    fn word(self) -> String {
        match self {
            Self::Negate => "negate".to_owned(),
            Self::Binary(op) => format!("{op:?}").to_lowercase(),
            Self::Builtin(builtin) => builtin.name().to_owned(),
            Self::Convert | Self::Construct => "from".to_owned(),
            Self::Swizzle(swizzle) => swizzle.to_string(),
            Self::Index => "at".to_owned(),
        }
    }

    fn rounds(self, result: &Type) -> bool {
        match self {
            Self::Binary(op) => !op.is_comparison(),
            Self::Builtin(Builtin::IsNan | Builtin::IsFinite) => false,
            Self::Builtin(builtin) => {
                !matches!(builtin, Builtin::Abs | Builtin::Min | Builtin::Max | Builtin::Select | Builtin::Transpose)
            }
            Self::Convert => result.scalar() == Some(Scalar::F64),
            Self::Negate | Self::Construct | Self::Swizzle(_) | Self::Index => false,
        }
    }
}

/// A lowered value, with the type that it had.
type Operand<'h> = (Term<'h>, Type);

/// How many scalars a scalar, a vector or a matrix has.
pub(super) fn count(ty: &Type) -> usize {
    match *ty {
        Type::Vector(_, size) => size.into(),
        Type::Matrix { columns, rows, .. } => usize::from(columns * rows),
        _ => 1,
    }
}

impl<'h> Pairs<'h> {
    pub(super) fn operation(&self, operation: Operation, operands: &[Operand<'h>], result: &Type) -> Term<'h> {
        let is_scalar = |ty: &Type| matches!(ty, Type::Scalar(_));
        let is_cheap_to_repeat = |(term, _): &Operand<'h>| term.expr().root().is_some() || count(&term.ty()) == 1;
        let picks_one = matches!(operation, Operation::Swizzle(_) | Operation::Index);
        let is_direct =
            operands.iter().all(|it| is_scalar(&it.1)) || (picks_one && operands.iter().all(is_cheap_to_repeat));
        if is_direct && is_scalar(result) {
            return self.scalars(operation, operands, result)[0];
        }
        // The name must tell apart what the lowered types do not, such as an `f64` and a `vec2`.
        let subject =
            if matches!(operation, Operation::Convert | Operation::Construct) { result } else { &operands[0].1 };
        let mut name = format!("{}_{}", type_word(subject), operation.word());
        if operands.iter().any(|it| it.1 != *subject) {
            let is_uniform = operands.iter().all(|it| it.1 == operands[0].1);
            let shown = if is_uniform { &operands[..1] } else { &operands[usize::from(subject == &operands[0].1)..] };
            name.extend(shown.iter().map(|it| format!("_{}", type_word(&it.1))));
        }
        let names = "abcdefghijklmnop";
        let args: Vec<(&str, Term<'h>)> = operands.iter().enumerate().map(|(at, it)| (&names[at..=at], it.0)).collect();
        let body = |params: &[Term<'h>]| {
            let operands: Vec<Operand<'h>> =
                params.iter().zip(operands).map(|(param, it)| (*param, it.1.clone())).collect();
            let scalars = self.scalars(operation, &operands, result);
            match result.scalar() {
                _ if is_scalar(result) => scalars[0],
                Some(Scalar::F64) => {
                    let held = |pair: Term<'h>| if pair.expr().root().is_some() { pair } else { pair.named("lane") };
                    let words: Vec<_> = scalars.into_iter().map(held).map(|pair| [high(pair), low(pair)]).collect();
                    self.join(result, &words)
                }
                _ => self.helpers.construct(result.clone(), &scalars),
            }
        };
        if operation.rounds(result) {
            self.guarded_call(&name, &args, body)
        } else {
            self.helpers.call(&name, &args, body)
        }
    }

    /// The value of a type of doubles that has these high and low words.
    pub(super) fn join(&self, ty: &Type, words: &[[Term<'h>; 2]]) -> Term<'h> {
        let parts: Vec<Term<'h>> = match *ty {
            Type::Vector(_, size) => {
                let plane = |at: usize| words.iter().map(|pair| pair[at]).collect::<Vec<_>>();
                [0, 1].map(|at| self.helpers.construct(Type::Vector(Scalar::F32, size), &plane(at))).to_vec()
            }
            Type::Matrix { scalar, rows, .. } => {
                words.chunks(rows.into()).map(|column| self.join(&Type::Vector(scalar, rows), column)).collect()
            }
            _ => words[0].to_vec(),
        };
        self.helpers.construct(self.shapes.lowered(ty), &parts)
    }

    /// The scalars of a value, column by column.
    fn split(&self, (value, ty): &Operand<'h>) -> Vec<Term<'h>> {
        match *ty {
            Type::Vector(Scalar::F64, size) => (0..size)
                .map(|lane| self.pair(value.field(0).swizzle([lane]), value.field(1).swizzle([lane])))
                .collect(),
            Type::Vector(_, size) => (0..size).map(|lane| value.swizzle([lane])).collect(),
            Type::Matrix { scalar, columns, rows } => (0..u32::from(columns))
                .flat_map(|column| self.split(&(value.at(column), Type::Vector(scalar, rows))))
                .collect(),
            _ => vec![*value],
        }
    }

    /// The scalars of the result.
    fn scalars(&self, operation: Operation, operands: &[Operand<'h>], result: &Type) -> Vec<Term<'h>> {
        let mut parts: Vec<Vec<Term<'h>>> = operands.iter().map(|operand| self.split(operand)).collect();
        let is_double = |ty: &Type| ty.scalar() == Some(Scalar::F64);
        if matches!(operation, Operation::Binary(_) | Operation::Convert) {
            for (part, _) in parts.iter_mut().zip(operands).filter(|(_, operand)| !is_double(&operand.1)) {
                part.iter_mut().for_each(|x| *x = self.widen(*x));
            }
        }
        let lane = |at: usize| parts.iter().map(|part| part[at.min(part.len() - 1)]).collect::<Vec<_>>();
        let lanes = (0..count(result)).map(lane);
        let rows_of = |ty: &Type| if let Type::Matrix { rows, .. } = ty { usize::from(*rows) } else { 1 };
        let rows = rows_of(&operands[0].1);
        let length = |vector: &[Term<'h>]| self.sqrt(self.dot(vector.iter().map(|x| (*x, *x))));
        match operation {
            Operation::Negate => parts[0].iter().map(|x| -*x).collect(),
            Operation::Binary(BinaryOp::Multiply)
                if parts.iter().all(|part| part.len() > 1) && rows.max(rows_of(&operands[1].1)) > 1 =>
            {
                let (left, inner) = (&parts[0], parts[0].len() / rows);
                let entry = |row: usize, column: &[Term<'h>]| {
                    self.dot(left.iter().copied().skip(row).step_by(rows).zip(column.iter().copied()))
                };
                parts[1].chunks(inner).flat_map(|column| (0..rows).map(move |row| entry(row, column))).collect()
            }
            Operation::Binary(op) => lanes.map(|lane| self.operator(op, lane[0], lane[1])).collect(),
            Operation::Builtin(Builtin::Dot) => vec![self.dot(parts[0].iter().copied().zip(parts[1].iter().copied()))],
            Operation::Builtin(Builtin::Length) => vec![length(&parts[0])],
            Operation::Builtin(Builtin::Distance) => {
                let steps = parts[0].iter().zip(&parts[1]).map(|(a, b)| self.add(*a, -*b).named("gap"));
                vec![length(&steps.collect::<Vec<_>>())]
            }
            Operation::Builtin(Builtin::Normalize) => {
                let size = length(&parts[0]).named("size");
                parts[0].iter().map(|x| self.divide(*x, size)).collect()
            }
            Operation::Builtin(Builtin::Transpose) => {
                (0..rows).flat_map(|row| parts[0].iter().copied().skip(row).step_by(rows)).collect()
            }
            Operation::Builtin(builtin) => lanes.map(|lane| self.function_of(builtin, &lane)).collect(),
            Operation::Convert => {
                let kept = parts[0].chunks(rows).flat_map(|column| &column[..rows_of(result)]).take(count(result));
                let scalar = Type::Scalar(result.scalar().unwrap_or(Scalar::F32));
                kept.map(|x| if is_double(result) { *x } else { high(*x).convert(scalar.clone()) }).collect()
            }
            Operation::Construct => parts.concat().into_iter().cycle().take(count(result)).collect(),
            Operation::Swizzle(swizzle) => swizzle.lanes().iter().map(|&lane| parts[0][usize::from(lane)]).collect(),
            Operation::Index => {
                let word = |plane: u32| operands[0].0.field(plane).at(operands[1].0);
                vec![self.pair(word(0), word(1))]
            }
        }
    }

    fn dot(&self, factors: impl Iterator<Item = (Term<'h>, Term<'h>)>) -> Term<'h> {
        let products = factors.map(|(a, b)| self.multiply(a, b));
        products.reduce(|sum, product| self.add(sum, product)).unwrap_or_else(|| self.constant(0.0))
    }
}
