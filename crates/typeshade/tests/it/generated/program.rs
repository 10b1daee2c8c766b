//! The declarations of a generated program. Every effect and every final value is mixed into the variable `trace`.

use std::rc::Rc;

use fastrand::Rng;
use serde_json::{Map, Value as Json};
use typeshade_ir::Scalar;

use super::types::{Struct, Ty};

/// Names that WGSL reserves or predeclares, and those of the compiler's own temporaries.
const AWKWARD_NAMES: &[&str] = &[
    "target",
    "loop",
    "ptr",
    "self",
    "fn",
    "move",
    "floor",
    "read",
    "step",
    "chosen",
    "both",
    "either",
    "value",
    "index",
    "old",
    "guard",
    "xy",
    "operand",
    "k$",
    "__x",
    "größe",
    "old_trace",
    "f64_add",
    "mod_f32",
    "value_1",
    "target_",
];

const PRELUDE: &str = "\"use typeshade\";
let trace: u32 = 1;
function note(word: u32): u32 { trace = (trace * 31 + word % 999983) % 1000003; return trace; }
function trips(): u32 { trace += 1; return 2; }
";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subset {
    All,
    /// What means the same in JavaScript: objects of `bool`s and small `u32`s, which are shared more often.
    JavaScript,
}

pub struct Program {
    /// It exports `main`: a plain function or a compute entry.
    pub source: String,
    pub args: Json,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Ty,
    pub can_write_whole: bool,
    pub can_write_parts: bool,
}

#[derive(Clone)]
pub struct Callable {
    pub name: String,
    pub receiver: Option<Ty>,
    /// Each with whether it is `@inout`.
    pub params: Vec<(Ty, bool)>,
    pub result: Option<Ty>,
    /// A measure of its size, with all that it calls written out.
    pub cost: u32,
}

pub struct Generator {
    pub rng: Rng,
    pub is_javascript: bool,
    /// Whether an index may be outside its array. Only an entry, and JavaScript, give that another meaning.
    pub may_leave_arrays: bool,
    pub text: String,
    pub variables: Vec<Variable>,
    pub callables: Vec<Callable>,
    /// Of the function being written.
    pub cost: u32,
    pub result: Option<Ty>,
    pub is_in_loop: bool,
    structs: Vec<Rc<Struct>>,
    has_doubles: bool,
    /// The types that have a function `digest{position}`.
    digested: Vec<Ty>,
    serial: u32,
}

impl Program {
    pub fn generate(seed: u64, subset: Subset) -> Self {
        let mut generator = Generator {
            rng: Rng::with_seed(seed),
            is_javascript: subset == Subset::JavaScript,
            may_leave_arrays: false,
            text: PRELUDE.to_owned(),
            variables: vec![Variable::new("trace", Ty::U32, true, true)],
            callables: Vec::new(),
            cost: 0,
            result: None,
            is_in_loop: false,
            structs: Vec::new(),
            has_doubles: seed % 5 == 4,
            digested: Vec::new(),
            serial: 0,
        };
        let args = generator.module();
        Self { source: generator.text, args }
    }
}

impl Variable {
    pub fn new(name: impl Into<String>, ty: Ty, can_write_whole: bool, can_write_parts: bool) -> Self {
        Self { name: name.into(), ty, can_write_whole, can_write_parts }
    }
}

impl Generator {
    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text += line.as_ref();
        self.text.push('\n');
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    /// A name that hides nothing in scope.
    pub fn name(&mut self) -> String {
        let name = self.pick(AWKWARD_NAMES);
        let is_taken =
            self.variables.iter().any(|it| it.name == name) || self.callables.iter().any(|it| it.name == name);
        self.serial += 1;
        if is_taken || self.chance(40) { format!("n{}", self.serial) } else { name.to_owned() }
    }

    pub fn scalar(&mut self) -> Scalar {
        if self.is_javascript {
            return self.pick(&[Scalar::Bool, Scalar::U32, Scalar::U32, Scalar::U32]);
        }
        let double = if self.has_doubles { Scalar::F64 } else { Scalar::F32 };
        self.pick(&[Scalar::Bool, Scalar::I32, Scalar::I32, Scalar::U32, Scalar::U32, Scalar::F32, double])
    }

    pub fn ty(&mut self) -> Ty {
        match self.rng.u32(..12) {
            4..7 if self.is_javascript => self.ty(),
            0..4 => Ty::Scalar(self.scalar()),
            4..6 => Ty::Vector(self.scalar(), self.rng.u8(2..5)),
            6 => Ty::Matrix(self.rng.u8(2..4), self.rng.u8(2..5)),
            7..10 if !self.structs.is_empty() => Ty::Struct(self.pick(&self.structs.clone())),
            _ => match self.ty() {
                array @ Ty::Array(..) => array,
                element => Ty::Array(Rc::new(element), self.rng.u32(1..4)),
            },
        }
    }

    fn buffer_ty(&mut self) -> Ty {
        std::iter::repeat_with(|| self.ty()).find(|ty| !ty.has_bool()).unwrap()
    }

    /// Writes the module, and gives the arguments of `main`.
    fn module(&mut self) -> Json {
        let mut args = Map::new();
        let is_entry = self.rng.bool() && !self.is_javascript;
        self.may_leave_arrays = !is_entry && !self.is_javascript;
        for _ in 0..self.rng.u32(1..4) {
            self.declare_struct();
        }
        for _ in 0..self.rng.u32(..3) {
            let (name, ty, is_variable) = (self.name(), self.ty(), self.rng.bool() || self.is_javascript);
            let value = self.constant(&ty);
            self.line(format!("{} {name}: {ty} = {value};", if is_variable { "let" } else { "const" }));
            self.variables.push(Variable::new(name, ty, is_variable, is_variable));
        }
        if is_entry {
            self.declare_bindings(&mut args);
        }
        for _ in 0..self.rng.u32(1..5) {
            let name = self.name();
            self.function(name, None, |name, params, result| format!("function {name}({params}): {result} {{"));
        }
        let outside = self.variables.len();
        self.function("work".to_owned(), None, |name, params, result| {
            format!("function {name}({params}): {result} {{")
        });
        let work = self.callables.last().unwrap().clone();
        let mut params = Vec::new();
        for (at, (ty, _)) in work.params.iter().enumerate().filter(|_| !is_entry) {
            args.insert(format!("p{at}"), self.sample(ty));
            params.push(format!("p{at}: {ty}"));
        }
        self.line(match is_entry {
            true => "@compute([1]) export function main(): void {".to_owned(),
            false => format!("export function main({}): u32 {{", params.join(", ")),
        });
        for (at, (ty, _)) in work.params.iter().enumerate() {
            let value = if is_entry { self.constant(ty) } else { format!("p{at}") };
            self.line(format!("let a{at}: {ty} = {value};"));
            self.variables.push(Variable::new(format!("a{at}"), ty.clone(), true, true));
        }
        let arguments: Vec<&str> = self.variables[outside..].iter().map(|it| it.name.as_str()).collect();
        let call = format!("work({})", arguments.join(", "));
        let line = work.result.map_or(call.clone(), |ty| self.digest(&call, &ty));
        self.line(line + ";");
        self.digest_variables(1);
        self.line(if is_entry { "outcome = trace;\n}" } else { "return trace;\n}" });
        self.declare_digests();
        args.into()
    }

    fn declare_bindings(&mut self, args: &mut Map<String, Json>) {
        let fields = (0..3).map(|at| (format!("u{at}"), self.buffer_ty())).collect();
        let settings = self.write_interface(Struct { name: "Settings".to_owned(), fields, is_class: false });
        let bindings = [
            ("settings", "uniform<T>", Ty::Struct(settings)),
            ("cells", "storage<T, \"read_write\">", self.buffer_ty()),
            ("table", "storage<T>", self.buffer_ty()),
        ];
        for (name, space, ty) in bindings {
            self.line(format!("declare const {name}: {};", space.replace('T', &ty.to_string())));
            args.insert(name.to_owned(), self.sample(&ty));
            self.variables.push(Variable::new(name, ty, name == "cells", name == "cells"));
        }
        self.line("declare const outcome: storage<u32, \"read_write\">;");
        args.insert("outcome".to_owned(), 0.into());
    }

    fn write_interface(&mut self, strukt: Struct) -> Rc<Struct> {
        let fields: String = strukt.fields.iter().map(|(name, ty)| format!(" {name}: {ty};")).collect();
        self.line(format!("interface {} {{{fields} }}", strukt.name));
        Rc::new(strukt)
    }

    fn declare_struct(&mut self) {
        let mut fields: Vec<(String, Ty)> = Vec::new();
        for _ in 0..self.rng.u32(1..4) {
            let (name, ty) = (self.name(), self.ty());
            fields.extend(fields.iter().all(|it| it.0 != name).then_some((name, ty)));
        }
        let strukt = Struct { name: format!("S{}", self.structs.len()), fields, is_class: self.rng.bool() };
        if !strukt.is_class {
            let strukt = self.write_interface(strukt);
            return self.structs.push(strukt);
        }
        let fields: Vec<String> = strukt.fields.iter().map(|(name, ty)| format!("public {name}: {ty}")).collect();
        self.line(format!("class {} {{\nconstructor({}) {{}}", strukt.name, fields.join(", ")));
        let strukt = Rc::new(strukt);
        self.structs.push(strukt.clone());
        for at in 0..self.rng.u32(1..3) {
            let receiver = Some(Ty::Struct(strukt.clone()));
            self.function(format!("method{at}Of{}", strukt.name), receiver, |name, params, result| {
                format!("{name}({params}): {result} {{")
            });
        }
        self.line("}");
    }

    /// A function, a method or a closure. `head` takes its name, its parameters and its result type.
    pub fn function(&mut self, name: String, receiver: Option<Ty>, head: fn(&str, &str, &str) -> String) {
        let (variables, callables) = (self.variables.len(), self.callables.len());
        let takes_references = head("", "", "").starts_with("function") && !self.is_javascript;
        // It holds the name, so that no parameter or local takes it.
        self.callables.push(Callable {
            name: name.clone(),
            receiver: None,
            params: Vec::new(),
            result: None,
            cost: u32::MAX,
        });
        self.variables.extend(receiver.clone().map(|ty| Variable::new("this", ty, false, true)));
        let (mut params, mut written) = (Vec::new(), Vec::new());
        for _ in 0..self.rng.u32(if name == "work" { 2..5 } else { 0..3 }) {
            let (name, ty) = (self.name(), self.ty());
            let is_inout = takes_references && self.chance(25);
            let is_rebound = self.chance(10);
            written.push(format!("{}{name}: {ty}", if is_inout { "@inout " } else { "" }));
            self.variables.push(Variable::new(
                name,
                ty.clone(),
                is_inout || !ty.is_object() || is_rebound,
                is_inout || ty.is_object(),
            ));
            params.push((ty, is_inout));
        }
        let result = self.chance(80).then(|| self.ty());
        self.line(head(&name, &written.join(", "), &result.as_ref().map_or("void".to_owned(), Ty::to_string)));
        let outer = (self.cost, self.result.take(), self.is_in_loop);
        (self.cost, self.result, self.is_in_loop) = (0, result.clone(), false);
        for _ in 0..self.rng.u32(if name == "work" { 5..12 } else { 1..4 }) {
            self.statement(if name == "work" { 2 } else { 1 });
        }
        self.digest_variables(variables);
        self.leave();
        self.line("}");
        self.variables.truncate(variables);
        self.callables.truncate(callables);
        self.callables.push(Callable { name, receiver, params, result, cost: self.cost });
        (self.cost, self.result, self.is_in_loop) = outer;
    }

    /// Mixes into `trace` the variables from a position on.
    pub fn digest_variables(&mut self, first: usize) {
        for Variable { name, ty, .. } in self.variables.clone().into_iter().skip(first) {
            let line = self.digest(&name, &ty);
            self.line(line + ";");
        }
    }

    /// A call that mixes a value into `trace`.
    fn digest(&mut self, value: &str, ty: &Ty) -> String {
        match ty {
            Ty::Scalar(Scalar::F32 | Scalar::F64) => format!("note(u32(i32(f32({value}))))"),
            Ty::Scalar(_) => format!("note(u32({value}))"),
            _ => {
                self.digested.extend((!self.digested.contains(ty)).then(|| ty.clone()));
                format!("digest{}({value})", self.digested.iter().position(|it| it == ty).unwrap())
            }
        }
    }

    fn declare_digests(&mut self) {
        let mut next = 0;
        while let Some(ty) = self.digested.get(next).cloned() {
            let parts: Vec<(String, Ty)> = match (&ty, ty.elements()) {
                (Ty::Struct(it), _) => it.fields.iter().map(|(name, ty)| (format!("x.{name}"), ty.clone())).collect(),
                (_, parts) => parts
                    .iter()
                    .flat_map(|(ty, count)| (0..*count).map(|at| (format!("x[{at}]"), ty.clone())))
                    .collect(),
            };
            let body: String = parts.iter().map(|(part, ty)| format!(" {};", self.digest(part, ty))).collect();
            self.line(format!("function digest{next}(x: {ty}): void {{{body} }}"));
            next += 1;
        }
    }
}
