//! The TypeScript type of each host value.

use typeshade_diagnostics::Span;
use typeshade_ir::layout::{FieldLayout, Layout};
use typeshade_ir::{Export, HostClass, MemberRole, Scalar};

use super::{Declarations, View};
use crate::js::classes::Classes;
use crate::js::face::Face;
use crate::js::text::{is_name, is_reserved, join, property, quote};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// What the host passes, where any array-like will do.
    In,
    /// What the host passes and may get back, where a plain object will do for an instance.
    Held,
    Out,
    Frozen,
}

struct Interface {
    name: String,
    layout: Layout,
    /// Whether it has only the fields of a class, at every depth.
    is_plain: bool,
    /// `None` for an exported one, which has its own declaration.
    body: Option<View>,
}

/// The interfaces that a view has named so far.
pub struct Types<'a> {
    declarations: &'a dyn Declarations,
    classes: Classes<'a>,
    interfaces: Vec<Interface>,
    exported_names: Vec<String>,
}

/// The name of an export inside its view.
pub fn declared_name(position: usize, export: &Export) -> String {
    if is_declarable(&export.name) { export.name.to_string() } else { format!("$export{position}") }
}

/// Whether a declaration may have this name without hiding one that views use.
fn is_declarable(name: &str) -> bool {
    const TAKEN: &str = "$ $T ArrayLike Float32Array Float64Array Int32Array Map Promise Readonly ReadonlyMap ReadonlySet \
        Record Set Uint32Array any bigint boolean never number object string symbol undefined unknown";
    is_name(name) && !is_reserved(name) && !name.starts_with("$export") && TAKEN.split(' ').all(|taken| taken != name)
}

/// A `bool` is a `u32` in a buffer.
fn number(scalar: Scalar) -> String {
    format!("$.{}", if scalar == Scalar::Bool { "u32" } else { scalar.name() })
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
    pub fn new(faces: &[(&Export, Face<'_>)], classes: Classes<'a>, declarations: &'a dyn Declarations) -> Self {
        let interfaces = faces.iter().enumerate().filter_map(|(position, (export, face))| {
            let layout = match face {
                Face::Type(layout @ Layout::Struct { .. }) if is_declarable(&export.name) => layout,
                Face::Class(face) => &face.layout,
                _ => return None,
            };
            Some(Interface {
                name: declared_name(position, export),
                layout: layout.clone(),
                is_plain: false,
                body: None,
            })
        });
        let exported_names = faces.iter().map(|(export, _)| export.name.to_string()).collect();
        Self { declarations, classes, interfaces: interfaces.collect(), exported_names }
    }

    /// The keyword of an exported type, and what follows its name.
    pub fn declaration(&mut self, layout: &Layout) -> (&'static str, View) {
        match layout {
            Layout::Struct { .. } => ("interface", self.body(layout, Direction::Out)),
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
            _ => self.of(layout, Direction::Held),
        };
        let is_scalar = matches!(layout, Layout::Scalar { .. });
        (if is_written && is_scalar { held.clone() } else { self.of(layout, Direction::In) }, held)
    }

    /// The `Buffer` or the `Uniform` that may stand for a value.
    pub fn value_holder(&mut self, layout: &Layout) -> Option<String> {
        match layout {
            Layout::Scalar { .. } | Layout::Vector { .. } => Some(format!("$.BufferOf<{}>", self.element(layout))),
            Layout::Struct { .. } => Some(format!("$.UniformOf<{}>", self.class(layout))),
            _ => None,
        }
    }

    /// The `Buffer` that may stand for an array or a storage binding.
    pub fn array_holder(&mut self, layout: &Layout) -> Option<String> {
        let element = if let Layout::Array { element, .. } = layout { element } else { layout };
        match element {
            Layout::Scalar { scalar, .. } | Layout::Vector { scalar, .. } => {
                Some(format!("$.BufferOf<{}>", number(*scalar)))
            }
            Layout::Struct { .. } if matches!(layout, Layout::Array { .. }) => {
                Some(format!("$.BufferOf<{}>", self.class(element)))
            }
            _ => None,
        }
    }

    /// The class of a struct, or else its fields, which the class of another module may have.
    fn class(&mut self, layout: &Layout) -> String {
        let class = if let Layout::Struct { origin, .. } = layout { self.classes.at(*origin) } else { None };
        class.map_or_else(|| self.of(layout, Direction::Held), |it| declared_name(it.position, it.export))
    }

    /// A result as the buffers that hold it.
    pub fn buffers(&mut self, layout: &Layout) -> String {
        let object = |fields: Vec<String>| format!("{{ {} }}", fields.join("; "));
        match layout {
            Layout::Struct { fields, .. } => {
                let key = |field: &FieldLayout| property(field.key.as_ref().unwrap_or(&field.name));
                object(fields.iter().map(|it| format!("{}: {}", key(it), self.buffers(&it.layout))).collect())
            }
            Layout::Array { element, keys: Some(keys), .. } => {
                object(keys.iter().map(|key| format!("{}: {}", property(key), self.buffers(element))).collect())
            }
            Layout::Array { element, length, .. } => match **element {
                Layout::Vector { scalar, .. } if length.is_none() => format!("$.Buffer<{}>", number(scalar)),
                _ => format!("$.Buffer<{}>", self.element(element)),
            },
            _ => format!("$.Buffer<{}>", self.element(layout)),
        }
    }

    /// The type of a `Buffer`'s element.
    fn element(&mut self, layout: &Layout) -> String {
        match layout {
            Layout::Scalar { scalar, .. } => number(*scalar),
            Layout::Vector { scalar, .. } | Layout::Matrix { scalar, .. } => number(*scalar) + "[]",
            Layout::Array { element, keys: None, .. } => self.element(element) + "[]",
            _ => self.of(layout, Direction::Out),
        }
    }

    pub fn of(&mut self, layout: &Layout, direction: Direction) -> String {
        let element = |scalar: Scalar| if scalar == Scalar::Bool { "boolean" } else { "number" };
        let list = |element: &str| match direction {
            Direction::In => format!("ArrayLike<{element}>"),
            Direction::Frozen if is_name(element) => format!("readonly {element}[]"),
            Direction::Frozen => format!("readonly ({element})[]"),
            Direction::Out | Direction::Held if element.contains('|') => format!("({element})[]"),
            Direction::Out | Direction::Held => format!("{element}[]"),
        };
        match layout {
            Layout::Scalar { keys: Some(keys), .. } => {
                keys.iter().map(|key| quote(key)).collect::<Vec<_>>().join(" | ")
            }
            Layout::Scalar { scalar, .. } => element(*scalar).to_owned(),
            &Layout::Vector { scalar, length } => {
                let tuple = format!("[{}]", join(vec![element(scalar); length.into()]));
                match direction {
                    Direction::Out | Direction::Held => tuple,
                    Direction::In if scalar != Scalar::Bool => format!("readonly {tuple} | {}", typed_array(scalar)),
                    Direction::In | Direction::Frozen => format!("readonly {tuple}"),
                }
            }
            Layout::Matrix { .. } => list("number"),
            Layout::Array { element, keys: Some(keys), .. } => {
                let (keys, value) =
                    (keys.iter().map(|key| quote(key)).collect::<Vec<_>>(), self.of(element, direction));
                let record = format!("Record<{}, {value}>", keys.join(" | "));
                if matches!(direction, Direction::Out | Direction::Held) {
                    record
                } else {
                    format!("Readonly<{record}>")
                }
            }
            Layout::Array { element, length, .. } => match **element {
                Layout::Scalar { scalar, .. } | Layout::Vector { scalar, .. } if length.is_none() => {
                    typed_array(scalar).to_owned()
                }
                _ => list(&self.of(element, direction)),
            },
            Layout::Struct { name, origin, .. } => {
                let class = self.classes.at(*origin).map(|it| it.class);
                let is_passed = matches!(direction, Direction::In | Direction::Held);
                let needs_instance = class.is_some_and(|it| it.fields.iter().any(|field| field.name.starts_with('#')));
                // No instance is made of an abstract class.
                let is_plain = !is_passed && class.is_some_and(|it| it.is_abstract);
                match self.interface(name, layout, is_plain) {
                    own if direction == Direction::Frozen => format!("Readonly<{own}>"),
                    own if is_passed && !needs_instance && self.has_more_than_fields(layout) => {
                        format!("{own} | {}", self.interface(name, layout, true))
                    }
                    own => own,
                }
            }
        }
    }

    /// Whether it holds a class that TypeScript takes no plain object for.
    fn has_more_than_fields(&self, layout: &Layout) -> bool {
        match layout {
            Layout::Array { element, .. } => self.has_more_than_fields(element),
            Layout::Struct { fields, origin, .. } => {
                let has_more = |class: &HostClass| {
                    class.fields.iter().any(|field| !field.is_public)
                        || class.members.iter().any(|it| !it.is_static && it.role != MemberRole::Constructor)
                };
                self.classes.at(*origin).is_some_and(|it| has_more(it.class))
                    || fields.iter().any(|field| self.has_more_than_fields(&field.layout))
            }
            _ => false,
        }
    }

    fn interface(&mut self, wanted: &str, layout: &Layout, is_plain: bool) -> String {
        if let Some(known) =
            self.interfaces.iter().find(|it| it.is_plain == is_plain && has_same_form(&it.layout, layout))
        {
            return known.name.clone();
        }
        let body = Some(self.body(layout, if is_plain { Direction::Held } else { Direction::Out }));
        let stem =
            format!("{}{}", if is_name(wanted) { wanted } else { "Struct" }, if is_plain { "Fields" } else { "" });
        let is_free = |name: &String| {
            is_declarable(name)
                && !self.exported_names.contains(name)
                && self.interfaces.iter().all(|it| it.name != *name)
        };
        let others = (1..).map(|number| format!("{}_{number}", stem.trim_start_matches('$')));
        let name = [stem.clone()].into_iter().chain(others).find(is_free).unwrap_or_default();
        self.interfaces.push(Interface { name: name.clone(), layout: layout.clone(), is_plain, body });
        name
    }

    fn body(&mut self, layout: &Layout, direction: Direction) -> View {
        let Layout::Struct { fields, origin, .. } = layout else { return " {}".into() };
        let typed: Vec<_> =
            fields.iter().map(|it| (it.name.as_str(), format!(": {};", self.of(&it.layout, direction)))).collect();
        self.members(*origin, typed.into_iter())
    }
}
