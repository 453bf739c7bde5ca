import type { ReactNode } from 'react';
import { escapeRegExp } from '@/lib/core/text/strings';
import { TextButton } from './controls';
import styles from './linked-text.module.css';

const REFERENCE = /\b(?:h_[0-9a-f]{4,}|L[1-9]\d*)\b/;

export interface TextLinks {
  /** Whose lines the text's line numbers are, until it names another handle. */
  handle?: string;
  hasHandle(name: string): boolean;
  open(handle: string, line?: number): void;
  /** Attached files, by name. Line numbers that follow a file's name are that file's. */
  files?: ReadonlyMap<string, (line: number) => void>;
}

/** Returns a function that makes links in the pieces of one text, which it must be given in order. */
export function linker(links: TextLinks | undefined): (text: string) => ReactNode {
  if (!links) return (text) => text;
  const { handle, files, hasHandle, open } = links;
  const names = [...(files?.keys() ?? [])].sort((a, b) => b.length - a.length).map(escapeRegExp);
  const named = names.map((name) => `(?<![\\w.-])${name}(?![\\w-]|\\.\\w)`);
  const pattern = new RegExp(`(${[...named, REFERENCE.source].join('|')})`);
  let openLine = handle ? (line: number): void => open(handle, line) : undefined;

  function link(part: string, key: number): ReactNode {
    const [file, isHandle] = [files?.get(part), part.startsWith('h_')];
    if (file) openLine = file;
    if (file || (isHandle && !hasHandle(part))) return part;
    if (isHandle) openLine = (line) => open(part, line);
    const target = openLine;
    if (!target) return part;
    return (
      <TextButton key={key} onClick={() => (isHandle ? open(part) : target(Number(part.slice(1))))}>
        {part}
      </TextButton>
    );
  }
  return (text) => text.split(pattern).map((part, at) => (at % 2 ? link(part, at) : part));
}

/** Plain text, in which handles and line numbers open what they name. */
export function LinkedText({
  text,
  links,
  isProse,
}: {
  text: string;
  links?: TextLinks;
  isProse?: boolean;
}): ReactNode {
  const link = linker(links);
  return (
    <pre className={isProse ? `${styles.text} ${styles.prose}` : styles.text}>
      {text.split('\n').map((line, index) => (
        <span key={index}>{link(line)}</span>
      ))}
    </pre>
  );
}
