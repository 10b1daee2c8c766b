// The sliders, colour pickers and images of a preview, and the values that they give.

import { element } from '../dom';
import type { Control, Preview, Values } from '../protocol';
import { checker, readImage } from './images';
import type { Inputs, Size } from './messages';

/** The uniforms that are filled by their name, each with its components. */
export type Filled = Record<'time' | 'timeDelta' | 'frame' | 'resolution' | 'mouse', number[]>;

/** A vector with one of these in its name gets a colour picker too. */
const COLOUR_NAME = /colou?r|tint|albedo|rgb|background|foreground|diffuse|specular|ambient|emissi/i;

export class Controls {
  readonly view = element('div', { className: 'fields' });
  readonly images: Record<string, ImageData> = {};
  /** What the user has set, which stays through edits while a field keeps its name, its type and its default. */
  private readonly chosen = new Map<string, number[]>();
  private shown = '';

  constructor(
    private readonly onChange: () => void,
    private readonly onProblem: (message: string) => void,
  ) {}

  /** Rebuilds the rows only when they differ, so that a slider keeps the focus. */
  show({ controls, bindings }: Preview): void {
    const free = controls.filter((it) => !it.isFilled);
    const textures = bindings.filter((it) => it.kind === 'texture').map((it) => it.name);
    const description = JSON.stringify([free, textures]);
    if (description === this.shown) return;
    this.shown = description;
    this.view.replaceChildren(...free.flatMap((it) => this.row(it)), ...textures.flatMap((it) => this.imageRow(it)));
  }

  inputs({ controls, bindings }: Preview, size: Size, filled: Filled): Inputs {
    const withValues = bindings.filter((it) => it.kind !== 'texture');
    const args: Values = structuredClone(Object.fromEntries(withValues.map((it) => [it.name, it.value])));
    const constants: Values = {};
    for (const control of controls) {
      const name = control.path.at(-1)!;
      const given = control.isFilled ? filled[name as keyof Filled] : this.valueOf(control);
      const components = control.value.map((initial, at) => fit(control, given[at] ?? initial));
      let owner = control.isOverride ? constants : args;
      for (const step of control.path.slice(0, -1)) owner = owner[step] as Values;
      owner[name] = components.length === 1 ? components[0] : components;
    }
    return { size, args, constants };
  }

  private valueOf(control: Control): number[] {
    const key = JSON.stringify(control);
    if (!this.chosen.has(key)) this.chosen.set(key, [...control.value]);
    return this.chosen.get(key)!;
  }

  private row(control: Control): Node[] {
    const name = control.path.join('.');
    const value = this.valueOf(control);
    const refreshers: (() => void)[] = [];
    const changed = (): void => {
      for (const refresh of refreshers) refresh();
      this.onChange();
    };
    const parts = value.map((_, at) => {
      const label = value.length === 1 ? name : `${name}.${'xyzw'[at]}`;
      const { inputs, refresh } = componentInputs(control.scalar, label, value, at, changed);
      refreshers.push(refresh);
      return element('span', { className: 'component' }, ...inputs);
    });
    const title = element('span', {}, element('code', {}, name));
    if (control.scalar === 'f32' && value.length >= 3 && COLOUR_NAME.test(control.path.at(-1)!)) {
      const picker = element('input', { type: 'color', ariaLabel: name });
      picker.addEventListener('input', () => {
        const channels = [1, 3, 5].map((at) => Number((parseInt(picker.value.slice(at, at + 2), 16) / 255).toFixed(3)));
        value.splice(0, 3, ...channels);
        changed();
      });
      refreshers.push(() => (picker.value = hex(value.slice(0, 3).map((it) => it * 255))));
      title.append(picker);
    }
    for (const refresh of refreshers) refresh();
    return [title, element('span', { className: 'components' }, ...parts)];
  }

  private imageRow(name: string): Node[] {
    this.images[name] ??= checker();
    const picker = element('input', { type: 'file', accept: 'image/*', ariaLabel: name });
    picker.addEventListener('change', async () => {
      const [file] = picker.files ?? [];
      try {
        this.images[name] = file ? await readImage(file) : checker();
        this.onChange();
      } catch {
        this.onProblem(`${file?.name} is no image that can be read`);
      }
    });
    return [element('code', {}, name), picker];
  }
}

/** A slider and a box for `value[at]`. The box takes any number, and the slider's range grows to hold it. */
function componentInputs(
  scalar: Control['scalar'],
  ariaLabel: string,
  value: number[],
  at: number,
  changed: () => void,
): { inputs: Node[]; refresh: () => void } {
  const listen = (input: HTMLInputElement, read: () => number): void =>
    input.addEventListener('input', () => {
      if (!Number.isFinite(read())) return;
      value[at] = read();
      changed();
    });
  if (scalar === 'bool') {
    const box = element('input', { type: 'checkbox', ariaLabel });
    listen(box, () => Number(box.checked));
    return { inputs: [box], refresh: () => (box.checked = value[at] !== 0) };
  }
  const isWhole = scalar === 'i32' || scalar === 'u32';
  const step = isWhole ? '1' : 'any';
  const slider = element('input', { type: 'range', ariaLabel, step, min: '0', max: isWhole ? '16' : '2' });
  const box = element('input', { type: 'number', ariaLabel, step });
  listen(slider, () => Number(slider.valueAsNumber.toPrecision(3)));
  listen(box, () => box.valueAsNumber);
  const refresh = (): void => {
    if (value[at] > Number(slider.max)) slider.max = String(2 * value[at]);
    if (value[at] < Number(slider.min)) slider.min = String(2 * value[at]);
    if (document.activeElement !== slider) slider.valueAsNumber = value[at];
    if (document.activeElement !== box) box.valueAsNumber = value[at];
  };
  return { inputs: [slider, box], refresh };
}

function fit({ scalar }: Control, value: number): number | boolean {
  if (scalar === 'bool') return value !== 0;
  if (scalar === 'u32') return Math.max(0, Math.trunc(value));
  return scalar === 'i32' ? Math.trunc(value) : value;
}

export function hex(bytes: number[]): string {
  const digits = [...Uint8ClampedArray.from(bytes)].map((byte) => byte.toString(16).padStart(2, '0'));
  return `#${digits.join('')}`;
}
