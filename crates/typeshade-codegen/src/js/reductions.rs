//! The loops of a kernel function whose float sums and products have the order of the tree.

use typeshade_analysis::accumulation::{Accumulation, Combine};
use typeshade_analysis::kernel::Fold;
use typeshade_ir::{Expr, ExprKind, LocalId, Loop, Stmt, StmtKind, Type};

use super::Printer;
use super::helpers::{Operand, vector};
use super::number::Number;
use super::plain_loops::{Rising, is_small};
use super::text::Js;

const BLOCK: u32 = 256;

impl Printer<'_> {
    pub(super) fn any_loop(&mut self, looped: &Loop) {
        let kernel = self.scope.function.and_then(|id| self.analysis.kernels.get(&id));
        let folds = kernel.map(|kernel| kernel.folds_in(looped)).unwrap_or_default();
        let scattered: Vec<LocalId> =
            kernel.iter().flat_map(|kernel| kernel.float_scatters_at(looped.header)).collect();
        if folds.is_empty() && scattered.is_empty() {
            return self.looped(looped);
        }
        self.out.open("");
        self.block(&looped.init);
        let trees: Vec<Js> = folds.iter().enumerate().map(|(number, fold)| self.start_fold(number, fold)).collect();
        if let ([fold], [tree], []) = (&folds[..], &trees[..], &scattered[..]) {
            self.sum_whole_blocks(looped, fold, tree);
        }
        let sums: Vec<Js> = scattered.iter().map(|&array| self.tree_of(array)).collect();
        for (sum, &array) in sums.iter().zip(&scattered) {
            self.emit(format!("const {sum} = new $.Sums({});", self.local(array)));
        }
        let after_each: Vec<String> = sums.iter().map(|sum| format!("{sum}.next()")).collect();
        if sums.is_empty() {
            self.in_blocks(looped, &folds, &trees, after_each);
        } else {
            // Such a loop may be a refused one, and `return`.
            self.out.open("try");
            self.scope.scattered = scattered;
            self.in_blocks(looped, &folds, &trees, after_each);
            self.scope.scattered.clear();
            self.out.reopen("finally");
            sums.iter().for_each(|sum| self.out.line(format_args!("{sum}.finish();")));
            self.out.close();
        }
        for (fold, tree) in folds.iter().zip(trees) {
            let store = self.store(&fold.place, tree.method("finish", []));
            self.emit(store + ";");
        }
        self.out.close();
    }

    /// Gives the name of its tree.
    fn start_fold(&mut self, number: usize, fold: &Fold) -> Js {
        let tree = match fold.place.kind {
            ExprKind::Local(local) => self.tree_of(local),
            _ => Js::word(format_args!("$tree{number}")),
        };
        let (value, (identity, combine)) = (self.value(&fold.place), self.monoid(fold));
        self.emit(match is_plain_sum(fold) {
            true => format!("const {tree} = new $.Sum({value});"),
            false => format!("const {tree} = new $.Reduction({value}, {identity}, {combine});"),
        });
        let start = self.store(&fold.place, identity);
        self.emit(start + ";");
        tree
    }

    /// The loop, with a slot for each iteration.
    fn in_blocks(&mut self, looped: &Loop, folds: &[&Fold], trees: &[Js], mut after_each: Vec<String>) {
        if folds.is_empty() {
            return self.repeat("", None, looped, after_each);
        }
        for (fold, tree) in folds.iter().zip(trees) {
            let (value, identity) = (self.value(&fold.place), self.monoid(fold).0);
            after_each.extend([format!("{tree}.slots[$slot] = {value}"), self.store(&fold.place, identity)]);
        }
        after_each.push("$slot++".to_owned());
        self.open(format!("for (let $slot = {BLOCK}; $slot === {BLOCK};)"));
        self.repeat("$slot = 0", Some(Js::word("$slot").infix("<", &Js::word(BLOCK))), looped, after_each);
        trees.iter().for_each(|tree| self.out.line(format_args!("{tree}.close($slot);")));
        self.out.close();
    }

    /// A loop that only sums a term may take its terms in the order of the tree, and spare most slots. This does so for
    /// the whole blocks, and leaves the counter at the rest.
    fn sum_whole_blocks(&mut self, looped: &Loop, fold: &Fold, tree: &Js) -> Option<()> {
        let Rising { counter, bound } = Rising::of(self.module, self.effects, self.current(), looped)?;
        let (last, before) = looped.body.split_last()?;
        let sum = Accumulation::of(last).filter(|it| it.target.is_same(&fold.place) && !it.is_chain())?;
        let is_pure = |value: &Expr| !self.effects.is_observable(value) && !value.holds_statements();
        let declares = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Let { init: Some(value), .. } if is_pure(value));
        let term = sum.operand();
        (is_plain_sum(fold) && before.iter().all(declares) && is_pure(&term) && is_small(&looped.body)).then_some(())?;

        let (counter, bound) = (self.local(counter), self.value(bound));
        let body = self.braced(|this| {
            this.block(before);
            let term = this.value(&term);
            this.emit(format!("return {term};"));
        });
        self.emit(format!("const $term = ({counter}) => {body};"));
        self.open(format!("for (; {} >= {BLOCK}; {counter} += {BLOCK})", bound.infix("-", &counter)));
        self.open(format!("for (let $slot = 0, $at = {counter}; $slot < 32; $slot++, $at++)"));
        let pair = |offset: u32| format!("f32($term($at + {offset}) + $term($at + {}))", offset + 128);
        self.emit(format!("const $even = f32({} + {});", pair(0).replace(" + 0)", ")"), pair(64)));
        self.emit(format!("const $odd = f32({} + {});", pair(32), pair(96)));
        self.emit(format!("{tree}.slots[$slot] = f32($even + $odd);"));
        self.out.close();
        self.emit(format!("{tree}.closeFolded();"));
        self.out.close();
        Some(())
    }

    /// The identity of a reduction, and the function that combines two values.
    fn monoid(&mut self, fold: &Fold) -> (Js, String) {
        let (operand, combine) = (fold.place.clone(), fold.combine);
        let (scalar, width) = match operand.ty {
            Type::Vector(scalar, width) => (scalar, width),
            ref ty => (ty.scalar().unwrap_or(typeshade_ir::Scalar::F32), 1),
        };
        let identity = vector(vec![Number::literal(combine.identity(scalar)); width.into()]);
        let [left, right] = ["a", "b"].map(|name| Operand { js: Js::word(name), ty: operand.ty.clone() });
        let combined = match combine.apply(operand.clone(), operand).kind {
            ExprKind::Binary(op, ..) => self.binary(op, left, right),
            _ => left.js,
        };
        (identity, format!("(a, b) => {combined}"))
    }
}

fn is_plain_sum(fold: &Fold) -> bool {
    fold.combine == Combine::Add && fold.place.ty == Type::F32
}
