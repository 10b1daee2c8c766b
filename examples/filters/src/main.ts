import { array } from 'typeshade/runtime';
import { compare, outline, smooth } from './cartoon.shade.ts';
import { paintScenery } from './scenery.ts';

const canvas = document.querySelector('canvas')!;
const input = (name: string): HTMLInputElement => document.querySelector(`[name=${name}]`)!;
const { width, height } = canvas;
const source = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })!;

// All three stay on the GPU, so moving a slider uploads only its number.
const [before, smoothed, after] = [0, 1, 2].map(() => array(width * height, 'u32'));
let split = width / 2;

function show(): Promise<void> {
  return compare(canvas, { before, after, view: { width, split } });
}

function filter(): Promise<void> {
  smooth([width, height], input('radius').valueAsNumber, before, smoothed);
  outline([width, height], input('ink').valueAsNumber, smoothed, after);
  return show();
}

function upload(): Promise<void> {
  before.set(new Uint32Array(source.getImageData(0, 0, width, height).data.buffer));
  return filter();
}

input('radius').oninput = input('ink').oninput = filter;
input('photo').onchange = async () => {
  const [file] = input('photo').files ?? [];
  if (!file) return;
  const photo = await createImageBitmap(file);
  const scale = Math.max(width / photo.width, height / photo.height);
  source.drawImage(photo, 0, 0, photo.width * scale, photo.height * scale);
  await upload();
};
canvas.onpointermove = ({ offsetX }) => {
  split = (offsetX / canvas.clientWidth) * width;
  void show();
};

paintScenery(source);
void upload();
