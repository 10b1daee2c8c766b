"""Writes projects that typeshade and TypeScript both accept, so that both check the same text."""

import json
import random
from collections.abc import Callable
from pathlib import Path

SECTION = Path(__file__).with_name("section.txt").read_text()

# What TypeScript needs in place of the dialect's built-ins.
DECLARATIONS = """
type f32 = number;
type u32 = number;
type array<T> = T[];
type vec3 = Record<"x" | "y" | "z", f32>;
declare const vec3: (x: f32, y: f32, z: f32) => vec3;
declare const f32: (x: number) => f32, u32: (x: number) => u32, cos: (x: f32) => f32;
declare const min: (a: f32, b: f32) => f32, max: typeof min;
declare const length: (v: vec3) => f32, normalize: (v: vec3) => vec3;
declare const dot: (a: vec3, b: vec3) => f32, cross: (a: vec3, b: vec3) => vec3;
"""

# The least work for TypeScript: no DOM, no library checks and no output.
COMPILER_OPTIONS = {
    "lib": ["es2015"],
    "types": [],
    "skipLibCheck": True,
    "noEmit": True,
    "strict": True,
    "module": "preserve",
    "allowImportingTsExtensions": True,
}


def shader(folder: Path, number: int) -> Path:
    return folder / f"part{number}.shade.ts"


def write(folder: Path, files: int, sections: int, parent: Callable[[int], int] = lambda file: (file - 1) // 8) -> Path:
    """Each file has `sections` times 100 lines, and each but the first imports a function of its `parent`."""
    folder.mkdir()
    numbers = random.Random(0)
    for file in range(files):
        text, call = '"use typeshade";\n\n', "0."
        if file > 0:
            imported = f"swell{parent(file)}_0"
            text += f'import {{ {imported} }} from "./{shader(folder, parent(file)).name}";\n\n'
            call = f"{imported}(t, 1)"
        for section in range(sections):
            part = SECTION.replace("$N", f"{file}_{section}").replace("$PARENT", call)
            for name in ("$A", "$B"):
                part = part.replace(name, f"{numbers.uniform(0.5, 9):.3f}")
            for name in ("$K", "$L"):
                part = part.replace(name, str(numbers.randrange(1, 1_000_000)))
            text += part
        shader(folder, file).write_text(text)
    (folder / "dialect.d.ts").write_text(DECLARATIONS)
    (folder / "tsconfig.json").write_text(json.dumps({"compilerOptions": COMPILER_OPTIONS}))
    return folder
