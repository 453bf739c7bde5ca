import type { Block } from './blocks';

/** Bottom to top, as the timeline stacks them. */
export const CATEGORIES = [
  'system',
  'tools',
  'memory',
  'user',
  'summary',
  'assistant',
  'results',
  'pointers',
  'retrieved',
] as const;
export type Category = (typeof CATEGORIES)[number];

export function categoryOf(block: Block): Category {
  if (block.memory) return 'memory';
  if (block.form === 'pointer' || block.form === 'reference') return 'pointers';
  if (block.kind === 'result') return block.retrieval ? 'retrieved' : 'results';
  return block.kind === 'call' || block.kind === 'reasoning' ? 'assistant' : block.kind;
}

export const isModelOutput = ({ kind }: Pick<Block, 'kind'>): boolean =>
  kind === 'assistant' || kind === 'reasoning' || kind === 'call';

/** What a request carries before its conversation. */
export const isPreamble = ({ kind }: Pick<Block, 'kind'>): boolean => kind === 'system' || kind === 'tools';
