import { isModelOutput, isPreamble } from '../core/session/categories';
import type { Measured } from '../core/payload/content';
import type { Block, BlockId, Handle } from '../core/session/blocks';
import type { Row } from './comparison';
import { keepText, type LiveContext } from './context';
import type { Entry } from './entries';
import { handlesPresentedIn, retrievalOf } from './readers-in-requests';
import { historyOf, type SeenItem } from './seen';

/** A hook cannot replace the output of a command that failed, so Claude Code adds its pointer in a note of this kind. */
const HOOK_NOTE = 'hook additional context';

/** An item that a thread has not met, with its text stored. */
export interface NewItem {
  size: Measured;
  isSummary: boolean;
  retrieval?: Block['retrieval'];
  presents: Handle[];
}

/** Stores what is new in a request. That can take seconds, so it is done before the log is held for writing. */
export async function storeNewItems(
  rows: readonly Row[],
  before: readonly Entry[],
  quotesAnAnswer: (text: string) => boolean,
  context: LiveContext,
): Promise<Map<Row, NewItem>> {
  const { store } = context;
  const mayHoldSummary = hasShrunk(rows, before);
  const added = new Map<Row, NewItem>();
  for (const row of rows.filter(({ entry }) => !entry)) {
    const { kind } = row.item;
    const [text, call] = [row.item.text(), row.call?.item];
    const isMessage = kind === 'user' || kind === 'assistant';
    const size = await keepText(text, context);
    const retrieval =
      call &&
      retrievalOf({ tool: call.call?.tool ?? '', argumentsText: call.text(), tokens: size.tokens }, context);
    const mayPresent = kind === 'result' ? !retrieval : !isModelOutput(row.item) && text.includes(HOOK_NOTE);
    added.set(row, {
      size,
      isSummary: kind === 'summary' || (mayHoldSummary && isMessage && quotesAnAnswer(text)),
      retrieval,
      presents: mayPresent ? await handlesPresentedIn(text, store).catch(() => []) : [],
    });
  }
  return added;
}

/** The history is shorter than it was, or has lost a message of the user's. */
function hasShrunk(rows: readonly Row[], before: readonly Entry[]): boolean {
  const users = (items: readonly (Entry | undefined)[]): number =>
    items.filter((each) => each?.kind === 'user').length;
  return (
    users(rows.map(({ entry }) => entry)) < users(before) ||
    historyOf(rows.map(({ item }) => item)).length < historyOf(before).length
  );
}

export function blockFor(
  { kind, label, call, failed, opaque }: SeenItem,
  size: Measured,
  id: BlockId,
): Block {
  const block: Block = { id, kind, label, ...size };
  if (isPreamble(block)) block.pinned = true;
  if (call && kind !== 'tools') block.call = { pair: id, id: call.id, tool: call.tool || 'unknown' };
  if (failed) block.failed = true;
  if (opaque.length > 0) block.opaque = opaque;
  return block;
}
