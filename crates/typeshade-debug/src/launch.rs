//! The arguments of `launch`, and the run that they start.

use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};
use typeshade_exec::run::{Frame, Request, RunError, Stepper, sample_arguments};

use crate::client::Message;
use crate::program::Program;

/// For what runs before the function does, and so before anyone can stop it: a default value, or a vertex entry.
const PREPARING_STEPS: u64 = 10_000_000;

/// The width and the height of the picture, unless the pixel lies beyond them.
const DEFAULT_EXTENT: u32 = 512;

pub struct Launch {
    pub program: PathBuf,
    pub stop_on_entry: bool,
    export: String,
    args: Option<Map<String, Json>>,
    workgroups: Option<[u32; 3]>,
    constants: Map<String, Json>,
    pixel: Option<[u32; 2]>,
    size: Option<[u32; 2]>,
}

impl Launch {
    pub fn read(request: &Message) -> Result<Self, String> {
        fn field<T: DeserializeOwned>(given: &Json, name: &str, expected: &str) -> Result<Option<T>, String> {
            serde_json::from_value(given[name].clone()).map_err(|_| format!("`{name}` must be {expected}"))
        }
        let (given, counts) = (&request.arguments, "one to three whole numbers");
        let workgroups = match given["workgroups"].is_number() {
            true => field(given, "workgroups", counts)?.map(|count| vec![count]),
            false => field::<Vec<u32>>(given, "workgroups", counts)?,
        };
        if workgroups.as_ref().is_some_and(|it| !(1..=3).contains(&it.len())) {
            return Err(format!("`workgroups` must be {counts}"));
        }
        Ok(Self {
            program: field(given, "program", "a path")?.ok_or("`program` must be the path of a shader")?,
            export: field(given, "export", "a name")?.ok_or("`export` must name the function or the entry to debug")?,
            stop_on_entry: field(given, "stopOnEntry", "true or false")?.unwrap_or_default(),
            args: field(given, "args", "an object of values by name")?,
            workgroups: workgroups.map(|counts| [0, 1, 2].map(|axis| counts.get(axis).copied().unwrap_or(1))),
            constants: field(given, "constants", "an object of overrides by name")?.unwrap_or_default(),
            pixel: field(given, "pixel", "two whole numbers, [x, y]")?,
            size: field(given, "size", "two whole numbers, [width, height]")?,
        })
    }

    pub fn start<'a>(&self, program: &'a Program) -> Result<Stepper<'a>, String> {
        self.stepper(program).map_err(|error| error.message)
    }

    fn stepper<'a>(&self, program: &'a Program) -> Result<Stepper<'a>, RunError> {
        let (analysis, module) = (&*program.analysis, &program.written.module);
        let mut request = Request {
            export: self.export.clone(),
            args: self.args.clone().unwrap_or_default(),
            workgroups: self.workgroups,
            constants: self.constants.clone().into_iter().collect(),
            step_limit: Some(PREPARING_STEPS),
            ..Request::default()
        };
        if self.pixel.is_some() || Stepper::is_fragment(analysis, &self.export)? {
            let around = |pixel: [u32; 2]| pixel.map(|at| DEFAULT_EXTENT.max(at.saturating_add(1)));
            let size = self.size.unwrap_or(around(self.pixel.unwrap_or_default()));
            let pixel = self.pixel.unwrap_or(size.map(|extent| extent / 2));
            return Stepper::of_pixel(&Frame::new(analysis, &request, size)?, module, program.mode(), pixel);
        }
        if self.args.is_none() {
            request.args = sample_arguments(analysis, &self.export)?;
        }
        Stepper::of_call(analysis, module, program.mode(), &request)
    }
}
