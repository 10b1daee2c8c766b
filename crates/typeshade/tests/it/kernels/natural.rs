//! Random kernel functions as people write them, on both sides of each rule of the schedule, with arguments for them.
//!
//! In a pattern, `«a¦b»` is one of its alternatives, and `$NAME` one of the patterns with that name. All numbers are
//! small and whole, so that no grouping of floats shows.

use fastrand::Rng;
use serde_json::{Map, Value as Json, json};

pub const PRELUDE: &str = r#""use typeshade";
interface Cell { mass: i32; heat: f32; place: vec2 }
function cellAt(x: u32, y: u32, w: u32): u32 { return y * w + x; }
function scale(values: array<i32>, count: u32, by: i32) { for (let k: u32 = 0; k < count; k++) values[k] *= by; }
function total(values: array<i32>, from: u32, to: u32): i32 {
  let all: i32 = 0;
  for (let k = from; k < to; k++) all += values[k];
  return all;
}
function indexOf(values: array<i32>, count: u32, wanted: i32): i32 {
  for (let k: u32 = 0; k < count; k++) if (values[k] === wanted) return i32(k);
  return -1;
}
"#;

/// The kinds of top-level statement.
pub const FAMILIES: [&str; 10] =
    ["MAP", "REDUCE", "SCAN", "SEARCH", "SCATTER", "NEST", "ROWS", "TIME", "SHAPE", "CALL"];

#[rustfmt::skip]
const PATTERNS: &[(&str, &[&str])] = &[
    ("LOOP", &[
        "for (let i: $T = 0; i < n; i++)",
        "for (let i: $T = 0; i < n; i++)",
        "for (let i: $T = «0¦1¦gap»; i «<¦<=» «n¦n / 2¦w»; «i++¦i += 2¦i += 4¦i += w + 1»)",
        "for (let i: $T = n; i > «0¦1»; «i--¦i -= 2»)",
        "for (let i: $T = 0; i < $T(keys[0]); i++)",
        "for (let i: $T = «0¦h % 2»; i + «1¦gap» «<¦<=» n; «i++¦i += 2»)",
    ]),
    ("I", &[
        "i", "i", "i", "i + 1", "2 * i", "2 * i + 1", "4 * i + «0¦3¦4»", "i / 2", "n - 1 - i", "n - i", "i + gap", "i * gap",
        "i ^ 1", "i % 3", "(i << 1) + 1", "i * w + «0¦1¦gap»", "(i % (w + 1)) * «h¦n» + i / (w + 1)", "i + n", "keys[i]",
        "(i + gap) % (n + 1)", "i * $T(keys[1])",
    ]),
    ("V", &["xs[i]", "xs[i]", "i32(i)", "xs[i] * 2 - 1", "xs[keys[i]]", "«a¦b»[$I]", "«s¦t¦3»"]),
    ("C", &[
        "xs[i] > «0¦2»", "xs[i] === 3", "i % 2 === «0¦1»", "i «<¦<=» n / 2", "flag", "i < (i ^ 1)", "i >= gap", "«s¦t» > 3",
        "a[i] < 0",
    ]),
    ("STORE", &[
        "«a¦b»[$I] «=¦=¦+=» $V;",
        "a[$I] = a[$I] + $V;",
        "const old = a[i]; a[i] = a[«n - 1 - i¦i ^ 1»]; a[«n - 1 - i¦i ^ 1»] = old;",
        "cells[$I].mass = cells[«i¦i + 1¦keys[i]»].«mass¦place.x > 0 ? 1 : 2»;",
        "cells[i].place«.x¦.y¦» += cells[«i¦i + 1»].«heat¦place.x¦place.y»;",
        "t = $V; b[i] = t * t;",
        "if ($C) t = $V; b[i] = t;",
        "for (let c: $T = 0; c «<¦<=» «2¦3¦w»; c++) a[i * «3¦4¦w¦gap» + c] = $V;",
    ]),
    ("FOLD", &[
        "s «+=¦-=¦^=¦|=» $V;", "s = «s + xs[i] - 1¦max(s, xs[i])¦s * 2 + xs[i]¦xs[i] - s»;", "sum «+=¦-=» f32($V);",
        "if (xs[i] «>¦>=¦<¦<=» best) best = xs[i];",
        "if (xs[i] «>¦>=¦<¦<=» «best¦best¦best + 1») { best = xs[i]; at = i32(i); }",
        "if (fs[i] «>¦<=» peak) { peak = fs[i]; «at = i32(i);¦» }",
        "ok = ok «&&¦||» $C;", "if ($C) ok = «false¦!ok»;", "if ($C) at = i32(i);", "t = $V;", "mid.«x¦y» += f32(xs[i]);",
        "mid += cells[i].place;", "if ($C) s++;",
    ]),
    ("RUN", &[
        "s += $V; b[i] = s;", "b[i] = s; s «+=¦^=» xs[i];", "sum += fs[i]; fs[i] = sum;", "best = max(best, xs[i]); b[i] = best;",
        "b[i + 1] = b[i] «+¦-¦* 2 +» xs[i];", "if ($C) «b[count++] = $V;¦{ b[count] = $V; count «++¦+= 2»; }»",
        "b[count] = $V; count «++¦+= 2¦+= keys[i] % 2»;", "if ($C) «kept¦more».push($V);",
        "if ($C) kept.push(xs[i]); else more.push($V);", "if ($C) { s++; kept.push(s); }", "s = max(s + xs[i], 0); b[i] = s;",
        "if ($C) { b[count] = b[«i¦count + 1»]; count++; }",
    ]),
    ("SPREAD", &[
        "«a¦b»[keys[i]] «=¦+=¦-=¦|=» $V;", "fs[keys[i] % «3¦7»] «+=¦-=¦=» f32($V);", "a[keys[i]] = «max¦min»(a[keys[i]], $V);",
        "fs[keys[i]] = «max¦min»(fs[keys[i]], f32(xs[i]));", "cells[keys[i]].«mass¦heat» += «1¦2»;",
        "cells[keys[i]].place += vec2(f32(xs[i]), 1);", "if (xs[i] > a[keys[i]]) a[keys[i]] = xs[i];",
        "a[keys[i]] = i32(i); a[keys[i + 1]] = -1;", "cells[keys[i]].mass «&=¦^=¦=» xs[i];", "b[i] = a[keys[i]]++;",
    ]),
    ("ANY", &["$STORE", "$FOLD", "$RUN", "$SPREAD", "if ($C) continue;", "", "", ""]),
    ("MAP", &["$LOOP { $STORE }", "$LOOP { if ($C) { $STORE } }", "$LOOP { { $ANY } $STORE }"]),
    ("REDUCE", &["$LOOP { $FOLD }", "$LOOP { $FOLD $FOLD }", "$LOOP { { $ANY } if ($C) { $FOLD } }"]),
    ("SCAN", &["$LOOP { $RUN }", "$LOOP { { $ANY } $RUN { $ANY } }"]),
    ("SEARCH", &[
        "$LOOP { if ($C) «return i32(i);¦{ at = i32(i); break; }¦{ ok = false; break; }¦{ b[0] = $V; break; }» }",
        "$LOOP { { $ANY } if ($C) break; { $ANY } }",
        "{ let i: $T = 0; while (i < n && xs[i] !== 3) i++; at = i32(i); }",
        "$Y $X if (xs[$J] === 3) return i32(y * 100 + x);",
    ]),
    ("SCATTER", &["$LOOP { $SPREAD }", "$LOOP { { $ANY } if ($C) { $SPREAD } }", "a.fill(0); $LOOP { $SPREAD }"]),
    ("Y", &["for (let y: $T = 0; y < h; y++)", "for (let y: $T = «0¦1»; y < «h¦h - 1¦w»; «y++¦y++¦y += 2»)"]),
    ("X", &[
        "for (let x: $T = 0; x < w; x++)", "for (let x: $T = 0; x < w; x++)",
        "for (let x: $T = «0¦1¦y¦y + 1¦y % 2»; x «<¦<¦<=» «w¦w - 1¦y¦h¦$T(keys[y])»; «x++¦x++¦x += 2»)",
    ]),
    ("J", &[
        "y * w + x", "y * w + x", "y * w + x", "x * h + y", "y * gap + x", "(h - 1 - y) * w + x", "y * w + x + «1¦w»", "y * (w + 1) + x",
        "x + y", "x", "y", "(y / 2) * w + x / 2", "2 * (y * w + x) + «0¦1¦2»", "cellAt(u32(x), u32(y), u32(w))", "x * w + y",
        "y * (y + 1) / 2 + x", "y * w + max(x, «1¦2») - «1¦0»", "«gap¦n¦w * h» + y * w + x", "(y + 1) * (w + 1) + x",
        "x * $T(keys[1]) + y«¦ + 1»",
    ]),
    ("CELL", &[
        "«a¦b»[$J] «=¦+=» «xs¦xs¦a»[$J] + i32(x);", "if ((x + y) % 2 === «0¦1») a[y * w + x] = a[y * w + x + «1¦2¦w¦w + 1»] + 1;",
        "{ const at = $T($J); a[at + «1¦w»] += a[at] * 2; }",
        "{ const i = y * w + x; $ANY }", "{ const i = y * w + x; $ANY }", "sum += fs[$J];", "fs[«x¦y¦x + y»] += f32(xs[$J]);",
        "{ let own: i32 = 0; for (let z: $T = 0; z < gap; z++) own += xs[y * gap + z] * xs[z * w + x]; b[$J] = own; }",
        "for (let z: $T = 0; z «<¦<=» gap; z++) a[«(y * w + x) * gap + z¦(z * h + y) * w + x¦y * w + x»] += i32(z) + 1;",
    ]),
    ("BLOCK", &[
        "for (let from: $T = 0; from < n; from += «w + 1¦2 * (w + 1)») for (let i = from; i «<¦<¦<=» «from + w¦from + w + 1¦from + gap¦min(from + w + 1, n)»; i++)",
        "$Y for (let i = y * w«¦ + 1»; i «<¦<¦<=» «(y + 1) * w¦y * w + gap»; i++)",
    ]),
    ("NEST", &[
        "$Y $X $CELL", "$Y $X $CELL", "$Y $X { $CELL $CELL }", "$Y $X { $CELL $CELL }",
        "$BLOCK { «$STORE¦a[i] += a[i + «1¦w¦w + 1»]; «a[i + w + 1] -= xs[i];¦»» }",
    ]),
    ("ROWS", &[
        "$Y { let row: i32 = 0; $X row += xs[$J]; $X b[$J] = xs[$J] - row; }",
        "$Y { «const row = xs[y];¦const row = a[y];¦let row = t;» $X b[$J] = row; «a[y] = 7;¦s += row;¦» }",
        "$Y { «t = 0;¦» $X { t += xs[$J]; b[$J] = t; } }",
        "$Y { a[y] = 0; if (xs[y] > 0) «continue;¦s++;» $X $CELL }",
        "$Y { $X $CELL $X $CELL }",
        "$Y { let s: i32 = 1; let t: i32 = 2; let at: i32 = -1; let best: i32 = 0; let peak: f32 = 1; let sum: f32 = 0; let ok = true; \
         let mid = vec2(0, 0); $X { const i = y * w + x; $FOLD «$FOLD¦» } «$X { const i = x * h + y; $FOLD }¦» \
         b[y] = s + t * 3 + at * 5 + best + i32(peak + sum + mid.x) + (ok ? 7 : 0); }",
        "$Y { «a[y] = 1;¦» $X «a[y] += xs[$J];¦a[y] = max(a[y], xs[$J]);¦a[x] -= xs[$J];» «b[y] = a[y];¦» }",
        "$Y $X { «let own = xs[x];¦let own = b[y * w + x];» for (let z: $T = «0¦1¦y»; z < «gap¦n»; z++) \
         «own += xs[y * gap + z] * xs[«z * w + x¦x * gap + z¦y * w + x + z»];¦own = own * 2 - xs[y + z] * «xs¦a¦b»[z * w + x];¦b[y * w + x] += xs[y + z] - xs[x + z];» \
         «a¦b»[y * w + x] += own; }",
    ]),
    ("PLAIN", &["$MAP", "$REDUCE", "$SCAN", "$SCATTER", "$NEST", "$ROWS"]),
    ("TIME", &[
        "for (let step: $T = 0; step < gap; step++) { $PLAIN «$PLAIN¦t += i32(step);¦a[step] = s;¦» }",
        "for (let step = 0; step < 3; step++) { $PLAIN if («s > 5¦a[1] > 2¦step === 1») «break¦continue»; $PLAIN }",
        "for (let size: $T = 1; size < n; size *= 2) $LOOP { const j = i ^ size; if (j «>¦!==» i) { a[i] += a[j]; a[j] -= 1; } }",
        "{ let left: i32 = 3; while (left > 0 && s < 50) { $REDUCE left--; } }",
    ]),
    ("SHAPE", &[
        "if («flag¦s > 0¦xs[0] > 0¦w > h») { $PLAIN } «else { $PLAIN }¦else t = 5;¦»",
        "if («!flag¦xs[1] > 1¦n === 0») return -7; $PLAIN",
        "$REDUCE $LOOP b[i] = xs[i] - «s¦best¦at¦i32(sum)»;",
        "$PLAIN a[«0¦gap»] = «s¦b[1]»; t = a[2]; $PLAIN",
        "$LOOP if ($C) kept.push($V); for (let i: u32 = 0; i < kept.length; i++) «s += kept[i];¦kept[i] *= 2;»",
    ]),
    ("CALL", &[
        "scale(«a¦b», u32(n), 2);", "s += total(«xs¦a», 0, u32(n));", "at = indexOf(«xs¦a», u32(n), 3);",
        "$Y b[y] = total(«xs¦b», u32(y * w), u32(y * w + w));",
        "for (let step = 0; step < 2; step++) scale(a, u32(n), total(xs, 0, 3));",
    ]),
];

const VARIABLES: [&str; 9] =
    ["s", "t", "best", "at", "i32(count)", "i32(sum)", "i32(peak)", "(ok ? 1 : 0)", "i32(mid.x - mid.y)"];

const LENGTH: usize = 200;

pub struct Sample {
    pub name: String,
    pub family: &'static str,
    pub source: String,
    random: Rng,
    is_signed: bool,
}

impl Sample {
    pub fn new(seed: u64) -> Self {
        let (mut random, family) = (Rng::with_seed(seed), FAMILIES[seed as usize % FAMILIES.len()]);
        let (name, is_signed) = (format!("natural{seed}"), random.bool());
        let mut sample = Self { name, family, source: String::new(), random, is_signed };
        let body = sample.expand(&format!("${family}"));
        // A variable that nothing reads afterwards may be private to the iterations.
        let read = VARIABLES.iter().filter(|_| sample.random.u8(..4) > 0);
        let result = read.fold("i32(0)".to_owned(), |hash, next| format!("({hash}) * 31 + {next}"));
        let has = |name: &str| body.split(|letter: char| !letter.is_alphanumeric()).any(|word| word == name);
        let arrays = [("keys", "u32"), ("a", "i32"), ("b", "i32"), ("fs", "f32"), ("cells", "Cell"), ("more", "i32")];
        let arrays = arrays.into_iter().chain([("kept", "i32")]).filter(|(name, _)| has(name));
        let arrays: String = arrays.map(|(name, element)| format!(", {name}: array<{element}>")).collect();
        let numbers = sample.expand("n: $T, w: $T, h: $T, gap: $T");
        sample.source = format!(
            "export function {}({numbers}, flag: bool, xs: array<i32>{arrays}): i32 {{
  let s: i32 = 1; let t: i32 = 2; let best: i32 = 0; let at: i32 = -1; let count: u32 = 0;
  let sum: f32 = 0; let peak: f32 = 1; let ok = true; let mid = vec2(0, 0);
  {body}
  return {result};
}}
",
            sample.name
        );
        sample
    }

    fn expand(&mut self, pattern: &str) -> String {
        let Some(start) = pattern.find(['$', '«']) else { return pattern.to_owned() };
        let (before, rest) = pattern.split_at(start);
        let (choices, after): (Vec<&str>, &str) = match rest.strip_prefix('$') {
            Some(rest) => {
                let (name, after) = rest.split_at(rest.find(|it: char| !it.is_ascii_uppercase()).unwrap_or(rest.len()));
                let listed = PATTERNS.iter().find(|(own, _)| *own == name);
                (listed.map_or(vec![if self.is_signed { "i32" } else { "u32" }], |it| it.1.to_vec()), after)
            }
            None => alternatives(rest),
        };
        let chosen = choices[self.random.usize(..choices.len())];
        format!("{before}{}{}", self.expand(chosen), self.expand(after))
    }

    pub fn arguments(&mut self) -> Map<String, Json> {
        let random = &mut self.random;
        let gap = random.i32(if self.is_signed { -2..7 } else { 0..7 });
        let mut all = json!({ "n": random.u8(..24), "w": random.u8(..8), "h": random.u8(..8), "gap": gap, "flag": random.bool() });
        let mut list = |item: &dyn Fn(&mut Rng) -> Json| Json::from_iter((0..LENGTH).map(|_| item(random)));
        for name in ["xs", "a", "b", "fs", "kept", "more"] {
            all[name] = list(&|random| random.i32(-4..5).into());
        }
        all["keys"] = list(&|random| random.u8(..10).into());
        all["cells"] =
            list(&|it| json!({ "mass": it.i8(-4..5), "heat": it.i8(-4..5), "place": [it.i8(-4..5), it.i8(-4..5)] }));
        let Json::Object(mut all) = all else { unreachable!() };
        let heading = self.source.lines().next().unwrap();
        all.retain(|name, _| heading.contains(&format!(" {name}:")) || name == "n");
        all
    }
}

/// The alternatives of the `«…»` with which `text` starts, and what follows it.
fn alternatives(text: &str) -> (Vec<&str>, &str) {
    let (mut depth, mut start, mut found) = (0, '«'.len_utf8(), Vec::new());
    for (at, letter) in text.char_indices() {
        depth += i32::from(letter == '«') - i32::from(letter == '»');
        if (letter == '¦' && depth == 1) || depth == 0 {
            found.push(&text[start..at]);
            start = at + letter.len_utf8();
        }
        if depth == 0 {
            break;
        }
    }
    (found, &text[start..])
}
