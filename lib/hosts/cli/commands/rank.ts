import { presetById } from '../../../agent/presets';
import { prepareWhatIf } from '../../../analysis/what-if/base';
import { outcomesOf } from '../../../analysis/what-if/outcomes';
import { bestFirst, RANKED_PRESETS } from '../../../analysis/what-if/ranking';
import { loadPolicy, loadPrices } from '../load-policy';
import { rankingText } from '../ranking-text';
import { note, print, printJson } from '../terminal';
import { importWarnings } from '../transcripts/import-warnings';
import { loadTranscript } from '../transcripts/load-transcript';
import { findTranscript, readFiles } from '../transcripts/transcript-files';
import type { ReplayOptions } from './replay';

/** `replay --rank`: the usual presets, and the policy that the user named. */
export async function rank(path: string, options: ReplayOptions): Promise<void> {
  const { policy, budget, compactions, json } = options;
  const own = RANKED_PRESETS.includes(policy) ? [] : [await loadPolicy(policy)];
  const prices = options.prices === undefined ? undefined : await loadPrices(options.prices);
  const { session, contents } = await loadTranscript(await readFiles(await findTranscript(path)), options);
  const outcomes = await outcomesOf(
    await prepareWhatIf(session, contents),
    [...RANKED_PRESETS.map((id) => presetById(id)), ...own],
    { budget, keepCompactions: compactions, prices },
  );
  outcomes.sort(bestFirst);
  if (json) printJson({ policies: outcomes });
  else print(`${session.start.title}\n\n${rankingText(outcomes)}`);
  for (const warning of importWarnings(session.start.origin)) note(warning);
}
