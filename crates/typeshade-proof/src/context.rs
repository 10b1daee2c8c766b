//! One kernel function, with what every part of the proof asks about it. It has no source text.

use typeshade_analysis::counted::{self, Counted, Uncounted};
use typeshade_analysis::effects::{BodyFacts, EffectLookup};
use typeshade_analysis::phrases::variable_phrase;
use typeshade_ir::{
    Builtin, Definitions, Expr, ExprKind, Function, LocalId, LocalKind, Loop, Node, Root, StmtKind, Type,
};

pub struct Context<'a> {
    pub module: &'a dyn Definitions,
    pub effects: &'a dyn EffectLookup,
    pub function: &'a Function,
    pub body: &'a BodyFacts,
    /// For each `const` that nothing writes into, its initializer.
    initializers: Vec<Option<&'a Expr>>,
}

/// A kernel function's parameter that is passed by reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    Array,
    Collection,
    Texture,
}

impl Resource {
    pub fn of(ty: &Type) -> Option<Self> {
        match ty {
            ty if ty.is_runtime_array() => Some(Self::Array),
            Type::Collection(_) => Some(Self::Collection),
            Type::Texture(_) => Some(Self::Texture),
            _ => None,
        }
    }
}

impl<'a> Context<'a> {
    pub fn new(
        module: &'a dyn Definitions,
        effects: &'a dyn EffectLookup,
        function: &'a Function,
        body: &'a BodyFacts,
    ) -> Self {
        let mut initializers = vec![None; function.locals.len()];
        body.traits.each_stmt(function, &mut |stmt| {
            if let StmtKind::Let { local, init } = &stmt.kind
                && function[*local].kind == LocalKind::Const
                && body.write_counts.of(*local) == 0
            {
                initializers[local.0 as usize] = init.as_ref();
            }
        });
        Self { module, effects, function, body, initializers }
    }

    /// Whether anything but its declaration writes it.
    pub fn is_written(&self, local: LocalId) -> bool {
        self.body.write_counts.of(local) > 0
    }

    /// The arrays, collections and textures that the function writes, in parameter order.
    pub fn written_resources(&self) -> Vec<LocalId> {
        let params = self.function.params.iter().map(|param| param.local);
        params.filter(|&it| self.resource(it).is_some() && self.is_written(it)).collect()
    }

    pub fn pushed_arrays(&self) -> Vec<LocalId> {
        let grown = self.function.grown_array();
        if !self.body.traits.has_push {
            return Vec::from_iter(grown);
        }
        let mut roots = Vec::new();
        self.function.walk(&mut |node| {
            if let Node::Expr(Expr { kind: ExprKind::Builtin(Builtin::ArrayPush, arguments), .. }) = node {
                roots.extend(arguments.first().and_then(Expr::root));
            }
        });
        roots.extend(grown.map(Root::Local));
        self.function.params.iter().map(|it| it.local).filter(|&array| roots.contains(&Root::Local(array))).collect()
    }

    pub fn counted(&self, looped: &'a Loop) -> Result<Counted<'a>, Uncounted> {
        counted::counted(self.module, self.effects, self.function, &self.body.write_counts, looped)
    }

    /// `None` too for a local that was added since.
    pub fn initializer(&self, local: LocalId) -> Option<&'a Expr> {
        *self.initializers.get(local.0 as usize)?
    }

    pub fn constant(&self, expr: &Expr) -> Option<i64> {
        counted::constant_with(self.module, expr, &|local| self.initializer(local))
    }

    pub fn resource(&self, local: LocalId) -> Option<Resource> {
        Resource::of(&self.function[local].ty)
    }

    pub fn name(&self, local: LocalId) -> &'a str {
        &self.function[local].name
    }

    pub fn root_name(&self, root: Root) -> &'a str {
        match root {
            Root::Local(local) => self.name(local),
            Root::Global(id) => self.module.global(id).map_or("", |global| &global.display_name),
        }
    }

    pub fn variable(&self, local: LocalId) -> String {
        variable_phrase(self.function, local)
    }
}
