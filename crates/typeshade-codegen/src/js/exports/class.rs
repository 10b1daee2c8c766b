//! An exported class, as the runtime builds it: its layout, and a plain function for each member.

use serde_json::json;
use typeshade_ir::{Expr, ExprKind, HostMember, MemberRole};

use super::Exports;
use crate::js::Printer;
use crate::js::classes::{ClassFace, MemberFace, local_name};
use crate::js::data::{indented, list, literal, object};
use crate::js::text::quote;
use crate::plan::signature::Signature;

impl Exports<'_> {
    pub(super) fn class(&mut self, printer: &mut Printer<'_>, name: &str, face: &ClassFace<'_>) -> String {
        let mut parts = vec![format!("name: {}", quote(name)), format!("layout: {}", literal(&face.layout, 1))];
        parts.extend(face.base.map(|base| format!("base: {}", local_name(base.position, base.export))));
        let members = face.members.iter().filter_map(|(member, face)| self.member(printer, member, face));
        parts.push(format!("members: {}", list(members.map(|it| indented(&it, 2)).collect(), 1)));
        format!("$.hostClass({})", object(parts, 0))
    }

    /// `None` where only the classes below have the code.
    fn member(&mut self, printer: &mut Printer<'_>, member: &HostMember, face: &MemberFace<'_>) -> Option<String> {
        let role = match member.role {
            MemberRole::Constructor => "constructor",
            MemberRole::Method => "method",
            MemberRole::Getter => "get",
            MemberRole::Setter => "set",
            MemberRole::Field => "field",
        };
        let mut parts = vec![format!("name: {}", quote(&member.name)), format!("role: {}", quote(role))];
        parts.extend(member.is_static.then(|| "isStatic: true".to_owned()));
        match face {
            MemberFace::Never(reason) => parts.push(format!("refusal: {}", quote(reason))),
            MemberFace::Constant(id, layout) => {
                let value = Expr::new(ExprKind::Global(*id), printer.module[*id].ty.clone(), member.origin);
                parts.push(format!("value: () => {}", printer.constant(&value, layout, 1)));
            }
            MemberFace::Method { method, parameters, result } => {
                let id = method.id?;
                self.called.insert(id);
                let named = method.declared.iter().zip(parameters);
                let named: Vec<_> =
                    named.map(|((name, _), layout)| json!({ "name": name, "layout": layout })).collect();
                parts.push(format!("parameters: {}", literal(&named, 1)));
                parts.extend(self.defaults(printer, &method.params));
                match result {
                    _ if method.returns_this => parts.push("returnsThis: true".to_owned()),
                    Some(result) if member.role != MemberRole::Constructor => {
                        parts.push(format!("result: {}", literal(result, 1)));
                    }
                    _ => {}
                }
                let signature = Signature::of(printer.analysis, id);
                let has_this = signature.parameters.len() > parameters.len();
                parts.extend((has_this && signature.parameters[0].written).then(|| "changes: true".to_owned()));
                parts.push(format!("cpu($values) {}", indented(&printer.braced(|it| it.launch(id, &signature)), 1)));
            }
        }
        Some(object(parts, 0))
    }
}
