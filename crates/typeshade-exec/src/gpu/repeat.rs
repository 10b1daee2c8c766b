//! Times a call on arrays that stay on the device.

use std::time::Instant;

use typeshade_ir::layout::Layout;
use typeshade_ir::plan::{Parameter, ParameterKind};

use super::{Argument, Gpu, Launch, Resident, bytes};
use crate::error::RunError;
use crate::run::Times;
use crate::table::Table;

impl Gpu {
    /// Each run starts from the given arguments, so all do the same work.
    pub fn time(
        &self,
        table: &mut Table,
        arguments: &[Argument],
        launch: &Launch,
        runs: u32,
    ) -> Result<Vec<Times>, RunError> {
        let (mut resident, mut originals) = (Vec::new(), Vec::new());
        for (parameter, argument) in table.plan.parameters.iter().zip(arguments) {
            let Some(array) = self.move_to_device(parameter, argument)? else {
                resident.push(argument.clone());
                continue;
            };
            if parameter.read && parameter.written {
                originals.extend(self.move_to_device(parameter, argument)?.map(|original| (original, array.clone())));
            }
            resident.push(Argument::Resident(array));
        }
        let mut run = || {
            originals.iter().for_each(|(original, array)| self.copy(&original.buffer, &array.buffer));
            self.wait()?;
            let start = Instant::now();
            let gpu = self.run(table, &resident, launch)?.gpu_time;
            Ok(Times { total: start.elapsed(), gpu })
        };
        // The first run compiles the pipelines.
        run()?;
        (0..runs).map(|_| run()).collect()
    }

    fn move_to_device(&self, parameter: &Parameter, argument: &Argument) -> Result<Option<Resident>, RunError> {
        match (&parameter.kind, argument) {
            (
                ParameterKind::Array { layout, .. }
                | ParameterKind::Binding { layout: layout @ Layout::Array { length: None, .. }, .. },
                Argument::Value(value),
            ) if value.length() > 0 => {
                let mut contents = Vec::new();
                bytes::write(&mut contents, 0, value, layout);
                self.upload(&contents, value.length() as u32).map(Some)
            }
            _ => Ok(None),
        }
    }
}
