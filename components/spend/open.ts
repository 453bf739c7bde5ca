import type { Target } from '@/lib/analysis/spend/view/parts';

/** Opens a session in the workbench, at a step if one is given. */
export type Open = (session: string, target?: Target) => void;
