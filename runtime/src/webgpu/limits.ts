// What a call asks of a device, against what it has.

import type { Call, Constants } from '../call.js';
import type { GpuPlan, Pass, Resource, Size } from '../plan.js';
import { preflight } from '../preflight.js';
import type { WebGpuBackend } from './backend.js';

/** What is needed, how much, and the name of its limit. */
type Need = [what: string, amount: number, limit: string];

/** All that an adapter offers. A device that asks for nothing gets only the defaults. */
export function offeredLimits(adapter: GPUAdapter): Record<string, number> {
  const [limits, offered] = [adapter.limits as unknown as Record<string, number>, {} as Record<string, number>];
  // They are getters of the prototype, which a spread would miss.
  for (const name in limits) if (name.startsWith('max')) offered[name] = limits[name];
  return offered;
}

/** Why the device is too small for the call, if it is. */
export function excess(backend: WebGpuBackend, call: Call, plan: GpuPlan): string | undefined {
  const { device } = backend;
  const missing = plan.passes.flatMap((pass) => pass.features).find((feature) => !device.features.has(feature));
  if (missing) return `it needs the feature "${missing}"`;
  return firstExcess(device, [
    ...callNeeds(backend, call),
    ['bytes between its steps', preflight(call).scratchBytes, 'maxStorageBufferBindingSize'],
    ['bytes between its steps', preflight(call).scratchBytes, 'maxBufferSize'],
    ...plan.resources.flatMap(valueNeeds),
    ...plan.passes.flatMap((pass) => passNeeds(pass, call.constants)),
  ]);
}

/** Whether the device can run a pass that has no override. */
export function fits(device: GPUDevice, pass: Pass): boolean {
  return pass.features.every((feature) => device.features.has(feature)) && !firstExcess(device, passNeeds(pass, {}));
}

export function firstExcess({ limits }: GPUDevice, needs: Need[]): string | undefined {
  for (const [what, amount, limit] of needs) {
    const most = (limits as unknown as Record<string, number>)[limit];
    if (amount > most) return `it needs ${amount} ${what}, and ${limit} is ${most}`;
  }
  return undefined;
}

export function bindingNeeds(bindings: { kind: string }[]): Need[] {
  const count = (kind: string): number => bindings.filter((binding) => binding.kind === kind).length;
  return [
    ['storage buffers', count('storage'), 'maxStorageBuffersPerShaderStage'],
    ['uniform buffers', count('uniform'), 'maxUniformBuffersPerShaderStage'],
    ['storage textures', count('storageTexture'), 'maxStorageTexturesPerShaderStage'],
    ['textures', count('texture'), 'maxSampledTexturesPerShaderStage'],
    ['samplers', count('sampler'), 'maxSamplersPerShaderStage'],
  ];
}

function valueNeeds(resource: Resource): Need[] {
  const isUniform = resource.kind === 'values' && resource.space === 'uniform';
  return isUniform ? [['bytes for its values', resource.size, 'maxUniformBufferBindingSize']] : [];
}

function callNeeds(backend: WebGpuBackend, { program, args, workgroups }: Call): Need[] {
  const needs: Need[] = [];
  args.forEach((argument, position) => {
    const parameter = program.plan.parameters[position];
    const { name } = parameter;
    if (parameter.kind === 'binding' && parameter.space === 'uniform') {
      needs.push([`bytes for \`${name}\``, parameter.size, 'maxUniformBufferBindingSize']);
    } else if (argument.kind === 'buffer') {
      const [what, size] = [`bytes for \`${name}\``, backend.bufferSize(argument.layout, argument.length)];
      needs.push([what, size, 'maxStorageBufferBindingSize'], [what, size, 'maxBufferSize']);
    } else if (argument.kind === 'texture') {
      needs.push([`texels along \`${name}\``, Math.max(argument.width, argument.height), 'maxTextureDimension2D']);
    }
  });
  if (Array.isArray(workgroups))
    needs.push(['workgroups in one dimension', Math.max(...workgroups), 'maxComputeWorkgroupsPerDimension']);
  return needs;
}

function passNeeds(pass: Pass, constants: Constants): Need[] {
  const valueOf = (size: Size): number => Number(constants[size] ?? size);
  const [x, y, z] = pass.workgroupSize.map(valueOf);
  const memory = pass.workgroupMemory.reduce((sum, it) => sum + Math.ceil((it.bytes * valueOf(it.times)) / 16) * 16, 0);
  return [
    ...bindingNeeds(pass.bindings),
    ['bind groups', Math.max(0, ...pass.bindings.map((it) => it.group + 1)), 'maxBindGroups'],
    ['binding numbers', Math.max(0, ...pass.bindings.map((it) => it.binding + 1)), 'maxBindingsPerBindGroup'],
    ['invocations along x', x, 'maxComputeWorkgroupSizeX'],
    ['invocations along y', y, 'maxComputeWorkgroupSizeY'],
    ['invocations along z', z, 'maxComputeWorkgroupSizeZ'],
    ['invocations in a workgroup', x * y * z, 'maxComputeInvocationsPerWorkgroup'],
    ['bytes of workgroup memory', memory, 'maxComputeWorkgroupStorageSize'],
  ];
}
