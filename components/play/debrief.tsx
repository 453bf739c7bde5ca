import { useEffect, useRef, type ReactNode } from 'react';
import { GAVE_UP } from '@/lib/core/session/model-names';
import { formatInteger } from '@/lib/core/text/format';
import { sessionUrl } from '@/lib/state/location';
import type { OpenSession } from '@/lib/state/open-session';
import { policyToLink, shortestChoice } from '@/lib/state/policy-library';
import { ButtonLink } from '../ui/controls';
import { Notice } from '../ui/feedback';
import { Figure } from '../ui/figure';
import { StorageNotice } from '../workbench/storage-notice';
import { STOP_WORDS } from '../workbench/wording';
import { Checks } from './checks';
import { HiddenList } from './hidden-list';
import { CostFigures } from './meter';
import styles from './play.module.css';

export function Debrief({ open }: { open: OpenSession }): ReactNode {
  const { id, session, totals } = open;
  const { origin, policy, title } = session.start;
  const { reason, detail, grade } = session.stop!;
  const checks = grade?.checks ?? [];
  const hasWon = reason === 'answered' && grade?.passed;
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);
  const task = origin.type === 'scenario' &&
    policy && { ...origin, policy: policyToLink(shortestChoice(policy)) };
  return (
    <main className={styles.debrief}>
      <StorageNotice open={open} />
      <section className={styles.card} aria-label="Result">
        <div className={styles.heading}>
          <div>
            <h1 ref={heading} tabIndex={-1} data-won={Boolean(hasWon)}>
              {hasWon ? 'You passed' : 'You did not pass'}
            </h1>
            <p className="muted">
              {title} · policy {policy?.name} · {checks.filter(({ passed }) => passed).length} of{' '}
              {checks.length} answers right
            </p>
          </div>
          <dl className={styles.figures}>
            <Figure label="Steps" term="step" value={formatInteger(totals.steps)} />
            <CostFigures open={open} />
          </dl>
        </div>
        {reason !== 'answered' && (
          <Notice>
            {detail === GAVE_UP
              ? 'You gave up.'
              : `The run ${reason === 'error' ? 'was ' : ''}${STOP_WORDS[reason]}. ${detail ?? ''}`}
          </Notice>
        )}
        <div className={styles.buttons}>
          <ButtonLink looks={['primary']} href={sessionUrl({ type: 'saved', id })}>
            Open your run in the workbench
          </ButtonLink>
          {task && (
            <>
              <ButtonLink href={sessionUrl(task)}>See the built-in agent try</ButtonLink>
              <ButtonLink
                href={`/play/?${new URLSearchParams({ scenario: task.scenario, policy: task.policy, seed: String(task.seed + 1) })}`}
              >
                Play again
              </ButtonLink>
            </>
          )}
        </div>
      </section>
      <Checks open={open} checks={checks} />
      <HiddenList open={open} />
    </main>
  );
}
