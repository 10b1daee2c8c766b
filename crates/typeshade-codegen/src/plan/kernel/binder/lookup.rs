//! A `Set` or a `Map` in a pass: entries that start with a key word, and a binary search of them.

use typeshade_ir::build::{Builder, Operand, assign, builtin, either, looping, returning, struct_type, type_name};
use typeshade_ir::layout::{self, Space};
use typeshade_ir::plan::{EntryLayout, NAN_KEY, Resource};
use typeshade_ir::{Access, BinaryOp, Builtin, CollectionType, Expr, GlobalKind, Length, LocalId, LocalKind, Type};

use super::Container;
use crate::plan::kernel::Planner;

/// A `Set`'s entry is the key word itself.
pub fn entry_type(name: &str, collection: &CollectionType) -> Type {
    let with = |value: &Type| {
        struct_type(type_name(name, "Entry"), [("key".into(), Type::U32), ("value".into(), value.clone())])
    };
    collection.value.as_ref().map_or(Type::U32, with)
}

pub fn entry_layout(entry: &Type) -> EntryLayout {
    let value_offset =
        if let Type::Struct(strukt) = entry { Some(layout::offsets(strukt, Space::Storage)[1]) } else { None };
    EntryLayout { stride: layout::stride(entry, Space::Storage), value_offset }
}

/// A word that is equal for equal keys. It looks at the bits of a float, since a driver may assume that none is a NaN.
pub fn key_word(key: Expr, code: &mut Builder) -> Expr {
    if key.ty != Type::F32 {
        return key.convert(Type::U32);
    }
    let bits = code.constant("bits", builtin(Builtin::Bitcast, Type::U32, [key]));
    let magnitude = code.constant("magnitude", (&bits).op(BinaryOp::BitAnd, u32::MAX >> 1));
    let number = (&magnitude).equals(0).choose(0, bits);
    magnitude.above(f32::INFINITY.to_bits()).choose(NAN_KEY, number)
}

impl Planner<'_> {
    /// Binds the entries that the collection has by now.
    pub(super) fn lookup(&mut self, collection: LocalId, ty: &CollectionType, size: Expr) -> Container {
        let name = &self.source.function[collection].name;
        let entry = entry_type(name, ty);
        let resource = Resource::Lookup { parameter: self.source.position(collection), entry: entry_layout(&entry) };
        let resource = self.draft.resource(resource);
        let read_only = |slot| GlobalKind::Storage(slot, Access::Read);
        let entries = self.draft.bind(self.unit, name, Type::array(entry, Length::Runtime), read_only, resource);
        let word_at = |position: &Expr| match ty.value {
            Some(_) => (&entries).element(position).field(0),
            None => (&entries).element(position),
        };
        let key_type = Type::Scalar(ty.key);

        // The position of the key, or the size if it is absent.
        let mut find = Builder::new(format!("{name}_find"), Type::U32);
        let key = find.param("key", key_type.clone());
        let word = key_word(key, &mut find);
        let word = find.constant("word", word);
        let (low, high) = (find.variable("low", 0), find.variable("high", &size));
        let (middle, halve) = find.declaration("middle", LocalKind::Const, (&low).plus((&high).minus(&low).over(2)));
        let narrow = either(word_at(&middle).below(&word), [assign(&low, (&middle).plus(1))], [assign(&high, &middle)]);
        find.push(looping(Vec::new(), (&low).below(&high), Vec::new(), vec![halve, narrow]));
        let is_found = (&low).below(&size).op(BinaryOp::And, word_at(&low).equals(word));
        find.push(returning(is_found.choose(low, &size)));
        let find = self.unit.add_function(find);

        let mut member = |verb: &str, result: Type, answer: &dyn Fn(Expr) -> Expr| {
            let mut code = Builder::new(format!("{name}_{verb}"), result);
            let key = code.param("key", key_type.clone());
            code.push(returning(answer(find.call([key]))));
            self.unit.add_function(code)
        };
        let has = member("has", Type::BOOL, &|position| position.below(&size));
        let get = ty.value.clone().map(|value| member("get", value, &|position| (&entries).element(position).field(1)));
        Container { length: Some(size), has: Some(has), get, ..Container::default() }
    }
}
