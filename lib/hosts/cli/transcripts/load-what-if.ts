import { parsePolicy } from '../../../agent/policy';
import { prepareWhatIf } from '../../../analysis/what-if/base';
import { whatIf, type WhatIf } from '../../../analysis/what-if/what-if';
import { loadPolicy, loadPrices } from '../load-policy';
import type { Transcript } from './load-transcript';

export interface WhatIfOptions {
  /** By default, as recorded. */
  policy?: string;
  budget?: number;
  /** False to leave the recorded ones out. */
  compactions?: boolean;
  /** The path of a price table. */
  prices?: string;
}

/** A transcript has no policy of ours: what its harness did is in its recorded edits. */
const AS_RECORDED = { id: 'recorded', name: 'As recorded', rules: [] };

export async function loadWhatIf({ session, contents }: Transcript, options: WhatIfOptions): Promise<WhatIf> {
  const { policy, budget, compactions, prices } = options;
  const settings = {
    policy:
      policy === undefined ? parsePolicy(session.start.policy ?? AS_RECORDED) : await loadPolicy(policy),
    budget,
    keepCompactions: compactions,
    prices: prices === undefined ? undefined : await loadPrices(prices),
  };
  return whatIf(await prepareWhatIf(session, contents), settings);
}

/** The transcript as it would have been with these options. With none, it is the one that was recorded. */
export async function underPolicy(transcript: Transcript, options: WhatIfOptions): Promise<Transcript> {
  if (options.policy === undefined && options.budget === undefined && options.compactions !== false)
    return transcript;
  const { session } = await loadWhatIf(transcript, options);
  return {
    ...transcript,
    annotations: [],
    session,
    thread: session.thread(transcript.thread.id),
    contents: session.contents,
  };
}
