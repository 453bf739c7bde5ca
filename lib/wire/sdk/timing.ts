// llama.cpp adds `timings` to the last chunk of a response. The SDK hands them on as a provider's metadata.
import type { MetadataExtractor } from '@ai-sdk/openai-compatible';
import { z } from 'zod';
import type { Sent } from '../../core/session/events';
import type { SdkMetadata } from './types';

const milliseconds = z.number().nonnegative().transform(Math.round);
const timingsSchema = z.object({ prompt_ms: milliseconds, predicted_ms: milliseconds });

export const timingExtractor: MetadataExtractor = {
  extractMetadata: async () => undefined,
  createStreamExtractor() {
    let last: unknown;
    return {
      processChunk: (chunk) => void (last = (chunk as { timings?: unknown } | null)?.timings ?? last),
      buildMetadata() {
        const { data } = timingsSchema.safeParse(last);
        return data && { timing: { readMs: data.prompt_ms, writeMs: data.predicted_ms } };
      },
    };
  },
};

export const timingIn = (metadata: SdkMetadata): Sent['timing'] => metadata?.timing as Sent['timing'];
