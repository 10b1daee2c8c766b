//! All the GLSL of a program, with a file for each shader.

use smol_str::SmolStr;
use typeshade_analysis::Analysis;
use typeshade_analysis::capabilities::Capabilities;
use typeshade_analysis::tiers;
use typeshade_ir::{BuiltinClass, ExportKind, FunctionId, Stage};

use super::Shader;
use crate::plan::{self, PlanOptions};
use crate::writer::Writer;
use crate::{Fp64Flavor, Mapping, Scope, mark};

#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// What follows the name of the source, such as `shade.frag`.
    pub ending: String,
    pub text: String,
    pub mappings: Vec<Mapping>,
}

impl File {
    fn new(ending: String, shader: Shader) -> Self {
        Self { ending, text: shader.source, mappings: shader.mappings }
    }

    /// Nothing may stand before `#version`.
    fn add_mark(&mut self) {
        let version = self.text.split_inclusive('\n').next().filter(|line| line.starts_with("#version"));
        let line = format!("// {}\n", mark::notice());
        self.text.insert_str(version.map_or(0, str::len), &line);
        self.mappings.iter_mut().for_each(|it| it.generated = it.generated.shifted(line.len() as u32));
    }
}

/// The shaders of each entry and kernel function of a program with no errors, or if it has neither, its exported
/// functions. A last file says why the others have no GLSL. There is always at least one.
pub fn files(analysis: &Analysis, scope: Scope, flavor: Fp64Flavor) -> Vec<File> {
    let module = &analysis.module;
    let mut roots: Vec<FunctionId> = match scope {
        Scope::Function(id) => vec![id],
        Scope::Whole => module.entries.iter().map(|it| it.function).chain(analysis.kernels.keys().copied()).collect(),
    };
    if roots.is_empty() {
        roots.extend(module.exports.iter().filter_map(|export| match export.kind {
            ExportKind::Function { id, .. } => Some(id),
            _ => None,
        }));
    }
    let (mut files, mut plain, mut missing) = (Vec::new(), Vec::new(), Writer::default());
    for id in roots {
        let name = &module[id].name;
        let outcome = match module.entry(id).map(|entry| entry.stage) {
            None if !module[id].is_kernel() => has_plain_form(analysis, id).map(|()| plain.push(id)),
            None | Some(Stage::Compute) => passes(analysis, name, id).map(|passes| files.extend(passes)),
            Some(stage) => tiers::webgl2_runtime(analysis, id).map_err(|lost| lost.reason).map(|()| {
                let ending = format!("{name}.{}", if stage == Stage::Vertex { "vert" } else { "frag" });
                files.push(File::new(ending, super::shader(module, id, flavor)));
            }),
        };
        if let Err(reason) = outcome {
            missing.comment(&format!("`{}` has no GLSL: {reason}", module[id].display_name));
        }
    }
    let missing = missing.finish().0;
    if !plain.is_empty() {
        let mut library = File::new("glsl".to_owned(), super::library(module, &plain, flavor));
        library.text += &missing;
        files.push(library);
    } else if !missing.is_empty() || files.is_empty() {
        let text = if missing.is_empty() { "// The module exports no function.\n".to_owned() } else { missing };
        files.push(File { ending: "glsl".to_owned(), text, mappings: Vec::new() });
    }
    if scope == Scope::Whole {
        files.iter_mut().for_each(File::add_mark);
    }
    files
}

fn has_plain_form(analysis: &Analysis, id: FunctionId) -> Result<(), String> {
    if analysis.effects[id].reaches(|special| special.is_class(BuiltinClass::Barrier)).is_some() {
        return Err("it reaches a barrier, which only the passes of a compute entry have".to_owned());
    }
    Capabilities::of_function(&analysis.module, &analysis.effects, id).no_glsl.map_or(Ok(()), |it| Err(it.reason))
}

/// The shaders that the runtime draws, numbered if there are several.
fn passes(analysis: &Analysis, name: &SmolStr, id: FunctionId) -> Result<Vec<File>, String> {
    let options = PlanOptions { has_webgl2: true, ..PlanOptions::default() };
    let mut plan = plan::compile_functions(analysis, [(name.clone(), id)], options)
        .webgl2
        .swap_remove(&id)
        .expect("it was asked for")?;
    let shaders: Vec<&mut Shader> = plan.passes.iter_mut().flat_map(|pass| pass.shaders_mut()).collect();
    let ending =
        |number: usize| if shaders.len() == 1 { format!("{name}.frag") } else { format!("{name}.{number}.frag") };
    Ok((1..).zip(&shaders).map(|(number, shader)| File::new(ending(number), Shader::clone(shader))).collect())
}
