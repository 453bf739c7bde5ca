import type { Sent } from '../../core/session/events';
import type { ModelRequest } from '../../core/session/request';
import type { Provider } from '../formats';
import { guide } from '../guided';
import { toSdkPrompt, withBreakpoints } from './prompt';
import { timingExtractor } from './timing';
import type { SdkCall, SdkModel } from './types';

export type Thinking = NonNullable<Sent['thinking']>;

/** Anthropic requires an output limit. It counts against the window, so the model's maximum would waste room. */
const ANTHROPIC_OUTPUT_TOKENS = 16_000;

/** Always pass an address and a key, even an empty key: without them an SDK reads the environment. */
interface Server {
  baseURL: string;
  apiKey: string;
  fetch: typeof fetch;
}

/** What differs between the providers' APIs. */
interface Api {
  load(model: string, server: Server): Promise<SdkModel>;
  /** Options for summaries as well as steps. */
  everyCall?: Partial<SdkCall>;
  stepCall(call: SdkCall, model: string, thinking?: Thinking): SdkCall;
}

/** A provider's package is loaded only when it is used. */
const APIS: Record<Provider, Api> = {
  'openai-compatible': {
    async load(model, server) {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      const settings = { name: 'server', includeUsage: true, supportsStructuredOutputs: true };
      return createOpenAICompatible({ ...server, ...settings, metadataExtractor: timingExtractor }).chatModel(
        model,
      );
    },
    stepCall: (call) => call,
  },

  'openai-responses': {
    async load(model, server) {
      const { createOpenAI } = await import('@ai-sdk/openai');
      return createOpenAI(server).responses(model);
    },
    // We edit the window, so OpenAI must not store the conversation. It then returns reasoning encrypted.
    everyCall: { providerOptions: { openai: { store: false } } },
    // Tools are strict here by default, which makes the model fill in every optional argument.
    stepCall: (call) => ({ ...call, tools: call.tools?.map((tool) => ({ ...tool, strict: false })) }),
  },

  openrouter: {
    async load(model, server) {
      const { createOpenRouter } = await import('@openrouter/ai-sdk-provider');
      return createOpenRouter({ ...server, compatibility: 'strict' }).chat(model);
    },
    // `callsInChunks` reads its tool calls from the raw chunks.
    everyCall: { includeRawChunks: true },
    stepCall: ({ prompt, tools }, model, thinking) => ({
      // Other makers' models cache without being asked.
      prompt: /anthropic|claude/i.test(model) ? withBreakpoints(prompt) : prompt,
      tools,
      ...(thinking && { providerOptions: { openrouter: { reasoning: { max_tokens: thinking.tokens } } } }),
    }),
  },

  anthropic: {
    async load(model, server) {
      const { createAnthropic } = await import('@ai-sdk/anthropic');
      const headers = { 'anthropic-dangerous-direct-browser-access': 'true' };
      return createAnthropic({ ...server, headers }).messages(model);
    },
    everyCall: { maxOutputTokens: ANTHROPIC_OUTPUT_TOKENS },
    stepCall: ({ prompt, tools }, _model, thinking) => ({
      prompt: withBreakpoints(prompt),
      tools,
      providerOptions: {
        anthropic: { toolStreaming: false, ...(thinking && { thinking: anthropicThinking(thinking) }) },
      },
      // The SDK adds a thinking budget to the limit, but adds nothing for adaptive thinking.
      ...(thinking?.isAdaptive && { maxOutputTokens: ANTHROPIC_OUTPUT_TOKENS + thinking.tokens }),
    }),
  },
};

/** Adaptive thinking comes with no text unless a summary is asked for. */
const anthropicThinking = ({ tokens, isAdaptive }: Thinking) =>
  isAdaptive ? { type: 'adaptive', display: 'summarized' } : { type: 'enabled', budgetTokens: tokens };

const CLAUDE_VERSION = /claude-(?:[a-z]+-)?(\d+)(?:[-.](\d{1,2})(?!\d))?/i;

/** From version 4.7 on, Claude refuses a thinking budget. */
export function needsAdaptiveThinking(model: string): boolean {
  const [, major, minor = 0] = CLAUDE_VERSION.exec(model) ?? [];
  return Number(major) > 4 || (Number(major) === 4 && Number(minor) >= 7);
}

/** The tokens that Anthropic's SDK will add to a call's output limit. */
export function thinkingBudgetOf({ providerOptions }: SdkCall): number {
  const thinking = providerOptions?.anthropic?.thinking as { budgetTokens?: number } | undefined;
  return thinking?.budgetTokens ?? 0;
}

export const loadSdkModel = (api: Provider, model: string, server: Server): Promise<SdkModel> =>
  APIS[api].load(model, server);

/** The call for a summary or a digest, which needs no thinking and no cache marks. */
export const plainCall = (api: Provider, request: ModelRequest): SdkCall => ({
  ...APIS[api].everyCall,
  ...toSdkPrompt(request),
});

/** Sampling is greedy, because a small model's second choice of a token is seldom a good one. */
function guidedCall(api: Provider, request: ModelRequest): SdkCall {
  const { plain, schema, stopSequences } = guide(request);
  return {
    ...plainCall(api, plain),
    temperature: 0,
    stopSequences,
    ...(schema && { responseFormat: { type: 'json', schema } }),
  };
}

/** The call for a step. A live run and `requestAtStep` both use it, so what is shown is what was sent. */
export function stepCall(
  api: Provider,
  model: string,
  request: ModelRequest,
  { thinking, omittedReasoning, guided }: Pick<Sent, 'thinking' | 'omittedReasoning' | 'guided'>,
): SdkCall {
  if (guided) return guidedCall(api, { ...request, ...guided });
  const omitted = new Set(omittedReasoning);
  let position = 0;
  const messages = request.messages.map((message) =>
    message.role === 'assistant'
      ? { ...message, reasoning: message.reasoning?.filter(() => !omitted.has(position++)) }
      : message,
  );
  return {
    ...APIS[api].everyCall,
    ...APIS[api].stepCall(toSdkPrompt({ ...request, messages }), model, thinking),
  };
}
