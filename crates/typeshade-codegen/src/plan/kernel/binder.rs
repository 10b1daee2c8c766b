//! Moves code of a kernel function into a pass: its variables become fields of buffers, and its arrays, collections
//! and textures become bindings.

mod lookup;
mod scatter;
mod writes;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use typeshade_analysis::accumulation::Combine;
use typeshade_analysis::schedule;
use typeshade_ir::build::{Builder, Callee, rewrite, struct_type, type_name};
use typeshade_ir::layout::Space;
use typeshade_ir::plan::{Resource, ValueName};
use typeshade_ir::{
    Access, Builtin, Expr, ExprKind, Function, FunctionId, GlobalKind, Length, LocalId, LocalKind, Node, OrderedMap,
    Root, Type,
};

pub use self::lookup::{entry_layout, entry_type, key_word};
use self::scatter::{GATHERED_ELEMENTS, Scatter};
use super::Planner;
use super::source::Touches;
use crate::plan::draft::values;
use crate::plan::guards::measured;
use crate::plan::signature::extent_name;
use crate::plan::unit::Unit;

/// What a pass needs beyond what its code touches.
#[derive(Default)]
pub struct Needs {
    /// Values of the table, each with the name of its field.
    pub values: Vec<(ValueName, SmolStr, Type)>,
    pub state: Option<Access>,
    /// The arrays in which an index needs a guard.
    pub guarded: Vec<LocalId>,
    /// The arrays whose own elements are atomics.
    pub scattered: OrderedMap<LocalId, Combine>,
    /// Whether a workgroup gathers its scatters in its own memory first.
    pub gathers: bool,
    /// The arrays that it pushes to or scatters into, and the collections that it adds to.
    pub filled: Vec<LocalId>,
}

#[derive(Clone)]
pub struct Binder {
    values: FxHashMap<ValueName, Expr>,
    state: Option<Expr>,
    /// What stands for each variable, texture and sampler.
    substitutes: FxHashMap<LocalId, Expr>,
    /// The arrays and collections.
    pub containers: OrderedMap<LocalId, Container>,
    /// What the writes of each scatter call, with the index and the operand.
    pub scatters: Vec<(schedule::Scatter, Callee)>,
    /// The copies of helpers that take containers, by the container behind each parameter.
    copies: FxHashMap<(FunctionId, Vec<Option<LocalId>>), FunctionId>,
}

#[derive(Clone, Default)]
pub struct Container {
    /// The binding of an array's elements.
    pub elements: Option<Expr>,
    /// `.length` or `.size`.
    length: Option<Expr>,
    /// How many elements the caller's array has.
    pub capacity: Option<Expr>,
    pub scatter: Option<Scatter>,
    /// What a push or an add calls, with the element or the entry.
    pub append: Option<Callee>,
    has: Option<Callee>,
    get: Option<Callee>,
}

impl Planner<'_> {
    /// Declares the bindings of a pass, named after `owner`, for code that has these `touches`.
    pub(super) fn binder(&mut self, owner: &str, touches: &Touches, needs: Needs) -> Binder {
        let source = self.source;
        let locals = touches.used.iter().filter_map(|it| if let Root::Local(local) = *it { Some(local) } else { None });
        let needs_capacity = |&&(array, writes): &&(LocalId, bool)| {
            let is_filled = writes && needs.filled.contains(&array);
            (is_filled || needs.guarded.contains(&array)) && source.function[array].ty.is_runtime_array()
        };
        let capacities: Vec<LocalId> = touches.resources.iter().filter(needs_capacity).map(|it| it.0).collect();
        let on_host = locals.clone().filter(|&local| !self.on_device.contains_key(&Root::Local(local)));
        let mut wanted: OrderedMap<ValueName, (SmolStr, Type)> = OrderedMap::default();
        wanted.extend(needs.values.iter().map(|(value, name, ty)| (value.clone(), (name.clone(), ty.clone()))));
        for local in on_host.chain(capacities.iter().copied()) {
            let (value, ty) = self.value_on_device(local);
            wanted.insert(value.clone(), (value.replace('.', "_").into(), ty));
        }
        let reads_state = locals.clone().any(|local| self.on_device.contains_key(&Root::Local(local)));
        let mut binder = Binder {
            values: self.bind_values(owner, wanted),
            state: needs.state.or(reads_state.then_some(Access::Read)).map(|access| self.bind_state(access)),
            substitutes: FxHashMap::default(),
            containers: OrderedMap::default(),
            scatters: Vec::new(),
            copies: FxHashMap::default(),
        };
        for local in locals {
            let value = match self.on_device.get(&Root::Local(local)) {
                Some(&field) => binder.state_field(field),
                None => binder.value(&self.value_on_device(local).0),
            };
            let container = match &source.function[local].ty {
                Type::Collection(ty) if !needs.filled.contains(&local) => self.lookup(local, ty, value),
                ty if is_container(ty) => Container { length: Some(value), ..Container::default() },
                _ => {
                    binder.substitutes.insert(local, value);
                    continue;
                }
            };
            binder.containers.insert(local, container);
        }
        let only_measured =
            touches.measured.iter().filter(|&&it| touches.resources.iter().all(|(other, _)| *other != it));
        for (local, writes) in touches.resources.iter().copied().chain(only_measured.map(|&it| (it, false))) {
            let is_scattered = needs.scattered.contains_key(&local);
            let binding =
                self.bind_argument(local, if writes { Access::ReadWrite } else { Access::Read }, is_scattered);
            if !binding.ty.is_runtime_array() {
                binder.substitutes.insert(local, binding);
                continue;
            }
            let capacity = capacities.contains(&local).then(|| binder.value(source.name(Root::Local(local))));
            let scatter = needs.scattered.get(&local).zip(capacity.clone()).map(|(&combine, capacity)| {
                let gathered = if needs.gathers { GATHERED_ELEMENTS / needs.scattered.len() as u32 } else { 0 };
                Scatter::new(&source.function[local].name, combine, (binding.clone(), capacity), gathered, self.unit)
            });
            let container = binder.containers.entry(local).or_default();
            (container.elements, container.capacity, container.scatter) = (Some(binding), capacity, scatter);
        }
        binder
    }

    /// The arrays that `code` indexes under a guard, or hands to a function that may.
    pub(super) fn guarded_arrays<'n>(&self, code: impl IntoIterator<Item = Node<'n>>) -> Vec<LocalId> {
        let mut arrays = Vec::new();
        let mut visit = |node: Node| {
            let Node::Expr(expr) = node else { return };
            let operands = match &expr.kind {
                ExprKind::Index(whole, _) if self.unit.guards.is_unsure(expr) => std::slice::from_ref(&**whole),
                ExprKind::Call(_, arguments) => arguments,
                _ => return,
            };
            arrays.extend(operands.iter().filter(|it| it.ty.is_runtime_array()).filter_map(local_of));
        };
        code.into_iter().for_each(|node| node.walk(&mut visit));
        arrays
    }

    /// The value of the table that a pass gets for a variable.
    fn value_on_device(&self, local: LocalId) -> (ValueName, Type) {
        let (name, ty) = (self.source.name(Root::Local(local)), &self.source.function[local].ty);
        match ty {
            Type::Collection(_) => (extent_name(name, ty), Type::U32),
            _ if ty.is_runtime_array() => (name.clone(), Type::U32),
            _ => (name.clone(), ty.clone()),
        }
    }

    /// A uniform pads the elements of an array and is small, so a value that holds one goes to a storage buffer.
    fn bind_values(
        &mut self,
        owner: &str,
        wanted: OrderedMap<ValueName, (SmolStr, Type)>,
    ) -> FxHashMap<ValueName, Expr> {
        let (tables, plain): (Vec<_>, Vec<_>) =
            wanted.into_iter().partition(|(_, (_, ty))| ty.contains(&|part| matches!(part, Type::Array(_))));
        let mut places = FxHashMap::default();
        for (members, space, name, noun) in
            [(plain, Space::Uniform, "args", "Args"), (tables, Space::Storage, "tables", "Tables")]
        {
            if members.is_empty() {
                continue;
            }
            let (names, fields): (Vec<ValueName>, Vec<(SmolStr, Type)>) = members.into_iter().unzip();
            let ty = struct_type(type_name(owner, noun), fields);
            let resource = self.draft.resource(values(&ty, space, names.iter().cloned()));
            let kind = |slot| match space {
                Space::Uniform => GlobalKind::Uniform(slot),
                Space::Storage => GlobalKind::Storage(slot, Access::Read),
            };
            let binding = self.draft.bind(self.unit, name, ty, kind, resource);
            places.extend(names.into_iter().zip((0..).map(|field| binding.clone().field(field))));
        }
        places
    }

    fn bind_argument(&mut self, parameter: LocalId, access: Access, is_atomic: bool) -> Expr {
        let local = &self.source.function[parameter];
        let key = (parameter, if local.ty.is_runtime_array() { access } else { Access::Read }, is_atomic);
        let binding = self.arguments.entry(key).or_insert_with(|| {
            let resource = match self.scratch_arrays.get(&parameter) {
                Some(&resource) => resource,
                None => self.draft.resource(Resource::Argument { parameter: self.source.position(parameter) }),
            };
            let ty = match local.ty.element() {
                Some(Type::Scalar(scalar)) if is_atomic => Type::array(Type::Atomic(scalar), Length::Runtime),
                _ => local.ty.clone(),
            };
            let is_array = ty.is_runtime_array();
            let kind = |slot| if is_array { GlobalKind::Storage(slot, access) } else { GlobalKind::Handle(slot) };
            self.draft.bind(self.unit, &local.name, ty, kind, resource)
        });
        binding.clone()
    }
}

const fn local_of(expr: &Expr) -> Option<LocalId> {
    if let ExprKind::Local(local) = expr.kind { Some(local) } else { None }
}

fn is_container(ty: &Type) -> bool {
    ty.is_runtime_array() || matches!(ty, Type::Collection(_))
}

impl Binder {
    pub fn value(&self, name: &ValueName) -> Expr {
        self.values[name].clone()
    }

    pub fn state_field(&self, field: u32) -> Expr {
        self.state.clone().expect("the pass asked for the state").field(field)
    }

    /// Has `place` stand for a variable, and gives what stood for it before.
    pub fn substitute(&mut self, variable: LocalId, place: Expr) -> Option<Expr> {
        self.substitutes.insert(variable, place)
    }

    /// Declares a variable in `code`, so that the code can write it.
    pub fn copy_to_local(&mut self, variable: Root, kind: LocalKind, code: &mut Builder) {
        if let Root::Local(local) = variable
            && let Some(value) = self.substitutes.remove(&local)
        {
            code.redeclare(local, kind, value);
        }
    }

    /// Changes a function that has the kernel function's locals so that it no longer needs the variables.
    pub fn bind(&mut self, function: &mut Function, unit: &mut Unit) {
        let containers = self.containers.keys().map(|&local| (local, local)).collect();
        self.scatter_writes(function);
        self.guard(function, &containers, unit);
        rewrite(&mut function.body, |expr| {
            if let ExprKind::Local(local) = expr.kind
                && let Some(substitute) = self.substitutes.get(&local)
            {
                *expr = Expr { origin: expr.origin, ..substitute.clone() };
            }
        });
        self.bind_containers(function, &containers, unit);
    }

    fn guard(&self, function: &mut Function, containers: &FxHashMap<LocalId, LocalId>, unit: &Unit) {
        let capacity = |array: &Expr| match local_of(array).and_then(|local| containers.get(&local)) {
            Some(container) => self.containers[container].capacity.clone(),
            None => measured(array),
        };
        unit.guards.apply(function, &unit.module, &capacity);
    }

    /// `containers` gives the kernel function's parameter behind each local of `function` that is one.
    fn bind_containers(&mut self, function: &mut Function, containers: &FxHashMap<LocalId, LocalId>, unit: &mut Unit) {
        let behind = |expr: &Expr| containers.get(&local_of(expr)?).copied();
        rewrite(&mut function.body, |expr| match &mut expr.kind {
            ExprKind::Index(array, _) if let Some(container) = behind(array) => {
                **array = self.containers[&container].elements.clone().expect("the pass binds what it indexes");
            }
            ExprKind::Builtin(member, arguments) if let Some(container) = arguments.first().and_then(behind) => {
                let ty = arguments.remove(0).ty;
                *expr = Expr { origin: expr.origin, ..self.member(*member, container, &ty, std::mem::take(arguments)) };
            }
            ExprKind::Call(id, arguments) if arguments.iter().any(|argument| behind(argument).is_some()) => {
                *id = self.copy(*id, arguments.iter().map(behind).collect(), unit);
                arguments.retain(|argument| behind(argument).is_none());
            }
            _ => {}
        });
    }

    fn member(&self, member: Builtin, container: LocalId, ty: &Type, arguments: Vec<Expr>) -> Expr {
        let container = &self.containers[&container];
        let call =
            |callee: &Option<Callee>, arguments| callee.as_ref().expect("the pass has this member").call(arguments);
        match (member, ty) {
            (Builtin::ArrayLength | Builtin::CollectionSize, _) => container.length.clone().expect("it is measured"),
            (Builtin::CollectionHas, _) => call(&container.has, arguments),
            (Builtin::MapGet, _) => call(&container.get, arguments),
            _ => call(&container.append, arguments),
        }
    }

    /// The helper `id` without its container parameters, for which it uses the pass's own.
    fn copy(&mut self, id: FunctionId, behind: Vec<Option<LocalId>>, unit: &mut Unit) -> FunctionId {
        let key = (id, behind);
        if let Some(&copy) = self.copies.get(&key) {
            return copy;
        }
        let mut function = unit.guards.unguarded(id).clone();
        let pairs = function.params.iter().zip(&key.1).filter_map(|(param, behind)| Some((param.local, (*behind)?)));
        let containers: FxHashMap<LocalId, LocalId> = pairs.collect();
        self.guard(&mut function, &containers, unit);
        function.params.retain(|param| !containers.contains_key(&param.local));
        self.bind_containers(&mut function, &containers, unit);
        let copy = unit.add_function(Builder { function }).id;
        self.copies.insert(key, copy);
        copy
    }
}
