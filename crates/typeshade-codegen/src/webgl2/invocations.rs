//! A compute entry as a fragment shader, with a pixel for each invocation.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use typeshade_analysis::Effects;
use typeshade_ir::build::{Builder, assign, generated};
use typeshade_ir::layout::{self, Space};
use typeshade_ir::{
    Entry, Extent, FunctionId, GlobalId, GlobalKind, IoBinding, Length, Module, OrderedSet, Type, fingerprint,
};

use super::format::Invocations;
use super::resume::{self, Cut};
use crate::glsl::memory::{Memories, Memory, add_variable, given, is_given};
use crate::glsl::words::{self, Region, in_words, memory_type};
use crate::glsl::{self, Printer};

/// Every device draws to this many layers at once.
const LAYERS_AT_ONCE: u32 = 4;

/// `module` is legal, and has only this entry.
pub(super) fn print(mut module: Module, id: FunctionId, comment: &str) -> Invocations {
    let entry = module.entry(id).expect("the function is an entry").clone();
    let mut fixed = OrderedSet::default();
    let shape = entry.workgroup_size.map(|extent| match extent {
        Extent::Fixed(size) => size,
        Extent::Override(id) => default_of(&module, id, &mut fixed),
    });
    resume::isolate_effects(&mut module);
    let (mut memories, written) = lower_buffers(&mut module, id, &mut fixed);
    let cut = resume::cut(&mut module, id, &written);
    let state = (!cut.requests.is_empty()).then(|| add_state(&mut module, id, &mut memories));
    glsl::simplify_updates(&mut module);

    let log_start = if state.is_some() { 4 } else { 0 };
    let state_start = log_start + 2 * cut.log_entries;
    let texels = state_start.saturating_add(state.as_ref().map_or(0, |state| state.words)).div_ceil(4).max(1);
    let layers = if texels > LAYERS_AT_ONCE { texels.next_multiple_of(LAYERS_AT_ONCE) } else { texels };
    let mut printer = Printer::new(&module, &memories);
    printer.verbatim(&format!("{RECORD}uint ts_record[{}];\n\n{}", 4 * u64::from(layers), log(log_start)));
    if state.is_some() {
        printer.verbatim(&state_access(state_start));
    }
    printer.declarations();
    main(&mut printer, &entry, shape, state.as_ref(), layers.min(LAYERS_AT_ONCE));
    let Cut { log_entries, requests } = cut;
    let fixed = fixed.into_iter().map(|id| module[id].name.clone()).collect();
    let size = shape.into_iter().fold(1, u32::saturating_mul);
    Invocations { shader: printer.finish(comment), size, fixed, layers, log_entries, requests }
}

fn default_of(module: &Module, id: GlobalId, fixed: &mut OrderedSet<GlobalId>) -> u32 {
    fixed.insert(id);
    let GlobalKind::Override(default) = module[id].kind else { unreachable!("only an override is an extent") };
    default.as_f64() as u32
}

/// Turns buffers into words, with all workgroup variables in one memory. Also gives the written memories.
fn lower_buffers(
    module: &mut Module,
    entry: FunctionId,
    fixed: &mut OrderedSet<GlobalId>,
) -> (Memories, Vec<GlobalId>) {
    let mut regions = glsl::buffer_regions(module);
    let mut memories: Memories = regions.keys().map(|&memory| (memory, Memory::Texture)).collect();
    let effects = Effects::of(module);
    let is_atomic = |id: GlobalId| module[id].ty.contains(&|ty| matches!(ty, Type::Atomic(_)));
    let is_written = |id: GlobalId| effects[entry].global(id).is_some_and(|it| it.is_written || is_atomic(id));
    let mut written: Vec<GlobalId> =
        module.globals.keys().copied().filter(|&id| regions.contains_key(&id) && is_written(id)).collect();
    memories.extend(written.iter().enumerate().map(|(number, &memory)| (memory, Memory::Logged(number))));

    let (memory, mut words) = (GlobalId(fingerprint(&"workgroup")), 0_u32);
    for (&id, global) in module.globals.iter().filter(|(_, global)| global.kind == GlobalKind::Workgroup) {
        let times = match &global.ty {
            Type::Array(array) if let Length::Override(length) = array.length => default_of(module, length, fixed),
            _ => 1,
        };
        regions.insert(id, Region { memory, offset: words, space: Space::Storage });
        words = words.saturating_add(in_words(layout::size(&global.ty, Space::Storage)).saturating_mul(times));
    }
    if words > 0 {
        add_variable(module, memory, "workgroup", memory_type());
        memories.insert(memory, Memory::Workgroup { number: written.len(), words });
        written.push(memory);
    }
    words::lower(module, &regions);
    (memories, written)
}

/// The functions that move the module variables which an invocation writes to and from its record.
struct State {
    save: FunctionId,
    restore: FunctionId,
    words: u32,
}

fn add_state(module: &mut Module, entry: FunctionId, memories: &mut Memories) -> State {
    let effects = Effects::of(module);
    let is_kept = |id: &GlobalId| {
        matches!(module[*id].kind, GlobalKind::Private(_))
            && !memories.contains_key(id)
            && !is_given(*id, &module[*id].name)
    };
    let kept: Vec<GlobalId> = effects[entry].written_globals().map(|used| used.id).filter(is_kept).collect();
    let memory = crate::plan::draft::global_of(&given(module, "ts_state", memory_type()));
    memories.insert(memory, Memory::State);
    let (mut save, mut restore) = (Builder::new("save_state", Type::Void), Builder::new("restore_state", Type::Void));
    let (mut regions, mut words) = (FxHashMap::default(), 0_u32);
    for id in kept {
        let [variable, saved] = [id, GlobalId(fingerprint(&("saved", id)))];
        regions.insert(saved, Region { memory, offset: words, space: Space::Storage });
        words = words.saturating_add(in_words(layout::size(&module[id].ty, Space::Storage)));
        let [variable, saved] =
            [variable, saved].map(|it| generated(typeshade_ir::ExprKind::Global(it), module[id].ty.clone()));
        save.push(assign(&saved, &variable));
        restore.push(assign(variable, saved));
    }
    let [save, restore] = [save, restore].map(|builder| {
        let id = FunctionId(fingerprint(&("state", &builder.function.name)));
        module.functions.insert(id, Arc::new(builder.finish()));
        id
    });
    words::lower(module, &regions);
    State { save, restore, words }
}

const RECORD: &str = "\
uniform uvec3 ts_grid;
uniform uint ts_first_group;
uniform uint ts_invocations;
uniform uint ts_first_layer;
// The workgroup's number in this batch.
uint ts_group;
uint ts_logged;
// WebGL starts every variable at zero.
";

fn log(start: u32) -> String {
    format!(
        "\
// A write reaches its memory after this pass. Until then, only this invocation sees it.
void ts_log(uint memory, uint at, uint bits) {{
  ts_record[{start}u + 2u * ts_logged] = ((memory + 1u) << 27) | at;
  ts_record[{start}u + 2u * ts_logged + 1u] = bits;
  ts_logged++;
}}

uint ts_load(highp usampler2D words, uint memory, uint at) {{
  uint bits = ts_word(words, at);
  for (uint entry = 0u; entry < ts_logged; entry++) {{
    if (ts_record[{start}u + 2u * entry] == (((memory + 1u) << 27) | at)) {{
      bits = ts_record[{start}u + 2u * entry + 1u];
    }}
  }}
  return bits;
}}

"
    )
}

fn state_access(start: u32) -> String {
    format!(
        "\
uniform uint ts_resumes;
// Two words for each invocation: whether it runs in this pass, and what its atomic gave.
uniform highp usampler2D ts_replies;
// The records of the pass before.
uniform highp usampler2DArray ts_records;
uvec4 ts_request;
uint ts_reply;

uint ts_saved(uint at) {{
  return texelFetch(ts_records, ivec3(gl_FragCoord.xy, ({start}u + at) / 4u), 0)[({start}u + at) % 4u];
}}

void ts_save(uint at, uint bits) {{
  ts_record[{start}u + at] = bits;
}}

"
    )
}

fn main(printer: &mut Printer<'_>, entry: &Entry, [x, y, z]: [u32; 3], state: Option<&State>, outputs: u32) {
    let size = x.saturating_mul(y).saturating_mul(z);
    let call = printer.call_entry(entry, |_, binding, _| match *binding {
        IoBinding::Builtin { name: "global_invocation_id", .. } => {
            format!("ts_cell * uvec3({x}u, {y}u, {z}u) + ts_local")
        }
        IoBinding::Builtin { name: "local_invocation_id", .. } => "ts_local".to_owned(),
        IoBinding::Builtin { name: "workgroup_id", .. } => "ts_cell".to_owned(),
        IoBinding::Builtin { name: "num_workgroups", .. } => "ts_grid".to_owned(),
        IoBinding::Builtin { name: "local_invocation_index" | "subgroup_id", .. } => "ts_lane".to_owned(),
        // A subgroup is one invocation.
        IoBinding::Builtin { name: "num_subgroups", .. } => format!("{size}u"),
        IoBinding::Builtin { name: "subgroup_size", .. } => "1u".to_owned(),
        _ => "0u".to_owned(),
    });
    (0..outputs).for_each(|at| printer.out.line(format_args!("layout(location = {at}) out uvec4 ts_layer{at};")));
    printer.out.gap();
    printer.open_main();
    printer.verbatim(&format!(
        "\
if (ts_pixel() >= ts_invocations) {{
  discard;
}}
ts_group = ts_pixel() / {size}u;
uint ts_lane = ts_pixel() % {size}u, ts_number = ts_first_group + ts_group;
uvec3 ts_local = uvec3(ts_lane % {x}u, ts_lane / {x}u % {y}u, ts_lane / {x}u / {y}u);
uvec3 ts_cell = uvec3(ts_number % ts_grid.x, ts_number / ts_grid.x % ts_grid.y, ts_number / ts_grid.x / ts_grid.y);"
    ));
    let Some(state) = state else {
        printer.out.line(format_args!("{call};"));
        return write_layers(printer, outputs);
    };
    let [save, restore] = [state.save, state.restore].map(|id| printer.function_name(id).clone());
    printer.verbatim(&format!(
        "\
if (ts_resumes != 0u) {{
  {restore}();
  ts_reply = ts_word(ts_replies, 2u * ts_pixel() + 1u);
}}
if (ts_resumes == 0u || ts_word(ts_replies, 2u * ts_pixel()) != 0u) {{
  {call};
}}
{save}();
for (int ts_at = 0; ts_at < 4; ts_at++) {{
  ts_record[ts_at] = ts_request[ts_at];
}}"
    ));
    write_layers(printer, outputs);
}

/// A record of more layers than one draw has is drawn again for each part.
fn write_layers(printer: &mut Printer<'_>, outputs: u32) {
    printer.out.line("uint ts_first = 4u * ts_first_layer;");
    for layer in 0..outputs {
        let words: Vec<String> = (0..4).map(|word| format!("ts_record[ts_first + {}u]", 4 * layer + word)).collect();
        printer.out.line(format_args!("ts_layer{layer} = uvec4({});", words.join(", ")));
    }
    printer.out.close();
}
