// What a texture shows.

/** As in `typeshade render`: eight squares across, at 0.8 and 0.2. */
const CHECKER_SIZE = 256;
/** A picked image shrinks to this many texels across, which the debugger can still take as JSON. */
const MOST_TEXELS = 512;

export function checker(): ImageData {
  const image = new ImageData(CHECKER_SIZE, CHECKER_SIZE);
  const square = (texel: number): number => Math.floor((texel * 8) / CHECKER_SIZE);
  for (let y = 0; y < CHECKER_SIZE; y++) {
    for (let x = 0; x < CHECKER_SIZE; x++) {
      const grey = (square(x) + square(y)) % 2 === 0 ? 204 : 51;
      image.data.set([grey, grey, grey, 255], 4 * (y * CHECKER_SIZE + x));
    }
  }
  return image;
}

export async function readImage(file: File): Promise<ImageData> {
  const bitmap = await createImageBitmap(file);
  const scale = Math.min(1, MOST_TEXELS / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [bitmap.width, bitmap.height].map((extent) => Math.max(1, Math.round(extent * scale)));
  const context = new OffscreenCanvas(width, height).getContext('2d')!;
  context.drawImage(bitmap, 0, 0, width, height);
  return context.getImageData(0, 0, width, height);
}

/** As `run` takes a texture. */
export function textureJson({ width, height, data }: ImageData): object {
  const texel = (at: number): number[] => Array.from(data.subarray(4 * at, 4 * at + 4), (byte) => byte / 255);
  return { width, height, texels: Array.from({ length: width * height }, (_, at) => texel(at)) };
}
