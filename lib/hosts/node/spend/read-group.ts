import { basename, dirname } from 'node:path';
import type { Summaries } from '../../../analysis/spend/summary';
import { InputError } from '../../../core/text/errors';
import { summariseGroup } from '../../../spend/summarise-group';
import { causeOf, codeOf } from '../../../storage/node/system-errors';
import { openBlob } from './open-blob';
import { quickParse } from './quick-parse';
import type { FileOnDisk } from './walk';

export interface GroupResult {
  /** The JSON of a `Summaries`. */
  json: Uint8Array;
  /** False after a fault that may pass, such as a disk's. */
  canBeKept: boolean;
}

const encoder = new TextEncoder();

export async function readGroup(files: readonly FileOnDisk[]): Promise<GroupResult> {
  let canBeKept = true;
  function explained(error: unknown): InputError {
    if (error instanceof InputError) return error;
    if (codeOf(error)) canBeKept = false;
    return new InputError(`It could not be read: ${causeOf(error)}.`);
  }

  async function readStored({ name: path }: FileOnDisk): Promise<Summaries> {
    try {
      const summary = await (await import('./load')).summariseStored(dirname(path), basename(dirname(path)));
      return { summaries: summary ? [summary] : [], skipped: [] };
    } catch (error) {
      canBeKept = false;
      return { summaries: [], skipped: [{ path, reason: explained(error).message }] };
    }
  }

  async function open(file: FileOnDisk): Promise<Blob | NonNullable<ReturnType<typeof quickParse>>> {
    try {
      return quickParse(file) ?? (await openBlob(file.name));
    } catch (error) {
      throw explained(error);
    }
  }

  const found = files[0].isStored
    ? await readStored(files[0])
    : await summariseGroup(
        files.map((file) => ({ name: file.name, isContext: file.isContext, open: () => open(file) })),
      );
  return { json: encoder.encode(JSON.stringify(found)), canBeKept };
}
