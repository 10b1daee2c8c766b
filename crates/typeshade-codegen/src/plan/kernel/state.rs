//! Where a variable has its value: on the host, or in a field of the state; and with totals still to be combined in.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use typeshade_analysis::schedule::Reducer;
use typeshade_ir::build::{Operand, assign, struct_type, type_name, when};
use typeshade_ir::layout::{self, Space};
use typeshade_ir::plan::{PushedLength, Resource, Step, ValueName};
use typeshade_ir::{Access, Expr, GlobalKind, Length, OrderedSet, Root, Stmt, Type};

use super::Planner;
use crate::plan::draft::value_field;

/// One buffer for all that the device computes and later steps need. Fields are only ever added.
#[derive(Default)]
pub struct State {
    resource: Option<usize>,
    fields: Vec<(SmolStr, Type)>,
    /// A variable keeps its field, so that every way through a branch or a repeat leaves it in the same place.
    homes: FxHashMap<Root, u32>,
}

/// The result of one loop's tree, for one variable.
#[derive(Clone)]
pub struct Total {
    pub reducer: Reducer,
    /// Its first element holds the result, unless the loop ran no iteration.
    pub resource: usize,
    pub element: Type,
    /// Where the element is a struct of several results.
    pub field: Option<u32>,
    pub count: ValueName,
}

impl Total {
    pub const fn variable(&self) -> Root {
        Root::Local(self.reducer.variable)
    }

    /// The starting value comes in last, and stays as it is when the loop ran no iteration.
    pub fn combining(&self, variable: Expr, value: Expr, count: Expr) -> Stmt {
        when(count.above(0), [assign(variable.clone(), self.reducer.how.apply(variable, value))])
    }
}

impl Planner<'_> {
    pub(super) fn start_state(&mut self) {
        for &array in &self.source.facts.pushed {
            let field = self.add_state_field(&format!("{}_length", self.source.function[array].name), Type::U32);
            self.on_device.insert(Root::Local(array), field);
            let offset = value_field(&self.state_type(), field, Space::Storage, ValueName::default()).offset;
            let length = PushedLength { resource: self.state_resource(), offset };
            self.draft.pushed.push((self.source.position(array), length));
        }
    }

    pub(super) fn finish_state(&mut self) {
        let size = layout::size(&self.state_type(), Space::Storage);
        if let Some(Resource::Scratch { stride, .. }) = self.state.resource.map(|it| &mut self.draft.resources[it]) {
            *stride = size;
        }
    }

    pub(super) fn add_state_field(&mut self, name: &str, ty: Type) -> u32 {
        self.state.fields.push((name.into(), ty));
        self.state.fields.len() as u32 - 1
    }

    pub(super) fn new_field_for(&mut self, variable: Root) -> u32 {
        self.add_state_field(self.source.name(variable), self.source.type_of(variable).clone())
    }

    pub(super) fn home_of(&mut self, variable: Root) -> u32 {
        let home = self.state.homes.get(&variable).copied().unwrap_or_else(|| self.new_field_for(variable));
        self.state.homes.insert(variable, home);
        home
    }

    fn state_type(&self) -> Type {
        struct_type(type_name(&self.source.function.name, "State"), self.state.fields.iter().cloned())
    }

    fn state_resource(&mut self) -> usize {
        let scratch = Resource::Scratch { name: "state".into(), stride: 0, length: None, zeroed: true };
        *self.state.resource.get_or_insert_with(|| self.draft.resource(scratch))
    }

    /// A binding of the state, with the fields that it has by now.
    pub(super) fn bind_state(&mut self, access: Access) -> Expr {
        let (ty, resource) = (self.state_type(), self.state_resource());
        self.draft.bind(self.unit, "state", ty, |slot| GlobalKind::Storage(slot, access), resource)
    }

    /// A buffer of `length` elements for the passes of one loop, and its resource.
    pub(super) fn scratch(&mut self, name: &str, element: Type, length: ValueName, zeroed: bool) -> (Expr, usize) {
        let stride = layout::stride(&element, Space::Storage);
        let resource =
            self.draft.resource(Resource::Scratch { name: name.into(), stride, length: Some(length), zeroed });
        let kind = |slot| GlobalKind::Storage(slot, Access::ReadWrite);
        (self.draft.bind(self.unit, name, Type::array(element, Length::Runtime), kind, resource), resource)
    }

    pub(super) fn download_state(&mut self, fields: impl IntoIterator<Item = (u32, ValueName)>) {
        let ty = self.state_type();
        let fields = fields.into_iter().map(|(field, name)| value_field(&ty, field, Space::Storage, name));
        let fields: Vec<_> = fields.collect();
        if !fields.is_empty() {
            let resource = self.state_resource();
            self.draft.steps.push(Step::Download { resource, size: layout::size(&ty, Space::Storage), fields });
        }
    }

    /// Copies those of `variables` that are in the state into the host code. The state keeps them.
    pub(super) fn peek(&mut self, variables: &OrderedSet<Root>) {
        let mut fields = Vec::new();
        for (&variable, &field) in self.on_device.iter().filter(|(variable, _)| variables.contains(*variable)) {
            let name = ValueName::from(format!("state.{field}"));
            if !self.host.takes(&name) {
                let value = self.host.input(&name, &self.state.fields[field as usize]);
                self.host.set(variable, value);
                fields.push((field, name));
            }
        }
        self.download_state(fields);
    }

    /// Moves the current value of each of `variables` into the host code, which waits for the device if it must.
    pub(super) fn fetch(&mut self, variables: &OrderedSet<Root>) {
        self.peek(variables);
        let source = self.source;
        self.on_device.retain(|&it, _| !variables.contains(&it) || source.type_of(it).is_runtime_array());

        let totals: Vec<Total> = self.totals.extract_if(.., |total| variables.contains(&total.variable())).collect();
        for of_loop in totals.chunk_by(|left, right| left.resource == right.resource) {
            let mut fields = Vec::new();
            for total in of_loop {
                let local = &source.function[total.reducer.variable];
                let name = ValueName::from(format!("total{}.{}", total.resource, total.field.unwrap_or(0)));
                let value = self.host.input(&name, &(format!("{}_total", local.name).into(), local.ty.clone()));
                let count = self.host.input(&total.count, &("count".into(), Type::U32));
                let variable = self.host.variable(total.variable());
                self.host.code.push(total.combining(variable, value, count));
                let whole = struct_type("", [(SmolStr::default(), total.element.clone())]);
                let holder = if total.field.is_some() { &total.element } else { &whole };
                fields.push(value_field(holder, total.field.unwrap_or(0), Space::Storage, name));
            }
            let size = layout::size(&of_loop[0].element, Space::Storage);
            self.draft.steps.push(Step::Download { resource: of_loop[0].resource, size, fields });
        }
    }

    /// The variables whose current value the host does not hold.
    pub(super) fn lost(&self) -> OrderedSet<Root> {
        self.on_device.keys().copied().chain(self.totals.iter().map(Total::variable)).collect()
    }

    pub(super) fn has_total(&self, variable: Root) -> bool {
        self.totals.iter().any(|total| total.variable() == variable)
    }
}
