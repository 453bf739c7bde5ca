import { ChevronDown } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ReportRequest } from '@/lib/analysis/report/report';
import { callEngine, useAction } from '@/lib/state/engine-calls';
import type { OpenSession } from '@/lib/state/open-session';
import { useWhatIfShown } from '@/lib/state/what-if';
import { Button } from '../ui/controls';
import { ErrorNotice } from '../ui/feedback';
import { lazyPart } from '../ui/lazy';
import { Menu, MenuItem } from '../ui/menu';
import { fileStem, saveFile } from '../ui/save-file';

const ReportDialog = lazyPart(async () => (await import('./report-dialog')).ReportDialog);

export function ExportMenu({ open: { id, session, thread } }: { open: OpenSession }): ReactNode {
  const [exporting, startExport] = useAction<void>();
  const [reported, setReported] = useState<ReportRequest['sessions']>();
  const whatIf = useWhatIfShown((state) => state.settings);

  async function savePicture(type: 'svg' | 'png'): Promise<void> {
    const [{ timelineSvg, pngOf }, { bylineOf }, mask] = await Promise.all([
      import('./timeline-picture'),
      import('@/lib/analysis/report/wording'),
      import('@/lib/state/session-mask').then(({ loadMask }) => loadMask([{ id, session }])),
    ]);
    const timeline = document.querySelector('section[aria-label=Timeline]');
    if (!timeline) throw new Error('The timeline is not on screen yet.');
    const byline = `${bylineOf(session, (text) => text)}${whatIf ? ` · what if ${whatIf.policy.name}` : ''}`;
    const svg = await timelineSvg(timeline, thread.title, byline, mask);
    saveFile(type === 'svg' ? svg : await pngOf(svg), `${fileStem(mask(session.start.title))}.${type}`);
  }
  const saveSession = async (): Promise<void> =>
    saveFile(await callEngine('exportSession', id), `${fileStem(session.start.title)}.spillway`);
  const items: [name: string, hint: string, choose: () => void][] = [
    [
      'Report…',
      whatIf ? 'One HTML file, with this what-if' : 'One HTML file that opens offline',
      () => setReported(whatIf ? [{ id }, { id, whatIf }] : [{ id }]),
    ],
    [
      'Timeline as SVG',
      'As on screen, with likely secrets masked',
      () => startExport(() => savePicture('svg')),
    ],
    ['Timeline as PNG', 'The same, for slides and chat', () => startExport(() => savePicture('png'))],
    [
      'Session file',
      'A .spillway file, with all text, stored results and notes. Secrets are not masked',
      () => startExport(saveSession),
    ],
  ];
  return (
    <>
      <ErrorNotice error={exporting.error} />
      <Menu
        trigger={
          <Button aria-busy={exporting.isPending}>
            {exporting.isPending ? 'Exporting…' : 'Export'} <ChevronDown />
          </Button>
        }
      >
        {items.map(([name, hint, choose]) => (
          <MenuItem key={name} hint={hint} disabled={exporting.isPending} onSelect={choose}>
            {name}
          </MenuItem>
        ))}
      </Menu>
      {reported && (
        <ReportDialog sessions={reported} thread={thread.id} onClose={() => setReported(undefined)} />
      )}
    </>
  );
}
