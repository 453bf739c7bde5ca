export type AdviceKind =
  'noisy-command' | 'fixed-overhead' | 'unused-mcp-server' | 'cache-expiry' | 'compaction' | 'wrap';

/** Where to see one case of what a piece of advice is about. */
export interface AdviceEvidence {
  session: string;
  thread: string;
  step: number;
  savingUsd: number;
}

/** Its text names commands' keys, tools and MCP servers, and never a title, a path or an argument. */
export interface Advice {
  kind: AdviceKind;
  /** What was seen, with its figures. */
  message: string;
  /** One thing to do today. Commands and settings in it are between backticks. */
  action: string;
  /** The command, setting or instruction to copy. */
  copy?: string;
  /** What these sessions would have cost less. Pieces can overlap, so their savings must not be added up. */
  savingUsd: number;
  /** What the saving takes for granted. */
  assumes: string;
  /** How many sessions it applies to. */
  sessions: number;
  /** The costliest few of those, costliest first. */
  evidence: AdviceEvidence[];
}
