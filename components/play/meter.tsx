import type { ReactNode } from 'react';
import { CATEGORIES, categoryOf } from '@/lib/core/session/categories';
import { tokensIn } from '@/lib/core/session/thread';
import { describePrices } from '@/lib/core/session/totals';
import type { OpenSession } from '@/lib/state/open-session';
import { formatInteger, formatUsd, plural } from '@/lib/core/text/format';
import { bandBackground, BandName, Swatch } from '../ui/bands';
import { Figure } from '../ui/figure';
import { threadHeading } from '../workbench/wording';
import styles from './play.module.css';

/** How full the window is, and what the learner has paid. */
export function Meter({
  open,
  threadId = '',
  children,
}: {
  open: OpenSession;
  threadId?: string;
  children: ReactNode;
}): ReactNode {
  const { session } = open;
  const thread = session.threads.get(threadId) ?? session.main;
  const budget = session.budget.tokens;
  const bands = CATEGORIES.map((band) => ({
    band,
    tokens: tokensIn(thread.window.filter(({ block }) => categoryOf(block) === band)),
  })).filter(({ tokens }) => tokens > 0);
  return (
    <section className={styles.meter} aria-label="Figures">
      <div className={styles.heading}>
        <div>
          <h1>{threadHeading(session, thread)}</h1>
          <p className="muted">
            You are the model · policy {session.start.policy?.name} · step {thread.nextStep}
          </p>
        </div>
        <dl className={styles.figures}>
          <Figure label="Your context window" term="window" value={formatInteger(thread.tokens)}>
            tokens, limit {formatInteger(budget)}
          </Figure>
          <CostFigures open={open} />
        </dl>
        {children}
      </div>
      <div className={styles.bar} aria-hidden>
        {bands.map(({ band, tokens }) => (
          <span
            key={band}
            style={{ width: `${(100 * tokens) / budget}%`, background: bandBackground(band) }}
          />
        ))}
      </div>
      <ul className={styles.legend}>
        {bands.map(({ band, tokens }) => (
          <li key={band}>
            <Swatch band={band} /> <BandName band={band} /> {plural(tokens, 'token')}
          </li>
        ))}
      </ul>
    </section>
  );
}

export function CostFigures({ open: { session, totals, prices } }: { open: OpenSession }): ReactNode {
  return (
    <>
      <Figure
        label="Paid for so far"
        term="token"
        hint="This is all that you were shown at every step, and all that you wrote."
        value={formatInteger(totals.inputTokens + totals.outputTokens)}
      >
        tokens
      </Figure>
      <Figure
        label="Cost at reference price"
        value={formatUsd(totals.costUsd)}
        hint={`What a model would have cost, at ${describePrices(session, prices)}.`}
      />
    </>
  );
}
