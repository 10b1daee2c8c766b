//! Routines over square matrices of small whole numbers, whose sums are exact in any order.

use typeshade_exec::gpu::Argument;

use crate::device::{Bench, expect};
use crate::{Outcome, Peers};

/// What no routine leaves in a cell that it writes.
const UNWRITTEN: f32 = -77.0;

/// Each with whether it takes `b`, and the name of its peers.
const ROUTINES: [(&str, bool, &str); 11] = [
    ("product", true, "product"),
    ("productByCell", true, "product"),
    ("productInPlace", true, "product"),
    ("productTransposed", true, "productTransposed"),
    ("blur", false, "blur"),
    ("stencilByColumns", false, "stencil"),
    ("transpose", false, "transpose"),
    ("timesVector", true, "timesVector"),
    ("columnSums", false, "columnSums"),
    ("rowArgmax", false, "rowArgmax"),
    ("softmax", false, "softmax"),
];

struct Inputs {
    n: usize,
    a: Vec<f32>,
    b: Vec<f32>,
}

pub fn report(bench: &Bench, side: u32, peers: &Peers) -> Outcome<()> {
    let (n, mut random) = (side as usize, fastrand::Rng::with_seed(1));
    let [a, b] = [(); 2].map(|()| (0..n * n).map(|_| f32::from(random.u8(..8))).collect());
    let inputs = Inputs { n, a, b };
    let upload = |values: &[f32]| bench.upload(values.iter().map(|value| value.to_bits()));
    let (a, b) = (upload(&inputs.a)?, upload(&inputs.b)?);
    println!("\n| At {n} × {n} | typeshade | CUDA, a thread a cell | PyTorch |\n|{}", " --- |".repeat(4));
    for (name, takes_b, peer) in ROUTINES {
        let c = upload(&vec![UNWRITTEN; n * n])?;
        let arrays = [Some(a.clone()), takes_b.then(|| b.clone()), Some(c.clone())].into_iter().flatten();
        let arguments: Vec<Argument> = arrays.chain([Argument::Value(side.into())]).collect();
        let time = bench.time(name, &arguments)?.gpu;
        expect(name, inputs.is_right(peer, &bench.floats(&c)?))?;
        let times = peers.get(peer).copied().unwrap_or_default();
        let [cuda, torch] = times.map(|time| time.map(|time| format!("{time:.0} µs")).unwrap_or_default());
        println!("| {name} | {time:.0} µs | {cuda} | {torch} |");
    }
    Ok(())
}

impl Inputs {
    fn is_right(&self, job: &str, c: &[f32]) -> bool {
        let (n, a, b) = (self.n, &self.a, &self.b);
        let row = |y: usize| &a[y * n..][..n];
        let around = |at: usize| [at.saturating_sub(1), at, (at + 1).min(n - 1)];
        let cells = |want: &dyn Fn(usize, usize) -> f32| {
            (0..n * n)
                .map(|at| (want(at / n, at % n), c[at]))
                .all(|(want, got)| (want - got).abs() <= 1e-5 * want.abs())
        };
        let first_row = |want: &dyn Fn(usize) -> f32| (0..n).all(|at| c[at] == want(at));
        match job {
            "product" => self.is_product(c, |k, j| b[k * n + j]),
            "productTransposed" => self.is_product(c, |k, j| b[j * n + k]),
            "blur" => cells(&|y, x| around(y).iter().flat_map(|y| around(x).map(|x| a[y * n + x])).sum::<f32>() / 9.0),
            "stencil" => cells(&|y, x| match (y * n + x, [x, y].iter().all(|it| (1..n - 1).contains(it))) {
                (at, true) => a[at - 1] + a[at + 1] + a[at - n] + a[at + n] - 4.0 * a[at],
                _ => UNWRITTEN,
            }),
            "transpose" => cells(&|y, x| a[x * n + y]),
            "timesVector" => first_row(&|y| row(y).iter().zip(b).map(|(a, b)| a * b).sum()),
            "columnSums" => first_row(&|x| (0..n).map(|y| a[y * n + x]).sum()),
            "rowArgmax" => first_row(&|y| (0..n).fold(0, |at, x| if row(y)[x] > row(y)[at] { x } else { at }) as f32),
            _ => {
                let totals: Vec<f64> = (0..n).map(|y| row(y).iter().map(|&it| f64::from(it).exp()).sum()).collect();
                cells(&|y, x| (f64::from(a[y * n + x]).exp() / totals[y]) as f32)
            }
        }
    }

    /// Multiplies both sides by a random vector, which tests every cell in a time that grows with their number.
    fn is_product(&self, c: &[f32], b: impl Fn(usize, usize) -> f32) -> bool {
        let (n, mut random) = (self.n, fastrand::Rng::with_seed(2));
        let times = |matrix: &dyn Fn(usize, usize) -> f32, vector: &[f64]| -> Vec<f64> {
            (0..n).map(|y| (0..n).map(|x| f64::from(matrix(y, x)) * vector[x]).sum()).collect()
        };
        let vector: Vec<f64> = (0..n).map(|_| f64::from(random.u16(1..))).collect();
        times(&|y, x| c[y * n + x], &vector) == times(&|y, x| self.a[y * n + x], &times(&b, &vector))
    }
}
