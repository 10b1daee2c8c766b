//! Follows one invocation of the first workgroup, and lists the accesses to shared memory that it certainly makes.

use typeshade_diagnostics::Span;
use typeshade_ir::fold::Folder;
use typeshade_ir::value::Value;
use typeshade_ir::{
    BinaryOp, Builtin, BuiltinClass, Definitions, Entry, Expr, ExprKind, FunctionId, GlobalId, GlobalKind, IoBinding,
    Length, Literal, Loop, Node, Passing, Root, StageIo, Stmt, StmtKind, Type, eval,
};

use super::fact::{Fact, Term};
use crate::effects::EffectLookup;

/// The nodes that one lane may evaluate. This runs on a keystroke.
const FUEL: u32 = 2000;
const DEEPEST_CALL: u32 = 4;

pub struct Access {
    /// The local invocation id.
    pub lane: [u32; 3],
    pub global: GlobalId,
    pub path: Vec<i64>,
    /// How many barriers of the memory's kind the lane has passed.
    pub phase: u32,
    /// `None` for a read.
    pub written: Option<Term>,
    /// For a write: whether the lane has read the element since that barrier.
    pub is_update: bool,
    /// For a read: whether the lane has written it since then.
    pub is_own_write: bool,
    pub at: Span,
    pub anchor: Anchor,
}

/// The last statement of the entry that all invocations have started together.
#[derive(Clone, Copy, Default)]
pub struct Anchor {
    /// How many such statements came before it. That is the same in every lane.
    pub number: u32,
    pub statement: Span,
    /// Whether its block has no other, so that it may have no braces.
    pub is_alone: bool,
}

#[derive(PartialEq, Eq)]
enum Flow {
    Next,
    Break,
    Continue,
    Return,
}

pub struct Lane<'a> {
    module: &'a dyn Definitions,
    effects: &'a dyn EffectLookup,
    folder: Folder<'a>,
    id: [u32; 3],
    /// Of the running call.
    locals: Vec<Fact>,
    result: Fact,
    calls: u32,
    /// For workgroup memory, and for storage.
    phases: [u32; 2],
    /// Whether all invocations are here together.
    is_uniform: bool,
    anchor: Anchor,
    accesses: Vec<Access>,
    fuel: u32,
}

/// In what follows, `None` says that nothing more of the lane's course is certain.
impl<'a> Lane<'a> {
    pub fn follow(
        module: &'a dyn Definitions,
        effects: &'a dyn EffectLookup,
        entry: &Entry,
        [width, height, _]: [u32; 3],
        index: u32,
    ) -> Vec<Access> {
        let id = [index % width, index / width % height, index / width / height];
        let input = |binding: &IoBinding| {
            let varying = |value| Fact { varies: true, ..Fact::known(value) };
            let IoBinding::Builtin { name, .. } = *binding else { return Fact::UNKNOWN };
            match name {
                "global_invocation_id" | "local_invocation_id" => varying(Value::from_components(id.map(Literal::U32))),
                "local_invocation_index" => varying(index.into()),
                "workgroup_id" => Fact::known(Value::from_components([Literal::U32(0); 3])),
                "num_workgroups" => {
                    Fact { is_sampled: true, ..Fact::known(Value::from_components([Literal::U32(1); 3])) }
                }
                _ => Fact::UNKNOWN,
            }
        };
        let arguments = entry.inputs.iter().map(|io| match io {
            StageIo::Value(binding) => input(binding),
            StageIo::Struct(fields) => {
                Fact::of((), &Vec::from_iter(fields.iter().map(input)), |parts| Some(Value::composite(parts.to_vec())))
            }
        });
        let mut lane = Self {
            module,
            effects,
            folder: Folder::new(module),
            id,
            locals: Vec::new(),
            result: Fact::UNKNOWN,
            calls: 0,
            phases: [0; 2],
            is_uniform: true,
            anchor: Anchor::default(),
            accesses: Vec::new(),
            fuel: FUEL,
        };
        lane.enter(entry.function, arguments.collect());
        lane.accesses
    }

    fn enter(&mut self, id: FunctionId, arguments: Vec<Fact>) -> Option<Fact> {
        let function = self.module.function(id)?;
        let outer = std::mem::replace(&mut self.locals, vec![Fact::UNKNOWN; function.locals.len()]);
        function
            .params
            .iter()
            .zip(arguments)
            .for_each(|(param, argument)| self.locals[param.local.0 as usize] = argument);
        let was_uniform = self.is_uniform;
        self.calls += 1;
        self.block(&function.body)?;
        self.calls -= 1;
        let mut result = std::mem::replace(&mut self.result, Fact::UNKNOWN);
        result.varies |= !self.is_uniform;
        (self.locals, self.is_uniform) = (outer, was_uniform);
        Some(result)
    }

    fn block(&mut self, block: &'a [Stmt]) -> Option<Flow> {
        for stmt in block {
            if self.is_uniform && self.calls == 1 && stmt.origin != self.anchor.statement {
                self.anchor =
                    Anchor { number: self.anchor.number + 1, statement: stmt.origin, is_alone: block.len() == 1 };
            }
            let flow = self.stmt(stmt)?;
            if flow != Flow::Next {
                return Some(flow);
            }
        }
        Some(Flow::Next)
    }

    /// Statements that the author did not write as such, so that no barrier can stand among them.
    fn inner_block(&mut self, block: &'a [Stmt]) -> Option<()> {
        block.iter().try_for_each(|stmt| self.stmt(stmt).map(drop))
    }

    fn stmt(&mut self, stmt: &'a Stmt) -> Option<Flow> {
        self.fuel = self.fuel.checked_sub(1)?;
        match &stmt.kind {
            StmtKind::Let { local, init } => {
                self.locals[local.0 as usize] = init.as_ref().map_or(Some(Fact::UNKNOWN), |init| self.expr(init))?;
            }
            StmtKind::Assign { target, op, value } => self.assign(target, *op, value)?,
            StmtKind::Evaluate(expr) => _ = self.expr(expr)?,
            StmtKind::Block(block) => return self.block(block),
            StmtKind::If { condition, then, otherwise } => {
                let condition = self.expr(condition)?;
                let taken = condition.value().and_then(Value::as_bool).map(|it| if it { then } else { otherwise });
                return self.branch(stmt, &condition, taken.map(Vec::as_slice));
            }
            StmtKind::Loop(looped) => return self.looped(stmt, looped),
            StmtKind::Switch { .. } => return self.branch(stmt, &Fact::UNKNOWN, None),
            StmtKind::Break => return Some(Flow::Break),
            StmtKind::Continue => return Some(Flow::Continue),
            StmtKind::Return(value) => {
                self.result = value.as_ref().map_or(Some(Fact::UNKNOWN), |value| self.expr(value))?;
                return Some(Flow::Return);
            }
            StmtKind::Discard | StmtKind::Invalid => return None,
        }
        Some(Flow::Next)
    }

    /// `taken` is the part of `stmt` that this lane runs, if that is known.
    fn branch(&mut self, stmt: &'a Stmt, condition: &Fact, taken: Option<&'a [Stmt]>) -> Option<Flow> {
        let may_leave = stmt.may_leave(&[StmtKind::Break, StmtKind::Continue]);
        let Some(taken) = taken else {
            return self.pass_over(Node::Stmt(stmt)).filter(|()| !may_leave).map(|()| Flow::Next);
        };
        if !condition.varies {
            return self.block(taken);
        }
        let was_uniform = std::mem::replace(&mut self.is_uniform, false);
        let flow = self.block(taken)?;
        self.is_uniform = was_uniform && !may_leave;
        self.change_written(Node::Stmt(stmt), |fact| fact.varies = true);
        Some(flow)
    }

    fn looped(&mut self, stmt: &'a Stmt, looped: &'a Loop) -> Option<Flow> {
        let (was_uniform, may_return) = (self.is_uniform, stmt.may_leave(&[]));
        self.inner_block(&looped.init)?;
        loop {
            self.fuel = self.fuel.checked_sub(1)?;
            let condition = looped.condition.as_ref().map_or(Some(Fact::known(true.into())), |it| self.expr(it))?;
            self.is_uniform &= !condition.varies;
            match condition.value().and_then(Value::as_bool) {
                None => break self.pass_over(Node::Stmt(stmt)).filter(|()| !may_return)?,
                Some(false) => break,
                Some(true) => {}
            }
            // The next trip is another visit, even of a body with one statement.
            self.anchor.statement = if self.is_uniform { Span::default() } else { self.anchor.statement };
            match self.block(&looped.body)? {
                Flow::Break => break,
                Flow::Return => return Some(Flow::Return),
                Flow::Next | Flow::Continue => self.inner_block(&looped.update)?,
            }
        }
        if !self.is_uniform {
            self.change_written(Node::Stmt(stmt), |fact| fact.varies = true);
            self.is_uniform = was_uniform && !may_return;
        }
        Some(Flow::Next)
    }

    /// For code of which an unknown part runs. The count of barriers must stay known.
    fn pass_over(&mut self, node: Node<'a>) -> Option<()> {
        let mut has_barrier = false;
        self.effects.specials(node, &mut |special, _| has_barrier |= special.is_class(BuiltinClass::Barrier));
        self.change_written(node, |fact| *fact = Fact::UNKNOWN);
        (!has_barrier).then_some(())
    }

    fn change_written(&mut self, node: Node<'a>, change: impl Fn(&mut Fact)) {
        node.walk(&mut |_| self.fuel = self.fuel.saturating_sub(1));
        self.effects.writes(node, &mut |write| {
            write.root.local().into_iter().for_each(|local| change(&mut self.locals[local.0 as usize]));
        });
    }

    fn assign(&mut self, target: &'a Expr, op: Option<BinaryOp>, value: &'a Expr) -> Option<()> {
        let steps = self.steps(target)?;
        let old = op.map(|_| self.load(target, &steps));
        let mut new = self.expr(value)?;
        if let Some((op, old)) = op.zip(old) {
            new = Fact::of(op, &[old, new], |it| Some(eval::binary(op, &it[0], &it[1])));
        }
        match target.root() {
            Some(Root::Local(local)) => {
                self.locals[local.0 as usize] = if target.whole().is_none() { new } else { Fact::UNKNOWN }
            }
            Some(Root::Global(id)) => self.note(id, target, &steps, Some(new.term)),
            None => {}
        }
        Some(())
    }

    /// The fields and indexes of a place, from its variable on. A swizzle of several components is an unknown one.
    fn steps(&mut self, place: &'a Expr) -> Option<Vec<Fact>> {
        let Some(whole) = place.whole() else { return Some(Vec::new()) };
        let mut steps = self.steps(whole)?;
        steps.push(match &place.kind {
            ExprKind::Field(_, field) => Fact::known((*field).into()),
            ExprKind::Swizzle(_, swizzle) if let &[lane] = swizzle.lanes() => Fact::known(u32::from(lane).into()),
            ExprKind::Index(_, index) => {
                let index = self.expr(index)?;
                let length = match &whole.ty {
                    Type::Array(array) if let Length::Fixed(length) = array.length => i64::from(length),
                    _ => i64::from(i32::MAX),
                };
                let is_outside = index.value().and_then(Value::as_integer).is_some_and(|it| !(0..length).contains(&it));
                if is_outside { Fact::UNKNOWN } else { index }
            }
            _ => Fact::UNKNOWN,
        });
        Some(steps)
    }

    fn load(&mut self, place: &'a Expr, steps: &[Fact]) -> Fact {
        let whole = match place.root() {
            Some(Root::Local(local)) => self.locals[local.0 as usize].clone(),
            Some(Root::Global(id)) => match self.module[id].kind {
                GlobalKind::Constant(_) => self.folder.global(id).map_or(Fact::UNKNOWN, Fact::known),
                GlobalKind::Override(default) => Fact { is_sampled: true, ..Fact::known(default.into()) },
                GlobalKind::Uniform(_) => Fact::sample(&self.module[id].ty),
                GlobalKind::Workgroup | GlobalKind::Storage(..) => {
                    self.note(id, place, steps, None);
                    Fact { term: Term::Data(id.0), varies: self.module[id].is_writable(), is_sampled: false }
                }
                GlobalKind::Private(_) | GlobalKind::Handle(_) => Fact::UNKNOWN,
            },
            None => Fact::UNKNOWN,
        };
        let part = |it: &[Value]| it[0].part(it[1].as_integer()? as usize);
        steps.iter().fold(whole, |whole, step| Fact::of("part", &[whole, step.clone()], part))
    }

    fn note(&mut self, global: GlobalId, place: &Expr, steps: &[Fact], written: Option<Term>) {
        let phase = match self.module[global].kind {
            GlobalKind::Workgroup => self.phases[0],
            GlobalKind::Storage(..) if self.module[global].is_writable() => self.phases[1],
            _ => return,
        };
        let certain = |step: &Fact| step.value().filter(|_| !step.is_sampled)?.as_integer();
        let Some(path) = steps.iter().map(certain).collect::<Option<Vec<i64>>>() else { return };
        let earlier = || self.accesses.iter().filter(|it| (it.global, it.phase) == (global, phase) && it.path == path);
        let is_update = matches!(written, Some(Term::Data(_))) && earlier().any(|it| it.written.is_none());
        let is_own_write = written.is_none() && earlier().any(|it| it.written.is_some());
        let (lane, at, anchor) = (self.id, place.origin, self.anchor);
        self.accesses.push(Access { lane, global, path, phase, written, is_update, is_own_write, at, anchor });
    }

    fn all(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Option<Vec<Fact>> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn expr(&mut self, expr: &'a Expr) -> Option<Fact> {
        self.fuel = self.fuel.checked_sub(1)?;
        Some(match &expr.kind {
            ExprKind::Literal(literal) => Fact::known((*literal).into()),
            ExprKind::Swizzle(vector, lanes)
                if lanes.lanes().len() > 1 && !matches!(expr.root(), Some(Root::Global(_))) =>
            {
                Fact::of(lanes, &[self.expr(vector)?], |it| Some(eval::swizzle(&it[0], *lanes)))
            }
            _ if expr.root().is_some() => {
                let steps = self.steps(expr)?;
                self.load(expr, &steps)
            }
            ExprKind::Unary(op, operand) => Fact::of(op, &[self.expr(operand)?], |it| Some(eval::unary(*op, &it[0]))),
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                let left = self.expr(left)?;
                match left.value().and_then(Value::as_bool) {
                    // Another lane may go on to the right side.
                    Some(settled) if settled == (*op == BinaryOp::Or) => Fact { varies: true, ..left },
                    Some(_) => self.chosen(&left, right)?,
                    None => self.unknown(expr)?,
                }
            }
            ExprKind::Binary(op, left, right) => {
                Fact::of(op, &self.all([&**left, right])?, |it| Some(eval::binary(*op, &it[0], &it[1])))
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                let condition = self.expr(condition)?;
                match condition.value().and_then(Value::as_bool) {
                    Some(holds) => self.chosen(&condition, if holds { then } else { otherwise })?,
                    None => self.unknown(expr)?,
                }
            }
            ExprKind::Convert(operand) => {
                Fact::of(&expr.ty, &[self.expr(operand)?], |it| Some(eval::convert(&it[0], &expr.ty)))
            }
            ExprKind::Construct(parts) if !parts.is_empty() || !expr.ty.is_object() => {
                Fact::of(&expr.ty, &self.all(parts)?, |parts| eval::construct(&expr.ty, parts))
            }
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, expr)?,
            ExprKind::Call(id, arguments) if self.can_enter(*id) => {
                let arguments = self.all(arguments)?;
                self.enter(*id, arguments)?
            }
            ExprKind::Block(block, value) => {
                self.inner_block(block)?;
                self.expr(value)?
            }
            _ => self.unknown(expr)?,
        })
    }

    fn chosen(&mut self, condition: &Fact, arm: &'a Expr) -> Option<Fact> {
        let arm = self.expr(arm)?;
        Some(Fact { varies: arm.varies || condition.varies, is_sampled: arm.is_sampled || condition.is_sampled, ..arm })
    }

    fn can_enter(&self, id: FunctionId) -> bool {
        self.calls < DEEPEST_CALL && self.module[id].params.iter().all(|param| param.passing == Passing::Value)
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &'a [Expr], call: &'a Expr) -> Option<Fact> {
        match builtin {
            Builtin::WorkgroupBarrier => self.phases[0] += 1,
            Builtin::WorkgroupUniformLoad => self.phases[0] += 2,
            Builtin::StorageBarrier => self.phases[1] += 1,
            Builtin::TextureBarrier => {}
            Builtin::ArrayLength | Builtin::TextureDimensions => return Some(Fact::sample(&call.ty)),
            _ if builtin.class() == BuiltinClass::Math => {
                return Some(Fact::of(builtin.name(), &self.all(arguments)?, |it| eval::math(builtin, it)));
            }
            _ => return self.unknown(call),
        }
        Some(Fact::UNKNOWN)
    }

    fn unknown(&mut self, expr: &'a Expr) -> Option<Fact> {
        self.pass_over(Node::Expr(expr)).map(|()| Fact::UNKNOWN)
    }
}
