import { z } from 'zod';
import {
  ifKnown,
  size,
  windowOf,
  writtenSize,
  type Ask,
  type ListedModel,
  type ServerApi,
} from './server-api';

const ADVICE = 'To enlarge it, load the model in LM Studio with a larger context length.';

const listSchema = z.object({
  models: z.array(
    z.object({
      type: z.string(),
      key: z.string(),
      params_string: writtenSize,
      loaded_instances: z.array(z.object({ id: z.string(), config: z.object({ context_length: size }) })),
      capabilities: ifKnown(
        z.object({ trained_for_tool_use: z.boolean(), reasoning: z.unknown().optional() }),
      ),
    }),
  ),
});
/** Before LM Studio 0.4. */
const olderListSchema = z.object({
  data: z.array(z.object({ id: z.string(), type: ifKnown(z.string()), loaded_context_length: size })),
});

async function list(ask: Ask): Promise<ListedModel[] | undefined> {
  const listed = await ask('/api/v1/models', listSchema);
  if (!listed) return listOlder(ask);
  return listed.models
    .filter(({ type }) => type === 'llm')
    .flatMap(({ key, params_string: parameters, loaded_instances: loaded, capabilities }) => {
      const known = {
        parameters,
        knowsTools: capabilities?.trained_for_tool_use,
        reasons: !!capabilities?.reasoning,
      };
      if (loaded.length === 0) return { id: key, ...known };
      return loaded.map(({ id, config }) => ({
        id,
        ...known,
        window: windowOf(config.context_length, ADVICE),
      }));
    });
}

async function listOlder(ask: Ask): Promise<ListedModel[] | undefined> {
  const listed = await ask('/api/v0/models', olderListSchema);
  return listed?.data
    .filter(({ type }) => type !== 'embeddings')
    .map(({ id, loaded_context_length: tokens }) => ({ id, window: windowOf(tokens, ADVICE) }));
}

export const lmStudio: ServerApi = {
  list,
  inspect: async (model, ask) => (await list(ask))?.find(({ id }) => id === model),
};
