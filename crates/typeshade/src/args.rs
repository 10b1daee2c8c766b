//! The commands and their flags.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};
use clap_complete::Shell;
use serde_json::Value as Json;
use typeshade_compiler::{Fp64Flavor, GpuTier, Target, Tier};

/// Checks, compiles and runs TypeShade: TypeScript files that start with "use typeshade".
#[derive(Parser)]
#[command(name = "typeshade", version)]
#[command(after_help = "Exit codes: 0 done; 1 the program has errors, or a gate failed; 2 the command could not run.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// When to use colour
    #[arg(long, global = true, value_enum, default_value_t, value_name = "WHEN")]
    pub color: Color,
}

#[derive(Subcommand)]
pub enum Command {
    /// Set up an application, new or existing
    Init(Init),
    /// Report errors, and loops that cannot run on a GPU
    Check(Check),
    /// Compile shaders to WGSL or another target
    Build(Build),
    /// Run one exported function or compute entry
    Run(Run),
    /// Draw a fragment entry to a PNG file
    Render(Render),
    /// Show where each exported function and entry can run
    Tiers(Tiers),
    /// Write the host views, which give tsc the types of a shader's exports
    Sync(SyncViews),
    /// Format shaders
    Fmt(Fmt),
    /// Serve an editor by the Language Server Protocol
    Lsp {
        /// Use standard input and output, as it always does
        #[arg(long)]
        stdio: bool,
    },
    /// Serve a debugger by the Debug Adapter Protocol
    Dap,
    #[command(name = typeshade_lsp::RUN_JOB_COMMAND, hide = true)]
    RunJob,
    /// Print the page of a rule, or list the rules
    Explain {
        /// A rule's name, such as write-own-element, or a code, such as TS8070
        #[arg(value_name = "CODE|RULE")]
        rule: Option<String>,
    },
    /// Print completions for a shell
    Completions { shell: Shell },
    /// Print the JSON schema of typeshade.toml
    Schema,
}

#[derive(Args)]
pub struct Init {
    /// The application's folder
    #[arg(default_value = ".", value_hint = ValueHint::DirPath)]
    pub folder: PathBuf,
    /// Under npx and its like: do not install the packages that are added
    #[arg(long)]
    pub no_install: bool,
}

#[derive(Args)]
pub struct Check {
    /// Files, or folders to search for *.shade.ts; - is standard input [default: .]
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Exit with 1 when there is a warning
    #[arg(long)]
    pub deny_warnings: bool,
    /// Make it an error when a kernel function or entry cannot run on this tier
    #[arg(long, value_name = "TIER", value_parser = one_of([("webgpu", GpuTier::WebGpu), ("webgl2", GpuTier::WebGl2)]))]
    pub require_tier: Option<GpuTier>,
    #[command(flatten)]
    pub verdicts: Verdicts,
    /// Apply the fixes that change no result
    #[arg(long)]
    pub fix: bool,
    /// Check again whenever a file changes
    #[arg(long, short, conflicts_with_all = ["stdin_filename", "fix"])]
    pub watch: bool,
    /// Check standard input, as if it were saved at this path
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath)]
    pub stdin_filename: Option<PathBuf>,
    /// Accepted, so that a script written for tshc runs unchanged
    #[arg(long, hide = true)]
    pub deprecations: bool,
}

#[derive(Args)]
pub struct Build {
    /// Files, or folders to search for *.shade.ts
    #[arg(value_name = "PATH", required = true, value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    /// What to generate
    #[arg(long, short, default_value = "wgsl", value_parser = one_of(Target::ALL.map(|it| (it.name(), it))))]
    pub target: Target,
    /// Where to write the outputs. Without it, the output of one file goes to standard output
    #[arg(long, short, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub out_dir: Option<PathBuf>,
    /// With `--target js`: `console` calls also print from WebGPU
    #[arg(long)]
    pub console: bool,
    /// With `--target js`: where the source map goes [default: file with --out-dir, and otherwise none]
    #[arg(long, value_enum, value_name = "WHERE")]
    pub source_map: Option<SourceMapPlace>,
    #[command(flatten)]
    pub emulation: Emulation,
    #[command(flatten)]
    pub verdicts: Verdicts,
}

#[derive(Args)]
pub struct Run {
    #[arg(value_hint = ValueHint::FilePath)]
    pub file: PathBuf,
    /// The exported function or entry
    pub export: String,
    /// An object of parameters, or for an entry bindings, by name; @FILE reads it from a file, and @- from standard input
    #[arg(long, value_name = "JSON|@FILE")]
    pub args: Option<String>,
    /// Run there or fail. By default, on the first tier that can
    #[arg(long, value_parser = one_of([Tier::Cpu, Tier::WebGpu].map(|it| (it.name(), it))))]
    pub tier: Option<Tier>,
    /// Run on the CPU, and report accesses outside an array, new NaNs and infinities, and races
    #[arg(long, conflicts_with_all = ["compare", "repeat"])]
    pub checked: bool,
    /// Run on both tiers, and report the first difference
    #[arg(long, conflicts_with = "tier")]
    pub compare: bool,
    /// How far compared floats may differ: relative, and absolute below 1 [default: 0]
    #[arg(long, value_name = "NUMBER", requires = "compare")]
    pub tolerance: Option<f64>,
    /// Time this many runs, on arrays that stay on the device. Each starts from the given arguments
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub repeat: u32,
    /// How many workgroups of an entry to run [default: 1]
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = workgroups)]
    pub workgroups: Option<[u32; 3]>,
    /// Set an override
    #[arg(long = "constant", value_name = "NAME=VALUE", value_parser = constant)]
    pub constants: Vec<(String, Json)>,
    /// How to print the outcome
    #[arg(long, value_enum, default_value_t)]
    pub format: DataFormat,
    #[command(flatten)]
    pub emulation: Emulation,
    #[command(flatten)]
    pub verdicts: Verdicts,
}

#[derive(Args)]
pub struct Render {
    #[arg(value_hint = ValueHint::FilePath)]
    pub file: PathBuf,
    /// The fragment entry
    pub entry: String,
    /// The width and the height, in pixels
    #[arg(long, value_name = "WxH", default_value = "512x512", value_parser = size)]
    pub size: [u32; 2],
    /// Where to write the picture
    #[arg(long, short, value_name = "FILE.png", value_hint = ValueHint::FilePath)]
    pub out: PathBuf,
    /// An object of bindings by name, as for run. What it leaves out gets sample values
    #[arg(long, value_name = "JSON|@FILE")]
    pub args: Option<String>,
    /// Draw there or fail. By default, on the first tier that can
    #[arg(long, value_parser = one_of([Tier::Cpu, Tier::WebGpu].map(|it| (it.name(), it))))]
    pub tier: Option<Tier>,
    /// Set an override
    #[arg(long = "constant", value_name = "NAME=VALUE", value_parser = constant)]
    pub constants: Vec<(String, Json)>,
    #[command(flatten)]
    pub emulation: Emulation,
    #[command(flatten)]
    pub verdicts: Verdicts,
}

#[derive(Args)]
pub struct Tiers {
    /// Files, or folders to search for *.shade.ts [default: .]
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    /// How to print the table
    #[arg(long, value_enum, default_value_t)]
    pub format: DataFormat,
    #[command(flatten)]
    pub verdicts: Verdicts,
}

#[derive(Args)]
pub struct SyncViews {
    /// Files, or folders to search for *.shade.ts; - is standard input [default: .]
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    /// Write nothing: list the views that are missing or stale, and exit with 1 if there are any
    #[arg(long)]
    pub check: bool,
    /// Succeed also when there is no shader
    #[arg(long)]
    pub if_any: bool,
    /// Print the view of standard input, as if it were saved at this path
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath)]
    pub stdin_filename: Option<PathBuf>,
    /// How to print that view. JSON adds where each name is declared
    #[arg(long, value_enum, default_value_t, requires = "stdin_filename")]
    pub format: DataFormat,
}

#[derive(Args)]
pub struct Fmt {
    /// Files, or folders to search for *.shade.ts; - is standard input [default: .]
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    /// Write nothing: list the files that would change, and exit with 1 if there are any
    #[arg(long)]
    pub check: bool,
    /// Format standard input to standard output, as if it were saved at this path
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath)]
    pub stdin_filename: Option<PathBuf>,
}

#[derive(Args, Clone, Copy, Default)]
pub struct Verdicts {
    /// Accept only the loops and spellings that the reference compiler accepts
    #[arg(long)]
    pub portable: bool,
}

#[derive(Args)]
pub struct Emulation {
    /// How a GPU emulates f64
    #[arg(long, value_name = "FLAVOR", default_value = "float")]
    #[arg(value_parser = one_of([("float", Fp64Flavor::Float), ("integer", Fp64Flavor::Integer)]))]
    pub fp64_flavor: Fp64Flavor,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// The source, with labels
    #[default]
    Text,
    /// One line for each finding
    Short,
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0
    Sarif,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum DataFormat {
    #[default]
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum SourceMapPlace {
    /// Beside the module
    File,
    /// In the module's last line
    Inline,
    None,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Color {
    #[default]
    Auto,
    Always,
    Never,
}

impl Color {
    pub fn apply(self) {
        match self {
            Self::Auto => anstream::ColorChoice::Auto,
            Self::Always => anstream::ColorChoice::Always,
            Self::Never => anstream::ColorChoice::Never,
        }
        .write_global();
    }
}

/// Parses a type of another crate by a table of names, which help and completions then list.
fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    table: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(table.map(|(name, _)| name))
        .try_map(move |given| table.iter().find(|(name, _)| *name == given).map(|it| it.1).ok_or("unknown value"))
}

fn workgroups(text: &str) -> Result<[u32; 3], &'static str> {
    let usage = "expected one to three whole numbers, such as `4,2`";
    let mut counts = [1; 3];
    for (axis, count) in text.split(',').enumerate() {
        *counts.get_mut(axis).ok_or(usage)? = count.trim().parse().map_err(|_| usage)?;
    }
    Ok(counts)
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let size =
        text.split_once(['x', 'X']).and_then(|(width, height)| Some([width.parse().ok()?, height.parse().ok()?]));
    size.ok_or("expected a width and a height, such as `640x480`")
}

fn constant(text: &str) -> Result<(String, Json), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected a name and a value, such as `GAIN=2`")?;
    // JSON has no `2.` and no `.5`, which shaders are full of.
    let as_written = || value.trim().parse::<f64>().ok().filter(|it| it.is_finite()).map(Json::from);
    let value =
        serde_json::from_str(value).ok().or_else(as_written).ok_or("the value must be a number, `true` or `false`")?;
    Ok((name.trim().to_owned(), value))
}
