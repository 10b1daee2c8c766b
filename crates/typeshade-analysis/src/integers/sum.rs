//! A linear form over the whole numbers, which never wraps.

use std::ops::{Add, Mul, Sub};

use smallvec::{SmallVec, smallvec};

/// A number that is fixed and unknown. [`super::facts::Facts`] hands them out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Symbol(pub usize);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Sum {
    /// Sorted, and none of them zero.
    pub terms: SmallVec<[(Symbol, i128); 2]>,
    pub constant: i128,
}

impl Sum {
    pub fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn as_symbol(&self) -> Option<Symbol> {
        if let ([(symbol, 1)], 0) = (&self.terms[..], self.constant) { Some(*symbol) } else { None }
    }

    pub fn coefficient(&self, symbol: Symbol) -> i128 {
        self.terms.iter().find(|(listed, _)| *listed == symbol).map_or(0, |&(_, coefficient)| coefficient)
    }

    /// Whether it is worth reasoning about. The product of two such sums also fits an `i128` many times over.
    pub fn is_small(&self) -> bool {
        const LARGEST: i128 = 1 << 40;
        const MOST_TERMS: usize = 32;
        self.terms.len() <= MOST_TERMS
            && self.constant.abs() <= LARGEST
            && self.terms.iter().all(|(_, coefficient)| coefficient.abs() <= LARGEST)
    }
}

impl From<i128> for Sum {
    fn from(constant: i128) -> Self {
        Self { terms: SmallVec::new(), constant }
    }
}

impl From<Symbol> for Sum {
    fn from(symbol: Symbol) -> Self {
        Self { terms: smallvec![(symbol, 1)], constant: 0 }
    }
}

impl From<&Self> for Sum {
    fn from(sum: &Self) -> Self {
        sum.clone()
    }
}

impl<Right: Into<Self>> Add<Right> for Sum {
    type Output = Self;

    fn add(mut self, right: Right) -> Self {
        let right = right.into();
        for (symbol, coefficient) in right.terms {
            match self.terms.binary_search_by_key(&symbol, |&(listed, _)| listed) {
                Ok(slot) => self.terms[slot].1 += coefficient,
                Err(slot) => self.terms.insert(slot, (symbol, coefficient)),
            }
        }
        self.terms.retain(|(_, coefficient)| *coefficient != 0);
        self.constant += right.constant;
        self
    }
}

impl<Right: Into<Self>> Sub<Right> for Sum {
    type Output = Self;

    fn sub(self, right: Right) -> Self {
        self + right.into() * -1
    }
}

impl Mul<i128> for Sum {
    type Output = Self;

    fn mul(mut self, factor: i128) -> Self {
        self.terms.iter_mut().for_each(|(_, coefficient)| *coefficient *= factor);
        self.terms.retain(|(_, coefficient)| *coefficient != 0);
        self.constant *= factor;
        self
    }
}
