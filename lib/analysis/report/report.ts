import type { Annotation } from '../../core/session/annotations';
import type { BlockId } from '../../core/session/blocks';
import type { Grade, SessionEvent, Usage } from '../../core/session/events';
import type { PriceTable } from '../../core/session/prices';
import type { Basis, Totals } from '../../core/session/totals';
import type { Outcome } from '../comparison/outcome';
import type { CostRange } from '../comparison/sides';
import type { Finding } from '../findings/finding';
import type { WhatIfFigures } from '../what-if/figures';
import type { WhatIfSettings } from '../what-if/replay';

export interface ReportOptions {
  /** Labels, titles and the start of each block, with likely secrets masked. */
  includeText?: boolean;
  /** The user's notes, masked in the same way. */
  includeNotes?: boolean;
  title?: string;
  /** The thread that the report opens at. */
  thread?: string;
  prices?: PriceTable;
}

/** What the page asks for: saved sessions, or what-ifs of them. */
export interface ReportRequest extends ReportOptions {
  sessions: { id: string; whatIf?: WhatIfSettings; name?: string }[];
}

export interface StepMeasure {
  size: number;
  basis: Basis;
  usage?: Usage;
}

export interface ReportedFinding extends Pick<
  Finding,
  'kind' | 'thread' | 'message' | 'tokens' | 'count' | 'spans'
> {
  evidence: { step: number; text: string }[];
  /** The name of a preset that would help. */
  remedy?: string;
}

export interface ReportedSession {
  name: string;
  byline: string;
  outcome: Outcome;
  totals: Totals;
  cost: CostRange;
  /** The share of the budget at which its policy compacts. */
  trigger?: number;
  /** See `outlineOf`. */
  events: SessionEvent[];
  /** By thread. Sizes are worked out in advance, so that the file needs no model name, time or price. */
  steps: Record<string, StepMeasure[]>;
  findings: ReportedFinding[];
  /** Empty unless notes are included. */
  annotations: Pick<Annotation, 'thread' | 'step' | 'block' | 'text'>[];
  whatIf?: WhatIfFigures;
  /** This and `checks` are empty unless text is included. */
  excerpts: Record<BlockId, string>;
  checks: Grade['checks'];
}

/** All that a report file holds about its sessions. */
export interface Report {
  title: string;
  hasText: boolean;
  /** One sentence that compares the sessions, if there are several. */
  verdict?: string;
  notes: string[];
  thread?: string;
  sessions: ReportedSession[];
}

export const MASKING_CAVEAT =
  'Masking is best effort: it finds common key formats and values that are named as secrets, but not every secret, and no names, paths or personal data.';
