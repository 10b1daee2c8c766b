//! What an exported class offers to a host.

use typeshade_diagnostics::Span;
use typeshade_ir::{self as ir, ExportKind, HostClass, HostField, HostMember, HostMethod, MemberOffer, MemberRole};
use typeshade_sema::body::body;
use typeshade_sema::decl::{self, Member, MemberKind};
use typeshade_sema::lower::{self, Code, FunctionRef, host_shape, lower_type};
use typeshade_sema::{Database, DefId, Instance, StructTy, Ty, db};
use typeshade_syntax::ast::{MethodKind, StructForm, Visibility};

use crate::offers;

pub struct Class {
    pub described: HostClass,
    /// What a module must hold for it.
    pub functions: Vec<FunctionRef>,
    pub statics: Vec<DefId>,
}

/// `as_type` is what the declaration offers as a type. `None` if it is no more than that.
pub fn offer(db: &Database, def: DefId, as_type: &ExportKind) -> Option<Class> {
    let (ExportKind::Type { ty, shape: host }, Ty::Struct(class)) = (as_type, decl::declared_type(db, def)) else {
        return None;
    };
    let shape = decl::shape(db, &class);
    let has_values = typeshade_analysis::tiers::has_host_value(ty, host) && !ty.contains(&ir::Type::is_runtime_array);
    if shape.form != StructForm::Class || !has_values {
        return None;
    }
    let field = |it: &decl::Field| HostField {
        name: it.name.clone(),
        origin: name_of(db, it.def),
        is_public: it.visibility == Visibility::Public && !it.name.starts_with('#'),
        is_readonly: shape.find(&it.name, false).is_some_and(|(_, member)| member.is_readonly),
    };
    let described = HostClass {
        ty: ty.clone(),
        shape: host.clone(),
        is_abstract: shape.is_abstract,
        bases: shape.layers.iter().rev().skip(1).map(|layer| name_of(db, layer.ty.def)).collect(),
        fields: decl::fields(db, &class).iter().map(field).collect(),
        members: Vec::new(),
    };
    let mut offer = Class { described, functions: Vec::new(), statics: Vec::new() };
    offer.add_constructor(db, &class);
    let all: Vec<&Member> = shape.members().collect();
    for (position, member) in all.iter().enumerate() {
        let replaces = |other: &&Member| {
            (&other.name, other.is_static, role(other)) == (&member.name, member.is_static, role(member))
        };
        let is_public = member.visibility == Visibility::Public && !member.name.starts_with('#');
        if let Some(role) = role(member).filter(|&role| role != MemberRole::Constructor)
            && is_public
            && !all[position + 1..].iter().any(replaces)
        {
            offer.add_member(db, &class, member, role);
        }
    }
    Some(offer)
}

/// `None` for a field of an instance.
const fn role(member: &Member) -> Option<MemberRole> {
    Some(match member.kind {
        MemberKind::Function(MethodKind::Constructor) => MemberRole::Constructor,
        MemberKind::Function(MethodKind::Method) => MemberRole::Method,
        MemberKind::Function(MethodKind::Getter) => MemberRole::Getter,
        MemberKind::Function(MethodKind::Setter) => MemberRole::Setter,
        MemberKind::Function(MethodKind::FieldFunction) => MemberRole::Field,
        MemberKind::Field { .. } if member.is_static => MemberRole::Field,
        MemberKind::Field { .. } | MemberKind::Refused => return None,
    })
}

fn name_of(db: &Database, def: DefId) -> Span {
    db::declaration(db, def).map_or_else(Span::default, |(_, declaration)| def.span(declaration.name.range))
}

impl Class {
    fn add_constructor(&mut self, db: &Database, class: &StructTy) {
        let shape = decl::shape(db, class);
        if let Some(written) = shape.constructor_below(shape.layers.len()) {
            return self.add_member(db, class, written, MemberRole::Constructor);
        }
        let function = (!shape.is_abstract).then(|| FunctionRef::plain(Instance::member(class.def, class), Code::New));
        let method = HostMethod {
            id: function.as_ref().map(|it| it.id),
            declared: Vec::new(),
            params: Vec::new(),
            result: (self.described.ty.clone(), self.described.shape.clone()),
            returns_this: false,
        };
        self.functions.extend(function);
        self.described.members.push(HostMember {
            name: "constructor".into(),
            origin: Span::default(),
            role: MemberRole::Constructor,
            is_static: false,
            is_abstract: false,
            offer: MemberOffer::Method(method),
        });
    }

    fn add_member(&mut self, db: &Database, class: &StructTy, member: &Member, role: MemberRole) {
        let offer = if matches!(member.kind, MemberKind::Field { .. }) {
            self.statics.push(member.def);
            MemberOffer::Value(lower::global_id(member.def), host_shape(db, &decl::global(db, member.def).ty))
        } else {
            self.method(db, class, member, role).map_or_else(MemberOffer::Opaque, MemberOffer::Method)
        };
        let Member { name, is_static, is_abstract, def, .. } = member.clone();
        self.described.members.push(HostMember { name, origin: name_of(db, def), role, is_static, is_abstract, offer });
    }

    fn method(
        &mut self,
        db: &Database,
        class: &StructTy,
        member: &Member,
        role: MemberRole,
    ) -> Result<HostMethod, &'static str> {
        let instance = Instance::member(member.def, class);
        let (item, declaration) = db::declaration(db, member.def).ok_or("it has an error")?;
        let syntax = &item[declaration.function().ok_or("it has an error")?];
        if syntax.type_params.len() > usize::from(syntax.this_constructs.is_some()) {
            return Err("it is generic");
        }
        let signature = decl::signature(db, &instance);
        if signature.takes_function() {
            return Err("it takes a function");
        }
        if member.visibility != Visibility::Public {
            return Err("it is not public");
        }
        let (code, result) = match (role, &signature.result) {
            (MemberRole::Constructor, _) => (Code::New, &Ty::Struct(class.clone())),
            (_, Some(written)) => (Code::Declared, written),
            (_, None) => (Code::Declared, &body(db, &instance).result),
        };
        let has_code = !self.described.is_abstract || member.is_static;
        let function = has_code.then(|| FunctionRef::plain(instance.clone(), code));
        let id = function.as_ref().map(|it| it.id);
        self.functions.extend(function.into_iter().chain(offers::defaults(&instance, syntax).filter(|_| has_code)));
        Ok(HostMethod {
            id,
            declared: signature.params.iter().map(|it| (it.name.clone(), lower_type(db, &it.ty))).collect(),
            params: offers::params(db, &instance, signature, syntax),
            result: (lower_type(db, result), host_shape(db, result)),
            returns_this: signature.returns_part_of_this && *result == Ty::Struct(class.clone()),
        })
    }
}
