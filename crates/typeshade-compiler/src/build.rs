//! Generated code for each target.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::Serialize;
use typeshade_analysis::Analysis;
use typeshade_codegen::legalize::console::Recording;
use typeshade_codegen::plan::{self, OneModule, PlanOptions};
use typeshade_codegen::reflect::{Reflection, reflect};
use typeshade_codegen::{
    Comment, ConsoleCall, Fp64Flavor, InternalError, Options, Scope, glsl, js, mark, naga_targets,
};
use typeshade_diagnostics::{FileId, Location, Rule, Span, TextRange};
use typeshade_ir::plan::Plan;
use typeshade_ir::{FunctionId, FunctionKind};

use crate::{Finding, Snapshot, SourceMap, source};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Target {
    #[default]
    Wgsl,
    Glsl,
    Reflect,
    Js,
    Spirv,
    Msl,
    Hlsl,
}

impl Target {
    pub const ALL: [Self; 7] = [Self::Wgsl, Self::Glsl, Self::Reflect, Self::Js, Self::Spirv, Self::Msl, Self::Hlsl];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Wgsl => "wgsl",
            Self::Glsl => "glsl",
            Self::Reflect => "reflect",
            Self::Js => "js",
            Self::Spirv => "spirv",
            Self::Msl => "msl",
            Self::Hlsl => "hlsl",
        }
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL
            .into_iter()
            .find(|target| target.name() == name)
            .ok_or_else(|| format!("unknown target `{name}`; the targets are {}", Self::ALL.map(Self::name).join(", ")))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BuildOptions {
    pub target: Target,
    pub fp64_flavor: Fp64Flavor,
    /// For [`Target::Js`]: whether `console` calls also print from WebGPU.
    pub records_console: bool,
}

/// One generated file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    /// Relative to the output folder.
    pub path: PathBuf,
    pub contents: Contents,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Contents {
    Text(String),
    Binary(Vec<u8>),
}

impl Contents {
    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Binary(bytes) => bytes,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BuildError {
    /// Errors of the program, or a failure of the compiler on it.
    Errors(Vec<Finding>),
    /// The request cannot be met, whatever the program.
    Refused(String),
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Errors(errors) => f.write_str(errors.first().map_or("the program has errors", |it| &it.message)),
            Self::Refused(reason) => f.write_str(reason),
        }
    }
}

impl std::error::Error for BuildError {}

/// What [`Snapshot::build_all`] made. A root with errors gives no output, and does not hold back the others.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Built {
    pub outputs: Vec<Output>,
    pub errors: Vec<Finding>,
    /// One for each output of [`Target::Js`].
    pub source_maps: Vec<SourceMap>,
}

/// Text to show beside the source.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GeneratedCode {
    pub text: String,
    /// In the order of their starts. A function's range holds those of its statements.
    pub mappings: Vec<Mapping>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mapping {
    pub generated: TextRange,
    pub source: Location,
}

impl Snapshot {
    /// The files that the program of `root` becomes, named after it. naga checks the WGSL behind every target.
    pub fn build(&self, root: FileId, options: &BuildOptions) -> Result<Vec<Output>, BuildError> {
        self.build_mapped(root, options).map(|(outputs, _)| outputs)
    }

    fn build_mapped(
        &self,
        root: FileId,
        options: &BuildOptions,
    ) -> Result<(Vec<Output>, Option<SourceMap>), BuildError> {
        let stem = source::stem(self.path(root));
        self.generate(root, |snapshot, analysis| {
            let mut map = None;
            let whole = wgsl(analysis, Scope::Whole, options);
            let file = |ending: &str, contents| vec![Output { path: format!("{stem}.{ending}").into(), contents }];
            let validate = || naga_targets::validate(&whole.shader);
            let outputs = match options.target {
                Target::Wgsl => validate().map(|_| file("wgsl", Contents::Text(whole.shader.text.clone()))),
                Target::Reflect => {
                    validate().map(|_| file("json", Contents::Text(describe(analysis, &whole, None, options))))
                }
                Target::Spirv => naga_targets::spirv(&whole.shader).map(|bytes| file("spv", Contents::Binary(bytes))),
                Target::Msl => naga_targets::msl(&whole.shader).map(|it| file("metal", Contents::Text(it.text))),
                Target::Hlsl => naga_targets::hlsl(&whole.shader).map(|it| file("hlsl", Contents::Text(it.text))),
                Target::Js => validate().map(|_| {
                    let (analysis, name) = (snapshot.host_analysis(root), source::name(snapshot.path(root)));
                    let script = js::module(analysis, &name, options.records_console);
                    map = Some(SourceMap::new(snapshot, format!("{stem}.js").into(), &script));
                    file("js", Contents::Text(script.text))
                }),
                Target::Glsl => validate().map(|_| {
                    let files = glsl::files(analysis, Scope::Whole, options.fp64_flavor).into_iter();
                    files.flat_map(|it| file(&it.ending, Contents::Text(it.text))).collect()
                }),
            };
            Ok((outputs.map_err(|error| snapshot.invalid_output(root, &error))?, map))
        })
    }

    /// A warning for each `console` call that [`BuildOptions::records_console`] cannot record.
    pub fn unrecorded_calls(&self, root: FileId) -> Vec<Finding> {
        let warnings = self.generate(root, |snapshot, analysis| {
            let warn = |call: &ConsoleCall| {
                let message = format!("the GPU cannot record this call: {}", call.obstacle?);
                Some(Finding::new(Rule::ConsoleNotRecorded, snapshot.locate(call.origin), message))
            };
            Ok(Recording::of(&analysis.module).calls.iter().filter_map(warn).collect::<Vec<_>>())
        });
        let mut warnings = self.in_order(warnings.unwrap_or_default());
        warnings.retain_mut(|finding| crate::policy::admit(self, finding));
        warnings
    }

    /// Builds in parallel. The outputs are laid out as the roots are, below the folder that holds them all.
    pub fn build_all(&self, roots: &[FileId], options: &BuildOptions) -> Result<Built, BuildError> {
        self.build_below(common_folder(roots.iter().map(|&root| self.path(root))), roots, options)
    }

    /// As [`Self::build_all`], for some files of a larger build, whose [`common_folder`] is `base`.
    pub fn build_below(&self, base: &Path, roots: &[FileId], options: &BuildOptions) -> Result<Built, BuildError> {
        let mut built = Built::default();
        let mut sources = rustc_hash::FxHashMap::default();
        for (&root, outcome) in
            roots.iter().zip(self.map(roots, |snapshot, &root| snapshot.build_mapped(root, options)))
        {
            let (outputs, mut map) = match outcome {
                Ok(outputs) => outputs,
                Err(BuildError::Errors(errors)) => {
                    built.errors.extend(errors);
                    continue;
                }
                Err(refusal) => return Err(refusal),
            };
            let inner = folder_of(self.path(root)).components().skip(base.components().count());
            let inner: PathBuf = inner.filter(|part| matches!(part, std::path::Component::Normal(_))).collect();
            map.iter_mut().for_each(|map| map.output = inner.join(&map.output));
            built.source_maps.extend(map);
            for Output { path, contents } in outputs {
                let path = inner.join(path);
                if let Some(other) = sources.insert(path.clone(), root).filter(|&other| other != root) {
                    let (first, second, path) = (self.path(other).display(), self.path(root).display(), path.display());
                    return Err(BuildError::Refused(format!("`{first}` and `{second}` would both become `{path}`")));
                }
                built.outputs.push(Output { path, contents });
            }
        }
        built.errors = self.in_order(built.errors);
        Ok(built)
    }

    /// The text of [`Self::build`] with its mappings, or with an `offset`, that of the function there alone.
    /// `None` when no generated function is at the offset. It is quicker than a build: naga does not check it.
    pub fn generated_code(
        &self,
        root: FileId,
        offset: Option<u32>,
        options: &BuildOptions,
    ) -> Result<Option<GeneratedCode>, BuildError> {
        self.generate(root, |snapshot, analysis| {
            let function = offset.and_then(|offset| snapshot.function_at(analysis, root, offset));
            if offset.is_some() && function.is_none() {
                return Ok(None);
            }
            generated_code(analysis, function, options, &|span| Some(snapshot.locate(span))).map(Some)
        })
    }

    /// The function of `analysis` whose declaration holds `offset`: for a closure, the function around it, and for a
    /// generic function, its first instance.
    pub fn function_at(&self, analysis: &Analysis, file: FileId, offset: u32) -> Option<FunctionId> {
        let in_file = analysis.module.functions.iter().filter(|(_, function)| function.extent.anchor.file == file);
        let ranges =
            in_file.filter(|(_, it)| !it.extent.is_generated()).map(|(&id, it)| (id, it, self.locate(it.extent)));
        let around = ranges.filter(|(_, _, at)| at.range.touches(offset));
        let rank = |kind: FunctionKind, at: Location| (std::cmp::Reverse(at.range.len()), kind == FunctionKind::Plain);
        around.min_by_key(|(_, function, at)| rank(function.kind, *at)).map(|(id, ..)| id)
    }

    pub(crate) fn generate<R: Send>(
        &self,
        root: FileId,
        work: impl FnOnce(&Self, &Analysis) -> Result<R, BuildError> + Send,
    ) -> Result<R, BuildError> {
        let analysis = self.clean_analysis(root).map_err(BuildError::Errors)?;
        crate::check::contained(root, || work(self, &analysis)).map_err(|it| BuildError::Errors(vec![*it]))?
    }

    fn invalid_output(&self, root: FileId, error: &InternalError) -> BuildError {
        let start = Location { file: root, range: TextRange::default() };
        let at = error.origin.filter(|span| !span.is_generated()).map_or(start, |span| self.locate(span));
        let cause = format!("naga refuses the generated code\n{}", error.details.trim_end());
        BuildError::Errors(vec![source::internal_error(at, &cause)])
    }
}

/// The deepest folder that holds all of `files`.
pub fn common_folder<'a>(files: impl IntoIterator<Item = &'a Path>) -> &'a Path {
    let shared = |base: &'a Path, folder: &'a Path| {
        base.ancestors().find(|above| folder.starts_with(above)).unwrap_or(Path::new(""))
    };
    files.into_iter().map(folder_of).reduce(shared).unwrap_or(Path::new(""))
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// As [`Snapshot::generated_code`], from the analysis of a program with no errors, which may be an earlier one.
/// `locate` says where its spans are now. Call it on a big stack.
pub fn generated_code(
    analysis: &Analysis,
    function: Option<FunctionId>,
    options: &BuildOptions,
    locate: &dyn Fn(Span) -> Option<Location>,
) -> Result<GeneratedCode, BuildError> {
    let scope = function.map_or(Scope::Whole, Scope::Function);
    let mut shown = GeneratedCode::default();
    let mut append = |text: &str, mappings: &[typeshade_codegen::Mapping]| {
        shown.text += if shown.text.is_empty() { "" } else { "\n" };
        let start = shown.text.len() as u32;
        shown.mappings.extend(
            (mappings.iter().filter(|it| !it.source.is_generated()))
                .filter_map(|it| Some(Mapping { generated: it.generated.shifted(start), source: locate(it.source)? })),
        );
        shown.text += text;
    };
    match options.target {
        Target::Wgsl => {
            let shader = wgsl(analysis, scope, options).shader;
            append(&shader.text, &shader.mappings);
            Ok(shown)
        }
        Target::Glsl => {
            glsl::files(analysis, scope, options.fp64_flavor)
                .iter()
                .for_each(|file| append(&file.text, &file.mappings));
            Ok(shown)
        }
        Target::Reflect => {
            let code = wgsl(analysis, scope, options);
            Ok(GeneratedCode { text: describe(analysis, &code, function, options), mappings: Vec::new() })
        }
        other => Err(BuildError::Refused(format!("the `{}` target can be built, but not shown", other.name()))),
    }
}

fn wgsl(analysis: &Analysis, scope: Scope, options: &BuildOptions) -> OneModule {
    let comments = (scope == Scope::Whole).then(|| Comment { above: None, text: mark::notice() }).into_iter().collect();
    let is_for_browsers = options.target == Target::Wgsl;
    plan::wgsl(
        analysis,
        &Options { scope, comments, fp64_flavor: options.fp64_flavor, is_for_browsers, ..Options::default() },
    )
}

/// The JSON of the `reflect` target.
fn describe(analysis: &Analysis, code: &OneModule, only: Option<FunctionId>, options: &BuildOptions) -> String {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Description {
        generated_by: &'static str,
        #[serde(flatten)]
        reflection: Reflection,
        plans: Vec<Plan>,
    }
    let mut plans = plan::plans(analysis, PlanOptions { fp64_flavor: options.fp64_flavor, ..PlanOptions::default() });
    if let Some(function) = only {
        let name = typeshade_analysis::tiers::verdicts_of(analysis, function).map(|verdicts| verdicts.name);
        plans.retain(|plan| Some(&plan.name) == name.as_ref());
    }
    let mut reflection = reflect(&code.module, &code.shader);
    // One function alone is in no MSL or HLSL that can be built.
    if only.is_none() {
        reflection.add_translations(&code.shader);
    }
    let description = Description { generated_by: mark::GENERATOR, reflection, plans };
    serde_json::to_string_pretty(&description).expect("every key of a description is a string") + "\n"
}
