import type { WllamaLogger } from '@wllama/wllama';
import { messageOf } from '../../../core/text/errors';
import { oneLine } from '../../../core/text/strings';

const LINES_KEPT = 40;

/** The first that matches a line decides. */
const CAUSES: [RegExp, (line: string) => string][] = [
  [
    /failed to allocate|unable to allocate|(cannot|could not) (allocate|enlarge)|out of memory|bad_alloc|\bOOM\b/i,
    () =>
      'There is not enough memory for this model. Close other tabs and programs and try again, or choose a smaller model.',
  ],
  [
    /fetching of the wasm failed|failed to fetch|NetworkError|expected magic word/i,
    () => "The program that runs the model could not be fetched from Spillway's server. Reload the page.",
  ],
  [
    /CompileError|LinkError/,
    () => 'This browser cannot run the model. Update it, or use a recent Chrome, Edge or Firefox.',
  ],
  [
    /error loading model|gguf_init|failed to load model/,
    (line) =>
      `This model file is damaged, or of a kind that cannot run here (${line}). Delete it in Settings, and add or download it again.`,
  ],
];

/** Keeps what llama.cpp reports out of the console. Only that says why a model failed: the error itself does not. */
export class RuntimeLog implements WllamaLogger {
  private readonly lines: string[] = [];
  private crash!: (error: Error) => void;
  /** Rejects if the runtime's worker throws. wllama only logs that, and would wait for ever. */
  readonly crashed = new Promise<never>((_, reject) => (this.crash = reject));

  constructor() {
    this.crashed.catch(() => undefined);
  }

  readonly debug = (): void => undefined;
  readonly log = this.debug;

  readonly warn = (message: unknown): void => {
    this.lines.push(messageOf(message));
    this.lines.splice(0, this.lines.length - LINES_KEPT);
  };

  readonly error = (message: unknown): void => {
    if (!(message instanceof Event)) return this.warn(message);
    // Otherwise the error would reach the page, and look like a crash of the engine's worker.
    message.preventDefault();
    this.crash(new Error((message as ErrorEvent).message || 'its worker could not start'));
  };

  /** A sentence or two for the user. */
  explain(error: unknown): string {
    const lines = [...this.lines, messageOf(error)];
    for (const [pattern, explain] of CAUSES) {
      const line = lines.find((each) => pattern.test(each));
      if (line) return explain(oneLine(line.replace(/^.*error loading model: /, ''), 160));
    }
    return `The model stopped with an error (${oneLine(messageOf(error), 160)}). Try again, or choose another model.`;
  }
}
