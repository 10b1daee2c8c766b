//! Checks a shader that is held in memory, edits it, and builds it.

use std::error::Error;
use std::sync::Arc;

use typeshade_compiler::{BuildOptions, CheckOptions, Encoding, MemoryFiles, Project, Tier};

const SHADER: &str = r#""use typeshade";
import { GAIN } from "./settings.shade.ts";

export function amplify(input: array<f32>, output: array<f32>) {
  for (let i: u32 = 0; i < input.length; i++) {
    output[0] = input[i] * GAIN;
  }
}
"#;

fn main() -> Result<(), Box<dyn Error>> {
    let settings = r#""use typeshade"; export const GAIN: f32 = 2.;"#;
    let files = MemoryFiles::new([("amplify.shade.ts", SHADER), ("settings.shade.ts", settings)]);
    let mut project = Project::new(Arc::new(files));
    let root = project.load("amplify.shade.ts")?;

    for finding in project.check(&[root], &CheckOptions::default()).findings {
        let start = project.lines(finding.at.file).position(finding.at.range.start, Encoding::Utf16);
        println!("line {}: {}: {}", start.line + 1, finding.rule.name(), finding.message);
    }

    project.set_text("amplify.shade.ts", SHADER.replace("output[0]", "output[i]"));
    for function in project.tiers(root) {
        println!("`{}` now runs on WebGPU: {}", function.name, function.runs(Tier::WebGpu));
    }

    for output in project.build(root, &BuildOptions::default())? {
        println!("// {}\n{}", output.path.display(), String::from_utf8_lossy(output.contents.as_bytes()));
    }
    Ok(())
}
