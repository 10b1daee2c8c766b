//! What a module or an entry needs of a device, and whether it has a GLSL form.

use typeshade_diagnostics::{Diagnostic, Rule, Severity, Span};
use typeshade_ir::{
    Access, Builtin, BuiltinClass, Definitions, Dimension, Entry, Expr, ExprKind, Function, FunctionId, Global,
    GlobalKind, IoBinding, Module, Node, Scalar, Stage, StageIo, TexelFormat, TextureClass, TextureType, Type,
    reserved,
};

use crate::effects::EffectLookup;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Capability {
    Compute,
    StorageBuffer,
    StorageTexture,
    Bgra8UnormStorage,
    Texture1d,
    TextureCubeArray,
    MsaaTextureLoad,
    TextureGather,
    Packed4x8Dot,
    ClipDistances,
    PrimitiveIndex,
    DualSourceBlending,
    Subgroups,
    F16,
}

/// Each capability that is an extension of WGSL, with its name after `enable` and its WebGPU feature.
const EXTENSIONS: [(Capability, &str, &str); 5] = [
    (Capability::ClipDistances, "clip_distances", "clip-distances"),
    (Capability::PrimitiveIndex, "primitive_index", "primitive-index"),
    (Capability::DualSourceBlending, "dual_source_blending", "dual-source-blending"),
    (Capability::Subgroups, "subgroups", "subgroups"),
    (Capability::F16, "f16", "shader-f16"),
];

const READABLE_STORAGE_TEXTURES: &str = "readonly_and_readwrite_storage_textures";

impl Capability {
    /// The name in the reflection.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Compute => "compute",
            Self::StorageBuffer => "storageBuffer",
            Self::StorageTexture => "storageTexture",
            Self::Bgra8UnormStorage => "bgra8unormStorage",
            Self::Texture1d => "texture1d",
            Self::TextureCubeArray => "textureCubeArray",
            Self::MsaaTextureLoad => "msaaTextureLoad",
            Self::TextureGather => "textureGather",
            Self::Packed4x8Dot => "packed4x8Dot",
            Self::ClipDistances => "clipDistances",
            Self::PrimitiveIndex => "primitiveIndex",
            Self::DualSourceBlending => "dualSourceBlending",
            Self::Subgroups => "subgroups",
            Self::F16 => "f16",
        }
    }

    /// What WGSL's `enable` directive must name.
    pub fn extension(self) -> Option<&'static str> {
        EXTENSIONS.iter().find(|row| row.0 == self).map(|row| row.1)
    }

    /// The feature to ask of a WebGPU device.
    pub fn feature(self) -> Option<&'static str> {
        let of_extension = EXTENSIONS.iter().find(|row| row.0 == self).map(|row| row.2);
        of_extension.or((self == Self::Bgra8UnormStorage).then_some("bgra8unorm-storage"))
    }
}

/// The most structs within each other that WebGL takes.
pub const MAX_NESTING: u32 = 4;

/// How deep structs nest in the GLSL of a type. An array in an array, and several `f64`, are structs there.
pub fn nesting(ty: &Type) -> u32 {
    match ty {
        Type::Struct(strukt) => 1 + strukt.fields.iter().map(|field| nesting(&field.ty)).max().unwrap_or(0),
        Type::Array(array) => nesting(&array.element) + u32::from(matches!(array.element, Type::Array(_))),
        Type::Vector(Scalar::F64, _) => 1,
        Type::Matrix { scalar: Scalar::F64, .. } => 2,
        _ => 0,
    }
}

/// Why there is no vertex and fragment program for WebGL2.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NoGlsl {
    /// A clause that stands alone.
    pub reason: String,
    pub at: Span,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Capabilities {
    /// Sorted, each with its first cause.
    pub used: Vec<(Capability, Span)>,
    /// The features of the WGSL language that a device must have.
    pub language_features: Vec<&'static str>,
    /// Those of them that need a `requires` directive.
    pub requires: Vec<&'static str>,
    /// For a module, this looks only at what its vertex and fragment entries could use: whatever is not reached by
    /// compute entries and kernel functions alone.
    pub no_glsl: Option<NoGlsl>,
    /// A value whose type WebGL refuses, in any stage.
    pub too_nested: Option<NoGlsl>,
}

impl Capabilities {
    /// What all of a module uses, reached or not.
    pub fn of_module(module: &Module, effects: &dyn EffectLookup) -> Self {
        let mut all = Self::default();
        all.add_directives(module);
        module.entries.iter().for_each(|entry| all.add_entry(module, entry));
        module.globals.values().for_each(|global| all.add_global(global, false));
        module.functions.values().for_each(|function| all.add_function(function));
        Self { no_glsl: no_glsl(module, module, effects, &|_| false), ..all }
    }

    /// What one entry reaches, with the module's directives.
    pub fn of_entry(module: &Module, effects: &dyn EffectLookup, entry: &Entry) -> Self {
        let mut found = Self::of_function(module, effects, entry.function);
        found.add_entry(module, entry);
        found
    }

    /// What one function reaches, with the module's directives.
    pub fn of_function(module: &Module, effects: &dyn EffectLookup, function: FunctionId) -> Self {
        let mut found = Self::default();
        found.add_reached(module, effects, &[function], &|_| false);
        found.add_directives(module);
        found
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.used.iter().any(|(used, _)| *used == capability)
    }

    /// What WGSL's `enable` directives must name.
    pub fn extensions(&self) -> impl Iterator<Item = &'static str> {
        self.used.iter().filter_map(|(capability, _)| capability.extension())
    }

    /// The features to ask of a WebGPU device.
    pub fn features(&self) -> impl Iterator<Item = &'static str> {
        self.used.iter().filter_map(|(capability, _)| capability.feature())
    }

    fn add(&mut self, capability: Capability, at: Span) {
        if let Err(position) = self.used.binary_search_by_key(&capability, |(used, _)| *used) {
            self.used.insert(position, (capability, at));
        }
    }

    fn glsl_lacks(&mut self, what: std::fmt::Arguments<'_>, at: Span) {
        self.no_glsl.get_or_insert_with(|| NoGlsl { reason: format!("GLSL ES 3.00 has no {what}"), at });
    }

    fn add_reached(
        &mut self,
        code: &dyn Definitions,
        effects: &dyn EffectLookup,
        roots: &[FunctionId],
        skips: Skips<'_>,
    ) {
        for used in roots.iter().flat_map(|&root| &effects[root].globals) {
            self.add_global(&code[used.id], used.is_written);
        }
        for id in effects.reachable_where(roots.iter().copied(), |id| !skips(id)) {
            self.add_function(&code[id]);
        }
    }

    fn add_directives(&mut self, module: &Module) {
        for (name, at) in &module.enables {
            let Some(&(capability, ..)) = EXTENSIONS.iter().find(|row| row.1 == name) else { continue };
            self.add(capability, *at);
            if capability != Capability::Subgroups {
                self.glsl_lacks(format_args!("`{name}` extension"), *at);
            }
        }
    }

    fn add_entry(&mut self, module: &dyn Definitions, entry: &Entry) {
        let function = &module[entry.function];
        if entry.stage == Stage::Compute {
            self.add(Capability::Compute, function.origin);
        }
        let inputs = entry.inputs.iter().zip(&function.params).map(|(io, param)| (io, function[param.local].origin));
        for (io, at) in inputs.chain(entry.output.iter().map(|io| (io, function.origin))) {
            match io {
                StageIo::Value(binding) => self.add_binding(binding, at),
                StageIo::Struct(bindings) => bindings.iter().for_each(|binding| self.add_binding(binding, at)),
            }
        }
    }

    fn add_binding(&mut self, binding: &IoBinding, at: Span) {
        match *binding {
            IoBinding::Builtin { name, .. } => {
                match name {
                    "clip_distances" => self.add(Capability::ClipDistances, at),
                    "primitive_index" => self.add(Capability::PrimitiveIndex, at),
                    "sample_index" | "sample_mask" => {}
                    _ if name.contains("subgroup") => return self.add(Capability::Subgroups, at),
                    _ => return,
                }
                self.glsl_lacks(format_args!("built-in `{name}`"), at);
            }
            IoBinding::Location { blend_src: Some(_), .. } => {
                self.add(Capability::DualSourceBlending, at);
                self.glsl_lacks(format_args!("dual-source blending"), at);
            }
            IoBinding::Location { interpolation: Some((word @ "linear", _) | (_, Some(word @ "sample"))), .. } => {
                self.glsl_lacks(format_args!("`{word}` interpolation"), at);
            }
            IoBinding::Location { .. } => {}
        }
    }

    fn add_global(&mut self, global: &Global, is_written: bool) {
        let (name, at) = (&global.name, global.origin);
        match (&global.kind, &global.ty) {
            (GlobalKind::Storage(..), ty) => {
                self.add(Capability::StorageBuffer, at);
                if is_written || ty.contains(&|ty| matches!(ty, Type::Atomic(_))) {
                    self.glsl_lacks(format_args!("storage that can be written, as `{name}` is"), at);
                }
            }
            (GlobalKind::Uniform(_), ty) if ty.contains(&|ty| matches!(ty, Type::Matrix { rows: 2, .. })) => {
                self.glsl_lacks(
                    format_args!("uniform layout with 8-byte columns for the two-row matrix in `{name}`"),
                    at,
                );
            }
            (GlobalKind::Workgroup, _) => self.glsl_lacks(format_args!("workgroup memory, such as `{name}`"), at),
            (_, Type::Texture(texture)) => self.add_texture(*texture, at),
            (GlobalKind::Private(_), ty) => self.add_value(ty, at),
            _ => {}
        }
    }

    fn add_texture(&mut self, texture: TextureType, at: Span) {
        let capability = match (texture.class, texture.dimension) {
            (TextureClass::Storage(format, access), _) => {
                if format == TexelFormat::Bgra8Unorm {
                    self.add(Capability::Bgra8UnormStorage, at);
                }
                if access != Access::Write {
                    add_once(&mut self.language_features, READABLE_STORAGE_TEXTURES);
                    add_once(&mut self.requires, READABLE_STORAGE_TEXTURES);
                }
                Capability::StorageTexture
            }
            (_, Dimension::D1) => Capability::Texture1d,
            (_, Dimension::Cube) if texture.is_array => Capability::TextureCubeArray,
            _ if texture.is_multisampled => Capability::MsaaTextureLoad,
            _ => return,
        };
        self.add(capability, at);
        self.glsl_lacks(format_args!("`{texture}`"), at);
    }

    fn add_function(&mut self, function: &Function) {
        for param in function.params.iter().map(|param| &function[param.local]) {
            if let Type::Texture(texture) = param.ty {
                self.add_texture(texture, param.origin);
            }
        }
        function.locals.iter().for_each(|local| self.add_value(&local.ty, local.origin));
        function.walk(&mut |node| match node {
            Node::Expr(Expr { kind: ExprKind::Builtin(builtin, _), origin, .. }) => self.add_call(*builtin, *origin),
            Node::Expr(Expr { kind: ExprKind::Construct(_) | ExprKind::Call(..), ty, origin }) => {
                self.add_value(ty, *origin);
            }
            _ => {}
        });
    }

    fn add_value(&mut self, ty: &Type, at: Span) {
        if self.too_nested.is_none() && !ty.is_runtime_array() && nesting(ty) > MAX_NESTING {
            let reason = format!("`{ty}` nests structs more than {MAX_NESTING} deep, which WebGL refuses");
            self.too_nested = Some(NoGlsl { reason, at });
            self.no_glsl = self.no_glsl.take().or_else(|| self.too_nested.clone());
        }
    }

    fn add_call(&mut self, builtin: Builtin, at: Span) {
        match builtin {
            Builtin::TextureGather | Builtin::TextureGatherCompare => self.add(Capability::TextureGather, at),
            Builtin::Pack4xU8
            | Builtin::Pack4xI8
            | Builtin::Pack4xU8Clamp
            | Builtin::Pack4xI8Clamp
            | Builtin::Unpack4xU8
            | Builtin::Unpack4xI8
            | Builtin::Dot4U8Packed
            | Builtin::Dot4I8Packed => {
                self.add(Capability::Packed4x8Dot, at);
                add_once(&mut self.language_features, "packed_4x8_integer_dot_product");
            }
            Builtin::TextureBarrier => add_once(&mut self.language_features, READABLE_STORAGE_TEXTURES),
            _ if builtin.class() == BuiltinClass::Subgroup => return self.add(Capability::Subgroups, at),
            _ => return,
        }
        self.glsl_lacks(format_args!("`{}`", builtin.name()), at);
    }
}

fn add_once(list: &mut Vec<&'static str>, name: &'static str) {
    if !list.contains(&name) {
        list.push(name);
    }
}

/// Tells a function that need not be looked at, nor any that it calls.
type Skips<'a> = &'a dyn Fn(FunctionId) -> bool;

/// Whether GLSL has all that the function's own body uses.
pub fn has_glsl_form(function: &Function) -> bool {
    let mut found = Capabilities::default();
    found.add_function(function);
    found.no_glsl.is_none()
}

/// See [`Capabilities::no_glsl`]. `module` must hold the resources, the entries, and the kernel functions that use a
/// resource.
fn no_glsl(module: &Module, code: &dyn Definitions, effects: &dyn EffectLookup, skips: Skips<'_>) -> Option<NoGlsl> {
    let (compute, render): (Vec<&Entry>, Vec<&Entry>) =
        module.entries.iter().partition(|entry| entry.stage == Stage::Compute);
    let mut found = Capabilities::default();
    render.iter().for_each(|entry| found.add_entry(code, entry));
    found.add_reached(code, effects, &render.iter().map(|entry| entry.function).collect::<Vec<_>>(), skips);
    // A pipeline's layout has every binding, so one that nothing uses counts too.
    let kernels = module.functions.iter().filter(|(_, function)| function.is_kernel()).map(|(id, _)| *id);
    let others: Vec<FunctionId> = compute.iter().map(|entry| entry.function).chain(kernels).collect();
    for (&id, global) in module.globals.iter().filter(|(_, global)| global.slot().is_some()) {
        if others.iter().all(|&function| effects[function].global(id).is_none()) {
            found.add_global(global, false);
        }
    }
    found.add_directives(module);
    found.no_glsl
}

/// Warns when a module with a vertex or a fragment entry has no GLSL form, or has one in which a name that the host
/// sees is reserved. Call it last: a program with an error gets neither. `is_all_glsl` tells a function that
/// [`has_glsl_form`], as have all that it calls.
pub fn check(
    module: &Module,
    code: &dyn Definitions,
    effects: &dyn EffectLookup,
    is_all_glsl: Skips<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let render_entries = || module.entries.iter().filter(|entry| entry.stage != Stage::Compute);
    if render_entries().next().is_none() || diagnostics.iter().any(Diagnostic::is_error) || module.has_errors {
        return;
    }
    if let Some(NoGlsl { reason, at }) = no_glsl(module, code, effects, is_all_glsl) {
        Diagnostic::push(diagnostics, Rule::Backend, at, format!("the module cannot run on WebGL2: {reason}"))
            .severity(Severity::Warning)
            .help("its WGSL is still built, and WebGPU runs it");
        return;
    }
    let is_named_by_host = |global: &Global| global.slot().is_some() || matches!(global.kind, GlobalKind::Override(_));
    let globals = module.globals.values().filter(|global| is_named_by_host(global));
    let entries = render_entries().map(|entry| &module[entry.function]).map(|entry| (&entry.name, entry.origin));
    for (name, at) in globals.map(|global| (&global.name, global.origin)).chain(entries) {
        if reserved::in_glsl(name) {
            Diagnostic::push(diagnostics, Rule::ReservedName, at, format!("`{name}` is reserved in GLSL ES 3.00"))
                .severity(Severity::Warning)
                .help("rename it, so that a WebGL2 host finds it under the name that is written here");
        }
    }
}
