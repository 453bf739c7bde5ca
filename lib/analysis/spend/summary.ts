// What is kept of a session to account for its cost. It is plain JSON, and prices are applied to it later.

import type { Usage } from '../../core/session/events';
import type { Price } from '../../core/session/prices';
import type { Quieting } from '../shell/quietings';

export interface SessionSummary {
  /** The store's id, or else the path of the main file, with `#2` after it for that file's second run. */
  id: string;
  /** The store's id, or the files to open together and the run's number among theirs, from 1. */
  source: { stored: string } | { files: string[]; run: number };
  /** The agent's own id for it, or empty. Copies of a file share it. */
  key: string;
  title: string;
  /** A transcript's format, such as `claude-code` or `codex`. A recording of such an agent has the same name. */
  agent: string;
  /** The folder that the agent worked in, or empty. */
  project: string;
  /** The id of the policy that managed it, or empty. */
  policy: string;
  heldOut?: true;
  /** It was read from a log of ours. Such a log has no ids for its calls, so they are matched by size and time. */
  isLog?: true;
  /** Milliseconds since 1970. */
  startedAt: number | null;
  /** The main thread's steps. */
  steps: number;
  /** A model whose price changed has an entry for each price. `price` is absent if the list has none. */
  models: { name: string; price?: Price }[];
  /** What made its results. */
  sources: ResultSource[];
  threads: ThreadSummary[];
  /** The servers whose tools it was offered, where the file names them. `tokens` is what they added to a request. */
  mcpServers: { name: string; tools: number; tokens: number }[];
  /** The agent's own tools that the main thread started with, and their sizes in tokens, where the file has them. */
  toolSizes?: [tool: string, tokens: number][];
  /** Why its figures may differ from the bill. */
  gaps: Gap[];
}

/**
 * - `counted`: it has no usage, so Spillway counted the tokens.
 * - `unreported`: some of its calls have no usage.
 * - `short-output`: its output tokens were written down before the responses ended.
 * - `unreported-summary`: it was compacted, and the call that wrote the summary is not in the file.
 * - `missing-sub-agent`: a sub-agent's file is missing, so its calls are those that its parent's file repeats.
 * - `damaged`: some lines could not be read.
 * - `unpriced`: a model has no list price, so the reference price stands in.
 */
export type Gap =
  | 'counted'
  | 'unreported'
  | 'unreported-summary'
  | 'short-output'
  | 'missing-sub-agent'
  | 'damaged'
  | 'unpriced';

export interface ResultSource {
  tool: string;
  /** For a shell command: its program and sub-command, such as `gh api`. */
  command?: string;
  /** The start of the command that gave the largest result. It is the session's text, so reports leave it out. */
  example?: string;
}

export interface ThreadSummary {
  /** As the workbench names it. */
  id: string;
  /** It only wrote the summary for another thread's compaction. */
  isSummariser?: true;
  /** Its steps in order, and then its other calls. */
  calls: CallSummary[];
  results: ResultSummary[];
  /** What every request starts with. The sizes are those at the first step. */
  overhead: OverheadItem[];
}

export interface OverheadItem {
  /** `unseen` is what the provider reported beyond all that the file shows: mostly the system prompt and tools. */
  kind: 'system' | 'tools' | 'mcp' | 'instructions' | 'skills' | 'notes' | 'unseen';
  /** With `mcp`, the server. */
  name?: string;
  tokens: number;
}

export interface CallSummary extends Usage {
  /** The same wherever the call is repeated. */
  id: string;
  time: number | null;
  /** Its place in `models`. */
  model: number;
  /** From 1. For a call that is no step, the step nearest to it. */
  step: number;
  /** Absent for a step. An `abandoned` call is on a branch that the user left, so the workbench does not show it. */
  kind?: 'summary' | 'abandoned' | 'other';
  /** Estimated parts of a step's input: the fixed overhead, and what the step before did not have. */
  fixed?: number;
  added?: number;
  /** Set if the estimates of the window's parts add up to more than `input`: what to multiply them by. */
  scale?: number;
  /** Tokens of the request before that the cache no longer had, and how long the pause was. */
  expired?: { tokens: number; pauseMs: number };
  /** It is the first step after a compaction. */
  compacted?: true;
  /** The user's messages that it answers. */
  userTurns?: number;
  /** The tool calls that it made, and what went wrong from here. */
  toolCalls?: number;
  failedCalls?: number;
  loops?: number;
  interruptions?: number;
}

/** A tool's result, or what stood in for one. It was in the requests of steps `from` to `until - 1`. */
export interface ResultSummary {
  /** Its place in `sources`. */
  source: number;
  tokens: number;
  from: number;
  until: number;
  /** It replaced a result, or was copied from a parent, so it is not one more call. */
  isCopy?: true;
  /** A way to make its command quieter, and the part of the result that this would remove. */
  quiet?: Quieting;
}

export interface Skipped {
  path: string;
  /** A sentence. */
  reason: string;
}

export interface Summaries {
  summaries: SessionSummary[];
  skipped: Skipped[];
}
