//! Times generated kernels on arrays that are already on the GPU, and checks their answers. Where `python3` has PyTorch
//! and CuPy, it times the same jobs there.
//!
//! `cargo bench -p typeshade --bench gpu [-- LENGTH SIDE]`

mod arrays;
mod device;
mod matrices;

use std::collections::BTreeMap;
use std::error::Error;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use self::device::Bench;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// For each routine, the microseconds of a CUDA kernel with a thread for each cell, and of PyTorch.
type Peers = BTreeMap<String, [Option<f64>; 2]>;

const DEFAULT_LENGTH: u32 = 64_000_000;
const DEFAULT_SIDE: u32 = 2048;

fn main() -> Outcome<()> {
    let mut numbers = std::env::args().skip(1).filter(|it| it != "--bench").map(|it| it.parse::<u32>());
    let (length, side) = (numbers.next().unwrap_or(Ok(DEFAULT_LENGTH))?, numbers.next().unwrap_or(Ok(DEFAULT_SIDE))?);
    if length == 0 || !length.is_multiple_of(4) || side < 3 {
        return Err("the length must be a positive multiple of 4, and the side at least 3".into());
    }
    let (peers, _python) = peers(side).inspect_err(|error| println!("SKIPPED the peers: {error}")).ok().unzip();
    let (peers, bench) = (peers.unwrap_or_default(), Bench::open()?);
    println!("{}, the median of {} runs", bench.gpu.name(), device::TIMED_RUNS);
    matrices::report(&bench, side, &peers)?;
    arrays::report(&bench, length)?;
    arrays::report_time_loop(&bench)?;
    println!("\nEvery answer is right.");
    Ok(())
}

/// The process lives until its input is closed. Its CUDA context keeps the GPU at the clock that the peers had, whereas
/// short Vulkan jobs alone let it fall to a fraction.
fn peers(side: u32) -> Outcome<(Peers, Child)> {
    let mut python = Command::new("python3");
    python.args(["-c", include_str!("peers.py"), &side.to_string()]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = python.spawn()?;
    let line = child.stdout.take().and_then(|output| BufReader::new(output).lines().next());
    Ok((serde_json::from_str(&line.ok_or("`python3` needs PyTorch, CuPy and an NVIDIA GPU")??)?, child))
}
