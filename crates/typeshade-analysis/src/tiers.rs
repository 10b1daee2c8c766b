//! Where each exported function and entry can run, by what it does. The verdicts that users see are
//! `typeshade_codegen::verdicts`, which also know how large its shaders are.

mod entries;
mod kernels;
mod plain;

use smol_str::SmolStr;
use typeshade_diagnostics::{Diagnostic, Span};
use typeshade_ir::{BuiltinClass, Export, ExportKind, Function, FunctionId, Module, Stage};

pub use self::entries::{has_one_colour, is_full_screen};
pub use self::plain::{has_host_value, runs_on_host};
use crate::analysis::Analysis;
use crate::capabilities::{Capabilities, Capability};
use crate::effects::{Effects, FunctionEffects, Special};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tier {
    WebGpu,
    WebGl2,
    Cpu,
}

impl Tier {
    /// In the order in which a call tries them.
    pub const ALL: [Self; 3] = [Self::WebGpu, Self::WebGl2, Self::Cpu];

    /// The name in flags and in JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::WebGpu => "webgpu",
            Self::WebGl2 => "webgl2",
            Self::Cpu => "cpu",
        }
    }

    /// The name in prose.
    pub const fn title(self) -> &'static str {
        match self {
            Self::WebGpu => "WebGPU",
            Self::WebGl2 => "WebGL2",
            Self::Cpu => "CPU",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Function,
    Kernel,
    Compute,
    Vertex,
    Fragment,
}

impl Kind {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Kernel => "kernel",
            Self::Compute => "compute",
            Self::Vertex => "vertex",
            Self::Fragment => "fragment",
        }
    }
}

/// Why a function cannot run on a tier.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lost {
    /// A clause that stands alone, such as "the loop reduces `total`, and WebGL2 has no workgroup memory".
    pub reason: String,
    pub at: Span,
}

/// The three verdicts of one function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdicts {
    /// `None` for an export that has no code of its own, such as a generic function.
    pub function: Option<FunctionId>,
    /// The exported name.
    pub name: SmolStr,
    /// The name in the declaration.
    pub origin: Span,
    pub kind: Kind,
    lost: [Option<Lost>; 3],
}

impl Verdicts {
    /// `None` when the function runs on `tier`.
    pub fn lost(&self, tier: Tier) -> Option<&Lost> {
        self.lost[tier as usize].as_ref()
    }

    pub fn runs(&self, tier: Tier) -> bool {
        self.lost(tier).is_none()
    }

    /// Loses `tier` if `check` fails. The first reason stays.
    pub fn require(&mut self, tier: Tier, check: Result<(), Lost>) {
        if self.runs(tier) {
            self.lost[tier as usize] = check.err();
        }
    }
}

/// The verdicts of every exported function and entry. A function with an error loses every tier.
pub fn verdicts(analysis: &Analysis) -> Vec<Verdicts> {
    let (module, judge) = (&analysis.module, Judge::new(analysis));
    let mut all: Vec<Verdicts> = module.exports.iter().filter_map(|export| judge.export(export)).collect();
    for entry in &module.entries {
        if all.iter().all(|it| it.function != Some(entry.function)) {
            all.push(judge.function(entry.function, None));
        }
    }
    all
}

/// The verdicts of one function, or `None` when it is neither exported nor an entry.
pub fn verdicts_of(analysis: &Analysis, function: FunctionId) -> Option<Verdicts> {
    let module = &analysis.module;
    let export = module.exports.iter().find(|it| matches!(it.kind, ExportKind::Function { id, .. } if id == function));
    (export.is_some() || module.entry(function).is_some()).then(|| Judge::new(analysis).function(function, export))
}

/// Whether the dialect promises that a kernel function runs on WebGL2.
pub fn webgl2_by_dialect(analysis: &Analysis, function: FunctionId) -> Result<(), Lost> {
    kernels::webgl2_by_dialect(analysis, function, &analysis.kernels[&function])
}

/// Whether typeshade's own runtime runs a function on WebGL2, which is more than the dialect promises.
pub fn webgl2_runtime(analysis: &Analysis, function: FunctionId) -> Result<(), Lost> {
    match analysis.kernels.get(&function) {
        Some(kernel) => kernels::webgl2_runtime(analysis, function, kernel),
        None => {
            let [_, webgl2, _] = Judge::new(analysis).function(function, None).lost;
            webgl2.map_or(Ok(()), Err)
        }
    }
}

/// `Ok` when the function runs on the tier.
type Check = Result<(), Lost>;

fn lost(at: Span, reason: impl Into<String>) -> Check {
    Err(Lost { reason: reason.into(), at })
}

struct Judge<'a> {
    analysis: &'a Analysis,
    /// `None` when nothing in the module has an error.
    errors: Option<Vec<Span>>,
}

impl<'a> Judge<'a> {
    fn new(analysis: &'a Analysis) -> Self {
        Self { analysis, errors: errors(&analysis.module, &analysis.diagnostics) }
    }

    fn export(&self, export: &Export) -> Option<Verdicts> {
        match export.kind {
            ExportKind::Function { id, .. } => Some(self.function(id, Some(export))),
            ExportKind::Opaque { reason, is_function: true } => {
                let (name, origin) = (export.name.clone(), export.origin);
                let lost = everywhere(lost(origin, format!("a host cannot call it: {reason}"))).map(Result::err);
                Some(Verdicts { function: None, name, origin, kind: Kind::Function, lost })
            }
            _ => None,
        }
    }

    fn function(&self, id: FunctionId, export: Option<&Export>) -> Verdicts {
        let Analysis { module, effects, kernels, .. } = self.analysis;
        let (function, entry) = (&module[id], module.entry(id));
        let kind = match entry.map(|entry| entry.stage) {
            Some(Stage::Compute) => Kind::Compute,
            Some(Stage::Vertex) => Kind::Vertex,
            Some(Stage::Fragment) => Kind::Fragment,
            None if function.is_kernel() => Kind::Kernel,
            None => Kind::Function,
        };
        let has_error = |at: Span, subject: &str| everywhere(lost(at, format!("{subject} has an error")));
        let broken = self.errors.as_ref().and_then(|errors| broken_part(module, effects, errors, id));
        let checks = match (broken, entry, kernels.get(&id)) {
            (Some(part), ..) if std::ptr::eq(part, function) => has_error(function.origin, "it"),
            (Some(part), ..) => has_error(part.origin, &format!("it calls `{}`, which", part.display_name)),
            (_, Some(entry), _) => entries::checks(self.analysis, entry),
            (.., Some(kernel)) => kernels::checks(self.analysis, id, kernel),
            _ if kind == Kind::Function => plain::checks(self.analysis, id, export),
            _ => has_error(function.origin, "it"),
        };
        let name = export.map_or(&function.display_name, |export| &export.name).clone();
        Verdicts { function: Some(id), name, origin: function.origin, kind, lost: checks.map(Result::err) }
    }
}

fn everywhere(check: Check) -> [Check; 3] {
    [check.clone(), check.clone(), check]
}

/// A host's CPU tier runs one invocation at a time, and has no neighbours to ask.
fn needs_no_gpu_builtin(effects: &FunctionEffects) -> Check {
    for (special, site) in &effects.specials {
        let Special::Builtin(builtin) = special else { continue };
        let why = match builtin.class() {
            BuiltinClass::Barrier => "and the CPU runs one invocation to its end before the next",
            BuiltinClass::Derivative | BuiltinClass::Subgroup => "which only a GPU computes",
            _ => continue,
        };
        return lost(site.via, format!("it reaches `{}`, {why}", builtin.name()));
    }
    Ok(())
}

/// What the WebGL2 forms of loops and of compute entries lack.
fn computes_on_webgl2(capabilities: &Capabilities) -> Check {
    for &(capability, at) in &capabilities.used {
        let what = match capability {
            Capability::F16 => "`f16`",
            Capability::StorageTexture => "storage textures",
            Capability::Texture1d => "1D textures",
            Capability::TextureCubeArray => "arrays of cube textures",
            Capability::MsaaTextureLoad => "multisampled textures",
            Capability::TextureGather => "texture gather",
            _ => continue,
        };
        return lost(at, format!("WebGL2 has no {what}"));
    }
    capabilities.too_nested.as_ref().map_or(Ok(()), |it| lost(it.at, &it.reason))
}

/// Where the errors among `diagnostics` are. `None` when neither they nor the checker found any.
fn errors(module: &Module, diagnostics: &[Diagnostic]) -> Option<Vec<Span>> {
    let errors: Vec<Span> = diagnostics.iter().filter(|it| it.is_error()).map(|it| it.at).collect();
    (!errors.is_empty() || module.functions.values().any(|function| function.has_errors)).then_some(errors)
}

/// The first of `id` and the functions that it calls to have an error.
fn broken_part<'a>(module: &'a Module, effects: &Effects, errors: &[Span], id: FunctionId) -> Option<&'a Function> {
    let is_broken =
        |function: &&Function| function.has_errors || errors.iter().any(|&error| function.extent.contains(error));
    effects.reachable([id]).into_iter().map(|id| &module[id]).find(is_broken)
}
