//! What a host needs to know to use a shader, as data.

use serde::Serialize;
use serde_json::Value as Json;
use smol_str::SmolStr;
use typeshade_analysis::Effects;
use typeshade_analysis::capabilities::Capabilities;
use typeshade_analysis::effects::Special;
use typeshade_analysis::scene::location;
use typeshade_ir::layout::{self, Layout, Space};
use typeshade_ir::{
    Access, Dimension, Entry, Extent, FunctionId, GlobalId, GlobalKind, HostShape, IoBinding, Length, Literal, Module,
    Scalar, Stage, StageIo, TextureClass, TextureType, Type,
};

use crate::legalize::{console, doubles, prune};
use crate::{Binding, BindingSource, Declared, Shader, naga_targets};

/// Serializes to an object, so `#[serde(flatten)]` can add to it. Types are spelled as in the dialect.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reflection {
    pub bind_groups: Vec<BindGroup>,
    pub uniforms: Vec<Buffer>,
    pub storage: Vec<Buffer>,
    pub entries: Vec<EntryPoint>,
    /// The vertex buffer of the first vertex entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vertex: Option<VertexBuffer>,
    pub overrides: Vec<Override>,
    /// The capabilities that the module uses.
    pub required_features: Vec<&'static str>,
    /// What to ask of a WebGPU adapter for those.
    pub device_features: Vec<&'static str>,
    pub required_language_features: Vec<&'static str>,
    /// The constant buffer from which the HLSL reads the number of workgroups.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hlsl_workgroup_count: Option<Register>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Register {
    pub space: u32,
    pub register: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BindGroup {
    pub group: u32,
    pub entries: Vec<Resource>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Resource {
    pub group: u32,
    pub binding: u32,
    pub name: SmolStr,
    /// `uniform`, `storage` or `handle`.
    pub space: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub access: Option<Access>,
    /// `uniform-buffer`, `storage-buffer`, `texture`, `storage-texture` or `sampler`.
    pub resource_kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub struct_name: Option<SmolStr>,
    /// Those whose entries reach it.
    pub stages: Vec<Stage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub texture_dim: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub texture_elem: Option<Scalar>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub texture_depth: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub storage_format: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub storage_access: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub sampler_comparison: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Buffer {
    pub name: SmolStr,
    pub group: u32,
    pub binding: u32,
    pub r#type: String,
    /// An unsized array counts as one element, here and in a field.
    pub size: u64,
    /// Empty unless it is a struct.
    pub fields: Vec<BufferField>,
    /// The same at every depth.
    pub layout: Layout,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BufferField {
    pub name: SmolStr,
    pub r#type: String,
    pub offset: u64,
    pub size: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct EntryPoint {
    pub name: SmolStr,
    /// Its name in the shader.
    pub id: SmolStr,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub msl_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hlsl_name: Option<String>,
    pub stage: Stage,
    pub inputs: Vec<StageValue>,
    pub outputs: Vec<StageValue>,
    #[serde(flatten)]
    pub workgroup: Option<Workgroup>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vertex: Option<VertexBuffer>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Workgroup {
    /// The extent in x.
    pub workgroup_size: u32,
    /// With the defaults of overrides.
    pub workgroup_shape: [u32; 3],
    /// The override that decides each extent.
    pub workgroup_overrides: [Option<SmolStr>; 3],
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StageValue {
    /// A bare result has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<SmolStr>,
    pub r#type: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub builtin: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub interpolate: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blend_src: Option<u32>,
}

/// The attributes, tightly packed in the order written.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct VertexBuffer {
    pub array_stride: u64,
    pub attributes: Vec<VertexAttribute>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct VertexAttribute {
    pub name: SmolStr,
    pub r#type: String,
    pub location: u32,
    pub offset: u64,
    /// WebGPU's, such as `float32x3`.
    pub format: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Override {
    pub name: SmolStr,
    /// Its name in the shader.
    pub id: SmolStr,
    pub r#type: Scalar,
    pub default: Json,
}

/// Describes `shader`, which was emitted from `module`.
pub fn reflect(module: &Module, shader: &Shader) -> Reflection {
    let declared = shader.declarations.iter().filter_map(|declaration| match declaration.kind {
        Declared::Function(id) => module.functions.contains_key(&id).then_some(id),
        _ => None,
    });
    let mut shown = prune::reached_from(module, declared);
    let bound =
        shader.bindings.iter().filter_map(|it| if let BindingSource::Global(id) = it.source { Some(id) } else { None });
    shown.globals.extend(bound.map(|id| (id, module.globals[&id].clone())));
    let effects = Effects::of(&shown);
    let capabilities = Capabilities::of_module(&shown, &effects);
    let entries: Vec<EntryPoint> = shown.entries.iter().map(|entry| entry_point(module, shader, entry)).collect();
    let mut reflection = Reflection {
        bind_groups: Vec::new(),
        uniforms: Vec::new(),
        storage: Vec::new(),
        vertex: entries.iter().find_map(|entry| entry.vertex.clone()),
        entries,
        overrides: shader.overrides.iter().filter_map(|(id, name)| override_of(module, *id, name)).collect(),
        required_features: capabilities.used.iter().map(|(capability, _)| capability.name()).collect(),
        device_features: capabilities.features().collect(),
        required_language_features: capabilities.language_features,
        hlsl_workgroup_count: None,
    };
    let mut bindings: Vec<&Binding> = shader.bindings.iter().collect();
    bindings.sort_by_key(|binding| binding.slot);
    for binding in bindings {
        reflection.add_binding(&shown, &effects, binding);
    }
    reflection
}

impl Reflection {
    /// Adds what is different in the MSL and the HLSL of `shader`. A target that cannot be built adds nothing.
    pub fn add_translations(&mut self, shader: &Shader) {
        if self.entries.is_empty() {
            return;
        }
        let (msl, hlsl) = (naga_targets::msl(shader).ok(), naga_targets::hlsl(shader).ok());
        for entry in &mut self.entries {
            [entry.msl_name, entry.hlsl_name] =
                [&msl, &hlsl].map(|translation| translation.as_ref()?.entries.get(entry.id.as_str()).cloned());
        }
        let slot = hlsl.and_then(|hlsl| hlsl.workgroup_count);
        self.hlsl_workgroup_count = slot.map(|slot| Register { space: slot.group, register: slot.binding });
    }

    fn add_binding(&mut self, module: &Module, effects: &Effects, binding: &Binding) {
        let slot = binding.slot;
        let (name, ty, kind) = match binding.source {
            BindingSource::Global(id) => (module[id].name.clone(), module[id].ty.clone(), module[id].kind.clone()),
            BindingSource::Console => {
                (binding.name.clone(), console::buffer_type(), GlobalKind::Storage(slot, Access::ReadWrite))
            }
            BindingSource::Fp64 => (binding.name.clone(), doubles::GUARD_TYPE, GlobalKind::Handle(slot)),
        };
        let reaches = |entry: FunctionId| match binding.source {
            BindingSource::Global(id) => effects[entry].global(id).is_some(),
            BindingSource::Console => effects[entry].reaches(|it| it == Special::Console).is_some(),
            BindingSource::Fp64 => effects[entry].reaches(|it| it == Special::F64).is_some(),
        };
        let is_visible = |stage: &Stage| {
            let is_barred = *stage == Stage::Vertex && binding.source == BindingSource::Console;
            !is_barred && module.entries.iter().any(|entry| entry.stage == *stage && reaches(entry.function))
        };
        let mut resource = Resource {
            group: slot.group,
            binding: slot.binding,
            name,
            space: "handle",
            struct_name: if let Type::Struct(strukt) = &ty { Some(strukt.name.clone()) } else { None },
            stages: [Stage::Vertex, Stage::Fragment, Stage::Compute].into_iter().filter(is_visible).collect(),
            ..Resource::default()
        };
        match (kind, &ty) {
            (GlobalKind::Uniform(_), _) => {
                (resource.space, resource.resource_kind) = ("uniform", "uniform-buffer");
                self.uniforms.push(buffer(&resource, &ty, Space::Uniform));
            }
            (GlobalKind::Storage(_, access), _) => {
                (resource.space, resource.resource_kind, resource.access) = ("storage", "storage-buffer", Some(access));
                self.storage.push(buffer(&resource, &ty, Space::Storage));
            }
            (_, Type::Texture(texture)) => resource.describe_texture(*texture),
            _ => {
                (resource.resource_kind, resource.sampler_comparison) =
                    ("sampler", ty == Type::Sampler { comparison: true })
            }
        }
        match self.bind_groups.last_mut().filter(|last| last.group == slot.group) {
            Some(group) => group.entries.push(resource),
            None => self.bind_groups.push(BindGroup { group: slot.group, entries: vec![resource] }),
        }
    }
}

impl Resource {
    fn describe_texture(&mut self, texture: TextureType) {
        self.resource_kind = "texture";
        self.texture_dim = Some(match (texture.dimension, texture.is_array) {
            _ if texture.is_multisampled => "2d-ms",
            (Dimension::D1, _) => "1d",
            (Dimension::D2, false) => "2d",
            (Dimension::D2, true) => "2d-array",
            (Dimension::D3, _) => "3d",
            (Dimension::Cube, false) => "cube",
            (Dimension::Cube, true) => "cube-array",
        });
        match texture.class {
            TextureClass::Sampled(scalar) => self.texture_elem = Some(scalar),
            TextureClass::Depth => self.texture_depth = true,
            TextureClass::Storage(format, access) => {
                (self.resource_kind, self.storage_format) = ("storage-texture", Some(format.name()));
                self.storage_access = Some(match access {
                    Access::Read => "read-only",
                    Access::Write => "write-only",
                    Access::ReadWrite => "read-write",
                });
            }
        }
    }
}

fn buffer(resource: &Resource, ty: &Type, space: Space) -> Buffer {
    let mut fields = Vec::new();
    if let Type::Struct(strukt) = ty {
        fields.extend(strukt.fields.iter().zip(layout::offsets(strukt, space)).map(|(field, offset)| BufferField {
            name: field.name.clone(),
            r#type: field.ty.to_string(),
            offset,
            size: layout::size(&field.ty, space),
        }));
    }
    Buffer {
        name: resource.name.clone(),
        group: resource.group,
        binding: resource.binding,
        r#type: ty.to_string(),
        size: layout::binding_size(ty, space),
        fields,
        layout: Layout::of(ty, &HostShape::Plain, space),
    }
}

fn override_of(module: &Module, id: GlobalId, name: &SmolStr) -> Option<Override> {
    let GlobalKind::Override(literal) = module[id].kind else { return None };
    let default = match literal {
        Literal::Bool(value) => value.into(),
        Literal::F32(value) => value.to_string().parse::<f64>().ok()?.into(),
        _ => literal.as_integer().into(),
    };
    Some(Override { name: module[id].name.clone(), id: name.clone(), r#type: literal.scalar(), default })
}

/// An input or an output, with a struct's fields each on their own.
type Flat<'a> = (Option<&'a SmolStr>, &'a Type, &'a IoBinding);

fn flatten<'a>(name: Option<&'a SmolStr>, ty: &'a Type, io: &'a StageIo) -> Vec<Flat<'a>> {
    match (io, ty) {
        (StageIo::Value(binding), _) => vec![(name, ty, binding)],
        (StageIo::Struct(bindings), Type::Struct(strukt)) => {
            strukt.fields.iter().zip(bindings).map(|(field, binding)| (Some(&field.name), &field.ty, binding)).collect()
        }
        (StageIo::Struct(_), _) => Vec::new(),
    }
}

fn inputs_and_outputs<'a>(module: &'a Module, entry: &'a Entry) -> [Vec<Flat<'a>>; 2] {
    let function = &module[entry.function];
    let params = function.params.iter().map(|param| &function[param.local]).zip(&entry.inputs);
    let inputs = params.flat_map(|(param, io)| flatten(Some(&param.name), &param.ty, io));
    [inputs.collect(), entry.output.iter().flat_map(|io| flatten(None, &function.result, io)).collect()]
}

/// An input or an output that has a location.
pub(crate) struct Located<'a> {
    pub name: SmolStr,
    pub location: u32,
    ty: &'a Type,
}

impl Located<'_> {
    /// That of an array of it in storage, which is how a host gives a vertex attribute.
    pub fn layout(&self) -> Layout {
        Layout::of(&Type::array(self.ty.clone(), Length::Runtime), &HostShape::Plain, Space::Storage)
    }
}

/// The inputs, and the outputs.
pub(crate) fn located<'a>(module: &'a Module, entry: &'a Entry) -> [Vec<Located<'a>>; 2] {
    let locate = |(name, ty, binding): Flat<'a>| {
        Some(Located { name: name.cloned().unwrap_or_default(), location: location(binding)?, ty })
    };
    inputs_and_outputs(module, entry).map(|values| values.into_iter().filter_map(locate).collect())
}

fn entry_point(module: &Module, shader: &Shader, entry: &Entry) -> EntryPoint {
    let (function, [inputs, outputs]) = (&module[entry.function], inputs_and_outputs(module, entry));
    let workgroup_shape = entry.workgroup_size.map(|extent| match extent {
        Extent::Fixed(size) => size,
        Extent::Override(id) if let GlobalKind::Override(default) = module[id].kind => default.as_f64() as u32,
        Extent::Override(_) => 1,
    });
    let workgroup_overrides =
        entry.workgroup_size.map(|it| if let Extent::Override(id) = it { Some(module[id].name.clone()) } else { None });
    let workgroup = Workgroup { workgroup_size: workgroup_shape[0], workgroup_shape, workgroup_overrides };
    EntryPoint {
        name: function.name.clone(),
        id: shader.entry_name(entry.function).unwrap_or(&function.name).into(),
        msl_name: None,
        hlsl_name: None,
        stage: entry.stage,
        vertex: (entry.stage == Stage::Vertex).then(|| vertex_buffer(&inputs)),
        inputs: inputs.into_iter().map(stage_value).collect(),
        outputs: outputs.into_iter().map(stage_value).collect(),
        workgroup: (entry.stage == Stage::Compute).then_some(workgroup),
    }
}

fn stage_value((name, ty, binding): Flat<'_>) -> StageValue {
    let value = StageValue { name: name.cloned(), r#type: ty.to_string(), ..StageValue::default() };
    match *binding {
        IoBinding::Builtin { name, .. } => StageValue { builtin: Some(name), ..value },
        IoBinding::Location { location, interpolation, blend_src } => {
            let words = interpolation.into_iter().flat_map(|(kind, sampling)| [Some(kind), sampling]).flatten();
            StageValue { location: Some(location), interpolate: words.collect(), blend_src, ..value }
        }
    }
}

fn vertex_buffer(inputs: &[Flat<'_>]) -> VertexBuffer {
    let mut buffer = VertexBuffer::default();
    for &(name, ty, binding) in inputs {
        let IoBinding::Location { location, .. } = *binding else { continue };
        let size = layout::size(ty, Space::Storage);
        let word = match ty.scalar() {
            Some(Scalar::I32) => "sint32",
            Some(Scalar::U32) => "uint32",
            _ => "float32",
        };
        let format = if size == 4 { word.to_owned() } else { format!("{word}x{}", size / 4) };
        let (name, offset) = (name.cloned().unwrap_or_default(), buffer.array_stride);
        buffer.attributes.push(VertexAttribute { name, r#type: ty.to_string(), location, offset, format });
        buffer.array_stride += size;
    }
    buffer
}
