import { resolve } from 'node:path';
import { priceSessions } from '../../../analysis/spend/price-sessions';
import { compare, compareHeldOut } from '../../../analysis/spend/proof/compare';
import type { Proof } from '../../../analysis/spend/proof/proof';
import type { SessionSpend, SpendOptions } from '../../../analysis/spend/spending';
import type { Summaries, SessionSummary } from '../../../analysis/spend/summary';
import { InputError } from '../../../core/text/errors';
import type { Baseline } from './analysis-options';
import { readPaths } from './read-paths';

const DAY_MS = 86_400_000;

const shifted = (day: string, days: number): string =>
  new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);

const placeOf = ({ source }: SessionSummary): string =>
  'stored' in source ? source.stored : `${resolve(source.files[0])}#${source.run}`;

const rangeLabel = ({ since, until }: SpendOptions): string =>
  since && until ? `${since} to ${until}` : since ? `From ${since}` : `Up to ${until}`;

/** The baseline's files that cannot be read are added to `read.skipped`. */
export async function proofOf(
  baseline: Baseline,
  read: Summaries & { paths: string[] },
  sessions: readonly SessionSpend[],
  options: SpendOptions,
): Promise<Proof> {
  if (baseline.type === 'held-out') return compareHeldOut(sessions);
  if (baseline.type === 'path') {
    const other = await readPaths([baseline.path]);
    read.skipped.push(
      ...other.skipped.filter(({ path }) => !read.skipped.some((each) => each.path === path)),
    );
    // The baseline may be inside the other folder, and a call counts on one side only.
    const places = new Set(other.summaries.map(placeOf));
    const own = read.summaries.filter((summary) => !places.has(placeOf(summary)));
    const all = priceSessions([...other.summaries, ...own], options);
    const isBaseline = ({ summary }: SessionSpend): boolean => places.has(placeOf(summary));
    const isWhole = read.paths.length === 1 && own.length === read.summaries.length;
    const label = isWhole ? read.paths[0] : 'The other sessions';
    return compare(
      { label: baseline.path, sessions: all.filter(isBaseline) },
      { label, sessions: all.filter((session) => !isBaseline(session)) },
    );
  }

  const { since, until, prices } = options;
  if (baseline.type === 'before' && ((since && since >= baseline.day) || (until && until < baseline.day))) {
    throw new InputError(
      `To compare at ${baseline.day}, --since must be before that day, and --until on or after it.`,
    );
  }
  const first = baseline.type === 'dates' ? baseline : { since, until: shifted(baseline.day, -1) };
  const next = shifted(first.until, 1);
  const second = { since: baseline.type === 'dates' ? (since ?? next) : next, until };
  if (second.since < next && !(until && first.since && until < first.since)) {
    throw new InputError(`The days to compare overlap. Give a --since that is after ${first.until}.`);
  }
  const [before, after] = [first, second].map((range) => ({
    label: rangeLabel(range),
    sessions: priceSessions(read.summaries, { since: range.since, until: range.until, prices }),
  }));
  return compare(before, after);
}
