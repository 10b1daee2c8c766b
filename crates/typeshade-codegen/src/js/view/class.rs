//! The declaration of an exported class.

use typeshade_diagnostics::Span;
use typeshade_ir::layout::Layout;
use typeshade_ir::{HostMember, MemberRole};

use super::function::parameters;
use super::types::{Direction, declared_name};
use super::{View, Viewer, comment};
use crate::js::classes::{ClassFace, MemberFace};
use crate::js::text::property;

impl Viewer<'_> {
    /// What follows its name. It leaves out what its exported base declares.
    pub(super) fn class(&mut self, face: &ClassFace<'_>) -> View {
        let base = face.base.map(|base| base.class);
        let extends = face.base.map(|base| format!(" extends {}", declared_name(base.position, base.export)));
        let mut view = View::from(extends.unwrap_or_default()).then(" {\n");
        let Layout::Struct { fields: layouts, .. } = &face.layout else { return view.then("}") };
        let inherited = base.map_or(0, |base| base.fields.len());
        for (field, layout) in face.class.fields.iter().zip(layouts).skip(inherited) {
            let name = if field.name.starts_with('#') { field.name.to_string() } else { property(&field.name) };
            let declared = View::name(&name, Some(field.origin));
            let line = match (field.is_public, field.is_readonly) {
                _ if field.name.starts_with('#') => declared,
                (false, _) => View::from("private ").then(declared),
                (true, is_readonly) => {
                    let ty = self.types.of(&layout.layout, Direction::Out);
                    View::from(if is_readonly { "readonly " } else { "" }).then(declared).then(format!(": {ty}"))
                }
            };
            view.push(self.line(field.origin, None, line));
        }
        let is_declared_above = |member: &HostMember| {
            let is_own = member.is_static || member.role == MemberRole::Constructor;
            !is_own && base.is_some_and(|base| base.members.iter().any(|it| it.origin == member.origin))
        };
        for (member, face) in face.members.iter().filter(|(member, _)| !is_declared_above(member)) {
            let reason = if let MemberFace::Never(reason) = face { Some(reason.as_str()) } else { None };
            let line = self.member(member, face);
            view.push(self.line(member.origin, reason, line));
        }
        view.then("}")
    }

    fn line(&self, name: Span, refusal: Option<&str>, declaration: View) -> View {
        let mut notes = self.notes(name);
        notes.extend(refusal.map(|reason| format!("A host cannot use it: {reason}.")));
        let above: String = comment(&notes).lines().map(|line| format!("  {line}\n")).collect();
        View::from(above).then("  ").then(declaration).then(";\n")
    }

    fn member(&mut self, member: &HostMember, face: &MemberFace<'_>) -> View {
        let modifier = [(member.is_static, "static "), (member.is_abstract, "abstract ")].into_iter().find(|it| it.0);
        let head = |keyword: &str| {
            let name = View::name(&property(&member.name), Some(member.origin));
            View::from(modifier.map_or("", |it| it.1)).then(keyword).then(name)
        };
        let (list, result) = match face {
            MemberFace::Constant(_, layout) => {
                return head("readonly ").then(format!(": {}", self.types.of(layout, Direction::Frozen)));
            }
            MemberFace::Never(_) => match member.role {
                MemberRole::Method | MemberRole::Field => return head("readonly ").then(": never"),
                MemberRole::Getter => (View::default(), "never".to_owned()),
                MemberRole::Constructor | MemberRole::Setter => ("unusable: never".into(), String::new()),
            },
            MemberFace::Method { method, parameters: layouts, result } => {
                let named = method.declared.iter().zip(layouts);
                let named = named.map(|((name, _), layout)| (name.as_str(), self.types.of(layout, Direction::In)));
                let list = View::joined(parameters(named.collect(), &method.params, true), ", ");
                let result = match result {
                    _ if method.returns_this => "this".to_owned(),
                    Some(layout) => self.types.of(layout, Direction::Out),
                    None => "void".to_owned(),
                };
                (list, result)
            }
        };
        let list = View::from("(").then(list).then(")");
        match member.role {
            MemberRole::Constructor => View::name("constructor", Some(member.origin)).then(list),
            MemberRole::Method => head("").then(list).then(format!(": {result}")),
            MemberRole::Getter => head("get ").then(list).then(format!(": {result}")),
            MemberRole::Setter => head("set ").then(list),
            MemberRole::Field => head("readonly ").then(": ").then(list).then(format!(" => {result}")),
        }
    }
}
