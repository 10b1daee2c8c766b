//! The inputs and outputs of one entry, and the rules that need no other entry.

use smol_str::SmolStr;
use typeshade_diagnostics::{Diagnostic, Rule, Span};
use typeshade_ir::{Length, Scalar, Stage, StageValue, Type};
use typeshade_syntax::ast::{DeclKind, Item, TypeId};

use super::attributes::{self, Attributes};
use super::decorators::stage_of;
use super::replacement;
use super::workgroup::{self, Extent};
use crate::db::declaration;
use crate::lower::lower_type;
use crate::{Database, DefId, Instance, Query, Ty, body, decl};

/// One value that enters or leaves a stage.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    /// Empty for a result that is no struct.
    pub name: SmolStr,
    pub ty: Type,
    pub at: Span,
    /// The written type, if it says nothing but the type.
    pub annotation: Option<Span>,
    /// `is_broken` also marks a slot that has been reported, so that it gets no second message.
    pub attributes: Attributes,
}

/// A parameter or a result: one slot, or one for each field.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub is_struct: bool,
    pub at: Span,
    pub slots: Vec<Slot>,
}

/// A fragment input with no written location has none yet.
#[derive(Clone, Debug, PartialEq)]
pub struct EntryIo {
    pub name: SmolStr,
    pub stage: Stage,
    pub workgroup_size: [Extent; 3],
    pub inputs: Vec<Group>,
    pub output: Option<Group>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn entry_io(db: &Database, def: DefId) -> Option<&EntryIo> {
    static IO: Query<DefId, Option<EntryIo>> = Query::new("entry_io", describe_entry);
    IO.get(db, &def).as_ref()
}

fn describe_entry(db: &Database, &def: &DefId) -> Option<EntryIo> {
    let (item, decl) = declaration(db, def)?;
    let (stage, function) = (decl.decorators.iter().find_map(stage_of)?, &item[decl.function()?]);
    let signature = decl::signature(db, &Instance::of(def));
    let mut inputs: Vec<Group> = (function.params.iter().zip(&signature.params))
        .map(|(written, param)| {
            let mut attributes = attributes::of(db, def, &written.decorators, written.ty);
            attributes.is_broken |= written.is_optional;
            let mut group = group(db, &param.name, &param.ty, def.span(written.range), attributes);
            if !group.is_struct && !written.decorators.is_empty() {
                group.slots[0].annotation = annotation(item, def, written.ty);
            }
            group
        })
        .collect();
    let result = signature.result.as_ref().unwrap_or_else(|| &body::body(db, &Instance::of(def)).result);
    let result_at = def.span(function.result.map_or(decl.name.range, |ty| item[ty].range));
    let mut output =
        (*result != Ty::Void).then(|| group(db, "", result, result_at, attributes::of(db, def, &[], function.result)));

    let mut diagnostics = Vec::new();
    Side { stage, is_input: true, diagnostics: &mut diagnostics }.check(&mut inputs);
    if let Some(refusal) = refused_result(stage, &decl.name.text, output.as_mut(), result_at) {
        diagnostics.push(refusal);
        output.iter_mut().flat_map(|group| &mut group.slots).for_each(|slot| slot.attributes.is_broken = true);
    }
    Side { stage, is_input: false, diagnostics: &mut diagnostics }.check(output.as_mut_slice());
    let workgroup_size = workgroup::of_entry(db, def, &mut Vec::new());
    Some(EntryIo { name: decl.name.text.clone(), stage, workgroup_size, inputs, output, diagnostics })
}

fn annotation(item: &Item, within: DefId, ty: Option<TypeId>) -> Option<Span> {
    Some(&item[ty?]).filter(|ty| !attributes::is_io_type(ty)).map(|ty| within.span(ty.range))
}

fn group(db: &Database, name: &str, ty: &Ty, at: Span, attributes: Attributes) -> Group {
    let slot = |name: &str, ty: &Ty, at: Span, mut attributes: Attributes| {
        // The checker refuses these wherever an entry has one.
        attributes.is_broken |= ty.mentions(&|ty| {
            matches!(ty, Ty::Error | Ty::Optional(..) | Ty::Function(_) | Ty::Atomic(_)) || ty.is_runtime_array()
        });
        Slot {
            name: name.into(),
            ty: if attributes.is_broken { Type::Invalid } else { lower_type(db, ty) },
            at,
            annotation: None,
            attributes,
        }
    };
    let fields = match ty {
        Ty::Struct(strukt) if attributes == Attributes::default() => decl::fields(db, strukt),
        _ => &[],
    };
    let field_slot = |field: &decl::Field| {
        let Some((item, decl)) = declaration(db, field.def) else {
            return slot(&field.name, &Ty::Error, at, attributes);
        };
        let written = if let DeclKind::Field { ty, .. } = decl.kind { ty } else { None };
        let attributes = attributes::of(db, field.def, &decl.decorators, written);
        Slot {
            annotation: annotation(item, field.def, written).filter(|_| !decl.decorators.is_empty()),
            ..slot(&field.name, &field.ty, field.def.span(decl.name.range), attributes)
        }
    };
    match fields {
        [] => Group { is_struct: false, at, slots: vec![slot(name, ty, at, attributes)] },
        _ => Group { is_struct: true, at, slots: fields.iter().map(field_slot).collect() },
    }
}

/// Also makes a vertex entry's bare `vec4` its position.
fn refused_result(stage: Stage, entry: &str, output: Option<&mut Group>, at: Span) -> Option<Diagnostic> {
    let slots = output.map(|group| (group.is_struct, group.slots.as_mut_slice()));
    let (message, help) = match (stage, slots) {
        (Stage::Fragment, _) | (Stage::Compute, None) => return None,
        (_, Some((_, slots))) if slots.iter().any(|slot| slot.attributes.is_broken) => return None,
        (Stage::Compute, Some(_)) => {
            (format!("the compute entry `{entry}` cannot return a value"), "write the value to a storage binding")
        }
        (_, Some((_, slots))) if slots.iter().any(|slot| slot.attributes.builtin == Some("position")) => return None,
        (_, Some((false, [slot])))
            if slot.attributes == Attributes::default() && slot.ty == Type::Vector(Scalar::F32, 4) =>
        {
            slot.attributes.builtin = Some("position");
            return None;
        }
        _ => (
            format!("the vertex entry `{entry}` must return a position"),
            "return a `vec4`, or a struct with a field of type `builtin<\"position\">`",
        ),
    };
    let mut diagnostic = Diagnostic::new(Rule::FunctionShape, at, message);
    diagnostic.help(help);
    Some(diagnostic)
}

impl Slot {
    pub fn is_user_io(&self) -> bool {
        self.attributes.builtin.is_none() && !self.attributes.is_broken
    }

    /// How a message names it.
    pub fn title(&self) -> String {
        if self.name.is_empty() { "the result".into() } else { format!("`{}`", self.name) }
    }

    pub fn refuse<'d>(&mut self, list: &'d mut Vec<Diagnostic>, rule: Rule, message: String) -> &'d mut Diagnostic {
        self.attributes.is_broken = true;
        Diagnostic::push(list, rule, self.at, message)
    }
}

/// Reports each slot that has the built-in or the location of an earlier one.
pub fn check_clashes(groups: &mut [Group], diagnostics: &mut Vec<Diagnostic>) {
    let mut taken = rustc_hash::FxHashMap::default();
    for slot in groups.iter_mut().flat_map(|group| &mut group.slots).filter(|slot| !slot.attributes.is_broken) {
        let Attributes { builtin, location, blend_src, .. } = slot.attributes;
        let Some((first, at)) = taken.insert((builtin, location, blend_src), (slot.name.clone(), slot.at)) else {
            continue;
        };
        let what = match (builtin, location) {
            (Some(name), _) => format!("the built-in `{name}`"),
            (_, Some(location)) => format!("location {location}"),
            (None, None) => continue,
        };
        let message = format!("`{}` and `{first}` both have {what}", slot.name);
        slot.refuse(diagnostics, Rule::StageLink, message).label(at, "the other is here");
    }
}

/// The inputs of an entry, or its outputs.
struct Side<'a> {
    stage: Stage,
    is_input: bool,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Side<'_> {
    fn title(&self) -> String {
        format!("a {} {}", self.stage.name(), if self.is_input { "input" } else { "output" })
    }

    /// Whether the rasterizer interpolates these values.
    fn is_between_stages(&self) -> bool {
        self.stage == if self.is_input { Stage::Fragment } else { Stage::Vertex }
    }

    fn check(&mut self, groups: &mut [Group]) {
        for group in groups.iter_mut() {
            let is_plain_struct =
                group.is_struct && group.slots.iter().all(|slot| slot.attributes == Attributes::default());
            if self.stage == Stage::Compute && is_plain_struct {
                self.refuse_compute_input(group.at, "this struct holds no built-in value");
                group.slots.iter_mut().for_each(|slot| slot.attributes.is_broken = true);
            }
            for slot in group.slots.iter_mut().filter(|slot| !slot.attributes.is_broken) {
                let reported = self.diagnostics.len();
                self.check_slot(slot);
                if let Some(error) = self.diagnostics.get_mut(reported).filter(|_| group.is_struct) {
                    error.label(
                        group.at,
                        format!("the struct is {} here", if self.is_input { "taken" } else { "returned" }),
                    );
                }
            }
        }
        check_clashes(groups, self.diagnostics);
        let mut slots: Vec<&mut Slot> = groups.iter_mut().flat_map(|group| &mut group.slots).collect();
        if !(self.is_input && self.stage == Stage::Fragment) {
            let mut taken: Vec<u32> = slots.iter().filter_map(|slot| slot.attributes.location).collect();
            taken.sort_unstable();
            let mut free = (0..).filter(|location| taken.binary_search(location).is_err());
            for slot in slots.iter_mut().filter(|slot| slot.is_user_io() && slot.attributes.location.is_none()) {
                slot.attributes.location = free.next();
            }
        }
        self.check_blending(&mut slots);
    }

    fn refuse_compute_input(&mut self, at: Span, problem: &str) {
        Diagnostic::push(
            self.diagnostics,
            Rule::ComputeInput,
            at,
            format!("{problem}, and a compute entry takes only those"),
        )
        .help("pass data in a `uniform` or a `storage` binding, and an id as in `builtin<\"global_invocation_id\">`");
    }

    fn check_slot(&mut self, slot: &mut Slot) {
        let (attributes, title) = (slot.attributes, slot.title());
        let (rule, problem) = match attributes {
            Attributes { conflict: Some(name), .. } => {
                (Rule::Decorator, format!("has two different `{name}` attributes"))
            }
            Attributes { builtin: Some(_), location: Some(_), .. } => {
                (Rule::StageLink, "cannot be a built-in and have a location".into())
            }
            Attributes { is_invariant: true, builtin, .. } if builtin != Some("position") => {
                (Rule::Decorator, "cannot be `invariant`; only the built-in `position` can".into())
            }
            Attributes { builtin: Some(_), interpolation: Some(_), .. } => {
                (Rule::StageLink, "is a built-in, so its interpolation cannot be set".into())
            }
            Attributes { blend_src: Some(_), builtin, .. }
                if builtin.is_some() || self.is_input || self.stage != Stage::Fragment =>
            {
                (Rule::StageLink, "is no render target, so it cannot have a `blend_src`".into())
            }
            Attributes { builtin: Some(name), .. } => return self.check_builtin(slot, name),
            _ if self.stage == Stage::Compute => {
                slot.attributes.is_broken = true;
                return self.refuse_compute_input(slot.at, &format!("{title} is no built-in value"));
            }
            _ => return self.check_user_io(slot),
        };
        slot.refuse(self.diagnostics, rule, format!("{title} {problem}"));
    }

    fn check_builtin(&mut self, slot: &mut Slot, name: &str) {
        let Some(value) = StageValue::named(name) else { return };
        if !(if self.is_input { value.input_of } else { value.output_of }).contains(&self.stage) {
            let inputs = value.input_of.iter().map(|stage| format!("a {} input", stage.name()));
            let places: Vec<String> =
                value.output_of.iter().map(|stage| format!("a {} output", stage.name())).chain(inputs).collect();
            slot.refuse(
                self.diagnostics,
                Rule::BuiltinStage,
                format!("the built-in `{name}` cannot be {}", self.title()),
            )
            .help(format!("it is {}", places.join(" or ")));
            return;
        }
        let expected = match (&value.ty, &slot.ty) {
            (Some(expected), ty) if expected == ty => return,
            (None, Type::Array(array))
                if array.element == Type::F32 && matches!(array.length, Length::Fixed(1..=8)) =>
            {
                return;
            }
            (Some(expected), _) => format!("`{expected}`"),
            (None, _) => "`array<f32, N>` with N from 1 to 8".into(),
        };
        let message = format!("the built-in `{name}` has type {expected}, not `{}`", slot.ty);
        let fix = slot.annotation.zip(value.ty.as_ref()).map(|(at, ty)| replacement(at, &ty.to_string()));
        slot.refuse(self.diagnostics, Rule::TypeMismatch, message).fixes.extend(fix);
    }

    fn check_user_io(&mut self, slot: &mut Slot) {
        let (rule, help) = match slot.ty {
            Type::Scalar(Scalar::F64) if self.is_input && self.stage == Stage::Vertex => return,
            Type::Scalar(Scalar::F64) | Type::Vector(Scalar::F64, _) => (
                Rule::F64EntryIo,
                "narrow it with `f32(…)`; a double passes only as a scalar vertex attribute or in a buffer",
            ),
            Type::Scalar(Scalar::Bool) | Type::Vector(Scalar::Bool, _) => (Rule::TypeMismatch, "pass a `u32` instead"),
            Type::Scalar(scalar) | Type::Vector(scalar, _) => return self.settle_interpolation(slot, scalar),
            _ => (Rule::TypeMismatch, "each location holds one number or one vector of numbers"),
        };
        let message = format!("{} has type `{}`, which cannot be {}", slot.title(), slot.ty, self.title());
        slot.refuse(self.diagnostics, rule, message).help(help);
    }

    fn settle_interpolation(&mut self, slot: &mut Slot, scalar: Scalar) {
        match slot.attributes.interpolation {
            Some((kind, _)) if scalar.is_integer() && kind != "flat" => {
                let message = format!("{} is an integer, so it cannot have `{kind}` interpolation", slot.title());
                slot.refuse(self.diagnostics, Rule::StageLink, message).help("remove it: an integer is always `flat`");
            }
            _ if !self.is_between_stages() => slot.attributes.interpolation = None,
            None if scalar.is_integer() => slot.attributes.interpolation = Some(("flat", None)),
            _ => {}
        }
    }

    fn check_blending(&mut self, slots: &mut [&mut Slot]) {
        let Some(first) = slots.iter().position(|slot| slot.attributes.blend_src.is_some()) else { return };
        let targets: Vec<&Slot> = slots.iter().map(|slot| &**slot).filter(|slot| slot.is_user_io()).collect();
        let is_source = |slot: &&Slot| slot.attributes.blend_src.is_some() && slot.attributes.location == Some(0);
        let is_pair = matches!(targets[..], [a, b] if a.ty == b.ty) && targets.iter().all(is_source);
        if !is_pair && slots.iter().all(|slot| !slot.attributes.is_broken) {
            let message = format!("{} has a `blend_src`, but the targets are not one pair", slots[first].title());
            slots[first].refuse(self.diagnostics, Rule::StageLink, message).help(
                "return exactly two targets of one type at location 0, one with `blend_src` 0 and one with `blend_src` 1",
            );
        }
    }
}
