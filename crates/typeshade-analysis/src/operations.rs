//! What a single operation does, beside giving a value.

use typeshade_ir::{Builtin, BuiltinClass, ExprKind, Node, StmtKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Special {
    /// A built-in of any class but `Math` and `Member`.
    Builtin(Builtin),
    Console,
    Discard,
    /// An expression that is an `f64`, or a vector or a matrix of them.
    F64,
}

impl Special {
    pub fn is_class(self, class: BuiltinClass) -> bool {
        matches!(self, Self::Builtin(builtin) if builtin.class() == class)
    }

    /// A sample whose level comes from derivatives.
    pub const fn is_implicit_sample(self) -> bool {
        matches!(
            self,
            Self::Builtin(Builtin::TextureSample | Builtin::TextureSampleBias | Builtin::TextureSampleCompare)
        )
    }

    /// Whether neighbouring invocations must reach it together.
    pub fn needs_uniform_flow(self) -> bool {
        self.is_implicit_sample() || self.is_class(BuiltinClass::Derivative) || self.is_class(BuiltinClass::Subgroup)
    }

    /// Whether it must run even when its result is unused.
    pub fn is_observable(self) -> bool {
        matches!(self, Self::Console | Self::Discard)
            || self.is_class(BuiltinClass::Barrier)
            || self.is_class(BuiltinClass::Atomic)
    }

    pub(crate) fn of(node: Node<'_>) -> Option<Self> {
        match node {
            Node::Stmt(stmt) => matches!(stmt.kind, StmtKind::Discard).then_some(Self::Discard),
            Node::Expr(expr) => match expr.kind {
                ExprKind::Builtin(builtin, _) => {
                    (!matches!(builtin.class(), BuiltinClass::Math | BuiltinClass::Member))
                        .then_some(Self::Builtin(builtin))
                }
                ExprKind::Console(_) => Some(Self::Console),
                _ => None,
            },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UseKind {
    Read,
    Write,
    /// Its length or its size is asked for, or a callee takes it by reference and leaves it alone.
    Measure,
}

/// What a built-in does to the place that is its first argument. Empty when it takes only values.
pub fn place_uses_of(builtin: Builtin) -> &'static [UseKind] {
    match builtin {
        Builtin::ArrayLength
        | Builtin::ArrayReach
        | Builtin::TextureDimensions
        | Builtin::TextureNumLayers
        | Builtin::TextureNumSamples => &[UseKind::Measure],
        Builtin::AtomicStore | Builtin::TextureStore | Builtin::ArrayPush | Builtin::SetAdd | Builtin::MapSet => {
            &[UseKind::Write]
        }
        Builtin::AtomicLoad | Builtin::WorkgroupUniformLoad => &[UseKind::Read],
        _ => match builtin.class() {
            BuiltinClass::Atomic => &[UseKind::Read, UseKind::Write],
            BuiltinClass::Member => &[UseKind::Read],
            _ => &[],
        },
    }
}
