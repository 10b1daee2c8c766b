//! The pass that computes a kernel function's result on the device, so that the next call can take it with no wait.

use std::ops::Range;

use typeshade_ir::build::{Builder, assign, struct_type, type_name};
use typeshade_ir::layout::{self, Space};
use typeshade_ir::plan::Resource;
use typeshade_ir::{Access, GlobalKind, LocalKind, Node, Scalar, Stmt, Type};

use super::Planner;
use super::binder::Needs;
use super::source::Touches;
use super::state::Total;
use crate::plan::draft::DraftKept;
use crate::plan::unit::EntryBuilder;

impl Planner<'_> {
    /// `run` has the statements at the end of the function. It changes nothing that the usual end relies on.
    pub(super) fn keep_result(&mut self, run: Range<usize>) {
        let source = self.source;
        let Some(result) = source.facts.schedule.result.as_ref().filter(|_| source.keeps_result) else { return };
        let needed = source.slice(run.clone(), source.touches[run.end].used.clone(), |_| false);
        let statements: Vec<&Stmt> = needed.iter().filter_map(|&position| source.statements[position]).collect();
        let nodes = || statements.iter().map(|stmt| Node::Stmt(stmt)).chain([Node::Expr(result)]);
        let mut touches = source.touches(nodes());
        touches.used.retain(|&variable| source.is_declared_before(run.start, variable));
        let lost = self.lost();
        let needs_device = !touches.suits_host(|variable| !lost.contains(&variable));
        // The host's doubles have more digits than the device's.
        let has_doubles = nodes().any(|node| node.any(|it| matches!(it, Node::Expr(it) if is_double(&it.ty))));
        if !needs_device || has_doubles || !source.touches[run.start..=run.end].iter().all(|it| self.only_computes(it))
        {
            return;
        }
        self.call_host(run.start);

        let name = format!("{}_result", source.function.name);
        let totals: Vec<Total> =
            self.totals.iter().filter(|it| touches.used.contains(&it.variable())).cloned().collect();
        let needs = Needs {
            values: totals.iter().map(|total| (total.count.clone(), "count".into(), Type::U32)).collect(),
            guarded: self.guarded_arrays(nodes()),
            ..Needs::default()
        };
        let mut binder = self.binder(&name, &touches, needs);
        let ty = struct_type(type_name(&source.function.name, "Result"), [("value".into(), result.ty.clone())]);
        let stride = layout::size(&ty, Space::Storage);
        let resource =
            self.draft.resource(Resource::Scratch { name: "result".into(), stride, length: None, zeroed: false });
        let kept = self.draft.bind(self.unit, "result", ty, |it| GlobalKind::Storage(it, Access::ReadWrite), resource);

        let mut entry = EntryBuilder::new(Builder::inside(source.function, name, Type::Void), 1, result.origin);
        let code = &mut entry.code;
        for &variable in touches.used.iter().filter(|&it| touches.written.contains(it) || self.has_total(*it)) {
            binder.copy_to_local(variable, LocalKind::Let, code);
        }
        self.combine_totals(&totals, &binder, code);
        code.extend(statements.into_iter().cloned());
        code.push(assign(kept.field(0), result.clone()));
        binder.bind(&mut code.function, self.unit);
        self.draft.kept = Some(DraftKept { step: self.draft.steps.len(), entry: self.unit.add_entry(entry), resource });
    }

    /// Whether nothing shows of the code but the values that it gives to locals.
    fn only_computes(&self, touches: &Touches) -> bool {
        let is_collection = |&variable| matches!(self.source.type_of(variable), Type::Collection(_));
        !(touches.stores() || touches.logs || touches.uses_binding)
            && touches.written.iter().all(|&it| it.local().is_some() && !self.source.is_container(it))
            && !touches.used.iter().any(|it| is_collection(it) || it.local().is_none())
    }
}

fn is_double(ty: &Type) -> bool {
    ty.contains(&|part| part.scalar() == Some(Scalar::F64))
}
