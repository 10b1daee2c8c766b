//! The host view: declarations that tell `tsc` and editors what the generated module exports.

mod class;
mod function;
mod mapped;
mod types;

use typeshade_analysis::Analysis;
use typeshade_analysis::tiers::Tier;
use typeshade_diagnostics::Span;
use typeshade_ir::{Export, ExportKind};

pub use self::mapped::View;
use self::types::{Direction, Types, declared_name};
use super::classes::Classes;
use super::face::{Face, Form, faces, manifest_entries};
use super::text::property;
use crate::mark::notice_from;
use crate::writer::Writer;

/// What the source says of the declaration whose name is at a span, and the IR does not keep.
pub trait Declarations {
    fn documentation(&self, name: Span) -> Option<String>;
    /// The name of a field, which may be inherited, or of an enum's member.
    fn member(&self, owner: Span, member: &str) -> Option<Span>;
}

/// The view of a program with no errors. `source` is the name of its root file.
pub fn view(analysis: &Analysis, source: &str, declarations: &dyn Declarations) -> View {
    let faces = faces(analysis);
    let types = Types::new(&faces, Classes::of(&analysis.module), declarations);
    let mut viewer = Viewer { analysis, declarations, view: View::default(), types };
    for (position, (export, face)) in faces.iter().enumerate() {
        viewer.export(position, export, face);
    }
    if !manifest_entries(&faces).is_empty() {
        viewer.view.push("\n/** Every entry, for `runtime.load`. */\ndeclare const $manifest: $.Manifest;\nexport default $manifest;\n");
    }
    let mut head = Writer::default();
    head.comment(&notice_from(source));
    let inner = viewer.types.inner_interfaces();
    if viewer.view.text.contains("$.") {
        head.line(r#"import type * as $ from "typeshade/runtime";"#);
    }
    View::from(head.finish().0).then(viewer.view).then(inner).then("\nexport {};\n")
}

struct Viewer<'a> {
    analysis: &'a Analysis,
    declarations: &'a dyn Declarations,
    view: View,
    types: Types<'a>,
}

impl Viewer<'_> {
    /// The author's comment on what has its name there.
    fn notes(&self, name: Span) -> Vec<String> {
        (!name.is_generated()).then(|| self.declarations.documentation(name)).flatten().into_iter().collect()
    }

    fn export(&mut self, position: usize, export: &Export, face: &Face<'_>) {
        let mut notes = self.notes(export.origin);
        let constant = |ty: String| vec![("declare const", format!(": {ty};").into())];
        let declarations: Vec<(&str, View)> = match face {
            Face::Function(callable) if callable.form == Form::Stage => {
                vec![("declare const", View::from(": ").then(self.stage(callable)).then(";"))]
            }
            Face::Function(callable) => {
                let lost = callable.verdicts.lost(Tier::WebGpu).filter(|_| callable.form == Form::Kernel);
                notes.extend(lost.map(|lost| format!("It stays on the CPU: {}.", lost.reason)));
                self.overloads(callable).into_iter().map(|it| ("declare function", it.then(";"))).collect()
            }
            Face::Constant(_, layout) => constant(self.types.of(layout, Direction::Frozen)),
            Face::Class(face) if face.class.is_abstract => vec![("declare abstract class", self.class(face))],
            Face::Class(face) => vec![("declare class", self.class(face))],
            Face::Alias(class) => {
                let (first, second) = (declared_name(class.position, class.export), property(&export.name));
                return self.view.push(format!("\nexport {{ {first} as {second} }};\n"));
            }
            Face::Uniform(class) => constant(format!("$.Uniform<{}>", declared_name(class.position, class.export))),
            Face::Buffer(class, _) => constant(format!("$.Buffer<{}>", declared_name(class.position, class.export))),
            Face::Enum(members) => {
                let members = members.iter().map(|(name, value)| (name.as_str(), format!(" = {value},")));
                vec![("declare enum", self.types.members(export.origin, members))]
            }
            Face::Type(layout) => vec![self.types.declaration(layout)],
            Face::Never(reason) => {
                notes.push(format!("A host cannot use it: {reason}."));
                let may_be_type = !matches!(
                    export.kind,
                    ExportKind::Function { .. }
                        | ExportKind::Constant { .. }
                        | ExportKind::Opaque { is_function: true, .. }
                );
                let as_type = may_be_type.then(|| ("type", " = never;".into()));
                [("declare const", ": never;".into())].into_iter().chain(as_type).collect()
            }
        };
        let name = declared_name(position, export);
        let is_direct = name == export.name;
        let declared = |name: &str| View::name(name, Some(export.origin));
        self.view.push("\n");
        for (keywords, rest) in declarations {
            self.view.push(format!("{}{}{keywords} ", comment(&notes), if is_direct { "export " } else { "" }));
            self.view.push(declared(&name).then(rest).then("\n"));
        }
        if !is_direct {
            let only_type = if matches!(face, Face::Type(_)) { "type " } else { "" };
            self.view.push(format!("export {only_type}{{ {name} as "));
            self.view.push(declared(&property(&export.name)).then(" };\n"));
        }
    }
}

fn comment(paragraphs: &[String]) -> String {
    let text = paragraphs.join("\n\n").replace("*/", r"*\/");
    match text.lines().count() {
        0 => String::new(),
        1 => format!("/** {} */\n", text.trim()),
        _ => format!(
            "/**\n{} */\n",
            text.lines().map(|line| format!(" * {line}").trim_end().to_owned() + "\n").collect::<String>()
        ),
    }
}
