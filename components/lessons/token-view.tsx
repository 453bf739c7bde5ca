import type { ReactNode } from 'react';
import { plural } from '@/lib/core/text/format';
import type { TokenPiece } from '@/lib/core/tokens/boundaries';
import { DEFAULT_ENCODING } from '@/lib/core/tokens/encodings';
import { PRIMER_EXAMPLES } from '@/lib/demo/lessons/primer';
import { Button, Field, TextArea } from '../ui/controls';
import styles from './primer.module.css';

/** More would be too many to look at, and slow to draw at each key. */
const MOST_SHOWN = 2000;

export const tokensOf = (pieces: TokenPiece[]): number =>
  pieces.reduce((total, { tokens }) => total + tokens, 0);

/** As a reader counts them: an emoji or a letter with its marks is one. */
const charactersOf = (text: string): number => [...new Intl.Segmenter().segment(text)].length;

const INVISIBLE: Record<string, string> = { '\n': '↵', '\t': '⇥', '\u200d': '⁀' };
const madeVisible = (text: string): string => text.replace(/[\n\t\u200d]/g, (mark) => INVISIBLE[mark]);

interface TokenViewProps {
  text: string;
  /** Of the text, or of what it was a moment ago. Undefined until the vocabulary has loaded. */
  pieces?: TokenPiece[];
  onChange(text: string): void;
}

export function TokenView({ text, pieces, onChange }: TokenViewProps): ReactNode {
  return (
    <section aria-label="Tokens">
      <Field label="Your text">
        <TextArea rows={2} dir="auto" value={text} onChange={onChange} />
      </Field>
      <div className={styles.buttons} role="group" aria-label="Examples">
        <span className="muted">Or try:</span>
        {Object.entries(PRIMER_EXAMPLES).map(([name, example]) => (
          <Button key={name} onClick={() => onChange(example)}>
            {name}
          </Button>
        ))}
      </div>
      {pieces ? <Tokens pieces={pieces} /> : <p role="status">Loading the vocabulary…</p>}
    </section>
  );
}

function Tokens({ pieces }: { pieces: TokenPiece[] }): ReactNode {
  const text = pieces.map((piece) => piece.text).join('');
  return (
    <>
      <p className={styles.count} role="status">
        <strong>{plural(tokensOf(pieces), 'token')}</strong> for {plural(charactersOf(text), 'character')}
      </p>
      <div
        className={styles.tokens}
        role="group"
        aria-label="The text, cut into tokens"
        dir="auto"
        tabIndex={0}
      >
        {pieces.slice(0, MOST_SHOWN).map((piece, at) => (
          <span key={at}>
            {madeVisible(piece.text)}
            {piece.tokens > 1 && <sup>×{piece.tokens}</sup>}
          </span>
        ))}
        {pieces.length > MOST_SHOWN && ' … The rest is counted, but not shown.'}
      </div>
      <p className="muted">
        Each box is a token, and a space usually belongs to the word after it.
        {pieces.some(({ tokens }) => tokens > 1) &&
          ' A box marked ×2 or more takes that many: the vocabulary has no token for all of it.'}{' '}
        This is OpenAI’s vocabulary {DEFAULT_ENCODING}. Other models cut text a little differently.
      </p>
    </>
  );
}
