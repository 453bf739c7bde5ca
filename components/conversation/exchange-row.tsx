import { useMemo, type ReactNode } from 'react';
import { viewOfCall } from '@/lib/analysis/reading/call-view';
import { showsFailure } from '@/lib/analysis/reading/excerpt';
import { shortPaths } from '@/lib/core/session/labels';
import type { PlacedBlock } from '@/lib/core/session/thread';
import { formatAge } from '@/lib/core/text/format';
import { oneLine } from '@/lib/core/text/strings';
import { useExcerpt } from '@/lib/state/excerpts';
import { Badge } from '../ui/controls';
import { blockTitle, tokenCount } from '../workbench/wording';
import { BlockBody, Cost, FORM_WORDS, Gone, NoteButton, Notes, Size } from './block-body';
import { CallArguments, splitFields } from './call-arguments';
import styles from './conversation.module.css';
import { blocksIn, type EntryOf } from './entries';
import { useFate, useReading } from './reading';

const RESULT_LINES = 5;
/** A call this large, such as one that writes a file, has its own size shown. */
const LARGE_CALL = 200;
const COMMAND_IN_NAME = 80;

type Exchange = EntryOf<'exchange'>;

/** A call, with its result. */
export function ExchangeRow({ entry }: { entry: Exchange }): ReactNode {
  const { call, result } = entry;
  const blocks = blocksIn(entry);
  const [first, last] = [blocks[0], blocks[blocks.length - 1]];
  const { inspect } = useReading();
  const [callFate, resultFate] = [useFate(entry, call), useFate(entry, result)];
  const shown = resultFate.shown ?? last;
  const [input, output] = [useExcerpt(call?.block.content), useExcerpt(resultFate.shown?.block.content)];
  const view = useMemo(() => input && viewOfCall(input.text), [input]);
  const { tool } = first.block.call!;
  const [failed, { form }] = [result?.block.failed, shown.block];
  const isFailed = useMemo(
    () => (input && output ? showsFailure({ tool, input: input.text }, output, failed) : !!failed),
    [tool, input, output, failed],
  );
  const inspectBlock = ({ block }: PlacedBlock): void => inspect(entry, { type: 'block', id: block.id });
  const isCallLarge = first !== last && first.block.tokens >= LARGE_CALL;
  const { brief, long } = splitFields(view);
  const subject = view?.subject && shortPaths(view.subject);
  // Someone who uses speech says the words that they see, so the name must hold those.
  const shownWords = [subject, ...brief.map(([field, value]) => `${field}: ${value}`)].filter(Boolean);
  const words = [tool, ...shownWords, view?.command && oneLine(view.command, COMMAND_IN_NAME)].filter(
    Boolean,
  );
  const name = [
    words.length > 1 ? words.join(' ') : blockTitle(first.block),
    isFailed && 'failed',
    form && FORM_WORDS[form],
  ];
  return (
    <div className={styles.exchange}>
      <div
        className={styles.card}
        data-failed={isFailed || undefined}
        data-gone={!!callFate.removedBy || undefined}
      >
        <div className={styles.cardHead}>
          <button
            type="button"
            data-head
            data-minor={!!view?.command || undefined}
            aria-label={name.filter(Boolean).join(', ')}
            title={first.block.label}
            onClick={() => inspectBlock(last)}
          >
            <strong>{tool}</strong> {subject && <span>{subject} </span>}
            {brief.map(([field, value]) => (
              <code key={field}>
                <i>{field}:</i> {value}{' '}
              </code>
            ))}
          </button>
          <div className={styles.facts}>
            {isFailed && <Badge tone="bad">failed</Badge>}
            {!result && <Badge>no result</Badge>}
            {isCallLarge && <span>{tokenCount(first.block)} in the call</span>}
            <Size placed={last} shown={shown} />
            <Cost entry={entry} blocks={isCallLarge ? blocks : [last]} />
            <Duration entry={entry} />
            <NoteButton placed={first} />
          </div>
        </div>
        {call && (
          <div className={styles.part} data-gone={!!callFate.removedBy || undefined}>
            {callFate.removedBy && callFate.removedBy !== resultFate.removedBy && (
              <Gone entry={entry} by={callFate.removedBy} what="This call" />
            )}
            <CallArguments
              call={call}
              input={input}
              view={view}
              fields={long}
              onOpen={() => inspectBlock(call)}
            />
          </div>
        )}
        {result && (
          <BlockBody entry={entry} placed={result} look="output" lines={RESULT_LINES} showsEnd={isFailed} />
        )}
      </div>
      <Notes blocks={blocks} />
    </div>
  );
}

function Duration({ entry: { call, result } }: { entry: Exchange }): ReactNode {
  const ms = call?.time != null && result?.time != null ? Math.round(result.time - call.time) : 0;
  // A file that has one time for a whole turn gives both the same.
  if (ms <= 0) return null;
  return (
    <span title="From the call to its result, including any wait for the user’s approval">
      took {ms < 1000 ? `${ms} ms` : ms < 10_000 ? `${(ms / 1000).toFixed(1)} s` : formatAge(ms)}
    </span>
  );
}
