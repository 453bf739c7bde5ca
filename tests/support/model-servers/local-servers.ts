import type { Settings } from './model-server';

export type LocalServer = 'Ollama' | 'older Ollama' | 'llama.cpp' | 'LM Studio' | 'older LM Studio';

/** What the model was trained for, which is not what the server gives it. */
const TRAINED_TOKENS = 262_144;

/** The replies of the routes that local servers have beside the chat API, by method and path. */
export function localRoutes(settings: Settings, isLoaded: boolean) {
  const { posesAs, model, contextTokens, supportsTools, reasons, parameters: count = 8e9 } = settings;
  const written = `${count / 1e9}B`;
  const tagged = model.includes(':') ? model : `${model}:latest`;
  const capabilities = ['completion', ...(supportsTools ? ['tools'] : []), ...(reasons ? ['thinking'] : [])];
  const ollama = (loaded: object, parameters: string) => ({
    'GET /api/tags': { models: [{ name: tagged }, { name: 'embedder:latest' }] },
    'POST /api/generate': { done: true, done_reason: 'load' },
    'POST /api/show': (body) => ({
      parameters,
      details: { parameter_size: written },
      model_info: { 'qwen3.context_length': TRAINED_TOKENS },
      capabilities: body.model.startsWith('embedder') ? ['embedding'] : capabilities,
    }),
    'GET /api/ps': {
      models: [
        { name: 'another:latest', context_length: TRAINED_TOKENS },
        ...(isLoaded ? [{ name: tagged, ...loaded }] : []),
      ],
    },
  });
  const loadedLength = isLoaded && { loaded_context_length: contextTokens };
  const routes = {
    Ollama: ollama({ context_length: contextTokens }, 'top_k 20'),
    'older Ollama': ollama({}, `top_k 20\nnum_ctx     ${contextTokens}`),
    'llama.cpp': {
      'GET /v1/models': { data: [{ id: model, owned_by: 'llamacpp', meta: { n_params: count } }] },
      'GET /props': {
        default_generation_settings: { n_ctx: contextTokens },
        chat_template_caps: { supports_tools: supportsTools },
      },
    },
    'LM Studio': {
      'GET /api/v1/models': {
        models: [
          {
            type: 'llm',
            key: model,
            params_string: written,
            max_context_length: TRAINED_TOKENS,
            loaded_instances: isLoaded ? [{ id: model, config: { context_length: contextTokens } }] : [],
            capabilities: { trained_for_tool_use: supportsTools },
          },
          { type: 'embedding', key: 'embedder', params_string: null, loaded_instances: [] },
        ],
      },
    },
    'older LM Studio': {
      'GET /api/v0/models': {
        data: [
          { id: model, type: 'llm', max_context_length: TRAINED_TOKENS, ...loadedLength },
          { id: 'embedder', type: 'embeddings' },
        ],
      },
    },
  };
  return routes[posesAs] ?? {};
}
