//! What each export is to a host. The module and its view both start from this.

use smol_str::SmolStr;
use typeshade_analysis::Analysis;
use typeshade_analysis::tiers::{self, Tier, Verdicts};
use typeshade_ir::layout::Layout;
use typeshade_ir::{
    Dimension, Export, ExportKind, Expr, FunctionId, Global, GlobalKind, HostParam, HostShape, Length, Scalar, Stage,
    TextureClass, TextureType, Type,
};

use super::classes::{ClassFace, Classes, Exported};

pub enum Face<'a> {
    Function(Box<Callable<'a>>),
    Constant(&'a Expr, Layout),
    Enum(&'a [(SmolStr, i32)]),
    Type(Layout),
    Class(Box<ClassFace<'a>>),
    /// A second name of a class.
    Alias(Exported<'a>),
    Uniform(Exported<'a>),
    /// Of this class, and of this length if it is fixed.
    Buffer(Exported<'a>, Option<u32>),
    /// The reason is a clause.
    Never(String),
}

pub struct Callable<'a> {
    pub id: FunctionId,
    pub form: Form,
    pub params: &'a [HostParam],
    pub result: Option<Layout>,
    pub verdicts: Verdicts,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Plain,
    Kernel,
    Compute,
    /// It draws the whole canvas when it is called.
    Fragment,
    /// Any other vertex or fragment entry. It is no function, but a part of a drawing.
    Stage,
}

impl Face<'_> {
    /// The function, if it has a plan.
    pub fn planned(&self) -> Option<FunctionId> {
        match self {
            Self::Function(callable) if callable.form != Form::Plain => Some(callable.id),
            _ => None,
        }
    }
}

pub fn faces(analysis: &Analysis) -> Vec<(&Export, Face<'_>)> {
    let verdicts = crate::verdicts::verdicts(analysis);
    let classes = Classes::of(&analysis.module);
    let face = |export| face(analysis, &classes, export, &verdicts).unwrap_or_else(Face::Never);
    analysis.module.exports.iter().map(|export| (export, face(export))).collect()
}

/// The entries of the default export, each with its position. There are none if the author has a default export.
pub fn manifest_entries(faces: &[(&Export, Face<'_>)]) -> Vec<(usize, FunctionId)> {
    let entry = |(position, (_, face)): (usize, &(&Export, Face<'_>))| match face {
        Face::Function(callable) if !matches!(callable.form, Form::Plain | Form::Kernel) => {
            Some((position, callable.id))
        }
        _ => None,
    };
    let is_free = faces.iter().all(|(export, _)| export.name != "default");
    faces.iter().enumerate().filter(|_| is_free).filter_map(entry).collect()
}

fn face<'a>(
    analysis: &Analysis,
    classes: &Classes<'a>,
    export: &'a Export,
    verdicts: &[Verdicts],
) -> Result<Face<'a>, String> {
    const NO_VALUE: &str = "a host has no value of its type";
    let layout = |ty: &Type, shape: &HostShape| classes.layout(ty, shape).ok_or(NO_VALUE);
    Ok(match &export.kind {
        ExportKind::Function { id, params, result } => {
            let verdicts = verdicts.iter().find(|it| it.name == export.name && it.function == Some(*id));
            let verdicts = verdicts.ok_or("it has an error")?.clone();
            let form = form(analysis, *id, &verdicts)?;
            let ty = &analysis.module[*id].result;
            let returns = matches!(form, Form::Plain | Form::Kernel) && *ty != Type::Void;
            let result =
                returns.then(|| layout(ty, result).or(Err("a host has no value for its result"))).transpose()?;
            Face::Function(Box::new(Callable { id: *id, form, params, result, verdicts }))
        }
        ExportKind::Constant { value, shape } => Face::Constant(value, layout(&value.ty, shape)?),
        ExportKind::Enum { members } => Face::Enum(members),
        ExportKind::Type { ty, shape } => Face::Type(layout(ty, shape)?),
        ExportKind::Class(class) => match classes.at(export.origin) {
            Some(first) if first.export.name != export.name => Face::Alias(first),
            _ => Face::Class(Box::new(classes.face(analysis, class).ok_or(NO_VALUE)?)),
        },
        ExportKind::Binding(id) => binding(classes, analysis.module.globals.get(id).ok_or("it has an error")?)?,
        ExportKind::Opaque { reason, .. } => Face::Never((*reason).to_owned()),
    })
}

fn binding<'a>(classes: &Classes<'a>, global: &Global) -> Result<Face<'a>, String> {
    const NO_CLASS: &str = "it is a resource, and neither a uniform nor an array of an exported class";
    let (class, face) = match (&global.kind, &global.ty) {
        (GlobalKind::Uniform(_), ty) => classes.behind(ty).map(|it| (it, Face::Uniform(it))).ok_or(NO_CLASS)?,
        (_, Type::Array(array)) => {
            let length = if let Length::Fixed(length) = array.length { Some(length) } else { None };
            classes.behind(&array.element).map(|it| (it, Face::Buffer(it, length))).ok_or(NO_CLASS)?
        }
        _ => return Err(NO_CLASS.to_owned()),
    };
    let has_field =
        |ty: &Type, name: &str| matches!(ty, Type::Struct(it) if it.fields.iter().any(|it| it.name == name));
    let own = ["needsUpdate", "dispose"].into_iter().filter(|_| matches!(face, Face::Uniform(_)));
    let hidden = own.into_iter().find(|name| has_field(&class.class.ty, name));
    match hidden.or_else(|| class.class.ty.contains(&|ty| has_field(ty, "set")).then_some("set")) {
        Some(name) => Err(format!("the field `{name}` would hide a member of its accessor")),
        None => Ok(face),
    }
}

fn form(analysis: &Analysis, id: FunctionId, verdicts: &Verdicts) -> Result<Form, String> {
    let module = &analysis.module;
    let form = match module.entry(id) {
        None if module[id].is_kernel() => Form::Kernel,
        None => return verdicts.lost(Tier::Cpu).map_or(Ok(Form::Plain), |lost| Err(lost.reason.clone())),
        Some(entry) if entry.stage == Stage::Compute => Form::Compute,
        Some(entry) if tiers::is_full_screen(analysis, entry) => Form::Fragment,
        Some(_) => return Ok(Form::Stage),
    };
    let bindings = analysis.effects[id].globals.iter().map(|used| &module[used.id]).filter(|it| it.slot().is_some());
    let params = module[id].params.iter().map(|param| &module[id][param.local]).filter(|_| form == Form::Kernel);
    let is_stored = |ty: &Type| matches!(ty, Type::Texture(it) if matches!(it.class, TextureClass::Storage(..)));
    let refused = (bindings.map(|it| (&it.name, &it.ty)).find(|(_, ty)| !can_be_passed(ty) || is_stored(ty)))
        .or_else(|| params.map(|it| (&it.name, &it.ty)).find(|(_, ty)| !can_be_passed(ty)));
    match refused {
        Some(_) if form == Form::Fragment => Ok(Form::Stage),
        Some((name, ty)) => Err(format!("a host has no value for `{name}`, which is a `{ty}`")),
        None => Ok(form),
    }
}

fn can_be_passed(ty: &Type) -> bool {
    match *ty {
        Type::Texture(TextureType { dimension, is_array, is_multisampled, class }) => {
            let is_flat = dimension == Dimension::D2 && !is_array && !is_multisampled;
            is_flat && matches!(class, TextureClass::Sampled(Scalar::F32) | TextureClass::Storage(..))
        }
        Type::Sampler { comparison } => !comparison,
        _ => true,
    }
}
