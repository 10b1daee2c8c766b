//! Operators and pure built-ins on values of any shape. Each formula has the steps of `typeshade_ir::eval`.

use typeshade_ir::{BinaryOp, Builtin, Swizzle, Type, UnaryOp};

use super::Printer;
use super::helpers::{Body, Operand, vector};
use super::number::{self, Number};
use super::text::Js;

fn is_matrix(operand: &Operand) -> bool {
    matches!(operand.ty, Type::Matrix { .. })
}

/// `formula` for each component of the widest operand.
fn each_lane(args: &[Operand], mut formula: impl FnMut(u8, &[Number]) -> Number) -> Js {
    let width = args.iter().map(Operand::width).max().unwrap_or(1);
    vector((0..width).map(|lane| formula(lane, &args.iter().map(|arg| arg.lane(lane)).collect::<Vec<_>>())))
}

fn lower_first(name: impl std::fmt::Debug) -> String {
    let mut name = format!("{name:?}");
    name[..1].make_ascii_lowercase();
    name
}

impl Printer<'_> {
    /// Applies a formula that writes each operand once, in order: in place for scalars, and otherwise in a helper.
    fn lanewise(&mut self, operation: &str, args: &[Operand], formula: impl Fn(&[Number]) -> Number) -> Js {
        let apply = |args: &[Operand]| each_lane(args, |_, lanes| formula(lanes));
        if args.iter().all(|arg| matches!(arg.ty, Type::Scalar(_) | Type::Atomic(_))) {
            return apply(args);
        }
        self.helper(operation, args, |_, _, args| match args.iter().find(|arg| is_matrix(arg)) {
            Some(matrix) => Js::list(
                (0..matrix.columns().len() as u8)
                    .map(|column| apply(&args.iter().map(|arg| arg.column(column)).collect::<Vec<_>>())),
            ),
            None => apply(args),
        })
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: Operand) -> Js {
        self.lanewise(&lower_first(op), &[operand], |it| it[0].unary(op))
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Js {
        let args = [left, right];
        let is_product = op == BinaryOp::Multiply && args.iter().any(is_matrix);
        if !is_product || args.iter().any(|arg| matches!(arg.ty, Type::Scalar(_))) {
            return self.lanewise(&lower_first(op), &args, |it| it[0].binary(op, &it[1]));
        }
        self.helper("multiply", &args, |this, _, args| match (&args[0], &args[1]) {
            (left, right) if !is_matrix(left) => {
                vector(right.columns().iter().map(|column| dot(&left.lanes(), &column.lanes())))
            }
            (left, right) if is_matrix(right) => {
                Js::list(right.columns().into_iter().map(|column| this.binary(op, left.clone(), column)))
            }
            (left, right) => vector(rows(left).iter().map(|row| dot(row, &right.lanes()))),
        })
    }

    pub(super) fn convert(&mut self, operand: Operand, ty: &Type) -> Js {
        match *ty {
            Type::Matrix { scalar, columns, rows } => {
                self.helper(&format!("mat{columns}x{rows}{}", scalar.vector_suffix()), &[operand], |_, _, args| {
                    let column = |at| vector((0..rows).map(|row| args[0].column(at).lane(row).convert(scalar)));
                    Js::list((0..columns).map(column))
                })
            }
            _ => {
                let scalar = ty.scalar().unwrap_or(operand.number().scalar);
                self.lanewise(scalar.name(), &[operand], |it| it[0].convert(scalar))
            }
        }
    }

    /// A vector or a matrix, from one part or more.
    pub(super) fn assemble(&mut self, ty: &Type, parts: &[Operand]) -> Js {
        let flat = |parts: &[Operand]| parts.iter().flat_map(Operand::lanes).collect::<Vec<_>>();
        let are_scalars = parts.iter().all(|part| part.width() == 1);
        match (ty, parts) {
            (_, [whole]) if whole.ty == *ty => whole.js.clone(),
            (&Type::Matrix { rows, .. }, _) if are_scalars => {
                Js::list(parts.chunks(rows.into()).map(|column| vector(flat(column))))
            }
            (&Type::Vector(_, width), _) => {
                let build = |parts: &[Operand]| match parts {
                    [all] if are_scalars => Js::list(vec![&all.js; width.into()]),
                    _ => vector(flat(parts)),
                };
                let is_repeated = |part: &Operand| part.width() > 1 || parts.len() == 1;
                match parts.iter().all(|part| part.js.is_word() || !is_repeated(part)) {
                    true => build(parts),
                    false => self.helper(&format!("vec{width}"), parts, |_, _, parts| build(parts)),
                }
            }
            _ => Js::list(parts.iter().map(|part| &part.js)),
        }
    }

    pub(super) fn swizzle(&mut self, whole: Operand, swizzle: Swizzle) -> Js {
        let pick = |whole: &Operand| vector(swizzle.lanes().iter().map(|&lane| whole.lane(lane)));
        match whole.js.is_word() || swizzle.lanes().len() == 1 {
            true => pick(&whole),
            false => self.helper(&swizzle.to_string(), &[whole], |_, _, args| pick(&args[0])),
        }
    }

    pub(super) fn math(&mut self, builtin: Builtin, args: &[Operand]) -> Js {
        let name = builtin.name();
        if number::builtin(builtin, &args.iter().map(Operand::number).collect::<Vec<_>>()).is_some() {
            return self.lanewise(name, args, |lanes| number::builtin(builtin, lanes).unwrap_or(lanes[0].clone()));
        }
        if name.starts_with("pack") || name.starts_with("unpack") || name.ends_with("Packed") {
            return Js::call(format!("$.{name}"), args.iter().map(|arg| &arg.js));
        }
        self.helper(name, args, |_, body, args| formula(builtin, body, args).unwrap_or_else(|| needs_gpu(builtin)))
    }
}

pub fn needs_gpu(builtin: Builtin) -> Js {
    Js::tight(format!(r#"$.refused("{}", "only a GPU computes it")()"#, builtin.name()))
}

fn formula(builtin: Builtin, body: &mut Body, args: &[Operand]) -> Option<Js> {
    Some(match (builtin, args) {
        (Builtin::Mod, [_, _]) => each_lane(args, |_, it| &it[0] - &(&it[1] * &(&it[0] / &it[1]).floor())),
        (Builtin::Mix, [_, _, _]) => each_lane(args, |_, it| {
            let t = it[2].convert(it[0].scalar);
            &(&it[0] * &(&t.like(1.0) - &t)) + &(&it[1] * &t)
        }),
        (Builtin::Smoothstep, [_, _, _]) => each_lane(args, |lane, it| {
            let t = body.bind(&format!("t{lane}"), (&(&it[2] - &it[0]) / &(&it[1] - &it[0])).saturate());
            &(&t * &t) * &(&t.like(3.0) - &(&t.like(2.0) * &t))
        }),
        (Builtin::Select, [no, yes, condition]) if condition.width() == 1 => Js::choice(&condition.js, &yes.js, &no.js),
        (Builtin::Select, [_, _, _]) => {
            each_lane(args, |_, it| Number { js: Js::choice(&it[2].js, &it[1].js, &it[0].js), scalar: it[0].scalar })
        }
        (Builtin::Any | Builtin::All, [flags]) => {
            let op = if builtin == Builtin::Any { BinaryOp::Or } else { BinaryOp::And };
            flags.lanes().into_iter().reduce(|left, right| left.binary(op, &right))?.js
        }
        (Builtin::Dot, [a, b]) => dot(&a.lanes(), &b.lanes()).js,
        (Builtin::Length, [v]) => length(&v.lanes()).js,
        (Builtin::Distance, [a, b]) => {
            let gap = |lane| body.bind(&format!("d{lane}"), &a.lane(lane) - &b.lane(lane));
            length(&(0..a.width()).map(gap).collect::<Vec<_>>()).js
        }
        (Builtin::Cross, [a, b]) => {
            vector([(1, 2), (2, 0), (0, 1)].map(|(i, j)| &(&a.lane(i) * &b.lane(j)) - &(&a.lane(j) * &b.lane(i))))
        }
        (Builtin::Normalize, [v]) => {
            let length = body.bind("length", length(&v.lanes()));
            each_lane(args, |_, it| &it[0] / &length)
        }
        (Builtin::Reflect, [incident, normal]) => {
            let cosine = dot(&normal.lanes(), &incident.lanes());
            let twice = body.bind("twice", &cosine.like(2.0) * &cosine);
            each_lane(args, |_, it| &it[0] - &(&twice * &it[1]))
        }
        (Builtin::Refract, [incident, normal, eta]) => {
            let (eta, cosine) = (eta.number(), body.bind("cosine", dot(&normal.lanes(), &incident.lanes())));
            let one = eta.like(1.0);
            let rest = body.bind("rest", &one - &(&(&eta * &eta) * &(&one - &(&cosine * &cosine))));
            body.line(format!("if (rest < 0) return {};", each_lane(args, |_, _| eta.like(0.0))));
            let bend = body.bind("bend", &(&eta * &cosine) + &rest.sqrt());
            each_lane(args, |_, it| &(&eta * &it[0]) - &(&bend * &it[1]))
        }
        (Builtin::FaceForward, [normal, incident, reference]) => {
            let cosine = dot(&incident.lanes(), &reference.lanes());
            let flipped = each_lane(args, |_, it| it[0].unary(UnaryOp::Negate));
            Js::choice(&cosine.binary(BinaryOp::Less, &cosine.like(0.0)).js, &normal.js, &flipped)
        }
        (Builtin::Transpose, [matrix]) => Js::list(rows(matrix).into_iter().map(vector)),
        (Builtin::Determinant, [matrix]) => determinant(&matrix.columns(), 0)?.js,
        _ => return None,
    })
}

fn rows(matrix: &Operand) -> Vec<Vec<Number>> {
    let row = |row| matrix.columns().iter().map(|column| column.lane(row)).collect();
    (0..matrix.column(0).width()).map(row).collect()
}

fn dot(a: &[Number], b: &[Number]) -> Number {
    a.iter().zip(b).skip(1).fold(&a[0] * &b[0], |sum, (a, b)| &sum + &(a * b))
}

fn length(lanes: &[Number]) -> Number {
    if let [x] = lanes { x.abs() } else { dot(lanes, lanes).sqrt() }
}

/// Expands along the first of `columns`, over the rows whose bit is not set in `used_rows`.
fn determinant(columns: &[Operand], used_rows: u8) -> Option<Number> {
    let (first, rest) = columns.split_first()?;
    let mut terms = (0..first.width()).filter(|row| used_rows & (1 << row) == 0).map(|row| {
        let entry = first.lane(row);
        determinant(rest, used_rows | (1 << row)).map_or(entry.clone(), |minor| &entry * &minor)
    });
    let start = terms.next()?;
    Some(
        terms
            .zip([BinaryOp::Subtract, BinaryOp::Add].iter().cycle())
            .fold(start, |sum, (term, &op)| sum.binary(op, &term)),
    )
}
