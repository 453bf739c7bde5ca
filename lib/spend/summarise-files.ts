import { sumOf } from '../analysis/lists';
import type { Summaries } from '../analysis/spend/summary';
import type { ImportOptions, InputFile } from '../import/input-file';
import { groupFiles } from './groups';
import { summariseGroup } from './summarise-group';
import { tiesOf } from './ties';

/** Only one group of files is in memory at a time, so there is no limit on the size of them all. */
export async function summariseFiles(
  files: readonly InputFile[],
  { signal, onProgress }: ImportOptions = {},
): Promise<Summaries> {
  const tied = [];
  for (const { name, blob, isContext } of files) {
    signal?.throwIfAborted();
    const ties = await tiesOf(
      name,
      async (bytes) => new Uint8Array(await blob.slice(0, bytes).arrayBuffer()),
    );
    tied.push({ name, isContext, size: blob.size, ties, open: async () => blob });
  }
  const total = sumOf(tied, ({ size }) => size) || 1;
  const found: Summaries[] = [];
  let done = 0;
  for (const group of groupFiles(tied)) {
    found.push(await summariseGroup(group, signal));
    onProgress?.((done += sumOf(group, ({ size }) => size)) / total);
  }
  return {
    summaries: found.flatMap((each) => each.summaries),
    skipped: found.flatMap((each) => each.skipped),
  };
}
