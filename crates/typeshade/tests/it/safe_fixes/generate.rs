//! Random programs that are full of things to fix, and whose values show any change of a type.

use fastrand::Rng;
use serde_json::{Value as Json, json};

/// It exports the kernel function `f`.
pub struct Program {
    pub source: String,
    pub args: Json,
}

const IMPORTS: &[&str] =
    &["", "", "import { SPARE } from './library.shade.ts';", "import { spare, SPARE as S } from './library.shade.ts';"];

/// Names that a fix must not mistake for the built-ins.
const HIDING: &[&str] = &["", "", "", "const max = 100;", "const min: f32 = 1;", "const max = 1, Math = 2;"];

const HELPERS: &str = "interface Cell { n: f32 }
const FOUR = 4;
const TABLE: array<u32, 3> = [5, 6, 7];
function twice(@inout x: f32) { x = x * 2; }
function split(x: f32, @out whole: f32, @out part: f32) { whole = floor(x); if (x < 0) { part = 0; return; } part = x - whole; }
function swap(a: Ref<f32>, b: inout<f32>) { [a, b] = [b, a]; }
function grow(@inout cell: Cell) { cell.n += 1; }";

/// Statements of a plain function, which change `x` and `y`.
const OLD_SPELLINGS: &[&str] = &[
    "x = pow(abs(x) + 1, 2.);",
    "x = -pow(abs(y), 0.5) / pow(2., 3.);",
    "y = pow(pow(abs(x), 2.), 0.25) * PI - E;",
    "x = hypot(x, y) + cbrt(abs(y)) * LN2;",
    "y = log10(abs(x) + 1) + expm1(0.5) - log1p(abs(y));",
    "y = f32(f64(x) * PI - f64(x * 3));",
    "x = sum(array(x, y, 0.1));",
    "x = any(array(x, y), (v) => v > 2) ? 1 : none(array(x, y), (v) => v < 0) ? 2 : y;",
    "y = all(array(x, y), (v) => v > 0) === x > 1 ? x : -y;",
    "twice(x);",
    "if (y > 1) twice(y); else twice(x);",
    "split(x * 1.5, x, y);",
    "swap(ref(x), ref(y));",
    "{ const cell: Cell = { n: x }; grow(cell); grow(ref(cell)); x = cell.n; }",
];

/// A variable above the loop, and the statements of an iteration that write it before they read it.
/// `V` stands for its name, `I` for an `i32` value, `U` for a `u32`, and `OUT` for an `f32` element of its own.
const SCRATCH: &[(&[&str], &[&str])] = &[
    (
        &["let V = u32(0);", "let V: u32 = 0;", "let V = n;", "let V = n * 2 + 1;", "let V: u32;"],
        &[
            "V = 7; OUT = f32(V / 2);",
            "V = FOUR; OUT = f32(V / 3) + FOUR / 8;",
            "V = 0; OUT = f32(n / V);",
            "V = 3; OUT = V < 3 ? f32(TABLE[V]) : 1;",
            "V = U; V /= 2; OUT = f32(V);",
            "if (I > 0) V = 5; else V = U; OUT = f32(V / 2);",
            "for (V = 0; V < 3; V++) OUT = f32(V / 2);",
        ],
    ),
    (
        &["let V = i32(0);", "let V = -k;", "let V = k > 0 ? 1 : k;", "let other_V = 9; let V = other_V * k;"],
        &[
            "V = -7; OUT = f32(V / 2);",
            "V = I; OUT = f32(V % 3);",
            "V = I, OUT = f32(V / 2);",
            "{ V = I; } OUT = f32(V >> 1);",
        ],
    ),
    (
        &["let V = f64(0);", "let V: f64 = 0;", "let V = f64(f32(k)) * 2;"],
        &["V = f32(I); V += 1e-9; OUT = f32(V - f32(I));", "V = 0.1; OUT = f32(V - f32(0.1));"],
    ),
    (
        &["let V = 0;", "let V = 0.;", "let V = f32(k);", "let spare_V = 1, V = 2;"],
        &["V = 7; OUT = V / 2;", "V = f32(I); V *= V; OUT = V / 8;", "V = old(f32(I), 1.5); OUT = V;"],
    ),
    (&["let V = vec2u(0);", "let V = vec2u(n, 1);"], &["V = vec2u(7, U); V.x /= 2; OUT = f32(V.x + V.y);"]),
    (&["let V = false;", "let V = k > 0;"], &["V = I > 0; OUT = V ? 1 : 2;"]),
];

/// A variable above the loop, and the statements that reduce it in all but form.
const REDUCED: &[(&[&str], &[&str])] = &[
    (
        &["let V: i32 = 4;", "let V = k;", "let V = i32(-2);"],
        &[
            "if (I > V) V = I;",
            "if (V >= I) { V = I }",
            "if (k > 0 && I < V) V = I;",
            "V = V > I ? V : I;",
            "V -= I;",
            "V -= -2147483648;",
            "V = V - (I - 1);",
            "if (I > 0) V--;",
            "V = V + I - 2;",
            "V = V + 2000000000 + 2000000000;",
            "V = V * 3 * (I | 1);",
        ],
    ),
    (
        &["let V: u32 = 900;", "let V = n;"],
        &["V -= U;", "V -= 1;", "V = V + 1 - 2;", "V = V + U - 3;", "if (U < V) V = U;", "V = V ^ U ^ 5;"],
    ),
    (&["let V = 0;"], &["if (i > V) V = i;", "V -= I;", "V = V + U + i;"]),
    (&["let V = false;"], &["if (I < 0) V = true;", "V = V || U > 7;", "if (I === 3 || k < 0) { V = true; }"]),
    (&["let V = true;"], &["if (I < 0) V = false;", "V = U > 1 && V;"]),
    (&["let V = 0.5;", "let V = f64(1);"], &["V -= f32(I) / 3;", "if (f32(I) > V) V = f32(I);"]),
];

const SCATTERS: &[&str] =
    &["bins[U % 3] = bins[U % 3] + I;", "bins[U % 3] -= I;", "if (I > bins[U % 3]) bins[U % 3] = I;"];

const SIGNED: &[&str] = &["xs[i]", "(xs[i] * 3 - k)", "i32(i)", "(-xs[i])", "abs(xs[i])"];
const UNSIGNED: &[&str] = &["us[i]", "(us[i] + n)", "(us[i] * i)", "u32(abs(xs[i]))"];

const LENGTH: usize = 5;
const MOST_VARIABLES: usize = 3;

impl Program {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (mut declarations, mut statements, mut results) = (Vec::new(), Vec::new(), vec!["0".to_owned()]);
        for number in 0..rng.usize(1..=MOST_VARIABLES) {
            let is_scratch = rng.bool();
            let (starts, uses) = pick(&mut rng, if is_scratch { SCRATCH } else { REDUCED });
            let (name, start, used) = (format!("v{number}"), pick(&mut rng, starts), pick(&mut rng, uses));
            let out = format!("out[i * {MOST_VARIABLES} + {number}]");
            declarations.push(fill(start, &[("V", &name)]));
            statements.push(fill(&with_values(&mut rng, used), &[("V", &name), ("OUT", &out)]));
            results.extend((!is_scratch).then(|| format!("f32({name})")));
        }
        if rng.u32(..4) == 0 {
            let scatter = pick(&mut rng, SCATTERS);
            statements.push(with_values(&mut rng, scatter));
        }
        let old: Vec<&str> = (0..rng.usize(..3)).map(|_| pick(&mut rng, OLD_SPELLINGS)).collect();
        let gap = pick(&mut rng, &["\n", "\n", " "]);
        let mut source = format!(
            "\"use typeshade\";\n{}\n{}\n{HELPERS}
function old(a: f32, b: f32): f32 {{\nlet x = a;\nlet y = b;\n{}\nreturn x * 3 + y;\n}}
export function f(xs: array<i32>, us: array<u32>, bins: array<i32>, out: array<f32>, k: i32, n: u32): f32 {{
const first = old(f32(k), 2.5);\n{}\nfor (let i = 0; i < xs.length; i++) {{\n{}\n}}\nreturn first + {};\n}}\n",
            pick(&mut rng, IMPORTS),
            pick(&mut rng, HIDING),
            old.join("\n"),
            declarations.join(gap),
            statements.join(gap),
            results.join(" + "),
        );
        if rng.u32(..4) == 0 {
            source = source.replace(";\n", "\n");
        }
        if rng.u32(..4) == 0 {
            source = source.replace('\n', "\r\n");
        }
        let xs: Vec<i32> = (0..LENGTH).map(|_| rng.i32(-9..10)).collect();
        let us: Vec<u32> = (0..LENGTH).map(|_| rng.u32(..12)).collect();
        let out = [0; LENGTH * MOST_VARIABLES];
        let args = json!({ "xs": xs, "us": us, "bins": [1, 2, 3], "out": out, "k": rng.i32(-3..4), "n": rng.u32(..9) });
        Self { source, args }
    }
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn with_values(rng: &mut Rng, template: &str) -> String {
    fill(template, &[("I", pick(rng, SIGNED)), ("U", pick(rng, UNSIGNED))])
}

/// Replaces each run of capitals that is the name of a hole.
fn fill(template: &str, holes: &[(&str, &str)]) -> String {
    let runs = template.as_bytes().chunk_by(|a, b| a.is_ascii_uppercase() == b.is_ascii_uppercase());
    runs.map(|run| {
        let run = std::str::from_utf8(run).unwrap();
        holes.iter().find(|(name, _)| *name == run).map_or(run, |(_, text)| *text)
    })
    .collect()
}
