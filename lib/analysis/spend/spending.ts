// What sessions cost, once their calls are priced, filtered and counted once.

import type { PriceTable } from '../../core/session/prices';
import type { CallSummary, Gap, OverheadItem, ResultSource, ResultSummary, SessionSummary } from './summary';

export interface SpendOptions {
  /** Local days, as `2026-03-01`. Both are included. With either, a call that has no time is left out. */
  since?: string;
  until?: string;
  model?: string;
  /** The user's own prices, which come before the list's. */
  prices?: PriceTable;
}

/** Dollars for each kind of token. */
export interface CostSplit {
  cacheRead: number;
  cacheWrite: number;
  freshInput: number;
  output: number;
}

export interface Figures {
  modelCalls: number;
  /** It includes cache reads and writes. */
  inputTokens: number;
  cachedTokens: number;
  cacheWriteTokens: number;
  outputTokens: number;
  costUsd: number;
  costs: CostSplit;
}

export interface SpendTotals extends Figures {
  sessions: number;
}

/** A step to open in the workbench. `session` is a summary's id. */
export interface Place {
  session: string;
  thread: string;
  step: number;
}

export interface CountedCall {
  call: CallSummary;
  thread: string;
  model: string;
  /** The local day, or `unknown`. */
  day: string;
  costUsd: number;
  costs: CostSplit;
}

/** A part of the cost, and the step where it is best seen. */
export interface Cause {
  /** How many results, requests, pauses or compactions. */
  count: number;
  tokens: number;
  costUsd: number;
  place?: Place;
}

/** `tokens` is the size of the results, and `place` is the first step that carried the costliest. */
export interface ResultCause extends Cause, ResultSource {
  /** The MCP server that the tool belongs to. */
  server?: string;
  /** Each result's tokens, times the steps that carried it. */
  carriedTokens: number;
  /** Each result, and what it cost to carry. */
  results: { result: ResultSummary; thread: string; costUsd: number }[];
}

export interface SessionSpend extends Figures {
  summary: SessionSummary;
  /** Those that pass the filter, and that no earlier session has. */
  calls: CountedCall[];
  /** One for each tool, and for a shell tool one for each command. Costliest first. */
  results: ResultCause[];
  /** `tokens` is the sum over all requests, here and in each item. */
  overhead: Cause & { items: (OverheadItem & { costUsd: number })[] };
  /** What was paid above the price of a cache read. It overlaps `results` and `overhead`. */
  cacheExpiry: Cause;
  /** Writing the summaries, and filling the cache again. */
  compactions: Cause;
  /** What the calls on abandoned branches cost. The workbench's total leaves them out. */
  abandonedUsd: number;
  /** Loaded or called. `calls` is 0 for one that was never used, and `costUsd` is what its definitions cost. */
  mcpServers: { name: string; tools: number; tokens: number; calls: number; costUsd: number }[];
  userTurns: number;
  toolCalls: number;
  failedCalls: number;
  loops: number;
  interruptions: number;
  gaps: Gap[];
}

export const SPEND_KEYS = [
  'day',
  'project',
  'model',
  'agent',
  'session',
  'policy',
  'tool',
  'command',
] as const;
export type SpendKey = (typeof SPEND_KEYS)[number];

export interface TotalsRow extends SpendTotals {
  key: string;
  /** With the key `session`. */
  title?: string;
}

/** With the keys `tool` and `command`. */
export interface CauseRow {
  key: string;
  costUsd: number;
  sessions: number;
  calls: number;
  resultTokens: number;
  carriedTokens: number;
  server?: string;
  costliest?: Place;
}

export type SpendRow = TotalsRow | CauseRow;
