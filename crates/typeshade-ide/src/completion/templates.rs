//! Keywords, and snippets for whole statements and declarations.

use typeshade_sema::decl;
use typeshade_syntax::ast::{MethodKind, Stmt, StmtKind, Visibility};

use super::Completion;
use super::list::{List, Rank, Usage, plain};
use crate::item::ItemView;
use crate::predeclared::{self, Owner};
use crate::search::lineage;
use crate::{Definition, Kind, instances, render};

/// A label, what it writes, and the snippet.
type Template = (&'static str, &'static str, &'static str);

#[rustfmt::skip]
const STATEMENTS: [Template; 6] = [
    ("for", "a counted loop", "for (let ${1:i} = 0; $1 < ${2:count}; $1++) {\n\t$0\n}"),
    ("forof", "a loop over an array", "for (const ${1:value} of ${2:values}) {\n\t$0\n}"),
    ("if", "a branch", "if ($1) {\n\t$0\n}"),
    ("ifelse", "two branches", "if ($1) {\n\t$2\n} else {\n\t$0\n}"),
    ("while", "a loop with a condition", "while ($1) {\n\t$0\n}"),
    ("switch", "a choice among constants", "switch ($1) {\n\tcase $2:\n\t\t$0\n\t\tbreak;\n}"),
];

/// They may follow `export`.
#[rustfmt::skip]
const DECLARATIONS: [Template; 8] = [
    ("function", "a function", "function ${1:name}(${2:x}: ${3:f32}): ${4:f32} {\n\treturn ${0:x};\n}"),
    ("interface", "a struct", "interface ${1:Name} {\n\t${2:field}: ${0:f32};\n}"),
    ("class", "a struct with methods", "class ${1:Name} {\n\t${2:field}: ${0:f32};\n}"),
    ("uniform", "a uniform buffer", "declare const ${1:params}: uniform<${0:vec4}>;"),
    ("storage", "a storage buffer", "declare const ${1:values}: storage<array<${2:f32}>, \"${3|read_write,read|}\">;"),
    ("texture", "a texture and its sampler", "declare const ${1:image}: texture_2d<f32>;\ndeclare const ${2:linear}: sampler;"),
    ("override", "a constant that the host can set", "const ${1:SCALE}: override<${2:f32}> = ${0:1};"),
    ("workgroup", "memory that a workgroup shares", "let ${1:tile}: workgroup<array<${2:f32}, ${0:64}>>;"),
];

#[rustfmt::skip]
const WHOLE_DECLARATIONS: [Template; 5] = [
    ("kernel", "a function whose loop runs on the GPU",
        "export function ${1:name}(${2:out}: array<f32>, ${3:xs}: array<f32>): void {\n\tfor (let i = 0; i < $2.length; i++) {\n\t\t$2[i] = ${0:0};\n\t}\n}"),
    ("compute", "a compute entry",
        "@compute([${1:64}])\nexport function ${2:main}(@builtin(\"global_invocation_id\") id: vec3u): void {\n\t$0\n}"),
    ("vertex", "a vertex entry",
        "@vertex\nexport function ${1:vs}(@builtin(\"vertex_index\") index: u32): vec4 {\n\treturn ${0:vec4(0, 0, 0, 1)};\n}"),
    ("fragment", "a fragment entry",
        "@fragment\nexport function ${1:fs}(@builtin(\"position\") position: vec4): vec4 {\n\treturn ${0:vec4(1, 0, 0, 1)};\n}"),
    ("import", "names from another file", "import { $2 } from \"$1\";"),
];

fn keywords(list: &mut List<'_>, words: &str) {
    words.split(' ').for_each(|word| list.add(Rank::Keyword, Completion::new(word, Kind::Keyword)));
}

fn snippets(list: &mut List<'_>, templates: &[Template]) {
    for &(label, detail, snippet) in templates {
        let item = Completion::new(label, Kind::Snippet);
        list.add(Rank::Template, Completion { detail: Some(detail.into()), snippet: Some(snippet.into()), ..item });
    }
}

/// A file that is no shader is not ours, unless it is still empty.
pub(super) fn directive(list: &mut List<'_>) {
    if list.cursor.before.is_empty() {
        snippets(list, &[("use typeshade", "makes this file a shader", "\"use typeshade\";\n\n$0")]);
    }
}

pub(super) fn top_level(list: &mut List<'_>) {
    match list.cursor.word(1) {
        "declare" => return keywords(list, "const"),
        "abstract" => return keywords(list, "class"),
        "export" => {}
        _ => {
            keywords(list, "export import");
            snippets(list, &WHOLE_DECLARATIONS);
        }
    }
    keywords(list, "function const let declare class interface type enum namespace abstract");
    snippets(list, &DECLARATIONS);
}

pub(super) fn connectives(list: &mut List<'_>) {
    let words = match list.cursor.word(2) {
        _ if list.cursor.word(1) == "}" => "from",
        "class" | "extends" => "extends implements",
        "interface" | "<" => "extends",
        "const" | "let" if list.cursor.word(3) == "(" => "of",
        "const" | "let" | "function" => return,
        "as" if list.cursor.word(3) == "*" => "from",
        _ => "as satisfies",
    };
    keywords(list, words);
}

pub(super) fn statements(list: &mut List<'_>, view: ItemView<'_>) {
    let start = list.cursor.range.start;
    let is_inside =
        |test: fn(&Stmt) -> bool| view.item.stmts.values().any(|it| test(it) && view.place(it.range).touches(start));
    keywords(list, "const let return if for while switch function");
    if is_inside(|it| matches!(it.kind, StmtKind::For { .. } | StmtKind::ForOf { .. } | StmtKind::While { .. })) {
        keywords(list, "break continue");
    } else if is_inside(|it| matches!(it.kind, StmtKind::Switch { .. })) {
        keywords(list, "break");
    }
    if is_inside(|it| matches!(it.kind, StmtKind::Switch { .. })) {
        keywords(list, "case default");
    }
    let previous_end = list.cursor.before.last().map(|token| token.range.end);
    let is_open_if = |it: &Stmt| {
        matches!(it.kind, StmtKind::If { otherwise: None, .. }) && Some(view.place(it.range).end) == previous_end
    };
    if view.item.stmts.values().any(is_open_if) {
        keywords(list, "else");
    }
    if let Some(discard) = predeclared::find(Owner::Global, "discard") {
        list.add_definition(view.snapshot, Rank::Keyword, "discard", &discard, Usage::Mention);
    }
    snippets(list, &STATEMENTS);
}

/// Modifiers, and the methods that the class must implement or may override.
pub(super) fn class_members(list: &mut List<'_>, view: ItemView<'_>) {
    let snapshot = view.snapshot;
    keywords(list, "constructor static readonly private protected public abstract get set");
    let class = view.class_at(list.cursor.range.start).and_then(|class| instances::shown_class(snapshot.db(), class));
    let Some(class) = class else { return };
    let (own, inherited): (Vec<_>, Vec<_>) =
        lineage(snapshot, &class).into_iter().partition(|it| it.ty.def == class.def);
    let mut taken: rustc_hash::FxHashSet<_> = own.iter().flat_map(|layer| &layer.members).map(|it| &it.name).collect();
    for member in inherited.iter().rev().flat_map(|layer| &layer.members) {
        let can_override = member.kind == decl::MemberKind::Function(MethodKind::Method)
            && member.visibility != Visibility::Private
            && member.is_static == (list.cursor.word(1) == "static");
        let definition = Definition::Def(member.def);
        if let Some(signature) =
            render::signatures(snapshot, &definition).pop().filter(|_| can_override && taken.insert(&member.name))
        {
            let has_body = instances::shown_instance(snapshot, member.def).is_some();
            let item = Completion {
                detail: render::detail(snapshot, &definition),
                documentation: render::documentation(snapshot, &definition),
                snippet: (!list.cursor.after().starts_with('('))
                    .then(|| format!("{} {{\n\t$0\n}}", plain(&signature.label))),
                ..Completion::new(member.name.as_str(), Kind::Method)
            };
            list.add(if has_body { Rank::Declared } else { Rank::Near }, item);
        }
    }
}
