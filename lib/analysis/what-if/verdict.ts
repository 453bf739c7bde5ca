// The sentences in which the page, the command line, a comparison and a report all state a what-if's result.

import { formatList, formatPercent, formatUsd, plural } from '../../core/text/format';
import { costRangeOf, type WhatIfFigures } from './figures';

/** A smaller change than this rounds to 0%. */
const SAME = 0.005;

/** A local model may cost 0, so this avoids dividing by it. */
const changeTo = (usd: number, { recorded }: WhatIfFigures): number =>
  recorded.costUsd && usd / recorded.costUsd - 1;

function inWords(usd: number, figures: WhatIfFigures): string {
  const change = changeTo(usd, figures);
  // The two costs stand beside these words, so they must look the same too.
  if (Math.abs(change) < SAME && formatUsd(usd) === formatUsd(figures.recorded.costUsd)) return 'the same';
  return `${formatPercent(Math.abs(change))} ${change < 0 ? 'less' : 'more'}`;
}

/** Leads with the dearer end of the range. */
export function costVerdict(figures: WhatIfFigures): { text: string; isDearer: boolean } {
  const [least, most] = costRangeOf(figures);
  const [hopeful, cautious] = [least, most].map((usd) => inWords(usd, figures));
  return {
    text:
      hopeful === cautious
        ? `It would have cost ${cautious}.`
        : `It would have cost ${cautious}, or ${hopeful} on a hopeful estimate.`,
    isDearer: changeTo(most, figures) >= SAME,
  };
}

export const reachVerdict = ({ facts: { lost } }: WhatIfFigures): string =>
  lost > 0
    ? `It puts ${plural(lost, 'exact string')} that the agent used later out of reach.`
    : 'Every exact string that was used later is still within reach.';

const priced = (usd: number, figures: WhatIfFigures): string =>
  `${inWords(usd, figures)} (${formatUsd(usd)})`;

export function controlSentences(figures: WhatIfFigures): string[] {
  const { blindCostUsd, onArrivalCostUsd } = figures.controls ?? {};
  return [
    blindCostUsd !== undefined &&
      `As a check, with pointers that say nothing about their results, it costs ${priced(blindCostUsd, figures)}.`,
    wrapSentence(figures),
    onArrivalCostUsd !== undefined &&
      `Where old results cannot be edited, as with a subscription sign-in or some newer models, it costs ${priced(onArrivalCostUsd, figures)}.`,
  ].filter((sentence) => typeof sentence === 'string');
}

/** Splits the saving into what `spillway wrap` can deliver and what it cannot, if it refuses any rule. */
export function wrapSentence(figures: WhatIfFigures): string | undefined {
  const { controls, recorded, replayed } = figures;
  if (!controls?.wrap) return undefined;
  const { costUsd, refusedRules, bindsReasoning } = controls.wrap;
  const withheld = costUsd - replayed.costUsd;
  const rules = `${formatList(refusedRules.map((type) => `“${type}”`))} ${refusedRules.length > 1 ? 'rules' : 'rule'}`;
  if (Math.abs(withheld) <= SAME * recorded.costUsd && !bindsReasoning)
    return `On your own agent, with “spillway wrap” and so without the ${rules}, it costs ${priced(costUsd, figures)}.`;
  const worth =
    withheld > SAME * recorded.costUsd ? `would take off ${formatUsd(withheld)}` : 'would save nothing here';
  const why = bindsReasoning ? ' This model discards its later reasoning if an old result is changed.' : '';
  return `On your own agent, with “spillway wrap”, it costs ${priced(costUsd, figures)}. That leaves out the ${rules}, which ${worth}.${why}`;
}
