import { useCallback, useRef, useState, type ReactNode } from 'react';
import { formatInteger } from '@/lib/core/text/format';
import { maskSecrets } from '@/lib/core/text/mask';
import { MASKING_CAVEAT, type Report, type ReportRequest } from '@/lib/analysis/report/report';
import { reportFile, TEMPLATE_NAME } from '@/lib/analysis/report/report-file';
import { withBasePath } from '@/lib/state/base-path';
import { useDraft } from '@/lib/state/drafts';
import { callEngine, useAction, useLoaded } from '@/lib/state/engine-calls';
import { usePriceTable } from '@/lib/state/price-settings';
import { Button, Field, Input, Switch } from '../ui/controls';
import { ErrorNotice, Notice } from '../ui/feedback';
import { Modal } from '../ui/modal';
import { fileStem, saveFile } from '../ui/save-file';
import styles from './export.module.css';
import { TextPreview } from './text-preview';

interface ReportDialogProps extends Pick<ReportRequest, 'sessions' | 'thread'> {
  startsWithText?: boolean;
  onClose(): void;
}

async function saveReport(report: Report): Promise<void> {
  const response = await fetch(withBasePath(`/${TEMPLATE_NAME}`), { cache: 'no-cache' }).catch(
    () => undefined,
  );
  if (!response?.ok)
    throw new Error(`The report's viewer, ${TEMPLATE_NAME}, could not be loaded. Is Spillway still running?`);
  const html = await reportFile(await response.text(), report);
  saveFile(new Blob([html], { type: 'text/html' }), `${fileStem(report.title)}.html`);
}

export function ReportDialog({ startsWithText = false, onClose, ...asked }: ReportDialogProps): ReactNode {
  // As they were when the dialog opened, so that what is saved is what was previewed.
  const [{ sessions, thread }] = useState(asked);
  const [includeText, setIncludeText] = useState(startsWithText);
  const [includeNotes, setIncludeNotes] = useState(false);
  const [title = '', setTitle] = useDraft('report title', JSON.stringify(sessions));
  const prices = usePriceTable();
  const { value, error, isPending } = useLoaded(
    useCallback(
      () => callEngine('report', { sessions, thread, includeText, includeNotes, prices }),
      [sessions, thread, includeText, includeNotes, prices],
    ),
  );
  const built = isPending ? undefined : value;
  const [saving, startSaving] = useAction<void>();
  const actions = useRef<HTMLDivElement>(null);
  // Closing the dialog element, not unmounting it, makes the browser give the focus back.
  const close = (): void => actions.current?.closest('dialog')?.close();
  const save = (report: Report): void =>
    startSaving(() =>
      saveReport({ ...report, title: maskSecrets(title.trim()) || report.title }).then(close),
    );

  return (
    <Modal title="Export a report" onClose={onClose}>
      <p>
        One HTML file with the timeline, figures and findings
        {sessions.length > 1 && ` of ${sessions.length} sessions, compared`}. It opens offline.
      </p>
      <Field label="Title">
        <Input value={title} placeholder={built?.report.title} onChange={setTitle} />
      </Field>
      <Switch label="Include text" checked={includeText} onChange={setIncludeText} />
      {includeText ? (
        <Notice>
          The file will quote labels, and the start of each message and result. {MASKING_CAVEAT}
        </Notice>
      ) : (
        <p className={styles.hint}>
          The file will have sizes only: no results, messages, tool names or paths.
        </p>
      )}
      {!!value?.annotationCount && (
        <Switch
          label={`Include notes (${formatInteger(value.annotationCount)})`}
          checked={includeNotes}
          onChange={setIncludeNotes}
        />
      )}
      {includeNotes && !includeText && (
        <Notice>The file will also have the whole of each note. {MASKING_CAVEAT}</Notice>
      )}
      {(includeText || includeNotes) && built && <TextPreview texts={built.quoted} />}
      <ErrorNotice error={isPending ? undefined : (error ?? saving.error)} />
      <div ref={actions} className={styles.actions}>
        <Button onClick={close}>Cancel</Button>
        <Button
          looks={['primary']}
          disabled={!built || saving.isPending}
          onClick={() => built && save(built.report)}
        >
          {isPending ? 'Preparing…' : 'Save report'}
        </Button>
      </div>
    </Modal>
  );
}
