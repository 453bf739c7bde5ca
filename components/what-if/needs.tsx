import { useMemo, type ReactNode } from 'react';
import type { WhatIfFigures } from '@/lib/analysis/what-if/figures';
import { shortPaths } from '@/lib/core/session/labels';
import type { OpenSession } from '@/lib/state/open-session';
import { setSearch, useSearchStore } from '@/lib/state/search-store';
import { goToStep, showThread, useViewStore } from '@/lib/state/view-store';
import { formatInteger } from '@/lib/core/text/format';
import { Badge } from '../ui/controls';
import { Empty } from '../ui/feedback';
import { Row, RowList, StepNumber } from '../ui/rows';
import { traceSentence } from '../workbench/wording';

const factsSentence = ({ facts: { visible, reachable, lost } }: WhatIfFigures): string =>
  `Of the strings that the agent used again, ${formatInteger(visible)} would be in the window, ${formatInteger(reachable)} reachable in storage, and ${formatInteger(lost)} lost.`;

/** Says what removed the traced text from the window or, if none is traced, how many strings were lost. */
export function NeedsFooter({ figures }: { figures: WhatIfFigures }): ReactNode {
  const trace = useSearchStore((state) => state.trace);
  const step = useViewStore((state) => state.step);
  const gone = trace?.filter(({ state }) => state !== 'visible');
  const range = gone?.findLast(({ fromStep }) => fromStep <= step) ?? gone?.[0];
  return range ? traceSentence(range) : factsSentence(figures);
}

/** Each string that would not have been in the window when it was needed: the lost ones first, thread by thread. */
export function Needs({
  open: { session },
  figures,
}: {
  open: OpenSession;
  figures: WhatIfFigures;
}): ReactNode {
  const query = useSearchStore((state) => state.query);
  const needs = useMemo(() => {
    const threads = new Map(Object.keys(figures.sizes).map((id, index) => [id, index]));
    const worstFirst = figures.needs.toSorted(
      (a, b) =>
        Number(b.state === 'lost') - Number(a.state === 'lost') ||
        threads.get(a.thread)! - threads.get(b.thread)! ||
        a.step - b.step,
    );
    const seen = new Set<string>();
    return worstFirst.filter(({ text }) => !seen.has(text) && seen.add(text));
  }, [figures]);
  if (needs.length === 0)
    return (
      <Empty>
        Every path, id, number and line of code that a later step used would still have been in the window.
      </Empty>
    );
  return (
    <RowList
      label="Strings that would have left the window"
      items={needs}
      renderRow={({ text, thread, step, state }) => (
        <Row
          lead={<StepNumber step={step} lastStep={session.thread(thread).steps.length} />}
          title={`${text}\nNeeded at step ${step}. Click to trace it.`}
          badge={thread !== session.main.id && <Badge>{thread}</Badge>}
          figure={<Badge tone={state === 'lost' ? 'bad' : 'pointer'}>{state}</Badge>}
          isSelected={text === query}
          onClick={() => {
            showThread(session, thread);
            goToStep(step);
            setSearch(text);
          }}
        >
          <code>{shortPaths(text)}</code>
        </Row>
      )}
    />
  );
}
