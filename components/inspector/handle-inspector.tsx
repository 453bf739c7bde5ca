import { useMemo, type ReactNode } from 'react';
import { describeUse, pointerOf, shareRead } from '@/lib/analysis/handle-use';
import { hasNoModelCalls } from '@/lib/core/session/other-agents';
import type { PlacedHandle } from '@/lib/core/session/session';
import type { PlacedBlock, PlacedEdit } from '@/lib/core/session/thread';
import type { OpenSession } from '@/lib/state/open-session';
import { formatBytes, formatInteger, formatPercent, plural } from '@/lib/core/text/format';
import { isStored } from '@/lib/state/location';
import { PreviewLab } from '../lab/preview-lab';
import { Facts, Stack, TabbedPane } from '../ui/pane';
import { Term } from '../ui/term';
import { blockTitle, shortHandles, tokenCount } from '../workbench/wording';
import { AsOf } from './as-of';
import { ExpireButton } from './expire-button';
import { BlockLink, EditLink, sessionLinks, StepList } from './links';
import type { TextPlace } from './payload-pager';
import { PayloadView } from './payload-view';
import { ShortText } from './short-text';
import { TryRetrieval } from './try-retrieval';

interface HandleProps {
  open: OpenSession;
  placed: PlacedHandle;
}

export function HandleInspector({ open, placed, place }: HandleProps & { place: TextPlace }): ReactNode {
  const { session } = open;
  const { handle, expired } = placed;
  const pointer = useMemo(() => pointerOf(open.session, handle.name), [open, handle]);
  const links = sessionLinks(session, handle.name);
  const hasBody = handle.content.type !== 'missing';
  return (
    <TabbedPane
      name="Inspector"
      canEnlarge
      title={
        <>
          {handle.title} <code>{shortHandles(handle.name)}</code>
        </>
      }
      firstTab={place.line || !pointer ? 'Payload' : 'Pointer'}
      actions={
        !expired &&
        !isStored(open.id) &&
        session.start.origin.type !== 'replay' && <ExpireButton key={handle.name} handle={handle} />
      }
      footer={<HandleUse open={open} placed={placed} pointer={pointer} />}
      tabs={[
        pointer && {
          name: 'Pointer',
          content: (
            <Stack>
              <ShortText content={pointer.block.content} links={links} />
            </Stack>
          ),
        },
        { name: 'Payload', content: <PayloadView handle={handle} place={place} /> },
        hasBody &&
          !expired && {
            name: 'Try a retrieval',
            content: (
              <TryRetrieval
                handles={[...session.handles.values()].flatMap((other) =>
                  other.expired ? [] : other.handle,
                )}
                handle={handle.name}
                links={links}
              />
            ),
          },
        hasBody && { name: 'Lab', content: <PreviewLab handle={handle} /> },
        { name: 'History', content: <History open={open} placed={placed} /> },
      ]}
    />
  );
}

/** The compactions that took the handle's name out of the window, split by whether they put it back. */
function compactionsOf(
  { session }: OpenSession,
  { handle, thread }: PlacedHandle,
): Record<'survived' | 'dropped', PlacedEdit[]> {
  const names = (blocks: PlacedBlock[]): boolean =>
    blocks.some(({ block }) => block.handles?.includes(handle.name));
  const met = session
    .thread(thread)
    .edits.filter(({ edit, removed }) => edit.move === 'compact' && names(removed));
  return {
    survived: met.filter(({ inserted }) => names(inserted)),
    dropped: met.filter(({ inserted }) => !names(inserted)),
  };
}

function HandleUse({ open, placed, pointer }: HandleProps & { pointer?: PlacedBlock }): ReactNode {
  const { handle, retrievals, expired } = placed;
  const held = open.session.blocks.get(handle.block ?? 0);
  const { survived, dropped } = compactionsOf(open, placed);
  const editLinks = (edits: PlacedEdit[]): ReactNode => (
    <StepList
      links={edits.map((edit) => (
        <EditLink key={edit.index} placed={edit} />
      ))}
    />
  );
  const share = shareRead(placed);
  return (
    <>
      <strong>
        {handle.content.type === 'missing' ? (
          'The agent saved this output to a file, whose text is not available here.'
        ) : pointer?.block.form ? (
          <>
            A <Term name="pointer">pointer</Term> of {plural(pointer.block.tokens, 'token')} stands in for a{' '}
            <Term name="payload">payload</Term> of {tokenCount(handle)}.
          </>
        ) : (
          `It holds ${tokenCount(handle)}.`
        )}
      </strong>{' '}
      {retrievals.length === 0 ? (
        hasNoModelCalls(open.session) ? (
          'This session does not record whether it was opened.'
        ) : (
          'The model never opened it.'
        )
      ) : (
        <>
          The model opened it at{' '}
          <StepList
            links={retrievals.map((reply) => (
              <BlockLink key={reply.block.id} session={open.session} placed={reply} />
            ))}
          />
          {share > 0 && `, and read ${formatPercent(share)} of it`}.
        </>
      )}
      {survived.length > 0 && (
        <>
          {' '}
          The summary at {editLinks(survived)} kept its <Term name="handle">handle</Term>.
        </>
      )}
      {dropped.length > 0 && (
        <>
          {' '}
          The summary at {editLinks(dropped)} dropped its <Term name="handle">handle</Term>.
        </>
      )}
      {held && <AsOf session={open.session} placed={held} />}
      {expired && (
        <>
          {' '}
          <strong>Expired before step {expired.step}.</strong> {expired.why}
        </>
      )}
    </>
  );
}

function History({ open: { session }, placed }: HandleProps): ReactNode {
  const { handle, step, retrievals, expired } = placed;
  const why = session.blocks.get(handle.block ?? 0)?.removedBy?.edit.why;
  const hasSteps = !hasNoModelCalls(session);
  const size = `${formatBytes(handle.bytes)} · ${plural(handle.lines, 'line')} · ${formatInteger(handle.tokens)} tokens`;
  return (
    <Stack>
      <Facts
        facts={[
          ['From', <code key="source">{handle.source}</code>],
          !!handle.path && ['Saved as', <code key="path">{handle.path}</code>],
          handle.content.type !== 'missing' && [
            'Size',
            `${size}${handle.approximate ? ' (approximate)' : ''}`,
          ],
          ['Stored outside', `From step ${step}. ${why ?? ''}`, 'offload'],
          !!expired && ['Expired', `Before step ${expired.step}, by the ${expired.by}. ${expired.why}`],
          hasSteps && ['Use', `It was ${describeUse(placed)}.`],
          hasSteps && [
            'Retrievals',
            retrievals.length === 0
              ? 'None'
              : retrievals.map((reply) => (
                  <div key={reply.block.id}>
                    <BlockLink session={session} placed={reply}>
                      Step {reply.from}
                    </BlockLink>{' '}
                    <code>{blockTitle(reply.block)}</code> +{tokenCount(reply.block)}
                  </div>
                )),
            'retrieval',
          ],
        ]}
      />
    </Stack>
  );
}
