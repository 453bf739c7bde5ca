import { z } from 'zod';
import { ifKnown, size, windowOf, type Ask, type ServedModel, type ServerApi } from './server-api';

const ADVICE = 'To enlarge it, give llama-server a larger --ctx-size.';

const listSchema = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      owned_by: z.literal('llamacpp'),
      meta: ifKnown(z.object({ n_params: size })),
    }),
  ),
});
const propsSchema = z.object({
  default_generation_settings: z.object({ n_ctx: size }),
  chat_template: ifKnown(z.string()),
  chat_template_caps: ifKnown(z.object({ supports_tools: z.boolean() })),
});

/** A server with several models loads the one that it is asked about, unless `autoload` is false. */
async function describe(model: string, autoload: boolean, ask: Ask): Promise<ServedModel | undefined> {
  const props = await ask(`/props?model=${encodeURIComponent(model)}&autoload=${autoload}`, propsSchema);
  if (!props) return undefined;
  const { default_generation_settings: settings, chat_template: template, chat_template_caps: caps } = props;
  return {
    window: windowOf(settings.n_ctx, ADVICE),
    knowsTools: caps?.supports_tools ?? template?.includes('tool'),
    reasons: template?.includes('think'),
  };
}

export const llamaCpp: ServerApi = {
  async list(ask) {
    const listed = await ask('/v1/models', listSchema);
    if (!listed) return undefined;
    return Promise.all(
      listed.data.map(async ({ id, meta }) => ({
        id,
        parameters: meta?.n_params,
        ...(await describe(id, false, ask)),
      })),
    );
  },

  async inspect(model, ask) {
    const described = await describe(model, true, ask);
    if (!described) return undefined;
    const { data = [] } = (await ask('/v1/models', listSchema)) ?? {};
    // A server with one model answers to any name.
    const listed = data.length === 1 ? data[0] : data.find(({ id }) => id === model);
    return { ...described, parameters: listed?.meta?.n_params };
  },
};
