//! Turns jumps into assignments and branches, so that code can be cut into steps or written in another function.

use typeshade_diagnostics::Span;
use typeshade_ir::build::{assign, evaluate, literal, not, stmt, when};
use typeshade_ir::{Block, Child, Expr, Function, Literal, LocalKind, Stmt, StmtKind, Type};

/// Takes the `return`s out of the `body` of `source`, and gives what holds its result afterwards.
pub fn value_of(function: &mut Function, body: &mut Block, source: &Function) -> Option<Expr> {
    let has_value = source.result != Type::Void;
    if let [before @ .., Stmt { kind: StmtKind::Return(Some(value)), .. }] = &mut body[..]
        && has_value
        && !before.iter().any(|stmt| stmt.may_leave(&[]))
    {
        let value = value.take();
        body.pop();
        return Some(value);
    }
    let local = has_value.then(|| function.add_local("result", source.result.clone(), LocalKind::Let, source.origin));
    let result = local.map(|local| function.read(local, source.origin));
    let replacement = |jump: Stmt| match (jump.kind, &result) {
        (StmtKind::Return(Some(value)), Some(result)) => Some(assign(result, value).located(jump.origin)),
        (StmtKind::Return(Some(value)), None) => Some(evaluate(value).located(jump.origin)),
        _ => None,
    };
    let removal = Removal { function, jumps: &[], replacement: &replacement, name: "returned", flag: None };
    *body = removal.finish(std::mem::take(body));
    body.splice(0..0, local.map(|local| Stmt::new(StmtKind::Let { local, init: None }, source.origin)));
    result
}

/// `body` with none of these `jumps` out of it. A `break` sets `stops`.
pub fn without(function: &mut Function, body: Block, jumps: &[StmtKind], stops: Option<&Expr>) -> Block {
    let replacement = |jump: Stmt| {
        let stops = stops.filter(|_| jump.kind == StmtKind::Break)?;
        Some(assign(stops, literal(Literal::Bool(true))).located(jump.origin))
    };
    Removal { function, jumps, replacement: &replacement, name: "skips", flag: None }.finish(body)
}

struct Removal<'a> {
    function: &'a mut Function,
    /// A `return` is always among them.
    jumps: &'a [StmtKind],
    replacement: &'a dyn Fn(Stmt) -> Option<Stmt>,
    name: &'static str,
    /// Tells later code that a jump was taken, where a branch alone cannot.
    flag: Option<Expr>,
}

impl Removal<'_> {
    fn finish(mut self, body: Block) -> Block {
        let mut body = self.block(body, false);
        if let Some(local) = self.flag.and_then(|flag| flag.root()?.local()) {
            body.insert(0, stmt(StmtKind::Let { local, init: Some(literal(Literal::Bool(false))) }));
        }
        body
    }

    fn flag(&mut self) -> Expr {
        let (function, name) = (&mut *self.function, self.name);
        let new = || {
            let local = function.add_local(name, Type::BOOL, LocalKind::Let, Span::default());
            function.read(local, Span::default())
        };
        self.flag.get_or_insert_with(new).clone()
    }

    fn is_jump(&self, stmt: &Stmt) -> bool {
        matches!(stmt.kind, StmtKind::Return(_)) || self.jumps.contains(&stmt.kind)
    }

    fn always_jumps(&self, block: &[Stmt]) -> bool {
        block.last().is_some_and(|last| match &last.kind {
            StmtKind::If { then, otherwise, .. } => self.always_jumps(then) && self.always_jumps(otherwise),
            StmtKind::Block(inner) => self.always_jumps(inner),
            _ => self.is_jump(last),
        })
    }

    /// With `is_followed`, code after the block needs the flag.
    fn block(&mut self, block: Block, is_followed: bool) -> Block {
        let (mut out, mut rest) = (Block::new(), block.into_iter());
        while let Some(mut next) = rest.next() {
            if !next.may_leave(self.jumps) {
                out.push(next);
                continue;
            }
            let mut rest: Block = rest.collect();
            match &mut next.kind {
                StmtKind::Block(inner) => out.extend(self.block([std::mem::take(inner), rest].concat(), is_followed)),
                StmtKind::If { then, otherwise, .. } => {
                    match (self.always_jumps(then), self.always_jumps(otherwise)) {
                        (true, _) => otherwise.append(&mut rest),
                        (_, true) => then.append(&mut rest),
                        _ => {}
                    }
                    for arm in [then, otherwise] {
                        *arm = self.block(std::mem::take(arm), is_followed || !rest.is_empty());
                    }
                    out.push(next);
                    out.extend(self.unless_jumped(rest, is_followed));
                }
                StmtKind::Loop(_) | StmtKind::Switch { .. } => {
                    self.break_out(&mut next, self.jumps);
                    out.push(next);
                    out.extend(self.unless_jumped(rest, is_followed));
                }
                _ => {
                    out.extend((self.replacement)(next));
                    out.extend(is_followed.then(|| assign(self.flag(), literal(Literal::Bool(true)))));
                }
            }
            break;
        }
        out
    }

    fn unless_jumped(&mut self, rest: Block, is_followed: bool) -> Option<Stmt> {
        let origin = rest.first()?.origin;
        Some(when(not(self.flag()), self.block(rest, is_followed)).located(origin))
    }

    /// Inside a loop or a `switch`, a jump sets the flag and breaks. `jumps` are those that would leave `holder`.
    fn break_out(&mut self, holder: &mut Stmt, jumps: &[StmtKind]) {
        let inner: Vec<StmtKind> = match holder.kind {
            StmtKind::Loop(_) => Vec::new(),
            StmtKind::Switch { .. } => jumps.iter().filter(|jump| **jump != StmtKind::Break).cloned().collect(),
            _ => jumps.to_vec(),
        };
        holder.children_mut(|child| {
            let Child::Block(block) = child else { return };
            for mut next in std::mem::take(block) {
                let leave = stmt(StmtKind::Break).located(next.origin);
                match next.kind {
                    _ if !next.may_leave(&inner) => block.push(next),
                    StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue => {
                        block.extend((self.replacement)(next));
                        block.extend([assign(self.flag(), literal(Literal::Bool(true))), leave]);
                    }
                    _ => {
                        let catches_break = matches!(next.kind, StmtKind::Loop(_) | StmtKind::Switch { .. });
                        self.break_out(&mut next, &inner);
                        block.push(next);
                        block.extend(catches_break.then(|| when(self.flag(), [leave])));
                    }
                }
            }
        });
    }
}
