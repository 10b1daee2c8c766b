//! What a `push`, an `add` or a `set` becomes: a store at a position, which then moves on. An `add` or a `set` stores
//! an entry in a buffer, and the host adds those to the collection.

use typeshade_ir::build::{Builder, Operand, assign, construct, update, when};
use typeshade_ir::plan::{Step, ValueName};
use typeshade_ir::{BinaryOp, Builtin, Expr, ExprKind, LocalId, Node, Root, Stmt, Type};

use crate::plan::kernel::binder::{Binder, entry_layout, entry_type, key_word};
use crate::plan::kernel::{Looped, Planner};

impl Planner<'_> {
    /// Has the host compute the most entries that a loop of `count` iterations adds to each collection.
    pub(super) fn size_entries(&mut self, looped: Looped, count: &Expr) {
        for &target in looped.step.appends.iter().filter(|&&it| !self.source.function[it].ty.is_runtime_array()) {
            let adds = adds_in(&looped.step.body, target).max(1);
            self.host.output(self.entries_name(looped, target), "entries", count.at_most(u32::MAX / adds).times(adds));
        }
    }

    fn entries_name(&self, looped: Looped, collection: LocalId) -> ValueName {
        looped.value(&format!("{}.entries", self.source.function[collection].name))
    }

    /// The appends to `target` only count.
    pub(super) fn count_at(&mut self, target: LocalId, position: &Expr, binder: &mut Binder) {
        self.append_by(target, "count", position, binder, |_| None);
    }

    /// Has the host wait for the length that a grown array has after the loop, and make that room.
    pub(super) fn make_room(&mut self, looped: Looped) {
        let Some(array) = self.source.function.grown_array().filter(|it| looped.step.appends.contains(it)) else {
            return;
        };
        let length = looped.value("room");
        self.download_state([(self.on_device[&Root::Local(array)], length.clone())]);
        self.draft.steps.push(Step::Grow { parameter: self.source.position(array), length });
    }

    /// Beyond the end of the caller's array, a push is counted and not stored.
    pub(in crate::plan::kernel) fn push_at(&mut self, array: LocalId, position: &Expr, binder: &mut Binder) {
        let container = binder.containers[&array].clone();
        let (elements, capacity) = container.elements.zip(container.capacity).expect("the pass fills the array");
        let has_room = self.source.function.grown_array() == Some(array);
        let store = |element| {
            let store = assign(elements.element(position), element);
            Some(if has_room { store } else { when(position.below(capacity), [store]) })
        };
        self.append_by(array, "append", position, binder, store);
    }

    /// Gives the resource of the entries.
    pub(super) fn add_at(
        &mut self,
        looped: Looped,
        collection: LocalId,
        position: &Expr,
        binder: &mut Binder,
    ) -> usize {
        let (entries, resource) =
            self.scratch("entries", self.entry_of(collection), self.entries_name(looped, collection), false);
        self.append_by(collection, "append", position, binder, |entry| Some(assign(entries.element(position), entry)));
        resource
    }

    /// Has the host add the entries, whose number is in a field of the state.
    pub(super) fn collect(&mut self, looped: Looped, collection: LocalId, field: u32, resource: usize) {
        let (count, entry) = (looped.value("added"), entry_layout(&self.entry_of(collection)));
        self.download_state([(field, count.clone())]);
        self.draft.steps.push(Step::Collect { parameter: self.source.position(collection), resource, count, entry });
    }

    fn entry_of(&self, collection: LocalId) -> Type {
        let local = &self.source.function[collection];
        if let Type::Collection(ty) = &local.ty { entry_type(&local.name, ty) } else { Type::Invalid }
    }

    /// `store` is given the element or the entry.
    fn append_by(
        &mut self,
        target: LocalId,
        role: &str,
        position: &Expr,
        binder: &mut Binder,
        store: impl FnOnce(Expr) -> Option<Stmt>,
    ) {
        let local = &self.source.function[target];
        let mut code = Builder::new(format!("{}_{role}", local.name), Type::Void);
        let element = match &local.ty {
            Type::Collection(collection) => {
                let key = code.param("key", Type::Scalar(collection.key));
                let word = key_word(key, &mut code);
                match collection.value.clone().map(|value| code.param("value", value)) {
                    Some(value) => construct(self.entry_of(target), [word, value]),
                    None => word,
                }
            }
            array => code.param("value", array.element().unwrap_or(Type::Invalid)),
        };
        match store(element) {
            Some(store) => code.push(store),
            None => code.function.body.clear(),
        }
        code.push(update(position, BinaryOp::Add, 1));
        binder.containers.entry(target).or_default().append = Some(self.unit.add_function(code));
    }
}

/// The most entries that one iteration adds. None is in an inner loop.
fn adds_in(body: &[Stmt], collection: LocalId) -> u32 {
    let mut adds = 0;
    for stmt in body {
        stmt.walk(&mut |node| {
            if let Node::Expr(Expr { kind: ExprKind::Builtin(Builtin::SetAdd | Builtin::MapSet, arguments), .. }) = node
            {
                adds += u32::from(arguments[0].root() == Some(Root::Local(collection)));
            }
        });
    }
    adds
}
