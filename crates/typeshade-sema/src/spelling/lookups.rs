//! What a fix that is built from the core IR needs to know about the source.

use typeshade_diagnostics::Span;

use super::Site;
use crate::Database;
use crate::scope::Space;

/// Whether `name` might mean something of the program's own at this place.
pub fn declares(db: &Database, at: Span, name: &str) -> bool {
    let Some(site) = Site::alone(db, at.anchor) else { return true };
    site.holder(at.range).is_none_or(|owner| site.may_hide(owner, Space::Value, name))
}

/// The type of the local variable that is declared under this name.
pub fn annotation(db: &Database, name: Span) -> Option<String> {
    let site = Site::alone(db, name.anchor)?;
    let local = site.body(site.holder(name.range)?)?.locals.iter().find(|local| local.range == name.range)?;
    Some(local.ty.to_string())
}
