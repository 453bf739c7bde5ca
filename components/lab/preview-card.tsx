import { useCallback, type ReactNode } from 'react';
import type { ComparedPreview, PlantedLine, PreviewMethod } from '@/lib/analysis/preview-comparison';
import { callEngine, useLoaded } from '@/lib/state/engine-calls';
import { formatPercent, plural } from '@/lib/core/text/format';
import { Badge } from '../ui/controls';
import { ErrorNotice } from '../ui/feedback';
import { LinkedText, type TextLinks } from '../ui/linked-text';
import styles from './lab.module.css';

const METHOD_NAMES: Record<PreviewMethod, string> = {
  pointer: 'Pointer',
  firstLines: 'First 10 lines',
  headAndTail: 'Head and tail',
};

interface PreviewCardProps {
  method: PreviewMethod;
  preview: ComparedPreview;
  planted?: PlantedLine;
  showsTokens: boolean;
  links: TextLinks;
}

export function PreviewCard({ method, preview, planted, showsTokens, links }: PreviewCardProps): ReactNode {
  const { text, tokens, quoted, revealsPlanted } = preview;
  const isPointer = method === 'pointer';
  const coverage = isPointer
    ? `Describes the whole file, and quotes ${plural(quoted.length, 'line')}.`
    : `Shows ${formatPercent(quoted.reduce((share, [start, end]) => share + end - start, 0))} of the file, chosen by position.`;
  const along = (share: number): string => `calc((100% - 3px) * ${share})`;
  return (
    <section className={styles.preview} aria-label={METHOD_NAMES[method]}>
      <header>
        <strong>{METHOD_NAMES[method]}</strong>
        {planted && (
          <Badge tone={revealsPlanted ? 'pointer' : 'bad'}>
            {revealsPlanted ? '✓ reveals it' : '✕ misses it'}
          </Badge>
        )}
        <span>{plural(tokens, 'token')}</span>
      </header>
      <div
        className={styles.strip}
        data-scanned={isPointer || undefined}
        title="The bar is the whole file. Its marks are the parts that are quoted below."
        aria-hidden
      >
        {quoted.map(([start, end], index) => (
          <span key={index} style={{ left: along(start), width: `${(end - start) * 100}%` }} />
        ))}
        {planted && (
          <span
            className={styles.planted}
            title="The planted line"
            style={{ left: along(planted.position) }}
          />
        )}
      </div>
      <p className={styles.method}>{coverage}</p>
      <div className={styles.text} tabIndex={0}>
        {showsTokens ? (
          <TokenPieces text={text} />
        ) : (
          <LinkedText text={text} links={isPointer ? links : undefined} />
        )}
      </div>
    </section>
  );
}

function TokenPieces({ text }: { text: string }): ReactNode {
  const { value, error } = useLoaded(useCallback(() => callEngine('pieces', text), [text]));
  if (!value) return error ? <ErrorNotice error={error} /> : <LinkedText text={text} />;
  return (
    <pre className={styles.pieces}>
      {value.map((piece, index) => (
        <span key={index} title={piece.tokens > 1 ? plural(piece.tokens, 'token') : undefined}>
          {piece.text}
        </span>
      ))}
    </pre>
  );
}
