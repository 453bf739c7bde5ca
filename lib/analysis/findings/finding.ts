import type { Contents } from '../../core/payload/contents';
import type { BlockId } from '../../core/session/blocks';
import { shortCallLabel } from '../../core/session/labels';
import type { PlacedHandle, Session } from '../../core/session/session';
import type { PlacedBlock, Thread } from '../../core/session/thread';
import { plural } from '../../core/text/format';
import { oneLine } from '../../core/text/strings';
import { sumOf } from '../lists';
import type { EditRef } from '../reach';

const LABEL_LENGTH = 64;

/** What went wrong in the run itself, and not with its window. These have `spans`. */
export const TROUBLE_KINDS = ['loop', 'failure-streak', 'interruption'] as const;

export const FINDING_KINDS = [
  ...TROUBLE_KINDS,
  'fixed-overhead',
  'noisy-command',
  'oversized-result',
  'oversized-retrieval',
  'repeated-fetch',
  'unopened-handle',
  'vague-pointer',
  'no-reader',
  'copy-not-evicted',
  'lost-handle',
  'pointless-offload',
  'stale-copy',
  'lost-update',
  'cache-break',
  'compounded-summary',
] as const;
export type FindingKind = (typeof FINDING_KINDS)[number];

interface Evidence {
  step: number;
  /** For trouble, which lasts from `step` to this one. Its `block` is the call or message that began it. */
  lastStep?: number;
  block?: BlockId;
  handle?: string;
  edit?: EditRef;
  /** Set where one line of evidence stands for several cases. */
  times?: number;
  text: string;
}

export interface Finding {
  kind: FindingKind;
  thread: string;
  /** The step of its costliest case. */
  step: number;
  message: string;
  /** Its costliest cases, costliest first. */
  evidence: Evidence[];
  /** For trouble: every case, in the order of the steps. */
  spans?: Evidence[];
  /** Its cost over all cases. docs/transcripts.md says what each kind counts. */
  tokens: number;
  /** How many cases there are. */
  count: number;
  /** A preset that would help. */
  remedy?: { policy: string };
}

export const casesIn = (evidence: readonly Evidence[]): number => sumOf(evidence, ({ times = 1 }) => times);

export interface Case extends Evidence {
  tokens: number;
}

/** All the cases of one kind in one thread. With no cases, there is no finding. */
export interface Detection {
  cases: Case[];
  message: string;
  /** Whether the default policy does better. */
  isAvoidable: boolean;
}

export interface ThreadHandle extends PlacedHandle {
  /** The pointer that replaced its payload. An archive or an aged result has none. */
  pointer?: PlacedBlock;
}

/** The thread that a detector examines. Retrievals that a what-if only estimated are left out. */
export interface Subject {
  session: Session;
  thread: Thread;
  /** Every block that the thread has had, in the log's order. */
  blocks: PlacedBlock[];
  handles: ThreadHandle[];
  contents: Contents;
  signal?: AbortSignal;
}

export type Detector = (subject: Subject) => Detection | Promise<Detection>;

/** For how many steps a block was in its window. */
export const stepsIn = ({ from, until, thread }: PlacedBlock, { session }: Subject): number =>
  Math.max(0, Math.min(until, session.thread(thread).nextStep) - from);

/** The input tokens that the blocks cost, over all the steps for which they were in the window. */
export const weightOf = (blocks: readonly PlacedBlock[], subject: Subject): number =>
  sumOf(blocks, (placed) => stepsIn(placed, subject) * placed.block.tokens);

export const tokensOfCases = (cases: readonly Case[]): number => sumOf(cases, ({ tokens }) => tokens);

export const nameOf = (label: string): string => oneLine(shortCallLabel(label), LABEL_LENGTH);

/** "1 result was", "3 results were". */
export const were = (cases: readonly unknown[], noun: string): string =>
  `${plural(cases.length, noun)} ${cases.length === 1 ? 'was' : 'were'}`;
