type MeasureId = 'costPerTurn' | 'failedCalls' | 'loops' | 'interruptions';

export interface ProofSide {
  label: string;
  sessions: number;
  userTurns: number;
  toolCalls: number;
  costUsd: number;
}

export interface Measure {
  id: MeasureId;
  /** With its unit, such as "Loops in 100 user turns". */
  label: string;
  unit: 'usd' | 'count';
  /** For each side. Null if there is nothing to divide by. */
  values: [number | null, number | null];
  /** The 95% interval of the second value less the first. Null if there is too little to tell. */
  interval: [low: number, high: number] | null;
  /** Of the second side. `unclear` means that the interval includes no change. */
  verdict: 'lower' | 'higher' | 'unclear' | 'too-little';
}

export interface Proof {
  sides: [ProofSide, ProofSide];
  measures: Measure[];
  /** The result, in a sentence or two. */
  conclusion: string;
  /** Why a difference may have another cause. */
  caveat?: string;
}
