//! Repairs text that swc cannot read.
//!
//! swc stops at its first error. Each round lists small edits around that error, the likeliest first, and lets swc
//! judge them: the first that makes the text parse wins, or else the one that gets furthest.

mod completion;
mod layout;
mod repairs;

use swc_common::Spanned;
use swc_ecma_parser::error::Error;
use typeshade_diagnostics::{Diagnostic, TextRange};

use self::layout::Layout;
use crate::draft::Draft;
use crate::swc;

/// How many mistakes of a chunk are repaired. The text after them is left out.
const MAX_ROUNDS: usize = 24;

/// How many bytes swc may read for the trials of a chunk.
const BUDGET: usize = 1 << 20;

pub(crate) struct Reading<'a> {
    pub draft: Draft<'a>,
    pub tree: Option<swc::Tree>,
    pub diagnostics: Vec<Diagnostic<TextRange>>,
    pub broken: Vec<TextRange>,
}

/// An edit of the draft, and what to tell the author if it is the one.
struct Repair {
    blanks: Vec<TextRange>,
    at: u32,
    insertion: String,
    /// The text around the edit that cannot be trusted.
    doubtful: TextRange,
    /// `None` leaves it to swc to say what is wrong.
    complaint: Option<Diagnostic<TextRange>>,
}

impl Repair {
    fn applied_to<'a>(&self, draft: &Draft<'a>) -> Draft<'a> {
        let mut draft = draft.clone();
        self.blanks.iter().for_each(|&range| draft.blank(range));
        if !self.insertion.is_empty() {
            draft.insert(self.at, &self.insertion);
        }
        draft
    }
}

struct Trial<'a> {
    repair: Repair,
    draft: Draft<'a>,
    outcome: Result<swc::Tree, Error>,
}

impl<'a> Trial<'a> {
    fn run(repair: Repair, draft: &Draft<'a>) -> Self {
        let draft = repair.applied_to(draft);
        Self { outcome: swc::parse(draft.text()), repair, draft }
    }

    /// Whether it parses, with no body fallen out of its function.
    fn keeps_shape(&self, layout: &Layout<'_>) -> bool {
        self.outcome.as_ref().is_ok_and(|tree| !spills(tree, self.draft.text(), layout.base_indent()))
    }

    /// The author's offset up to which the text makes sense.
    fn reach(&self) -> u32 {
        self.outcome
            .as_ref()
            .map_or_else(|error| self.draft.original(swc::position(error, self.draft.text())), |_| u32::MAX)
    }
}

/// Gives `reading` a tree if it can, and a diagnostic for each mistake in `original`, of which `error` is the first.
pub(crate) fn repair(reading: &mut Reading<'_>, original: &str, mut error: Error) {
    let mut budget = BUDGET;
    // The end of the last line that has a diagnostic. What else is wrong there is most likely the same mistake.
    let mut reported_to = None;
    for round in 0..=MAX_ROUNDS {
        let draft = &reading.draft;
        let layout = Layout::new(draft.text());
        let position = swc::position(&error, draft.text());
        let found = (round < MAX_ROUNDS).then(|| best_trial(draft, &layout, position, &mut budget)).flatten();
        let trial = found.or_else(|| {
            let mut trials = repairs::truncations(&layout, position).into_iter().map(|it| Trial::run(it, draft));
            trials.find(|trial| trial.outcome.is_ok())
        });
        let complaint = trial.as_ref().and_then(|trial| trial.repair.complaint.clone());
        let complaint = complaint.filter(|_| swc::is_structural(&error));
        let complaint = complaint.unwrap_or_else(|| swc::describe(&error, draft.text()));
        let complaint = complaint.map(|range| draft.original_range(range));
        let line_end = line_end(original, complaint.at.start);
        if reported_to != Some(line_end) {
            reading.diagnostics.push(complaint);
        }
        reported_to = Some(line_end);
        let Some(trial) = trial else { break };
        let doubtful = trial.repair.doubtful;
        let statement = TextRange::new(layout.statement_start(doubtful.start), doubtful.end);
        reading.broken.extend([doubtful, statement].map(|range| draft.original_range(range)));
        reading.draft = trial.draft;
        match trial.outcome {
            Ok(tree) => return reading.tree = Some(tree),
            Err(next) => error = next,
        }
    }
    reading.draft.blank(TextRange::new(0, reading.draft.text().len() as u32));
}

/// The best repair of the error at `position`, if any gets past it.
fn best_trial<'a>(draft: &Draft<'a>, layout: &Layout<'_>, position: u32, budget: &mut usize) -> Option<Trial<'a>> {
    if let Some(repair) = repairs::bad_token(layout, position) {
        return Some(Trial::run(repair, draft));
    }
    // A wrong brace shows only at the end. Any other wrong repair shows within a line or two.
    let far_enough = layout.are_braces_balanced().then(|| draft.original(layout.lines_after(position, 3)));
    let mut best: Option<Trial<'a>> = None;
    let mut best_reach = draft.original(position);
    for repair in repairs::candidates(layout, position) {
        let Some(left) = budget.checked_sub(draft.text().len()) else { break };
        *budget = left;
        // Nothing is taken away to improve on a tree that is merely flawed.
        if !repair.blanks.is_empty() && best.as_ref().is_some_and(|best| best.keeps_shape(layout)) {
            break;
        }
        let trial = Trial::run(repair, draft);
        let reach = trial.reach();
        let is_convincing = match &trial.outcome {
            Ok(tree) => tree.errors.is_empty() && trial.keeps_shape(layout),
            Err(_) => far_enough.is_some_and(|far| reach > far),
        };
        if is_convincing {
            return Some(trial);
        }
        let is_shapelier = trial.keeps_shape(layout) && !best.as_ref().is_some_and(|best| best.keeps_shape(layout));
        if reach > best_reach || is_shapelier {
            (best, best_reach) = (Some(trial), reach);
        }
    }
    best
}

/// Whether a block or an indented statement has ended up at the top level.
fn spills(tree: &swc::Tree, text: &str, base_indent: u32) -> bool {
    tree.statements.iter().skip(1).any(|statement| {
        if statement.as_stmt().is_some_and(|it| it.is_block()) {
            return true;
        }
        let before = &text[..swc::range(statement.span()).start as usize];
        let code = before.trim_end_matches([' ', '\t']);
        code.ends_with(['\n', '\r']) && before.len() - code.len() > base_indent as usize
    })
}

fn line_end(text: &str, offset: u32) -> usize {
    let rest = &text.as_bytes()[offset as usize..];
    offset as usize + rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(rest.len())
}
