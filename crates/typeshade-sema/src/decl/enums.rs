//! The values of an enum's members.

use smol_str::SmolStr;
use typeshade_diagnostics::Rule;
use typeshade_ir::Scalar;
use typeshade_syntax::ast::{DeclKind, ExprKind};

use crate::body::Target;
use crate::resolve::{Constant, Resolver};
use crate::{Database, DefId, Query};

type Members = Vec<(SmolStr, DefId, i32)>;

/// The members of an enum, with their values.
pub fn enum_members(db: &Database, def: DefId) -> &[(SmolStr, DefId, i32)] {
    static MEMBERS: Query<DefId, Members> = Query::new("enum_members", numbered).in_cycle(|_, _| Members::new());
    fn numbered(db: &Database, &def: &DefId) -> Members {
        Resolver::quiet(db, def).map(|mut resolver| resolver.number_members()).unwrap_or_default()
    }
    MEMBERS.get(db, &def)
}

impl Resolver<'_> {
    pub(super) fn number_members(&mut self) -> Members {
        let item = self.item;
        let DeclKind::Enum { members } = &self.decl().kind else { return Members::new() };
        let mut numbered = Members::new();
        for &member in members {
            let name = &item[member].name;
            let mut value = Some(numbered.last().map_or(0, |last| i64::from(last.2) + 1));
            let mut range = name.range;
            if let DeclKind::EnumMember { value: Some(written) } = item[member].kind {
                range = item[written].range;
                let earlier = |name: &str| numbered.iter().rev().find(|it| it.0 == name);
                let nearer = |name: &str| earlier(name).map(|it| Some(Constant::typed(f64::from(it.2), Scalar::I32)));
                let constant = self.constant_among(written, &nearer).filter(|it| it.value.fract() == 0.0);
                let is_shift = constant.is_some_and(|it| !it.is_open && it.value == f64::from(1u32 << 31));
                value = constant.map(|it| if is_shift { i64::from(i32::MIN) } else { it.value as i64 });
                for (_, expr) in item.exprs.iter().filter(|(_, expr)| range.contains(expr.range)) {
                    if let ExprKind::Name(name) = &expr.kind
                        && let Some(earlier) = earlier(name)
                    {
                        self.refer(expr.range, Target::Def(earlier.1));
                    }
                }
                if item[written].kind == ExprKind::Missing {
                    value = Some(0);
                }
            }
            let value = value.and_then(|value| i32::try_from(value).ok()).unwrap_or_else(|| {
                self.error(
                    Rule::TypeMismatch,
                    range,
                    format!("`{}` needs a constant value that is an `i32`", name.text),
                )
                .help("an enum's members are whole numbers; for strings, use a union such as `\"a\" | \"b\"`");
                0
            });
            if numbered.iter().any(|it| it.0 == name.text) {
                self.error(Rule::DuplicateName, name.range, format!("the enum already has a member `{}`", name.text));
            }
            numbered.push((name.text.clone(), self.def.sibling(member), value));
        }
        numbered
    }
}
