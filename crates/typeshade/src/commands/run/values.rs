//! Prints the result and the written arguments of a run as text.

use std::io::{self, IsTerminal, Write};

use serde::Serialize;
use serde_json::Value as Json;
use typeshade_diagnostics::count;
use typeshade_exec::run::{Outcome, Written};

use super::write_line;
use crate::console::{self, Failure};

/// A terminal gets this many elements from each end of a longer array. A pipe gets them all.
const SHOWN_AT_EACH_END: usize = 10;

pub fn print(outcome: &Outcome<Written>) -> Result<(), Failure> {
    if let Some(result) = &outcome.result {
        print_value(None, result, result.as_array().map(|elements| elements.iter().cloned()))?;
    }
    outcome.written.iter().try_for_each(|(name, data)| print_value(Some(name), data, data.elements()))
}

fn print_value(
    name: Option<&str>,
    value: &impl Serialize,
    elements: Option<impl Iterator<Item = Json>>,
) -> Result<(), Failure> {
    let survey = elements.map(Survey::of).unwrap_or_default();
    console::write_with(|output| {
        name.map_or(Ok(()), |name| write!(output, "{name} = "))?;
        match survey.shortened().filter(|_| io::stdout().is_terminal()) {
            Some(line) => writeln!(output, "{line}"),
            None => write_line(output, value),
        }
    })?;
    if let Some(first) = survey.first_nan {
        let name = name.map_or("the result".to_owned(), |name| format!("`{name}`"));
        let nans = count(survey.nans, "NaN");
        console::note(format!("{name} has {nans}, from index {first}; `--checked` finds where one is made"));
    }
    Ok(())
}

/// What one pass over an array keeps.
#[derive(Default)]
struct Survey {
    length: usize,
    /// The elements at its two ends.
    ends: Vec<Json>,
    nans: usize,
    first_nan: Option<usize>,
}

impl Survey {
    fn of(elements: impl Iterator<Item = Json>) -> Self {
        let mut survey = Self::default();
        for (index, element) in elements.enumerate() {
            let nans = nans_in(&element);
            survey.first_nan = survey.first_nan.or((nans > 0).then_some(index));
            (survey.length, survey.nans) = (index + 1, survey.nans + nans);
            if survey.ends.len() == 2 * SHOWN_AT_EACH_END {
                survey.ends.remove(SHOWN_AT_EACH_END);
            }
            survey.ends.push(element);
        }
        survey
    }

    /// `None` for an array that is short enough.
    fn shortened(&self) -> Option<String> {
        let hidden = Some(self.length - self.ends.len()).filter(|&hidden| hidden > SHOWN_AT_EACH_END)?;
        let listed = |elements: &[Json]| Vec::from_iter(elements.iter().map(Json::to_string)).join(",");
        let (first, last) = self.ends.split_at(SHOWN_AT_EACH_END);
        Some(format!("[{}, … {hidden} more … ,{}]", listed(first), listed(last)))
    }
}

fn nans_in(value: &Json) -> usize {
    match value {
        Json::Array(elements) => elements.iter().map(nans_in).sum(),
        Json::Object(fields) => fields.values().map(nans_in).sum(),
        _ => usize::from(value == "NaN"),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Survey;

    #[test]
    fn a_long_array_keeps_its_ends_and_counts_its_nans() {
        let survey = Survey::of((0..100).map(|it| if it % 40 == 30 { json!(["NaN", "NaN"]) } else { json!(it) }));
        let line = "[0,1,2,3,4,5,6,7,8,9, … 80 more … ,90,91,92,93,94,95,96,97,98,99]";
        assert_eq!((survey.shortened().as_deref(), survey.nans, survey.first_nan), (Some(line), 4, Some(30)));
        assert_eq!(Survey::of((0..30).map(|it| json!(it))).shortened(), None);
    }
}
