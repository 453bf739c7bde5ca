import type { ReactNode } from 'react';
import { controlSentences } from '@/lib/analysis/what-if/verdict';
import { formatInteger, plural } from '@/lib/core/text/format';
import { Badge, TextButton } from '../../ui/controls';
import { Term } from '../../ui/term';
import { Comparison } from '../../what-if/comparison';
import { FindingHeading } from '../../workbench/finding-heading';
import { NO_FINDINGS } from '../../workbench/wording';
import styles from './report.module.css';
import type { Shown } from './shown';

interface Place {
  thread: string;
  step: number;
  text: string;
}

/** Removes duplicates, which arise when a report without text has two cases at one step. */
const distinct = (places: Place[]): Place[] => [
  ...new Map(places.map((place) => [`${place.thread} ${place.step} ${place.text}`, place])).values(),
];

interface FindingsProps extends Shown {
  isNamed: boolean;
  onReveal(thread: string, step: number): void;
}

export function Findings({ reported, open: { session }, isNamed, onReveal }: FindingsProps): ReactNode {
  const { findings, whatIf, checks } = reported;
  const title = `${isNamed ? `${reported.name}: ` : ''}Findings`;
  const places = (items: Place[], verb = 'Step'): ReactNode => (
    <ul className={styles.places}>
      {distinct(items).map(({ thread, step, text }, index) => (
        <li key={index} data-bare={!text || undefined}>
          <TextButton onClick={() => onReveal(thread, step)}>
            {verb} {step}
          </TextButton>{' '}
          {text}
        </li>
      ))}
    </ul>
  );
  return (
    <section className={`${styles.card} ${styles.pane}`} aria-label={title}>
      <h2>
        {title} <small>loops and failures first, then the costliest</small>
      </h2>
      {whatIf && !isNamed && (
        <article aria-label="Against the original">
          <Comparison figures={whatIf} />
        </article>
      )}
      {whatIf && (
        <article aria-label="Facts">
          <p>
            Of the <Term name="exact-string">exact strings</Term> that the agent used again,{' '}
            {formatInteger(whatIf.facts.visible)} would be in the window,{' '}
            {formatInteger(whatIf.facts.reachable)} reachable in storage, and{' '}
            <strong>{formatInteger(whatIf.facts.lost)} lost</strong>.
          </p>
          {places(whatIf.needs)}
          {isNamed && <p className="muted">{[...controlSentences(whatIf), ...whatIf.notes].join(' ')}</p>}
        </article>
      )}
      {findings.map(({ kind, thread, tokens, count, message, evidence, spans, remedy }) => (
        <article key={`${kind} ${thread}`} aria-label={kind}>
          <header>
            <FindingHeading
              kind={kind}
              tokens={tokens}
              thread={thread === session.main.id ? undefined : thread}
              isTrouble={!!spans}
            />
            <span className="muted">{plural(count, 'case')}</span>
          </header>
          <p>
            {message} {remedy && `A what-if under the ${remedy} policy can show whether it would help.`}
          </p>
          {places(
            evidence.map((each) => ({ ...each, thread })),
            spans && 'Go to step',
          )}
        </article>
      ))}
      {findings.length === 0 && <article className="muted">{NO_FINDINGS}</article>}
      {checks.length > 0 && (
        <article aria-label="Checks">
          <h3>The grader’s checks</h3>
          <ul className={styles.places}>
            {checks.map(({ label, expected, passed }, index) => (
              <li key={index}>
                <Badge tone={passed ? 'pointer' : 'bad'}>{passed ? 'passed' : 'failed'}</Badge> {label}:{' '}
                {expected}
              </li>
            ))}
          </ul>
        </article>
      )}
    </section>
  );
}
