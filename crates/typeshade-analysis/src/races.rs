//! Finds two invocations of a compute entry that certainly collide.
//!
//! A few lanes of the first workgroup are [followed](lane) as far as the source decides their course. Two of their
//! accesses to one element, with as many barriers before each, are a witness. What depends on the data is not seen:
//! a checked run finds that.

mod fact;
mod lane;

use rustc_hash::FxHashMap;
use typeshade_diagnostics::{Diagnostic, Edit, Fix, Rule, SourceText, Span, TextRange};
use typeshade_ir::{Builtin, Definitions, Entry, Extent, GlobalId, GlobalKind, OrderedSet, Stage, Type};

use self::fact::Term;
use self::lane::{Access, Anchor, Lane};
use crate::effects::EffectLookup;

const MOST_LANES: usize = 8;

pub fn check(
    module: &dyn Definitions,
    effects: &dyn EffectLookup,
    source: &dyn SourceText,
    entry: &Entry,
) -> Vec<Diagnostic> {
    let size = entry.workgroup_size.map(|extent| match extent {
        Extent::Fixed(size) => size,
        Extent::Override(id) if let GlobalKind::Override(default) = module[id].kind => default.as_f64() as u32,
        Extent::Override(_) => 1,
    });
    let count = size.into_iter().fold(1, u32::saturating_mul);
    if entry.stage != Stage::Compute || count < 2 || effects[entry.function].written_globals().next().is_none() {
        return Vec::new();
    }
    let mut lanes = OrderedSet::from_iter([0, 1, size[0] % count, count - 1]);
    let (mut accesses, mut followed) = (Vec::new(), 0);
    while let Some(&lane) = lanes.get_index(followed).filter(|_| followed < MOST_LANES) {
        let found = Lane::follow(module, effects, entry, size, lane);
        // The element that a lane reads is most often written by the lane of that number.
        let read = found.iter().filter(|it| it.written.is_none() && module[it.global].kind == GlobalKind::Workgroup);
        lanes.extend(read.filter_map(|it| u32::try_from(*it.path.first()?).ok()).filter(|&it| it < count));
        accesses.extend(found);
        followed += 1;
    }
    let report = |(later, earlier)| Witness { module, source, later, earlier }.report();
    collisions(module, &accesses).into_iter().map(report).collect()
}

/// The first for each variable: the later access, and then the earlier.
fn collisions<'a>(module: &dyn Definitions, accesses: &'a [Access]) -> Vec<(&'a Access, &'a Access)> {
    let mut by_element: FxHashMap<(GlobalId, u32, Option<i64>), Vec<&Access>> = FxHashMap::default();
    let mut found: Vec<(&Access, &Access)> = Vec::new();
    for access in accesses {
        let others = by_element.entry((access.global, access.phase, access.path.first().copied())).or_default();
        let is_shared = module[access.global].kind == GlobalKind::Workgroup;
        let collides = |other: &&&Access| {
            let overlap = other.lane != access.lane && other.path.iter().zip(&access.path).all(|(a, b)| a == b);
            overlap
                && match (&other.written, &access.written) {
                    (Some(Term::Unknown), Some(_)) | (Some(_), Some(Term::Unknown)) | (None, None) => false,
                    (Some(first), Some(second)) => first != second || (other.is_update && access.is_update),
                    // A lane that reads back its own write gets what all write, or the writes collide themselves.
                    _ => is_shared && !other.is_own_write && !access.is_own_write,
                }
        };
        if found.iter().all(|(known, _)| known.global != access.global)
            && let Some(&other) = others.iter().find(collides)
        {
            let rank = |it: &Access| (it.anchor.number, it.written.is_none());
            found.push(if rank(other) > rank(access) { (other, access) } else { (access, other) });
        }
        others.push(access);
    }
    found
}

struct Witness<'a> {
    module: &'a dyn Definitions,
    source: &'a dyn SourceText,
    later: &'a Access,
    earlier: &'a Access,
}

impl Witness<'_> {
    fn report(&self) -> Diagnostic {
        let (later, earlier, place) = (self.later, self.earlier, self.place());
        let (second, first) = (later.lane, earlier.lane);
        let message = match (&earlier.written, &later.written) {
            (Some(_), Some(_)) if earlier.is_update && later.is_update => {
                format!("invocations {first:?} and {second:?} both update `{place}`, so one update can be lost")
            }
            (Some(_), Some(_)) => format!("invocations {first:?} and {second:?} write different values to `{place}`"),
            (Some(_), None) => {
                format!("invocation {second:?} reads `{place}`, with no barrier after invocation {first:?} writes it")
            }
            _ => format!("invocation {second:?} writes `{place}`, with no barrier after invocation {first:?} reads it"),
        };
        let mut warning = Diagnostic::new(Rule::Race, later.at, message);
        if earlier.at != later.at {
            let verb = if earlier.written.is_some() { "writes" } else { "reads" };
            warning.label(earlier.at, format!("invocation {first:?} {verb} it here"));
        }
        let is_shared = self.module[later.global].kind == GlobalKind::Workgroup;
        let barrier = if is_shared { Builtin::WorkgroupBarrier } else { Builtin::StorageBarrier }.name();
        if later.written.is_some() && earlier.written.is_some() && later.at == earlier.at {
            warning.help("give each invocation its own element, let only one write, or use an atomic");
        } else if let Some(fix) = self.barrier_fix(barrier) {
            warning.help(format!("put `{barrier}()` between them")).fix(fix);
        } else {
            warning.help(format!("put `{barrier}()` between them, where every invocation reaches it"));
        }
        warning
    }

    fn place(&self) -> String {
        let global = &self.module[self.later.global];
        let (mut text, mut ty) = (global.display_name.to_string(), global.ty.clone());
        for &index in std::cmp::max_by_key(&self.earlier.path, &self.later.path, |path| path.len()) {
            text += &ty.step_to(index);
            ty = ty.part(index).unwrap_or(Type::Invalid);
        }
        text
    }

    /// The barrier goes before the statement that all invocations reach together, and that holds the later access.
    fn barrier_fix(&self, barrier: &str) -> Option<Fix> {
        let Anchor { number, statement, is_alone } = self.later.anchor;
        let before = self.source.text(statement.with_range(TextRange::new(0, statement.range.start)));
        let is_unbraced = is_alone && !before.trim_end().ends_with('{');
        if number == self.earlier.anchor.number || is_unbraced || statement == Span::default() {
            return None;
        }
        let code = before.trim_end_matches([' ', '\t']);
        let line_end = ["\r\n", "\n", "\r"].into_iter().find(|end| code.ends_with(end));
        let gap = line_end.map_or(" ".to_owned(), |end| format!("{end}{}", &before[code.len()..]));
        let edit = Edit::new(statement.start(), format!("{barrier}();{gap}"));
        Some(Fix::suggestion(format!("Insert `{barrier}()`"), vec![edit]))
    }
}
