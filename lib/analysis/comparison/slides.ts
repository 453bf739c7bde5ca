// Which slides a comparison gets. A slide that would have nothing to show is left out.
import { isArchive, type Handle } from '../../core/session/blocks';
import type { PlacedHandle } from '../../core/session/session';
import { momentsOf, type Moment } from './moments';
import { isWhatIf, type Side } from './sides';
import type { Story } from './story';

/** Fetching one line of a shorter result would impress nobody. */
const FEWEST_LINES = 100;

export type Slide =
  | { kind: 'title' | 'result' }
  | { kind: 'problem' | 'pointer' | 'rivals'; story: Story }
  | { kind: 'answer'; story: Story; exchange: NonNullable<Story['exchange']> }
  | { kind: 'moment'; moment: Moment }
  | { kind: 'line'; side: Side; handle: Handle };

export function slidesOf(sides: readonly Side[], story?: Story): Slide[] {
  const moments = momentsOf(sides).map((moment): Slide => ({ kind: 'moment', moment }));
  const middle = story ? storySlides(sides, story, moments.slice(-1)) : [...moments, ...lineSlide(sides)];
  return [{ kind: 'title' }, ...middle, { kind: 'result' }];
}

function storySlides(sides: readonly Side[], story: Story, charts: Slide[]): Slide[] {
  const { exchange, lead } = story;
  const opening: Slide[] = [
    { kind: 'problem', story },
    { kind: 'pointer', story },
  ];
  // A what-if only repeats the recorded answer, and its cost comes from the whole session, which the charts show.
  if (isWhatIf(sides[lead.side])) return [...opening, ...lineSlide(sides, lead.side), ...charts];
  return [
    ...opening,
    ...(exchange?.answer ? [{ kind: 'answer', story, exchange } as const] : []),
    ...lineSlide(sides, lead.side),
    { kind: 'rivals', story },
  ];
}

function canBeRead(side: Side, { handle, expired }: PlacedHandle): boolean {
  const readers = side.session.start.policy?.readers;
  if (Array.isArray(readers) && !readers.includes('read_handle')) return false;
  // A what-if's archives are not in the store until it is saved.
  if (isWhatIf(side) && isArchive(handle)) return false;
  return !expired && handle.content.type !== 'missing' && handle.lines >= FEWEST_LINES;
}

/** The largest stored result that can still be read by its lines, in one side or else in any. */
function lineSlide(sides: readonly Side[], only?: number): Slide[] {
  return (only === undefined ? sides : [sides[only]])
    .flatMap((side) =>
      [...side.session.handles.values()]
        .filter((placed) => canBeRead(side, placed))
        .map(({ handle }) => ({ kind: 'line' as const, side, handle })),
    )
    .sort((a, b) => b.handle.tokens - a.handle.tokens)
    .slice(0, 1);
}
