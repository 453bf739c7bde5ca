import type { Finding, TROUBLE_KINDS } from '@/lib/analysis/findings/finding';
import { groupBy } from '@/lib/analysis/lists';
import type { Annotation } from '@/lib/core/session/annotations';
import { plural } from '@/lib/core/text/format';
import { oneLine } from '@/lib/core/text/strings';
import { FINDING_NAMES, stepSpan } from '../workbench/wording';

const TIP_LENGTH = 240;

type TroubleKind = (typeof TROUBLE_KINDS)[number];

/** A place in a session that a reader should see first: where it went wrong, or where somebody left a note. */
export interface Flag {
  kind: TroubleKind | 'note';
  thread: string;
  step: number;
  lastStep: number;
  /** The call or message to lead to. With none, the flag leads to its step. */
  block?: number;
  text: string;
}

export const FLAG_NAMES: Record<Flag['kind'], string> = { ...FINDING_NAMES, note: 'Note' };

export const FLAG_COLOURS: Record<Flag['kind'], string> = {
  loop: 'var(--bad)',
  'failure-streak': 'var(--warn)',
  interruption: 'var(--muted)',
  note: 'var(--accent)',
};

/** In the order of the findings, which is the most urgent first. A loop of failing calls gets one flag, not two. */
export function troubleFlags(findings: readonly Pick<Finding, 'kind' | 'thread' | 'spans'>[]): Flag[] {
  const flags = findings.flatMap(({ kind, thread, spans = [] }) =>
    spans.map(({ step, lastStep = step, block, text }): Flag => {
      // A report may have left the text out.
      const said = oneLine(text, TIP_LENGTH) || `At ${stepSpan(step, lastStep)}.`;
      return { kind: kind as TroubleKind, thread, step, lastStep, block, text: said };
    }),
  );
  const loops = flags.filter(({ kind }) => kind === 'loop');
  const isInLoop = ({ thread, step, lastStep }: Flag): boolean =>
    loops.some((loop) => loop.thread === thread && loop.step <= step && lastStep <= loop.lastStep);
  return flags.filter((flag) => flag.kind !== 'failure-streak' || !isInLoop(flag));
}

/** One flag for each step that has notes. It leads to the first of them. */
export function noteFlags(
  annotations: readonly Pick<Annotation, 'thread' | 'step' | 'block' | 'text'>[],
): Flag[] {
  return [...groupBy(annotations, ({ thread, step }) => `${step} ${thread}`).values()].map(
    ([{ thread, step, block, text }, ...others]) => ({
      kind: 'note',
      thread,
      step,
      lastStep: step,
      block,
      text:
        oneLine(text, TIP_LENGTH) +
        (others.length > 0 ? ` (and ${plural(others.length, 'other note')})` : ''),
    }),
  );
}
