//! The TypeScript type of each host value.

use typeshade_diagnostics::Span;
use typeshade_ir::layout::Layout;
use typeshade_ir::{Export, Scalar};

use super::{Declarations, View};
use crate::js::face::Face;
use crate::js::text::{is_name, is_reserved, join, property, quote};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// What the host passes, where any array-like will do.
    In,
    Out,
    Frozen,
}

struct Interface {
    name: String,
    layout: Layout,
    /// `None` for an exported one, which has its own declaration.
    body: Option<View>,
}

/// The interfaces that a view has named so far.
pub struct Types<'a> {
    declarations: &'a dyn Declarations,
    interfaces: Vec<Interface>,
    exported_names: Vec<String>,
}

/// Whether a declaration may have this name without hiding one that views use.
pub fn is_declarable(name: &str) -> bool {
    const TAKEN: &str = "$ ArrayLike Float32Array Float64Array Int32Array Map Promise Readonly ReadonlyMap ReadonlySet \
        Record Set Uint32Array any bigint boolean never number object string symbol undefined unknown";
    is_name(name) && !is_reserved(name) && !name.starts_with("$export") && TAKEN.split(' ').all(|taken| taken != name)
}

const fn typed_array(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::F32 => "Float32Array",
        Scalar::F64 => "Float64Array",
        Scalar::I32 => "Int32Array",
        Scalar::U32 | Scalar::Bool => "Uint32Array",
    }
}

/// Whether both have one declaration, and a host writes them alike. Offsets differ between a uniform and storage.
fn has_same_form(left: &Layout, right: &Layout) -> bool {
    match (left, right) {
        (
            Layout::Struct { name, fields, origin, .. },
            Layout::Struct { name: other_name, fields: others, origin: other_origin, .. },
        ) => {
            let mut pairs = fields.iter().zip(others);
            (name, origin, fields.len()) == (other_name, other_origin, others.len())
                && pairs.all(|(it, other)| it.name == other.name && has_same_form(&it.layout, &other.layout))
        }
        (
            Layout::Array { element, length, keys, .. },
            Layout::Array { element: other, length: count, keys: names, .. },
        ) => (length, keys) == (count, names) && has_same_form(element, other),
        _ => left == right,
    }
}

impl<'a> Types<'a> {
    pub fn new(faces: &[(&Export, Face<'_>)], declarations: &'a dyn Declarations) -> Self {
        let interfaces = faces.iter().filter(|(export, _)| is_declarable(&export.name)).filter_map(|(export, face)| {
            let Face::Type(layout @ Layout::Struct { .. }) = face else { return None };
            Some(Interface { name: export.name.to_string(), layout: layout.clone(), body: None })
        });
        let exported_names = faces.iter().map(|(export, _)| export.name.to_string()).collect();
        Self { declarations, interfaces: interfaces.collect(), exported_names }
    }

    /// The keyword of an exported type, and what follows its name.
    pub fn declaration(&mut self, layout: &Layout) -> (&'static str, View) {
        match layout {
            Layout::Struct { .. } => ("interface", self.body(layout)),
            _ => ("type", format!(" = {};", self.of(layout, Direction::Out)).into()),
        }
    }

    /// The declarations of the structs that are not exported.
    pub fn inner_interfaces(&self) -> View {
        let declare = |it: &Interface| {
            let Layout::Struct { origin, .. } = it.layout else { return None };
            Some(View::from("\ninterface ").then(View::name(&it.name, Some(origin))).then(it.body.clone()?).then("\n"))
        };
        View::joined(self.interfaces.iter().filter_map(declare), "")
    }

    /// The braces of a struct or an enum. Each member is its name, and the rest of its line.
    pub fn members<'m>(&self, owner: Span, members: impl Iterator<Item = (&'m str, String)>) -> View {
        let lines = members.map(|(name, rest)| {
            let source = (!owner.is_generated()).then(|| self.declarations.member(owner, name)).flatten();
            View::from("  ").then(View::name(&property(name), source)).then(rest).then("\n")
        });
        View::from(" {\n").then(View::joined(lines, "")).then("}")
    }

    /// The type of an array or a storage binding as a plain value, and as what a resident holds.
    pub fn stored(&mut self, layout: &Layout, is_written: bool) -> (String, String) {
        let held = match layout {
            Layout::Scalar { scalar, .. } => typed_array(*scalar).to_owned(),
            _ => self.of(layout, Direction::Out),
        };
        let is_scalar = matches!(layout, Layout::Scalar { .. });
        (if is_written && is_scalar { held.clone() } else { self.of(layout, Direction::In) }, held)
    }

    pub fn of(&mut self, layout: &Layout, direction: Direction) -> String {
        let element = |scalar: Scalar| if scalar == Scalar::Bool { "boolean" } else { "number" };
        let list = |element: &str| match direction {
            Direction::In => format!("ArrayLike<{element}>"),
            Direction::Frozen if is_name(element) => format!("readonly {element}[]"),
            Direction::Frozen => format!("readonly ({element})[]"),
            Direction::Out if element.contains('|') => format!("({element})[]"),
            Direction::Out => format!("{element}[]"),
        };
        match layout {
            Layout::Scalar { keys: Some(keys), .. } => {
                keys.iter().map(|key| quote(key)).collect::<Vec<_>>().join(" | ")
            }
            Layout::Scalar { scalar, .. } => element(*scalar).to_owned(),
            &Layout::Vector { scalar, length } => {
                let tuple = format!("[{}]", join(vec![element(scalar); length.into()]));
                match direction {
                    Direction::Out => tuple,
                    Direction::In if scalar != Scalar::Bool => format!("readonly {tuple} | {}", typed_array(scalar)),
                    Direction::In | Direction::Frozen => format!("readonly {tuple}"),
                }
            }
            Layout::Matrix { .. } => list("number"),
            Layout::Array { element, keys: Some(keys), .. } => {
                let (keys, value) =
                    (keys.iter().map(|key| quote(key)).collect::<Vec<_>>(), self.of(element, direction));
                let record = format!("Record<{}, {value}>", keys.join(" | "));
                if direction == Direction::Out { record } else { format!("Readonly<{record}>") }
            }
            Layout::Array { element, length, .. } => match **element {
                Layout::Scalar { scalar, .. } | Layout::Vector { scalar, .. } if length.is_none() => {
                    typed_array(scalar).to_owned()
                }
                _ => list(&self.of(element, direction)),
            },
            Layout::Struct { name, .. } => match self.interface(name, layout) {
                name if direction == Direction::Frozen => format!("Readonly<{name}>"),
                name => name,
            },
        }
    }

    fn interface(&mut self, wanted: &str, layout: &Layout) -> String {
        if let Some(known) = self.interfaces.iter().find(|it| has_same_form(&it.layout, layout)) {
            return known.name.clone();
        }
        let body = Some(self.body(layout));
        let stem = if is_name(wanted) { wanted } else { "Struct" };
        let is_free = |name: &String| {
            is_declarable(name)
                && !self.exported_names.contains(name)
                && self.interfaces.iter().all(|it| it.name != *name)
        };
        let others = (1..).map(|number| format!("{}_{number}", stem.trim_start_matches('$')));
        let name = [stem.to_owned()].into_iter().chain(others).find(is_free).unwrap_or_default();
        self.interfaces.push(Interface { name: name.clone(), layout: layout.clone(), body });
        name
    }

    fn body(&mut self, layout: &Layout) -> View {
        let Layout::Struct { fields, origin, .. } = layout else { return " {}".into() };
        let typed: Vec<_> =
            fields.iter().map(|it| (it.name.as_str(), format!(": {};", self.of(&it.layout, Direction::Out)))).collect();
        self.members(*origin, typed.into_iter())
    }
}
