//! What a caller may know of a function's `return`s.

use typeshade_diagnostics::TextRange;
use typeshade_syntax::ast::{FunctionBody, FunctionId, Item, StmtId, StmtKind};

use crate::{Database, Instance, Query, Ty, body, decl};

/// The written or inferred result. It stays equal through most edits of the body.
pub(crate) fn result_type<'db>(db: &'db Database, instance: &Instance) -> &'db Ty {
    static INFERRED: Query<Instance, Ty> = Query::new("result_type", |db, it| body::body(db, it).result.clone());
    decl::signature(db, instance).result.as_ref().unwrap_or_else(|| INFERRED.get(db, instance))
}

pub(super) struct ReturnSite {
    pub range: TextRange,
    pub position: Position,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Position {
    /// Nothing would run after it anyway.
    Last,
    Early,
    /// In a loop or a `switch`.
    Nested,
}

/// The function's own `return`s, or its expression body.
pub(super) fn return_sites(item: &Item, function: FunctionId) -> Vec<ReturnSite> {
    let mut sites = Vec::new();
    match item[function].body {
        FunctionBody::None => {}
        FunctionBody::Block(block) => collect(item, block, Position::Last, &mut sites),
        FunctionBody::Expr(value) => {
            sites.push(ReturnSite { range: item[value].range, position: Position::Last });
        }
    }
    sites
}

fn collect(item: &Item, stmt: StmtId, position: Position, sites: &mut Vec<ReturnSite>) {
    match &item[stmt].kind {
        StmtKind::Return(_) => sites.push(ReturnSite { range: item[stmt].range, position }),
        StmtKind::Block(stmts) => {
            let runs = |stmt: &StmtId| !matches!(item[*stmt].kind, StmtKind::Function { .. } | StmtKind::Empty);
            let last = stmts.iter().rposition(runs);
            for (at, &inner) in stmts.iter().enumerate() {
                collect(item, inner, if Some(at) == last { position } else { position.max(Position::Early) }, sites);
            }
        }
        &StmtKind::If { then, otherwise, .. } => {
            [then].into_iter().chain(otherwise).for_each(|branch| collect(item, branch, position, sites));
        }
        &(StmtKind::While { body, .. } | StmtKind::For { body, .. } | StmtKind::ForOf { body, .. }) => {
            collect(item, body, Position::Nested, sites);
        }
        StmtKind::Switch { cases, .. } => {
            cases.iter().flat_map(|case| &case.body).for_each(|&inner| collect(item, inner, Position::Nested, sites));
        }
        _ => {}
    }
}
