// Summarises a session that has a log: a recording, a saved session, or a transcript whose tokens had to be counted.

import type { Contents } from '../../core/payload/contents';
import type { Block } from '../../core/session/blocks';
import type { Usage } from '../../core/session/events';
import { isHeldOut, wrappedAgentOf } from '../../core/session/other-agents';
import { REFERENCE_PRICE, type Price } from '../../core/session/prices';
import type { Session } from '../../core/session/session';
import { isEdit, type PlacedBlock, type Thread } from '../../core/session/thread';
import { embeddingCalls, ledgerOf, type Bill } from '../../core/session/totals';
import { InputError } from '../../core/text/errors';
import { textEnds } from '../text-ends';
import type { Happening, ModelCall, Piece, ThreadHistory } from './history';
import { summarise, type Heading } from './summarise';
import type { SessionSummary } from './summary';

const listed = (price: Price): Price | null => (price === REFERENCE_PRICE ? null : price);

/** A text that has been deleted from the store only leaves its result unexplained. */
async function textOf(block: Block, contents: Contents): Promise<string> {
  if (block.kind === 'reasoning' || block.kind === 'summary') return '';
  return (block.kind === 'tools' ? contents.text(block.content) : textEnds(block, contents)).catch(() => '');
}

async function historyOf(
  thread: Thread,
  bills: readonly Bill[],
  model: string | undefined,
  contents: Contents,
): Promise<ThreadHistory> {
  const entries: Happening[] = [];
  const otherCalls: (ModelCall & { kind: 'other' })[] = [];
  const pieces = new Map<PlacedBlock, Piece>();
  const calls = new Map<number, Piece['call']>();
  let steps = 0;

  async function pieceOf(placed: PlacedBlock): Promise<Piece> {
    const { kind, tokens, opaque = [], call, failed, reminder, memory } = placed.block;
    const text = await textOf(placed.block, contents);
    if (call && !calls.has(call.pair))
      calls.set(call.pair, { tool: call.tool, arguments: kind === 'call' ? text : '' });
    const piece: Piece = {
      type: 'item',
      kind,
      texts: [text],
      opaque,
      tokens,
      call: call && calls.get(call.pair),
      failed,
    };
    if (reminder || memory) piece.note = 'reminder';
    pieces.set(placed, piece);
    return piece;
  }

  function stepTo(next: number): void {
    for (; steps + 1 < next; steps++) {
      const { time, model: named } = thread.steps[steps];
      const { usage, price } = bills[steps];
      model = named ?? model;
      entries.push({ type: 'response', time, model, usage, price: listed(price) });
      if (thread.interruptions.includes(steps + 1)) entries.push({ type: 'interruption' });
    }
  }

  const summaries = bills.map(({ otherCalls: usages }): Usage[] => [...usages]);
  for (const entry of thread.history) {
    stepTo(isEdit(entry) ? entry.step : entry.from);
    if (!isEdit(entry)) {
      entries.push(await pieceOf(entry));
      continue;
    }
    const remove = entry.removed.flatMap((placed) => pieces.get(placed) ?? []);
    const insert: Piece[] = [];
    for (const placed of entry.inserted) insert.push(await pieceOf(placed));
    const summaryUsage = entry.edit.summaryCall && summaries[entry.step - 1].shift();
    entries.push({
      type: 'edit',
      time: entry.time,
      move: entry.edit.move,
      changes: [{ remove, insert }],
      summaryUsage,
    });
  }
  stepTo(thread.nextStep);

  for (const { time, model, usage, price = null } of thread.discarded) {
    otherCalls.push({ type: 'response', kind: 'other', time, model, usage, price });
  }
  for (const { usage, price } of embeddingCalls(thread)) {
    const time = thread.steps.at(-1)?.time ?? null;
    otherCalls.push({
      type: 'response',
      kind: 'other',
      time,
      model: price.name,
      usage,
      price: listed(price),
    });
  }
  return { id: thread.id, title: thread.title, model: model ?? '', entries, copied: 0, otherCalls };
}

function agentOf({ start: { origin } }: Session): string {
  if (origin.type === 'import') return origin.format;
  return origin.type === 'live' ? (wrappedAgentOf(origin)?.format ?? origin.agent) : 'spillway';
}

/** Its cost is the workbench's, since both come from one ledger. */
export async function summariseSession(
  session: Session,
  given: Pick<Heading, 'id' | 'source'> & Partial<Heading>,
  contents: Contents,
): Promise<SessionSummary> {
  const { title, origin, policy, model } = session.start;
  if (origin.type === 'replay') throw new InputError(`${given.id} is a what-if, so nothing was spent on it.`);
  const { threads, method } = ledgerOf(session);
  const histories: ThreadHistory[] = [];
  for (const [thread, { bills }] of threads)
    histories.push(await historyOf(thread, bills, model ?? undefined, contents));
  const heading: Heading = {
    key: '',
    title,
    agent: agentOf(session),
    project: (origin.type === 'live' && origin.project) || '',
    policy: policy?.id ?? '',
    ...(isHeldOut(session.start) && { heldOut: true }),
    isLog: true,
    ...given,
    gaps: [...(given.gaps ?? []), ...(method.basis === 'counted' ? ['counted' as const] : [])],
  };
  return summarise(heading, histories);
}
