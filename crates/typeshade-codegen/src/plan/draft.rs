//! A GPU plan whose passes are still core IR.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use typeshade_analysis::Effects;
use typeshade_analysis::capabilities::Capabilities;
use typeshade_analysis::counted::written_condition;
use typeshade_diagnostics::Span;
use typeshade_ir::build::Callee;
use typeshade_ir::layout::{self, Layout, Space};
use typeshade_ir::plan::{
    Binding, BindingKind, GpuPlan, Kept, Logged, Pass, PushedLength, Resource, Size, Step, Tuned, ValueField,
    ValueName, WorkgroupMemory, Workgroups,
};
use typeshade_ir::{
    Access, Dimension, Expr, ExprKind, Extent, Function, FunctionId, Global, GlobalId, GlobalKind, HostShape, Length,
    Loop, Module, Node, Root, Scalar, Slot, Stage, Stmt, StmtKind, TextureClass, TextureType, Type,
};

use super::PlanOptions;
use super::unit::Unit;
use crate::legalize::prune::reached_from;
use crate::{BindingSource, Comment, ConsoleCall, Options, Scope, Shader};

#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub resources: Vec<Resource>,
    pub passes: Vec<DraftPass>,
    /// A dispatch lists no resources yet: they follow from the bindings that its printed pass has.
    pub steps: Vec<Step>,
    pub tuned: Vec<DraftTuned>,
    pub loop_steps: Vec<(Span, std::ops::Range<usize>)>,
    pub widest: Option<usize>,
    pub result: Option<ValueName>,
    pub kept: Option<DraftKept>,
    /// The resource behind each binding.
    pub bound: FxHashMap<GlobalId, usize>,
    /// Exceptions to `bound`, by the number of a step.
    pub rebound: FxHashMap<(usize, GlobalId), usize>,
    /// By parameter.
    pub pushed: Vec<(usize, PushedLength)>,
    pub comments: Vec<Comment>,
}

#[derive(Clone, Debug)]
pub struct DraftPass {
    pub entry: FunctionId,
    /// For the pass that does the work of a loop.
    pub iterations: Option<Iterations>,
    /// For a pass that folds.
    pub level: Option<TreeLevel>,
}

/// As [`Kept`].
#[derive(Clone, Copy, Debug)]
pub struct DraftKept {
    pub step: usize,
    pub entry: FunctionId,
    pub resource: usize,
}

/// As [`Tuned`].
#[derive(Clone, Debug)]
pub struct DraftTuned {
    pub step: usize,
    pub entry: FunctionId,
    pub workgroups: Option<[ValueName; 3]>,
    pub pays: Option<ValueName>,
    pub cooperates: bool,
}

impl DraftTuned {
    /// One that suits every call. [`Draft::add_tuned`] gives it its step.
    pub const fn new(entry: FunctionId) -> Self {
        Self { step: 0, entry, workgroups: None, pays: None, cooperates: false }
    }
}

/// One level of a reduction's tree, whatever lanes fold it. The expressions are as the pass reads them.
#[derive(Clone, Debug)]
pub struct TreeLevel {
    /// The number of its slots.
    pub count: Expr,
    pub identity: Expr,
    pub combine: Callee,
    /// The array of every level's results.
    pub results: Expr,
    /// Where its slots start in `results`. Those of the first level come from the iterations.
    pub input: Option<Expr>,
    /// Where the total of its first block goes.
    pub output: Expr,
}

#[derive(Clone, Debug)]
pub struct Iterations {
    /// Runs iteration `k`, a `u32` from 0, and gives what it leaves in the reduced variables.
    pub iteration: Callee,
    /// A `u32`, as the pass reads it.
    pub count: Expr,
    /// Where each iteration writes one element: that of iteration 0, and the distance to the next.
    pub start: Expr,
    pub step: i64,
    /// Whether iteration 0 may do the work of all the others.
    pub may_run_in_order: bool,
}

/// The name of each override in the text.
pub type OverrideNames = Vec<(GlobalId, SmolStr)>;

impl Draft {
    /// The position of `resource`. Only a scratch or a lookup is ever listed twice.
    pub fn resource(&mut self, resource: Resource) -> usize {
        let is_shared = matches!(resource, Resource::Argument { .. } | Resource::Guard);
        self.resources.iter().position(|listed| is_shared && *listed == resource).unwrap_or_else(|| {
            self.resources.push(resource);
            self.resources.len() - 1
        })
    }

    /// Declares a binding of `resource`.
    pub fn bind(
        &mut self,
        unit: &mut Unit,
        name: &str,
        ty: Type,
        kind: impl FnOnce(Slot) -> GlobalKind,
        resource: usize,
    ) -> Expr {
        let slot = unit.next_slot();
        let global = unit.add_global(name, ty, kind(slot));
        self.bound.insert(global_of(&global), resource);
        global
    }

    pub fn add_pass(&mut self, entry: FunctionId, iterations: Option<Iterations>, comment: String) -> usize {
        self.comments.push(Comment { above: Some(entry), text: comment });
        self.passes.push(DraftPass { entry, iterations, level: None });
        self.passes.len() - 1
    }

    /// For the dispatch that was added last.
    pub fn add_tuned(&mut self, tuned: DraftTuned, comment: String) {
        self.comments.push(Comment { above: Some(tuned.entry), text: comment });
        self.tuned.push(DraftTuned { step: self.steps.len() - 1, ..tuned });
    }

    pub fn dispatch(&mut self, pass: usize, workgroups: Workgroups) {
        self.dispatch_loop(pass, workgroups, None);
    }

    /// For the pass that runs the iterations.
    pub fn dispatch_loop(&mut self, pass: usize, workgroups: Workgroups, width: Option<ValueName>) {
        self.steps.push(Step::Dispatch { pass, resources: Vec::new(), workgroups, width });
    }

    pub fn print(&self, module: &Module, options: PlanOptions) -> (GpuPlan, OverrideNames) {
        let effects = Effects::of(module);
        let shader_of = |entry: FunctionId| {
            // The two stages of a pipeline share their slots, so neither may put a binding of ours at one of the other's.
            let is_stage = module.entry(entry).is_some_and(|it| it.stage != Stage::Compute);
            let module = &if is_stage { module.clone() } else { reached_from(module, [entry]) };
            let is_about_pass = |comment: &&Comment| comment.above.is_none_or(|id| module.functions.contains_key(&id));
            let comments = self.comments.iter().filter(is_about_pass).cloned().collect();
            let options = Options {
                scope: Scope::Function(entry),
                fp64_flavor: options.fp64_flavor,
                records_console: options.records_console,
                has_padded_tails: true,
                comments,
                ..Options::default()
            };
            crate::wgsl::emit(module, &options)
        };
        let shaders: Vec<Shader> = self.passes.iter().map(|pass| shader_of(pass.entry)).collect();
        let mut resources = self.resources.clone();
        let uses = |source| shaders.iter().any(|shader| shader.slot_of(source).is_some());
        resources.extend((uses(BindingSource::Fp64) || uses(BindingSource::Console)).then_some(Resource::Guard));
        resources.extend(uses(BindingSource::Console).then_some(Resource::Console));
        let mut steps = self.steps.clone();
        for (number, step) in steps.iter_mut().enumerate() {
            if let Step::Dispatch { pass, resources, .. } = step {
                resources.extend(shaders[*pass].bindings.iter().map(|it| self.resource_of(number, it.source)));
            }
        }
        let override_names = shaders.iter().flat_map(|shader| shader.overrides.clone()).collect();
        let is_repeated = steps.iter().any(|step| matches!(step, Step::Repeat { .. }));
        let pass_of = |entry, shader| Pass { is_repeated, ..printed(module, &effects, entry, shader) };
        let tuned = self.tuned.iter().cloned().map(|DraftTuned { step, entry, workgroups, pays, cooperates }| {
            let shader = shader_of(entry);
            let resources = shader.bindings.iter().map(|it| self.resource_of(step, it.source)).collect();
            Tuned { step, pass: pass_of(entry, shader), resources, workgroups, pays, cooperates }
        });
        let kept = self.kept.map(|DraftKept { step, entry, resource }| {
            let shader = shader_of(entry);
            let resources = shader.bindings.iter().map(|it| self.resource_of(usize::MAX, it.source)).collect();
            Kept { step, pass: pass_of(entry, shader), resources, resource }
        });
        let plan = GpuPlan {
            resources,
            passes: self.passes.iter().zip(shaders).map(|(pass, shader)| pass_of(pass.entry, shader)).collect(),
            steps,
            tuned: tuned.collect(),
            loop_steps: self.loop_steps.clone(),
            widest: self.widest,
            result: self.result.clone(),
            kept,
            fusion: None,
        };
        (plan, override_names)
    }

    /// What a step binds there. The guard and the console come after the draft's own resources.
    pub fn resource_of(&self, step: usize, source: BindingSource) -> usize {
        match source {
            BindingSource::Global(id) => *self.rebound.get(&(step, id)).unwrap_or(&self.bound[&id]),
            BindingSource::Fp64 => self.resources.len(),
            BindingSource::Console => self.resources.len() + 1,
        }
    }
}

pub fn global_of(place: &Expr) -> GlobalId {
    match place.root() {
        Some(Root::Global(id)) => id,
        _ => unreachable!("the place is in a global"),
    }
}

/// Where field `index` of a struct lies, to be known as `value`.
pub fn value_field(strukt: &Type, index: u32, space: Space, value: ValueName) -> ValueField {
    let Type::Struct(strukt) = strukt else { unreachable!("only a struct has fields") };
    let layout = Layout::of(&strukt.fields[index as usize].ty, &HostShape::Plain, space);
    ValueField { value, offset: layout::offsets(strukt, space)[index as usize], layout }
}

/// A buffer that holds a struct, with the first of its fields filled from `names`.
pub fn values(strukt: &Type, space: Space, names: impl IntoIterator<Item = ValueName>) -> Resource {
    let fields = (0..).zip(names).map(|(index, name)| value_field(strukt, index, space, name)).collect();
    Resource::Values { space, size: layout::binding_size(strukt, space), fields }
}

fn printed(module: &Module, effects: &Effects, id: FunctionId, shader: Shader) -> Pass {
    let entry = module.entry(id).expect("a pass is an entry");
    let size = |extent| match extent {
        Extent::Fixed(size) => Size::Fixed(size),
        Extent::Override(id) => Size::Override(module[id].name.clone()),
    };
    let reached = effects[id].globals.iter().map(|used| &module[used.id]);
    let shared = reached.filter(|global| global.kind == GlobalKind::Workgroup);
    let starts_at_zero =
        |it: &Global| !it.origin.is_generated() || it.ty.contains(&|part| matches!(part, Type::Atomic(_)));
    let fills_its_memory = !shared.clone().any(starts_at_zero);
    let workgroup_memory = shared.map(|it| match &it.ty {
        Type::Array(array) if let Length::Override(id) = array.length => {
            WorkgroupMemory { bytes: layout::stride(&array.element, Space::Storage), times: size(Extent::Override(id)) }
        }
        ty => WorkgroupMemory { bytes: layout::size(ty, Space::Storage), times: Size::Fixed(1) },
    });
    let bindings = shader.bindings.iter().map(|binding| Binding {
        name: binding.name.clone(),
        group: binding.slot.group,
        binding: binding.slot.binding,
        kind: binding_kind(module, effects, id, binding.source),
    });
    let logged = |call: &ConsoleCall| Logged {
        method: call.method.clone(),
        labels: call.labels.clone(),
        values: call.types.iter().map(|ty| Layout::of(ty, &HostShape::Plain, Space::Storage)).collect(),
    };
    Pass {
        console: shader.slot_of(BindingSource::Console).map(|_| shader.console_calls.iter().map(logged).collect()),
        entry: shader.entry_name(id).expect("the shader has its entry").into(),
        workgroup_size: entry.workgroup_size.map(size),
        workgroup_memory: workgroup_memory.collect(),
        bindings: bindings.collect(),
        features: Capabilities::of_entry(module, effects, entry).features().map(SmolStr::new).collect(),
        wgsl: shader.text,
        is_repeated: false,
        fills_its_memory,
        has_counted_loops: effects.reachable([id]).into_iter().all(|id| has_counted_loops(&module[id], effects)),
    }
}

/// By their form: a counter that only the update writes, and a comparison of it.
fn has_counted_loops(function: &Function, effects: &Effects) -> bool {
    let is_counted = |looped: &Loop| {
        let [Stmt { kind: StmtKind::Assign { target, op: Some(_), .. }, .. }] = &looped.update[..] else {
            return false;
        };
        let mut is_written = false;
        for stmt in &looped.body {
            effects.writes(Node::Stmt(stmt), &mut |write| is_written |= Some(write.root) == target.root());
        }
        let condition = written_condition(looped).map(|it| &it.kind);
        !is_written
            && matches!(condition, Some(ExprKind::Binary(op, left, _)) if op.is_comparison() && left.is_same(target))
    };
    let is_open = |node: Node<'_>| matches!(node, Node::Stmt(Stmt { kind: StmtKind::Loop(it), .. }) if !is_counted(it));
    !function.body.iter().any(|stmt| Node::Stmt(stmt).any(is_open))
}

pub fn binding_kind(module: &Module, effects: &Effects, entry: FunctionId, source: BindingSource) -> BindingKind {
    let sampled = |sample_type: &str, dimension: &str, multisampled| BindingKind::Texture {
        sample_type: sample_type.into(),
        view_dimension: dimension.into(),
        multisampled,
    };
    let id = match source {
        BindingSource::Global(id) => id,
        BindingSource::Fp64 => return sampled("unfilterable-float", "2d", false),
        BindingSource::Console => return BindingKind::Storage { access: Access::ReadWrite },
    };
    let is_sampler = |global: &Global| matches!(global.ty, Type::Sampler { .. });
    let filters = effects[entry].globals.iter().any(|used| is_sampler(&module[used.id]));
    match (&module[id].kind, &module[id].ty) {
        (&GlobalKind::Storage(_, access), _) => BindingKind::Storage { access },
        (_, &Type::Sampler { comparison }) => BindingKind::Sampler { comparison },
        (_, &Type::Texture(texture)) => {
            let dimension = view_dimension(texture);
            let sample_type = match texture.class {
                TextureClass::Storage(format, access) => {
                    return BindingKind::StorageTexture { format, access, view_dimension: dimension.into() };
                }
                TextureClass::Depth => "depth",
                TextureClass::Sampled(Scalar::I32) => "sint",
                TextureClass::Sampled(Scalar::U32) => "uint",
                TextureClass::Sampled(_) if filters && !texture.is_multisampled => "float",
                TextureClass::Sampled(_) => "unfilterable-float",
            };
            sampled(sample_type, dimension, texture.is_multisampled)
        }
        _ => BindingKind::Uniform,
    }
}

const fn view_dimension(texture: TextureType) -> &'static str {
    match (texture.dimension, texture.is_array) {
        (Dimension::D1, _) => "1d",
        (Dimension::D2, false) => "2d",
        (Dimension::D2, true) => "2d-array",
        (Dimension::D3, _) => "3d",
        (Dimension::Cube, false) => "cube",
        (Dimension::Cube, true) => "cube-array",
    }
}
