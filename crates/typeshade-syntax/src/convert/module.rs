//! The statements of a file or a namespace: imports, exports, and what is no declaration.

use swc_common::{Span, Spanned};
use swc_ecma_ast as js;
use typeshade_diagnostics::Rule;

use super::declaration::Head;
use super::{Converter, end, function, start, string_value};
use crate::ast::{DeclId, DeclKind, ImportedName, Modifiers, Name};

const NAMED_IMPORT: &str = "import by name: `import { name } from \"./file.shade.ts\"`";
const NAMED_EXPORT: &str = "export by name: `export function name() {}`";

pub(super) fn string_statement(node: &js::ModuleItem) -> Option<&js::Str> {
    node.as_stmt()?.as_expr()?.expr.as_lit()?.as_str()
}

pub(super) fn function_declaration(node: &js::ModuleItem) -> Option<&js::FnDecl> {
    match node {
        js::ModuleItem::Stmt(statement) => statement.as_decl()?.as_fn_decl(),
        js::ModuleItem::ModuleDecl(decl) => decl.as_export_decl()?.decl.as_fn_decl(),
    }
}

impl Converter<'_> {
    /// Converts a statement whose decorators, if any, stand after the offset `after`.
    pub(super) fn module_item(&mut self, node: &js::ModuleItem, after: u32, parent: Option<DeclId>) -> Vec<DeclId> {
        let mut head = Head { after, span: node.span(), parent, modifiers: Modifiers::default() };
        match node {
            js::ModuleItem::Stmt(js::Stmt::Decl(decl)) => self.declaration(decl, head),
            js::ModuleItem::ModuleDecl(js::ModuleDecl::ExportDecl(export)) => {
                head.modifiers.is_exported = true;
                self.declaration(&export.decl, head)
            }
            js::ModuleItem::ModuleDecl(decl) if parent.is_none() => self.import_or_export(decl, head),
            js::ModuleItem::Stmt(js::Stmt::Empty(_)) => Vec::new(),
            _ if parent.is_some() => {
                self.refuse_in_namespace("a statement", head);
                Vec::new()
            }
            _ => Vec::from_iter(self.enable(node, head)),
        }
    }

    fn enable(&mut self, node: &js::ModuleItem, head: Head) -> Option<DeclId> {
        let string = string_statement(node);
        let value = string.map(string_value).unwrap_or_default();
        if let (Some(string), Some(name)) = (string, value.strip_prefix("enable ")) {
            let name = Name { text: name.trim().into(), range: self.range(string.span) };
            return Some(self.plain_decl(name, head, DeclKind::Enable));
        }
        self.claim_marks(head.after, start(head.span));
        let call = node.as_stmt().and_then(|it| it.as_expr()?.expr.as_call());
        match call.map(|call| (call, self.special_callee(call))) {
            Some((call, Some(callee))) => self.refuse_special_call(callee, call),
            Some((call, None)) if call.callee.is_import() => self.refuse_dynamic_import("import", call.span),
            _ => {
                let message = "only declarations can stand at the top level";
                self.refuse(Rule::TopLevel, head.span, message, "move this statement into a function");
            }
        }
        None
    }

    pub(super) fn namespace_members(&mut self, block: &js::TsModuleBlock, parent: DeclId) -> Vec<DeclId> {
        let mut members = Vec::new();
        let mut after = start(block.span);
        for (index, node) in block.body.iter().enumerate() {
            let next = block.body.get(index + 1).and_then(function_declaration);
            if function::is_overload(function_declaration(node), next) {
                self.claim_marks(after, end(node.span()));
            } else {
                members.extend(self.module_item(node, after, Some(parent)));
            }
            after = end(node.span());
        }
        members
    }

    pub(super) fn refuse_in_namespace(&mut self, what: &str, head: Head) {
        self.claim_marks(head.after, start(head.span));
        let help = "move it out: a namespace holds functions, constants, classes and namespaces";
        self.refuse(Rule::TopLevel, head.span, format!("a namespace cannot hold {what}"), help);
    }

    pub(super) fn refuse_dynamic_import(&mut self, callee: &str, span: Span) {
        self.refuse(Rule::Import, span, format!("`{callee}(…)` cannot load a shader file"), NAMED_IMPORT);
    }

    fn import_or_export(&mut self, decl: &js::ModuleDecl, head: Head) -> Vec<DeclId> {
        let (message, help, names) = match decl {
            js::ModuleDecl::Import(import) if import.specifiers.is_empty() => {
                ("this import names nothing", NAMED_IMPORT, Vec::new())
            }
            js::ModuleDecl::Import(import) if import.specifiers.iter().any(|it| it.is_default()) => {
                let names = import.specifiers.iter().map(|it| it.local()).collect();
                ("a shader file has no default export to import", NAMED_IMPORT, names)
            }
            js::ModuleDecl::Import(import) => return vec![self.import(import, head)],
            js::ModuleDecl::ExportNamed(export) if !export.specifiers.iter().any(exports_default) => {
                return vec![self.export_list(export, head)];
            }
            js::ModuleDecl::ExportAll(export) => {
                let name = self.string_name(&export.src);
                return vec![self.plain_decl(name, head, DeclKind::ExportAll { alias: None })];
            }
            js::ModuleDecl::TsImportEquals(import) => ("`import … =` is not supported", NAMED_IMPORT, vec![&import.id]),
            js::ModuleDecl::TsExportAssignment(_) | js::ModuleDecl::TsNamespaceExport(_) => {
                ("this form of export is not supported", NAMED_EXPORT, Vec::new())
            }
            _ => {
                let name = decl.as_export_default_decl().and_then(|export| match &export.decl {
                    js::DefaultDecl::Class(class) => class.ident.as_ref(),
                    js::DefaultDecl::Fn(function) => function.ident.as_ref(),
                    js::DefaultDecl::TsInterfaceDecl(interface) => Some(&interface.id),
                });
                ("a shader file cannot have a default export", NAMED_EXPORT, Vec::from_iter(name))
            }
        };
        self.refuse(Rule::Import, head.span, message, help);
        names.into_iter().map(|name| self.refused_decl(self.ident(name), head)).collect()
    }

    fn import(&mut self, import: &js::ImportDecl, head: Head) -> DeclId {
        let named = import.specifiers.iter().filter_map(|it| it.as_named());
        let names = named.map(|it| {
            let alias = self.ident(&it.local);
            ImportedName { original: it.imported.as_ref().map_or(alias.clone(), |it| self.export_name(it)), alias }
        });
        let names = names.filter(|name| !name.alias.text.is_empty()).collect();
        let namespace = import.specifiers.iter().find_map(|it| it.as_namespace()).map(|it| self.ident(&it.local));
        let specifier = self.string_name(&import.src);
        self.plain_decl(specifier, head, DeclKind::Import { names, namespace })
    }

    fn export_list(&mut self, export: &js::NamedExport, head: Head) -> DeclId {
        let named = export.specifiers.iter().filter_map(|it| it.as_named());
        let names = named.map(|it| ImportedName {
            original: self.export_name(&it.orig),
            alias: self.export_name(it.exported.as_ref().unwrap_or(&it.orig)),
        });
        let kind = match export.specifiers.iter().find_map(|it| it.as_namespace()) {
            Some(all) => DeclKind::ExportAll { alias: Some(self.export_name(&all.name)) },
            None => DeclKind::ExportList { names: names.collect() },
        };
        let specifier = export.src.as_ref().map(|src| self.string_name(src)).unwrap_or_default();
        self.plain_decl(specifier, head, kind)
    }

    fn export_name(&self, name: &js::ModuleExportName) -> Name {
        match name {
            js::ModuleExportName::Ident(ident) => self.ident(ident),
            js::ModuleExportName::Str(string) => self.string_name(string),
        }
    }
}

fn exports_default(specifier: &js::ExportSpecifier) -> bool {
    specifier.as_named().is_some_and(|it| *it.exported.as_ref().unwrap_or(&it.orig).atom() == "default")
}
