import type { Side } from '@/lib/analysis/comparison/sides';
import { BUILT_IN, BUILT_IN_AGENT } from '@/lib/core/session/model-names';
import { formatList } from '@/lib/core/text/format';

export const theKeyLines = (count: number): string =>
  count === 1 ? 'the line that matters' : `the ${count} lines that matter`;

/** Who played the model's part, for the foot of every slide. */
export function modelsOf(sides: readonly Side[]): string {
  const models = new Set(sides.flatMap(({ session }) => session.start.model ?? []));
  return formatList([...models].map((model) => (model === BUILT_IN ? BUILT_IN_AGENT : `Model: ${model}`)));
}
