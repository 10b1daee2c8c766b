//! Functions and globals by id. A pass that reads through this works on a linked module and on one function alike.

use std::cmp::Ordering;
use std::ops::Index;

use crate::fold::Unfolded;
use crate::value::Value;
use crate::{Function, FunctionId, Global, GlobalId, Module};

pub trait Definitions {
    fn function(&self, id: FunctionId) -> Option<&Function>;

    fn global(&self, id: GlobalId) -> Option<&Global>;

    /// The order in which a list names two globals: resources first, and then as they are declared.
    fn global_order(&self, a: GlobalId, b: GlobalId) -> Ordering;

    /// The value of a module constant, where that is remembered and need not be folded again.
    fn known_value(&self, _id: GlobalId) -> Option<Result<Value, Unfolded>> {
        None
    }
}

impl Definitions for Module {
    fn function(&self, id: FunctionId) -> Option<&Function> {
        self.functions.get(&id).map(|function| &**function)
    }

    fn global(&self, id: GlobalId) -> Option<&Global> {
        self.globals.get(&id).map(|global| &**global)
    }

    fn global_order(&self, a: GlobalId, b: GlobalId) -> Ordering {
        self.globals.get_index_of(&a).cmp(&self.globals.get_index_of(&b))
    }
}

impl Index<FunctionId> for dyn Definitions + '_ {
    type Output = Function;

    fn index(&self, id: FunctionId) -> &Function {
        self.function(id).expect("every function that is called is defined")
    }
}

impl Index<GlobalId> for dyn Definitions + '_ {
    type Output = Global;

    fn index(&self, id: GlobalId) -> &Global {
        self.global(id).expect("every global that has effects is defined")
    }
}
