import Anser from 'anser';
import { memo, type CSSProperties, type ReactNode } from 'react';
import styles from './text.module.css';

const MOST_SPANS = 5000;

/** A window's title, a hyperlink's address or a choice of character set. */
const UNPRINTED = /\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[()][A-Z\d]/g;

/** A progress bar writes over its line again and again. */
const lastWritten = (line: string): string => line.split('\r').findLast(Boolean) ?? '';

function styleOf({ fg, bg, decorations }: Anser.AnserJsonEntry): CSSProperties {
  return {
    // The hue is the terminal's, and the lightness is one that can be read on this page.
    color: fg ? `oklch(from rgb(${fg}) var(--ink) c h)` : undefined,
    background: bg ? `color-mix(in srgb, rgb(${bg}) 14%, transparent)` : undefined,
    fontWeight: decorations.includes('bold') ? 700 : undefined,
    fontStyle: decorations.includes('italic') ? 'italic' : undefined,
    textDecoration: decorations.includes('underline') ? 'underline' : undefined,
  };
}

function coloured(text: string): ReactNode {
  if (!text.includes('\x1b')) return text;
  const parts = Anser.ansiToJson(text.replace(UNPRINTED, ''), { remove_empty: true });
  if (parts.length > MOST_SPANS) return parts.map(({ content }) => content).join('');
  return parts.map((part, index) => (
    <span key={index} style={styleOf(part)}>
      {part.content}
    </span>
  ));
}

/** Text as a terminal would show it. */
export const Terminal = memo(function Terminal({ text }: { text: string }): ReactNode {
  const written = text.includes('\r') ? text.split('\n').map(lastWritten).join('\n') : text;
  return <pre className={styles.terminal}>{coloured(written)}</pre>;
});
