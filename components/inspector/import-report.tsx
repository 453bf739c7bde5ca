import type { ReactNode } from 'react';
import { callCountSentence } from '@/lib/analysis/call-counts';
import type { StepFigures } from '@/lib/analysis/step-figures';
import { describeCounts } from '@/lib/import/file-counts';
import { formatName } from '@/lib/core/session/transcript-formats';
import type { ImportedFile, Origin } from '@/lib/core/session/events';
import { outputWarning } from '@/lib/core/session/usage-gaps';
import type { OpenSession } from '@/lib/state/open-session';
import { formatInteger, formatPercent, plural } from '@/lib/core/text/format';
import { Notice } from '../ui/feedback';
import { Facts, Stack, type Fact } from '../ui/pane';
import { StartingPoints } from './starting-points';

const MOST_LISTED = 200;

function listed(lines: string[]): ReactNode {
  const more = lines.length - MOST_LISTED;
  return [...lines.slice(0, MOST_LISTED), ...(more > 0 ? [`and ${formatInteger(more)} more`] : [])].map(
    (line, index) => <div key={index}>{line}</div>,
  );
}

function fileFacts(
  { format, counts, skipped, unknown }: ImportedFile,
  whyCallsDiffer?: string,
): (Fact | false)[] {
  const unknownTypes = Object.entries(unknown).map(([type, count]) => `${formatInteger(count)}× ${type}`);
  return [
    ['Format', formatName(format)],
    skipped.length > 0 && [
      `${plural(skipped.length, 'line')} skipped`,
      listed(skipped.map(({ line, reason }) => `Line ${line}: ${reason}`)),
    ],
    ...describeCounts(counts, whyCallsDiffer),
    unknownTypes.length > 0 && ['Unknown records', listed(unknownTypes)],
  ];
}

/** An import's overview: starting points, the counts for each file, and everything that was left out. */
export function ImportReport({
  open,
  origin,
}: {
  open: OpenSession;
  origin: Extract<Origin, { type: 'import' }>;
}): ReactNode {
  const skipped = origin.files.reduce((total, file) => total + file.skipped.length, 0);
  const shortOutput = outputWarning(open.totals);
  return (
    <Stack>
      {origin.generated && (
        <Notice>
          Spillway generated this example. No agent wrote it, and its usage figures are made up.
        </Notice>
      )}
      {skipped > 0 && <Notice>{plural(skipped, 'line')} could not be read. See the list below.</Notice>}
      {origin.files.map(({ name, lacks }) => lacks && <Notice key={name}>{`${name}: ${lacks}`}</Notice>)}
      <StartingPoints open={open} />
      {shortOutput && <Notice>{shortOutput}</Notice>}
      <Unaccounted figures={open.figures} />
      {origin.files.map((file, index) => (
        <Facts
          key={file.name}
          title={file.name}
          facts={fileFacts(file, index === 0 ? callCountSentence(open.session) : undefined)}
        />
      ))}
      {!!origin.ignored?.length && (
        <Facts
          facts={[['Files not used', listed(origin.ignored.map(({ name, reason }) => `${name}: ${reason}`))]]}
        />
      )}
    </Stack>
  );
}

function Unaccounted({ figures }: { figures: StepFigures[] }): ReactNode {
  const shares = figures.flatMap(({ isReported, unaccounted, size }) =>
    isReported ? [unaccounted / size] : [],
  );
  if (shares.length === 0)
    return (
      <p>The transcript gives no token counts here, so the bars are Spillway’s own count of its text.</p>
    );
  const median = shares.sort((a, b) => a - b)[shares.length >> 1];
  return (
    <p>
      The bars are as tall as the provider reported.{' '}
      {median > 0
        ? `The hatched part, typically ${formatPercent(median)} of a bar, is what the transcript does not explain: hidden system text and tools, images, encrypted reasoning, or the provider’s way of counting.`
        : 'Spillway counts more tokens than that at most steps, so each bar’s parts are scaled down to fit.'}
    </p>
  );
}
