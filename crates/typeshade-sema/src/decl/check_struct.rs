//! The rules on the members of a class or an interface.

use typeshade_diagnostics::Rule;
use typeshade_syntax::ast::{DeclKind, FunctionBody, MethodKind, StructForm, TypeKind};

use super::fields::{settled_ty, struct_facts};
use super::{Member, MemberKind, Shape, field_slots, header, shape, size_limits};
use crate::body::{Findings, Mention};
use crate::resolve::{Resolver, name_at};
use crate::scope::Space;
use crate::{Database, Instance, StructTy};

/// Checks an interface, an object type or an instance of a generic class, which a value has as its type.
pub(super) fn as_value_type(db: &Database, ty: &StructTy) -> Findings {
    let Some(mut resolver) = Resolver::quiet(db, ty.def).map(Resolver::reporting) else { return Findings::default() };
    let (decl, header) = (resolver.decl(), header(db, ty.def));
    if header.form == StructForm::Class {
        return as_declared(db, ty, false);
    }
    if !header.defaults.is_empty() {
        resolver
            .error(Rule::StructField, decl.name.range, format!("`{}` is generic, which only a class can be", ty.name))
            .help("declare it with `class`");
        return resolver.findings;
    }
    let shape = shape(db, ty);
    if let Some(method) = shape.members().find(|member| matches!(member.kind, MemberKind::Function(_)))
        && let Some(mut at_method) = Resolver::quiet(db, method.def)
    {
        let message = format!("`{}` has a method, so it cannot be the type of a value", ty.name);
        at_method.error(Rule::StructField, at_method.decl().name.range, message).help(format!(
            "a GPU has no dynamic dispatch; take a type parameter instead, as in `<T extends {}>(x: T)`",
            ty.name
        ));
        return at_method.findings;
    }
    let mut findings = as_declared(db, ty, false);
    let mut is_refused = shape.is_incomplete;
    for layer in &shape.layers {
        if let Some((_, decl)) = crate::db::declaration(db, layer.ty.def)
            && let DeclKind::Struct(strukt) = &decl.kind
        {
            is_refused |= !strukt.refusals.is_empty();
            findings
                .diagnostics
                .extend(strukt.refusals.iter().map(|it| it.clone().map(|range| layer.ty.def.span(range))));
        }
    }
    if !is_refused && shape.members().next().is_none() {
        resolver.error(Rule::StructField, decl.name.range, format!("`{}` needs at least one field", ty.name));
    }
    findings.absorb(resolver.findings);
    findings
}

pub(super) fn as_declared(db: &Database, ty: &StructTy, is_mixin: bool) -> Findings {
    let Some(mut resolver) = Resolver::quiet(db, ty.def).map(Resolver::reporting) else { return Findings::default() };
    let DeclKind::Struct(strukt) = &resolver.decl().kind else { return Findings::default() };
    let shape = shape(db, ty);
    resolver.bases(ty);
    resolver.check_constraints(&strukt.type_params);
    strukt
        .type_params
        .iter()
        .filter_map(|param| param.default)
        .for_each(|default| drop(resolver.resolve_value(default)));
    strukt.implements.iter().for_each(|&contract| resolver.check_implemented(contract));
    resolver.check_whole(ty, shape, is_mixin);

    let mut findings = resolver.findings;
    for (position, layer) in shape.layers.iter().enumerate() {
        let is_own = position + 1 == shape.layers.len();
        // A class that is not generic checks its own members, but an interface or a mixin waits for a use.
        let base = super::shape(db, &layer.ty);
        if !is_own
            && !base.is_incomplete
            && base.form == StructForm::Class
            && layer.ty.args.is_empty()
            && base.layers.len() == position + 1
        {
            continue;
        }
        if !is_own
            && base.form != StructForm::Class
            && !header(db, layer.ty.def).is_contract
            && layer.ty.args.is_empty()
        {
            findings.mentions.push(Mention::Struct(layer.ty.clone()));
        }
        for (index, member) in layer.members.iter().enumerate() {
            let Some(mut resolver) =
                Resolver::of_instance(db, &Instance::member(member.def, ty)).map(Resolver::reporting)
            else {
                continue;
            };
            resolver.check_member(ty, shape, position, index);
            if !is_own {
                resolver.findings.references.clear();
            }
            findings.absorb(resolver.findings);
        }
    }
    findings
}

impl Resolver<'_> {
    fn check_implemented(&mut self, contract: typeshade_syntax::ast::TypeId) {
        let range = self.item[contract].range;
        match &self.item[contract].kind {
            TypeKind::Name { name, .. } => drop(self.path_type(&[name_at(name, range)], Space::Type)),
            TypeKind::Path { segments, .. } => drop(self.path_type(segments, Space::Type)),
            _ => {}
        }
    }

    fn check_whole(&mut self, ty: &StructTy, shape: &Shape, is_mixin: bool) {
        let (db, range) = (self.db, self.decl().name.range);
        if shape.is_cyclic {
            // Of the declarations on the cycle, the one that points backwards reports it.
            if self.clone().bases(ty).first().is_none_or(|base| crate::db::source_order(db, base.def, ty.def).is_le()) {
                self.error(Rule::StructField, range, format!("`{}` extends itself", ty.name));
            }
            return;
        }
        let facts = struct_facts(db, ty);
        if facts.is_recursive {
            let points_back = field_slots(db, ty).iter().any(|slot| {
                slot.ty(db, ty).mentions(&|held| {
                    matches!(held, crate::Ty::Struct(held) if crate::db::source_order(db, held.def, ty.def).is_le() && struct_facts(db, held).is_recursive)
                })
            });
            if points_back {
                self.error(Rule::StructField, range, format!("`{}` holds itself, so it has no size", ty.name))
                    .help("a GPU has no heap; keep the objects in an array, and hold an index");
            }
        } else if facts.is_too_large() {
            self.error(Rule::Limit, range, format!("`{}` is too large", ty.name)).help(size_limits());
        }
        if shape.is_abstract || shape.is_incomplete || is_mixin || shape.form != StructForm::Class {
            return;
        }
        let inherited =
            shape.layers.split_last().map_or(&[][..], |(_, bases)| bases).iter().flat_map(|layer| &layer.members);
        let is_missing = |member: &&Member| {
            let nearest = shape.find(&member.name, member.is_static);
            member.is_abstract
                && matches!(member.kind, MemberKind::Function(_))
                && nearest.is_some_and(|(_, it)| it.def == member.def)
        };
        let missing: Vec<String> = inherited.filter(is_missing).map(|member| format!("`{}`", member.name)).collect();
        if !missing.is_empty() {
            self.error(
                Rule::ClassMember,
                range,
                format!("`{}` does not implement the abstract {}", ty.name, missing.join(", ")),
            )
            .help("implement it, or make the class `abstract`");
        }
    }

    /// Checks the member that this resolver is in.
    fn check_member(&mut self, ty: &StructTy, shape: &Shape, position: usize, index: usize) {
        let layer = &shape.layers[position];
        let (member, decl) = (&layer.members[index], self.decl());
        let written = match member.kind {
            MemberKind::Refused => return,
            MemberKind::Field { .. } if !member.is_static => self.field_annotation(),
            _ => None,
        };
        let has_body = decl.function().is_some_and(|function| self.item[function].body != FunctionBody::None);
        if decl.function().is_some() && !has_body {
            let reported = self.findings.diagnostics.len();
            self.signature();
            if !member.is_abstract {
                self.findings.diagnostics.truncate(reported);
            }
        }
        let class = &self.item[layer.ty.def.decl];
        let is_class = matches!(&class.kind, DeclKind::Struct(strukt) if strukt.form == StructForm::Class);
        let name = &member.name;
        let fault = if member.is_abstract
            && (has_body || matches!(member.kind, MemberKind::Field { has_initializer: true, .. }))
        {
            Some((Rule::ClassMember, format!("`{name}` is abstract, so it cannot have a body or an initializer")))
        } else if member.is_abstract && !class.modifiers.is_abstract {
            Some((Rule::ClassMember, format!("`{name}` is abstract, but its class is not")))
        } else if is_class && !member.is_abstract && decl.function().is_some() && !has_body {
            Some((Rule::FunctionShape, format!("`{name}` has no body")))
        } else {
            let above = shape.layers[..position].iter().flat_map(|layer| &layer.members);
            (layer.members[..index].iter().find_map(|earlier| clash(earlier, member)))
                .or_else(|| above.rev().find_map(|inherited| override_fault(inherited, member)))
        };
        if let Some((rule, message)) = fault {
            self.error(rule, decl.name.range, message);
        } else if let Some(written) = written.filter(|written| !written.is_error())
            && let Some(first) =
                field_slots(self.db, ty).iter().find(|slot| slot.name == *name && slot.def != member.def)
        {
            let first = settled_ty(self.db, &first.ty(self.db, ty));
            if first != written && !first.is_error() {
                self.error(
                    Rule::StructField,
                    decl.name.range,
                    format!("the field `{name}` is `{first}` in the base, so it cannot be `{written}`"),
                );
            }
        }
    }
}

const fn is_field(member: &Member) -> bool {
    matches!(member.kind, MemberKind::Field { .. })
}

/// `#x` is emitted as `x`, so the two cannot both be fields, nor both methods.
fn private_clash(other: &Member, member: &Member) -> Option<(Rule, String)> {
    let is_private = other.name.starts_with('#') || member.name.starts_with('#');
    let is_same = other.name.trim_start_matches('#') == member.name.trim_start_matches('#');
    let rule = if is_field(member) { Rule::StructField } else { Rule::ClassMember };
    (is_private && is_same && other.is_static == member.is_static && other.kind.describe() == member.kind.describe())
        .then(|| (rule, format!("`{}` and the earlier `{}` would have one name on the GPU", member.name, other.name)))
}

/// What is wrong with two members of one declaration.
fn clash(earlier: &Member, member: &Member) -> Option<(Rule, String)> {
    use MethodKind::{Getter, Setter};
    let name = &member.name;
    match (earlier.kind, member.kind) {
        (MemberKind::Refused, _) => None,
        (MemberKind::Function(Getter), MemberKind::Function(Setter))
        | (MemberKind::Function(Setter), MemberKind::Function(Getter)) => None,
        _ if earlier.name != *name => private_clash(earlier, member),
        (MemberKind::Function(_), MemberKind::Function(_)) if earlier.is_static != member.is_static => {
            Some((Rule::ClassMember, format!("`{name}` cannot be both a static and an instance function")))
        }
        _ if earlier.is_static != member.is_static => None,
        (MemberKind::Field { .. }, MemberKind::Field { .. }) => {
            Some((Rule::StructField, format!("the field `{name}` is declared twice")))
        }
        _ => Some((Rule::ClassMember, format!("`{name}` is declared twice"))),
    }
}

fn override_fault(inherited: &Member, member: &Member) -> Option<(Rule, String)> {
    if let Some(fault) = private_clash(inherited, member) {
        return Some(fault);
    }
    let is_override = inherited.name == member.name
        && inherited.is_static == member.is_static
        && inherited.kind != MemberKind::Refused;
    let (was, is) = (inherited.kind.describe(), member.kind.describe());
    let replaces_field_function = inherited.kind == MemberKind::Function(MethodKind::FieldFunction)
        && member.kind == MemberKind::Function(MethodKind::Method);
    let was = if replaces_field_function { "a field" } else { was };
    (is_override && was != is)
        .then(|| (Rule::ClassMember, format!("`{}` is {was} in the base, so it cannot be {is} here", member.name)))
}
