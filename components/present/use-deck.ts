import { useCallback } from 'react';
import { sidesOf, type Side } from '@/lib/analysis/comparison/sides';
import { slidesOf, type Slide } from '@/lib/analysis/comparison/slides';
import type { Story } from '@/lib/analysis/comparison/story';
import { maskedSession, type Mask } from '@/lib/analysis/report/masked-session';
import { sessionsOf, type LoadedLane } from '@/lib/state/compare-lanes';
import { callEngine, useLoaded } from '@/lib/state/engine-calls';
import { usePriceTable } from '@/lib/state/price-settings';
import { loadMask } from '@/lib/state/session-mask';

export interface Deck {
  sides: Side[];
  story?: Story;
  slides: Slide[];
  /** For the texts that a slide fetches. */
  mask: Mask;
}

/** Slides are shown to a room, so all that they are drawn from is masked. */
export function useDeck(lanes?: LoadedLane[]): { deck?: Deck; error?: string } {
  const prices = usePriceTable();
  const { value, error, isPending } = useLoaded(
    useCallback(async (): Promise<Deck | undefined> => {
      if (!lanes) return undefined;
      // All of a scenario's text comes with Spillway, so it has no secrets to mask.
      const mask: Mask = lanes.every(({ spec }) => spec.type === 'run') ? String : await loadMask(lanes);
      const sides = sidesOf(
        lanes.map(({ session }) => ({ session: maskedSession(session, mask) })),
        prices,
      );
      const found = await callEngine('story', sessionsOf(lanes));
      const story = found && maskedStory(found, mask);
      return { sides, story, slides: slidesOf(sides, story), mask };
    }, [lanes, prices]),
  );
  return isPending ? {} : { deck: value, error };
}

const maskedStory = (story: Story, mask: Mask): Story =>
  JSON.parse(JSON.stringify(story), (_, value: unknown) => (typeof value === 'string' ? mask(value) : value));
