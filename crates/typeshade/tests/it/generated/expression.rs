//! Random expressions, with effects among their operands. Each can be an operand as it is written.

use typeshade_ir::Scalar;

use super::program::{Callable, Generator};
use super::types::{FLOAT_LIMIT, Ty};

/// A function stops calling others at this cost, since a GPU writes every call out.
const MAX_COST: u32 = 60;

/// What is to be done with a place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Read,
    Write,
    /// As an `@inout` argument, which is no component of a vector.
    Address,
}

/// A float or a vector of them, brought back within the limit.
pub fn limited(value: &str, ty: &Ty) -> String {
    let (low, high) = (-FLOAT_LIMIT, FLOAT_LIMIT);
    match ty {
        Ty::Vector(Scalar::F64, size) => {
            let all = |limit: i32| format!("{ty}({})", vec![format!("f64({limit}.)"); usize::from(*size)].join(", "));
            format!("min(max({value}, {}), {})", all(low), all(high))
        }
        Ty::Scalar(Scalar::F64) => format!("min(max({value}, f64({low}.)), f64({high}.))"),
        _ => format!("clamp({value}, {ty}({low}), {ty}({high}))"),
    }
}

impl Generator {
    /// A value made of literals.
    pub fn constant(&mut self, ty: &Ty) -> String {
        match ty {
            Ty::Scalar(Scalar::Bool) => self.rng.bool().to_string(),
            Ty::Scalar(Scalar::F64) => format!("f64({}.)", self.number(Scalar::F64)),
            Ty::Scalar(scalar) => format!("{ty}({})", self.number(*scalar)),
            _ => self.built(ty, false, &mut Self::constant),
        }
    }

    /// A constructor or a literal, of what `part` gives.
    fn built(&mut self, ty: &Ty, may_run: bool, part: &mut impl FnMut(&mut Self, &Ty) -> String) -> String {
        let Ty::Struct(strukt) = ty else {
            let (element, count) = ty.elements().unwrap();
            return format!("{ty}({})", (0..count).map(|_| part(self, &element)).collect::<Vec<_>>().join(", "));
        };
        let mut fields: Vec<(&String, String)> =
            strukt.fields.iter().map(|(name, ty)| (name, part(self, ty))).collect();
        if strukt.is_class && may_run {
            return format!("new {ty}({})", fields.into_iter().map(|it| it.1).collect::<Vec<_>>().join(", "));
        }
        self.rng.shuffle(&mut fields);
        format!(
            "({{ {} }} as {ty})",
            fields.iter().map(|(name, value)| format!("{name}: {value}")).collect::<Vec<_>>().join(", ")
        )
    }

    /// As [`Self::expr`], but an object is nearly always one that nothing else holds.
    pub fn own(&mut self, ty: &Ty, depth: u32) -> String {
        if !ty.is_object() || self.chance(if self.is_javascript { 12 } else { 2 }) {
            return self.expr(ty, depth);
        }
        let inner = depth.saturating_sub(1);
        match self.rng.u32(..if depth == 0 { 1 } else { 6 }) {
            1 | 2 if let Some(call) = self.call(Some(ty), inner) => call,
            3 => format!("({} ? {} : {})", self.expr(&Ty::BOOL, inner), self.own(ty, inner), self.own(ty, inner)),
            4 if let Ty::Array(element, _) = ty
                && (!element.is_object() || self.is_javascript)
                && let Some((source, _)) = self.place(|it| it == ty, Need::Read, inner) =>
            {
                format!("{source}.slice()")
            }
            5 if matches!(ty, Ty::Struct(_))
                && self.chance(30)
                && let Some((source, _)) = self.place(|it| it == ty, Need::Read, 0) =>
            {
                format!("({{ ...{source} }} as {ty})")
            }
            _ => self.built(ty, true, &mut |this, part| this.own(part, inner)),
        }
    }

    pub fn expr(&mut self, ty: &Ty, depth: u32) -> String {
        if (depth == 0 || ty.is_object() || self.chance(20))
            && self.chance(85)
            && let Some((place, _)) = self.place(|it| it == ty, Need::Read, depth)
        {
            return place;
        }
        let Some(inner) = depth.checked_sub(1) else { return self.constant(ty) };
        match (self.rng.u32(..10), ty) {
            (0..3, _) if let Some(call) = self.call(Some(ty), inner) => call,
            (3, _) => format!("({} ? {} : {})", self.expr(&Ty::BOOL, inner), self.own(ty, inner), self.own(ty, inner)),
            (4.., &Ty::Scalar(scalar)) | (5.., &Ty::Vector(scalar, _)) => match scalar {
                _ if self.is_javascript => self.portable(ty, inner),
                Scalar::Bool => self.logic(ty, inner),
                Scalar::I32 | Scalar::U32 => self.integer(ty, inner),
                Scalar::F32 | Scalar::F64 => self.float(ty, inner),
            },
            (_, &Ty::U32) => format!("note({})", self.expr(ty, inner)),
            (_, Ty::Scalar(_)) => self.expr(ty, inner),
            (4, &Ty::Matrix(columns, rows)) => format!("transpose({})", self.expr(&Ty::Matrix(rows, columns), inner)),
            (5, Ty::Matrix(..)) => format!("{ty}({})", self.expr(&Ty::Matrix(4, 4), 0)),
            _ => self.built(ty, true, &mut |this, part| this.own(part, inner)),
        }
    }

    /// An operation on scalars that JavaScript does alike.
    fn portable(&mut self, ty: &Ty, depth: u32) -> String {
        let (operand, op) = match *ty {
            Ty::BOOL => self.pick(&[(Ty::BOOL, "&&"), (Ty::BOOL, "||"), (Ty::U32, "<"), (Ty::U32, "!==")]),
            _ => (Ty::U32, self.pick(&["^", "&", "|"])),
        };
        format!("({} {op} {})", self.expr(&operand, depth), self.expr(&operand, depth))
    }

    fn logic(&mut self, ty: &Ty, depth: u32) -> String {
        let size = ty.elements().map_or(1, |(_, count)| count as u8);
        match self.rng.u32(..8) {
            0 => format!("(!{})", self.expr(ty, depth)),
            1..4 => {
                let op = self.pick(if size == 1 {
                    &["&&", "||", "&&", "||", "&", "|", "==="][..]
                } else {
                    &["&", "|", "!=="]
                });
                format!("({} {op} {})", self.expr(ty, depth), self.expr(ty, depth))
            }
            4 if size == 1 => {
                let flags = Ty::shaped(Scalar::Bool, self.rng.u8(1..5));
                format!("{}({})", self.pick(&["any", "all"]), self.expr(&flags, depth))
            }
            _ => {
                let scalar = match self.scalar() {
                    Scalar::Bool => Scalar::U32,
                    Scalar::F64 if size > 1 => Scalar::F32,
                    scalar => scalar,
                };
                let (operand, op) = (Ty::shaped(scalar, size), self.pick(&["<", "<=", ">", ">=", "===", "!=="]));
                format!("({} {op} {})", self.expr(&operand, depth), self.expr(&operand, depth))
            }
        }
    }

    fn integer(&mut self, ty: &Ty, depth: u32) -> String {
        let (size, scalar) = (ty.elements().map_or(1, |(_, count)| count as u8), ty.scalar().unwrap());
        let a = self.expr(ty, depth);
        // A constant could be refused as a divisor or a shift amount.
        let variable = |this: &mut Self, ty: &Ty| {
            format!("({} ^ {ty}({}(trace & 1)))", this.expr(ty, depth), ty.scalar().unwrap().name())
        };
        match self.rng.u32(..14) {
            0..4 => format!("({a} {} {})", self.pick(&["+", "-", "*", "&", "|", "^"]), self.expr(ty, depth)),
            4 => format!("({a} {} {})", self.pick(&["+", "*"]), self.expr(&Ty::Scalar(scalar), depth)),
            5 => format!("({a} {} {})", self.pick(&["/", "%"]), variable(self, ty)),
            6 => {
                let amount = Ty::shaped(self.pick(&[Scalar::I32, Scalar::U32]), size);
                let amount =
                    if self.rng.bool() { variable(self, &amount) } else { format!("{amount}({})", self.rng.u32(..32)) };
                format!("({a} {} {amount})", self.pick(&["<<", ">>"]))
            }
            7 => format!("({}{a})", if scalar == Scalar::I32 { self.pick(&["-", "~"]) } else { "~" }),
            8 => {
                let names =
                    ["abs", "countOneBits", "reverseBits", "firstLeadingBit", "firstTrailingBit", "countLeadingZeros"];
                format!("{}({a})", self.pick(&names))
            }
            9 => format!("{}({a}, {})", self.pick(&["min", "max"]), self.expr(ty, depth)),
            10 => format!("extractBits({a}, {} % 40, {} % 40)", self.expr(&Ty::U32, 0), self.expr(&Ty::U32, 0)),
            11 => {
                format!("select({a}, {}, {})", self.expr(ty, depth), self.expr(&Ty::shaped(Scalar::Bool, size), depth))
            }
            12 if size == 1
                && let Some((array, _)) =
                    self.place(|it| matches!(it, Ty::Array(element, _) if **element == *ty), Need::Read, 0) =>
            {
                format!("{array}.reduce((sum: {ty}, item: {ty}) => sum * 3 + item + {}, {a})", self.expr(ty, depth))
            }
            _ => {
                let source = self.pick(&[Scalar::Bool, Scalar::I32, Scalar::U32, Scalar::F32]);
                let value = self.expr(&Ty::shaped(source, size), depth);
                format!("{ty}({}({value}))", if source == Scalar::F32 && scalar == Scalar::U32 { "abs" } else { "" })
            }
        }
    }

    fn float(&mut self, ty: &Ty, depth: u32) -> String {
        let (size, scalar) = (ty.elements().map_or(1, |(_, count)| count as u8), ty.scalar().unwrap());
        let (is_single, other_size) = (scalar == Scalar::F32, self.rng.u8(2..5));
        let other = Ty::Vector(scalar, other_size);
        let a = self.expr(ty, depth);
        match self.rng.u32(..13) {
            0 => format!("({}({a}))", self.pick(&["-", "abs"])),
            1 => format!("{}({a}, {})", self.pick(&["min", "max"]), self.expr(ty, depth)),
            2 => format!("Math.{}({a} * 0.5)", self.pick(&["floor", "round"])),
            3 if is_single => format!("mod({a}, f32(8))"),
            4 if is_single => format!("{ty}({} % 50)", self.expr(&Ty::shaped(Scalar::I32, size), depth)),
            4 if size == 1 => format!("f64({})", self.expr(&Ty::F32, depth)),
            5 if size == 1 => limited(&format!("dot({}, {})", self.expr(&other, depth), self.expr(&other, depth)), ty),
            5 if is_single => limited(
                &format!("{} * {}", self.expr(&Ty::Matrix(other_size, size), depth), self.expr(&other, depth)),
                ty,
            ),
            6 if is_single && size > 1 => limited(
                &format!("{} * {}", self.expr(&other, depth), self.expr(&Ty::Matrix(size, other_size), depth)),
                ty,
            ),
            7 => {
                let lanes: String = (0..size).map(|_| self.pick(&['x', 'y', 'z', 'w'][..other_size.into()])).collect();
                format!("{}.{lanes}", self.expr(&other, depth))
            }
            8 => limited(&format!("{} - {a}", self.expr(&Ty::Scalar(scalar), depth)), ty),
            // The base is often negative. It is small, so that rounding mends a driver's `pow`.
            9 if *ty == Ty::F32 => {
                let exponent = format!("f32({} % 4)", self.expr(&Ty::U32, depth));
                let exponent = self.pick(&[exponent.as_str(), "2", "3"]);
                limited(&format!("Math.round((mod({a}, f32(8)) - 4) ** {exponent})"), ty)
            }
            10 if *ty == Ty::F32 => {
                let far = format!("{} ? {}Infinity : {a}", self.expr(&Ty::BOOL, depth), self.pick(&["", "-"]));
                limited(&far, ty)
            }
            _ => limited(&format!("{a} {} {}", self.pick(&["+", "-", "*"]), self.expr(ty, depth)), ty),
        }
    }

    /// A call that gives `result`, or with `None`, any call.
    pub fn call(&mut self, result: Option<&Ty>, depth: u32) -> Option<String> {
        let is_fit = |it: &&Callable| {
            self.cost.saturating_add(it.cost) <= MAX_COST && result.is_none_or(|ty| it.result.as_ref() == Some(ty))
        };
        let fitting: Vec<_> = self.callables.iter().filter(is_fit).cloned().collect();
        let callee = (!fitting.is_empty()).then(|| self.pick(&fitting))?;
        self.cost += callee.cost;
        // The callee may write any object.
        let mut argument = |ty: &Ty, is_inout: bool| match ty.is_object() {
            _ if is_inout => self.place(|it| it == ty, Need::Address, depth).map(|it| it.0),
            true if let Some((place, _)) = self.place(|it| it == ty, Need::Write, depth) => Some(place),
            true => Some(self.built(ty, true, &mut |this, part| this.constant(part))),
            false => Some(self.expr(ty, depth)),
        };
        let receiver =
            callee.receiver.as_ref().and_then(|ty| argument(ty, false)).map(|it| it + ".").unwrap_or_default();
        let arguments: Option<Vec<String>> =
            callee.params.iter().map(|(ty, is_inout)| argument(ty, *is_inout)).collect();
        Some(format!("{receiver}{}({})", callee.name, arguments?.join(", ")))
    }

    /// A variable or a part of one, of a type that is wanted.
    pub fn place(&mut self, is_wanted: impl Fn(&Ty) -> bool, need: Need, depth: u32) -> Option<(String, Ty)> {
        let mut found = Vec::new();
        for variable in &self.variables {
            if need == Need::Read || (variable.can_write_whole && (need == Need::Write || variable.can_write_parts)) {
                found.push((variable.name.clone(), variable.ty.clone()));
            }
            if need == Need::Read || variable.can_write_parts {
                parts(&variable.name, &variable.ty, need, &mut found);
            }
        }
        found.retain(|(_, ty)| is_wanted(ty));
        let (pattern, ty) = (!found.is_empty()).then(|| self.pick(&found))?;
        let mut pieces = pattern.split('@');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let (count, rest) = piece.split_at(1);
            text += &match depth.checked_sub(1).filter(|_| self.rng.bool()) {
                Some(inner) if self.may_leave_arrays && self.chance(30) => {
                    format!("(i32(({} ^ trace) % 7) - 2){rest}", self.expr(&Ty::U32, inner))
                }
                Some(inner) => format!("({} % {count}){rest}", self.expr(&Ty::U32, inner)),
                None => format!("{}{rest}", self.rng.u32(..count.parse::<u32>().unwrap())),
            };
        }
        Some((text, ty))
    }
}

/// Every part of a place, with `@3` for an index below 3.
fn parts(place: &str, ty: &Ty, need: Need, found: &mut Vec<(String, Ty)>) {
    let steps: Vec<(String, Ty)> = match ty {
        Ty::Struct(it) => it.fields.iter().map(|(name, ty)| (format!(".{name}"), ty.clone())).collect(),
        Ty::Vector(Scalar::F64, _) if need == Need::Read => vec![(".y".to_owned(), Ty::Scalar(Scalar::F64))],
        Ty::Vector(scalar, _) if *scalar == Scalar::F64 || need == Need::Address => Vec::new(),
        &Ty::Vector(scalar, size) => {
            let (lane, pair) = (Ty::Scalar(scalar), Ty::Vector(scalar, 2));
            return found.extend([
                (format!("{place}[@{size}]"), lane.clone()),
                (format!("{place}.yx.x"), lane),
                (format!("{place}.yx"), pair),
            ]);
        }
        _ => ty.elements().map(|(element, count)| (format!("[@{count}]"), element)).into_iter().collect(),
    };
    for (step, ty) in steps {
        found.push((format!("{place}{step}"), ty.clone()));
        parts(&format!("{place}{step}"), &ty, need, found);
    }
}
