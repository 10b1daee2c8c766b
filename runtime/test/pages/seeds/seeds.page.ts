import { createDevice } from 'typeshade/runtime';
import { plain } from './expect.ts';
import * as compute from './host-compute.ts';
import * as resident from './host-resident.ts';
import * as unique from './host-set-unique.ts';
import { counted, drawn } from './spy.ts';
import type { Counts, Draws } from './spy.ts';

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

export function draws(host: string, name: string): Promise<Draws> {
  return drawn(() => result(host, name));
}

export function counts(host: string, name: string): Promise<Counts> {
  return counted(() => result(host, name));
}
