// How fast a model ran, from the times that llama.cpp reports for each step.
import type { Step } from './thread';

/** In the model's own tokens a second. */
interface Speed {
  reading: number;
  writing: number;
}

/** Over all the steps that were timed. Tokens from the prompt cache take no time, so they are left out. */
export function speedOf(steps: readonly Pick<Step, 'usage' | 'sent'>[]): Speed | undefined {
  const sums = { read: 0, written: 0, readMs: 0, writeMs: 0 };
  for (const { usage, sent } of steps) {
    if (!usage || !sent?.timing) continue;
    sums.read += usage.input - (usage.cacheRead ?? 0);
    sums.written += usage.output;
    sums.readMs += sent.timing.readMs;
    sums.writeMs += sent.timing.writeMs;
  }
  if (sums.readMs === 0 || sums.writeMs === 0) return undefined;
  return { reading: (sums.read * 1000) / sums.readMs, writing: (sums.written * 1000) / sums.writeMs };
}

export const formatRate = (perSecond: number): string =>
  `${perSecond.toFixed(perSecond < 9.95 ? 1 : 0)} tokens a second`;
