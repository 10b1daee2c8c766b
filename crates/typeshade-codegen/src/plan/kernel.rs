//! The plan of a kernel function: which statements the host runs, which the device, and how values get from one to
//! the other.

mod binder;
mod checks;
mod host;
mod iteration;
mod map;
mod preload;
mod push;
mod reduce;
mod source;
mod statements;
mod strides;

use smol_str::SmolStr;
use typeshade_analysis::kernel::{Combine, KernelLoop, Proof, Role};
use typeshade_ir::build::{Operand, assign, struct_type, type_name, when};
use typeshade_ir::layout::{self, Space};
use typeshade_ir::plan::{Checks, PushedLength, Resource, Step, ValueName};
use typeshade_ir::{Access, Expr, GlobalKind, LocalId, OrderedMap, Root, Scalar, Stmt, Type};

use self::checks::Checked;
pub use self::checks::checks;
use self::host::HostCode;
pub use self::source::Source;
use super::draft::{Draft, value_field};
use super::unit::Unit;

/// What every tier tests, and the GPU form or why there is none. The passes go to `unit`, and the host functions to
/// `host`.
pub fn plan<'a>(source: &'a Source<'a>, unit: &mut Unit, host: &mut Unit) -> (Option<Checks>, Result<Draft, String>) {
    unit.owner = source.function.name.clone();
    let Checked { checks, inside, spread_loops } = checks(source, host);
    if let Some(obstacle) = &source.facts.obstacle {
        return (checks, Err(obstacle.reason.clone()));
    }
    unit.guards.protect(&mut unit.module, source.analysis, source.id);
    unit.guards.note(source.function, &|element| inside.contains(element));
    let planner = Planner {
        source,
        unit,
        host_unit: host,
        host: HostCode::new(source, "host"),
        draft: Draft::default(),
        spread_loops,
        state: State::default(),
        on_device: OrderedMap::default(),
        totals: Vec::new(),
        arguments: OrderedMap::default(),
    };
    (checks, planner.plan())
}

struct Planner<'a> {
    source: &'a Source<'a>,
    unit: &'a mut Unit,
    host_unit: &'a mut Unit,
    /// The host code that no step has needed yet.
    host: HostCode<'a>,
    draft: Draft,
    /// The loops whose strides the checks test, by position.
    spread_loops: Vec<usize>,
    state: State,
    /// The variables, and the pushed arrays, whose value or length is in a field of the state.
    on_device: OrderedMap<Root, u32>,
    /// What is still to be combined into a variable, in order.
    totals: Vec<Total>,
    /// The binding of each array and texture, for each way in which a pass uses it.
    arguments: OrderedMap<(LocalId, Access, bool), Expr>,
}

/// One buffer for all that the device computes and later steps need. Fields are only ever added.
#[derive(Default)]
struct State {
    resource: Option<usize>,
    fields: Vec<(SmolStr, Type)>,
}

/// The result of one loop's tree, for one variable.
#[derive(Clone)]
struct Total {
    variable: LocalId,
    combine: Combine,
    /// Its first element holds the result, unless the loop ran no iteration.
    resource: usize,
    element: Type,
    /// Where the element is a struct of several results.
    field: Option<u32>,
    count: ValueName,
}

/// The field of the state that an indirect dispatch reads.
const WORKGROUPS_FIELD: u32 = 0;

impl Planner<'_> {
    fn plan(mut self) -> Result<Draft, String> {
        let facts = self.source.facts;
        if facts.loops.iter().any(|looped| looped.has_device_range) {
            self.add_state_field("workgroups", Type::Vector(Scalar::U32, 3));
        }
        for &array in &facts.pushed {
            let field = self.add_state_field(&format!("{}_length", self.source.function[array].name), Type::U32);
            self.on_device.insert(Root::Local(array), field);
            let offset = value_field(&self.state_type(), field, Space::Storage, ValueName::default()).offset;
            let length = PushedLength { resource: self.state_resource(), offset };
            self.draft.pushed.push((self.source.position(array), length));
        }
        let mut next = 0;
        for (index, looped) in facts.loops.iter().enumerate() {
            let proof = looped.proof().expect("a function with no obstacle has only proved loops");
            let looped = Looped { index, facts: looped, proof };
            let range = self.statements(next..looped.facts.statement, Some(looped));
            let first_step = self.draft.steps.len();
            self.run_loop(looped, range)?;
            self.draft.loop_steps.push(first_step..self.draft.steps.len());
            next = looped.facts.statement + 1;
        }
        let end = facts.roles.iter().position(|role| *role == Role::Return).unwrap_or(facts.roles.len());
        self.statements(next..end, None);
        self.return_result(end);

        let size = layout::size(&self.state_type(), Space::Storage);
        if let Some(Resource::Scratch { stride, .. }) = self.state.resource.map(|it| &mut self.draft.resources[it]) {
            *stride = size;
        }
        Ok(self.draft)
    }

    /// Ends the host code so far with a call of it. It gives back the variables that statement `next` or a later one
    /// uses.
    fn call_host(&mut self, next: usize) {
        let code = std::mem::replace(&mut self.host, HostCode::new(self.source, "host"));
        self.host.carried = code.carried_after();
        let source = self.source;
        let call = code.finish(self.host_unit, |variable| source.is_used_from(next, variable));
        self.draft.steps.extend(call.map(Step::Host));
    }

    fn add_state_field(&mut self, name: &str, ty: Type) -> u32 {
        self.state.fields.push((name.into(), ty));
        self.state.fields.len() as u32 - 1
    }

    fn state_type(&self) -> Type {
        struct_type(type_name(&self.source.function.name, "State"), self.state.fields.iter().cloned())
    }

    fn state_resource(&mut self) -> usize {
        let scratch = Resource::Scratch { name: "state".into(), stride: 0, length: None, zeroed: true };
        *self.state.resource.get_or_insert_with(|| self.draft.resource(scratch))
    }

    /// A binding of the state, with the fields that it has by now.
    fn bind_state(&mut self, access: Access) -> Expr {
        let (ty, resource) = (self.state_type(), self.state_resource());
        self.draft.bind(self.unit, "state", ty, |slot| GlobalKind::Storage(slot, access), resource)
    }

    fn download_state(&mut self, fields: impl IntoIterator<Item = (u32, ValueName)>) {
        let ty = self.state_type();
        let fields = fields.into_iter().map(|(field, name)| value_field(&ty, field, Space::Storage, name));
        let fields: Vec<_> = fields.collect();
        if !fields.is_empty() {
            let resource = self.state_resource();
            self.draft.steps.push(Step::Download { resource, size: layout::size(&ty, Space::Storage), fields });
        }
    }

    /// Brings the current value of each of `variables` into the host code.
    fn fetch(&mut self, variables: &[Root]) {
        let saved: Vec<(Root, u32)> =
            self.on_device.extract_if(.., |variable, _| variables.contains(variable)).collect();
        let mut fields = Vec::new();
        for (variable, field) in saved {
            let name = ValueName::from(format!("state.{field}"));
            let value = self.host.input(&name, &self.state.fields[field as usize].clone());
            self.host.set(variable, value);
            fields.push((field, name));
        }
        self.download_state(fields);

        let totals: Vec<Total> =
            self.totals.extract_if(.., |it| variables.contains(&Root::Local(it.variable))).collect();
        for of_loop in totals.chunk_by(|left, right| left.resource == right.resource) {
            let mut fields = Vec::new();
            for total in of_loop {
                let local = &self.source.function[total.variable];
                let name = ValueName::from(format!("total{}.{}", total.resource, total.field.unwrap_or(0)));
                let value = self.host.input(&name, &(format!("{}_total", local.name).into(), local.ty.clone()));
                let count = self.host.input(&total.count, &("count".into(), Type::U32));
                let variable = self.host.variable(Root::Local(total.variable));
                self.host.code.push(total.combining(variable, value, count));
                let whole = struct_type("", [(SmolStr::default(), total.element.clone())]);
                let holder = if total.field.is_some() { &total.element } else { &whole };
                fields.push(value_field(holder, total.field.unwrap_or(0), Space::Storage, name));
            }
            let size = layout::size(&of_loop[0].element, Space::Storage);
            self.draft.steps.push(Step::Download { resource: of_loop[0].resource, size, fields });
        }
    }

    /// Whether the host holds the current value of a variable.
    fn is_on_host(&self, variable: Root) -> bool {
        !self.on_device.contains_key(&variable) && self.totals.iter().all(|it| Root::Local(it.variable) != variable)
    }
}

impl Total {
    /// The starting value comes in last, and stays as it is when the loop ran no iteration.
    fn combining(&self, variable: Expr, value: Expr, count: Expr) -> Stmt {
        when(count.above(0), [assign(variable.clone(), self.combine.apply(variable, value))])
    }
}

/// A proved loop.
#[derive(Clone, Copy)]
struct Looped<'a> {
    index: usize,
    facts: &'a KernelLoop,
    proof: &'a Proof,
}

impl Looped<'_> {
    /// The name of one of its values in the table.
    fn value(self, name: &str) -> ValueName {
        loop_value(self.index, name)
    }
}

pub fn loop_value(index: usize, name: &str) -> ValueName {
    format!("loop{}.{name}", index + 1).into()
}
