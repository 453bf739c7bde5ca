import type { ReactNode } from 'react';
import type { Side } from '@/lib/analysis/comparison/sides';
import type { Story } from '@/lib/analysis/comparison/story';
import { shortCallLabel } from '@/lib/core/session/labels';
import { formatBytes, formatCompact, formatInteger, formatPercent, plural } from '@/lib/core/text/format';
import { clip } from '@/lib/core/text/strings';
import { Term } from '../ui/term';
import { Marked } from './marked';
import common from './present.module.css';
import styles from './story.module.css';

const LONGEST_CALL = 60;

/** The large result, and its size beside the context limit. */
export function ProblemSlide({ story, sides }: { story: Story; sides: readonly Side[] }): ReactNode {
  const { result, opening, keyLines, lead } = story;
  const limit = sides[lead.side].session.budget.tokens;
  const times = result.tokens / limit;
  const size =
    times > 1
      ? `${times < 10 ? times.toFixed(1) : formatInteger(times)} times what the model can read at once`
      : `which fills ${formatPercent(times)} of what the model can read at once`;
  const largest = Math.max(limit, result.tokens);
  const bar = (tokens: number, kind: string): ReactNode => (
    <span data-kind={kind} style={{ width: `${(100 * tokens) / largest}%` }} />
  );
  return (
    <div className={common.sheet}>
      <h1>
        One tool call returns {formatBytes(result.bytes)}, {size}
      </h1>
      <div className={styles.scale}>
        <p>
          The result of “{clip(shortCallLabel(result.label), LONGEST_CALL)}”:{' '}
          <strong>
            {formatCompact(result.tokens)} <Term name="token">tokens</Term>
          </strong>{' '}
          in {plural(result.lines, 'line')}. A token is a few characters.
        </p>
        {bar(result.tokens, 'result')}
        <p>
          The model’s <Term name="context-limit">context limit</Term>:{' '}
          <strong>{formatCompact(limit)} tokens</strong>
        </p>
        {bar(limit, 'limit')}
      </div>
      <pre className={styles.wall} data-wraps={result.lines < 10 || undefined}>
        {opening}
      </pre>
      {keyLines.length > 0 && (
        <div className={styles.needle}>
          <h2>The answer depends on {keyLines.length === 1 ? 'one line' : `${keyLines.length} lines`}</h2>
          {keyLines.map(({ number, text, facts }) => (
            <p key={number}>
              <span>Line {formatInteger(number)}</span>
              <code>
                <Marked text={text} facts={facts} />
              </code>
            </p>
          ))}
        </div>
      )}
    </div>
  );
}
