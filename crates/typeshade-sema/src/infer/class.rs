//! The members of classes: fields, accessors, methods, statics, `super` and `new`.

use std::sync::Arc;

use typeshade_diagnostics::Rule;
use typeshade_syntax::ast::{ExprId, ExprKind, MethodKind, Name, StructForm, Visibility};

use super::Checker;
use super::call::Call;
use super::member::{Access, REFUSED};
use super::name::Container;
use crate::body::{Accessor, Callee, Meaning, Target};
use crate::decl::{self, Member, MemberKind, Shape};
use crate::resolve::exceeds_argument_limits;
use crate::resolve::{name_at, numeric_type};
use crate::scope::{DefKind, Space, Symbol};
use crate::ty::StructName;
use crate::{DefId, Instance, StructTy, Ty};

/// Where a member is looked up.
#[derive(Clone, Copy)]
pub(super) struct Lookup<'a> {
    /// The class that the member is compiled for.
    pub owner: &'a StructTy,
    pub shape: &'a Shape,
    /// The layers from here on are passed over, as `super` does.
    pub end: usize,
    pub is_static: bool,
}

impl<'db> Checker<'db> {
    pub(super) fn lookup<'a>(&self, owner: &'a StructTy, is_static: bool) -> Lookup<'a>
    where
        'db: 'a,
    {
        let shape = decl::shape(self.db, owner);
        Lookup { owner, shape, end: shape.layers.len(), is_static }
    }

    /// The class in whose body this code is written.
    pub(super) fn own_class(&self) -> Option<DefId> {
        self.instance.owner.as_ref().and(self.resolver.decl().parent).map(|class| self.instance.def.sibling(class))
    }

    /// Finds a member that may be named here, with its layer. One that is missing is reported under `rule`.
    pub(super) fn find_member<'a>(
        &mut self,
        lookup: Lookup<'a>,
        name: &Name,
        rule: Rule,
    ) -> Option<(usize, &'a Member)> {
        let Lookup { owner, shape, end, is_static } = lookup;
        let text = name.text.as_str();
        let Some((layer, member)) = shape.find_below(end, text, is_static) else {
            if shape.is_incomplete {
                self.resolver.findings.has_errors = true;
            } else if shape.find_below(end, text, !is_static).is_some() {
                let (kind, help) = if is_static {
                    ("an instance member", "use it on an object".to_owned())
                } else {
                    ("static", format!("write `{}.{text}`", owner.name))
                };
                self.error_at(Rule::ClassMember, name.range, format!("`{text}` is {kind}")).help(help);
            } else {
                let holder = if end < shape.layers.len() {
                    "no base class has a".to_owned()
                } else {
                    format!("`{owner}` has no")
                };
                let known = shape.members().filter(|it| it.is_static == is_static).map(|it| it.name.as_str());
                self.unknown_member(rule, name, format!("{holder} member `{text}`"), known);
            }
            return None;
        };
        self.resolver.refer(name.range, Target::Def(member.def));
        (member.kind != MemberKind::Refused && self.check_visibility(lookup, layer, member, name))
            .then_some((layer, member))
    }

    fn check_visibility(&mut self, lookup: Lookup<'_>, layer: usize, member: &Member, name: &Name) -> bool {
        let declaring = &lookup.shape.layers[layer].ty;
        let own = self.own_class();
        let (kind, place) = match member.visibility {
            _ if own == Some(declaring.def) => return true,
            Visibility::Public => return true,
            Visibility::Private => ("private", "its own body"),
            Visibility::Protected => {
                let is_below = own.is_some_and(|own| match lookup.shape.position(own) {
                    Some(position) => {
                        lookup.shape.find_below(position + 1, &member.name, member.is_static).is_some()
                            || member.kind == MemberKind::Function(MethodKind::Constructor)
                    }
                    None => {
                        member.is_static
                            && decl::shape(self.db, &decl::class_name(self.db, own)).position(declaring.def).is_some()
                    }
                });
                if is_below {
                    return true;
                }
                ("protected", "its own body, and in a subclass on an object of that subclass")
            }
        };
        self.error_at(Rule::ClassMember, name.range, format!("`{}` is {kind} in `{}`", member.name, declaring.name))
            .help(format!("it can only be named in {place}"));
        false
    }

    pub(super) fn struct_member(
        &mut self,
        owner: &StructTy,
        name: &Name,
        access: Access,
        expr: Option<ExprId>,
    ) -> (Ty, Meaning) {
        let slots = decl::field_slots(self.db, owner);
        let field = slots.iter().position(|slot| slot.name == name.text);
        if let Some(field) = field.filter(|&it| slots[it].visibility == Visibility::Public && access == Access::Read) {
            self.resolver.refer(name.range, Target::Def(slots[field].def));
            return (self.import(&slots[field].ty(self.db, owner)), Meaning::Field(field as u32));
        }
        let lookup = self.lookup(owner, false);
        let Some((layer, member)) = self.find_member(lookup, name, Rule::UnknownName) else { return REFUSED };
        let Some(field) = field else { return self.accessor(lookup, layer, member, name, access, expr) };
        if access != Access::Read && member.is_readonly && !self.is_constructing(&lookup.shape.layers[layer].ty, expr) {
            self.error_at(Rule::ReadOnlyWrite, name.range, format!("`{}` is `readonly`", name.text))
                .help("only the constructor of its own class can assign it");
            return REFUSED;
        }
        (self.import(&slots[field].ty(self.db, owner)), Meaning::Field(field as u32))
    }

    fn is_constructor(&self) -> bool {
        matches!(
            self.resolver.decl().kind,
            typeshade_syntax::ast::DeclKind::Method { kind: MethodKind::Constructor, .. }
        )
    }

    /// Whether `member` is on `this`, in the constructor of `class`.
    fn is_constructing(&self, class: &StructTy, member: Option<ExprId>) -> bool {
        let is_on_this = |member: ExprId| matches!(self.item[member].kind, ExprKind::Member { object, .. } if self.item[object].kind == ExprKind::This);
        self.is_constructor()
            && self.frame.function.is_none()
            && self.own_class() == Some(class.def)
            && member.is_some_and(is_on_this)
    }

    fn accessor(
        &mut self,
        lookup: Lookup<'_>,
        layer: usize,
        member: &Member,
        name: &Name,
        access: Access,
        expr: Option<ExprId>,
    ) -> (Ty, Meaning) {
        if !matches!(member.kind, MemberKind::Function(MethodKind::Getter | MethodKind::Setter)) {
            self.error_at(Rule::Unsupported, name.range, format!("the method `{}` can only be called", name.text))
                .help("a GPU has no function values; to pass it, wrap the call in an arrow");
            return REFUSED;
        }
        let mut halves = [None, None];
        for (half, kind, is_needed) in
            [(0, MethodKind::Getter, access != Access::Write), (1, MethodKind::Setter, access != Access::Read)]
        {
            halves[half] = lookup.shape.layers[layer]
                .function(kind, member)
                .filter(|_| is_needed)
                .map(|it| Instance::member(it.def, lookup.owner));
            if is_needed && halves[half].is_none() {
                let (missing, action) = [("getter", "read"), ("setter", "assigned")][half];
                self.error_at(
                    Rule::ClassMember,
                    name.range,
                    format!("`{}` has no {missing}, so it cannot be {action}", name.text),
                );
                return REFUSED;
            }
        }
        let [get, set] = halves;
        let receiver = match expr.map(|expr| &self.item[expr].kind) {
            Some(&ExprKind::Member { object, .. }) if !lookup.is_static => Some(object),
            _ => None,
        };
        [&get, &set].into_iter().flatten().for_each(|half| self.note_call(half, receiver, &[]));
        let ty = match (&get, &set) {
            (Some(get), _) => self.result_of(get, decl::signature(self.db, get), expr, name.range),
            (_, Some(set)) => {
                decl::signature(self.db, set).params.first().map_or(Ty::Error, |param| self.import(&param.ty))
            }
            _ => Ty::Error,
        };
        (ty, Meaning::Accessor(Box::new(Accessor { get, set, is_static: lookup.is_static })))
    }

    pub(super) fn static_of(
        &mut self,
        expr: ExprId,
        object: ExprId,
        class: &StructTy,
        name: &Name,
        access: Access,
    ) -> Ty {
        self.member_through(expr, object, self.lookup(class, true), name, access)
    }

    /// A member of a class or of `super`.
    fn member_through(&mut self, expr: ExprId, object: ExprId, lookup: Lookup<'_>, name: &Name, access: Access) -> Ty {
        let is_super = self.item[object].kind == ExprKind::Super;
        let Some((layer, member)) =
            self.find_member(lookup, name, if is_super { Rule::ClassMember } else { Rule::UnknownName })
        else {
            return Ty::Error;
        };
        let is_inherited = layer + 1 < lookup.shape.layers.len();
        let text = &name.text;
        let (rule, message, help) = match member.kind {
            _ if text.starts_with('#') && is_inherited && lookup.is_static => (
                Rule::ClassMember,
                format!("`{}` does not inherit the private `{text}`", lookup.owner.name),
                "name the class that declares it in place of `this`",
            ),
            MemberKind::Function(_) if self.refuses_abstract_factory(object, lookup, layer, name) => return Ty::Error,
            MemberKind::Function(_) => {
                let (ty, meaning) = self.accessor(lookup, layer, member, name, access, Some(expr));
                self.mean(expr, meaning);
                return ty;
            }
            _ if is_super && (!lookup.is_static || access != Access::Read) => (
                Rule::ClassMember,
                format!("`super` cannot reach the field `{text}`"),
                "write `this`, or the name of the class",
            ),
            _ if access != Access::Read && member.is_readonly => {
                (Rule::ReadOnlyWrite, format!("`{text}` is `readonly`"), "remove `readonly` to assign it")
            }
            _ if access != Access::Read && is_inherited => (
                Rule::ReadOnlyWrite,
                format!("`{}` inherits `{text}`, so it cannot assign it", lookup.owner.name),
                "assign it through the class that declares it",
            ),
            _ => return self.global_value(expr, member.def, name),
        };
        self.error_at(rule, name.range, message).help(help);
        Ty::Error
    }

    /// The bases of the class in whose body `expr`, a `super`, stands.
    pub(super) fn super_lookup<'a>(&mut self, expr: ExprId, owner: Option<&'a StructTy>) -> Option<Lookup<'a>>
    where
        'db: 'a,
    {
        let lookup = owner.map(|owner| self.lookup(owner, self.this.is_none()));
        let end = lookup.zip(self.own_class()).and_then(|(lookup, own)| lookup.shape.position(own));
        let Some((lookup, end)) = lookup.zip(end).filter(|(lookup, end)| *end > 0 || lookup.shape.is_incomplete) else {
            self.error(Rule::ClassMember, expr, "`super` needs a class that extends another");
            return None;
        };
        if self.this.is_some() {
            let ty = self.this_value(expr);
            self.set_ty(expr, ty);
        }
        Some(Lookup { end, ..lookup })
    }

    pub(super) fn super_member(&mut self, expr: ExprId, object: ExprId, name: &Name, access: Access) -> Ty {
        let owner = self.instance.owner.clone();
        self.super_lookup(object, owner.as_ref())
            .map_or(Ty::Error, |lookup| self.member_through(expr, object, lookup, name, access))
    }

    /// Calls a method of `object`, which is a value, a class or `super`.
    pub(super) fn method_call(&mut self, call: Call<'_>, object: ExprId, lookup: Lookup<'_>, name: &Name) -> Ty {
        let Some((layer, member)) = self.find_member(lookup, name, Rule::ClassMember) else {
            return self.pass_over(call.args);
        };
        if self.refuses_abstract_factory(object, lookup, layer, name) {
            return self.pass_over(call.args);
        }
        let fault = match member.kind {
            _ if lookup.is_static && name.text.starts_with('#') && layer + 1 < lookup.shape.layers.len() => {
                "private to a base class"
            }
            _ if member.is_abstract && self.item[object].kind == ExprKind::Super => "abstract",
            MemberKind::Function(MethodKind::Method | MethodKind::FieldFunction) => {
                return self.function_call(
                    call,
                    Instance::member(member.def, lookup.owner),
                    (!lookup.is_static).then_some(object),
                );
            }
            kind => kind.describe(),
        };
        self.error_at(Rule::ClassMember, name.range, format!("`{}` is {fault}, so it cannot be called", name.text));
        self.pass_over(call.args)
    }

    /// Reports a static member that would run `new this()` for the abstract class that `object` names. For an inherited
    /// one, that `new` is reported.
    fn refuses_abstract_factory(&mut self, object: ExprId, lookup: Lookup<'_>, layer: usize, name: &Name) -> bool {
        let is_refused = lookup.is_static
            && lookup.shape.is_abstract
            && layer + 1 == lookup.shape.layers.len()
            && !matches!(self.item[self.item.bare(object)].kind, ExprKind::This | ExprKind::Super)
            && decl::builds_this(self.db, lookup.shape, &name.text);
        if is_refused {
            let class = &lookup.owner.name;
            let message =
                format!("`{}` runs `new this()`, and `{class}` is abstract, so it cannot be built", name.text);
            self.error_at(Rule::ClassMember, name.range, message).help("use it through a class that extends this one");
        }
        is_refused
    }

    pub(super) fn super_call(&mut self, call: Call<'_>) -> Ty {
        if !self.is_constructor() || self.frame.function.is_some() {
            self.error(Rule::ClassMember, call.callee, "only a constructor can call `super(…)`");
            return self.pass_over(call.args);
        }
        let owner = self.instance.owner.clone();
        let Some(lookup) = self.super_lookup(call.callee, owner.as_ref()) else { return self.pass_over(call.args) };
        let Some(constructor) = self.construct_with(call, lookup, &[]) else { return Ty::Error };
        self.note_write_into(call.callee);
        self.mean(call.expr, Meaning::Call(Box::new(Callee::Super(constructor))));
        Ty::Void
    }

    /// Checks the arguments against the nearest constructor, and gives that. `None` after an error.
    fn construct_with(
        &mut self,
        call: Call<'_>,
        lookup: Lookup<'_>,
        checked: &[Option<Ty>],
    ) -> Option<Option<Instance>> {
        let Some(member) = lookup.shape.constructor_below(lookup.end) else {
            if lookup.shape.is_incomplete {
                self.pass_over(call.args);
                return None;
            }
            return self.arguments(call, &[], checked).then_some(None);
        };
        let layer = lookup.shape.layers.iter().position(|layer| layer.members.contains(member))?;
        if !self.check_visibility(
            lookup,
            layer,
            member,
            &Name { text: member.name.clone(), range: self.range(call.callee) },
        ) {
            self.pass_over(call.args);
            return None;
        }
        let constructor = Instance::member(member.def, lookup.owner);
        let fits = self.arguments(call, &decl::signature(self.db, &constructor).params, checked);
        self.note_call(&constructor, None, call.args);
        fits.then_some(Some(constructor))
    }

    pub(super) fn new_object(&mut self, call: Call<'_>) -> Ty {
        let Some(Container::Class(class)) = self.container(call.callee) else {
            self.refuse_new(call.callee);
            return self.pass_over(call.args);
        };
        let is_this = self.item[call.callee].kind == ExprKind::This;
        let mut checked = Vec::new();
        let Ty::Struct(class) = self.class_instance(call, &class, &mut checked) else {
            let unchecked =
                call.args.iter().enumerate().filter(|(position, _)| checked.get(*position).is_none_or(Option::is_none));
            return self.pass_over(&unchecked.map(|(_, arg)| *arg).collect::<Vec<_>>());
        };
        let lookup = self.lookup(&class, false);
        if lookup.shape.is_abstract && !(is_this && self.own_class() == Some(class.def)) {
            self.refuse(
                Rule::ClassMember,
                call.callee,
                format!("`{}` is abstract, so it cannot be built", class.name),
                "build a class that extends it",
            );
            return self.pass_over(call.args);
        }
        if let Some(constructor) = self.construct_with(call, lookup, &checked) {
            self.mean(call.expr, Meaning::Call(Box::new(Callee::New { class: class.clone(), constructor })));
            return self.copied(call.expr, Ty::Struct(class));
        }
        Ty::Error
    }

    /// The type that a `new` builds. Arguments that had to be checked to find it go to `checked`.
    fn class_instance(&mut self, call: Call<'_>, class: &StructTy, checked: &mut Vec<Option<Ty>>) -> Ty {
        let (defaults, range) = (&decl::header(self.db, class.def).defaults, self.range(call.callee));
        if defaults.is_empty() || !call.type_args.is_empty() {
            return self.resolver.struct_type(class.def, call.type_args, range);
        }
        if matches!(call.hint.payload(), Ty::Struct(hinted) if hinted.def == class.def) {
            return call.hint.payload().clone();
        }
        if self.resolver.has_unknown_type_argument() {
            return Ty::Error;
        }
        let files = [self.instance.def.file(), class.def.file()];
        let written: typeshade_ir::OrderedSet<&Ty> =
            files.into_iter().flat_map(|file| decl::written_instances(self.db, file, class.def)).collect();
        let (message, args) = match (written.first(), written.len()) {
            (Some(Ty::Struct(only)), 1) => ("", Some(only.args.clone())),
            (Some(_), _) => ("the program uses several instances of it", None),
            _ if defaults.iter().all(Option::is_some) => return self.resolver.struct_type(class.def, &[], range),
            _ => {
                let args = (0..defaults.len() as u32).map(Ty::Variable).collect();
                let template = Arc::new(StructName { args, ..StructName::clone(class) });
                let constructor = decl::shape(self.db, &template)
                    .constructor_below(usize::MAX)
                    .map(|it| Instance::member(it.def, &template));
                let params = constructor.map_or(&[][..], |it| &decl::signature(self.db, &it).params);
                let args = self.infer_type_arguments(params, call.args, defaults.len(), checked);
                ("its arguments do not settle them", args.map(|args| args.iter().map(|arg| self.force(arg)).collect()))
            }
        };
        match args {
            Some(args) if args.iter().any(Ty::is_error) => Ty::Error,
            Some(args) if exceeds_argument_limits(&args) => {
                let message = format!("the type arguments of `{}` nest too deeply", class.name);
                self.refuse(Rule::Limit, call.callee, message, "give a part of the type a name of its own, as a class")
            }
            Some(args) => self.resolver.instantiate(class.def, args),
            None => {
                let message = format!("`{}` needs type arguments here, since {message}", class.name);
                self.refuse(
                    Rule::UnknownType,
                    call.callee,
                    message,
                    format!("write them, as in `new {}<f32>(…)`", class.name),
                )
            }
        }
    }

    fn refuse_new(&mut self, callee: ExprId) {
        let help = "only a class is built with `new`; a struct is an object literal";
        let what = match &self.item[self.item.bare(callee)].kind {
            ExprKind::Name(name) if self.find_local(name).is_none() => {
                let scope = &self.resolver.scope;
                match scope.lookup(Space::Value, name).or_else(|| scope.lookup(Space::Type, name)) {
                    Some(Symbol::Refused) => return,
                    Some(Symbol::Def(_, DefKind::Struct(StructForm::Interface))) => "an interface",
                    Some(_) => "no class",
                    None if self.resolver.has_type_param(name) => "a type parameter",
                    None if matches!(name.as_str(), "Set" | "Map") => {
                        self.refuse(
                            Rule::CollectionUse,
                            callee,
                            format!("a shader cannot make a `{name}`"),
                            "take it as a parameter of a kernel function",
                        );
                        return;
                    }
                    None if numeric_type(name).is_some() || name == "array" => {
                        self.refuse(
                            Rule::ClassMember,
                            callee,
                            format!("`{name}` is a built-in type, and no class"),
                            "remove `new`",
                        );
                        return;
                    }
                    None => {
                        self.unknown_value(Rule::UnknownName, &name_at(name, self.range(callee)), &[]);
                        return;
                    }
                }
            }
            ExprKind::This => "only a class in a static member",
            _ if matches!(self.container(callee), Some(Container::Names(Symbol::Refused)))
                || self.any(callee, super::NO_HINT).is_error() =>
            {
                return;
            }
            _ => "no class",
        };
        self.refuse(Rule::ClassMember, callee, format!("this is {what}, so `new` cannot build it"), help);
    }

    /// Refuses a `return new this()` that an inherited factory would cut down to its base.
    pub(super) fn check_factory_result(&mut self, value: ExprId) {
        let is_new_this = matches!(self.item[self.item.bare(value)].kind, ExprKind::New { callee, .. } if self.item[callee].kind == ExprKind::This);
        if is_new_this && matches!(self.converted.get(&value), Some(Ty::Struct(_))) {
            let message = format!(
                "through a subclass this builds {}, but the result is declared as its base",
                self.show(self.ty(value))
            );
            self.refuse(
                Rule::ClassMember,
                value,
                message,
                "declare it as `static make<C extends Base>(this: { new (): C }): C`",
            );
            self.discard(value);
        }
    }
}
