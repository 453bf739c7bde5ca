// The `spillway wrap` line. Each function is given the sessions of one agent.
import { formatCompact, formatPercent, formatUsd, plural } from '../../../core/text/format';
import { sumOf } from '../../lists';
import { readsFiles } from '../../shell/programs';
import type { PolicyRanking } from '../policies';
import type { SessionSpend } from '../spending';
import { figuresOf, type Advice, type Saving } from './advice';
import { fix, type Agent, type Fix } from './agents';
import { savingFromHiding } from './going-back';

/** In tokens: the threshold of the preset `live`, and generous sizes for a pointer and for the readers' definitions. */
const LARGE = 3000;
const POINTER = 1000;
const READERS = 1500;
/** Only a what-if sees each time that the agent would have gone back, so a margin is left for those. */
const CLAIMED_SHARE = 0.5;
/** The policy leaves a read of a source file alone. */
const FILE_TOOL = /read|view|edit|open|_file/i;

const wrapLine = ({ name, wrap }: Agent, policy: string): Fix =>
  fix(`spillway wrap ${wrap} --policy ${policy}`, (code) => `Start ${name} with ${code}.`);

const unmanaged = (sessions: readonly SessionSpend[], { wrap }: Agent): SessionSpend[] =>
  sessions.filter(
    ({ summary: { policy }, modelCalls }) => wrap && modelCalls > 0 && (!policy || policy === 'none'),
  );

function largeResultsOf(session: SessionSpend): Saving & { count: number; costUsd: number } {
  const large = session.results
    .filter(({ tool, command }) => (command ? !readsFiles(command) : !FILE_TOOL.test(tool)))
    .flatMap(({ results }) => results.filter(({ result }) => result.tokens > LARGE && !result.isCopy))
    .sort((a, b) => b.costUsd - a.costUsd);
  // A read that the policy does store is counted only as the calls that it costs.
  const reads = sumOf(
    session.results,
    ({ results }) => results.filter(({ result }) => result.tokens > LARGE).length,
  );
  const { costUsd, costs, inputTokens, modelCalls } = session;
  const readers = ((costUsd - costs.output) / (inputTokens || 1)) * READERS * modelCalls;
  const nothing = { result: { source: 0, tokens: 0, from: 0, until: 0 }, thread: '', costUsd: 0 };
  const saving =
    sumOf(large, (each) => savingFromHiding(session, each, POINTER, 1)) +
    (reads - large.length) * savingFromHiding(session, nothing, 0, 1) -
    readers;
  return {
    session,
    savingUsd: Math.min(saving, saving * CLAIMED_SHARE),
    place: large[0] && { thread: large[0].thread, step: large[0].result.from },
    count: large.length,
    costUsd: sumOf(large, (each) => each.costUsd),
  };
}

/** A what-if of every session is too slow to run unasked, so this takes a gloomier view than it does. */
export function wrapForLargeResults(all: readonly SessionSpend[], agent: Agent): Advice[] {
  const savings = unmanaged(all, agent).map(largeResultsOf);
  const count = sumOf(savings, (each) => each.count);
  if (count === 0) return [];
  return [
    {
      kind: 'wrap',
      message:
        `${agent.name} carried ${plural(count, 'result')} of over ${formatCompact(LARGE)} tokens, for ` +
        `${formatUsd(sumOf(savings, ({ costUsd }) => costUsd))}. Spillway can store such a result, and show the model a digest.`,
      ...wrapLine(agent, 'live'),
      assumes:
        'The saving is half of what is left if the agent goes back to every stored result. For a closer estimate, run `spillway spend --policy live`.',
      ...figuresOf(savings),
    },
  ];
}

/** The policy that saves most under `spillway wrap`, of those that lose nothing. */
export function wrapForBestPolicy(
  all: readonly SessionSpend[],
  agent: Agent,
  ranking: PolicyRanking,
): Advice[] {
  const sessions = unmanaged(all, agent).filter(({ summary }) => ranking.bySession[summary.id]);
  const pieces = ranking.options.flatMap((option, at): Advice[] => {
    const outcomes = sessions.map(({ summary }) => ranking.bySession[summary.id][at]);
    if (outcomes.length === 0 || outcomes.some(({ wrapLost }) => wrapLost > 0)) return [];
    const figures = figuresOf(
      outcomes.map(({ recordedCostUsd, wrapCostUsd }, index) => ({
        session: sessions[index],
        savingUsd: recordedCostUsd - wrapCostUsd,
      })),
    );
    const share = figures.savingUsd / (sumOf(outcomes, ({ recordedCostUsd }) => recordedCostUsd) || 1);
    return [
      {
        kind: 'wrap',
        message: `In a what-if of ${plural(sessions.length, `${agent.name} session`)}, the policy ${outcomes[0].name} costs ${formatPercent(share)} less, and keeps every string that the agent used within reach.`,
        ...wrapLine(agent, option),
        assumes:
          'It is the cautious estimate, for the rules that `spillway wrap` can run. A rule that changes old results needs an API key, not a subscription. ' +
          'A replay cannot show that the work would be as good: add `--holdout 0.5`, and later run `spillway spend --compare held-out`.',
        ...figures,
      },
    ];
  });
  return pieces.sort((a, b) => b.savingUsd - a.savingUsd).slice(0, 1);
}
