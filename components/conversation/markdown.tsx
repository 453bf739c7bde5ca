import MarkdownIt, { type Token } from 'markdown-it';
import { createElement, memo, type ReactNode } from 'react';
import { linker, type TextLinks } from '../ui/linked-text';
import styles from './text.module.css';

/** Past these, a text is shown as it was written: drawing it would hold up the page. */
const MOST_TOKENS = 10_000;
const DEEPEST = 24;

const SAFE_ADDRESS = /^(https?:\/\/|mailto:)/i;

// HTML is off by default. These rules would hide or change what was written: a line's indent, `&lt;`, a link's
// definition, the rule under a line, and the backslash in `C:\.ssh`.
const parser = new MarkdownIt().disable(['newline', 'entity', 'reference', 'lheading', 'text_join']);
// `elementOf` decides instead, so that a link to a local file still reads as its words.
parser.validateLink = () => true;

function elementOf(token: Token, children: ReactNode[], key: number): ReactNode {
  const { tag, hidden, markup } = token;
  // In an agent's messages this is nearly always a name, such as __init__.py.
  if (markup === '__') return [markup, ...children, markup];
  if (tag === 'a' || tag === 'img') {
    const address = String(token.attrGet('href') ?? token.attrGet('src'));
    return SAFE_ADDRESS.test(address) ? (
      <a key={key} href={address} title={address} target="_blank" rel="noreferrer">
        {children}
      </a>
    ) : (
      <span key={key} className={styles.address} title={address}>
        {children}
      </span>
    );
  }
  // A message's headings are not those of the page.
  if (/^h\d$/.test(tag)) return createElement('p', { key, 'data-heading': tag }, children);
  const start = token.attrGet('start') ?? undefined;
  return createElement(hidden ? 'span' : tag, { key, start }, children);
}

function leafOf(token: Token, link: (text: string) => ReactNode, key: number): ReactNode {
  const { type, content } = token;
  if (type === 'hr') return <hr key={key} />;
  if (type === 'image') return elementOf(token, [`[image: ${content}]`], key);
  if (type === 'code_inline') return <code key={key}>{link(content)}</code>;
  if (type === 'fence' || type === 'code_block') return <pre key={key}>{content.replace(/\n$/, '')}</pre>;
  return link(type === 'text_special' ? token.markup : content);
}

function render(text: string, links?: TextLinks): ReactNode {
  const tokens = parser
    .parse(text, {})
    .flatMap((token) => (token.type === 'inline' ? token.children! : token));
  if (tokens.length > MOST_TOKENS) return text;
  const link = linker(links);
  const root: ReactNode[] = [];
  const open: { token: Token; children: ReactNode[] }[] = [];
  for (const [key, token] of tokens.entries()) {
    if (token.nesting === 1) {
      if (open.push({ token, children: [] }) > DEEPEST) return text;
      continue;
    }
    const closed = token.nesting === -1 ? open.pop() : undefined;
    const node = closed ? elementOf(closed.token, closed.children, key) : leafOf(token, link, key);
    (open.at(-1)?.children ?? root).push(node);
  }
  return root;
}

/** Markdown as React's own elements, so nothing in a text can become markup or make the page fetch anything. */
export const Markdown = memo(function Markdown({
  text,
  links,
}: {
  text: string;
  links?: TextLinks;
}): ReactNode {
  return <div className={styles.markdown}>{render(text, links)}</div>;
});
