// What a page's canvas shows.

import { join } from 'node:path';
import type { Page } from 'playwright-core';

export interface Colours {
  distinct: number;
  /** Of all pixels, those that are mostly blue. */
  blueShare: number;
}

/** It runs in the page. */
async function count(png: number[]): Promise<Colours> {
  const image = await createImageBitmap(new Blob([new Uint8Array(png)]));
  const context = new OffscreenCanvas(image.width, image.height).getContext('2d')!;
  context.drawImage(image, 0, 0);
  const words = new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer);
  const blue = words.filter((word) => ((word >> 16) & 255) > (word & 255) + 50);
  return { distinct: new Set(words).size, blueShare: blue.length / words.length };
}

/** With `SCREENSHOTS`, it also saves the page under `name`. */
export async function coloursOf(page: Page, name: string): Promise<Colours> {
  const canvas = await page.locator('canvas').screenshot();
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  return page.evaluate(count, Array.from(canvas));
}
