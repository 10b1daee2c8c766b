// Usage: node dist/judge.js FOLDER...
//
// Compiles with Tint each `.wgsl` file under the folders, and the WGSL of each pass in the `.json` files that
// `build --target reflect` wrote. An error or a warning fails the run. It needs no GPU.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { create } from 'webgpu';

interface Reflection {
  plans: { name: string; gpu: { passes: { entry: string; wgsl: string }[] } | null }[];
}

function* shaders(folder: string): Generator<[name: string, code: string]> {
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()) {
    const path = join(folder, name);
    if (path.endsWith('.wgsl')) {
      yield [path, readFileSync(path, 'utf8')];
    } else if (path.endsWith('.json')) {
      const { plans } = JSON.parse(readFileSync(path, 'utf8')) as Reflection;
      for (const pass of plans.flatMap((plan) => plan.gpu?.passes ?? [])) yield [`${path} (${pass.entry})`, pass.wgsl];
    }
  }
}

// Dawn stops working when this object is collected, so it is exported.
export const gpu: GPU = create(['backend=null']);
const adapter = await gpu.requestAdapter();
if (adapter === null) throw new Error('Dawn has no null adapter');
const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] as GPUFeatureName[] });

let judged = 0;
let refused = 0;
for (const [name, code] of process.argv.slice(2).flatMap((folder) => [...shaders(folder)])) {
  device.pushErrorScope('validation');
  const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
  const error = await device.popErrorScope();
  for (const { lineNum, linePos, type, message } of messages) {
    console.error(`${name}:${lineNum}:${linePos} ${type}: ${message}\n  ${code.split('\n')[lineNum - 1]?.trim() ?? ''}`);
  }
  if (error !== null && messages.length === 0) console.error(`${name}: ${error.message}`);
  judged += 1;
  if (error !== null || messages.length > 0) refused += 1;
}
console.log(`Tint accepts ${judged - refused} of ${judged} shaders`);
process.exit(refused === 0 && judged > 0 ? 0 : 1);
