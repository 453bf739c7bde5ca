import { useCallback, type ReactNode } from 'react';
import type { StepFigures } from '@/lib/analysis/step-figures';
import { tableOf } from '@/lib/core/session/meter';
import { describePricesUsed, pricesUsedBy } from '@/lib/core/session/price-wording';
import { costOf } from '@/lib/core/session/prices';
import { missingOutput } from '@/lib/core/session/usage-gaps';
import type { WireFormat } from '@/lib/wire/formats';
import { callEngine, useLoaded } from '@/lib/state/engine-calls';
import type { OpenSession } from '@/lib/state/open-session';
import { usePaneStep } from '@/lib/state/pane-steps';
import { formatClock, formatInteger, formatPercent, formatUsd, plural } from '@/lib/core/text/format';
import { AnnotateButton, Annotations } from '../annotations/annotations';
import { EditWindowButton } from '../chat/edit-window';
import { ForkButton } from '../chat/fork-dialog';
import { TextViewer } from '../editor/text-viewer';
import { Breakdown } from '../timeline/breakdown';
import { Empty } from '../ui/feedback';
import { Facts, Stack, TabbedPane } from '../ui/pane';
import { useIsShown } from '../workbench/concealed';
import { cacheSentence, sizeBasis } from '../workbench/wording';
import styles from './inspector.module.css';

const useStep = (): number => usePaneStep('inspector');

/** The title, actions and tab contents each read the current step, so the costly tabs are not redrawn with it. */
export function StepInspector({ open }: { open: OpenSession }): ReactNode {
  const wasSent = open.thread.steps.some(({ sent, request }) => sent || request);
  const hasRequests = useIsShown('actions');
  return (
    <TabbedPane
      // The selected tab may go when a first request is sent.
      key={`${wasSent} ${hasRequests}`}
      name="Inspector"
      canEnlarge
      title={<StepTitle />}
      actions={<StepActions open={open} />}
      below={<StepNotes open={open} />}
      tabs={[
        { name: 'Figures', content: <StepFacts open={open} /> },
        hasRequests && wasSent && { name: 'Request', content: <Request open={open} /> },
        hasRequests &&
          !wasSent && { name: 'OpenAI request', content: <Request open={open} format="openai" /> },
        hasRequests &&
          !wasSent && { name: 'Anthropic request', content: <Request open={open} format="anthropic" /> },
      ]}
    />
  );
}

const StepTitle = (): ReactNode => `Step ${useStep()}`;

const StepNotes = ({ open }: { open: OpenSession }): ReactNode => (
  <Annotations pane="inspector" target={{ thread: open.thread.id, step: useStep() }} />
);

function StepActions({ open }: { open: OpenSession }): ReactNode {
  const step = useStep();
  const canEdit = useIsShown('editing');
  return (
    canEdit &&
    open.figures[step - 1] && (
      <>
        <AnnotateButton pane="inspector" target={{ thread: open.thread.id, step }} />
        <EditWindowButton open={open} step={step} />
        <ForkButton open={open} from={{ thread: open.thread.id, step }} />
      </>
    )
  );
}

function gapSentence({ unaccounted, size, step }: StepFigures): string {
  const counted = `Spillway counts ${formatInteger(step.tokens)} tokens in the transcript.`;
  return unaccounted >= 0
    ? `${counted} The other ${formatPercent(unaccounted / size)} is hidden system text, tool definitions, images, encrypted reasoning or the provider’s way of counting.`
    : `${counted} That is more than was reported, so the bar’s parts are scaled down to fit.`;
}

function StepFacts({ open }: { open: OpenSession }): ReactNode {
  const { session, totals } = open;
  const figures = open.figures[useStep() - 1];
  const hasCache = useIsShown('cache');
  if (!figures) return null;
  const { step, size, usage, isReported, price } = figures;
  const pricesUsed = pricesUsedBy(usage ? [{ usage, price }] : [], tableOf(session, open.prices));
  const shortfall =
    step.usage && missingOutput(step.usage.output, step.outputTokens) > 0
      ? `, as recorded before the response was complete. Spillway counts ${formatInteger(step.outputTokens)} in its text`
      : '';
  return (
    <Stack>
      <Facts
        facts={[
          [
            'Window',
            `${formatInteger(size)} tokens, ${sizeBasis(figures)}. That is ${formatPercent(size / session.budget.tokens)} of the context limit.`,
            'window',
          ],
          ['Made of', <Breakdown key="bands" figures={figures} />],
          isReported && ['Not in the transcript', gapSentence(figures), 'unaccounted'],
          step.offloadedTokens > 0 && [
            'Without offloading',
            `${formatInteger(size + step.offloadedTokens)} tokens`,
            'offload',
          ],
          hasCache && ['Cache', cacheSentence(figures, totals.basis), 'prompt-cache'],
          usage && [
            'Response',
            `${plural(usage.output, 'token')}${shortfall}. The call costs ${formatUsd(costOf(usage, price))} at ${describePricesUsed(pricesUsed)}.`,
          ],
          step.time !== null && ['Time', [formatClock(step.time), step.model].filter(Boolean).join(' · ')],
        ]}
      />
    </Stack>
  );
}

function Request({ open: { id, thread }, format }: { open: OpenSession; format?: WireFormat }): ReactNode {
  const step = useStep();
  const { value, error } = useLoaded(
    useCallback(() => callEngine('requestText', id, thread.id, step, format), [id, thread.id, step, format]),
  );
  return error ? (
    <Empty>{error}</Empty>
  ) : (
    <>
      {value && <p className={styles.bar}>{value.note}</p>}
      <TextViewer label="Request body" text={value?.text ?? ''} language="json" />
    </>
  );
}
