import { Presentation } from 'lucide-react';
import type { ReactNode } from 'react';
import { SCENARIO_CARDS } from '@/lib/demo/scenarios/catalogue';
import type { SavedSession } from '@/lib/core/session/session-store';
import {
  compareUrl,
  FEWEST_LANES,
  PRESENTATION_URL,
  scenarioComparison,
  whatIfComparison,
  type CompareSource,
} from '@/lib/state/compare-location';
import { ButtonLink } from '../ui/controls';
import { Link } from '../ui/link';
import { Term } from '../ui/term';
import styles from './compare.module.css';
import { newestSessions } from './subject-field';

const MOST_SESSIONS = 6;

/** The page with nothing chosen yet. */
export function Suggestions({ saved }: { saved: readonly SavedSession[] }): ReactNode {
  return (
    <div className={styles.suggestions}>
      <header>
        <div>
          <h1>Compare</h1>
          <p>
            Put two to four <Term name="session">sessions</Term> side by side, and see what each{' '}
            <Term name="policy">policy</Term> keeps, loses and costs.
          </p>
        </div>
        <ButtonLink href={PRESENTATION_URL} looks={['primary', 'large']}>
          <Presentation />
          Present it in 90 seconds
        </ButtonLink>
      </header>
      <h2>
        A saved session, <Term name="what-if">replayed</Term> under other policies
      </h2>
      {saved.length === 0 ? (
        <p>
          Nothing is saved in this browser yet. Drop a transcript on this page, or{' '}
          <Link href="/scenarios/">open a recording</Link>, and then choose “Compare…”.
        </p>
      ) : (
        <ul>
          {saved.slice(0, MOST_SESSIONS).map(({ id, summary }) => (
            <Suggestion
              key={id}
              source={whatIfComparison(id)}
              title={summary.title}
              detail={summary.detail}
            />
          ))}
        </ul>
      )}
      {saved.length >= FEWEST_LANES && (
        <p>
          Or <Link href={compareUrl(newestSessions(saved))}>compare saved sessions as they are</Link>.
        </p>
      )}
      <h2>
        A <Term name="scenario">test task</Term>, under several policies
      </h2>
      <ul>
        {SCENARIO_CARDS.map(({ id, title, description }) => (
          <Suggestion key={id} source={scenarioComparison(id)} title={title} detail={description} />
        ))}
      </ul>
    </div>
  );
}

function Suggestion({
  source,
  title,
  detail,
}: {
  source: CompareSource;
  title: string;
  detail: string;
}): ReactNode {
  return (
    <li>
      <Link href={compareUrl(source)}>
        <strong>{title}</strong>
        <span>{detail}</span>
      </Link>
    </li>
  );
}
