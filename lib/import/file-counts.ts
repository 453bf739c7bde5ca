import type { FileCounts, Usage } from '../core/session/events';
import { formatInteger } from '../core/text/format';
import { countCodePoints } from '../core/text/strings';
import type { ThreadBuilder } from './thread-builder';
import type { Parts } from '../wire/parts';

/** Gathers a file's figures. What has an id counts once, however often the file repeats it. */
export class Tally {
  private readonly responses = new Set<unknown>();
  private readonly calls = new Set<unknown>();
  private readonly results = new Set<unknown>();
  private readonly compactions = new Set<unknown>();
  private peakInput = 0;
  private largestResult = 0;

  response(id: unknown, usage: Usage | undefined): void {
    this.responses.add(id || {});
    this.peakInput = Math.max(this.peakInput, usage?.input ?? 0);
  }

  call(id: unknown): void {
    this.calls.add(id || {});
  }

  result(id: unknown, { texts }: Parts): void {
    this.results.add(id || {});
    if (texts.reduce((units, text) => units + text.length, 0) <= this.largestResult) return;
    const characters = texts.reduce((total, text) => total + countCodePoints(text), 0);
    this.largestResult = Math.max(this.largestResult, characters);
  }

  compaction(id?: unknown): void {
    this.compactions.add(id || {});
  }

  get counts(): FileCounts {
    return {
      modelCalls: this.responses.size,
      toolCalls: this.calls.size,
      toolResults: this.results.size,
      compactions: this.compactions.size,
      peakReportedInputTokens: this.peakInput || null,
      largestToolResultChars: this.largestResult,
    };
  }
}

/** Counts a file from its threads, which suits formats with no abandoned branches. Ids are not compared. */
export function countThreads(threads: readonly ThreadBuilder[]): FileCounts {
  const tally = new Tally();
  for (const entry of threads.flatMap((thread) => thread.entries)) {
    if (entry.type === 'response') tally.response(entry, entry.usage);
    else if (entry.type === 'edit') {
      if (entry.move === 'compact') tally.compaction();
      if (entry.summaryUsage) tally.response(entry, entry.summaryUsage);
    } else if (entry.type === 'interruption') continue;
    else if (entry.kind === 'call') tally.call(entry);
    else if (entry.kind === 'result') tally.result(entry, entry);
  }
  return tally.counts;
}

const WORDS: Record<keyof FileCounts, [label: string, unit?: string]> = {
  modelCalls: ['Model calls'],
  toolCalls: ['Tool calls'],
  toolResults: ['Tool results'],
  compactions: ['Compactions'],
  peakReportedInputTokens: ['Peak reported input', 'tokens'],
  largestToolResultChars: ['Largest result', 'characters'],
};

/** `whyCallsDiffer` follows the model calls, if the session that was opened has another number of them. */
export function describeCounts(
  counts: FileCounts,
  whyCallsDiffer?: string,
): [label: string, value: string][] {
  const rows = Object.entries(WORDS).map(([name, [label, unit]]): [string, string] => {
    const count = counts[name as keyof FileCounts];
    if (count === null) return [label, 'not recorded'];
    return [label, unit ? `${formatInteger(count)} ${unit}` : formatInteger(count)];
  });
  return whyCallsDiffer ? rows.toSpliced(1, 0, ['Why two counts', whyCallsDiffer]) : rows;
}
