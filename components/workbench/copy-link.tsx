import { useCallback, useState, type ReactNode } from 'react';
import { BUILT_IN } from '@/lib/core/session/model-names';
import type { Session } from '@/lib/core/session/session';
import { isSteered } from '@/lib/core/session/steered';
import { copyText } from '@/lib/state/clipboard';
import { useLoaded } from '@/lib/state/engine-calls';
import { sessionUrl, type SessionSource } from '@/lib/state/location';
import { policyToLink } from '@/lib/state/policy-library';
import { linkTo } from '@/lib/state/shared-link';
import { useViewStore } from '@/lib/state/view-store';
import { messageOf } from '@/lib/core/text/errors';
import { MenuItem } from '../ui/menu';

/** Only a run of a scenario by the built-in agent can be made again from a link. */
export const canBeLinked = ({ start }: Session): boolean =>
  start.origin.type === 'scenario' && start.model === BUILT_IN && !start.forkedFrom && !start.restartedFrom;

async function sourceOf({ start: { origin, policy, budget } }: Session): Promise<SessionSource> {
  if (origin.type !== 'scenario') throw new Error('This session is not a run of a scenario.');
  const [{ markedIfEdited, worksAsPreset }, { parsePolicy }] = await Promise.all([
    import('../policy/edited-policy'),
    import('@/lib/agent/policy'),
  ]);
  const parsed = parsePolicy(policy);
  return {
    type: 'scenario',
    scenario: origin.scenario,
    seed: origin.seed,
    // A policy may have a preset's id but other rules. Then the link must hold all of it, not just the id.
    policy: worksAsPreset(parsed) ? parsed.id : policyToLink(markedIfEdited(parsed)),
    budget: budget.source === 'user' ? budget.tokens : undefined,
  };
}

export function CopyLink({ session }: { session: Session }): ReactNode {
  const [outcome, setOutcome] = useState<string>();
  // Made as the menu opens, since Safari lets a page copy only straight after a click.
  const { value: source } = useLoaded(useCallback(() => sourceOf(session), [session]));
  const isWhole = !isSteered(session);
  async function copy(): Promise<void> {
    try {
      const path = sessionUrl(source ?? (await sourceOf(session)), isWhole ? useViewStore.getState() : {});
      await copyText(linkTo(path));
      setOutcome('✓ Copied');
    } catch (fault) {
      setOutcome(`Nothing was copied: ${messageOf(fault)}`);
    }
  }
  const promise = isWhole
    ? 'Rebuilds this session in any browser'
    : 'Runs it afresh, without your follow-ups, stops or changes. To share those, export a session file.';
  return (
    <MenuItem
      hint={outcome ?? promise}
      onSelect={(event) => {
        // The menu stays open, to say how it went.
        event.preventDefault();
        void copy();
      }}
    >
      {isWhole ? 'Copy link' : 'Copy link to the scenario'}
    </MenuItem>
  );
}
