import { useCallback, type ReactNode } from 'react';
import type { Grade } from '@/lib/core/session/events';
import { callEngine, useLoaded } from '@/lib/state/engine-calls';
import { sessionUrl } from '@/lib/state/location';
import type { OpenSession } from '@/lib/state/open-session';
import { formatInteger } from '@/lib/core/text/format';
import { Link } from '../ui/link';
import { Term } from '../ui/term';
import { blockTitle } from '../workbench/wording';
import styles from './play.module.css';

/** A shorter text would match by chance. */
const SHORTEST_SOUGHT = 4;
const MOST_SOUGHT = 12;

interface Occurrence {
  href: string;
  where: string;
  excerpt: string;
}

/** Where an expected answer first appeared in the session. A figure that had to be calculated has no such place. */
async function firstOccurrence(
  { id, session }: Pick<OpenSession, 'id' | 'session'>,
  expected: string,
): Promise<Occurrence | undefined> {
  const [sought] = expected.split(', ');
  if (sought.length < SHORTEST_SOUGHT) return undefined;
  for (const { block, hits } of await callEngine('search', id, sought)) {
    const placed = session.blocks.get(block);
    if (placed?.block.kind !== 'result' && placed?.block.kind !== 'user') continue;
    const [{ line, excerpt }] = hits;
    const view = {
      thread: placed.thread,
      step: placed.from,
      selection: { type: 'block', id: block, line },
    } as const;
    const fate = placed.from === placed.until ? ', which your window never held whole' : '';
    const source =
      placed.block.kind === 'user' ? `the user’s message at step ${placed.from}` : blockTitle(placed.block);
    const where = `Line ${formatInteger(line)} of ${source}${fate}`;
    return { href: sessionUrl({ type: 'saved', id }, view), where, excerpt };
  }
}

export function Checks({
  open: { id, session },
  checks,
}: {
  open: OpenSession;
  checks: Grade['checks'];
}): ReactNode {
  const { value: occurrences } = useLoaded(
    useCallback(async () => {
      const found: (Occurrence | undefined)[] = [];
      // One at a time: a new search cancels the last.
      for (const { expected } of checks.slice(0, MOST_SOUGHT))
        found.push(await firstOccurrence({ id, session }, expected));
      return found;
    }, [id, session, checks]),
  );
  return (
    <section className={styles.card} aria-label="What the grader expected">
      <h2>
        What the <Term name="grader">grader</Term> expected
      </h2>
      <ul className={styles.checks}>
        {checks.map(({ label, expected, passed }, index) => {
          const occurrence = occurrences?.[index];
          return (
            <li key={index}>
              <span data-won={passed} role="img" aria-label={passed ? 'Passed' : 'Failed'}>
                {passed ? '✓' : '✕'}
              </span>
              <div>
                {label}: <strong>{expected}</strong>
                {occurrence && (
                  <>
                    <Link href={occurrence.href}>{occurrence.where}</Link>
                    <pre>{occurrence.excerpt}</pre>
                  </>
                )}
              </div>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
