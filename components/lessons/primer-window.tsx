import type { ReactNode } from 'react';
import { formatInteger, plural } from '@/lib/core/text/format';
import { PRIMER_LIMIT, PRIMER_TEST_OUTPUT, primerSteps, type PrimerBlock } from '@/lib/demo/lessons/primer';
import { bandBackground, Swatch } from '../ui/bands';
import { Button } from '../ui/controls';
import styles from './primer.module.css';

const NAMES: Record<PrimerBlock['kind'], string> = {
  system: 'System prompt',
  user: 'Your messages',
  results: 'Tool results',
};

/** The tokens at the top of the chart. */
const CEILING = PRIMER_LIMIT * 1.25;
const heightOf = (tokens: number): string => `${(100 * tokens) / CEILING}%`;

interface WindowProps {
  blocks: PrimerBlock[];
  /** What the learner has typed. */
  text: string;
  hasTool: boolean;
  isBusy: boolean;
  onSend(kind: PrimerBlock['kind'], text: string): void;
  onEmpty(): void;
}

/** A first, small timeline: a bar for each step. */
export function PrimerWindow({ blocks, text, hasTool, isBusy, onSend, onEmpty }: WindowProps): ReactNode {
  const steps = primerSteps(blocks);
  const tokens = steps.at(-1)?.tokens ?? 0;
  const isOver = tokens > PRIMER_LIMIT;
  // The buttons stay enabled while a text is counted, or they would lose the focus.
  const send: WindowProps['onSend'] = (kind, sent) => void (isBusy || onSend(kind, sent));
  return (
    <section className={styles.window} aria-label="The window">
      <div className={styles.buttons}>
        <Button
          data-repeats
          looks={hasTool ? [] : ['primary']}
          disabled={isOver || !text.trim()}
          onClick={() => send('user', text)}
        >
          Send your text
        </Button>
        {hasTool && (
          <Button
            data-repeats
            looks={['primary']}
            disabled={isOver}
            onClick={() => send('results', PRIMER_TEST_OUTPUT)}
          >
            Run the tests
          </Button>
        )}
        <Button looks={isOver ? [] : ['quiet']} disabled={steps.length === 0} onClick={onEmpty}>
          Empty the window
        </Button>
        <p className={styles.count} role="status" data-over={isOver || undefined}>
          <strong>{formatInteger(tokens)}</strong> of {PRIMER_LIMIT} tokens
          {isOver && ': too many to send. Empty the window to send more.'}
        </p>
      </div>
      <div
        className={styles.chart}
        role="img"
        aria-label={`The window at each of ${plural(steps.length, 'step')}`}
      >
        <span className={styles.limit} style={{ bottom: heightOf(PRIMER_LIMIT) }}>
          Context limit: {PRIMER_LIMIT} tokens
        </span>
        {steps.map((step, at) => (
          <div key={at} className={styles.step}>
            <div>
              {step.blocks.map((block, index) => (
                <span
                  key={index}
                  style={{ height: heightOf(block.tokens), background: bandBackground(block.kind) }}
                />
              ))}
            </div>
            <small>{steps.length <= 6 ? `Step ${at + 1}` : steps.length <= 20 && at + 1}</small>
          </div>
        ))}
      </div>
      <ul className={styles.buttons}>
        {[...new Set(blocks.map(({ kind }) => kind))].map((kind) => (
          <li key={kind}>
            <Swatch band={kind} /> {NAMES[kind]}
          </li>
        ))}
        <li className="muted">No model answers here. Its replies would take room too.</li>
      </ul>
    </section>
  );
}
