import { TROUBLE_KINDS, type Finding } from '@/lib/analysis/findings/finding';
import type { BlockId } from '@/lib/core/session/blocks';

const HEADINGS: Record<(typeof TROUBLE_KINDS)[number], string> = {
  loop: 'A loop begins here.',
  'failure-streak': 'A streak of failures begins here.',
  interruption: 'Interrupted.',
};

/** The trouble that begins at one of some blocks or, if it has no block, at a step. A loop outranks its own failures. */
export function troubleAt(
  findings: readonly Finding[] | undefined,
  thread: string,
  place: BlockId[] | number,
): { heading: string; text: string } | undefined {
  for (const kind of TROUBLE_KINDS) {
    const span = findings
      ?.find((finding) => finding.kind === kind && finding.thread === thread)
      ?.spans?.find(({ block, step }) =>
        Array.isArray(place) ? !!block && place.includes(block) : !block && step === place,
      );
    if (span) return { heading: HEADINGS[kind], text: span.text };
  }
}
