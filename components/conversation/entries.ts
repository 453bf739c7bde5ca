import type { BlockId } from '@/lib/core/session/blocks';
import { isPreamble } from '@/lib/core/session/categories';
import type { Session } from '@/lib/core/session/session';
import {
  isEdit,
  stepOfBlock,
  type PlacedBlock,
  type PlacedEdit,
  type Thread,
} from '@/lib/core/session/thread';
import { FEWEST_TOOLS_TO_FOLD } from '../window/fold';

type Content =
  /** The line above a model call's response. */
  | { type: 'step' }
  /** `answers` is the message before it, in a thread with no tool calls, where a command's output is a user's message. */
  | { type: 'message'; placed: PlacedBlock; answers?: PlacedBlock }
  | { type: 'exchange'; call?: PlacedBlock; result?: PlacedBlock }
  /** The system text and the tools that a thread starts with, where those are many blocks. */
  | { type: 'preamble'; pieces: PlacedBlock[] }
  | { type: 'edit'; placed: PlacedEdit }
  | { type: 'sub-agent'; started: Thread };

/** One row of the conversation. */
export type Entry = Content & {
  /** It stays the same while the session grows. */
  key: string;
  thread: Thread;
  step: number;
  /** On a row of an unfolded sub-agent: how deep it is, and the step of the outermost thread that it falls under. */
  nested?: { depth: number; step: number };
};
export type EntryOf<Type extends Entry['type']> = Extract<Entry, { type: Type }>;

/** The step that an entry has on the timeline. */
export const outerStep = ({ nested, step }: Entry): number => nested?.step ?? step;

export const isShortenedOnArrival = (placed: PlacedBlock): boolean =>
  !!placed.replacedBy && placed.until === placed.from;

export function blocksIn(entry: Entry): PlacedBlock[] {
  if (entry.type === 'exchange') return [entry.call, entry.result].filter((placed) => !!placed);
  if (entry.type === 'preamble') return entry.pieces;
  return entry.type === 'message' ? [entry.placed] : [];
}

/** A thread's rows as far as its last step but one, which stay as they are when it grows. */
interface Settled {
  /** What the rows depend on, besides the history. */
  layout: string;
  last: PlacedBlock | PlacedEdit;
  history: number;
  step: number;
  entries: Entry[];
  unanswered: Map<BlockId, EntryOf<'exchange'>>;
}

const settledRows = new WeakMap<Thread, Settled>();

export function entriesOf(session: Session, thread: Thread): Entry[] {
  const subAgents = new Map<BlockId | undefined, Thread[]>();
  for (const other of session.threads.values()) {
    subAgents.set(other.startedBy, [...(subAgents.get(other.startedBy) ?? []), other]);
  }
  const { history } = thread;
  const hasCalls = history.some((placed) => !isEdit(placed) && placed.block.call);
  const layout = `${session.threads.size} ${hasCalls}`;
  const known = settledRows.get(thread);
  const settled = known?.layout === layout && history[known.history - 1] === known.last ? known : undefined;
  const unanswered = new Map(settled?.unanswered);
  for (const entry of unanswered.values()) entry.result = undefined;
  const entries = settled?.entries.slice() ?? [];
  let step = settled?.step ?? 0;

  function addStepsBefore(next: number): void {
    while (step + 1 < next) entries.push({ type: 'step', key: `s${++step}`, thread, step });
  }
  function addBlock(placed: PlacedBlock): void {
    const { id, kind, call } = placed.block;
    const place = { key: `b${id}`, thread, step: placed.addedBy?.step ?? stepOfBlock(placed) };
    const asked = call && kind === 'result' && unanswered.get(call.pair);
    if (asked) {
      asked.result = placed;
      unanswered.delete(call.pair);
    } else if (call && (kind === 'call' || kind === 'result')) {
      const entry = { type: 'exchange', [kind]: placed, ...place } as const;
      entries.push(entry);
      if (kind === 'call') unanswered.set(call.pair, entry);
    } else {
      const last = entries.at(-1);
      const before = !hasCalls && kind === 'user' && last?.type === 'message' ? last.placed : undefined;
      const answers = before?.block.kind === 'assistant' ? before : undefined;
      entries.push({ type: 'message', placed, answers, ...place });
    }
    for (const started of subAgents.get(id) ?? [])
      entries.push({ type: 'sub-agent', started, ...place, key: `t${started.id}` });
  }
  function addEdit(placed: PlacedEdit): void {
    // An edit of one result as it arrives shows on that result's own row, and so does any shorter form of a block.
    if (placed.removed.length === 1 && isShortenedOnArrival(placed.removed[0])) return;
    entries.push({ type: 'edit', placed, key: `e${placed.index}`, thread, step: placed.step });
    for (const added of placed.inserted) {
      if (!(added.replaces && added.block.form) && added.block.kind !== 'tools') addBlock(added);
    }
  }

  const end = history.findIndex((placed) => isEdit(placed) || !isPreamble(placed.block));
  const pieces = history.slice(0, end < 0 ? undefined : end) as PlacedBlock[];
  const isFolded = pieces.filter(({ block }) => block.kind === 'tools').length >= FEWEST_TOOLS_TO_FOLD;
  if (isFolded && !settled) entries.push({ type: 'preamble', pieces, key: 'preamble', thread, step: 1 });
  const stepOf = (placed: PlacedBlock | PlacedEdit): number => (isEdit(placed) ? placed.step : placed.from);
  const lastSettled = history.findLastIndex((placed) => stepOf(placed) < thread.steps.length);
  for (let at = settled?.history ?? (isFolded ? pieces.length : 0); at < history.length; at++) {
    const placed = history[at];
    addStepsBefore(stepOf(placed));
    if (isEdit(placed)) addEdit(placed);
    else addBlock(placed);
    if (at !== lastSettled) continue;
    const rows = { entries: entries.slice(), unanswered: new Map(unanswered) };
    settledRows.set(thread, { layout, last: placed, history: at + 1, step, ...rows });
  }
  addStepsBefore(thread.nextStep);
  return entries;
}

/** Puts each unfolded sub-agent's own entries after its row. */
export function withSubAgents(session: Session, entries: Entry[], unfolded: ReadonlySet<string>): Entry[] {
  if (unfolded.size === 0) return entries;
  return entries.flatMap((entry) => {
    if (entry.type !== 'sub-agent' || !unfolded.has(entry.key)) return entry;
    const nested = { depth: (entry.nested?.depth ?? 0) + 1, step: outerStep(entry) };
    const own = entriesOf(session, entry.started).map((each) => ({
      ...each,
      key: `${entry.key}/${each.key}`,
      nested,
    }));
    return [entry, ...withSubAgents(session, own, unfolded)];
  });
}

type Filter = (entry: Entry, failed: ReadonlySet<BlockId>) => boolean;

export const FILTERS = {
  Everything: () => true,
  Messages: ({ type }) => type === 'message',
  'Tool calls': ({ type }) => type === 'exchange' || type === 'sub-agent',
  Retrievals: (entry) => blocksIn(entry).some(({ block }) => block.retrieval),
  Edits: (entry) => entry.type === 'edit' || blocksIn(entry).some(isShortenedOnArrival),
  Failures: (entry, failed) => blocksIn(entry).some(({ block }) => block.failed || failed.has(block.id)),
} satisfies Record<string, Filter>;
export type FilterName = keyof typeof FILTERS;

/** The entries that pass a filter, each under its step's line. */
export function filtered(entries: Entry[], name: FilterName, failed: ReadonlySet<BlockId>): Entry[] {
  if (name === 'Everything') return entries;
  const kept: Entry[] = [];
  let heading: Entry | undefined;
  for (const entry of entries) {
    if (entry.type === 'step') heading = entry;
    else if (FILTERS[name](entry, failed)) {
      if (heading?.step === entry.step) kept.push(heading);
      heading = undefined;
      kept.push(entry);
    }
  }
  return kept;
}
