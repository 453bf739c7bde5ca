import { createContext, use, type ReactNode } from 'react';
import type { Measured } from '@/lib/core/payload/content';
import { formatBytes, formatInteger } from '@/lib/core/text/format';
import { clip, countLines } from '@/lib/core/text/strings';
import type { Loaded } from '@/lib/state/excerpts';
import { TextButton } from '../ui/controls';
import { ErrorNotice } from '../ui/feedback';
import styles from './text.module.css';

/** A folded text has room for this many characters for each of its lines. */
const LINE_LENGTH = 120;
/** Folding away less than this would save no room. */
const SLACK_LINES = 2;
const MOST_LINES = 2000;
const END_LINES = 4;

/** The list keeps what is unfolded, since a row is taken off the page when it scrolls away. */
export const Folds = createContext<{ unfolded: ReadonlySet<string>; toggle(key: string): void }>({
  unfolded: new Set(),
  toggle: () => undefined,
});

export function useFold(key: string): [isOpen: boolean, toggle: () => void] {
  const { unfolded, toggle } = use(Folds);
  return [unfolded.has(key), () => toggle(key)];
}

const startOf = (text: string, lines: number): string =>
  clip(text.split('\n', lines).join('\n'), lines * LINE_LENGTH);

const endOf = (text: string): string =>
  text
    .trimEnd()
    .slice(-END_LINES * LINE_LENGTH)
    .split('\n')
    .slice(-END_LINES)
    .join('\n');

interface FoldedProps {
  foldKey: string;
  excerpt: Loaded | undefined;
  /** The size of the whole text, if `excerpt` may be only a part of it. */
  size?: Measured;
  /** How many lines show while it is folded. */
  lines: number;
  /** Keeps the last lines in sight too, which is where a command says why it failed. */
  showsEnd?: boolean;
  /** Opens the whole of a text that is too long to show here. */
  onOpen(): void;
  children(text: string): ReactNode;
}

/** A text of any length: its first lines, and a button for the rest. */
export function Folded({
  foldKey,
  excerpt,
  size,
  lines,
  showsEnd,
  onOpen,
  children,
}: FoldedProps): ReactNode {
  const [isOpen, toggle] = useFold(foldKey);
  // It holds about the room that the text will take, so that little moves when that arrives.
  if (!excerpt) return <div aria-busy style={{ height: `${Math.min(size?.lines ?? 1, lines + 1)}lh` }} />;
  if (excerpt.error) return <ErrorNotice error={excerpt.error} />;
  if (size?.content.type === 'missing')
    return <p className={styles.absent}>The transcript does not have this text.</p>;

  const text = excerpt.text.trimEnd().replace(/^\n+/, '');
  const room = lines + SLACK_LINES + (showsEnd ? END_LINES : 0);
  if (!excerpt.end && startOf(text, room) === text) return text && children(text);

  const shown = startOf(text, isOpen ? MOST_LINES : lines);
  const isWhole = !excerpt.end && startOf(text, MOST_LINES) === text;
  const count = excerpt.end && size ? size.lines : countLines(text);
  const all = count > room ? `all ${formatInteger(count)} lines` : 'all of it';
  return (
    <>
      {children(shown)}
      <p className={styles.more}>
        <TextButton aria-expanded={isOpen} onClick={toggle}>
          {isOpen ? 'Show less' : isWhole ? `Show ${all}` : 'Show more'}
        </TextButton>
        {!isWhole && (
          <TextButton onClick={onOpen}>
            Open {all} in the inspector{size && ` (${formatBytes(size.bytes)})`}
          </TextButton>
        )}
      </p>
      {showsEnd && !(isOpen && isWhole) && children(endOf(excerpt.end ?? text))}
    </>
  );
}
