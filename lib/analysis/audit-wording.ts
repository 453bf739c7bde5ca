import type { NeededAgain } from './audit';

/** How the model came by a string that it used after a compaction had dropped it. */
export const fateOf = ({ backAt, step }: NeededAgain): string =>
  backAt ? `back at step ${backAt}, used at ${step}` : `used at step ${step}, with no recorded source`;
