//! The functions that a module gets for its own types. Written out for each type, they are simple for an engine to inline.

use typeshade_ir::{Length, Literal, Scalar, Type};

use super::Printer;
use super::number::Number;
use super::text::{Js, join, unblocked};

/// The code of a value, with its type.
#[derive(Clone)]
pub struct Operand {
    pub js: Js,
    pub ty: Type,
}

impl Operand {
    pub fn number(&self) -> Number {
        Number { js: self.js.clone(), scalar: self.ty.scalar().unwrap_or(Scalar::F32) }
    }

    /// A scalar is every component of itself.
    pub fn lane(&self, lane: u8) -> Number {
        if let Type::Vector(scalar, _) = self.ty { Number { js: self.js.at(lane), scalar } } else { self.number() }
    }

    pub fn width(&self) -> u8 {
        if let Type::Vector(_, width) = self.ty { width } else { 1 }
    }

    pub fn lanes(&self) -> Vec<Number> {
        (0..self.width()).map(|lane| self.lane(lane)).collect()
    }

    /// Anything but a matrix is every column of itself.
    pub fn column(&self, column: u8) -> Self {
        match self.ty {
            Type::Matrix { scalar, rows, .. } => Self { js: self.js.at(column), ty: Type::Vector(scalar, rows) },
            _ => self.clone(),
        }
    }

    pub fn columns(&self) -> Vec<Self> {
        let count = if let Type::Matrix { columns, .. } = self.ty { columns } else { 1 };
        (0..count).map(|column| self.column(column)).collect()
    }
}

/// The statements of a helper, before its `return`.
#[derive(Default)]
pub struct Body(Vec<String>);

impl Body {
    pub fn line(&mut self, statement: String) {
        self.0.push(statement);
    }

    pub fn bind(&mut self, name: &str, number: Number) -> Number {
        self.line(format!("const {name} = {};", number.js));
        Number { js: Js::word(name), scalar: number.scalar }
    }
}

/// A scalar from one component, and a vector from more.
pub fn vector(lanes: impl IntoIterator<Item = Number>) -> Js {
    let mut lanes: Vec<Js> = lanes.into_iter().map(|lane| lane.js).collect();
    if lanes.len() == 1 { lanes.remove(0) } else { Js::list(lanes) }
}

impl Printer<'_> {
    /// A call of the helper that does `operation` on these types. `define` gives its result from its parameters.
    pub(super) fn helper(
        &mut self,
        operation: &str,
        args: &[Operand],
        define: impl FnOnce(&mut Self, &mut Body, &[Operand]) -> Js,
    ) -> Js {
        let are_alike = args.iter().all(|arg| arg.ty == args[0].ty);
        let tags =
            args.iter().take(if are_alike { 1 } else { args.len() }).map(|arg| format!("_{}", self.tag(&arg.ty)));
        let name = format!("${operation}{}", tags.collect::<String>());
        if !self.helpers.contains_key(&name) {
            let parameters =
                args.iter().zip('a'..).map(|(arg, name)| Operand { js: Js::word(name), ty: arg.ty.clone() });
            let parameters: Vec<Operand> = parameters.collect();
            let mut body = Body::default();
            let result = define(self, &mut body, &parameters);
            let statements: String = body.0.iter().map(|statement| format!("  {statement}\n")).collect();
            let parameters = join(parameters.iter().map(|it| &it.js));
            let text = format!("function {name}({parameters}) {{\n{statements}  return {result};\n}}\n");
            self.helpers.insert(name.clone(), text);
        }
        Js::call(name, args.iter().map(|arg| &arg.js))
    }

    fn tag(&self, ty: &Type) -> String {
        match ty {
            Type::Struct(strukt) => self.names.strukt(strukt).to_string(),
            Type::Array(array) => format!("{}$array", self.tag(&array.element)),
            _ => ty.to_string().replace(['<', '>'], ""),
        }
    }

    pub(super) fn zero(&mut self, ty: &Type) -> Js {
        match ty {
            &Type::Scalar(scalar) | &Type::Atomic(scalar) => Number::literal(Literal::of(scalar, 0.0)).js,
            &Type::Vector(scalar, width) => Js::list(vec![self.zero(&Type::Scalar(scalar)); width.into()]),
            &Type::Matrix { scalar, columns, rows } => {
                Js::list(vec![self.zero(&Type::Vector(scalar, rows)); columns.into()])
            }
            Type::Array(array) => {
                let length = match array.length {
                    Length::Fixed(length) => Js::word(length),
                    Length::Override(id) => Js::word(self.names.global(id)),
                    Length::Runtime => Js::word(0),
                };
                let element = self.zero(&array.element);
                match array.element.is_object() {
                    true => Js::tight(format!("$.filled({length}, () => {})", unblocked(element))),
                    false => Js::call("Array", [length]).method("fill", [element]),
                }
            }
            Type::Struct(strukt) => self.helper(&format!("zero_{}", self.tag(ty)), &[], |this, _, _| {
                Js::object(strukt.fields.iter().map(|field| (field.name.as_str(), this.zero(&field.ty))))
            }),
            _ => Js::word("undefined"),
        }
    }

    /// A value that shares no struct or array with `js`.
    pub(super) fn copy(&mut self, js: Js, ty: &Type) -> Js {
        let operand = [Operand { js, ty: ty.clone() }];
        match ty {
            Type::Array(array) if !array.element.is_object() => operand[0].js.method("slice", []),
            Type::Array(array) => self.helper("copy", &operand, |this, _, from| {
                let element = this.copy(Js::word("element"), &array.element);
                from[0].js.method("map", [Js::tight(format!("(element) => {element}"))])
            }),
            Type::Struct(strukt) => self.helper("copy", &operand, |this, _, from| {
                let fields = strukt.fields.iter();
                Js::object(fields.map(|it| (it.name.as_str(), this.copy(from[0].js.member(&it.name), &it.ty))))
            }),
            _ => operand[0].js.clone(),
        }
    }

    /// Stores `value` in `target`, an object that a reference may stand for, and so must stay the same one.
    pub(super) fn overwrite(&mut self, target: Js, value: Js, ty: &Type) -> String {
        if !ty.is_object() {
            return format!("{target} = {value}");
        }
        let operands = [target, value].map(|js| Operand { js, ty: ty.clone() });
        let call = self.helper("assign", &operands, |this, body, it| {
            let (to, from) = (&it[0].js, &it[1].js);
            if let Type::Struct(strukt) = ty {
                for field in &strukt.fields {
                    body.line(this.overwrite(to.member(&field.name), from.member(&field.name), &field.ty) + ";");
                }
            } else if let Some(element) = ty.element() {
                let each = this.overwrite(to.at("i"), from.at("i"), &element);
                body.line(format!("for (let i = 0; i < {to}.length; i++) {each};"));
            }
            to.clone()
        });
        call.to_string()
    }
}
