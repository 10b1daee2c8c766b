//! Random kernel functions on both sides of each rule, with arguments for them.

use fastrand::Rng;
use serde_json::{Map, Value as Json, json};

/// What the functions may call.
pub const PRELUDE: &str = r#""use typeshade";
interface Body { mass: u32; age: u32 }
const PRIMES: array<u32, 4> = [2, 3, 5, 7];
let tally: u32 = 0;
let tile: workgroup<array<u32, 4>>;
function mixed(x: u32): u32 { let h = x * 31 + 7; h ^= h >> 3; return h; }
function ticket(): u32 { tally += 1; return tally; }
function grow(body: Body, by: u32) { body.age += by; }
"#;

const PARAMETERS: [(&str, &str); 14] = [
    ("n", "u32"),
    ("w", "u32"),
    ("gap", "u32"),
    ("keys", "array<u32>"),
    ("steps", "array<u32>"),
    ("noise", "array<f32>"),
    ("a", "array<u32>"),
    ("b", "array<f32>"),
    ("bins", "array<u32>"),
    ("bodies", "array<Body>"),
    ("kept", "array<u32>"),
    ("seen", "Set<u32>"),
    ("latest", "Map<u32, u32>"),
    ("image", r#"texture_storage_2d<"r32uint", "read_write">"#),
];

/// Statements that the proof accepts. Those of one row write the same variable, so a loop takes at most one of them.
/// `E` stands for a random value, and `C` for a random condition.
const ACCEPTED: [&[&str]; 8] = [
    &[
        "a[i] = E;",
        "a[i] += a[i] ^ E;",
        "a[2 * i + 5] = E;",
        "a[3 * i] = E; a[3 * i + 2] = a[i * 3] + 1;",
        "const at = (i + 1) * 2 - 2; a[at] = E; if (C) a[at + 1] = E;",
        "a[i * w + gap] = E;",
        "a[i * w] += E;",
        "a[i * step + gap] += E;",
        "if (i < a.length) a[i] = E;",
        "if (i >= gap) a[i - gap] = E;",
        "a[u32(i32(i) + i32(gap))] = E;",
        "for (let x: u32 = 0; x < w; x++) a[i * w + x] = E + x;",
        "const row = w * i; for (let x: u32 = 0; x < w; x++) { if (C) break; a[row + x] += x; }",
        "switch (keys[i] % 3) { case 0: a[i] = 1; break; case 1: break; default: a[i] = E; }",
    ],
    &[
        "b[i] = f32(E % 64) * 0.25;",
        "b[i] = b[i] * 2 - f32(keys[i]);",
        "let lanes = vec3(1); lanes[keys[i]] += 2; b[i] = lanes.z + lanes[i];",
        "b[2 * i] = 1; b[2 * i + 1] = b[2 * i + 1] + 1;",
        "b[i] = b[i] ** 3;",
        "b[i] = Math.round((f32(keys[i]) - 4) ** f32(E % 4));",
        "const far = C ? -Infinity : b[i]; b[i] = abs(far) < Infinity ? far : max(far, -2);",
        "if (C) b[i] = Infinity;",
    ],
    &[
        "bins[keys[i]] += E;",
        "bins[i / 2] ^= E; bins[0] ^= i;",
        "bins[keys[i]] = max(bins[keys[i]], E);",
        "for (let x: u32 = 0; x < w; x++) bins[x] |= E;",
        "bins[E % 5] &= E;",
    ],
    &["grow(bodies[i], E);", "const body = bodies[i]; body.age = body.mass + E;", "bodies[i] = { mass: E, age: i };"],
    &[
        "s += E;",
        "s = s ^ E; if (C) s ^= i;",
        "s = min(s, E);",
        "s = max(s, E);",
        "s *= E | 1;",
        "s &= ~(1 << (E % 32));",
        "for (let x: u32 = 0; x < keys[i]; x++) s += x;",
    ],
    &[
        "t += noise[i];",
        "t = max(t, noise[i]);",
        "if (C) t = t + noise[i];",
        "t = min(t, C ? Infinity : noise[i]);",
        "t = max(t, C ? Infinity : -Infinity);",
    ],
    &[
        "if (C) kept.push(E);",
        "for (let x: u32 = 0; x < keys[i] % 3; x++) kept.push(i + x);",
        "seen.add(E % 7);",
        "if (C) latest.set(keys[i], i);",
    ],
    &["textureStore(image, vec2u(i % w, i / w), textureLoad(image, vec2u(i % w, i / w)) + vec4u(E));"],
];

/// A rule, the row of [`ACCEPTED`] that the statements take the place of, and the statements.
const REFUSED: [(&str, usize, &str); 38] = [
    ("no-early-exit", 0, "if (C) break;"),
    ("no-early-exit", 0, "for (let x: u32 = 0; x < w; x++) { if (C) return vec2u(0); }"),
    ("counted-loop", 0, "if (i === 1000000) i += 1;"),
    ("write-own-element", 0, "a[0] = E;"),
    ("write-own-element", 0, "a[i / 2] = E;"),
    ("write-own-element", 0, "if (i % 2 === 0) a[i % 4] = E;"),
    ("write-own-element", 0, "a[keys[i]] = E;"),
    ("write-own-element", 0, "a[i] = E; a[i + 1] = E;"),
    ("write-own-element", 0, "a[2 * i] = E; a[2 * i + 2] = E;"),
    ("write-own-element", 0, "a[2 * i] = E; a[3 * i] = E;"),
    ("write-own-element", 0, "a[i] = E; a[i + gap] = E;"),
    ("write-own-element", 0, "let at = i; a[at] = E;"),
    ("write-own-element", 0, "for (let x: u32 = 0; x <= w; x++) a[i * w + x] = E;"),
    ("write-own-element", 0, "for (let x: u32 = 0; x < 3; x++) a[i * 2 + x] = E;"),
    ("write-own-element", 0, "for (let x: u32 = 0; x < 1; x++) { const was = x; x += i; a[i + was - x] = E; }"),
    ("write-own-element", 1, "b[keys[i]] += 1;"),
    ("write-own-element", 2, "bins[keys[i]] += 1; bins[keys[i]] ^= i;"),
    ("write-own-element", 3, "grow(bodies[keys[i]], 1);"),
    ("write-own-element", 7, "textureStore(image, vec2u(i % w, 0), vec4u(E));"),
    ("read-own-element", 0, "a[i] = a[i + 1];"),
    ("read-own-element", 0, "a[i + 2] = a[i] + E;"),
    ("read-own-element", 0, "a[2 * i] = a[2 * i + 1];"),
    ("read-own-element", 2, "bins[keys[i]] += bins[0];"),
    ("read-own-element", 3, "bodies[i].age = bodies[0].mass;"),
    ("reduction-shape", 4, "s = E;"),
    ("reduction-shape", 4, "s -= E;"),
    ("reduction-shape", 4, "s = s * 31 + E;"),
    ("reduction-shape", 4, "s += E; s *= 3;"),
    ("reduction-shape", 4, "if (keys[i] > s) s = keys[i];"),
    ("reduction-shape", 4, "s += s & 1;"),
    ("read-while-collecting", 6, "if (kept.length < 3) kept.push(i);"),
    ("read-while-collecting", 6, "if (!seen.has(keys[i])) seen.add(keys[i]);"),
    ("read-while-collecting", 6, "latest.set(i, latest.size);"),
    ("pure-call", 0, "a[i] = ticket();"),
    ("pure-call", 0, "tally = E;"),
    ("no-sync", 0, "a[i] = tile[i % 4];"),
    ("no-sync", 0, "console.log(i);"),
    ("no-sync", 0, "workgroupBarrier();"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expected {
    Accepted,
    Refused(&'static str),
    /// The indexes are random, so only the trace can judge the verdict.
    Unknown,
}

pub struct Sample {
    pub name: String,
    pub source: String,
    pub expected: Expected,
    parameters: Vec<&'static str>,
    rng: Rng,
}

impl Sample {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut header = pick(
            &mut rng,
            &[
                "let i: u32 = 0; i < n; i++",
                "let i: u32 = 0; i < n; i++",
                "let i: u32 = 2; i <= n; i += 3",
                "let i: u32 = 0; 6 > i; i = i + 1",
                "let i: u32 = 9; i > 1; i -= 2",
                "let i: u32 = n; i > 0; i--",
                "let i: u32 = 0; i !== n; i++",
                "let i: u32 = 0; i < n - 2; i++",
            ],
        );
        let mut before = "";
        let mut rows = ACCEPTED.map(|row| (rng.u8(..4) == 0).then(|| pick(&mut rng, row).to_owned()));
        let expected = match rng.u8(..20) {
            0..7 => {
                let row = rng.usize(..ACCEPTED.len());
                rows[row] = Some(pick(&mut rng, ACCEPTED[row]).to_owned());
                Expected::Accepted
            }
            7..12 => {
                let (rule, row, statements) = pick(&mut rng, &REFUSED);
                rows[row] = Some(statements.to_owned());
                Expected::Refused(rule)
            }
            12 if rng.bool() => {
                header = "let i: u32 = 1; i < n; i *= 2";
                Expected::Refused("counted-loop")
            }
            12 => {
                before = "a[0] = 1;";
                Expected::Refused("kernel-shape")
            }
            _ => {
                rows[0] = Some(random_accesses(&mut rng));
                Expected::Unknown
            }
        };
        let mut statements: Vec<String> = rows.into_iter().flatten().map(|it| format!("{{ {it} }}")).collect();
        if rng.u8(..6) == 0 {
            statements.push("if (C) continue;".to_owned());
        }
        rng.shuffle(&mut statements);
        let body = fill(&mut rng, &statements.join("\n    "));
        // Only the device knows this stride.
        let step = if body.contains("step") { "const step = steps[0];" } else { "" };
        let body = format!(
            "{step} let s: u32 = 12345; let t: f32 = 0.5; {before}\n  for ({header}) {{\n    {body}\n  }}\n  return vec2u(s, bitcast<u32>(t));"
        );
        let is_used = |name: &str| name == "keys" || body.split(|it: char| !it.is_alphanumeric()).any(|it| it == name);
        let used: Vec<_> = PARAMETERS.into_iter().filter(|(name, _)| is_used(name)).collect();
        let list: Vec<String> = used.iter().map(|(name, ty)| format!("{name}: {ty}")).collect();
        let name = format!("loop{seed}");
        let source = format!("export function {name}({}): vec2u {{\n  {body}\n}}\n", list.join(", "));
        Self { name, source, expected, parameters: used.into_iter().map(|(name, _)| name).collect(), rng }
    }

    /// Arguments with which the counter reaches `counter`. All floats but `noise` keep the arithmetic exact, and
    /// `noise` shows the order of a sum.
    pub fn arguments(&mut self, counter: u32) -> Map<String, Json> {
        let rng = &mut self.rng;
        let is_long = self.expected == Expected::Accepted && rng.u8(..12) == 0;
        let n = if is_long { rng.u32(250..600) } else { rng.u32(..12) }.max(if counter > 0 { counter + 3 } else { 0 });
        let (w, trips) = (rng.u32(1..4), n.max(9) + 1);
        let length = 4 * trips + 40;
        let value = |name: &'static str| {
            let mut list = |length, element: fn(&mut Rng) -> Json| (0..length).map(|_| element(rng)).collect::<Json>();
            let value = match name {
                "n" => json!(n),
                "w" => json!(w),
                "gap" => json!(n % 3),
                "keys" => list(trips, |rng| json!(rng.u32(..8))),
                "steps" => json!([w]),
                "noise" => list(trips, |rng| json!((rng.f32() - 0.3) * 10_f32.powi(rng.i32(0..6)))),
                "b" => list(length, |rng| json!(f64::from(rng.i8(..)) / 4.0)),
                "bodies" => list(trips, |rng| json!({ "mass": rng.u8(..), "age": rng.u8(..) })),
                "kept" => list(2 * trips, |_| json!(99)),
                "seen" => json!([3]),
                "latest" => json!([[5, 0]]),
                "image" => json!({ "width": w, "height": trips }),
                _ => list(length, |rng| json!(rng.u32(..))),
            };
            (name.to_owned(), value)
        };
        self.parameters.iter().copied().map(value).collect()
    }

    /// Arguments in which an array may be short or empty, and a stride may be 0 or wrap.
    pub fn awkward_arguments(&mut self) -> Map<String, Json> {
        let mut arguments = self.arguments(0);
        let strides = [0, 1, 2, 1 << 30, 1 << 31, u32::MAX];
        // `w` also bounds inner loops and shapes the image.
        let is_only_a_stride = !["< w", "<= w", "% w"].iter().any(|word| self.source.contains(word));
        for (name, value) in &mut arguments {
            match (name.as_str(), value) {
                ("steps", value) => *value = json!([pick(&mut self.rng, &strides)]),
                ("w", value) if is_only_a_stride && self.rng.bool() => *value = json!(pick(&mut self.rng, &strides)),
                ("keys" | "a" | "b" | "bins" | "bodies", Json::Array(elements)) if self.rng.u8(..3) == 0 => {
                    elements.truncate(self.rng.usize(..8));
                }
                _ => {}
            }
        }
        arguments
    }
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// Replaces each `E` and `C`.
fn fill(rng: &mut Rng, template: &str) -> String {
    let values = [
        "i",
        "keys[i]",
        "mixed(i)",
        "(i * 7 + keys[i])",
        "mixed(keys[i] + gap)",
        "(keys[i] > 3 ? i : w)",
        "keys[keys[i] * 3]",
        "PRIMES[keys[i]]",
    ];
    let conditions = ["keys[i] > 2", "i % 3 === 1", "keys[i] === 0 || i === 4", "i > 3"];
    let part = |letter: char| match letter {
        'E' => pick(rng, &values).to_owned(),
        'C' => pick(rng, &conditions).to_owned(),
        _ => letter.to_string(),
    };
    template.chars().map(part).collect()
}

/// Reads and writes of `a`, at indexes that are close to the accepted forms and to each other.
fn random_accesses(rng: &mut Rng) -> String {
    let bound = pick(rng, &["", "", "x < w", "x < 2", "x < 3", "x <= 2", "x < i"]);
    let stride =
        pick(rng, &["i", "i", "2 * i", "i * 3", "i * w", "(i + i)", "(12 - i)", "i / 2", "i % 3", "i * i", "(i & 6)"]);
    let index = |rng: &mut Rng| {
        let stride = if rng.u8(..8) == 0 { pick(rng, &["i", "2 * i", "min(i, 3)", "0"]) } else { stride };
        let offset = pick(rng, &["", "", "", " + 1", " + 2", " + gap", " + i - i"]);
        if !bound.is_empty() && rng.u8(..4) > 0 { format!("{stride} + x") } else { format!("{stride}{offset}") }
    };
    let count = rng.u8(1..=3);
    let statement = |_| {
        let (guard, operator) = (pick(rng, &["", "", "if (C) "]), pick(rng, &["=", "=", "=", "+=", "^="]));
        let value = if rng.u8(..3) == 0 { format!("a[{}]", index(rng)) } else { "E".to_owned() };
        format!("{guard}a[{}] {operator} {value}; ", index(rng))
    };
    let statements: String = (0..count).map(statement).collect();
    if bound.is_empty() { statements } else { format!("for (let x: u32 = 0; {bound}; x++) {{ {statements}}}") }
}
