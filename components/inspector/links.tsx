import { Fragment, type ReactNode } from 'react';
import type { Content } from '@/lib/core/payload/content';
import { isOtherAgentsRun } from '@/lib/core/session/other-agents';
import type { Session } from '@/lib/core/session/session';
import type { PlacedBlock, PlacedEdit } from '@/lib/core/session/thread';
import { revealBlock } from '@/lib/state/open-session';
import { select } from '@/lib/state/view-store';
import { TextButton } from '../ui/controls';
import type { TextLinks } from '../ui/linked-text';

const MOST_LINKS = 8;

export const sessionLinks = (session: Session, handle?: string): TextLinks => ({
  handle,
  hasHandle: (name) => session.handles.has(name),
  open: (name, line) => select({ type: 'handle', name, line }),
});

/** For what the model wrote. Its line numbers are those of the file or handle that it last named, or of the only one. */
export function answerLinks(session: Session): TextLinks {
  const { origin } = session.start;
  const attached = origin.type === 'task' ? [...origin.attachments] : [];
  for (const { block } of session.blocks.values()) if (block.attachments) attached.push(...block.attachments);
  const isOnlyOne = session.handles.size === 1 && attached.length <= 1 && !isOtherAgentsRun(session.start);
  return {
    ...sessionLinks(session, isOnlyOne ? [...session.handles.keys()][0] : undefined),
    files: new Map(attached.map(({ name, content }) => [name, (line) => openLine(session, content, line)])),
  };
}

/** A file is in a handle if it was offloaded, and otherwise only in the result that read it. */
function openLine(session: Session, content: Content, line: number): void {
  const holds = (other: { content: Content }): boolean =>
    JSON.stringify(other.content) === JSON.stringify(content);
  const held = [...session.handles.values()].find(({ handle }) => holds(handle));
  if (held) return select({ type: 'handle', name: held.handle.name, line });
  const read = [...session.blocks.values()].find(({ block }) => holds(block));
  if (read) select({ type: 'block', id: read.block.id, line });
}

export function EditLink({ placed: { index, step } }: { placed: PlacedEdit }): ReactNode {
  return <TextButton onClick={() => select({ type: 'edit', index }, step)}>{step}</TextButton>;
}

export function BlockLink({
  session,
  placed,
  children,
}: {
  session: Session;
  placed: PlacedBlock;
  children?: ReactNode;
}): ReactNode {
  return <TextButton onClick={() => revealBlock(session, placed)}>{children ?? placed.from}</TextButton>;
}

/** "step 4", or "steps 4, 9 and 24". */
export function StepList({ links }: { links: ReactNode[] }): ReactNode {
  const shown =
    links.length > MOST_LINKS
      ? [...links.slice(0, MOST_LINKS - 1), `${links.length - MOST_LINKS + 1} more`]
      : links;
  return (
    <>
      {links.length === 1 ? 'step ' : 'steps '}
      {shown.map((link, index) => (
        <Fragment key={index}>
          {index > 0 && (index === shown.length - 1 ? ' and ' : ', ')}
          {link}
        </Fragment>
      ))}
    </>
  );
}
