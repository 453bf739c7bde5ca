import type { ReactNode } from 'react';
import type { Side } from '@/lib/analysis/comparison/sides';
import type { Story } from '@/lib/analysis/comparison/story';
import { formatBytes, formatPercent, plural } from '@/lib/core/text/format';
import { OutcomeLabel } from '../compare/parts';
import { Marked, revealFact } from './marked';
import common from './present.module.css';
import styles from './story.module.css';

interface AnswerSlideProps {
  story: Story;
  exchange: NonNullable<Story['exchange']>;
  sides: readonly Side[];
}

function readingOf({ result, lead: { tokensRead } }: Story): string {
  const size = formatBytes(result.bytes);
  return !tokensRead
    ? `without opening the ${size}`
    : `after reading back ${formatPercent(tokensRead / result.tokens).replace('<', 'under ')} of the ${size}`;
}

export function AnswerSlide({ story, exchange, sides }: AnswerSlideProps): ReactNode {
  const { name, outcome, session, totals } = sides[story.lead.side];
  const failed = session.stop?.grade?.checks.filter(({ passed }) => !passed) ?? [];
  return (
    <div className={common.sheet}>
      <h1>
        The agent {session.stop?.grade ? outcome.predicate.replace('answered', 'answers') : 'answers'},{' '}
        {readingOf(story)}
      </h1>
      <dl className={styles.exchange}>
        <dt>The question</dt>
        <dd>{exchange.question}</dd>
        <dt>The answer</dt>
        <dd ref={revealFact} data-answer tabIndex={0}>
          <Marked text={exchange.answer} facts={exchange.facts} />
        </dd>
      </dl>
      <p className={common.lead}>
        <OutcomeLabel outcome={outcome} /> · The whole run under “{name}”: {outcome.detail}, in{' '}
        {plural(totals.steps, 'model call')}. {failed.length > 0 && `The first to fail: ${failed[0].label}.`}
      </p>
    </div>
  );
}
