//! A value on its way out. An array becomes JSON one element at a time, since a whole tree would dwarf the data.

use serde::{Serialize, Serializer};
use serde_json::Value as Json;
use typeshade_ir::value::Value;
use typeshade_ir::{HostShape, Type};

use super::{Difference, element_shape, first_difference, to_json};

/// A value with all that decides its JSON.
#[derive(Clone, Debug, PartialEq)]
pub struct Data {
    pub value: Value,
    pub ty: Type,
    pub shape: HostShape,
}

impl Data {
    pub fn to_json(&self) -> Json {
        to_json(&self.value, &self.ty, &self.shape)
    }

    /// As [`first_difference`], of two values of one type and length.
    pub fn first_difference(&self, name: &str, other: &Self, tolerance: f64) -> Option<Difference> {
        let Some((left, right)) = self.elements().zip(other.elements()) else {
            return first_difference(name, &self.to_json(), &other.to_json(), tolerance);
        };
        left.zip(right).enumerate().find_map(|(at, (left, right))| {
            let inner = first_difference("", &left, &right, tolerance)?;
            Some(Difference { path: format!("{name}[{at}]{}", inner.path), ..inner })
        })
    }

    /// `None` unless it is an array of no fixed length.
    pub fn elements(&self) -> Option<impl Iterator<Item = Json>> {
        let ty = self.ty.element().filter(|_| self.ty.is_runtime_array())?;
        let elements = (0..self.value.length()).filter_map(|at| self.value.part(at));
        Some(elements.map(move |element| to_json(&element, &ty, element_shape(&self.shape))))
    }
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.elements() {
            Some(elements) => serializer.collect_seq(elements),
            None => self.to_json().serialize(serializer),
        }
    }
}
