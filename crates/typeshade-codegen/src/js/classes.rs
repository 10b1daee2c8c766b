//! The exported classes, and what a host can use of each.

use typeshade_analysis::{Analysis, tiers};
use typeshade_diagnostics::Span;
use typeshade_ir::layout::{Layout, Space};
use typeshade_ir::plan::{ParameterKind, Plan};
use typeshade_ir::{
    Export, ExportKind, GlobalId, GlobalKind, HostClass, HostMember, HostMethod, HostShape, MemberOffer, Module, Type,
};

use super::text::is_name;

/// A class under the first name by which it is exported.
#[derive(Clone, Copy)]
pub struct Exported<'a> {
    /// Among the exports.
    pub position: usize,
    pub export: &'a Export,
    pub class: &'a HostClass,
}

pub struct Classes<'a>(Vec<Exported<'a>>);

pub struct ClassFace<'a> {
    pub class: &'a HostClass,
    pub layout: Layout,
    /// The nearest that is exported.
    pub base: Option<Exported<'a>>,
    pub members: Vec<(&'a HostMember, MemberFace<'a>)>,
}

pub enum MemberFace<'a> {
    Method {
        method: &'a HostMethod,
        parameters: Vec<Layout>,
        result: Option<Layout>,
    },
    Constant(GlobalId, Layout),
    /// The reason is a clause.
    Never(String),
}

/// The name of an export inside its module.
pub fn local_name(position: usize, export: &Export) -> String {
    if is_name(&export.name) { format!("{}$", export.name) } else { format!("$export{position}") }
}

impl<'a> Classes<'a> {
    pub fn of(module: &'a Module) -> Self {
        let exported = module.exports.iter().enumerate().filter_map(|(position, export)| match &export.kind {
            ExportKind::Class(class) => Some(Exported { position, export, class }),
            _ => None,
        });
        Self(exported.collect())
    }

    /// The class that is declared there.
    pub fn at(&self, origin: Span) -> Option<Exported<'a>> {
        self.0.iter().copied().find(|it| it.export.origin == origin)
    }

    pub fn behind(&self, ty: &Type) -> Option<Exported<'a>> {
        if let Type::Struct(strukt) = ty { self.at(strukt.origin) } else { None }
    }

    /// The layout of a type that a host has values of.
    pub fn layout(&self, ty: &Type, shape: &HostShape) -> Option<Layout> {
        if !tiers::has_host_value(ty, shape) || matches!(ty, Type::Collection(_) | Type::Void | Type::Invalid) {
            return None;
        }
        let mut layout = Layout::of(ty, shape, Space::Storage);
        self.mark(&mut layout);
        Some(layout)
    }

    pub fn mark_parameters(&self, plan: &mut Plan) {
        for parameter in &mut plan.parameters {
            if let ParameterKind::Value { layout, .. }
            | ParameterKind::Array { layout, .. }
            | ParameterKind::Binding { layout, .. }
            | ParameterKind::Collection { value_layout: Some(layout), .. } = &mut parameter.kind
            {
                self.mark(layout);
            }
        }
    }

    /// Tells each struct in `layout` of its exported class.
    fn mark(&self, layout: &mut Layout) {
        match layout {
            Layout::Array { element, .. } => self.mark(element),
            Layout::Struct { fields, class, origin, .. } => {
                fields.iter_mut().for_each(|field| self.mark(&mut field.layout));
                let Some(exported) = self.at(*origin) else { return };
                *class = (!exported.class.is_abstract).then(|| local_name(exported.position, exported.export).into());
                for (field, declared) in fields.iter_mut().zip(&exported.class.fields) {
                    field.key = declared.name.starts_with('#').then(|| declared.name.clone());
                }
            }
            _ => {}
        }
    }

    pub fn face(&self, analysis: &Analysis, class: &'a HostClass) -> Option<ClassFace<'a>> {
        let face = |member: &'a HostMember| (member, self.member(analysis, member).unwrap_or_else(MemberFace::Never));
        Some(ClassFace {
            class,
            layout: self.layout(&class.ty, &class.shape)?,
            base: class.bases.iter().find_map(|&base| self.at(base)),
            members: class.members.iter().map(face).collect(),
        })
    }

    fn member(&self, analysis: &Analysis, member: &'a HostMember) -> Result<MemberFace<'a>, String> {
        match &member.offer {
            MemberOffer::Method(method) => self.method(analysis, method),
            MemberOffer::Value(id, shape) => {
                let global = analysis.module.globals.get(id).filter(|it| matches!(it.kind, GlobalKind::Constant(_)));
                let layout = self.layout(&global.ok_or("it is a module variable")?.ty, shape);
                Ok(MemberFace::Constant(*id, layout.ok_or("a host has no value of its type")?))
            }
            MemberOffer::Opaque(reason) => Err((*reason).to_owned()),
        }
    }

    fn method(&self, analysis: &Analysis, method: &'a HostMethod) -> Result<MemberFace<'a>, String> {
        let mut parameters = Vec::new();
        for ((name, ty), param) in method.declared.iter().zip(&method.params) {
            if param.is_qualified {
                return Err(format!("`{name}` is passed by reference, which a host cannot do"));
            }
            let layout = self.layout(ty, &param.shape).filter(|_| !ty.is_runtime_array());
            parameters.push(layout.ok_or_else(|| format!("a host has no value for the type of `{name}`"))?);
        }
        let (ty, shape) = &method.result;
        let result = (*ty != Type::Void).then(|| self.layout(ty, shape).ok_or("a host has no value for its result"));
        let result = result.transpose()?;
        if let Some(id) = method.id {
            for id in method.params.iter().filter_map(|param| param.default).chain([id]) {
                if !analysis.module.functions.contains_key(&id) {
                    return Err("it has an error in this class".to_owned());
                }
                tiers::runs_on_host(analysis, id).map_err(|lost| lost.reason)?;
            }
        }
        Ok(MemberFace::Method { method, parameters, result })
    }
}
