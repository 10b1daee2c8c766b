//! Names for generated code: the author's, wherever they are legal and hide nothing that the code needs.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::{SmolStr, format_smolstr};
use typeshade_ir::{
    Builtin, Child, Expr, ExprKind, Function, FunctionId, GlobalId, GlobalKind, LocalId, Module, Node, OrderedSet,
    Stmt, StmtKind, StructType, Type,
};

/// What a target language allows.
#[derive(Clone, Copy)]
pub struct Language<'a> {
    /// Whether a character may stand in a name.
    pub is_letter: fn(char) -> bool,
    /// Whether nothing, not even a field, may have a name.
    pub is_reserved: fn(&str) -> bool,
    /// Whether a name means something that no declaration may hide. The built-in functions that the code calls are
    /// kept visible anyway.
    pub is_predeclared: &'a dyn Fn(&str) -> bool,
    /// What a dot turns into a method, so that no field may have the name.
    pub methods: &'a [&'a str],
}

/// The names at module scope, and those of fields.
pub struct Names<'a> {
    language: Language<'a>,
    globals: FxHashMap<GlobalId, SmolStr>,
    functions: FxHashMap<FunctionId, SmolStr>,
    structs: FxHashMap<Arc<StructType>, (SmolStr, Vec<SmolStr>)>,
    struct_names: FxHashSet<SmolStr>,
}

/// Every struct that a module mentions, each after those of its fields.
pub fn structs(module: &Module) -> OrderedSet<Arc<StructType>> {
    fn add(ty: &Type, found: &mut OrderedSet<Arc<StructType>>) {
        match ty {
            Type::Array(array) => add(&array.element, found),
            Type::Struct(strukt) if !found.contains(strukt) => {
                strukt.fields.iter().for_each(|field| add(&field.ty, found));
                found.insert(strukt.clone());
            }
            _ => {}
        }
    }
    let mut found = OrderedSet::default();
    module.globals.values().for_each(|global| add(&global.ty, &mut found));
    for function in module.functions.values() {
        function.params.iter().for_each(|param| add(&function[param.local].ty, &mut found));
        add(&function.result, &mut found);
        function.walk(&mut |node| match node {
            Node::Expr(expr) => add(&expr.ty, &mut found),
            Node::Stmt(Stmt { kind: StmtKind::Let { local, .. }, .. }) => add(&function[*local].ty, &mut found),
            Node::Stmt(_) => {}
        });
    }
    found
}

enum Declared<'m> {
    Global(GlobalId),
    Function(FunctionId),
    Struct(&'m Arc<StructType>),
}

impl<'a> Names<'a> {
    /// Where two want one name, what the host sees comes first, and what the compiler made up comes last.
    pub fn of(module: &Module, language: Language<'a>) -> Self {
        let structs = structs(module);
        let mut builtins = FxHashSet::default();
        for function in module.functions.values() {
            function.walk(&mut |node| builtins.extend(builtin_name(node)));
        }
        let mut declared: Vec<(bool, bool, &SmolStr, Declared<'_>)> = Vec::new();
        for (&id, global) in &module.globals {
            let is_for_host = global.slot().is_some() || matches!(global.kind, GlobalKind::Override(_));
            declared.push((global.origin.is_generated(), !is_for_host, &global.name, Declared::Global(id)));
        }
        for (&id, function) in &module.functions {
            let is_inner = module.entry(id).is_none();
            declared.push((function.origin.is_generated(), is_inner, &function.name, Declared::Function(id)));
        }
        declared.extend(structs.iter().map(|it| (it.origin.is_generated(), true, &it.name, Declared::Struct(it))));
        declared.sort_by_key(|&(is_generated, is_inner, ..)| (is_inner, is_generated));

        let is_needed = |name: &str| builtins.contains(name) || (language.is_predeclared)(name);
        let chosen = language.distinct(declared.iter().map(|it| it.2), is_needed);
        let mut names = Self {
            language,
            globals: FxHashMap::default(),
            functions: FxHashMap::default(),
            structs: FxHashMap::default(),
            struct_names: FxHashSet::default(),
        };
        for ((.., declared), name) in declared.into_iter().zip(chosen) {
            match declared {
                Declared::Global(id) => _ = names.globals.insert(id, name),
                Declared::Function(id) => _ = names.functions.insert(id, name),
                Declared::Struct(strukt) => {
                    let wanted = strukt.fields.iter().map(|field| &field.name);
                    let fields = language.distinct(wanted, |name| language.methods.contains(&name));
                    names.struct_names.insert(name.clone());
                    names.structs.insert(strukt.clone(), (name, fields));
                }
            }
        }
        names
    }

    pub fn global(&self, id: GlobalId) -> &SmolStr {
        &self.globals[&id]
    }

    pub fn function(&self, id: FunctionId) -> &SmolStr {
        &self.functions[&id]
    }

    pub fn strukt(&self, strukt: &StructType) -> &SmolStr {
        &self.structs[strukt].0
    }

    pub fn fields(&self, strukt: &StructType) -> &[SmolStr] {
        &self.structs[strukt].1
    }

    /// A name for each local. None hides another, or anything that the function uses. A loop's update counts as the
    /// end of its body.
    pub fn locals(&self, function: &Function) -> Vec<SmolStr> {
        let mut outer: FxHashSet<&str> = FxHashSet::default();
        function.walk(&mut |node| match node {
            Node::Expr(Expr { kind: ExprKind::Global(id), .. }) => _ = outer.insert(self.global(*id)),
            Node::Expr(Expr { kind: ExprKind::Call(id, _), .. }) => _ = outer.insert(self.function(*id)),
            _ => outer.extend(builtin_name(node)),
        });
        let mut scopes = Scopes {
            language: self.language,
            function,
            is_needed: &|name| {
                outer.contains(name) || self.struct_names.contains(name) || (self.language.is_predeclared)(name)
            },
            written: function.locals.iter().filter(|local| !local.is_hidden).map(|local| &local.name).collect(),
            visible: OrderedSet::default(),
            names: vec![SmolStr::default(); function.locals.len()],
        };
        function.params.iter().for_each(|param| scopes.declare(param.local));
        scopes.statements(&function.body);
        scopes.names
    }
}

fn builtin_name(node: Node<'_>) -> Option<&'static str> {
    match node {
        Node::Expr(Expr { kind: ExprKind::Builtin(Builtin::ArrayLength, _), .. }) => Some("arrayLength"),
        Node::Expr(Expr { kind: ExprKind::Builtin(builtin, _), .. }) => Some(builtin.name()),
        Node::Expr(Expr { kind: ExprKind::Conditional(..), .. }) => Some(Builtin::Select.name()),
        _ => None,
    }
}

impl Language<'_> {
    fn is_legal(&self, name: &str) -> bool {
        name.starts_with(|c: char| !c.is_numeric()) && name.chars().all(self.is_letter) && !(self.is_reserved)(name)
    }

    /// A legal name that is close to `wanted`.
    fn similar(&self, wanted: &str, is_taken: impl Fn(&str) -> bool) -> SmolStr {
        let words = wanted.split(|c| c == '_' || !(self.is_letter)(c)).filter(|word| !word.is_empty());
        let mut stem = words.collect::<Vec<_>>().join("_");
        // A number cannot mend a reserved beginning.
        if stem.is_empty() || !self.is_legal(&format!("{stem}_1")) {
            stem.insert(0, 'x');
        }
        let is_free = |name: &SmolStr| self.is_legal(name) && !is_taken(name);
        let marked = (!self.is_legal(&stem)).then(|| format_smolstr!("{stem}_"));
        let mut choices =
            marked.into_iter().chain([SmolStr::new(&stem)]).chain((1..).map(|n| format_smolstr!("{stem}_{n}")));
        choices.find(is_free).unwrap_or_default()
    }

    /// One name for each of `wanted`, all different. The first to want a legal name gets it.
    fn distinct<'n>(
        &self,
        wanted: impl Iterator<Item = &'n SmolStr>,
        is_needed: impl Fn(&str) -> bool,
    ) -> Vec<SmolStr> {
        let mut taken: FxHashSet<SmolStr> = FxHashSet::default();
        let claims: Vec<(&SmolStr, bool)> =
            wanted.map(|name| (name, self.is_legal(name) && !is_needed(name) && taken.insert(name.clone()))).collect();
        let settle = |(name, is_kept): (&SmolStr, bool)| {
            let name =
                if is_kept { name.clone() } else { self.similar(name, |it| is_needed(it) || taken.contains(it)) };
            taken.insert(name.clone());
            name
        };
        claims.into_iter().map(settle).collect()
    }
}

struct Scopes<'a> {
    language: Language<'a>,
    function: &'a Function,
    is_needed: &'a dyn Fn(&str) -> bool,
    /// The author's names, which no made-up one takes.
    written: FxHashSet<&'a SmolStr>,
    visible: OrderedSet<SmolStr>,
    names: Vec<SmolStr>,
}

impl Scopes<'_> {
    fn declare(&mut self, id: LocalId) {
        let local = &self.function[id];
        let is_taken = |name: &str| self.visible.contains(name) || (self.is_needed)(name);
        let is_kept = self.language.is_legal(&local.name)
            && !is_taken(&local.name)
            && !(local.is_hidden && self.written.contains(&local.name));
        let name = match is_kept {
            true => local.name.clone(),
            false => self.language.similar(&local.name, |it| is_taken(it) || self.written.contains(&SmolStr::new(it))),
        };
        self.visible.insert(name.clone());
        self.names[id.0 as usize] = name;
    }

    fn statements(&mut self, block: &[Stmt]) {
        for stmt in block {
            let outside = self.visible.len();
            match &stmt.kind {
                StmtKind::Loop(looped) => {
                    self.statements(&looped.init);
                    looped.condition.iter().for_each(|condition| self.child(Child::Expr(condition)));
                    self.statements(&looped.body);
                    self.statements(&looped.update);
                }
                _ => stmt.children(|child| self.child(child)),
            }
            self.visible.truncate(outside);
            if let StmtKind::Let { local, .. } = stmt.kind {
                self.declare(local);
            }
        }
    }

    fn child(&mut self, child: Child<&Expr, &Vec<Stmt>>) {
        let outside = self.visible.len();
        match child {
            Child::Block(block) => self.statements(block),
            Child::Expr(Expr { kind: ExprKind::Block(block, value), .. }) => {
                self.statements(block);
                self.child(Child::Expr(value));
            }
            Child::Expr(expr) => expr.children(|child| self.child(child)),
        }
        self.visible.truncate(outside);
    }
}
