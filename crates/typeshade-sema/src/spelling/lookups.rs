//! What a fix that is built from the core IR needs to know about the source.

use typeshade_diagnostics::Span;

use super::Site;
use crate::Db;
use crate::scope::Space;

/// Whether `name` might mean something of the program's own at this place.
pub fn declares(db: &dyn Db, at: Span, name: &str) -> bool {
    Site::around(db, at).is_none_or(|(site, owner)| site.may_hide(owner, Space::Value, name))
}

/// The type of the local variable that is declared under this name.
pub fn annotation(db: &dyn Db, name: Span) -> Option<String> {
    let (site, owner) = Site::around(db, name)?;
    let local = site.body(owner)?.locals.iter().find(|local| local.range == name.range)?;
    Some(local.ty.to_string())
}
