import type { ReactNode } from 'react';
import type { CallView } from '@/lib/analysis/reading/call-view';
import type { PlacedBlock } from '@/lib/core/session/thread';
import type { Loaded } from '@/lib/state/excerpts';
import { Folded } from './folded';
import { Terminal } from './terminal';
import styles from './text.module.css';

const BRIEF_VALUE = 80;
const BRIEF_FIELDS = 6;
const TEXT_LINES = 5;
const DIFF_LINES = 14;
const MOST_PARTS = 50;

type Fields = CallView['fields'];

/** Short arguments go beside the tool's name, and the others below it. */
export function splitFields(view: CallView | undefined): { brief: Fields; long: Fields } {
  const fields = view?.fields ?? [];
  const brief = fields
    .filter(([name, value]) => name && value.length <= BRIEF_VALUE && !value.includes('\n'))
    .slice(0, BRIEF_FIELDS);
  return { brief, long: fields.filter((field) => !brief.includes(field)) };
}

interface ArgumentsProps {
  call: PlacedBlock;
  input: Loaded | undefined;
  view: CallView | undefined;
  fields: Fields;
  onOpen(): void;
}

/** A call's command, its edits as diffs, and its long arguments. */
export function CallArguments({ call: { block }, input, view, fields, onOpen }: ArgumentsProps): ReactNode {
  const fold = (key: string | number) => ({ foldKey: `call ${block.id} ${key}`, lines: TEXT_LINES, onOpen });
  const plain = (text: string): ReactNode => <Terminal text={text} />;
  const isUnread = !view || input?.end || input?.error || block.content.type === 'missing';
  if (isUnread || view.edits.length + fields.length > MOST_PARTS) {
    return (
      <Folded {...fold('text')} excerpt={input} size={block}>
        {plain}
      </Folded>
    );
  }
  return (
    <>
      {view.command && (
        <Folded {...fold('command')} excerpt={{ text: view.command }}>
          {(text) => <pre className={styles.command}>{text}</pre>}
        </Folded>
      )}
      {view.edits.map(({ path, lines }, index) => (
        <div key={index}>
          {path && <p className={styles.name}>{path}</p>}
          <Folded {...fold(index)} lines={DIFF_LINES} excerpt={{ text: lines.join('\n') }}>
            {(text) => <Diff text={text} />}
          </Folded>
        </div>
      ))}
      {fields.map(([name, text]) => (
        <div key={name}>
          {name && <p className={styles.name}>{name}</p>}
          <Folded {...fold(`field ${name}`)} excerpt={{ text }}>
            {plain}
          </Folded>
        </div>
      ))}
    </>
  );
}

const LINE_TAGS: Record<string, 'ins' | 'del' | 'i' | undefined> = { '+': 'ins', '-': 'del', '@': 'i' };

function Diff({ text }: { text: string }): ReactNode {
  return (
    <pre className={styles.diff}>
      {text.split('\n').map((line, index) => {
        const Tag = LINE_TAGS[line[0]] ?? 'span';
        return <Tag key={index}>{line === '@@' ? '⋯' : line.replace(/^[-+ ]/, '$& ')}</Tag>;
      })}
    </pre>
  );
}
