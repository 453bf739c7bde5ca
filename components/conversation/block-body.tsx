import { useMemo, type ReactNode } from 'react';
import { handleOf } from '@/lib/analysis/handle-use';
import { viewOfResult } from '@/lib/analysis/reading/result-view';
import type { Measured } from '@/lib/core/payload/content';
import type { PlacedBlock, PlacedEdit } from '@/lib/core/session/thread';
import { formatCompact, formatUsd, plural } from '@/lib/core/text/format';
import { useExcerpt } from '@/lib/state/excerpts';
import { AnnotateButton, Annotations } from '../annotations/annotations';
import { Badge, TextButton } from '../ui/controls';
import { LinkedText } from '../ui/linked-text';
import { Term } from '../ui/term';
import { MOVE_VERBS, tokenCount } from '../workbench/wording';
import styles from './conversation.module.css';
import type { Entry } from './entries';
import { formsOf } from './fate';
import { Folded, useFold } from './folded';
import { OpaqueParts } from './images';
import { Markdown } from './markdown';
import { useFate, useReading } from './reading';
import { Terminal } from './terminal';

/** A pointer is short, and is all that the model had, so it is worth more room than a result. */
const POINTER_LINES = 12;
/** Less than this would be shown as $0.000. */
const LEAST_COST = 0.0005;

export const FORM_WORDS = {
  pointer: 'offloaded',
  reference: 'offloaded',
  truncated: 'truncated',
  cleared: 'cleared',
};

const FORM_TERMS = {
  pointer: 'offload',
  reference: 'ageing',
  truncated: 'truncation',
  cleared: 'clearing',
} as const;

interface BodyProps {
  entry: Entry;
  placed: PlacedBlock;
  look: 'prose' | 'output';
  lines: number;
  showsEnd?: boolean;
}

/** A message's or a result's text as the model has it at the playhead, with the original a click away. */
export function BlockBody(props: BodyProps): ReactNode {
  const { entry, placed } = props;
  const { open, links, inspect } = useReading();
  const { shown = placed, removedBy } = useFate(entry, placed);
  const [showsOriginal, toggle] = useFold(`original ${placed.block.id}`);
  const { block } = shown;
  const handle = block.form && handleOf(open.session, shown)?.handle;
  const original = shown === placed ? handle : placed.block;
  const isPointer = block.form === 'pointer' || block.form === 'reference';
  const linked = isPointer || block.retrieval ? (block.retrieval?.handle ?? block.handles?.[0]) : undefined;
  const openBlock = (id: number) => (): void => inspect(entry, { type: 'block', id });
  return (
    <>
      <div className={styles.part} data-gone={!!removedBy || undefined}>
        {removedBy && (
          <Gone entry={entry} by={removedBy} what={block.kind === 'result' ? 'This result' : 'This'} />
        )}
        <BlockText
          {...props}
          foldKey={`text ${block.id}`}
          size={block}
          lines={isPointer ? POINTER_LINES : props.lines}
          onOpen={openBlock(block.id)}
          draw={
            linked ? (text) => <LinkedText text={text} links={{ ...links, handle: linked }} /> : undefined
          }
        />
        <OpaqueParts block={block} />
        {original && original.content.type !== 'missing' && (
          <p className={styles.aside}>
            The model has this {isPointer ? 'pointer' : 'text'} in place of {plural(original.tokens, 'token')}
            {shown.from > placed.from && `, from step ${shown.from} on`}.{' '}
            <TextButton aria-expanded={showsOriginal} onClick={toggle}>
              {showsOriginal ? 'Hide the original' : 'Show the original'}
            </TextButton>
          </p>
        )}
      </div>
      {original && showsOriginal && (
        <div className={styles.part} data-gone>
          <p className={styles.aside}>The original, which is not in the window:</p>
          <BlockText
            {...props}
            foldKey={`whole ${placed.block.id}`}
            size={original}
            lines={POINTER_LINES}
            onOpen={
              handle
                ? () => inspect(entry, { type: 'handle', name: handle.name, line: 1 })
                : openBlock(placed.block.id)
            }
          />
          {shown !== placed && !block.opaque && <OpaqueParts block={placed.block} />}
        </div>
      )}
    </>
  );
}

interface TextProps extends BodyProps {
  foldKey: string;
  size: Measured;
  draw?(text: string): ReactNode;
  onOpen(): void;
}

function BlockText({ placed, look, draw, ...fold }: TextProps): ReactNode {
  const { links } = useReading();
  const loaded = useExcerpt(fold.size.content);
  const isPlain = look === 'prose' || !!draw;
  const { excerpt, about } = useMemo(() => {
    if (!loaded || isPlain) return { excerpt: loaded };
    const { output, about } = viewOfResult(loaded.text);
    return { excerpt: { ...loaded, text: output }, about };
  }, [loaded, isPlain]);
  if (fold.size.bytes === 0 && placed.block.opaque) return null;
  const isEmpty = excerpt?.text === '' && !excerpt.error && fold.size.content.type !== 'missing';
  return (
    <>
      <Folded {...fold} excerpt={excerpt}>
        {draw ??
          ((text) => (look === 'prose' ? <Markdown text={text} links={links} /> : <Terminal text={text} />))}
      </Folded>
      {(about || isEmpty) && (
        <p className={styles.aside}>
          {[isEmpty && (look === 'prose' ? 'No text' : 'No output'), about].filter(Boolean).join(' · ')}
        </p>
      )}
    </>
  );
}

/** Says in words what the dimming means. */
export function Gone({ entry, by, what }: { entry: Entry; by: PlacedEdit; what: string }): ReactNode {
  const { inspect } = useReading();
  const { move } = by.edit;
  return (
    <p className={styles.gone}>
      {what} left the window at{' '}
      <TextButton onClick={() => inspect({ ...entry, step: by.step }, { type: 'edit', index: by.index })}>
        step {by.step}
      </TextButton>{' '}
      ({move === 'rewrite' ? 'removed' : MOVE_VERBS[move].toLowerCase()}).
    </p>
  );
}

/** "3.5k → 308 tokens" for a block that has been shortened. */
export function Size({ placed, shown }: { placed: PlacedBlock; shown: PlacedBlock }): ReactNode {
  const { form, estimated, tokens } = shown.block;
  return (
    <>
      {form && (
        <Badge tone={form === 'truncated' ? 'warn' : 'pointer'}>
          <Term name={FORM_TERMS[form]}>{FORM_WORDS[form]}</Term>
        </Badge>
      )}
      {estimated && <Badge>estimated</Badge>}
      {(tokens > 0 || shown !== placed) && (
        <span>
          {shown !== placed && `${formatCompact(placed.block.tokens)} → `}
          {tokenCount(shown.block)}
        </span>
      )}
    </>
  );
}

/** What it cost to send some blocks again at each step, for as long as they or their pointers stayed. */
export function Cost({ entry, blocks }: { entry: Entry; blocks: PlacedBlock[] }): ReactNode {
  const { carried } = useReading().figuresOf(entry.thread);
  const { costUsd } = carried(blocks.flatMap(formsOf));
  if (costUsd < LEAST_COST) return null;
  return (
    <span title="Estimated: its share of the input cost of every step that had it in the window">
      ≈{formatUsd(costUsd)} for {plural(carried(formsOf(blocks[0])).steps, 'step')}
    </span>
  );
}

export const NoteButton = ({ placed }: { placed: PlacedBlock }): ReactNode => (
  <span className={styles.noteButton}>
    <AnnotateButton pane="conversation" target={{ block: placed.block.id }} />
  </span>
);

/** The user's notes on some blocks, and on whatever took their place. */
export const Notes = ({ blocks }: { blocks: PlacedBlock[] }): ReactNode =>
  blocks
    .flatMap(formsOf)
    .map(({ block: { id } }) => <Annotations key={id} pane="conversation" target={{ block: id }} />);
