import { lessonNumber } from './course';

/** A place in the course. Stage 0 of a part is its prediction, and stage 1 its first look. */
type Moment = readonly [lesson: string, part: number, stage: number];

/** The parts of the workbench that the course brings in one by one, and where its text explains each. */
const TAUGHT_AT = {
  panes: ['budget', 0, 2],
  'runs-table': ['budget', 1, 0],
  search: ['offloading', 0, 2],
  offloaded: ['offloading', 1, 0],
  findings: ['retrieval', 1, 2],
  compaction: ['compaction', 0, 0],
  cache: ['cache', 0, 1],
  transcript: ['when-not', 0, 1],
  editing: ['editable-context', 0, 2],
  // What-ifs, comparisons, exports and raw requests, which no lesson needs.
  actions: undefined,
} satisfies Record<string, Moment | undefined>;

export type Feature = keyof typeof TAUGHT_AT;

const compare = (a: Moment, b: Moment): number =>
  lessonNumber(a[0]) - lessonNumber(b[0]) || a[1] - b[1] || a[2] - b[2];

/** What has not been taught yet. A teacher's own lesson may be about anything, so it conceals nothing. */
export function concealedAt(...now: Moment): Feature[] {
  if (lessonNumber(now[0]) < 0) return [];
  return (Object.keys(TAUGHT_AT) as Feature[]).filter((feature) => {
    const taught = TAUGHT_AT[feature];
    return !taught || compare(now, taught) < 0;
  });
}
