import { useCallback, type ReactNode } from 'react';
import { handleOf } from '@/lib/analysis/handle-use';
import type { Block } from '@/lib/core/session/blocks';
import { isModelOutput } from '@/lib/core/session/categories';
import { originalOf, type PlacedBlock } from '@/lib/core/session/thread';
import { callEngine, useLoaded } from '@/lib/state/engine-calls';
import type { OpenSession } from '@/lib/state/open-session';
import { select } from '@/lib/state/view-store';
import { formatBytes, plural } from '@/lib/core/text/format';
import { AnnotateButton, Annotations } from '../annotations/annotations';
import { ForkButton } from '../chat/fork-dialog';
import { OpaqueParts } from '../conversation/images';
import { EditMemoryButton } from '../memory/edit-memory-button';
import { TextButton } from '../ui/controls';
import { ErrorNotice } from '../ui/feedback';
import { Stack, TabbedPane } from '../ui/pane';
import { blockTitle, KIND_NAMES, MOVE_VERBS, stepSpan } from '../workbench/wording';
import { AsOf } from './as-of';
import { answerLinks, EditLink, sessionLinks } from './links';
import { PayloadPager, type TextPlace } from './payload-pager';
import { parseReaderCall, READER_FIELDS } from './reader-fields';
import { ShortText } from './short-text';
import { TryRetrieval } from './try-retrieval';

const SHORT_BYTES = 20_000;

interface BlockProps {
  open: OpenSession;
  placed: PlacedBlock;
}

export function BlockInspector({ open, placed, place }: BlockProps & { place: TextPlace }): ReactNode {
  // Each version of a note is shown as its own text, and not as a replacement for the previous version.
  const isNote = placed.block.memory && placed.block.pinned;
  const original = isNote ? placed : originalOf(placed);
  const { block } = original;
  const pair = block.call ? open.session.thread(placed.thread).pair(block.call.pair) : {};
  const [call, result] = [pair.call && originalOf(pair.call), pair.result && originalOf(pair.result)];
  const standIn = isNote ? undefined : original.replacedBy;

  const parts = new Map<string, PlacedBlock | undefined>(
    block.call
      ? [
          ['Result', result],
          ['Call', call],
        ]
      : [['Text', original]],
  );
  parts.set(standIn?.block.form === 'truncated' ? 'What was kept' : 'Replacement', standIn);
  const tabs = [...parts].map(
    ([name, part]) =>
      part && {
        name,
        content: <BlockText open={open} placed={part} place={part === placed ? place : undefined} />,
      },
  );
  const canRepeat =
    call && Object.hasOwn(READER_FIELDS, call.block.call?.tool ?? '') && open.session.handles.size > 0;
  return (
    <TabbedPane
      name="Inspector"
      canEnlarge
      title={block.call ? <code>{blockTitle(block)}</code> : isNote ? block.label : KIND_NAMES[block.kind]}
      firstTab={[...parts].find(([, part]) => part === placed)?.[0]}
      actions={
        <>
          <AnnotateButton pane="inspector" target={{ block: placed.block.id }} />
          {block.kind === 'user' ? (
            <ForkButton open={open} from={{ message: block }} />
          ) : (
            <EditMemoryButton open={open} placed={result ?? original} />
          )}
        </>
      }
      below={[...new Set([placed, ...parts.values()])].map(
        (part) =>
          part && <Annotations key={part.block.id} pane="inspector" target={{ block: part.block.id }} />,
      )}
      footer={<Lifetime open={open} placed={placed} />}
      tabs={[
        ...tabs,
        canRepeat && { name: 'Try a retrieval', content: <RepeatRetrieval open={open} call={call.block} /> },
      ]}
    />
  );
}

function BlockText({
  open: { session },
  placed: { block },
  place,
}: BlockProps & { place?: TextPlace }): ReactNode {
  if (block.bytes === 0 && block.opaque?.length) {
    return (
      <Stack>
        <OpaqueParts block={block} />
      </Stack>
    );
  }
  const isJson = block.kind === 'call' || block.kind === 'tools';
  const isReadAsProse = !block.call && !isJson;
  const hasLinks = isReadAsProse || !!block.retrieval || (!!block.form && block.form !== 'truncated');
  if (!hasLinks || place?.line || block.bytes > SHORT_BYTES || block.bytes === 0) {
    return <PayloadPager label={KIND_NAMES[block.kind]} payload={block} place={place} formatsJson={isJson} />;
  }
  return (
    <Stack>
      <ShortText
        content={block.content}
        isProse={isReadAsProse}
        links={
          block.kind === 'assistant' ? answerLinks(session) : sessionLinks(session, block.retrieval?.handle)
        }
      />
    </Stack>
  );
}

function RepeatRetrieval({ open: { session }, call }: { open: OpenSession; call: Block }): ReactNode {
  const { value: args, error } = useLoaded(
    useCallback(async () => (await callEngine('page', call.content, { from: 0 })).text, [call]),
  );
  if (args === undefined) return <ErrorNotice error={error} />;
  const initial = parseReaderCall(call.call?.tool ?? '', args);
  const handles = [...session.handles.values()].map(({ handle }) => handle);
  const handle = typeof initial?.args.handle === 'string' ? initial.args.handle : undefined;
  return (
    <TryRetrieval handles={handles} handle={handle} initial={initial} links={sessionLinks(session, handle)} />
  );
}

function Lifetime({ open: { session }, placed }: BlockProps): ReactNode {
  const { block, from, until, removedBy, addedBy } = placed;
  const last = Math.min(until - 1, session.thread(placed.thread).steps.length);
  const held = handleOf(session, placed)?.handle.name;
  const opened = block.retrieval?.handle;
  const handleLink = (name: string): ReactNode => (
    <TextButton onClick={() => select({ type: 'handle', name })}>{name}</TextButton>
  );
  return (
    <>
      <strong>
        {block.approximate && 'About '}
        {plural(block.tokens, 'token')}
        {block.opaque?.map(
          ({ type, bytes }) => `, and ${formatBytes(bytes)} of ${type} data that is not counted`,
        )}
        .
      </strong>{' '}
      {isModelOutput(block) && !addedBy && from > 1 && `The response to step ${from - 1}. `}
      {opened && <>Read from {handleLink(opened)}. </>}
      {last >= from ? `In the window at ${stepSpan(from, last)}.` : 'It was never in a request.'}
      <AsOf session={session} placed={placed} />
      {block.pinned && ' No policy may remove it.'}
      {block.estimated && ' The what-if assumes this retrieval: no model made it.'}
      {removedBy && (
        <>
          {' '}
          {MOVE_VERBS[removedBy.edit.move]} at step <EditLink placed={removedBy} />
          {held && <>, and kept as {handleLink(held)}</>}.
        </>
      )}
    </>
  );
}
