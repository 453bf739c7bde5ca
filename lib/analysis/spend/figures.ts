import type { CountedCall, Figures } from './spending';

export const noFigures = (): Figures => ({
  modelCalls: 0,
  inputTokens: 0,
  cachedTokens: 0,
  cacheWriteTokens: 0,
  outputTokens: 0,
  costUsd: 0,
  costs: { cacheRead: 0, cacheWrite: 0, freshInput: 0, output: 0 },
});

export function addCall(figures: Figures, { call, costUsd, costs }: CountedCall): void {
  figures.modelCalls++;
  figures.inputTokens += call.input;
  figures.cachedTokens += call.cacheRead ?? 0;
  figures.cacheWriteTokens += call.cacheWrite ?? 0;
  figures.outputTokens += call.output;
  figures.costUsd += costUsd;
  figures.costs.cacheRead += costs.cacheRead;
  figures.costs.cacheWrite += costs.cacheWrite;
  figures.costs.freshInput += costs.freshInput;
  figures.costs.output += costs.output;
}
