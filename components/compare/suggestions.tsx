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
          <p>Put two to four sessions on one scale, and see what each policy keeps, loses and costs.</p>
        </div>
        <ButtonLink href={PRESENTATION_URL} looks={['primary', 'large']}>
          <Presentation />
          Present the incident
        </ButtonLink>
      </header>
      <h2>A session and its what-ifs</h2>
      {saved.length === 0 ? (
        <p>
          Nothing is saved in this browser yet. Drop a transcript on this page, or{' '}
          <Link href="/">open a recording</Link>, and then choose “Compare…”.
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
      <h2>A scenario, under several policies</h2>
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
