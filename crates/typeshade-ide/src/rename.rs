//! Gives something a new name, unless that would change what the program means.
//!
//! No rule of scope is repeated here. The edits are tried on a copy of the project, where the new name must be found
//! at the edited places and no others, and where no error may be new.

mod aliases;

use std::collections::BTreeSet;

use typeshade_compiler::{Encoding, Finding, Origin, Snapshot, apply_edits};
use typeshade_diagnostics::{Edit, FileId, Location, TextRange};
use typeshade_sema::scope::Space;

use self::aliases::alias_behind;
use crate::item::ItemView;
use crate::occurrences::{Occurrence, is_member, is_name, is_reserved, lookup, occurrence_at};
use crate::search::{self, Found};
use crate::{Definition, Kind, render};

/// Why a rename is refused, as a message for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RenameError(pub String);

impl std::fmt::Display for RenameError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for RenameError {}

/// The range of the name at an offset, if it can be renamed.
pub fn prepare_rename(snapshot: &Snapshot, file: FileId, offset: u32) -> Result<TextRange, RenameError> {
    renamable(snapshot, file, offset).map(|occurrence| occurrence.range)
}

/// Renames what is named at an offset. A name that `as` gave is renamed alone, and stays when the original changes.
pub fn rename(
    snapshot: &Snapshot,
    file: FileId,
    offset: u32,
    new_name: &str,
) -> Result<Vec<Edit<Location>>, RenameError> {
    let occurrence = renamable(snapshot, file, offset)?;
    let old_name = occurrence.range.slice(snapshot.text(file));
    if new_name == old_name {
        return Ok(Vec::new());
    }
    check_spelling(snapshot, &occurrence.definition, new_name)?;
    let found = sites_to_rename(snapshot, file, &occurrence);
    if let Some(site) = found.sites.iter().find(|site| snapshot.origin(site.at.file) != Origin::Project) {
        let place = describe(snapshot, site.at);
        return Err(RenameError(format!("`{old_name}` must keep its name, which a package also uses, at {place}")));
    }
    let changes = found.sites.iter().map(|site| {
        let renames = |member| {
            let mut meanings = site.meanings.iter().map(|it| &it.definition);
            meanings.any(|it| found.group.contains(it) && is_member(snapshot, it) == member)
        };
        match (site.is_shorthand, renames(true), renames(false)) {
            (true, true, false) => (Edit::new(site.at, format!("{new_name}: {old_name}")), 0),
            (true, false, true) => (Edit::new(site.at, format!("{old_name}: {new_name}")), old_name.len() as u32 + 2),
            _ => (Edit::new(site.at, new_name), 0),
        }
    });
    let (edits, name_offsets): (Vec<_>, Vec<u32>) = changes.unzip();
    Trial::new(snapshot, &edits).judge(&name_offsets, old_name, new_name)?;
    Ok(edits)
}

fn renamable(snapshot: &Snapshot, file: FileId, offset: u32) -> Result<Occurrence, RenameError> {
    let occurrence =
        occurrence_at(snapshot, file, offset).ok_or(RenameError("there is no name here to rename".into()))?;
    let (definition, name) = (&occurrence.definition, occurrence.range.slice(snapshot.text(file)));
    let declaring_file = alias_behind(snapshot, Location { file, range: occurrence.range }, definition)
        .map(|alias| alias.file)
        .or_else(|| Some(definition.targets(snapshot).first()?.file));
    let reason = match (definition, declaring_file.map(|file| snapshot.origin(file))) {
        (Definition::RecordElement(_), _) => "is a key of a `Record`, not a declared name",
        (_, None | Some(Origin::BuiltIn)) => "is built in",
        (_, Some(Origin::Package)) => "is declared in an installed package",
        _ if definition.kind(snapshot) == Kind::Constructor => "is a keyword",
        _ => return Ok(occurrence),
    };
    Err(RenameError(format!("`{name}` {reason}, so it cannot be renamed")))
}

fn check_spelling(snapshot: &Snapshot, definition: &Definition, name: &str) -> Result<(), RenameError> {
    let is_member = is_member(snapshot, definition);
    let reason = if !is_name(name) || (name.starts_with('#') && !is_member) {
        "is not a valid name"
    } else if name == "constructor" && is_member || is_reserved(name) && !is_member {
        "is a keyword"
    } else if !is_member && !render::signatures(snapshot, &Definition::BuiltinType(name.into())).is_empty() {
        "is a built-in type"
    } else {
        return Ok(());
    };
    Err(RenameError(format!("`{name}` {reason}")))
}

fn sites_to_rename(snapshot: &Snapshot, file: FileId, occurrence: &Occurrence) -> Found {
    let name = occurrence.range.slice(snapshot.text(file));
    let alias = alias_behind(snapshot, Location { file, range: occurrence.range }, &occurrence.definition);
    let mut found = search::everywhere(snapshot, file, occurrence);
    found.sites.retain(|site| {
        site.at.range.slice(snapshot.text(site.at.file)) == name
            && alias_behind(snapshot, site.at, &occurrence.definition) == alias
    });
    found
}

/// The project before and after some edits, which are sorted.
struct Trial<'a> {
    before: &'a Snapshot,
    after: Snapshot,
    edits: &'a [Edit<Location>],
    /// Those that are edited, and their importers.
    files: Vec<FileId>,
}

impl<'a> Trial<'a> {
    fn new(before: &'a Snapshot, edits: &'a [Edit<Location>]) -> Self {
        let by_file = edits.chunk_by(|a, b| a.at.file == b.at.file);
        let texts: Vec<_> = by_file.map(|it| (it[0].at.file, apply_edits(before.lines(it[0].at.file), it))).collect();
        let files: BTreeSet<FileId> =
            texts.iter().flat_map(|&(file, _)| std::iter::once(file).chain(before.importers(file))).collect();
        Self { before, after: before.with_texts(&texts), edits, files: files.into_iter().collect() }
    }

    /// Where a place starts once the edits are made.
    fn moved(&self, at: Location) -> (FileId, u32) {
        let earlier = self.edits.iter().filter(|edit| edit.at.file == at.file && edit.at.range.start < at.range.start);
        (at.file, earlier.fold(at.range.start, |start, edit| start + edit.text.len() as u32 - edit.at.range.len()))
    }

    /// `name_offsets` says where the new name starts in the text of each edit.
    fn judge(&self, name_offsets: &[u32], old_name: &str, new_name: &str) -> Result<(), RenameError> {
        let refuse = |reason: String| Err(RenameError(format!("cannot rename `{old_name}` to `{new_name}`: {reason}")));
        let renamed: Vec<(FileId, u32)> = (self.edits.iter().zip(name_offsets))
            .map(|(edit, offset)| (edit.at.file, self.moved(edit.at).1 + offset))
            .collect();
        let first = renamed.first().and_then(|&(file, start)| Some((file, occurrence_at(&self.after, file, start)?)));
        let found = first.map(|(file, occurrence)| sites_to_rename(&self.after, file, &occurrence).sites);
        let found: BTreeSet<_> = found.iter().flatten().map(|site| (site.at.file, site.at.range.start)).collect();

        let views: Vec<_> = self.files.iter().flat_map(|&file| ItemView::all(self.before, file)).collect();
        let namesakes = search::sites_spelled(&views, new_name);
        if let Some(taken) = namesakes.iter().find(|site| found.contains(&self.moved(site.at))) {
            let declared = taken.meanings.iter().find_map(|it| declared_at(self.before, &it.definition));
            let place = describe(self.before, declared.unwrap_or(taken.at));
            return refuse(format!("it would clash with the `{new_name}` at {place}"));
        }
        if let Some((lost, _)) = self.edits.iter().zip(&renamed).find(|(_, start)| !found.contains(start)) {
            let meaning = meaning_at(self.before, lost.at, new_name).unwrap_or_else(|| "something else".to_owned());
            return refuse(format!("at {}, that name means {meaning}", describe(self.before, lost.at)));
        }
        let (old_errors, new_errors) = (self.before.errors(&self.files), self.after.errors(&self.files));
        let count = |errors: &[Finding], like: &Finding| {
            errors.iter().filter(|error| (error.at.file, error.rule) == (like.at.file, like.rule)).count()
        };
        let has_grown = |error: &&Finding| count(&new_errors, error) > count(&old_errors, error);
        let grown = new_errors.iter().filter(has_grown);
        match grown.max_by_key(|error| error.message.contains(new_name)) {
            Some(error) => refuse(format!("{}, at {}", error.message, describe(&self.after, error.at))),
            None => Ok(()),
        }
    }
}

fn declared_at(snapshot: &Snapshot, definition: &Definition) -> Option<Location> {
    definition.targets(snapshot).first().map(|target| Location { file: target.file, range: target.name_range })
}

/// What a name that follows no dot stands for at a place, such as "the parameter at main.shade.ts:3".
fn meaning_at(snapshot: &Snapshot, at: Location, name: &str) -> Option<String> {
    if is_member(snapshot, &occurrence_at(snapshot, at.file, at.range.start)?.definition) {
        return None;
    }
    let definition = lookup(ItemView::at(snapshot, at.file, at.range.start)?, at.range.start, Space::Value, name)?;
    let noun = match definition.kind(snapshot) {
        Kind::Parameter => "parameter",
        Kind::Variable => "variable",
        Kind::Function => "function",
        _ => "declaration",
    };
    Some(format!("the {noun} at {}", describe(snapshot, declared_at(snapshot, &definition)?)))
}

fn describe(snapshot: &Snapshot, at: Location) -> String {
    let line = snapshot.lines(at.file).position(at.range.start, Encoding::Utf8).line + 1;
    format!("{}:{line}", snapshot.path(at.file).file_name().unwrap_or_default().to_string_lossy())
}
