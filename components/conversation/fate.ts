import type { PlacedBlock, PlacedEdit } from '@/lib/core/session/thread';
import { isShortenedOnArrival } from './entries';

export interface Fate {
  /** The block, or the pointer or shortened text that has taken its place. */
  shown: PlacedBlock;
  /** The edit that has taken `shown` out of the window. */
  removedBy?: PlacedEdit;
}

/** What has become of a block by a step. A cleared block is shown as it was, since its stand-in says nothing. */
export function fateAt(placed: PlacedBlock, step: number): Fate {
  const { replacedBy, removedBy, until } = placed;
  const isOnArrival = isShortenedOnArrival(placed);
  if (until > step && !isOnArrival) return { shown: placed };
  const form = replacedBy?.block.form;
  return replacedBy && (form ? form !== 'cleared' : isOnArrival)
    ? fateAt(replacedBy, step)
    : { shown: placed, removedBy };
}

/** A block and each shorter form that took its place, in order. */
export const formsOf = (placed: PlacedBlock): PlacedBlock[] => {
  const next = placed.replacedBy;
  return next && (next.block.form || isShortenedOnArrival(placed)) ? [placed, ...formsOf(next)] : [placed];
};
