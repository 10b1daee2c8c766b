//! The host function that tells whether a GPU should take a call.

use typeshade_ir::build::Operand;
use typeshade_ir::plan::{Preflight, ValueName};
use typeshade_ir::{Node, Root};

use super::host::HostCode;
use super::source::Source;
use crate::plan::unit::Unit;

pub fn of<'a>(source: &'a Source<'a>, unit: &mut Unit) -> Option<Preflight> {
    let schedule = &source.facts.schedule;
    let tests = schedule.preflight.as_ref()?;
    let mut host = HostCode::new(source, "preflight");
    // The code declares every other variable by itself.
    let mut touches = source.touches(tests.body.iter().map(Node::Stmt));
    touches.used.retain(|&variable| source.function.params.iter().any(|param| Root::Local(param.local) == variable));
    host.admit(&touches);
    host.code.extend(tests.body.iter().cloned());
    let outputs = [
        ("failed", schedule.read(tests.failed)),
        ("is_slow", schedule.read(tests.is_slow).choose(1, 0)),
        ("scratch_bytes", schedule.read(tests.scratch_bytes)),
    ];
    let [failed, is_slow, scratch_bytes] = outputs.map(|(name, value)| {
        let key = ValueName::from(format!("preflight.{name}"));
        host.output(key.clone(), name, value);
        key
    });
    let call = host.finish(unit, |_| false)?;
    Some(Preflight { call, failed, reasons: tests.reasons.clone(), is_slow, scratch_bytes })
}
