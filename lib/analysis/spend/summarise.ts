import { PriceList } from '../../core/session/price-list';
import { isOutputIncomplete } from '../../core/session/usage-gaps';
import { sumOf } from '../lists';
import { Catalogue, markOf } from './catalogue';
import type { ThreadHistory } from './history';
import { isNote, mcpServersIn, toolSizesIn } from './overhead';
import { ThreadSummariser } from './summarise-thread';
import type { Gap, SessionSummary } from './summary';

/** What only the caller knows of a session. */
export type Heading = Omit<
  SessionSummary,
  'startedAt' | 'steps' | 'models' | 'sources' | 'threads' | 'mcpServers'
>;

/** The main thread comes first in `histories`. */
export async function summarise(
  heading: Heading,
  histories: readonly ThreadHistory[],
): Promise<SessionSummary> {
  let mark: number | undefined;
  const catalogue = new Catalogue(await PriceList.load(), () => (mark ??= markOf(histories)));
  const main = new ThreadSummariser(histories[0], catalogue, true);
  const { opening = [], unseen } = main.sizes;
  const mainOverhead = unseen + sumOf(opening, ({ tokens }) => tokens);
  // Claude Code's summariser and forks are sent their parent's history, which their files leave out.
  const mostUnseen = heading.agent === 'claude-code' && mainOverhead > 0 ? mainOverhead : Infinity;
  const followed = [
    main,
    ...histories.slice(1).map((history) => new ThreadSummariser(history, catalogue, false, mostUnseen)),
  ];
  const threads = followed.map((each) => each.finish());
  const calls = threads.flatMap((thread) => thread.calls);
  const missing = sumOf(followed, ({ sizes }) => sizes.missingOutput);
  const found: Partial<Record<Gap, boolean>> = {
    unreported: calls.some(({ input }) => input === 0),
    'unreported-summary':
      sumOf(followed, (each) => each.unreportedSummaries) >
      threads.filter((each) => each.isSummariser).length,
    'short-output': isOutputIncomplete(
      sumOf(calls, ({ output }) => output),
      missing,
    ),
  };
  const first = calls.reduce((least, { time }) => Math.min(least, time ?? Infinity), Infinity);
  return {
    ...heading,
    startedAt: first < Infinity ? first : null,
    steps: main.sizes.steps,
    models: catalogue.models,
    sources: catalogue.sources,
    threads,
    ...toolSizesIn(opening),
    mcpServers: mcpServersIn(
      followed.flatMap(({ sizes }) =>
        sizes.stays.filter(({ piece }) => piece.kind === 'tools' || isNote(piece)),
      ),
    ),
    gaps: [...heading.gaps, ...(Object.keys(found) as Gap[]).filter((gap) => found[gap])],
  };
}
