import { Fragment, useMemo, useState, type ReactNode } from 'react';
import { MASK } from '@/lib/core/text/mask';
import { formatInteger, plural } from '@/lib/core/text/format';
import { Input, TextButton } from '../ui/controls';
import styles from './export.module.css';

const PAGE = 200;

/** Every text that a report will hold, those with a mask first. */
export function TextPreview({ texts }: { texts: string[] }): ReactNode {
  const [query, setQuery] = useState('');
  const [limit, setLimit] = useState(PAGE);
  const masked = useMemo(() => texts.filter((text) => text.includes(MASK)), [texts]);
  const matching = useMemo(
    () =>
      [...new Set([...masked, ...texts])].filter((text) => text.toLowerCase().includes(query.toLowerCase())),
    [masked, texts, query],
  );
  return (
    <section className={styles.preview} aria-label="Preview">
      <div className={styles.summary}>
        <p aria-live="polite">
          {query
            ? `${formatInteger(matching.length)} of ${plural(texts.length, 'text')}`
            : `${plural(texts.length, 'text')}, ${formatInteger(masked.length)} with a secret masked`}
        </p>
        <Input
          type="search"
          aria-label="Look for a word in the report's text"
          placeholder="Look for a word"
          value={query}
          onChange={setQuery}
        />
      </div>
      <ul tabIndex={0} aria-label="Text in the report">
        {matching.slice(0, limit).map((text) => (
          <li key={text}>
            {text.split(MASK).map((part, index) => (
              <Fragment key={index}>
                {index > 0 && <mark>{MASK}</mark>}
                {part}
              </Fragment>
            ))}
          </li>
        ))}
        {matching.length > limit && (
          <li>
            <TextButton onClick={() => setLimit(limit + PAGE)}>Show more</TextButton>
          </li>
        )}
      </ul>
    </section>
  );
}
