//! Object literals, of a struct or a record.

use std::collections::BTreeSet;

use typeshade_diagnostics::{Rule, TextRange};
use typeshade_syntax::ast::{ExprId, Property, Visibility};

use super::{Checker, NO_HINT};
use crate::body::{Meaning, Target};
use crate::ty::RecordTy;
use crate::{StructTy, Ty, decl};

impl Checker<'_> {
    pub(super) fn object(&mut self, expr: ExprId, properties: &[Property], hint: &Ty) -> Ty {
        let spreads: Vec<Ty> =
            (properties.iter())
                .filter_map(|property| {
                    if let Property::Spread(source) = property { Some(self.spread_source(*source)) } else { None }
                })
                .collect();
        let ty = match hint.payload() {
            _ if spreads.iter().any(Ty::is_error) => Ty::Error,
            ty @ (Ty::Struct(_) | Ty::Record(_) | Ty::Error) => ty.clone(),
            Ty::Void => self.struct_by_fields(expr, properties, &spreads),
            ty => self.refuse(
                self.mismatch_rule(),
                expr,
                format!("expected {}, but this is an object literal", self.show(ty)),
                "a literal builds a struct or a `Record`",
            ),
        };
        let targets = match &ty {
            Ty::Struct(strukt) if self.can_be_literal(expr, strukt) => {
                self.struct_literal(expr, properties, strukt, &spreads)
            }
            Ty::Record(record) => self.record_literal(expr, properties, record, &spreads),
            _ => {
                for property in properties {
                    if let Property::Named { value, .. } | Property::Computed { value, .. } = property {
                        self.pass_over(&[*value]);
                    }
                }
                None
            }
        };
        let Some(targets) = targets else { return Ty::Error };
        self.mean(expr, Meaning::Object(targets.into()));
        self.copied(expr, ty)
    }

    fn spread_source(&mut self, source: ExprId) -> Ty {
        match self.value(source, NO_HINT) {
            Ty::Error => Ty::Error,
            ty @ (Ty::Struct(_) | Ty::Record(_)) if self.is_named(source) => ty,
            Ty::Struct(_) | Ty::Record(_) => self.refuse(
                Rule::Unsupported,
                source,
                "only a name, or a part of one, can be spread",
                "hold the value in a `const` first",
            ),
            ty => self.refuse(
                Rule::Unsupported,
                source,
                format!("{} cannot be spread into an object", self.show(&ty)),
                "only a struct can",
            ),
        }
    }

    fn public_fields<'a>(&'a self, ty: &Ty) -> impl Iterator<Item = &'a decl::FieldSlot> + use<'a> {
        let slots = if let Ty::Struct(strukt) = ty { decl::field_slots(self.db, strukt) } else { &[] };
        slots.iter().filter(|slot| slot.visibility == Visibility::Public)
    }

    /// The one struct in scope that has exactly the fields of a literal.
    fn struct_by_fields(&mut self, expr: ExprId, properties: &[Property], spreads: &[Ty]) -> Ty {
        if let Some(record @ Ty::Record(_)) = spreads.first() {
            return record.clone();
        }
        let written = properties
            .iter()
            .filter_map(|it| if let Property::Named { key, .. } = it { Some(key.text.as_str()) } else { None });
        let names: BTreeSet<&str> = written
            .chain(spreads.iter().flat_map(|ty| self.public_fields(ty)).map(|slot| slot.name.as_str()))
            .collect();
        let has_them = |strukt: &StructTy| {
            let slots = decl::field_slots(self.db, strukt);
            slots.len() == names.len() && slots.iter().all(|slot| names.contains(slot.name.as_str()))
        };
        if let Some(spread) = spreads.iter().find(|ty| matches!(ty, Ty::Struct(strukt) if has_them(strukt))) {
            return spread.clone();
        }
        let found = decl::structs_with_fields(self.db, self.instance.def, names.iter().copied());
        let message = match (found.first(), found.get(1)) {
            (Some(only), None) => return self.resolver.instantiate(only.def, Vec::new()),
            (Some(first), Some(second)) => format!("this literal could be a `{first}` or a `{second}`"),
            _ => "no struct has exactly the fields of this literal".to_owned(),
        };
        self.refuse(Rule::UnknownName, expr, message, "name its type, with an annotation or with `satisfies`")
    }

    fn can_be_literal(&mut self, expr: ExprId, strukt: &StructTy) -> bool {
        let hidden = decl::field_slots(self.db, strukt).iter().find(|slot| slot.visibility != Visibility::Public);
        if let Some(hidden) = hidden {
            self.refuse(
                Rule::StructField,
                expr,
                format!("`{strukt}` hides its field `{}`, so a literal cannot build it", hidden.name),
                "build it with `new`",
            );
        }
        hidden.is_none() && !decl::shape(self.db, strukt).is_incomplete
    }

    fn struct_literal(
        &mut self,
        expr: ExprId,
        properties: &[Property],
        strukt: &StructTy,
        spreads: &[Ty],
    ) -> Option<Vec<Option<u32>>> {
        let slots = decl::field_slots(self.db, strukt);
        let mut is_given: Vec<bool> = slots.iter().map(|slot| slot.is_optional).collect();
        let (mut targets, mut spreads, mut fits) = (Vec::new(), spreads.iter(), true);
        for property in properties {
            let mut target = None;
            match *property {
                Property::Named { ref key, value } => match slots.iter().position(|slot| slot.name == key.text) {
                    Some(field) => {
                        self.resolver.refer(key.range, Target::Def(slots[field].def));
                        let ty = self.import(&slots[field].ty(self.db, strukt));
                        self.argument(value, &ty);
                        (is_given[field], target) = (true, Some(field as u32));
                    }
                    None => {
                        self.unknown_member(
                            Rule::StructField,
                            key,
                            format!("`{strukt}` has no field `{}`", key.text),
                            slots.iter().map(|slot| slot.name.as_str()),
                        );
                        self.pass_over(&[value]);
                        fits = false;
                    }
                },
                Property::Computed { key, value } => {
                    self.refuse(Rule::StructField, key, "the name of a field cannot be computed", "write the name");
                    self.pass_over(&[value]);
                    fits = false;
                }
                Property::Spread(source) => {
                    fits &= spreads.next().is_some_and(|from| self.spread_fields(source, from, strukt, &mut is_given))
                }
            }
            targets.push(target);
        }
        let missing =
            slots.iter().zip(&is_given).filter(|(_, is_given)| !**is_given).map(|(slot, _)| format!("`{}`", slot.name));
        if !fits || self.check_complete(expr, &strukt.to_string(), missing) {
            return fits.then_some(targets);
        }
        if self.resolver.is_reporting {
            let fix = self.fields_fix(expr, properties, strukt, &is_given);
            self.offer(fix);
        }
        None
    }

    fn spread_fields(&mut self, source: ExprId, from: &Ty, to: &StructTy, is_given: &mut [bool]) -> bool {
        let Ty::Struct(owner) = from else {
            self.error(Rule::TypeMismatch, source, format!("`{from}` cannot be spread into `{to}`"));
            return false;
        };
        let slots = decl::field_slots(self.db, to);
        for given in decl::field_slots(self.db, owner).iter().filter(|slot| slot.visibility == Visibility::Public) {
            let Some(field) = slots.iter().position(|slot| slot.name == given.name) else {
                self.error(
                    Rule::StructField,
                    source,
                    format!("this spreads the field `{}`, which `{to}` lacks", given.name),
                );
                return false;
            };
            let (found, wanted) = (self.import(&given.ty(self.db, owner)), self.import(&slots[field].ty(self.db, to)));
            if !self.unify(&found, &wanted) && !self.converts(&found, &wanted) {
                let message = format!(
                    "this spreads `{}` as {}, but in `{to}` it is {}",
                    given.name,
                    self.show(&found),
                    self.show(&wanted)
                );
                self.error(Rule::TypeMismatch, source, message);
                return false;
            }
            is_given[field] = true;
        }
        true
    }

    fn check_complete(&mut self, expr: ExprId, name: &str, missing: impl Iterator<Item = String>) -> bool {
        let missing: Vec<String> = missing.take(8).collect();
        if !missing.is_empty() {
            self.error(Rule::StructField, expr, format!("this `{name}` lacks {}", missing.join(", ")));
        }
        missing.is_empty()
    }

    fn record_literal(
        &mut self,
        expr: ExprId,
        properties: &[Property],
        record: &RecordTy,
        spreads: &[Ty],
    ) -> Option<Vec<Option<u32>>> {
        let ty = Ty::Record(record.clone().into());
        let name = |key: usize| record.keys.as_ref().map_or_else(|| key.to_string(), |keys| keys[key].to_string());
        let mut is_given = vec![false; record.length as usize];
        let (mut targets, mut fits) = (Vec::new(), true);
        for property in properties {
            let (key, range, value) = match *property {
                Property::Named { ref key, value } => {
                    ((0..is_given.len()).find(|&it| name(it) == key.text), key.range, value)
                }
                Property::Computed { key, value } => (self.computed_key(key, record), self.range(key), value),
                Property::Spread(source) => {
                    fits &= self.coerce(source, &self.narrowed_ty(source).clone(), &ty);
                    targets.push(None);
                    continue;
                }
            };
            fits &= self.give_key(key.and_then(|key| is_given.get_mut(key)), range, &ty);
            self.argument(value, &record.value);
            targets.push(key.map(|key| key as u32));
        }
        let missing = (0..is_given.len())
            .filter(|&key| !is_given[key] && spreads.is_empty())
            .map(|key| format!("`{}`", name(key)));
        (fits && self.check_complete(expr, "Record", missing)).then_some(targets)
    }

    fn computed_key(&mut self, key: ExprId, record: &RecordTy) -> Option<usize> {
        self.value(key, &record.keys.clone().map_or(Ty::Void, Ty::Key));
        let is_key = matches!(self.ty(key), Ty::Key(_));
        usize::try_from(self.constant(key).filter(|_| is_key == record.keys.is_some())?.integer()?).ok()
    }

    fn give_key(&mut self, is_given: Option<&mut bool>, range: TextRange, record: &Ty) -> bool {
        let message = match is_given.map(|is_given| std::mem::replace(is_given, true)) {
            Some(false) => return true,
            Some(true) => "this key is given twice".to_owned(),
            None => format!("this is no key of `{record}`"),
        };
        self.error_at(Rule::StructField, range, message);
        false
    }
}
