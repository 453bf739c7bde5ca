import { CATALOGUE, type ModelFacts, type ModelKind } from '../../agent/models/browser/catalogue';
import { checkModelFile } from '../../agent/models/browser/check-file';
import { ModelWriter } from './model-files';
import { checksumOf, partsOf, requireRoom, type Transfer } from './model-transfer';

/** Copies a model from the user's disk, so that it is still there when the memory stick is gone. Gives its id. */
export async function copyModel(
  { name, blob }: { name: string; blob: Blob },
  kind: ModelKind,
  transfer: Transfer,
): Promise<string> {
  await checkModelFile(blob, name, kind);
  const sha256 = await checksumOf(blob, transfer);
  // A teacher may hand out the very file that the catalogue would download.
  const model: ModelFacts = CATALOGUE.find((each) => each.sha256 === sha256) ?? {
    id: `disk-${sha256.slice(0, 16)}`,
    kind,
    name: name.replace(/(.)\.gguf$/i, '$1'),
    bytes: blob.size,
    sha256,
  };
  const writer = await ModelWriter.begin(model);
  if (!writer) return model.id;
  try {
    await requireRoom(model, writer.received);
    for await (const [offset, bytes] of partsOf(blob, 'Copying', transfer))
      await writer.write(offset, new Blob([bytes]));
    await writer.finish();
  } catch (error) {
    await writer.discard();
    throw error;
  }
  return model.id;
}
