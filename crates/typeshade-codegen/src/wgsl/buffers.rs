//! Buffers whose bytes are not those that WGSL would give their type.
//!
//! A uniform needs padding, and a `bool` is stored as a `u32`. Such a buffer gets a *stored* type of its own. Paths into
//! it follow that type, and a value is converted as it is loaded or stored, so the stored type shows nowhere else.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::format_smolstr;
use typeshade_diagnostics::Span;
use typeshade_ir::layout::{self, Space};
use typeshade_ir::{
    Builtin, Child, Expr, ExprKind, Field, GlobalId, GlobalKind, Length, Module, Root, Scalar, Stmt, StmtKind,
    StructType, Type, fingerprint,
};

use super::Attributes;
use crate::helpers::{Helpers, Term};
use crate::tree::{self, type_word};

/// Run it when no reference argument is in a buffer, and no `f64` is left.
pub fn lay_out(module: &mut Module) -> Attributes {
    let mut pass = Pass::default();
    for (&id, global) in &mut module.globals {
        let space = match global.kind {
            GlobalKind::Uniform(_) => Space::Uniform,
            GlobalKind::Storage(..) => Space::Storage,
            // Through naga, NVIDIA's driver overlaps the `bool`s of an array or a struct.
            GlobalKind::Workgroup if global.ty.is_object() => Space::Storage,
            _ => continue,
        };
        let stored = pass.stored(&global.ty, space);
        if stored != global.ty {
            Arc::make_mut(global).ty = stored;
            pass.spaces.insert(id, space);
        }
    }
    if !pass.spaces.is_empty() {
        tree::each_body(module, |_, body| body.iter_mut().for_each(|stmt| pass.stmt(stmt)));
    }
    pass.helpers.add_to(module);
    pass.attributes.into_inner()
}

#[derive(Default)]
struct Pass {
    /// The buffers that have a stored type.
    spaces: FxHashMap<GlobalId, Space>,
    types: RefCell<FxHashMap<(Type, Space), Type>>,
    attributes: RefCell<Attributes>,
    helpers: Helpers,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Direction {
    Load,
    Store,
}

impl Pass {
    fn stored(&self, ty: &Type, space: Space) -> Type {
        if let Some(known) = self.types.borrow().get(&(ty.clone(), space)) {
            return known.clone();
        }
        let stored = match ty {
            &Type::BOOL => Type::U32,
            &Type::Vector(Scalar::Bool, size) => Type::Vector(Scalar::U32, size),
            Type::Array(array) if self.is_wrapped(&array.element, space) => {
                let field = Field { name: "v".into(), ty: self.stored(&array.element, space) };
                let name = format_smolstr!("Padded_{}", type_word(&array.element));
                let wrapper =
                    Arc::new(StructType::new(fingerprint(&array.element), name, vec![field], Span::default()));
                let size = format!("@size({}) ", layout::stride(&array.element, space));
                self.attributes.borrow_mut().insert(wrapper.clone(), vec![size]);
                Type::array(Type::Struct(wrapper), array.length)
            }
            Type::Array(array) => Type::array(self.stored(&array.element, space), array.length),
            Type::Struct(strukt) => self.stored_struct(strukt, space).map_or_else(|| ty.clone(), Type::Struct),
            _ => ty.clone(),
        };
        self.types.borrow_mut().insert((ty.clone(), space), stored.clone());
        stored
    }

    /// Whether elements of this type need a struct around them to lie far enough apart.
    fn is_wrapped(&self, element: &Type, space: Space) -> bool {
        space == Space::Uniform
            && !self.is_padded(element, space)
            && layout::stride(element, Space::Storage) != layout::stride(element, space)
    }

    /// Whether WGSL gives the stored type the alignment and the size of the uniform layout, by padding inside it.
    fn is_padded(&self, ty: &Type, space: Space) -> bool {
        let is_aggregate = |field: &Field| field.ty.is_object();
        match ty {
            Type::Struct(strukt) => strukt.fields.iter().any(is_aggregate) && self.stored(ty, space) != *ty,
            _ => matches!(ty, Type::Array(_)),
        }
    }

    fn stored_struct(&self, strukt: &Arc<StructType>, space: Space) -> Option<Arc<StructType>> {
        let fields: Vec<Field> = strukt
            .fields
            .iter()
            .map(|field| Field { name: field.name.clone(), ty: self.stored(&field.ty, space) })
            .collect();
        if fields == strukt.fields && layout::offsets(strukt, space) == layout::offsets(strukt, Space::Storage) {
            return None;
        }
        let attributes = strukt.fields.iter().map(|field| {
            let size = layout::size(&field.ty, space);
            match field.ty {
                _ if space == Space::Storage || !field.ty.is_object() => String::new(),
                _ if self.is_padded(&field.ty, space) || size == layout::size(&field.ty, Space::Storage) => {
                    "@align(16) ".to_owned()
                }
                _ => format!("@align(16) @size({size}) "),
            }
        });
        let attributes = attributes.collect();
        let name = format_smolstr!("{}_{}", strukt.name, if space == Space::Uniform { "uniform" } else { "stored" });
        let stored = Arc::new(StructType::new(fingerprint(strukt), name, fields, strukt.origin));
        self.attributes.borrow_mut().insert(stored.clone(), attributes);
        Some(stored)
    }

    fn space_of(&self, place: &Expr) -> Option<Space> {
        if let Some(Root::Global(id)) = place.root() { self.spaces.get(&id).copied() } else { None }
    }

    fn stmt(&self, stmt: &mut Stmt) {
        if let StmtKind::Assign { target, .. } = &stmt.kind
            && let Some(space) = self.space_of(target).filter(|&space| self.stored(&target.ty, space) != target.ty)
        {
            tree::spell_out_update(stmt);
            let StmtKind::Assign { target, value, .. } = &mut stmt.kind else { return };
            self.expr(value);
            let stored = self.convert(self.helpers.term(value.take()), &target.ty, space, Direction::Store);
            *value = stored.located(value.origin);
            return self.place(target, space);
        }
        stmt.children_mut(|child| match child {
            Child::Expr(expr) => self.expr(expr),
            Child::Block(block) => block.iter_mut().for_each(|stmt| self.stmt(stmt)),
        });
    }

    fn expr(&self, expr: &mut Expr) {
        if let ExprKind::Builtin(Builtin::WorkgroupUniformLoad, arguments) = &mut expr.kind
            && let [place] = &mut arguments[..]
            && let Some(space) = self.space_of(place)
        {
            self.place(place, space);
            let (ty, origin) = (std::mem::replace(&mut expr.ty, place.ty.clone()), expr.origin);
            *expr = self.convert(self.helpers.term(expr.take()), &ty, space, Direction::Load).located(origin);
            return;
        }
        let Some(space) = self.space_of(expr) else {
            return expr.children_mut(|child| {
                if let Child::Expr(operand) = child {
                    self.expr(operand);
                }
            });
        };
        let ty = expr.ty.clone();
        self.place(expr, space);
        // An unsized array is only measured.
        if expr.ty != ty && !ty.is_runtime_array() {
            *expr = self.convert(self.helpers.term(expr.take()), &ty, space, Direction::Load).located(expr.origin);
        }
    }

    /// Gives each step of a place its stored type.
    fn place(&self, place: &mut Expr, space: Space) {
        let ty = place.ty.clone();
        let is_wrapped =
            matches!(&place.kind, ExprKind::Index(whole, _) if whole.ty.is_object()) && self.is_wrapped(&ty, space);
        place.ty = self.stored(&ty, space);
        match &mut place.kind {
            ExprKind::Field(whole, _) | ExprKind::Swizzle(whole, _) => self.place(whole, space),
            ExprKind::Index(whole, index) => {
                self.place(whole, space);
                self.expr(index);
                if is_wrapped {
                    *place = whole.take().at(index.take()).field(0);
                }
            }
            _ => {}
        }
    }

    /// Converts between a value of type `ty` and its stored form.
    fn convert<'h>(&'h self, value: Term<'h>, ty: &Type, space: Space, direction: Direction) -> Term<'h> {
        let (helpers, stored) = (&self.helpers, self.stored(ty, space));
        if stored == *ty {
            return value;
        }
        let (verb, result) = if direction == Direction::Load { ("load", ty.clone()) } else { ("store", stored) };
        if !ty.is_object() {
            return value.convert(result);
        }
        helpers.call_keyed(&format!("{verb}_{}", type_word(ty)), (ty, space), &[("value", value)], |value| match ty {
            Type::Array(array) if let Length::Fixed(length) = array.length => {
                let elements = helpers.variable("elements", result);
                helpers.repeat(length, |index| {
                    // Only a uniform wraps, and nothing is stored in one.
                    let element = value[0].at(index);
                    let element = if self.is_wrapped(&array.element, space) { element.field(0) } else { element };
                    helpers.assign(elements.at(index), self.convert(element, &array.element, space, direction));
                });
                elements
            }
            Type::Struct(strukt) => {
                let fields = (0..).zip(&strukt.fields);
                let fields = fields.map(|(at, field)| self.convert(value[0].field(at), &field.ty, space, direction));
                helpers.construct(result, &fields.collect::<Vec<_>>())
            }
            _ => value[0],
        })
    }
}
