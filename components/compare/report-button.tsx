import { useMemo, useState, type ReactNode } from 'react';
import { sessionsOf, type LoadedLane } from '@/lib/state/compare-lanes';
import { Button } from '../ui/controls';
import { lazyPart } from '../ui/lazy';

const ReportDialog = lazyPart(async () => (await import('../export/report-dialog')).ReportDialog);

/** All of a scenario's text comes with Spillway, and it never sees the user's memory. */
const hasNothingPrivate = ({ spec }: LoadedLane): boolean => spec.type === 'run';

export function ReportButton({
  lanes,
  children = 'Report…',
}: {
  lanes?: LoadedLane[];
  children?: string;
}): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const sessions = useMemo(() => lanes && sessionsOf(lanes), [lanes]);
  return (
    <>
      <Button title="Save the comparison as one HTML file" disabled={!sessions} onClick={() => setOpen(true)}>
        {children}
      </Button>
      {isOpen && sessions && (
        <ReportDialog
          sessions={sessions}
          startsWithText={lanes?.every(hasNothingPrivate)}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}
