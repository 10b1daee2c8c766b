//! Random statements. Each is on a line of its own, so a failing program is easy to cut down.

use typeshade_ir::Scalar;

use super::expression::{Need, limited};
use super::program::{Generator, Variable};
use super::types::Ty;

/// How deep the expressions of a statement go.
const DEPTH: u32 = 2;

impl Generator {
    /// `nesting` is how many blocks may still open.
    pub fn statement(&mut self, nesting: u32) {
        self.cost += 1;
        match self.rng.u32(..if nesting == 0 { 13 } else { 22 }) {
            0..4 => self.declaration(),
            4..8 => self.assignment(),
            8 => self.other_write(),
            9..11 => {
                let call = self.call(None, DEPTH).unwrap_or_else(|| format!("note({})", self.expr(&Ty::U32, DEPTH)));
                self.line(call + ";");
            }
            11 => {
                let condition = self.expr(&Ty::BOOL, DEPTH);
                self.line(format!("if ({condition} && trace % 3 === 0) {{"));
                match self.is_in_loop {
                    true if self.rng.bool() => self.line("continue;"),
                    true => self.line("break;"),
                    false => self.leave(),
                }
                self.line("}");
            }
            12 => {
                let ty = self.ty();
                let value = self.expr(&ty, DEPTH);
                self.line(format!(
                    "console.log(\"seen\", {});",
                    if ty.is_object() { format!("{value} as {ty}") } else { value }
                ));
            }
            13..16 => {
                let condition = self.expr(&Ty::BOOL, DEPTH);
                self.block(&format!("if ({condition})"), nesting, None);
                if self.rng.bool() {
                    self.block("else", nesting, None);
                }
            }
            16..19 => self.any_loop(nesting),
            19 => self.switch(nesting),
            _ => {
                let name = self.name();
                self.function(name, None, |name, params, result| format!("const {name} = ({params}): {result} => {{"));
            }
        }
    }

    /// A `return`. An object that it gives is new.
    pub fn leave(&mut self) {
        let value = self.result.clone().map(|ty| self.own(&ty, DEPTH)).unwrap_or_default();
        self.line(format!("return {value};"));
    }

    fn block(&mut self, head: &str, nesting: u32, declared: Option<Variable>) {
        let (variables, callables) = (self.variables.len(), self.callables.len());
        self.variables.extend(declared);
        self.line(format!("{head} {{"));
        for _ in 0..self.rng.u32(1..4) {
            self.statement(nesting - 1);
        }
        self.digest_variables(variables);
        self.line("}");
        self.variables.truncate(variables);
        self.callables.truncate(callables);
    }

    fn declaration(&mut self) {
        let (name, ty, is_let) = (self.name(), self.ty(), self.rng.bool());
        if let Some(place) = self.chance(30).then(|| self.place(|it| it.is_object(), Need::Write, DEPTH)).flatten() {
            self.line(format!("{} {name} = {};", if is_let { "let" } else { "const" }, place.0));
            return self.variables.push(Variable::new(name, place.1, is_let, true));
        }
        let value = self.own(&ty, DEPTH + 1);
        self.line(format!("{} {name}: {ty} = {value};", if is_let { "let" } else { "const" }));
        self.variables.push(Variable::new(name, ty.clone(), is_let, is_let || ty.is_object()));
    }

    fn assignment(&mut self) {
        let is_update = self.rng.bool();
        let wanted = self.ty();
        let place =
            self.place(|it| *it == wanted, Need::Write, DEPTH).or_else(|| self.place(|_| true, Need::Write, DEPTH));
        let Some((target, ty)) = place else { return };
        let value = self.own(&ty, DEPTH);
        match ty.scalar() {
            Some(Scalar::I32 | Scalar::U32) if is_update => {
                let bits = if matches!(ty, Ty::Scalar(_)) { 6 } else { 3 };
                let op = if self.is_javascript { "^" } else { self.pick(&["+", "-", "*", "&", "|", "^"][..bits]) };
                self.line(format!("{target} {op}= {value};"));
            }
            // The place must be the same for the second statement, which brings the float back within its limit.
            Some(Scalar::F32 | Scalar::F64) if is_update && !target.contains('(') => {
                let op = self.pick(&["+", "-", "*"]);
                self.line(format!("{target} {op}= {value}; {target} = {};", limited(&target, &ty)));
            }
            _ => self.line(format!("{target} = {value};")),
        }
    }

    /// A write through a pattern, an array method or an optional.
    fn other_write(&mut self) {
        let Some((first, ty)) = self.place(|_| true, Need::Write, 1) else { return };
        match (self.rng.u32(..4), &ty) {
            (0 | 1, Ty::Array(element, _)) => {
                let (name, outside) = (self.name(), self.variables.len());
                self.line(format!("{first}.forEach(({name}: {element}) => {{"));
                self.variables.push(Variable::new(name, Ty::clone(element), false, element.is_object()));
                self.assignment();
                self.digest_variables(outside);
                self.variables.truncate(outside);
                self.line("});");
            }
            (2, _) => {
                let (condition, value) = (self.expr(&Ty::BOOL, 1), self.own(&ty, 1));
                let fallback = self.own(&ty, 1);
                let optional = format!("const maybe: {ty} | undefined = {condition} ? {value} : undefined;");
                self.line(format!("{{ {optional} {first} = maybe ?? {fallback}; }}"));
            }
            _ => {
                let Some((second, _)) = self.place(|it| *it == ty, Need::Write, 0) else { return };
                let Some((first, _)) = self.place(|it| *it == ty, Need::Write, 0) else { return };
                self.line(format!("[{first}, {second}] = [{second}, {first}];"));
            }
        }
    }

    fn any_loop(&mut self, nesting: u32) {
        let (name, was_in_loop) = (self.name(), std::mem::replace(&mut self.is_in_loop, true));
        let mut declared = Variable::new(&name, Ty::U32, false, false);
        let array = self.place(|it| matches!(it, Ty::Array(..)), Need::Read, 0);
        let head = match (self.rng.u32(..5), array) {
            (0, Some((array, ty))) => {
                declared.ty = ty.elements().unwrap().0;
                format!("for (const {name} of {array})")
            }
            (1, _) => format!("for (let {name}: u32 = 0; {name} < trips(); {name}++)"),
            (2, _) => format!("for (let {name}: u32 = 0, left: i32 = 2; left > 0; {name} += note({name}) % 3, left--)"),
            _ => format!("for (let {name}: u32 = 0; {name} < {}; {name}++)", self.rng.u32(1..4)),
        };
        self.block(&head, nesting, Some(declared));
        self.is_in_loop = was_in_loop;
    }

    fn switch(&mut self, nesting: u32) {
        let selector = self.expr(&Ty::U32, DEPTH);
        self.line(format!("switch ({selector} % 4) {{"));
        for label in ["case 0: case 2:", "default:", "case 1:"] {
            if self.chance(75) {
                self.block(label, nesting, None);
                self.line("break;");
            }
        }
        self.line("}");
    }
}
