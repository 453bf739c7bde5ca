// Advice about pauses and compactions. Each function is given the sessions of one agent.
import { HOUR_SECONDS } from '../../../core/session/prefix-cache';
import { REFERENCE_PRICE } from '../../../core/session/prices';
import { formatCompact, formatUsd, plural } from '../../../core/text/format';
import { sumOf } from '../../lists';
import type { SessionSpend } from '../spending';
import { figuresOf, type Advice, type Saving } from './advice';
import { fix, type Agent, type Fix } from './agents';

/** Assumed, since a transcript does not say where one task ends. */
const NEW_TASK_SHARE = 0.5;
/** The same for every Claude model. */
const HOUR_PREMIUM = REFERENCE_PRICE.cacheWriteHour / REFERENCE_PRICE.cacheWrite - 1;

const restart = ({ restart: command }: Agent, when: string): Fix =>
  command
    ? fix(command, (code) => `${when}, type ${code} to start a new conversation.`)
    : { action: `${when}, start a new conversation.` };

/** A cache that lasts an hour outlives the shorter pauses, and makes every other write dearer. */
function savingFromHourCache(session: SessionSpend): Saving {
  const { cacheExpiry, calls, summary } = session;
  let savingUsd = 0;
  for (const { call, thread, costs } of calls) {
    const { expired, cacheWrite = 0, cacheWriteHour } = call;
    if (thread !== summary.threads[0].id || cacheWriteHour || cacheWrite === 0) continue;
    const kept = expired && expired.pauseMs <= HOUR_SECONDS * 1000 ? Math.min(expired.tokens, cacheWrite) : 0;
    if (kept > 0) savingUsd += (cacheExpiry.costUsd * kept) / cacheExpiry.tokens;
    savingUsd -= costs.cacheWrite * (1 - kept / cacheWrite) * HOUR_PREMIUM;
  }
  return { session, savingUsd, place: cacheExpiry.place };
}

/** A new conversation still has to write its overhead, and only the user can start one. */
function savingFromRestart(session: SessionSpend): Saving {
  const { cacheExpiry, calls } = session;
  const history = sumOf(calls, ({ call: { expired, userTurns, input, added = 0, fixed = 0 } }) =>
    expired && userTurns ? Math.max(0, Math.min(expired.tokens, input - added - fixed)) : 0,
  );
  const savingUsd = ((cacheExpiry.costUsd * history) / cacheExpiry.tokens) * NEW_TASK_SHARE;
  return { session, savingUsd, place: cacheExpiry.place };
}

export function cacheExpiry(all: readonly SessionSpend[], agent: Agent): Advice[] {
  const sessions = all.filter((session) => session.cacheExpiry.count > 0);
  if (sessions.length === 0) return [];
  const [count, tokens, costUsd] = (['count', 'tokens', 'costUsd'] as const).map((figure) =>
    sumOf(sessions, (session) => session.cacheExpiry[figure]),
  );
  const message =
    `${agent.name} lost its prompt cache in ${plural(count, 'pause')}, so ${formatCompact(tokens)} tokens were ` +
    `sent again uncached, for an extra ${formatUsd(costUsd)}.`;
  const hour = agent.wrap === 'claude' ? figuresOf(all.map(savingFromHourCache)) : undefined;
  const anew = figuresOf(sessions.map(savingFromRestart));
  // The setting's saving is worked out and the other is assumed, so the setting is chosen unless it saves far less.
  const remedy =
    hour && hour.savingUsd > anew.savingUsd / 2
      ? {
          ...fix(
            '"promptCacheTtl": "1h"',
            (code) => `Add ${code} to ~/.claude/settings.json, to keep the cache for an hour.`,
          ),
          assumes:
            'The saving counts the pauses of under an hour, less the higher price of every other cache write, in all sessions.',
          ...hour,
        }
      : {
          ...restart(agent, 'When you come back from a break to a new task'),
          assumes:
            'The saving assumes that after half of your breaks, the earlier conversation was not needed.',
          ...anew,
        };
  return [{ kind: 'cache-expiry', message, ...remedy }];
}

export function compactions(all: readonly SessionSpend[], agent: Agent): Advice[] {
  const sessions = all.filter((session) => session.compactions.count > 0);
  if (sessions.length === 0) return [];
  const count = sumOf(sessions, (session) => session.compactions.count);
  const costUsd = sumOf(sessions, (session) => session.compactions.costUsd);
  const savings = sessions.map((session) => {
    const { costUsd: own, place } = session.compactions;
    return { session, savingUsd: own * NEW_TASK_SHARE, place };
  });
  return [
    {
      kind: 'compaction',
      message: `${agent.name} replaced its history with a summary ${count === 1 ? 'once' : plural(count, 'time')}. The summaries, and filling the cache again, cost at least ${formatUsd(costUsd)}.`,
      ...restart(agent, 'When one task is done'),
      assumes: 'The saving assumes that a conversation for each task avoids half of these compactions.',
      ...figuresOf(savings),
    },
  ];
}
