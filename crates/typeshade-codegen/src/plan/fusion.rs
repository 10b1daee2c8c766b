//! A kernel function's loop as text that a runtime can splice with others into one dispatch.

use typeshade_analysis::schedule::{self, Parallel};
use typeshade_analysis::{Analysis, Effects};
use typeshade_ir::plan::{ArrayAccess, Declaration, Fusion, Linkable, LinkedBinding, Step, Workgroups};
use typeshade_ir::{FunctionId, Module, StmtKind, Type};

use super::draft::{Draft, binding_kind};
use super::kernel::{self, Source, loop_value};
use super::unit::Unit;
use crate::{Declared, Fp64Flavor, Options, Scope};

/// The names that a runtime relies on.
const ITERATION: &str = "$iteration";
const MAIN: &str = "$main";
const EARLIER: &str = "$earlier";

/// `id` must have a GPU form. Planning it again gives the same resources and steps.
pub fn fusion(analysis: &Analysis, id: FunctionId, fp64_flavor: Fp64Flavor) -> Fusion {
    let mut source = Source::scheduled(analysis, id);
    source.runs_alone = false;
    let linked = only_loop(&source).and_then(|looped| {
        let (mut unit, mut host) = (Unit::for_kernel(analysis, id), Unit::for_kernel(analysis, id));
        let draft = kernel::plan(&source, &mut unit, &mut host).draft.or(Err("has no GPU form"))?;
        stands_alone(&draft)?;
        Ok(linkable(&source, looped, &draft, &unit.module, fp64_flavor))
    });
    match linked {
        Ok(linkable) => Fusion::Linkable(Box::new(linkable)),
        Err(why) => Fusion::Alone { why: format!("`{}` {why}", source.function.display_name) },
    }
}

/// The function's one loop, or a predicate that says why it shares no dispatch.
fn only_loop<'a>(source: &Source<'a>) -> Result<&'a Parallel, &'static str> {
    let schedule = &source.facts.schedule;
    let looped = match schedule.parallels().collect::<Vec<_>>()[..] {
        [] => return Err("has no loop"),
        [looped] => looped,
        _ => return Err("has more than one loop"),
    };
    let takes = |test: fn(&Type) -> bool| source.function.params.iter().any(|it| test(&source.function[it.local].ty));
    let is_control =
        |step: &schedule::Step| matches!(step, schedule::Step::Branch { .. } | schedule::Step::Repeat { .. });
    let obstacles = [
        (schedule.steps.iter().any(is_control), "has its loop in a branch or in another loop"),
        (!looped.scatters.is_empty(), "scatters"),
        (looped.body.iter().any(|stmt| stmt.may_leave(&[StmtKind::Continue])), "has a `continue`"),
        (!source.facts.pushed.is_empty(), "pushes"),
        (!looped.scans.is_empty(), "scans"),
        (takes(|ty| matches!(ty, Type::Collection(_))), "takes a collection"),
        (takes(|ty| matches!(ty, Type::Texture(_))), "takes a texture"),
    ];
    obstacles.into_iter().find(|(applies, _)| *applies).map_or(Ok(looped), |(_, why)| Err(why))
}

/// Whether the device does nothing but the loop.
fn stands_alone(draft: &Draft) -> Result<(), &'static str> {
    let is_indirect = |step: &Step| matches!(step, Step::Dispatch { workgroups: Workgroups::Indirect { .. }, .. });
    if draft.steps.iter().any(is_indirect) {
        return Err("has a device range");
    }
    match &draft.passes[0].iterations {
        _ if draft.passes.iter().flat_map(|pass| &pass.iterations).any(|it| it.may_run_in_order) => {
            Err("has a stride that only the device knows")
        }
        None => Err("uses an element before its loop"),
        _ if draft.passes[1..].iter().any(|pass| pass.level.is_none()) => Err("has a store after its loop"),
        Some(_) => Ok(()),
    }
}

fn linkable(source: &Source, looped: &Parallel, draft: &Draft, module: &Module, fp64_flavor: Fp64Flavor) -> Linkable {
    let step = draft.steps.iter().position(|step| matches!(step, Step::Dispatch { .. })).expect("a loop is dispatched");
    let pass = &draft.passes[0];
    let iteration = pass.iterations.as_ref().expect("the first pass is the loop's").iteration.id;
    let options = Options { scope: Scope::Function(pass.entry), fp64_flavor, prefix: "$".into(), ..Options::default() };
    let shader = crate::wgsl::emit(module, &options);
    let name_of =
        |id| shader.declarations.iter().find(|it| it.kind == Declared::Function(id)).map_or("", |it| &it.name);
    let renamed = |text: &str| rename(text, name_of(iteration), name_of(pass.entry));

    let arrays = looped.arrays.iter().map(|used| ArrayAccess {
        parameter: source.position(used.array),
        reads: used.reads,
        writes: used.write.is_some(),
        at_counter: used.is_at_counter,
    });
    let mut linkable = Linkable {
        step,
        start: loop_value(0, "start"),
        count: loop_value(0, "count"),
        increment: looped.levels[0].range.step,
        reduces: !looped.reducers.is_empty(),
        arrays: arrays.collect(),
        directives: Vec::new(),
        types: Vec::new(),
        bindings: Vec::new(),
        code: String::new(),
        entry: String::new(),
    };
    let effects = Effects::of(module);
    for declaration in &shader.declarations {
        let (name, code) = (renamed(&declaration.name).into(), renamed(declaration.range.slice(&shader.text).trim()));
        let binding = shader.bindings.iter().find(|binding| binding.name == declaration.name);
        match (declaration.kind, binding) {
            (Declared::Directive, _) => linkable.directives.push(code),
            (Declared::Struct, _) => linkable.types.push(Declaration { name, code }),
            (_, Some(binding)) => linkable.bindings.push(LinkedBinding {
                name,
                r#type: code.split_once(": ").map_or("", |(_, ty)| ty.trim_end_matches(';')).to_owned(),
                resource: draft.resource_of(step, binding.source),
                kind: binding_kind(module, &effects, pass.entry, binding.source),
            }),
            (Declared::Function(id), _) if id == pass.entry => linkable.entry = code + "\n",
            (Declared::Function(id), _) if id == iteration => linkable.code += &(after_earlier(&code) + "\n"),
            _ => linkable.code += &(code + "\n"),
        }
    }
    linkable
}

/// Gives two functions the names that a runtime relies on, and takes those from whatever else has them.
fn rename(text: &str, iteration: &str, main: &str) -> String {
    let mut renamed = String::new();
    let mut rest = text;
    while let Some(start) = rest.find('$') {
        let is_letter = |letter: char| letter == '_' || letter.is_ascii_alphanumeric() || !letter.is_ascii();
        let length = rest[start + 1..].find(|letter| !is_letter(letter)).map_or(rest.len() - start, |end| end + 1);
        let name = &rest[start..start + length];
        renamed += &rest[..start];
        match name {
            _ if name == iteration => renamed += ITERATION,
            _ if name == main => renamed += MAIN,
            ITERATION | MAIN | EARLIER => renamed += &format!("{name}__own"),
            _ => renamed += name,
        }
        rest = &rest[start + length..];
    }
    renamed + rest
}

/// The function of one parameter, with a call of [`EARLIER`] at its start.
fn after_earlier(function: &str) -> String {
    let parameter = function.split(['(', ':']).nth(1).unwrap_or_default();
    function.replacen('{', &format!("{{\n  {EARLIER}({parameter});"), 1)
}
