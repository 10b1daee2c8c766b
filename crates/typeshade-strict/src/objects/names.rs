//! Second names: locals that stand for a place.

use rustc_hash::FxHashSet;
use typeshade_ir::build;
use typeshade_ir::{
    Block, BuiltinClass, Child, Expr, ExprKind, Function, Local, LocalId, LocalKind, Node, Root, SecondName, Stmt,
    StmtKind,
};

use super::Program;
use super::tree::{self, is_copyable, is_object};

#[derive(Default)]
pub struct Names {
    /// By local. Empty when there is none.
    names: Vec<Option<Name>>,
}

#[derive(Clone)]
pub struct Name {
    /// Its root may be another name. Its indexes keep their values while the name is in scope.
    pub place: Expr,
    /// Whether it becomes a copy when its place is replaced. If not, it follows the place.
    pub holds_object: bool,
}

impl Names {
    /// Finds the locals that name a place unless it is replaced, and moves each index that could change into a `const`.
    pub fn find(program: &Program<'_>, function: &mut Function) -> Self {
        let mut found = Self::default();
        let mut assigned = None;
        function.walk(&mut |node| {
            let Node::Stmt(Stmt { kind: StmtKind::Let { local, init: Some(place) }, .. }) = node else { return };
            let Some(root) = place.root() else { return };
            let Local { ty, kind, .. } = &function[*local];
            let follows_place = *kind == LocalKind::Place || !is_copyable(ty);
            let mut is_assigned =
                || assigned.get_or_insert_with(|| program.assigned_locals(function))[local.0 as usize];
            let is_name = follows_place
                || (program.has_references
                    && is_object(ty)
                    && (*kind == LocalKind::Const || !(program.is_read_only(found.resolve(root)) || is_assigned())));
            if is_name {
                found.names.resize(function.locals.len(), None);
                found.names[local.0 as usize] = Some(Name { place: place.clone(), holds_object: !follows_place });
            }
        });
        if found.iter().any(|(_, name)| tree::field_path(&name.place).is_none()) {
            let mut body = std::mem::take(&mut function.body);
            let mut pinner = Pinner { program, function, names: &mut found, ever_written: FxHashSet::default() };
            pinner.ever_written = pinner.written_in(&body);
            pinner.block(&mut body, true);
            function.body = body;
        }
        found
    }

    pub fn get(&self, local: LocalId) -> Option<&Name> {
        self.names.get(local.0 as usize)?.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (LocalId, &Name)> {
        self.names.iter().enumerate().filter_map(|(local, name)| Some((LocalId(local as u32), name.as_ref()?)))
    }

    /// `root`, and then the root of each name's place.
    pub fn chain(&self, root: Root) -> impl Iterator<Item = Root> {
        std::iter::successors(Some(root), |root| match root {
            Root::Local(local) => self.get(*local)?.place.root(),
            Root::Global(_) => None,
        })
    }

    /// The variable that `root` is, or names a part of.
    pub fn resolve(&self, root: Root) -> Root {
        self.chain(root).last().unwrap_or(root)
    }

    /// Makes copies of the names in `broken`, and tells whether there was one. A name for a part of such a name
    /// stays, since it now names a part of the copy.
    pub fn demote(&mut self, broken: &FxHashSet<LocalId>) -> bool {
        let is_broken = |root: Root| matches!(root, Root::Local(local) if broken.contains(&local));
        let outermost: Vec<LocalId> =
            broken.iter().copied().filter(|&name| !self.chain(Root::Local(name)).skip(1).any(is_broken)).collect();
        outermost.iter().for_each(|name| self.names[name.0 as usize] = None);
        !outermost.is_empty()
    }

    /// Writes each name's place wherever the name is used, and removes the name. Gives the names that it removed.
    pub fn substitute(self, function: &mut Function) -> Vec<SecondName> {
        if self.iter().next().is_none() {
            return Vec::new();
        }
        let mut removed = self.declarations(function);
        for (local, name) in self.iter().filter(|(_, name)| name.place.whole().is_none()) {
            if let Some(root) = name.place.root()
                && let Root::Local(temporary) = self.resolve(root)
                && function[temporary].is_hidden
                && !function[local].is_hidden
                && function[temporary].ty == function[local].ty
            {
                function.locals[temporary.0 as usize] =
                    Local { kind: function[temporary].kind, ..function[local].clone() };
            }
        }
        let mut renumbered = Vec::with_capacity(function.locals.len());
        let mut kept = 0;
        function.locals.retain(|_| {
            let is_kept = self.get(LocalId(renumbered.len() as u32)).is_none();
            renumbered.push(LocalId(kept));
            kept += u32::from(is_kept);
            is_kept
        });
        function.params.iter_mut().for_each(|param| param.local = renumbered[param.local.0 as usize]);
        build::each_block(&mut function.body, &mut |block| {
            block.retain_mut(|stmt| {
                let StmtKind::Let { local, .. } = &mut stmt.kind else { return true };
                self.get(std::mem::replace(local, renumbered[local.0 as usize])).is_none()
            });
        });
        build::rewrite(&mut function.body, |expr| self.expand(expr, &renumbered));
        removed.iter_mut().for_each(|name| name.place.rewrite(&mut |part| self.expand(part, &renumbered)));
        removed
    }

    /// The names that the author wrote, and that some statement can see.
    fn declarations(&self, function: &mut Function) -> Vec<SecondName> {
        let (locals, mut found) = (&function.locals, Vec::new());
        let named = |stmt: &Stmt| match stmt.kind {
            StmtKind::Let { local, .. } => self.get(local).map(|name| (&locals[local.0 as usize], name)),
            _ => None,
        };
        build::each_block(&mut function.body, &mut |block| {
            for (position, stmt) in block.iter().enumerate() {
                if let Some((local, name)) = named(stmt).filter(|(local, _)| !local.is_hidden)
                    && let Some(next) = block[position..].iter().find(|later| named(later).is_none())
                {
                    let (local, place) = (local.clone(), name.place.clone());
                    found.push(SecondName { local, place, declaration: stmt.origin, before: next.origin });
                }
            }
        });
        found
    }

    fn expand(&self, expr: &mut Expr, renumbered: &[LocalId]) {
        let ExprKind::Local(local) = &mut expr.kind else { return };
        match self.get(*local) {
            Some(name) => {
                let mut place = name.place.clone();
                place.rewrite(&mut |part| self.expand(part, renumbered));
                expr.kind = place.kind;
            }
            None => *local = renumbered[local.0 as usize],
        }
    }
}

struct Pinner<'a> {
    program: &'a Program<'a>,
    function: &'a mut Function,
    names: &'a mut Names,
    ever_written: FxHashSet<Root>,
}

impl Pinner<'_> {
    /// `is_scope` is false for a block whose declarations are also used after it.
    fn block(&mut self, block: &mut Block, is_scope: bool) {
        let mut position = 0;
        while position < block.len() {
            let (stmt, rest) = block[position..].split_at_mut(1);
            let mut pins = Block::new();
            match &mut stmt[0].kind {
                StmtKind::Let { local, init: Some(place) } if self.names.get(*local).is_some() => {
                    self.pin(place, is_scope.then_some(rest), &mut pins);
                    if let Some(name) = &mut self.names.names[local.0 as usize] {
                        name.place = place.clone();
                    }
                }
                StmtKind::Loop(looped) => {
                    self.block(&mut looped.init, false);
                    looped.condition.iter_mut().for_each(|condition| self.expr(condition));
                    self.block(&mut looped.body, true);
                    self.block(&mut looped.update, true);
                }
                _ => stmt[0].children_mut(|child| match child {
                    Child::Expr(expr) => self.expr(expr),
                    Child::Block(inner) => self.block(inner, true),
                }),
            }
            let added = pins.len();
            block.splice(position..position, pins);
            position += added + 1;
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        expr.children_mut(|child| match child {
            Child::Expr(inner) => self.expr(inner),
            Child::Block(block) => self.block(block, false),
        });
    }

    fn pin(&mut self, place: &mut Expr, scope: Option<&[Stmt]>, pins: &mut Block) {
        if let Some(whole) = tree::whole_mut(place) {
            self.pin(whole, scope, pins);
        }
        if let ExprKind::Index(_, index) = &mut place.kind
            && !self.is_stable(index, &self.ever_written)
            && !scope.is_some_and(|scope| self.is_stable(index, &self.written_in(scope)))
        {
            self.expr(index);
            let local = self.function.add_local("index", index.ty.clone(), LocalKind::Const, index.origin);
            let read = self.function.read(local, index.origin);
            pins.push(tree::declare(local, std::mem::replace(index, read)));
        }
    }

    fn written_in(&self, stmts: &[Stmt]) -> FxHashSet<Root> {
        let mut written = FxHashSet::default();
        for stmt in stmts {
            self.program
                .effects()
                .writes(Node::Stmt(stmt), &mut |write| _ = written.insert(self.names.resolve(write.root)));
        }
        written
    }

    /// Whether `index` is cheap, and has one value while only `written` changes.
    fn is_stable(&self, index: &Expr, written: &FxHashSet<Root>) -> bool {
        let mut is_stable = true;
        index.walk(&mut |node| {
            is_stable &= match node {
                Node::Stmt(_) => false,
                Node::Expr(expr) => match expr.kind {
                    // An object may be in memory that another invocation writes.
                    ExprKind::Local(local) => {
                        !is_object(&expr.ty)
                            && self.names.get(local).is_none()
                            && !written.contains(&Root::Local(local))
                    }
                    ExprKind::Global(global) => self.program.is_read_only(Root::Global(global)),
                    ExprKind::Builtin(builtin, _) => builtin.class() == BuiltinClass::Math,
                    ExprKind::Call(..) | ExprKind::Block(..) => false,
                    _ => true,
                },
            };
        });
        is_stable
    }
}
