// What a summary is made from. An importer's entries have this shape already, so a transcript needs no counting first.

import type { Block } from '../../core/session/blocks';
import type { Edit, Usage } from '../../core/session/events';
import type { Price } from '../../core/session/prices';

/** A message, a call or a result. */
export interface Piece {
  type: 'item';
  kind: Block['kind'];
  texts: readonly string[];
  opaque: Readonly<NonNullable<Block['opaque']>>;
  /** Where it has been counted. Otherwise its size is estimated from its text. */
  tokens?: number;
  /** A call and its result share this object. */
  call?: { tool: string; arguments: string };
  failed?: boolean;
  /** On a user message that the harness wrote: its type. */
  note?: string;
}

export interface ModelCall {
  type: 'response';
  id?: string;
  time: number | null;
  model?: string;
  usage?: Usage;
  /** The list price that a log recorded, or null if it had none. Otherwise it is looked up. */
  price?: Price | null;
}

export interface Rewrite {
  type: 'edit';
  time: number | null;
  move: Edit['move'];
  changes: readonly { remove: readonly Piece[]; insert: readonly Piece[] }[];
  summaryUsage?: Usage;
}

export type Happening = Piece | ModelCall | Rewrite | { type: 'interruption' };

export interface ThreadHistory {
  id: string;
  title: string;
  /** The model of the first steps, if they name none. */
  model: string;
  entries: readonly Happening[];
  /** How many of the first entries a fork copied from its parent. */
  copied: number;
  /** Calls that are in no window. */
  otherCalls: readonly (ModelCall & { kind: 'abandoned' | 'other' })[];
}

const CHARACTERS_PER_TOKEN = 3.5;
/** About what a screenshot costs. Providers charge by an image's sides, not by its bytes. */
const IMAGE_TOKENS = 1500;

export const tokensOfText = (characters: number): number => characters / CHARACTERS_PER_TOKEN;

export function estimatedTokens({ tokens, texts, opaque }: Piece): number {
  let total = tokens ?? 0;
  if (tokens === undefined) for (const text of texts) total += tokensOfText(text.length);
  for (const { type } of opaque) if (type !== 'encrypted') total += IMAGE_TOKENS;
  return total;
}

export const textIn = ({ texts }: Piece): string => (texts.length === 1 ? texts[0] : texts.join('\n'));
