import { blocksIn, entriesOf } from '@/components/conversation/entries';
import { carryingCost } from '@/lib/analysis/reading/carrying-cost';
import { stepFigures } from '@/lib/analysis/step-figures';
import { blocksOf, Session } from '@/lib/core/session/session';
import { pricesOf, totalsOf } from '@/lib/core/session/totals';
import { toUtf8 } from '@/lib/core/text/strings';
import { FollowedFiles } from '@/lib/import/followed-files';
import { RunImport } from '@/lib/import/import-run';
import { newContents } from './open';

/** The conversation's rows, each with its labels and what it cost to carry. */
function rowsOf(session: Session, thread) {
  const carried = carryingCost(stepFigures(session, thread));
  return entriesOf(session, thread).map((entry) => {
    const blocks = blocksIn(entry);
    return [
      entry.type,
      entry.step,
      ...blocks.map(({ block }) => block.label),
      carried(blocks).costUsd,
    ].join();
  });
}

/** Files in memory, and a session that follows them as the worker and the page do. */
export async function follower(earlier = []) {
  const contents = await newContents();
  const disk = new Map<string, { bytes: Uint8Array; number: number; version: number }>();
  const read = { bytes: 0 };
  const files = new FollowedFiles(async ({ name }, from, to) => {
    const bytes = disk.get(name).bytes.subarray(from, to);
    read.bytes += bytes.length;
    return bytes;
  }, true);
  const log = new RunImport(contents, undefined, earlier);
  let session: Session;
  return {
    contents,
    files,
    read,
    write(name: string, data: string | Uint8Array) {
      const { number = disk.size, version = 0 } = disk.get(name) ?? {};
      disk.set(name, { bytes: typeof data === 'string' ? toUtf8(data) : data, number, version: version + 1 });
    },
    async catchUp() {
      const listing = [...disk].map(([name, { bytes, number, version }]) => ({
        name,
        number,
        version: `${version}`,
        size: bytes.length,
      }));
      await files.update(listing, () => true);
      const [run] = await files.runs();
      const revision = await log.update(run);
      // The page gets copies.
      const { start, events } = structuredClone(revision);
      session = session?.revise({ ...revision, start, events }) ?? Session.from([start, ...events]);
      for (const thread of session.threads.values()) rowsOf(session, thread);
      return { session, revision, run };
    },
  };
}

/** What each thread and block of a session is, by its id. */
export function meaningsOf({ events }: Session) {
  return new Map(
    events.flatMap((event): [unknown, string][] =>
      event.type === 'thread'
        ? [[event.thread, `begun at ${event.time}`]]
        : blocksOf(event).map(({ id, kind, label, call }) => [
            id,
            `${event.thread} ${kind} ${label} ${call?.id}`,
          ]),
    ),
  );
}

/** All that a session shows, with nothing that depends on ids or on where its texts are stored. */
export async function shownBy(session: Session, contents) {
  const threads = [...session.threads.values()].sort((a, b) =>
    a === session.main
      ? -1
      : b === session.main
        ? 1
        : `${a.title} ${a.history[0].time}` < `${b.title} ${b.history[0].time}`
          ? -1
          : 1,
  );
  const places = new Map();
  for (const thread of threads) {
    for (const entry of thread.history) {
      for (const { block } of 'edit' in entry ? entry.inserted : [entry]) places.set(block.id, places.size);
    }
  }
  const blocks = [];
  for (const id of places.keys()) {
    const { block, time, from, until } = session.blocks.get(id);
    const call = block.call && { ...block.call, pair: places.get(block.call.pair) };
    blocks.push({
      ...block,
      id: undefined,
      call,
      content: await contents.sha256(block.content),
      time,
      from,
      until,
    });
  }
  const { origin, ...start } = session.start;
  return {
    start,
    files: origin.type === 'import' && [
      origin.files.toSorted((a, b) => a.name.localeCompare(b.name)),
      origin.ignored,
    ],
    blocks,
    handles: [...session.handles]
      .map(([name, { handle, step, retrievals }]) => [name, handle.tokens, step, retrievals.length])
      .sort(),
    threads: threads.map((thread) => ({
      title: thread.title,
      startedBy: places.get(thread.startedBy),
      interruptions: thread.interruptions,
      edits: thread.edits.map(({ edit: { changes, ...edit }, step }) => ({ ...edit, step })),
      windows: thread.steps.map(({ number }) =>
        thread
          .windowAt(number)
          .map(({ block }) => places.get(block.id))
          .join(),
      ),
      window: thread.window.map(({ block }) => places.get(block.id)),
      figures: stepFigures(session, thread),
      rows: rowsOf(session, thread),
    })),
    totals: {
      ...totalsOf(session),
      costUsd: totalsOf(session).costUsd.toFixed(4),
      missingOutput: totalsOf(session).missingOutput?.tokens,
    },
    prices: pricesOf(session).toSorted((a, b) => a.title.localeCompare(b.title)),
  };
}
