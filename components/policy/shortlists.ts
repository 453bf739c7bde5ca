import { SCENARIO_CARDS } from '@/lib/demo/scenarios/catalogue';

const LENGTH = 5;

/** The presets that a picker shows before "More", by where the picker is. */
export const SHORTLISTS = {
  /** No copy of a product, since those were made for a far larger context limit than a new run has. */
  run: ['spillway', 'live', 'summarise', 'truncate', 'none'],
  /** A comparison raises its context limit to suit the products in it. */
  comparison: ['spillway', 'claude-code', 'codex', 'truncate', 'none'],
  whatIf: ['spillway', 'live', 'masking', 'summarise', 'truncate'],
};

/** The two presets that a scenario was written to contrast, and then the usual ones. */
export function shortlistFor(scenario: string | undefined, usual = SHORTLISTS.run): string[] {
  const contrast = SCENARIO_CARDS.find(({ id }) => id === scenario)?.contrast ?? [];
  return [...new Set([...contrast.toReversed(), ...usual])].slice(0, LENGTH);
}
