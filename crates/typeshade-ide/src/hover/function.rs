//! Hover on a function or a kernel loop: where it runs, what it became, and the start of its WGSL.

use typeshade_analysis::capabilities::Capabilities;
use typeshade_analysis::schedule::Parallel;
use typeshade_analysis::tiers::{Kind, Tier, Verdicts};
use typeshade_codegen::plan::{PlanOptions, compile_functions};
use typeshade_codegen::verdicts::verdicts_of;
use typeshade_compiler::{Analysis, BuildOptions, Origin, Snapshot, generated_code};
use typeshade_diagnostics::{Location, Span, TextRange, count};
use typeshade_ir::plan::{Size, Step};
use typeshade_ir::{Extent, FunctionId, Loop, Stmt, StmtKind};
use typeshade_sema::DefId;

use super::{Hover, code, listed, table};
use crate::LastGood;
use crate::function_tiers::has_wgsl;
use crate::item::ItemView;
use crate::kernel_loops::{ShownLoop, about_function, function_of, kernel_loops};
use crate::last_good::Facts;

const EXCERPT_LINES: usize = 14;

pub fn describe(snapshot: &Snapshot, last_good: &LastGood, def: DefId) -> Option<String> {
    if snapshot.origin(def.file()) == Origin::BuiltIn {
        return None;
    }
    let (view, _) = ItemView::declaring(snapshot, def)?;
    let function = function_of(last_good.present(snapshot)?, view, def.decl)?;
    let line = |it: &ShownLoop<'_>| snapshot.lines(def.file()).line_of(it.range.start) + 1;
    let loops = kernel_loops(view, last_good, def.decl);
    let loops = loops.iter().map(|it| format!("- The loop on line {} is {}", line(it), it.explanation()));
    sections(snapshot, last_good, function, loops.collect::<Vec<_>>().join("\n"), None)
}

/// On the keyword of a kernel function's loop.
pub fn on_loop(view: ItemView<'_>, last_good: &LastGood, offset: u32) -> Option<Hover> {
    let decl = *view.decls_at(offset).first()?;
    let loops = kernel_loops(view, last_good, decl);
    let keyword = |it: &ShownLoop<'_>| {
        let text = it.range.slice(view.snapshot.text(view.file()));
        TextRange::new(it.range.start, it.range.start + text.bytes().take_while(u8::is_ascii_alphabetic).count() as u32)
    };
    let shown = loops.iter().find(|it| keyword(it).touches(offset))?;
    let function = function_of(last_good.present(view.snapshot)?, view, decl)?;
    let markdown = sections(
        view.snapshot,
        last_good,
        function,
        format!("This loop is {}", shown.explanation()),
        Some(shown.looped),
    )?;
    Some(Hover { range: keyword(shown), markdown })
}

fn sections(
    snapshot: &Snapshot,
    last_good: &LastGood,
    function: FunctionId,
    loops: String,
    only_loop: Option<&Loop>,
) -> Option<String> {
    let Some(facts) = last_good.function(snapshot, function) else {
        return Some(tier_table(&verdicts_of(last_good.present(snapshot)?, function)?, None, &|_| None));
    };
    let verdicts = verdicts_of(facts.analysis, function);
    // A back end takes no program with an error, not even in another function.
    let built = last_good.program(snapshot).filter(|built| built.analysis.module.functions.contains_key(&function));
    let built = built.filter(|_| verdicts.as_ref().is_none_or(has_wgsl));
    let stale = facts.is_stale.then(|| "**Stale:** the function has an error, and this is from before it.".to_owned());
    let source = &facts.analysis.module[function];
    let line_of = |span: Span| {
        let is_in_function = span.anchor == source.extent.anchor && span != source.origin;
        let at = facts.locate(snapshot, Some(span).filter(|_| is_in_function)?)?;
        Some(snapshot.lines(at.file).line_of(at.range.start) + 1)
    };
    let runs = match &verdicts {
        Some(verdicts) => tier_table(verdicts, on_webgpu(facts.analysis, built, verdicts, only_loop), &line_of),
        None => "It runs wherever its callers do.".to_owned(),
    };
    let excerpt = built.and_then(|built| {
        let note = if built.is_stale && !facts.is_stale { "// Stale: from before the file's errors.\n" } else { "" };
        Some(code("wgsl", &format!("{note}{}", excerpt(built.analysis, function, only_loop)?)))
    });
    let about = about_function(facts.analysis, function);
    let all = [
        stale,
        Some(loops).filter(|it| !it.is_empty()),
        Some(runs),
        about,
        features(facts.analysis, function),
        excerpt,
    ];
    Some(all.into_iter().flatten().collect::<Vec<_>>().join("\n\n"))
}

fn tier_table(verdicts: &Verdicts, on_webgpu: Option<String>, line_of: &dyn Fn(Span) -> Option<u32>) -> String {
    let row = |tier: Tier| {
        let how = match (tier, verdicts.kind) {
            (Tier::Cpu, Kind::Compute) => "as JavaScript, one invocation after another",
            (Tier::Cpu, _) => "as JavaScript",
            (Tier::WebGpu, _) => on_webgpu.as_deref().unwrap_or("as WGSL"),
            (Tier::WebGl2, Kind::Kernel | Kind::Compute) => "as GLSL that draws into a texture",
            (Tier::WebGl2, _) => "as GLSL",
        };
        let (verdict, why) = verdicts.lost(tier).map_or(("✓ yes", how), |lost| ("✗ no", &lost.reason));
        let line = verdicts.lost(tier).and_then(|lost| line_of(lost.at)).map(|line| format!(" (line {line})"));
        [tier.title().to_owned(), verdict.to_owned(), format!("{why}{}", line.unwrap_or_default())]
    };
    table(["Tier", "Runs", "Why"], Tier::ALL.map(row))
}

/// The dispatches and their workgroups, of the function or of one of its loops.
fn on_webgpu(
    analysis: &Analysis,
    built: Option<Facts<'_>>,
    verdicts: &Verdicts,
    only_loop: Option<&Loop>,
) -> Option<String> {
    let (module, function) = (&analysis.module, verdicts.function?);
    if verdicts.kind == Kind::Compute {
        let extents = module.entry(function)?.workgroup_size.map(|extent| match extent {
            Extent::Fixed(size) => size.to_string(),
            Extent::Override(id) => format!("`{}`", module[id].name),
        });
        return Some(format!("in workgroups of {}", extents.join(" × ")));
    }
    let built = built.filter(|_| verdicts.kind == Kind::Kernel)?.analysis;
    let (_, plan) =
        compile_functions(built, [(verdicts.name.clone(), function)], PlanOptions::default()).plans.pop()?;
    let gpu = plan.gpu?;
    let kernel = built.kernels.get(&function)?;
    let is_wanted =
        |step: &&Parallel| only_loop.is_none_or(|it| step.levels.iter().any(|level| level.header == it.header));
    let headers: Vec<Span> = kernel.schedule.parallels().filter(is_wanted).map(Parallel::header).collect();
    let of_loop =
        gpu.loop_steps.iter().filter(|(header, _)| headers.contains(header)).flat_map(|(_, steps)| steps.clone());
    let steps: Vec<usize> = if only_loop.is_some() { of_loop.collect() } else { (0..gpu.steps.len()).collect() };
    let is_repeated = |at: usize| {
        gpu.steps
            .iter()
            .enumerate()
            .any(|(end, step)| matches!(step, Step::Repeat { count } if (end - count..end).contains(&at)))
    };
    let repeated =
        steps.iter().filter(|&&at| matches!(gpu.steps[at], Step::Dispatch { .. }) && is_repeated(at)).count();
    let dispatched = steps.iter().filter_map(|&at| match &gpu.steps[at] {
        Step::Dispatch { pass, .. } => gpu.passes.get(*pass),
        _ => None,
    });
    let (mut dispatches, mut sizes) = (0, Vec::new());
    for pass in dispatched {
        dispatches += 1;
        if let Size::Fixed(size) = pass.workgroup_size[0]
            && !sizes.contains(&size.to_string())
        {
            sizes.push(size.to_string());
        }
    }
    let noun = if dispatches == 1 { "dispatch" } else { "dispatches" };
    let repeats = match repeated {
        0 => String::new(),
        all if all == dispatches => " for each step".to_owned(),
        some => format!(" ({some} for each step)"),
    };
    (dispatches > 0).then(|| format!("{dispatches} {noun}{repeats}, in workgroups of {}", sizes.join(" and ")))
}

fn features(analysis: &Analysis, function: FunctionId) -> Option<String> {
    let Analysis { module, effects, .. } = analysis;
    let used = match module.entry(function) {
        Some(entry) => Capabilities::of_entry(module, effects, entry),
        None => Capabilities::of_function(module, effects, function),
    };
    let features: Vec<&str> = used.features().chain(used.language_features.iter().copied()).collect();
    (!features.is_empty()).then(|| format!("On WebGPU it needs {}.", listed(features)))
}

/// The start of the generated function that holds the author's statements: those of one loop, for a kernel function.
fn excerpt(analysis: &Analysis, function: FunctionId, only_loop: Option<&Loop>) -> Option<String> {
    let source = &analysis.module[function];
    // The statements of a nest stand in its innermost loop.
    fn first_loop(block: &[Stmt]) -> Option<&Loop> {
        block.iter().find_map(|stmt| if let StmtKind::Loop(looped) = &stmt.kind { Some(&**looped) } else { None })
    }
    let looped = only_loop.or_else(|| first_loop(&source.body)).filter(|_| source.is_kernel());
    let looped = std::iter::successors(looped, |looped| first_loop(looped.body.get(..1)?)).last();
    let wanted = looped.and_then(|it| it.body.first()).map_or(source.extent, |stmt| stmt.origin);
    let in_item =
        |span: Span| (span.anchor == wanted.anchor).then_some(Location { file: span.anchor.file, range: span.range });
    let generated = generated_code(analysis, Some(function), &BuildOptions::default(), &in_item).ok()?;
    let inner = generated.mappings.iter().find(|it| wanted.range.contains(it.source.range))?.generated;
    let outer = generated.mappings.iter().find(|it| it.generated.contains(inner))?.generated;
    let lines: Vec<&str> = outer.slice(&generated.text).trim_end().lines().collect();
    Some(match lines.len() {
        length if length <= EXCERPT_LINES + 1 => lines.join("\n"),
        length => {
            format!("{}\n  // … {} more", lines[..EXCERPT_LINES].join("\n"), count(length - EXCERPT_LINES, "line"))
        }
    })
}
