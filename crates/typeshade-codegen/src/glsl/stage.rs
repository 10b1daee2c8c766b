//! The `main` of an entry, which is a plain function in GLSL: it hands over the inputs and the outputs.

use typeshade_ir::{Entry, IoBinding, Stage, StageIo, Type};

use super::Printer;

/// Each value of `io`, a parameter or a result of type `ty`, with its type.
fn values<'a>(io: &'a StageIo, ty: &'a Type) -> Vec<(&'a IoBinding, &'a Type)> {
    match (io, ty) {
        (StageIo::Value(binding), _) => vec![(binding, ty)],
        (StageIo::Struct(bindings), Type::Struct(strukt)) => {
            bindings.iter().zip(strukt.fields.iter().map(|field| &field.ty)).collect()
        }
        (StageIo::Struct(_), _) => unreachable!("only a struct has fields"),
    }
}

impl Printer<'_> {
    /// A call of the entry, in which `input` gives the text of each value.
    pub fn call_entry(
        &mut self,
        entry: &Entry,
        mut input: impl FnMut(&mut Self, &IoBinding, &Type) -> String,
    ) -> String {
        let function = &self.module[entry.function];
        let mut args = Vec::new();
        for (io, ty) in entry.inputs.iter().zip(function.params.iter().map(|param| &function[param.local].ty)) {
            let parts: Vec<String> = values(io, ty).into_iter().map(|(it, ty)| input(self, it, ty)).collect();
            args.push(match io {
                StageIo::Struct(_) if parts.is_empty() => self.zero(ty),
                StageIo::Struct(_) => format!("{}({})", self.ty(ty), parts.join(", ")),
                StageIo::Value(_) => parts.concat(),
            });
        }
        format!("{}({})", self.function_name(entry.function), args.join(", "))
    }

    pub(super) fn render_main(&mut self, entry: &Entry) {
        let result = &self.module[entry.function].result;
        let call = self.call_entry(entry, |printer, binding, ty| printer.interface(entry.stage, "in", binding, ty));
        let mut lines = Vec::new();
        match &entry.output {
            None => lines.push(format!("{call};")),
            Some(StageIo::Value(binding)) => {
                lines.push(format!("{} = {call};", self.interface(entry.stage, "out", binding, result)));
            }
            Some(io) => {
                let Type::Struct(strukt) = result else { unreachable!("only a struct has fields") };
                lines.push(format!("{} ts_result = {call};", self.ty(result)));
                for ((binding, ty), field) in values(io, result).into_iter().zip(self.names.fields(strukt).to_vec()) {
                    lines.push(format!("{} = ts_result.{field};", self.interface(entry.stage, "out", binding, ty)));
                }
            }
        }
        if entry.stage == Stage::Vertex {
            lines.push("gl_PointSize = 1.0;".to_owned());
            lines.push("// WebGPU clips z at 0, and WebGL at -w.".to_owned());
            lines.push("gl_Position.z = 2.0 * gl_Position.z - gl_Position.w;".to_owned());
        }
        self.out.gap();
        self.open_main();
        self.verbatim(&lines.join("\n"));
        self.out.close();
    }

    /// Declares a value that goes `in` or `out`, and gives its name. The two stages meet by the names of locations.
    fn interface(&mut self, stage: Stage, direction: &str, binding: &IoBinding, ty: &Type) -> String {
        let (location, interpolation) = match *binding {
            IoBinding::Location { location, interpolation, .. } => (location, interpolation),
            IoBinding::Builtin { name, is_invariant } => {
                if is_invariant && direction == "out" {
                    self.out.line("invariant gl_Position;");
                }
                return builtin_value(name, stage).to_owned();
            }
        };
        let (qualifier, role) = match (stage, direction, interpolation) {
            (Stage::Vertex, "in", _) => (format!("layout(location = {location}) "), "attribute"),
            (Stage::Fragment, "out", _) => (format!("layout(location = {location}) "), "target"),
            (.., Some(("flat", _))) => ("flat ".to_owned(), "varying"),
            (.., Some((_, Some("centroid")))) => ("centroid ".to_owned(), "varying"),
            _ => (String::new(), "varying"),
        };
        let (ty, name) = (self.ty(ty), format!("ts_{role}{location}"));
        self.out.line(format_args!("{qualifier}{direction} {ty} {name};"));
        name
    }
}

fn builtin_value(name: &str, stage: Stage) -> &'static str {
    match name {
        "position" if stage == Stage::Vertex => "gl_Position",
        "position" => "ts_position()",
        "vertex_index" => "uint(gl_VertexID)",
        "instance_index" => "uint(gl_InstanceID)",
        "front_facing" => "gl_FrontFacing",
        "frag_depth" => "gl_FragDepth",
        "subgroup_size" => "1u",
        "subgroup_invocation_id" => "0u",
        _ => unreachable!("`{name}` has no GLSL form"),
    }
}
