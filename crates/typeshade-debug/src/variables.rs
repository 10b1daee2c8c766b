//! Values in the author's shapes: one line for each, and its parts on demand.

use serde_json::{Value as Json, json};
use typeshade_analysis::identity::optional_payload;
use typeshade_exec::json::{collection_shapes, element_shape, field_shape, to_json};
use typeshade_exec::text;
use typeshade_ir::value::Value;
use typeshade_ir::{HostShape, Type};

/// A line stops listing parts once it is this long.
const LINE_LENGTH: usize = 60;

/// A client that asks for no page gets a longer array in this many ranges at most.
const MOST_CHILDREN: usize = 1000;

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub value: Value,
    pub ty: Type,
    pub shape: HostShape,
    /// The type as the author wrote it, where that is known.
    pub declared: Option<String>,
}

/// What a `variablesReference` stands for.
pub enum Parent {
    Scope(Vec<Variable>),
    /// With the positions of the parts that it shows.
    Parts(Variable, std::ops::Range<usize>),
}

/// They last until the program goes on.
#[derive(Default)]
pub struct References(Vec<Parent>);

impl Variable {
    pub fn new(name: impl Into<String>, value: Value, ty: &Type, shape: &HostShape) -> Self {
        Self { name: name.into(), value, ty: ty.clone(), shape: shape.clone(), declared: None }
    }

    pub fn type_name(&self) -> String {
        self.declared.clone().unwrap_or_else(|| self.ty.to_string())
    }

    /// An optional is what it holds, and `None` if it holds nothing.
    fn present(&self) -> Option<Self> {
        let Some(payload) = optional_payload(&self.ty) else { return Some(self.clone()) };
        let value = self.value.part(0).filter(|_| self.value.part(1) == Some(true.into()))?;
        Some(Self::new(&self.name, value, payload, &HostShape::Plain))
    }

    pub fn part_count(&self) -> usize {
        match self.present().map(|it| (it.value, it.ty)) {
            Some((Value::Vector(vector), _)) => vector.size(),
            Some((Value::Collection(collection), _)) => collection.entries().len(),
            Some((Value::Texture(texture), _)) => texture.texels.len(),
            Some((_, Type::Sampler { .. })) | None => 0,
            Some((value, _)) => value.length(),
        }
    }

    fn is_list(&self) -> bool {
        let ty = optional_payload(&self.ty).unwrap_or(&self.ty);
        !matches!(ty, Type::Struct(_) | Type::Vector(..)) && !matches!(self.shape, HostShape::Record(..))
    }

    pub fn part(&self, position: usize) -> Option<Self> {
        let whole = self.present()?;
        let (name, shape) = match (&whole.value, &whole.ty, &whole.shape) {
            (Value::Texture(texture), ..) => {
                let (texel, width) = (*texture.texels.get(position)?, texture.width as usize);
                let (name, ty) =
                    (format!("({}, {})", position % width, position / width), Type::Vector(texel.lane(0).scalar(), 4));
                return Some(Self::new(name, Value::Vector(texel), &ty, &HostShape::Plain));
            }
            (Value::Collection(entries), Type::Collection(ty), shape) => {
                let ((key, value), (key_shape, value_shape)) =
                    (entries.entries().nth(position)?, collection_shapes(shape));
                let key = Self::new(position.to_string(), key.into(), &Type::Scalar(ty.key), key_shape);
                return Some(
                    ty.value.as_ref().map_or(key.clone(), |ty| Self::new(key.line(), value.clone(), ty, value_shape)),
                );
            }
            (_, Type::Struct(strukt), shape) => {
                (strukt.fields.get(position)?.name.to_string(), field_shape(shape, position))
            }
            (_, Type::Vector(..), shape) => ((*["x", "y", "z", "w"].get(position)?).to_owned(), shape),
            (.., shape @ HostShape::Record(keys, _)) => (keys.get(position)?.to_string(), element_shape(shape)),
            (.., shape) => (position.to_string(), element_shape(shape)),
        };
        Some(Self::new(name, whole.value.part(position)?, &whole.ty.part(position as i64)?, shape))
    }

    pub fn line(&self) -> String {
        let Some(shown) = self.present() else {
            return if self.type_name().ends_with("| null") { "null" } else { "undefined" }.to_owned();
        };
        match (&shown.value, &shown.ty) {
            (Value::Void, _) => "undefined".to_owned(),
            (Value::Scalar(_) | Value::Vector(_), _) if shown.shape == HostShape::Plain => text::plain(&shown.value),
            (Value::Scalar(_), _) | (_, Type::Sampler { .. }) => {
                to_json(&shown.value, &shown.ty, &shown.shape).to_string()
            }
            (Value::Texture(texture), ty) => format!("{ty}, {} by {}", texture.width, texture.height),
            (_, Type::Struct(_)) => format!("{} {{{}}}", shown.type_name(), shown.listed(true)),
            (_, Type::Matrix { .. }) => format!("{}({})", shown.ty, shown.listed(false)),
            (_, Type::Collection(ty)) => {
                let class = if ty.value.is_some() { "Map" } else { "Set" };
                format!("{class}({}) {{{}}}", shown.part_count(), shown.listed(ty.value.is_some()))
            }
            _ if shown.is_list() => format!("({}) [{}]", shown.part_count(), shown.listed(false)),
            _ => format!("{{{}}}", shown.listed(true)),
        }
    }

    fn listed(&self, has_names: bool) -> String {
        let mut listed = Vec::new();
        for part in (0..self.part_count()).filter_map(|position| self.part(position)) {
            if listed.join(", ").len() > LINE_LENGTH {
                listed.push("…".to_owned());
                break;
            }
            listed.push(if has_names { format!("{}: {}", part.name, part.line()) } else { part.line() });
        }
        listed.join(", ")
    }
}

impl References {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn add(&mut self, parent: Parent) -> usize {
        self.0.push(parent);
        self.0.len()
    }

    /// As the protocol has a variable.
    pub fn describe(&mut self, variable: Variable) -> Json {
        let count = variable.part_count();
        let mut described = json!({ "name": variable.name, "value": variable.line(), "type": variable.type_name(), "variablesReference": 0 });
        if count > 0 {
            described[if variable.is_list() { "indexedVariables" } else { "namedVariables" }] = count.into();
            described["variablesReference"] = self.add(Parent::Parts(variable, 0..count)).into();
        }
        described
    }

    /// The answer to `variables`.
    pub fn children(&mut self, arguments: &Json) -> Option<Vec<Json>> {
        let number = |name: &str| arguments[name].as_u64().unwrap_or(0) as usize;
        let (whole, range) = match self.0.get(number("variablesReference").checked_sub(1)?)? {
            Parent::Scope(variables) => {
                return Some(variables.clone().into_iter().map(|it| self.describe(it)).collect());
            }
            Parent::Parts(whole, range) => (whole.clone(), range.clone()),
        };
        if arguments["filter"] == if whole.is_list() { "named" } else { "indexed" } {
            return Some(Vec::new());
        }
        let start = range.start.saturating_add(number("start")).min(range.end);
        let end = if number("count") == 0 { range.end } else { start.saturating_add(number("count")).min(range.end) };
        if number("count") > 0 || end - start <= MOST_CHILDREN {
            return Some(
                (start..end).filter_map(|position| whole.part(position)).map(|it| self.describe(it)).collect(),
            );
        }
        let step = (end - start).div_ceil(MOST_CHILDREN).next_multiple_of(MOST_CHILDREN);
        let page = |first: usize| {
            let last = (first + step).min(end) - 1;
            let reference = self.add(Parent::Parts(whole.clone(), first..last + 1));
            json!({ "name": format!("[{first}..{last}]"), "value": "", "variablesReference": reference })
        };
        Some((start..end).step_by(step).map(page).collect())
    }
}
