"""Prints, as JSON, the microseconds of each matrix job: in CUDA with a thread for each cell, and in PyTorch."""

import json
import statistics
import sys
from collections.abc import Callable

import cupy
import numpy
import torch
from torch.nn import functional

N = int(sys.argv[1])
Work = Callable[[], object]

torch.backends.cuda.matmul.allow_tf32 = False
a, b = (torch.randint(0, 8, (N, N), device="cuda").float() for _ in range(2))
buffers = [cupy.asarray(it) for it in (a, b, torch.zeros_like(a))]


def median_time(work: Work) -> float:
    times = []
    for _ in range(36):
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        # The GPU is busy while the host queues the work, so the launch is not timed.
        torch.cuda._sleep(2_000_000)
        start.record()
        work()
        end.record()
        torch.cuda.synchronize()
        times.append(1000 * start.elapsed_time(end))
    return statistics.median(times[5:])


def cuda(cell: str) -> Work:
    source = f"""extern "C" __global__ void job(const float* a, const float* b, float* c, int n) {{
      int at = blockIdx.x * blockDim.x + threadIdx.x, y = at / n, x = at % n;
      if (y >= n) return;
      float s = 0;
      {cell}
      c[at] = s;
    }}"""
    kernel = cupy.RawKernel(source, "job")
    return lambda: kernel(((N * N + 255) // 256,), (256,), (*buffers, numpy.int32(N)))


BLUR = """for (int dy = -1; dy <= 1; dy++) for (int dx = -1; dx <= 1; dx++)
  s += a[min(max(y + dy, 0), n - 1) * n + min(max(x + dx, 0), n - 1)];
s /= 9;"""
STENCIL = """if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
s = a[at - 1] + a[at + 1] + a[at - n] + a[at + n] - 4 * a[at];"""

jobs: dict[str, tuple[Work | None, Work | None]] = {
    "product": (cuda("for (int k = 0; k < n; k++) s += a[y * n + k] * b[k * n + x];"), lambda: a @ b),
    "productTransposed": (cuda("for (int k = 0; k < n; k++) s += a[y * n + k] * b[x * n + k];"), lambda: a @ b.T),
    "blur": (cuda(BLUR), lambda: functional.avg_pool2d(functional.pad(a[None], (1,) * 4, mode="replicate"), 3, 1)),
    "stencil": (cuda(STENCIL), None),
    "transpose": (cuda("s = a[x * n + y];"), lambda: a.T.contiguous()),
    "timesVector": (None, lambda: a @ b[0]),
    "columnSums": (None, lambda: a.sum(0)),
    "rowArgmax": (None, lambda: a.argmax(1)),
    "softmax": (None, lambda: a.softmax(1)),
}
print(json.dumps({name: [work and median_time(work) for work in pair] for name, pair in jobs.items()}), flush=True)
sys.stdin.read()
