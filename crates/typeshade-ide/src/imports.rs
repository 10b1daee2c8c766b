//! What a file could import, and the edit that imports it.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use typeshade_compiler::{Finding, MemoryFiles, Origin, Project, Snapshot};
use typeshade_diagnostics::{Edit, FileId, Fix, Location, Rule, TextRange, nearest_name};
use typeshade_sema::decl::{self, FunctionKind};
use typeshade_sema::scope::{self, DefKind, Space, Symbol};
use typeshade_sema::{Database, Instance, stdlib};
use typeshade_syntax::ast::DeclKind;
use typeshade_syntax::{TokenKind, tokens};

use crate::item::{ItemView, imported_file, specifier, unquoted};
use crate::specifiers::{ending, escaped, is_relative, relative, without_ending};
use crate::{Definition, Kind, render};

/// A file that can be imported.
pub(crate) struct Source {
    pub specifier: String,
    /// `None` for a built-in module that nothing has loaded.
    file: Option<FileId>,
    is_imported: bool,
}

/// An exported name, described so that it outlives its project.
#[derive(Clone)]
pub(crate) struct Export {
    pub name: SmolStr,
    pub kind: Kind,
    pub detail: Option<String>,
    pub documentation: Option<String>,
    /// Those in which code can use it. An entry or a kernel function has none.
    pub spaces: Vec<Space>,
    /// `None` in a module that is not loaded.
    pub definition: Option<Definition>,
}

/// For a finding on an unknown name, one fix for each file that it can be imported from, nearest first. For a path
/// that names no file, one for each shader that it may have meant.
pub fn import_fixes(snapshot: &Snapshot, finding: &Finding) -> Vec<Fix<Location>> {
    let space = match finding.rule {
        Rule::UnknownName | Rule::UnknownFunction => Space::Value,
        Rule::UnknownType => Space::Type,
        Rule::Import => return path_fixes(snapshot, finding.at),
        _ => return Vec::new(),
    };
    let Location { file, range } = finding.at;
    let (text, written) = (snapshot.text(file), range.slice(snapshot.text(file)));
    let name =
        tokens(written).next_code().filter(|it| it.kind == TokenKind::Word).map_or("", |it| it.range.slice(written));
    let before = TextRange::new(0, range.start).slice(text);
    let is_member = before.ends_with('.') && !before.ends_with("...");
    if is_member
        || crate::occurrences::occurrence_at(snapshot, file, range.start).is_some_and(|it| !it.definition.is_builtin())
    {
        return Vec::new();
    }
    let offers =
        |source: &&Source| source.exports(snapshot, |it| it == name).iter().any(|it| it.spaces.contains(&space));
    let fix = |source: &Source| {
        let title = format!("Import `{name}` from \"{}\"", source.specifier);
        Fix::suggestion(title, vec![import_edit(snapshot, file, source, name)])
    };
    sources(snapshot, file).iter().filter(offers).map(fix).collect()
}

fn path_fixes(snapshot: &Snapshot, Location { file, range }: Location) -> Vec<Fix<Location>> {
    /// `geo` for both `./lib/geo.shade.ts` and `./geo/index.shade.ts`.
    fn stem(path: &str) -> &str {
        let path = without_ending(path);
        let path = path.strip_suffix(".shade").unwrap_or(path);
        path.strip_suffix("/index").unwrap_or(path).rsplit('/').next().unwrap_or_default()
    }
    let text = snapshot.text(file);
    let inside = unquoted(text, range);
    let written = inside.slice(text);
    let Some(quote) =
        range.slice(text).chars().next().filter(|_| snapshot.imports(file).get(written).is_some_and(Result::is_err))
    else {
        return Vec::new();
    };
    let sources = sources(snapshot, file);
    let paths = || sources.iter().map(|source| source.specifier.as_str());
    let mut meant: Vec<&str> = paths().filter(|path| is_relative(path) && stem(path) == stem(written)).collect();
    meant.sort_by_key(|path| !path.starts_with(without_ending(written)));
    if meant.is_empty() {
        meant.extend(
            nearest_name(stem(written), paths().map(stem)).and_then(|name| paths().find(|path| stem(path) == name)),
        );
    }
    let fix = |path: &str| {
        let edit = Edit::new(Location { file, range: inside }, escaped(path, quote));
        Fix::suggestion(format!("Import from \"{path}\""), vec![edit])
    };
    meant.into_iter().map(fix).collect()
}

/// Every other shader of the project, the modules of packages that any of them imports, and the built-in modules.
/// Those that `importer` imports already come first, and then the nearest.
pub(crate) fn sources(snapshot: &Snapshot, importer: FileId) -> Vec<Source> {
    let own: Vec<FileId> = snapshot.file_ids().filter(|&file| snapshot.origin(file) == Origin::Project).collect();
    let resolved =
        |file| snapshot.imports(file).iter().filter_map(|(name, to)| Some((*to.as_ref().ok()?, name.as_str())));
    let imported: FxHashMap<FileId, &str> = resolved(importer).collect();
    let in_use = || std::iter::once(importer).chain(own.iter().copied()).flat_map(resolved);
    let usual_ending = in_use().find(|(_, name)| is_relative(name)).map_or(".ts", |(_, name)| ending(name));

    let neighbours = own.iter().filter(|&&file| snapshot.is_shader(file));
    let mut specifiers: FxHashMap<FileId, String> = neighbours
        .filter_map(|&file| Some((file, relative(snapshot.path(importer), snapshot.path(file), usual_ending)?)))
        .collect();
    let packaged = in_use().filter(|(_, name)| !is_relative(name));
    specifiers.extend(packaged.chain(resolved(importer)).map(|(file, name)| (file, name.to_owned())));
    specifiers.remove(&importer);

    let source = |(file, specifier)| Source { specifier, file: Some(file), is_imported: imported.contains_key(&file) };
    let mut sources: Vec<Source> = specifiers.into_iter().map(source).collect();
    for (specifier, _) in stdlib::MODULES {
        if sources.iter().all(|source| source.specifier != specifier) {
            sources.push(Source { specifier: specifier.to_owned(), file: None, is_imported: false });
        }
    }
    sources.sort_by_cached_key(|Source { specifier, is_imported, .. }| {
        (
            !is_imported,
            !is_relative(specifier),
            specifier.matches('/').count(),
            specifier.starts_with(".."),
            specifier.clone(),
        )
    });
    sources
}

impl Source {
    pub fn exports(&self, snapshot: &Snapshot, is_wanted: impl Fn(&str) -> bool) -> Vec<Export> {
        let Some(file) = self.file else {
            let all = BUILT_IN_EXPORTS.get(self.specifier.as_str()).into_iter().flatten();
            return all.filter(|export| is_wanted(&export.name)).cloned().collect();
        };
        let (db, module) = (snapshot.db(), Symbol::Module(file));
        let describe = |(name, symbol): (SmolStr, Symbol)| {
            let definition = Definition::of_symbol(&symbol)?;
            let spaces = [Space::Value, Space::Type].into_iter();
            let spaces = spaces
                .filter(|&space| scope::member(db, &module, space, &name).is_some_and(|it| is_usable(snapshot, &it)));
            Some(Export {
                kind: definition.kind(snapshot),
                detail: render::detail(snapshot, &definition),
                documentation: render::documentation(snapshot, &definition),
                spaces: spaces.collect(),
                definition: Some(definition),
                name,
            })
        };
        scope::exports(db, file).into_iter().filter(|(name, _)| is_wanted(name)).filter_map(describe).collect()
    }
}

/// Whether shader code can name it, as it cannot an entry or a kernel function.
pub(crate) fn is_usable(snapshot: &Snapshot, symbol: &Symbol) -> bool {
    let Symbol::Def(def, DefKind::Function) = *symbol else { return true };
    decl::signature(snapshot.db(), &Instance::of(def)).kind == FunctionKind::Plain
}

static BUILT_IN_EXPORTS: LazyLock<FxHashMap<&str, Vec<Export>>> = LazyLock::new(|| {
    let mut project = Project::with_database(Arc::new(MemoryFiles::default()), Database::for_editor(None));
    let imports: String = stdlib::MODULES.iter().map(|(name, _)| format!("export * from {name:?};\n")).collect();
    let root = project.set_text("/all.shade.ts", format!("\"use typeshade\";\n{imports}"));
    let exports_of = |specifier: &str| {
        let file = *project.imports(root).get(specifier)?.as_ref().ok()?;
        let exports =
            Source { specifier: specifier.to_owned(), file: Some(file), is_imported: true }.exports(&project, |_| true);
        Some(exports.into_iter().map(|export| Export { definition: None, ..export }).collect())
    };
    stdlib::MODULES.iter().filter_map(|&(specifier, _)| Some((specifier, exports_of(specifier)?))).collect()
});

/// Adds `name` to an import of the source, or writes a new one below the others, in the style of the file.
pub(crate) fn import_edit(snapshot: &Snapshot, file: FileId, source: &Source, name: &str) -> Edit<Location> {
    let text = snapshot.text(file);
    let insert = |at: u32, text: String| Edit::new(Location { file, range: TextRange::empty(at) }, text);
    let directive = snapshot.tree(file).directive.unwrap_or_default();
    let (mut last, mut last_specifier) = (None, directive);
    for view in ItemView::all(snapshot, file) {
        let Some(decl) = view.item.decls.values().next() else { continue };
        let DeclKind::Import { names, .. } = &decl.kind else { continue };
        let code = view.code();
        let is_for_types = code
            .iter()
            .skip_while(|it| it.range.start < view.range.start)
            .nth(1)
            .is_some_and(|it| it.range.slice(text) == "type");
        if let Some(listed) = names.last().filter(|_| !is_for_types)
            && imported_file(snapshot, file, decl).is_some_and(|imported| Some(imported) == source.file)
        {
            let line =
                TextRange::new(view.range.start, view.place(listed.original.range).start).slice(text).rsplit_once('\n');
            let indent = line.map(|(_, line)| line).filter(|line| matches!(line.trim(), "" | "type"));
            let gap =
                indent.map_or(" ".to_owned(), |line| format!("\n{}", &line[..line.len() - line.trim_start().len()]));
            return insert(view.place(listed.alias.range).end, format!(",{gap}{name}"));
        }
        last = Some(view.range);
        last_specifier = specifier(decl).map_or(last_specifier, |it| view.place(it.range));
    }
    let quote = if last_specifier.slice(text).starts_with('\'') { '\'' } else { '"' };
    let above = last.unwrap_or(directive);
    let rest = &text[above.end as usize..];
    let has_semicolon = above.slice(text).ends_with(';') || rest.starts_with(';');
    let line = &rest[..rest.find(['\n', '\r']).unwrap_or(rest.len())];
    // A comment stays on its line, but more code there may run on to the next.
    let is_line_done = tokens(line).all(|it| it.is_comment() || it.range.slice(line) == ";");
    let at = above.end + if is_line_done { line.len() as u32 } else { u32::from(rest.starts_with(';')) };
    let (gap, end) = (if last.is_some() { "\n" } else { "\n\n" }, if has_semicolon { ";" } else { "" });
    insert(at, format!("{gap}import {{ {name} }} from {quote}{}{quote}{end}", escaped(&source.specifier, quote)))
}
