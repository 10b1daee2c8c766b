//! The quick fix for a `get` that no `has` guards.

use typeshade_diagnostics::{Edit, Fix, TextRange};
use typeshade_syntax::ast::ExprId;

use super::Checker;
use crate::ty::Length;
use crate::{Db, Ty, db, decl};

impl Checker<'_> {
    /// Writes `map.has(key) ? map.get(key)! : zero`. It reads the file's text, so call it only on an error.
    pub(super) fn guard_fix(&self, call: ExprId, map: ExprId, key: ExprId, value: &Ty) -> Option<Fix> {
        let db = self.resolver.db;
        let start = db::locate(db, self.resolver.span(TextRange::default()));
        let text = db::tree(db, start.file).text.get(start.range.start as usize..)?;
        let [call, map, key] = [call, map, key].map(|expr| self.item[expr].range);
        let (before, after) = (text.get(..call.start as usize)?.trim_end(), text.get(call.end as usize..)?);
        let has_mark = after.starts_with('!') && !after.starts_with("!=");
        let is_assigned = before.strip_suffix('=').is_some_and(|rest| !rest.ends_with(['=', '!', '<', '>']));
        let stands_alone = (is_assigned || before.ends_with(['(', '[', ',']))
            && after[usize::from(has_mark)..].trim_start().starts_with([';', ')', ']', '}', ',']);
        let (test, zero) = (format!("{}.has({})", map.slice(text), key.slice(text)), zero(db, value)?);
        let guarded = format!("{test} ? {}! : {zero}", call.slice(text));
        let at = self.resolver.span(TextRange::new(call.start, call.end + u32::from(has_mark)));
        let edit = Edit::new(at, if stands_alone { guarded } else { format!("({guarded})") });
        Some(Fix::suggestion(format!("Guard it with `{test}`, and fall back to `{zero}`"), vec![edit]))
    }
}

fn zero(db: &dyn Db, ty: &Ty) -> Option<String> {
    Some(match ty {
        Ty::Scalar(_) => "0".to_owned(),
        Ty::Vector(..) => format!("{ty}(0)"),
        Ty::Matrix { .. } => format!("{ty}()"),
        Ty::Array(array) if matches!(array.length, Length::Fixed(_)) => format!("{ty}()"),
        Ty::Key(keys) => format!("{:?}", keys.first()?),
        Ty::Struct(strukt) => {
            let field = |field: &decl::Field| Some(format!("{}: {}", field.name, zero(db, &field.ty)?));
            format!("{{ {} }}", decl::fields(db, strukt).iter().map(field).collect::<Option<Vec<_>>>()?.join(", "))
        }
        _ => return None,
    })
}
