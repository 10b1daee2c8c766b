//! Loops that certainly never end, and constant headers that overflow their counter.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use typeshade_diagnostics::{Diagnostic, Rule};
use typeshade_ir::fold::Folder;
use typeshade_ir::value::Value;
use typeshade_ir::{
    BinaryOp, Child, Definitions, Expr, Function, FunctionId, LocalId, LocalKind, Loop, LoopForm, Stmt, StmtKind, Type,
};

use crate::counted::{self, Counted, Step, integer_constant};
use crate::effects::EffectLookup;

pub fn check(
    module: &dyn Definitions,
    effects: &dyn EffectLookup,
    folder: &Folder<'_>,
    id: FunctionId,
    function: &Function,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let own = effects.body(id);
    if !own.traits.has_written_loop {
        return;
    }
    let mut constants: FxHashMap<LocalId, Value> = FxHashMap::default();
    let mut declarations: SmallVec<[(LocalId, &Expr); 8]> = SmallVec::new();
    own.traits.each_stmt(function, &mut |stmt| match &stmt.kind {
        StmtKind::Let { local, init: Some(init) }
            if function[*local].kind == LocalKind::Const && matches!(init.ty, Type::Scalar(_)) =>
        {
            declarations.push((*local, init));
        }
        StmtKind::Loop(looped) if matches!(looped.form, LoopForm::For | LoopForm::While) => {
            for (local, init) in declarations.drain(..) {
                if let Ok(value) = folder.fold(init, &|local| constants.get(&local).cloned()) {
                    constants.insert(local, value);
                }
            }
            let is_true = |condition: &Expr| {
                let value = folder.fold(condition, &|local| constants.get(&local).cloned());
                value.is_ok_and(|value| value.as_bool() == Some(true))
            };
            let mistake = if looped.condition.as_ref().is_none_or(is_true) {
                Some(Mistake::AlwaysTrue)
            } else {
                (counted::header(module, function, looped).ok())
                    .and_then(|header| counting_mistake(module, function, &header))
                    .filter(|_| counted::counted(module, effects, function, &own.write_counts, looped).is_ok())
            };
            if let Some(mistake) = mistake.filter(|_| !has_exit(&looped.body, true)) {
                report(function, looped, mistake, diagnostics);
            }
        }
        _ => {}
    });
}

#[derive(Clone, Copy)]
enum Mistake {
    AlwaysTrue,
    StandsStill(LocalId),
    MovesAway(LocalId),
    Overflows(LocalId),
}

fn counting_mistake(module: &dyn Definitions, function: &Function, header: &Counted<'_>) -> Option<Mistake> {
    let Counted { counter, comparison, step, .. } = *header;
    let start = integer_constant(module, function, header.start);
    let bound = integer_constant(module, function, header.bound);
    let holds = |value: i64, bound: i64| match comparison {
        BinaryOp::Less => value < bound,
        BinaryOp::LessEqual => value <= bound,
        BinaryOp::Greater => value > bound,
        BinaryOp::GreaterEqual => value >= bound,
        BinaryOp::Equal => value == bound,
        _ => value != bound,
    };
    if start.zip(bound).is_some_and(|(start, bound)| !holds(start, bound)) {
        return None;
    }
    let direction = match (step, start) {
        (Step::Add(amount), _) => amount.signum(),
        (Step::Multiply(1) | Step::Divide(1), _) | (Step::Multiply(_) | Step::Divide(_), Some(0)) => 0,
        (Step::Multiply(2..), Some(start)) => start.signum(),
        (Step::Divide(2..), Some(start)) => -start.signum(),
        _ => return None,
    };
    let wanted = match comparison {
        BinaryOp::Less | BinaryOp::LessEqual => 1,
        BinaryOp::Greater | BinaryOp::GreaterEqual => -1,
        BinaryOp::NotEqual => start.zip(bound).map_or(direction, |(start, bound)| (bound - start).signum()),
        _ => direction,
    };
    if direction == 0 {
        return Some(Mistake::StandsStill(counter));
    }
    if direction != wanted {
        return Some(Mistake::MovesAway(counter));
    }
    let (mut value, bound) = start.zip(bound)?;
    let range = if function[counter].ty == Type::I32 { i32::MIN.into()..=i32::MAX.into() } else { 0..=u32::MAX.into() };
    if let Step::Add(amount) = step
        && comparison != BinaryOp::Equal
    {
        // Skips to the last trips, which decide.
        value += ((bound - value) / amount - 1).max(0) * amount;
        if comparison == BinaryOp::NotEqual && (bound - value) % amount != 0 {
            return Some(Mistake::Overflows(counter));
        }
    }
    while holds(value, bound) {
        let next = match step {
            Step::Add(amount) => value + amount,
            Step::Multiply(factor) => value.saturating_mul(factor),
            Step::Divide(divisor) => value / divisor,
        };
        if next == value {
            return Some(Mistake::StandsStill(counter));
        }
        if !range.contains(&next) {
            return Some(Mistake::Overflows(counter));
        }
        value = next;
    }
    None
}

/// Whether the statements hold a `return`, or a `break` of the loop around them if `takes_break`.
fn has_exit(stmts: &[Stmt], takes_break: bool) -> bool {
    stmts.iter().any(|stmt| match stmt.kind {
        StmtKind::Return(_) | StmtKind::Invalid => true,
        StmtKind::Break => takes_break,
        _ => {
            let takes_break = takes_break && !matches!(stmt.kind, StmtKind::Loop(_) | StmtKind::Switch { .. });
            let mut found = false;
            stmt.children(|child| {
                found = found || matches!(child, Child::Block(block) if has_exit(block, takes_break))
            });
            found
        }
    })
}

fn report(function: &Function, looped: &Loop, mistake: Mistake, diagnostics: &mut Vec<Diagnostic>) {
    let name = |counter: LocalId| &function[counter].name;
    let (rule, message, help) = match mistake {
        Mistake::AlwaysTrue => (
            Rule::InfiniteLoop,
            "this loop never ends: nothing leaves it".to_owned(),
            "give it a condition that can be false, a `break` of its own, or a `return`",
        ),
        Mistake::StandsStill(counter) => (
            Rule::InfiniteLoop,
            format!("this loop never ends: its step stops changing `{}`", name(counter)),
            "change the start or the step, so that the counter reaches the bound",
        ),
        Mistake::MovesAway(counter) => (
            Rule::InfiniteLoop,
            format!("this loop never ends: its step moves `{}` away from the bound", name(counter)),
            "reverse the step or the comparison",
        ),
        Mistake::Overflows(counter) => (
            Rule::LoopBound,
            format!("`{}` leaves the range of `{}` before this loop ends", name(counter), function[counter].ty),
            "choose a bound that the counter passes within its range, or another type for it",
        ),
    };
    Diagnostic::push(diagnostics, rule, looped.header, message).help(help);
}
