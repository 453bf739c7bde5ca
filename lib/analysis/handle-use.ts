import type { PlacedHandle, Session } from '../core/session/session';
import { originalOf, type PlacedBlock } from '../core/session/thread';
import { formatInteger, formatPercent } from '../core/text/format';

/** The first block that names a handle: its pointer, a one-line reference, or the summary that links to an archive. */
export function pointerOf(session: Session, name: string): PlacedBlock | undefined {
  for (const placed of session.blocks.values()) if (placed.block.handles?.includes(name)) return placed;
}

/** The handle that holds a block, or that the block stands in for. */
export function handleOf(session: Session, placed: PlacedBlock): PlacedHandle | undefined {
  const standIn = placed.block.form ? placed : placed.replacedBy;
  // A reader's reply, once shortened, names the handle that it read. That handle does not hold the reply.
  return originalOf(placed).block.retrieval
    ? undefined
    : session.handles.get(standIn?.block.handles?.[0] ?? '');
}

/** The share of a payload that replies showed. Bytes that were shown twice count once. */
export function shareRead({ handle, retrievals }: PlacedHandle): number {
  const ranges = retrievals.flatMap(({ block }) => block.retrieval?.ranges ?? []).sort((a, b) => a[0] - b[0]);
  let [covered, reached] = [0, 0];
  for (const [start, end] of ranges) {
    covered += Math.max(0, end - Math.max(start, reached));
    reached = Math.max(reached, end);
  }
  return handle.bytes ? Math.min(1, covered / handle.bytes) : 0;
}

/** "opened 3 times, and 4% of it was read". No share is given if it was only queried, by SQL or code. */
export function describeUse(placed: PlacedHandle): string {
  const opens = placed.retrievals.length;
  if (opens === 0) return 'never opened';
  const share = shareRead(placed);
  const opened = `opened ${['once', 'twice'][opens - 1] ?? `${formatInteger(opens)} times`}`;
  return share > 0 ? `${opened}, and ${formatPercent(share)} of it was read` : opened;
}
