"""Shapes of input on which the time could grow faster than the size. Each is timed at two sizes."""

import os
import statistics
import subprocess
from collections.abc import Callable
from pathlib import Path

RUNS = 5
FACTOR = 4

CHECK = ["check", "--deny-warnings"]
BUILD = ["build", ".", "--target", "js", "--out-dir", "out"]
LOOP = "for (let i: u32 = 0; i < xs.length; i++)"


def chain(first: str, later: str) -> Callable[[int], list[str]]:
    """In `later`, `$N` is the number of the file, and `$M` that of the one before."""
    return lambda size: [first] + [later.replace("$N", str(n)).replace("$M", str(n - 1)) for n in range(1, size)]


def repeated(part: str, around: str = "$PARTS") -> Callable[[int], list[str]]:
    return lambda size: [around.replace("$PARTS", "\n".join(part.replace("$N", str(n)) for n in range(size)))]


def reductions(size: int) -> list[str]:
    declarations = " ".join(f"let sum{n}: f32 = 0.;" for n in range(size))
    loops = "\n".join(f"{LOOP} sum{n} += xs[i] * {n}.;" for n in range(size))
    total = " + ".join(f"sum{n}" for n in range(size))
    return [f"export function f(xs: array<f32>): f32 {{ {declarations}\n{loops}\nreturn {total}; }}"]


SHAPES = [
    (
        "Files that each `export *` from the one before",
        CHECK,
        500,
        chain(
            "export function f0(): f32 { return 0.; }",
            'export * from "./$M.shade.ts"; export function f$N(): f32 { return $N.; }',
        ),
    ),
    (
        "Files that each call a function of the one before",
        CHECK,
        200,
        chain(
            "export function f0(): f32 { return 0.; }",
            'import { f$M } from "./$M.shade.ts"; export function f$N(): f32 { return f$M() + 1.; }',
        ),
    ),
    (
        "Files that each add to a constant of the one before",
        CHECK,
        500,
        chain(
            "export const C0: u32 = 0;",
            'import { C$M } from "./$M.shade.ts"; export const C$N = C$M + 1;'
            " export function f$N(x: u32): u32 { return x / C$N; }",
        ),
    ),
    (
        "Interfaces, each with an untyped literal",
        CHECK,
        1000,
        repeated("interface S$N { x: f32; y$N: f32 } export function f$N(x: f32) { return { x, y$N: 1. }; }"),
    ),
    (
        "Maps in one kernel function",
        BUILD,
        100,
        repeated(f"{LOOP} xs[i] += $N.;", "export function f(xs: array<f32>) { $PARTS }"),
    ),
    (
        "Reductions in one kernel function",
        BUILD,
        50,
        reductions,
    ),
]


def write(folder: Path, texts: list[str]) -> Path:
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"{number}.shade.ts").write_text(f'"use typeshade";\n{text}\n')
    return folder


def cpu_milliseconds(command: list[str], folder: Path) -> float:
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{command} finds fault with {folder}"
    return (usage.ru_utime + usage.ru_stime) * 1000


def print_table(binary: str, scratch: Path) -> None:
    print(f"\n| Shape | Command | Size | CPU time | At {FACTOR} times the size | Ratio |\n|{' --- |' * 6}")
    for number, (label, arguments, size, texts) in enumerate(SHAPES):
        folders = [write(scratch / f"growth-{number}-{n}", texts(n)) for n in (size, FACTOR * size)]
        command = [binary, *arguments]
        small, large = (statistics.median(cpu_milliseconds(command, it) for _ in range(RUNS)) for it in folders)
        cells = f"{size:,} | {small:,.0f} ms | {large:,.0f} ms | {large / small:.1f}"
        print(f"| {label} | `{arguments[0]}` | {cells} |", flush=True)
