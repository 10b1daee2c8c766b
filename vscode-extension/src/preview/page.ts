// The script of the Preview panel: the canvas, its clock, and the pixel under the pointer.

import { element } from '../dom';
import { TIER_TITLES } from '../protocol';
import type { Preview } from '../protocol';
import { Controls, hex } from './controls';
import { textureJson } from './images';
import type { FromPage, Inputs, Size, ToPage } from './messages';
import { Painter } from './painter';

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };

const editor = acquireVsCodeApi();
const painter = new Painter(new URL('worker.js', (document.currentScript as HTMLScriptElement).src));

const canvas = element('canvas', { role: 'img', ariaLabel: 'Picture' });
const context = canvas.getContext('2d')!;
const marker = element('div', { className: 'marker', hidden: true });
const stage = element('div', { className: 'stage' }, canvas, marker);
const pauseButton = element('button', {}, 'Pause');
const restartButton = element('button', { className: 'secondary' }, 'Restart');
const debugButton = element('button', { className: 'secondary', title: 'Click the picture to choose one' });
const caption = element('small', {});
const readout = element('code', { role: 'status' });
const problem = element('p', { className: 'partial', role: 'alert' });
const controls = new Controls(requestFrame, showProblem);

let subject: { key: string; preview: Preview } | undefined;
/** What the picture on the canvas was drawn from. */
let drawn: Inputs | undefined;
let hasErrors = false;
let isPaused = false;
let isPainting = false;
let isOutdated = false;
const clock = { time: 0, timeDelta: 0, frame: 0, lastMs: undefined as number | undefined };
let mouse = [0, 0];
let pointed: Size | undefined;
let marked: Size | undefined;

function reads(...names: string[]): boolean {
  return subject?.preview.controls.some((it) => it.isFilled && names.includes(it.path.at(-1)!)) ?? false;
}

function showProblem(message: string): void {
  problem.textContent = `${drawn ? 'This is the last good picture' : 'No picture yet'}: ${message}.`;
}

function requestFrame(): void {
  isOutdated = true;
  if (!isPainting) void paintWhileOutdated();
}

async function paintWhileOutdated(): Promise<void> {
  isPainting = true;
  while (isOutdated) {
    const now = await new Promise<number>(requestAnimationFrame);
    isOutdated = false;
    if (!subject) break;
    const hasDrawn = await paint(subject.preview, now);
    isOutdated ||= hasDrawn && !isPaused && reads('time', 'timeDelta', 'frame');
  }
  clock.lastMs = undefined;
  isPainting = false;
}

async function paint(preview: Preview, now: number): Promise<boolean> {
  if (!isPaused) {
    clock.timeDelta = (now - (clock.lastMs ?? now)) / 1000;
    clock.time += clock.timeDelta;
  }
  clock.lastMs = now;
  const size: Size = [Math.max(1, stage.clientWidth), Math.max(1, stage.clientHeight)];
  const filled = { time: [clock.time], timeDelta: [clock.timeDelta], frame: [clock.frame], resolution: size, mouse };
  const inputs = controls.inputs(preview, size, filled);
  const answer = await painter.paint({ preview, inputs, images: controls.images });
  if ('problem' in answer) {
    showProblem(answer.problem);
    return false;
  }
  // The canvas changes its size only with a new picture in hand, so it is never blank.
  if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
  context.drawImage(answer.picture, 0, 0);
  answer.picture.close();
  drawn = inputs;
  if (!hasErrors) problem.textContent = '';
  if (!isPaused) clock.frame++;
  const time = reads('time') ? `, ${clock.time.toFixed(2)} s` : '';
  caption.textContent = `${size[0]} × ${size[1]} on ${TIER_TITLES[answer.tier]}${time}`;
  showPixel();
  return true;
}

function chosenPixel(): Size {
  const [x, y] = marked ?? [canvas.width >> 1, canvas.height >> 1];
  return [Math.min(x, canvas.width - 1), Math.min(y, canvas.height - 1)];
}

function showPixel(): void {
  const pixel = pointed ?? marked;
  if (!pixel) return void (readout.textContent = '');
  const bytes = [...context.getImageData(...pixel, 1, 1).data.subarray(0, 3)];
  const channels = bytes.map((byte) => (byte / 255).toFixed(3));
  readout.textContent = `(${pixel.join(', ')})  ${channels.join('  ')}  ${hex(bytes)}`;
}

function pixelAt({ offsetX, offsetY }: MouseEvent): Size {
  const within = (offset: number, extent: number): number => Math.max(0, Math.min(Math.floor(offset), extent - 1));
  return [within(offsetX, canvas.width), within(offsetY, canvas.height)];
}

function setPaused(value: boolean): void {
  isPaused = value;
  pauseButton.textContent = isPaused ? 'Play' : 'Pause';
  if (!isPaused) requestFrame();
}

function restart(): void {
  Object.assign(clock, { time: 0, timeDelta: 0, frame: 0, lastMs: undefined });
  requestFrame();
}

function debugPixel(): void {
  if (!drawn || !subject) return;
  setPaused(true);
  const textures = subject.preview.bindings.filter((it) => it.kind === 'texture');
  const images = Object.fromEntries(textures.map(({ name }) => [name, textureJson(controls.images[name])]));
  editor.postMessage({ type: 'debug', pixel: chosenPixel(), inputs: { ...drawn, args: { ...drawn.args, ...images } } });
}

canvas.addEventListener('pointermove', (event) => {
  pointed = pixelAt(event);
  showPixel();
  if (isPaused) return;
  mouse = [event.offsetX / canvas.width, 1 - event.offsetY / canvas.height];
  if (reads('mouse')) requestFrame();
});
canvas.addEventListener('pointerleave', () => {
  pointed = undefined;
  showPixel();
});
canvas.addEventListener('click', (event) => {
  marked = pixelAt(event);
  Object.assign(marker.style, { left: `${marked[0]}px`, top: `${marked[1]}px` });
  marker.hidden = false;
});
pauseButton.addEventListener('click', () => setPaused(!isPaused));
restartButton.addEventListener('click', restart);
debugButton.addEventListener('click', debugPixel);
debugButton.append('Debug this pixel');

addEventListener('message', ({ data }: MessageEvent<ToPage>) => {
  hasErrors = data.type === 'problem';
  if (data.type === 'problem') return showProblem(data.message);
  if (data.key !== subject?.key) restart();
  subject = data;
  controls.show(data.preview);
  requestFrame();
});

const buttons = element('div', { className: 'buttons' }, pauseButton, restartButton, debugButton, caption);
document.body.append(stage, readout, buttons, problem, controls.view);
new ResizeObserver(requestFrame).observe(stage);
editor.postMessage({ type: 'ready' });
