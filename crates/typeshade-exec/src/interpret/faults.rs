//! Puts the faults of a checked run into words.

use typeshade_diagnostics::{Diagnostic, Severity, count};
use typeshade_ir::Type;

use super::Interpreter;
use super::checks::{Slip, SlipKind};
use super::machine::Invocation;
use super::memory::{Cell, Place};
use super::races::{Race, Touch};
use super::team::Member;
use crate::text::plain;

/// Past this many places, more would only hide the first.
const MOST_FAULTS: usize = 100;

impl<'a> Interpreter<'a> {
    /// The first fault of each rule at each place, in the order in which they happened.
    pub fn take_faults(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.faults)
    }

    pub(super) fn note_fault(&mut self, slip: &Slip, member: &Member<'a>) {
        // Two places that race do so in either order.
        let other = if let SlipKind::Race(_, race) = &slip.kind { Some(race.earlier.at) } else { None };
        let is_same = |known: &Diagnostic| {
            let is_mirrored = Some(known.at) == other && known.related.iter().any(|label| label.at == slip.at);
            known.rule == slip.rule() && (known.at == slip.at || is_mirrored)
        };
        if self.faults.len() < MOST_FAULTS && !self.faults.iter().any(is_same) {
            self.faults.push(self.describe(slip, member));
        }
    }

    /// `member` must be where it slipped.
    pub fn describe(&self, slip: &Slip, member: &Member<'a>) -> Diagnostic {
        let it = &member.invocation;
        let what = match &slip.kind {
            SlipKind::Outside { place, length, verb } => {
                let whole = Place { path: place.path[..place.path.len() - 1].into(), ..Place::new(place.cell) };
                let (place, whole) = (self.spell(it, place), self.spell(it, &whole));
                format!("`{place}` is {verb}, but `{whole}` has {}", count(*length, "element"))
            }
            SlipKind::OutsideTexture { cell, texel: [x, y], size: [width, height], verb } => {
                let name = self.spell(it, &Place::new(*cell));
                format!("texel ({x}, {y}) of `{name}` is {verb}, but the texture is {width} by {height}")
            }
            SlipKind::NotFinite { expression, result } => format!("`{expression}` gives {}", plain(result)),
            SlipKind::Race(place, race) => {
                let (place, Race { earlier, later, .. }) = (self.spell(it, place), race);
                let gap = if race.is_across_workgroups { "in another workgroup" } else { "with no barrier between" };
                format!("{}, and {} {gap}", deed(later, &format!("`{place}`")), deed(earlier, "it"))
            }
        };
        let is_race = matches!(slip.kind, SlipKind::Race(..));
        let mut fault = Diagnostic::new(slip.rule(), slip.at, what + &self.moment(it, !is_race));
        fault.severity(Severity::Error);
        if let SlipKind::Race(_, race) = &slip.kind {
            fault.label(race.earlier.at, deed(&race.earlier, "it")).help(match race.is_across_workgroups {
                true => "no barrier orders two workgroups: give each its own elements, or use an atomic".to_owned(),
                false => format!("put `{}()` between them, or use an atomic", race.space.barrier().name()),
            });
        }
        fault
    }

    /// Such as " (invocation [3, 0, 0], i = 7)". Empty where nothing repeats.
    fn moment(&self, it: &Invocation<'a>, names_invocation: bool) -> String {
        let mut parts = Vec::from_iter(it.id.filter(|_| names_invocation).map(|id| format!("invocation {id:?}")));
        for frame in &it.frames {
            for counter in frame.code.counters.iter().rev().filter(|it| it.scope.contains(&(frame.next - 1))) {
                let value = plain(&it.cells[frame.first_cell + counter.cell]);
                parts.push(counter.name.map_or(format!("iteration {value}"), |name| format!("{name} = {value}")));
            }
        }
        if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
    }

    /// A place as the author would write it, with numbers for its indexes.
    fn spell(&self, it: &Invocation<'a>, place: &Place) -> String {
        let (name, mut ty) = self.variable_at(it, place.cell).unwrap_or(("…", Type::Invalid));
        let mut text = name.to_owned();
        for &index in &place.path {
            text += &ty.step_to(index);
            ty = ty.part(index).unwrap_or(Type::Invalid);
        }
        text
    }

    /// `None` for a temporary.
    fn variable_at(&self, it: &Invocation<'a>, cell: Cell) -> Option<(&'a str, Type)> {
        let module = self.program.module;
        let global = match cell {
            Cell::Shared(position) => position,
            Cell::Own(position) if position < self.program.private_count() => self.program.privates[position],
            Cell::Own(position) => {
                let frame = it.frames.iter().rfind(|frame| frame.first_cell <= position)?;
                let local = module[frame.code.function?].locals.get(position - frame.first_cell)?;
                return Some((&local.name, local.ty.clone()));
            }
        };
        Some((&module.globals[global].display_name, module.globals[global].ty.clone()))
    }
}

fn deed(touch: &Touch, object: &str) -> String {
    match &touch.written {
        Some(value) => format!("invocation {:?} writes {} to {object}", touch.invocation, plain(value)),
        None => format!("invocation {:?} reads {object}", touch.invocation),
    }
}
