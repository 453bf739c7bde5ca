import type { ReactNode } from 'react';
import { editChange, formatChange } from '@/lib/analysis/edit-change';
import { categoryOf } from '@/lib/core/session/categories';
import { isEdit, type PlacedBlock, type PlacedEdit } from '@/lib/core/session/thread';
import { useViewStore } from '@/lib/state/view-store';
import { formatInteger, plural } from '@/lib/core/text/format';
import { Breakdown } from '../../timeline/breakdown';
import { Swatch } from '../../ui/bands';
import { cacheSentence, editTitle, KIND_NAMES, sizeBasis, tokenCount } from '../../workbench/wording';
import styles from './report.module.css';
import type { Shown } from './shown';

const MOST_ROWS = 40;
const LARGEST = 5;

/** The window at the playhead: what it is made of, and what changed. */
export function StepDetail({ open, reported, isNamed }: Shown & { isNamed: boolean }): ReactNode {
  const { thread, figures, totals } = open;
  const step = useViewStore((state) => Math.min(state.step, figures.length));
  const shown = figures[step - 1];
  const name = isNamed ? `${reported.name}: ` : '';
  if (!shown) return <p className={`${styles.card} ${styles.pane}`}>{name}No model call was made.</p>;

  const stepOf = (entry: PlacedBlock | PlacedEdit): number => (isEdit(entry) ? entry.step : entry.from);
  const largest = thread.windowAt(step).sort((a, b) => b.block.tokens - a.block.tokens);
  const lists: [string, (PlacedBlock | PlacedEdit)[]][] = [
    ['Largest blocks', largest.slice(0, LARGEST)],
    ['New at this step', thread.history.filter((entry) => stepOf(entry) === step)],
    [
      'After the last step',
      thread.history.filter((entry) => step === figures.length && stepOf(entry) > step),
    ],
  ];
  const blockRow = ({ block }: PlacedBlock): ReactNode => (
    <Row key={block.id} size={tokenCount(block)} text={reported.excerpts[block.id]}>
      <Swatch band={categoryOf(block)} /> {block.form === 'pointer' ? 'Pointer' : KIND_NAMES[block.kind]}{' '}
      <span className="muted">{block.label}</span>
    </Row>
  );
  const editRow = (placed: PlacedEdit): ReactNode => (
    <Row
      key={`edit ${placed.index}`}
      size={formatChange(editChange(placed, figures))}
      text={[placed.edit.why, reported.excerpts[placed.inserted[0]?.block.id]].filter(Boolean).join('\n\n')}
    >
      <strong>{editTitle(placed)}</strong>
    </Row>
  );
  return (
    <section className={`${styles.card} ${styles.pane}`} aria-label={`${name}Window`}>
      <h2>
        {name}Step {formatInteger(step)}{' '}
        <small>
          {plural(shown.size, 'token')}, {sizeBasis(shown)}
          {thread !== open.session.main && `, in ${thread.id}`}
        </small>
      </h2>
      <div className={styles.parts}>
        <div>
          <h3>In the window</h3>
          <Breakdown figures={shown} />
          <p className="muted">{cacheSentence(shown, totals.basis)}</p>
        </div>
        {lists.map(
          ([title, entries]) =>
            entries.length > 0 && (
              <div key={title}>
                <h3>{title}</h3>
                {entries
                  .slice(0, MOST_ROWS)
                  .map((entry) => (isEdit(entry) ? editRow(entry) : blockRow(entry)))}
                {entries.length > MOST_ROWS && <p>And {plural(entries.length - MOST_ROWS, 'other')}.</p>}
              </div>
            ),
        )}
      </div>
    </section>
  );
}

function Row({ size, text, children }: { size: string; text?: string; children: ReactNode }): ReactNode {
  const line = (
    <>
      <span>{children}</span>
      {size}
    </>
  );
  if (!text) return <p className={styles.row}>{line}</p>;
  return (
    <details className={styles.excerpt}>
      <summary className={styles.row}>{line}</summary>
      <pre>{text}</pre>
    </details>
  );
}
