import { createDevice } from 'typeshade/runtime';
import type { Device, DeviceOptions } from 'typeshade/runtime';

export const f32 = (...numbers: number[]): Float32Array => new Float32Array(numbers);

export async function withDevice(options: DeviceOptions, work: (device: Device) => Promise<void>): Promise<void> {
  const device = await createDevice(options);
  try {
    await work(device);
  } finally {
    await device.dispose();
  }
}

/** The pixels of a canvas, each as four numbers. */
export function pixels(canvas: OffscreenCanvas): number[][] {
  const { width, height } = canvas;
  const context = new OffscreenCanvas(width, height).getContext('2d')!;
  context.drawImage(canvas, 0, 0);
  const { data } = context.getImageData(0, 0, width, height);
  return Array.from({ length: width * height }, (_, at) => Array.from(data.subarray(4 * at, 4 * at + 4)));
}
