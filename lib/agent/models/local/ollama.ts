import { z } from 'zod';
import {
  ifKnown,
  size,
  windowOf,
  writtenSize,
  type Ask,
  type ServedModel,
  type ServerApi,
} from './server-api';

const ADVICE =
  "To enlarge it, raise the context length in Ollama's settings, or start Ollama with: OLLAMA_CONTEXT_LENGTH=65536 ollama serve";

const listSchema = z.object({ models: z.array(z.object({ name: z.string(), context_length: size })) });
const shownSchema = z.object({
  parameters: ifKnown(z.string()),
  capabilities: ifKnown(z.array(z.string())),
  details: ifKnown(z.object({ parameter_size: writtenSize })),
});
type Loaded = z.infer<typeof listSchema> | undefined;

const plainName = (name: string): string =>
  name.toLowerCase().replace(/^(registry\.ollama\.ai\/)?library\/|:latest$/g, '');

/** Undefined for a model that cannot chat, such as one for embeddings. */
async function describe(model: string, loaded: Loaded, ask: Ask): Promise<ServedModel | undefined> {
  const { parameters = '', capabilities, details } = (await ask('/api/show', shownSchema, { model })) ?? {};
  if (capabilities?.includes('completion') === false) return undefined;
  const tokens =
    loaded?.models.find(({ name }) => plainName(name) === plainName(model))?.context_length ??
    Number(/^num_ctx\s+(\d+)/m.exec(parameters)?.[1]);
  return {
    window: windowOf(tokens, ADVICE),
    parameters: details?.parameter_size,
    knowsTools: capabilities?.includes('tools'),
    reasons: capabilities?.includes('thinking'),
  };
}

export const ollama: ServerApi = {
  async list(ask) {
    const [listed, loaded] = await Promise.all([ask('/api/tags', listSchema), ask('/api/ps', listSchema)]);
    if (!listed || !loaded) return undefined;
    const described = await Promise.all(listed.models.map(({ name }) => describe(name, loaded, ask)));
    return described.flatMap((model, at) => (model ? { id: listed.models[at].name, ...model } : []));
  },

  /** Ollama sizes the window by the machine's memory when it loads the model, so the model must be loaded first. */
  async inspect(model, ask) {
    if (!(await ask('/api/ps', listSchema))) return undefined;
    // With no prompt, this loads the model just as a call would.
    await ask('/api/generate', z.unknown(), { model, stream: false });
    return describe(model, await ask('/api/ps', listSchema), ask);
  },
};
