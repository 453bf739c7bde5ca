import { ChevronDown } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { MASKING_CAVEAT } from '@/lib/analysis/report/report';
import { callEngine, useAction } from '@/lib/state/engine-calls';
import type { SpendScope } from '@/lib/state/spend-store';
import styles from '../export/export.module.css';
import { Button, Switch } from '../ui/controls';
import { ErrorNotice, Notice } from '../ui/feedback';
import { Menu, MenuItem } from '../ui/menu';
import { Modal } from '../ui/modal';
import { saveFile } from '../ui/save-file';

export function ExportMenu({ scope }: { scope: SpendScope }): ReactNode {
  const [exporting, startExport] = useAction<void>();
  const [isReporting, setReporting] = useState(false);
  const saveCalls = (format: 'parquet' | 'csv') => (): void =>
    startExport(async () => saveFile(await callEngine('spendCalls', scope, format), `model-calls.${format}`));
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
        <MenuItem hint="One HTML file that opens offline" onSelect={() => setReporting(true)}>
          Report…
        </MenuItem>
        <MenuItem hint="A row for each model call, for DuckDB or Spark" onSelect={saveCalls('parquet')}>
          Calls as Parquet
        </MenuItem>
        <MenuItem hint="The same rows, for a spreadsheet" onSelect={saveCalls('csv')}>
          Calls as CSV
        </MenuItem>
      </Menu>
      {isReporting && <ReportDialog scope={scope} onClose={() => setReporting(false)} />}
    </>
  );
}

function ReportDialog({ scope, onClose }: { scope: SpendScope; onClose(): void }): ReactNode {
  const [hasNames, setHasNames] = useState(false);
  const [saving, startSaving] = useAction<void>();
  const actions = useRef<HTMLDivElement>(null);
  // Closing the dialog element, not unmounting it, makes the browser give the focus back.
  const close = (): void => actions.current?.closest('dialog')?.close();
  async function save(): Promise<void> {
    const [{ reportHtml }, report] = await Promise.all([
      import('./report'),
      callEngine('spendReport', scope, hasNames),
    ]);
    saveFile(new Blob([reportHtml(report)], { type: 'text/html' }), 'spend-report.html');
    close();
  }
  return (
    <Modal title="Export a report" onClose={onClose}>
      <p>One HTML file with the totals, charts, advice and tables of the sessions shown. It opens offline.</p>
      <Switch label="Include titles and project names" checked={hasNames} onChange={setHasNames} />
      {hasNames ? (
        <Notice>A title is usually the start of a session’s first prompt. {MASKING_CAVEAT}</Notice>
      ) : (
        <p className={styles.hint}>
          The file will have no titles, prompts, paths or arguments. It names models, tools, MCP servers and
          commands, such as <code>gh api</code>.
        </p>
      )}
      <ErrorNotice error={saving.error} />
      <div ref={actions} className={styles.actions}>
        <Button onClick={close}>Cancel</Button>
        <Button looks={['primary']} disabled={saving.isPending} onClick={() => startSaving(save)}>
          Save report
        </Button>
      </div>
    </Modal>
  );
}
