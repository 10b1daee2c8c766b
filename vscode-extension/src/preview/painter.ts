// The page's side of the worker: one frame at a time, and an end to a frame that takes too long.

import type { FromWorker, ToWorker } from './messages';

const MOST_SECONDS = 20;

export class Painter {
  private readonly script: Promise<string>;
  private worker: Worker | undefined;
  private sentImages = new WeakSet<ImageData>();
  private settle: ((answer: FromWorker) => void) | undefined;

  constructor(url: URL) {
    this.script = fetch(url).then(async (response) => URL.createObjectURL(await response.blob()));
  }

  async paint(frame: ToWorker): Promise<FromWorker> {
    const script = await this.script;
    const worker = (this.worker ??= this.start(script));
    const unsent = Object.entries(frame.images).filter(([, image]) => !this.sentImages.has(image));
    for (const [, image] of unsent) this.sentImages.add(image);
    const timer = setTimeout(() => this.abandon(`a frame was stopped after ${MOST_SECONDS} s`), MOST_SECONDS * 1000);
    const answer = await new Promise<FromWorker>((settle) => {
      this.settle = settle;
      worker.postMessage({ ...frame, images: Object.fromEntries(unsent) }, []);
    });
    clearTimeout(timer);
    return answer;
  }

  private start(script: string): Worker {
    const worker = new Worker(script);
    worker.addEventListener('message', ({ data }: MessageEvent<FromWorker>) => this.settle?.(data));
    worker.addEventListener('error', ({ message }) => this.abandon(message));
    return worker;
  }

  private abandon(problem: string): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.sentImages = new WeakSet();
    this.settle?.({ problem });
  }
}
