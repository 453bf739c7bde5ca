import { memo, useMemo, type ReactNode } from 'react';
import { formatSaving, savingOf } from '@/lib/analysis/saving';
import { basisOfStep } from '@/lib/analysis/step-figures';
import { BUILT_IN, BUILT_IN_AGENT, LEARNER } from '@/lib/core/session/model-names';
import { hasNoModelCalls, isHeldOut, otherAgentName } from '@/lib/core/session/other-agents';
import { describePrices } from '@/lib/core/session/totals';
import { usageWarnings } from '@/lib/core/session/usage-gaps';
import { formatCompact, formatInteger, formatPercent, formatUsd, plural } from '@/lib/core/text/format';
import type { OpenSession } from '@/lib/state/open-session';
import { useViewStore } from '@/lib/state/view-store';
import { Figure } from '../ui/figure';
import { useIsShown } from './concealed';
import { Highlights } from './highlights';
import { BudgetEditor, RunAgain } from './run-controls';
import { FollowButton, RunStatus } from './run-status';
import { basisSentence, threadHeading } from './wording';
import styles from './workbench.module.css';

function bylineOf({ session }: OpenSession): string {
  const { origin, model, policy, forkedFrom, restartedFrom } = session.start;
  const parts = [
    origin.type === 'import' && origin.generated && 'Generated example',
    origin.type === 'replay' && 'What-if',
    forkedFrom && `Fork from step ${forkedFrom.step}`,
    restartedFrom && 'Restarted',
    otherAgentName(session.start),
    model === BUILT_IN ? BUILT_IN_AGENT : model === LEARNER ? 'A learner as the model' : model,
    isHeldOut(session.start) && !forkedFrom ? 'held out, with no policy' : policy && `policy ${policy.name}`,
  ];
  return parts.filter(Boolean).join(' · ');
}

function costLabel({ session, totals }: OpenSession): string {
  if (totals.basis === 'estimated') return 'Estimated cost';
  if (session.start.model === BUILT_IN) return 'Cost with a paid model';
  return totals.usesReferencePrice ? 'Cost at reference price' : 'Cost at list price';
}

/** `isFixed` leaves out the controls that run it again. */
export const FiguresStrip = memo(function FiguresStrip({
  open,
  isFixed,
}: {
  open: OpenSession;
  isFixed?: boolean;
}): ReactNode {
  const { session, thread, totals } = open;
  const { origin, title } = session.start;
  const outside = useMemo(
    () => [...open.session.handles.values()].reduce((total, { handle }) => total + handle.tokens, 0),
    [open],
  );
  const saving = useMemo(() => savingOf(open.session, open.prices), [open]);
  const hasNoCalls = hasNoModelCalls(session);
  const hasOffloading = useIsShown('offloaded') || outside > 0;
  const runsAgain = !isFixed && (origin.type === 'scenario' || origin.type === 'task');
  const hasCache = useIsShown('cache');
  return (
    <section className={styles.strip} aria-label="Figures" data-runs-again={runsAgain || undefined}>
      <div className={styles.identity}>
        <h1 title={title}>{threadHeading(session, thread)}</h1>
        <div className={styles.byline}>
          <span title={bylineOf(open)}>{bylineOf(open)}</span> · <RunStatus open={open} />
          <FollowButton />
        </div>
      </div>
      <dl className={styles.figures}>
        {!hasNoCalls && <WindowFigure open={open} />}
        {origin.type === 'import' ? (
          <>
            <Figure
              label="Largest window"
              term="peak"
              hint={basisSentence(totals.basis)}
              value={formatCompact(totals.peakTokens)}
            >
              tokens
            </Figure>
            <Figure
              label={`Sent in ${plural(totals.steps, 'step')}${session.threads.size > 1 ? ` of ${session.threads.size} threads` : ''}`}
              term="input-tokens"
              hint={basisSentence(totals.basis)}
              value={formatCompact(totals.inputTokens)}
            >
              tokens
            </Figure>
          </>
        ) : (
          // Beside a saving, this would be read as one, though the agent would have cut much of it anyway.
          !saving &&
          hasOffloading && (
            <Figure
              label="Stored outside"
              term="offload"
              hint="Memory notes and unloaded tool definitions are not counted here."
              value={formatCompact(outside)}
            >
              tokens{totals.offloads > 0 && ` in ${plural(totals.offloads, 'result')}`}
            </Figure>
          )
        )}
        {!hasNoCalls && (
          <Figure
            label={costLabel(open)}
            hint={[
              `The whole session, at ${describePrices(session, open.prices)}. ${basisSentence(totals.basis)}`,
              'Input is cached, and costs less, when the provider has recently seen it.',
              ...usageWarnings(totals),
            ].join('\n')}
            value={formatUsd(totals.costUsd)}
          >
            {[
              totals.missingOutput && 'or more',
              hasCache &&
                `(${formatPercent(totals.cachedTokens / (totals.inputTokens || 1))} of input cached)`,
            ]
              .filter(Boolean)
              .join(' ')}
          </Figure>
        )}
        {saving && <Figure label="Estimated saving" hint={saving.explanation} value={formatSaving(saving)} />}
      </dl>
      {origin.type === 'import' && <BudgetEditor key={open.id} budget={session.budget} />}
      {runsAgain && <RunAgain key={open.id} open={open} origin={origin} />}
      <Highlights open={open} />
    </section>
  );
});

function WindowFigure({ open: { figures, session, thread } }: { open: OpenSession }): ReactNode {
  const step = useViewStore((state) => state.step);
  const shown = figures[step - 1];
  const size = shown?.size ?? thread.tokens;
  const limit = session.budget.tokens;
  return (
    <Figure
      label={shown ? `Context window at step ${formatInteger(step)}` : 'Context window'}
      term="window"
      hint={basisSentence(shown ? basisOfStep(shown) : 'counted')}
      value={formatCompact(size)}
      width={162}
    >
      tokens, {size > limit ? `over the ${formatCompact(limit)} limit` : `limit ${formatCompact(limit)}`}
    </Figure>
  );
}
