import { fromBase64any } from '@exodus/bytes/base64.js';
import type { ContentPacker } from '../core/payload/content-pack';
import type { Opaque } from '../core/session/opaque';
import { orUndefined } from '../core/text/json';
import type { MediaPart } from '../wire/parts';

const decoded = orUndefined((base64) => fromBase64any(base64.replace(/\s/g, '')));

/** The parts as a log holds them, with each image's bytes in a payload. One that does not decode keeps only its size. */
export async function storeImages(parts: readonly MediaPart[], packer: ContentPacker): Promise<Opaque[]> {
  const stored: Opaque[] = [];
  for (const { base64, ...part } of parts) {
    const bytes = base64 && decoded(base64);
    stored.push(bytes ? { ...part, content: await packer.putFile(bytes) } : part);
  }
  return stored;
}
