import { createDevice } from 'typeshade/runtime';
import { plain } from './expect.ts';
import * as compute from './host-compute.ts';
import * as resident from './host-resident.ts';
import * as unique from './host-set-unique.ts';

const HOSTS: Record<string, Record<string, () => Promise<unknown>>> = {
  'host-compute': compute,
  'host-resident': resident,
  'host-set-unique': unique,
};

export async function tier(): Promise<string> {
  const device = await createDevice();
  await device.dispose();
  return device.tier;
}

export async function result(host: string, name: string): Promise<unknown> {
  return plain(await HOSTS[host][name]());
}
