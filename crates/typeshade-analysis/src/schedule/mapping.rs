//! Faster ways to lay the cells of a parallel step over a GPU than one after another. The host chooses at each call, by
//! the sizes, whether to take one.

use typeshade_ir::layout::{self, Space};
use typeshade_ir::{Block, Expr, LocalId, Type};

use super::{Level, Reducer};

/// WebGPU's default limit.
pub const WORKGROUP_MEMORY: u64 = 16_384;

#[derive(Clone, Debug, PartialEq)]
pub enum Mapping {
    Grid(Grid),
    Tiles(Box<Tiles>),
    Rows(Rows),
}

/// The levels of a step, with neighbouring addresses along the first and the next best along the second.
#[derive(Clone, Debug, PartialEq)]
pub struct Plane {
    /// At least two. They may be made from one loop, whose counter the body divides into a row and a column.
    pub levels: Vec<Level>,
    /// A `bool`: whether they then cover the iterations of that loop.
    pub applies: Option<Expr>,
}

/// A workgroup takes a rectangle of cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub plane: Plane,
    pub body: Block,
    /// Whether some access has its neighbouring addresses along the second level, as in a transpose.
    pub is_crossed: bool,
    /// Whether the loops of the body are so short that a driver writes them out.
    pub has_short_loops: bool,
}

/// A workgroup takes a square of cells through an inner loop together, and loads once what a row or a column of them
/// shares. Each cell sees its iterations in order.
#[derive(Clone, Debug, PartialEq)]
pub struct Tiles {
    pub plane: Plane,
    /// It has no effect and no jump.
    pub before: Block,
    /// Its range is the same for all cells of a square.
    pub inner: Level,
    /// It writes only variables of `before`.
    pub body: Block,
    pub after: Block,
    pub loads: Vec<SharedLoad>,
    /// The variables of `before` that the rest uses.
    pub kept: Vec<LocalId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SharedLoad {
    /// Of the body's variables it reads only counters: that of the inner loop, and not that of the other `axis`.
    pub place: Expr,
    /// What stands for it in the body.
    pub value: LocalId,
    /// 0 or 1: the level that it moves with.
    pub axis: usize,
    /// Whether its neighbouring addresses lie along the inner loop.
    pub is_along_loop: bool,
}

impl Tiles {
    /// An invocation holds a square of cells with this side, and a workgroup a square of invocations with the next.
    pub const QUAD: u32 = 4;
    pub const LANES: u32 = 16;
    /// The quads of one iteration in workgroup memory. The spare one spreads a column over the banks.
    pub const PITCH: u32 = Self::LANES + 1;

    /// For how many iterations workgroup memory holds loads of these types.
    pub fn depth<'a>(types: impl Iterator<Item = &'a Type>) -> u32 {
        let bytes: u64 = types.map(|ty| layout::stride(ty, Space::Storage)).sum();
        let fitting = WORKGROUP_MEMORY / (bytes * u64::from(Self::QUAD * Self::PITCH)).max(1);
        fitting.min(Self::LANES.into()) as u32
    }
}

/// Several lanes share the reductions inside each iteration, which regroups their floats.
#[derive(Clone, Debug, PartialEq)]
pub struct Rows {
    pub loops: Vec<SharedLoop>,
    /// One lane runs it.
    pub after: Block,
    /// A `u32`, for the host: about how many iterations the first loop has.
    pub length: Expr,
    pub neighbours: Neighbours,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SharedLoop {
    /// Every lane runs it. It has no effect and no jump.
    pub before: Block,
    pub level: Level,
    /// It writes only the variables of `reducers`.
    pub body: Block,
    pub reducers: Vec<Reducer>,
}

/// Where the loads of a shared loop have their neighbouring addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Neighbours {
    /// In the next iteration of the same row, so that a lane for each row would waste most of what it loads.
    InRow,
    /// In the next row.
    AcrossRows,
    Either,
}

impl Rows {
    pub const WORKGROUP: u32 = 256;
}

impl Mapping {
    /// A sentence for an editor.
    pub const fn description(&self) -> &'static str {
        match self {
            Self::Grid(_) => "On a large grid, a workgroup takes a rectangle of cells.",
            Self::Tiles(_) => "On a large grid, a workgroup takes a tile of 64 by 64 cells, which share their loads.",
            Self::Rows(_) => "Long rows are each shared among the lanes of a workgroup.",
        }
    }
}
