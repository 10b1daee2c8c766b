//! Which static members build the class that they are reached through.

use smol_str::SmolStr;
use typeshade_ir::OrderedSet;
use typeshade_syntax::ast::{ExprId, ExprKind};

use super::Shape;
use crate::db::declaration;
use crate::{Database, DefId, Query};

/// What a member does with `this`.
#[derive(Clone, Debug, Default, PartialEq)]
struct ThisUses {
    is_built: bool,
    members: Vec<SmolStr>,
}

/// Whether the static member `name` runs `new this()`, itself or through other statics of `this`.
pub(crate) fn builds_this(db: &Database, class: &Shape, name: &SmolStr) -> bool {
    let mut names: OrderedSet<&SmolStr> = [name].into_iter().collect();
    let mut next = 0;
    while let Some(&name) = names.get_index(next) {
        if let Some((_, member)) = class.find(name, true) {
            let uses = THIS_USES.get(db, &member.def);
            if uses.is_built {
                return true;
            }
            names.extend(&uses.members);
        }
        next += 1;
    }
    false
}

static THIS_USES: Query<DefId, ThisUses> = Query::new("this_uses", this_uses);

fn this_uses(db: &Database, &def: &DefId) -> ThisUses {
    let mut uses = ThisUses::default();
    let Some((item, decl)) = declaration(db, def) else { return uses };
    let is_this = |expr: ExprId| item[item.bare(expr)].kind == ExprKind::This;
    for position in decl.exprs.clone() {
        match &item[ExprId::from_raw(position.into())].kind {
            ExprKind::New { callee, .. } => uses.is_built |= is_this(*callee),
            ExprKind::Member { object, name, .. } if is_this(*object) => uses.members.push(name.text.clone()),
            _ => {}
        }
    }
    uses
}
