//! The plan of a kernel function, from its schedule: what the host runs, what the device, and how values get from one
//! to the other.
//!
//! | Part | Job |
//! | --- | --- |
//! | `checks`, `preflight` | What a call tests before anything runs |
//! | `steps` | Follows the schedule, with its branches and repeats |
//! | `statements`, `host` | The code outside the loops |
//! | `kept` | The pass that leaves the result on the device |
//! | `state` | Where each variable has its value |
//! | `iteration`, `binder` | What the passes of every loop share |
//! | `map`, `gather`, `preload`, `reduce`, `scan`, `staged` | The passes of each kind of loop |
//! | `tuned` | The passes that replace that of a map where its sizes suit them |

mod binder;
mod checks;
mod gather;
mod host;
mod iteration;
mod kept;
mod map;
mod preflight;
mod preload;
mod reduce;
mod scan;
mod source;
mod staged;
mod state;
mod statements;
mod steps;
mod tuned;

use rustc_hash::FxHashMap;
use typeshade_analysis::schedule::Parallel;
use typeshade_ir::plan::{Checks, Preflight, Step, ValueName};
use typeshade_ir::{Access, Expr, LocalId, OrderedMap, Root};

use self::checks::Checked;
pub use self::checks::checks;
use self::host::HostCode;
pub use self::source::Source;
use self::state::{State, Total};
use super::draft::Draft;
use super::unit::Unit;

pub struct Planned {
    pub checks: Option<Checks>,
    pub preflight: Option<Preflight>,
    /// The GPU form, or why there is none.
    pub draft: Result<Draft, String>,
}

/// `source` is the scheduled one. The passes go to `unit`, and the host functions to `host`.
pub fn plan<'a>(source: &'a Source<'a>, unit: &mut Unit, host: &mut Unit) -> Planned {
    unit.owner = source.function.name.clone();
    let written = &Source::written(source.analysis, source.id);
    let Checked { checks, inside } = checks(written, host);
    if let Some(obstacle) = source.facts.obstacle() {
        return Planned { checks, preflight: None, draft: Err(obstacle.reason.clone()) };
    }
    unit.guards.protect(&mut unit.module, source.analysis, source.id);
    unit.guards.note(written.function, &|element| inside.contains(element));
    let preflight = preflight::of(source, host);
    let planner = Planner {
        source,
        unit,
        host_unit: host,
        host: HostCode::new(source, "host"),
        draft: Draft::default(),
        state: State::default(),
        on_device: OrderedMap::default(),
        totals: Vec::new(),
        arguments: OrderedMap::default(),
        scratch_arrays: FxHashMap::default(),
        repeats: 0,
    };
    Planned { checks, preflight, draft: Ok(planner.plan()) }
}

struct Planner<'a> {
    source: &'a Source<'a>,
    unit: &'a mut Unit,
    host_unit: &'a mut Unit,
    /// The host code that no step has needed yet.
    host: HostCode<'a>,
    draft: Draft,
    state: State,
    /// The variables, and the pushed arrays, whose value or length is in a field of the state.
    on_device: OrderedMap<Root, u32>,
    /// What is still to be combined into a variable, in order.
    totals: Vec<Total>,
    /// The binding of each array and texture, for each way in which a pass uses it.
    arguments: OrderedMap<(LocalId, Access, bool), Expr>,
    /// The resource of each array that the schedule adds.
    scratch_arrays: FxHashMap<LocalId, usize>,
    /// How many repeats stand around the step at hand.
    repeats: u32,
}

impl Planner<'_> {
    fn plan(mut self) -> Draft {
        self.start_state();
        let rest = self.steps(&self.source.facts.schedule.steps, 0);
        self.return_result(rest);
        self.finish_state();
        self.draft
    }

    /// Ends the host code so far with a call of it. It gives back the variables that are used from `position` on.
    fn call_host(&mut self, position: usize) {
        let code = std::mem::replace(&mut self.host, HostCode::new(self.source, "host"));
        self.host.carried = code.carried_after();
        let source = self.source;
        let call = code.finish(self.host_unit, |variable| source.is_used_from(position, variable));
        self.draft.steps.extend(call.map(Step::Host));
    }
}

/// A parallel step.
#[derive(Clone, Copy)]
struct Looped<'a> {
    /// Its number among those of the function.
    index: usize,
    position: usize,
    step: &'a Parallel,
}

impl Looped<'_> {
    /// The name of one of its values in the table.
    fn value(self, name: &str) -> ValueName {
        loop_value(self.index, name)
    }
}

pub fn loop_value(index: usize, name: &str) -> ValueName {
    format!("loop{}.{name}", index + 1).into()
}
