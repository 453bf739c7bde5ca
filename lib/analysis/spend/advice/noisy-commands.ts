import { formatCompact, formatList, formatPercent, formatUsd, plural } from '../../../core/text/format';
import { groupBy, sumOf } from '../../lists';
import { fixText, QUIET_FLAGS, type QuietFix } from '../../shell/quiet-flags';
import { CAUTIOUS } from '../../what-if/habits';
import type { ResultCause, SessionSpend } from '../spending';
import { figuresOf, type Advice, type Saving } from './advice';
import { agentOf } from './agents';
import { savingFromHiding } from './going-back';

interface Case extends Saving {
  cause: ResultCause;
  fix: QuietFix;
}

function casesIn(session: SessionSpend): Case[] {
  const cases: Case[] = [];
  for (const cause of session.results) {
    for (const each of cause.command ? cause.results : []) {
      const { quiet, tokens, from } = each.result;
      if (!quiet || each.costUsd === 0) continue;
      const savingUsd =
        quiet.fix === 'to-file'
          ? savingFromHiding(session, each, tokens * (1 - quiet.share), CAUTIOUS.opensAfterPreview)
          : each.costUsd * quiet.share;
      cases.push({ session, cause, fix: quiet.fix, savingUsd, place: { thread: each.thread, step: from } });
    }
  }
  return cases;
}

const assumptionOf = (fix: QuietFix): string =>
  fix === 'to-file'
    ? `It assumes that the agent goes back to the file ${formatPercent(CAUTIOUS.opensAfterPreview)} of the time, and charges for that.`
    : `It leaves out ${QUIET_FLAGS[fix].removes}. It assumes that the agent follows the instruction.`;

function adviceOn(cases: Case[]): Advice {
  const [{ fix, cause }] = cases;
  const bySession = [...groupBy(cases, ({ session }) => session)];
  const causes = [...new Set(cases.map((each) => each.cause))];
  const tokens = sumOf(causes, (each) => each.tokens);
  const output = sumOf(bySession, ([{ results }]) => sumOf(results, (each) => each.tokens));
  const files = new Set(bySession.map(([{ summary }]) => agentOf(summary.agent).instructions));
  const copy = fixText(fix, cause.command!);
  const calls = sumOf(causes, ({ count }) => count);
  const cost = formatUsd(sumOf(causes, ({ costUsd }) => costUsd));
  return {
    kind: 'noisy-command',
    message:
      `${plural(calls, 'call')} of \`${cause.command}\` returned ${formatCompact(tokens)} tokens, ` +
      `${formatPercent(tokens / (output || 1))} of the tool output in ${plural(bySession.length, 'session')}, which cost ${cost} to carry.`,
    action: `Put this in ${formatList([...files])}: “${copy}”`,
    copy,
    assumes: `The saving counts only results from which the agent’s next calls took nothing. ${assumptionOf(fix)}`,
    ...figuresOf(
      bySession.map(([session, own]) => ({
        session,
        savingUsd: sumOf(own, ({ savingUsd }) => savingUsd),
        place: own.reduce((most, each) => (each.savingUsd > most.savingUsd ? each : most)).place,
      })),
    ),
  };
}

export const noisyCommands = (sessions: readonly SessionSpend[]): Advice[] =>
  [...groupBy(sessions.flatMap(casesIn), ({ cause, fix }) => `${fix} ${cause.command}`).values()].map(
    adviceOn,
  );
