//! Applies the rules to one candidate loop.

use smallvec::SmallVec;
use typeshade_diagnostics::{Rule, Span};
use typeshade_ir::{BinaryOp, Expr, GlobalId, LocalId, Loop, Node, Root, Stmt, Type};

use super::accesses::{Access, Body, Means, Sync};
use super::index::{Atom, Indexes, Linear, Opaque, Polynomial};
use crate::context::{Context, Resource};
use typeshade_analysis::accumulation::Combine;
use typeshade_analysis::counted::{Counted, Step, Uncounted};
use typeshade_analysis::effects::{Site, UseKind};
use typeshade_analysis::kernel::{ArrayUse, CollectionUse, Proof, Reads, Reduction, TextureUse, Write, WriteForm};
use typeshade_analysis::schedule::Range;

/// Why a loop is refused.
#[derive(Clone, Copy, Debug)]
pub enum Fault<'a> {
    Uncounted(Uncounted),
    /// The step multiplies or divides.
    GeometricStep,
    /// The step and the comparison give no number of iterations.
    NoTripCount,
    /// The start or the bound has an effect.
    HeaderEffect(Span),
    Exit(&'a Stmt),
    Write(Access<'a>, Misfit<'a>),
    /// A read, and a write to the same array or texture.
    Read(Access<'a>, Access<'a>),
    /// A read, and a scatter into the same array.
    ScatterRead(Access<'a>, Access<'a>),
    /// A write to an outer variable that combines nothing into it.
    Overwrite(Access<'a>),
    TwoOperators(Access<'a>, Access<'a>),
    /// A read, and a write that reduces the same variable.
    RunningValue(Access<'a>, Access<'a>),
    /// The start of the loop reads a variable that this write reduces.
    ReducedStart(Access<'a>),
    /// A read, and an `add`, a `set` or a `push` on the same parameter.
    Collecting(Access<'a>, Access<'a>),
    Global(GlobalId, Site),
    Sync(Sync, Site),
}

/// Why a write fits no accepted form.
#[derive(Clone, Copy, Debug)]
pub enum Misfit<'a> {
    /// A callee takes the whole array.
    Hidden,
    /// The array is a sized one of the function's own.
    OwnArray,
    Opaque(&'a Expr),
    Square,
    /// The index does not depend on the loop's counter.
    NoCounter,
    /// The index holds this inner counter, and is no row.
    Row(LocalId),
    /// It fits a form, but not that of this earlier write.
    Beside(Access<'a>),
    /// It would be a scatter, but for this other write.
    BrokenScatter(Access<'a>),
    /// The loop also pushes to the array, here.
    Pushed(Access<'a>),
    Texel,
}

impl Fault<'_> {
    pub fn rule(&self) -> Rule {
        match self {
            Self::Uncounted(_) | Self::GeometricStep | Self::NoTripCount | Self::HeaderEffect(_) => Rule::CountedLoop,
            Self::Exit(_) => Rule::NoEarlyExit,
            Self::Write(..) => Rule::WriteOwnElement,
            Self::Read(..) | Self::ScatterRead(..) => Rule::ReadOwnElement,
            Self::Overwrite(_) | Self::TwoOperators(..) | Self::RunningValue(..) | Self::ReducedStart(_) => {
                Rule::ReductionShape
            }
            Self::Collecting(..) => Rule::ReadWhileCollecting,
            Self::Global(..) => Rule::PureCall,
            Self::Sync(..) => Rule::NoSync,
        }
    }
}

pub struct Judgement<'a> {
    pub verdict: Result<Proof, Fault<'a>>,
    pub float_scatters: Vec<LocalId>,
}

pub fn judge<'a>(context: &Context<'a>, looped: &'a Loop, body: &Body<'a>) -> Judgement<'a> {
    let (header, step) = match header(context, looped, body) {
        Ok(found) => found,
        Err(fault) => return Judgement { verdict: Err(fault), float_scatters: Vec::new() },
    };
    let mut variables: SmallVec<[LocalId; 8]> = SmallVec::new();
    for access in &body.accesses {
        if !variables.contains(&access.variable) {
            variables.push(access.variable);
        }
    }
    let mut judge = Judge { context, body, indexes: Indexes::new(context, body, header.counter) };
    let verdict = judge.proof(header, step, &variables);
    let is_refused = verdict.is_err();
    let float_scatters = variables.into_iter().filter(|&array| is_refused && judge.is_float_scatter(array)).collect();
    Judgement { verdict, float_scatters }
}

fn header<'a>(context: &Context<'a>, looped: &'a Loop, body: &Body<'a>) -> Result<(Counted<'a>, i64), Fault<'a>> {
    let header = context.counted(looped).map_err(Fault::Uncounted)?;
    let Step::Add(step) = header.step else { return Err(Fault::GeometricStep) };
    if let Some(exit) = body.exit {
        return Err(Fault::Exit(exit));
    }
    match (header.comparison, step) {
        (BinaryOp::Less | BinaryOp::LessEqual, 1..)
        | (BinaryOp::Greater | BinaryOp::GreaterEqual, ..0)
        | (BinaryOp::NotEqual, 1 | -1) => Ok((header, step)),
        _ => Err(Fault::NoTripCount),
    }
}

/// The accepted form of one index.
#[derive(Clone, PartialEq)]
enum Shape<'a> {
    Linear(Linear),
    /// The width, and the bound that spells it.
    Row(Polynomial, &'a Expr),
}

impl Shape<'_> {
    fn is_same_index(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Row(left, _), Self::Row(right, _)) => left == right,
            _ => self == other,
        }
    }

    fn constants(&self) -> Option<(i64, i64)> {
        let Self::Linear(linear) = self else { return None };
        Some((linear.stride.as_constant()?, linear.rest.as_constant()?))
    }
}

struct Judge<'c, 'a> {
    context: &'c Context<'a>,
    body: &'c Body<'a>,
    indexes: Indexes<'c, 'a>,
}

impl<'a> Judge<'_, 'a> {
    fn proof(&mut self, header: Counted<'a>, step: i64, variables: &[LocalId]) -> Result<Proof, Fault<'a>> {
        let (context, body) = (self.context, self.body);
        let of_kind =
            |kind: Option<Resource>| variables.iter().copied().filter(move |&it| context.resource(it) == kind);

        let mut arrays = Vec::new();
        for array in of_kind(Some(Resource::Array)) {
            let length_read = body.uses(array).find(|it| it.kind == UseKind::Measure).map(|it| it.at);
            arrays.push(ArrayUse { array, write: self.array_write(array)?, reads: Reads::Never, length_read });
        }
        let mut textures = Vec::new();
        for texture in of_kind(Some(Resource::Texture)) {
            textures.push(TextureUse { texture, store: self.texture_store(texture)? });
        }
        for variable in of_kind(None).filter(|&it| matches!(context.function[it].ty, Type::Array(_))) {
            if let Some(write) = body.writes(variable).find(|write| write.index.is_some()) {
                return Err(Fault::Write(*write, Misfit::OwnArray));
            }
        }

        for used in &mut arrays {
            used.reads = self.array_reads(used)?;
        }
        textures.iter().try_for_each(|used| self.texture_loads(used.texture))?;

        let (mut inputs, mut reductions) = (Vec::new(), Vec::new());
        for variable in of_kind(None) {
            match self.reduction(variable, header.start)? {
                Some(reduction) => reductions.push(reduction),
                None => inputs.push(variable),
            }
        }

        let mut collections = Vec::new();
        for &variable in variables {
            let is_collection = context.resource(variable) == Some(Resource::Collection);
            let add = body.writes(variable).find(|write| is_collection || write.is_push());
            if let Some(add) = add {
                self.unread_while_collecting(add, header.bound)?;
            }
            if is_collection {
                collections.push(CollectionUse { collection: variable, add: add.map(|add| add.at) });
            }
        }

        if let Some(&(global, site)) = body.written_globals.first() {
            return Err(Fault::Global(global, site));
        }
        if let Some((sync, site)) = body.sync {
            return Err(Fault::Sync(sync, site));
        }
        if let Some(part) = [header.start, header.bound].into_iter().find(|it| context.effects.is_observable(it)) {
            return Err(Fault::HeaderEffect(part.origin));
        }
        let Counted { counter, start, comparison, bound, .. } = header;
        let range = Range { counter, start: start.clone(), comparison, bound: bound.clone(), step };
        Ok(Proof { range, inputs, reductions, arrays, collections, textures, has_continue: body.has_continue })
    }

    fn array_write(&mut self, array: LocalId) -> Result<Option<Write>, Fault<'a>> {
        let writes = self.body.writes(array);
        let Some(first) = writes.clone().next() else { return Ok(None) };
        let form = if let Some(push) = writes.clone().find(|write| write.is_push()) {
            if let Some(other) = writes.clone().find(|write| !write.is_push()) {
                return Err(Fault::Write(*other, Misfit::Pushed(*push)));
            }
            WriteForm::Push
        } else {
            match self.index_form(array) {
                Ok(form) => form,
                Err((write, misfit)) => WriteForm::Scatter(self.scatter(write, misfit)?),
            }
        };
        let is_by_call = writes.clone().any(|write| matches!(write.means, Means::Call));
        Ok(Some(Write { form, at: first.at, is_by_call }))
    }

    /// The operator of an array whose `write` fits no index form, if all its writes make a scatter.
    fn scatter(&self, write: Access<'a>, misfit: Misfit<'a>) -> Result<Combine, Fault<'a>> {
        let operator =
            |write: &Access<'_>| write.scatter_combine().filter(|_| matches!(write.place.ty, Type::I32 | Type::U32));
        let mut writes = self.body.writes(write.variable);
        let Some((scatter, combine)) = writes.clone().find_map(|it| Some((it, operator(it)?))) else {
            return Err(Fault::Write(write, misfit));
        };
        match writes.find(|other| operator(other) != Some(combine)) {
            Some(other) => Err(Fault::Write(*other, Misfit::BrokenScatter(*scatter))),
            None => Ok(combine),
        }
    }

    fn is_float_scatter(&mut self, array: LocalId) -> bool {
        let adds = |write: &Access<'_>| {
            write.scatter_combine() == Some(Combine::Add) && write.place.ty == Type::F32 && write.is_whole_element()
        };
        self.context.resource(array) == Some(Resource::Array)
            && self.body.is_written(array)
            && self.body.writes(array).all(adds)
            && self.body.reads(array).next().is_none()
            && self.index_form(array).is_err()
    }

    /// The one form of every write to an array that is written.
    fn index_form(&mut self, array: LocalId) -> Result<WriteForm, (Access<'a>, Misfit<'a>)> {
        let mut shapes: SmallVec<[(Access<'a>, Shape<'a>); 2]> = SmallVec::new();
        for &write in self.body.writes(array) {
            let shape = self.shape(write.index).map_err(|misfit| (write, misfit))?;
            if shapes.iter().all(|(_, seen)| !seen.is_same_index(&shape)) {
                shapes.push((write, shape));
            }
        }
        let (first, shape) = &shapes[0];
        let is_lane = |shape: &Shape<'_>, stride: i64| {
            shape.constants().is_some_and(|(a, c)| a == stride && (0..stride.abs()).contains(&c))
        };
        let shares_stride =
            |other: &Shape<'_>| shape.constants().is_some_and(|(a, _)| is_lane(shape, a) && is_lane(other, a));
        if let Some((other, _)) = shapes[1..].iter().find(|(_, other)| !shares_stride(other)) {
            return Err((*other, Misfit::Beside(*first)));
        }
        Ok(match (shape, shape.constants()) {
            (_, Some((stride, _))) => {
                let mut offsets: Vec<i64> = shapes.iter().filter_map(|(_, it)| Some(it.constants()?.1)).collect();
                offsets.sort_unstable();
                WriteForm::Affine { stride, offsets }
            }
            (Shape::Linear(Linear { stride, rest }), None) => WriteForm::Strided {
                stride: self.indexes.expression(stride, first.at),
                base: self.indexes.expression(rest, first.at),
            },
            (Shape::Row(width, bound), None) => WriteForm::Rows { width: self.indexes.hoisted(width, bound) },
        })
    }

    fn shape(&mut self, index: Option<&'a Expr>) -> Result<Shape<'a>, Misfit<'a>> {
        let index =
            self.indexes.normalize(index.ok_or(Misfit::Hidden)?).map_err(|Opaque(part)| Misfit::Opaque(part))?;
        let linear = Linear::of(&index).ok_or(Misfit::Square)?;
        if linear.stride.is_zero() {
            return Err(Misfit::NoCounter);
        }
        let inner = index.atoms().find_map(|atom| if let Atom::InnerCounter(it) = atom { Some(it) } else { None });
        let Some(inner) = inner else { return Ok(Shape::Linear(linear)) };
        let is_column = linear.rest.as_atom() == Some(Atom::InnerCounter(inner));
        match self.indexes.row_width(inner) {
            Some((width, bound)) if is_column && width == linear.stride => Ok(Shape::Row(width, bound)),
            _ => Err(Misfit::Row(inner)),
        }
    }

    fn array_reads(&mut self, used: &ArrayUse) -> Result<Reads, Fault<'a>> {
        let body = self.body;
        let form = used.write.as_ref().map(|write| &write.form);
        let mut reads =
            match form {
                Some(WriteForm::Push) => return Ok(Reads::Never),
                Some(WriteForm::Scatter(_)) => {
                    let conflict = body.reads(used.array).zip(body.writes(used.array)).next();
                    return conflict.map_or(Ok(Reads::Never), |(read, write)| Err(Fault::ScatterRead(*read, *write)));
                }
                Some(form) if body.writes(used.array).any(|write| write.combine().is_some()) => {
                    if form.is_at_counter() { Reads::AtCounter } else { Reads::Elsewhere }
                }
                _ => Reads::Never,
            };
        let own: SmallVec<[Shape<'a>; 2]> =
            body.writes(used.array).filter_map(|it| self.shape(it.index).ok()).collect();
        for read in body.reads(used.array) {
            if own.is_empty() && reads == Reads::Elsewhere {
                break;
            }
            let shape = self.shape(read.index).ok();
            if let Some(write) = body.writes(used.array).next()
                && !shape.as_ref().is_some_and(|shape| own.iter().any(|it| it.is_same_index(shape)))
            {
                return Err(Fault::Read(*read, *write));
            }
            let is_at_counter = shape.and_then(|shape| shape.constants()) == Some((1, 0));
            reads = reads.max(if is_at_counter { Reads::AtCounter } else { Reads::Elsewhere });
        }
        Ok(reads)
    }

    fn texel_width(&mut self, access: &Access<'a>) -> Option<(Polynomial, &'a Expr)> {
        self.indexes.texel_width(access.index?)
    }

    fn texture_store(&mut self, texture: LocalId) -> Result<Option<(Expr, Span)>, Fault<'a>> {
        let mut stores = self.body.writes(texture);
        let Some(first) = stores.next() else { return Ok(None) };
        let misfit = |store: &Access<'_>| if store.index.is_some() { Misfit::Texel } else { Misfit::Hidden };
        let (width, written) = self.texel_width(first).ok_or(Fault::Write(*first, misfit(first)))?;
        for store in stores {
            if self.texel_width(store).ok_or(Fault::Write(*store, misfit(store)))?.0 != width {
                return Err(Fault::Write(*store, Misfit::Beside(*first)));
            }
        }
        Ok(Some((self.indexes.hoisted(&width, written), first.at)))
    }

    fn texture_loads(&mut self, texture: LocalId) -> Result<(), Fault<'a>> {
        let body = self.body;
        let Some(store) = body.writes(texture).next() else { return Ok(()) };
        let width = self.texel_width(store).map(|(width, _)| width);
        match body.reads(texture).find(|load| self.texel_width(load).map(|(width, _)| width) != width) {
            Some(load) => Err(Fault::Read(*load, *store)),
            None => Ok(()),
        }
    }

    /// `None` for a variable that the loop only reads.
    fn reduction(&self, variable: LocalId, start: &Expr) -> Result<Option<Reduction>, Fault<'a>> {
        let operator = |write: &Access<'a>| {
            write.combine().filter(|_| write.place.whole().is_none()).ok_or(Fault::Overwrite(*write))
        };
        let Some(first) = self.body.writes(variable).next() else { return Ok(None) };
        let combine = operator(first)?;
        for write in self.body.writes(variable) {
            if operator(write)? != combine {
                return Err(Fault::TwoOperators(*write, *first));
            }
        }
        if let Some(read) = self.body.uses(variable).find(|access| !access.is_write()) {
            return Err(Fault::RunningValue(*read, *first));
        }
        if self.use_in(start, variable).is_some() {
            return Err(Fault::ReducedStart(*first));
        }
        Ok(Some(Reduction { variable, combine, at: first.extent() }))
    }

    fn unread_while_collecting(&self, add: &Access<'a>, bound: &'a Expr) -> Result<(), Fault<'a>> {
        let in_bound = self.use_in(bound, add.variable);
        let read = in_bound.map(|(kind, at)| Access { kind, at, means: Means::Value, ..*add });
        let read = read.or_else(|| self.body.uses(add.variable).find(|access| !access.is_write()).copied());
        read.map_or(Ok(()), |read| Err(Fault::Collecting(read, *add)))
    }

    fn use_in(&self, expr: &Expr, variable: LocalId) -> Option<(UseKind, Span)> {
        let mut found = None;
        self.context.effects.uses(Node::Expr(expr), &mut |used| {
            if used.root == Root::Local(variable) {
                found.get_or_insert((used.kind, used.site.via));
            }
        });
        found
    }
}
