//! A polynomial whose coefficients wrap, as 32-bit indexes do.

use smallvec::{SmallVec, smallvec};
use typeshade_diagnostics::Span;
use typeshade_ir::{BinaryOp, Expr, Literal, Type};

/// A sorted product of atoms.
type Factors<Atom> = SmallVec<[Atom; 2]>;

/// Sorted terms, none of them zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polynomial<Atom>(SmallVec<[(Factors<Atom>, i32); 2]>);

impl<Atom> Default for Polynomial<Atom> {
    fn default() -> Self {
        Self(SmallVec::new())
    }
}

impl<Atom: Copy + Ord> Polynomial<Atom> {
    pub fn constant(value: i64) -> Self {
        let mut result = Self::default();
        result.add_term(Factors::new(), value as i32);
        result
    }

    pub fn atom(atom: Atom) -> Self {
        Self(smallvec![(smallvec![atom], 1)])
    }

    fn add_term(&mut self, factors: Factors<Atom>, coefficient: i32) {
        match self.0.binary_search_by(|(seen, _)| seen.cmp(&factors)) {
            Ok(slot) => {
                self.0[slot].1 = self.0[slot].1.wrapping_add(coefficient);
                if self.0[slot].1 == 0 {
                    self.0.remove(slot);
                }
            }
            Err(slot) if coefficient != 0 => self.0.insert(slot, (factors, coefficient)),
            Err(_) => {}
        }
    }

    pub fn plus(mut self, sign: i32, other: Self) -> Self {
        other.0.into_iter().for_each(|(factors, coefficient)| self.add_term(factors, coefficient.wrapping_mul(sign)));
        self
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut product = Self::default();
        for (left, a) in &self.0 {
            for (right, b) in &other.0 {
                let mut factors: Factors<Atom> = left.iter().chain(right).copied().collect();
                factors.sort_unstable();
                product.add_term(factors, a.wrapping_mul(*b));
            }
        }
        product
    }

    pub fn as_constant(&self) -> Option<i64> {
        match &self.0[..] {
            [] => Some(0),
            [(factors, value)] if factors.is_empty() => Some(i64::from(*value)),
            _ => None,
        }
    }

    pub fn as_atom(&self) -> Option<Atom> {
        match &self.0[..] {
            [(factors, 1)] if factors.len() == 1 => Some(factors[0]),
            _ => None,
        }
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// The factors and the coefficient of each term.
    pub fn terms(&self) -> impl ExactSizeIterator<Item = (&[Atom], i32)> {
        self.0.iter().map(|(factors, coefficient)| (&factors[..], *coefficient))
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        self.0.iter().flat_map(|(factors, _)| factors.iter().copied())
    }

    /// The polynomial as an `i32`, if `value_of` knows each of its atoms.
    pub fn expression(&self, value_of: impl Fn(Atom) -> Option<Expr>, origin: Span) -> Option<Expr> {
        let literal = |value: i32| Expr::literal(Literal::I32(value), origin);
        let mut terms = Vec::new();
        for (factors, coefficient) in self.terms() {
            let mut parts = Vec::from_iter((coefficient != 1 || factors.is_empty()).then(|| literal(coefficient)));
            for &atom in factors {
                parts.push(value_of(atom)?.convert(Type::I32));
            }
            terms.extend(parts.into_iter().reduce(|a, b| a.binary(BinaryOp::Multiply, b)));
        }
        Some(terms.into_iter().reduce(|a, b| a.binary(BinaryOp::Add, b)).unwrap_or_else(|| literal(0)))
    }

    /// The `stride` and the `rest` of `stride * atom + rest`, where neither holds `atom`. `None` when `atom` is
    /// multiplied by itself.
    pub fn split(&self, atom: Atom) -> Option<(Self, Self)> {
        let (mut stride, mut rest) = (Self::default(), Self::default());
        for (factors, coefficient) in &self.0 {
            let others: Factors<Atom> = factors.iter().copied().filter(|&factor| factor != atom).collect();
            match factors.len() - others.len() {
                0 => rest.add_term(others, *coefficient),
                1 => stride.add_term(others, *coefficient),
                _ => return None,
            }
        }
        Some((stride, rest))
    }
}
