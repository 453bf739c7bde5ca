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
import { Highlights } from './highlights';
import { BudgetEditor, RunAgain } from './run-controls';
import { FollowButton, RunStatus } from './run-status';
import { threadHeading } from './wording';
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

function costLabel({ totals }: OpenSession): string {
  if (totals.basis === 'estimated') return 'Cost, estimated';
  return totals.usesReferencePrice ? 'Cost at reference price' : 'Cost at listed price';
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
  return (
    <section className={styles.strip} aria-label="Figures">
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
            <Figure label={`Peak, ${totals.basis}`} value={formatCompact(totals.peakTokens)} />
            <Figure label={`Input, ${totals.basis}`} value={formatCompact(totals.inputTokens)}>
              in {plural(totals.steps, 'call')}
              {session.threads.size > 1 && `, ${plural(session.threads.size, 'thread')}`}
            </Figure>
          </>
        ) : (
          <>
            {/* Beside a saving, this would be read as one, though the agent would have cut much of it anyway. */}
            {!saving && (
              <Figure
                label="Tokens kept outside"
                hint="Behind this session's handles. Memory notes and unloaded tool definitions are not counted."
                value={formatCompact(outside)}
              />
            )}
            {hasNoCalls ? (
              <Figure label="Handles" value={formatInteger(totals.offloads)} />
            ) : (
              <Figure label="Handles opened" value={formatInteger(totals.handlesOpened)}>
                of {formatInteger(totals.offloads)}
              </Figure>
            )}
          </>
        )}
        {!hasNoCalls && (
          <Figure
            label={costLabel(open)}
            hint={[
              `From ${totals.basis} tokens, at ${describePrices(session, open.prices)}`,
              ...usageWarnings(totals),
            ].join('\n')}
            value={formatUsd(totals.costUsd)}
          >
            {totals.missingOutput && 'or more, '}
            {formatPercent(totals.cachedTokens / (totals.inputTokens || 1))} cached
          </Figure>
        )}
        {saving && (
          <Figure label="Saving, estimated" hint={saving.explanation} value={formatSaving(saving)} />
        )}
      </dl>
      {origin.type === 'import' && <BudgetEditor key={open.id} budget={session.budget} />}
      {!isFixed && (origin.type === 'scenario' || origin.type === 'task') && (
        <RunAgain key={open.id} open={open} origin={origin} />
      )}
      <Highlights open={open} />
    </section>
  );
});

function WindowFigure({ open: { figures, session, thread } }: { open: OpenSession }): ReactNode {
  const step = useViewStore((state) => state.step);
  const shown = figures[step - 1];
  return (
    <Figure
      label={shown ? `Step ${formatInteger(step)}, ${basisOfStep(shown)}` : 'Window, counted'}
      value={formatCompact(shown?.size ?? thread.tokens)}
      width={112}
    >
      of {formatCompact(session.budget.tokens)}
    </Figure>
  );
}
