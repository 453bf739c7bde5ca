import { sha256 } from 'hash-wasm';
import type { DescriptionRequest, SummaryRequest, WrittenText } from '../../core/policy/summariser';
import type { Sent, Usage } from '../../core/session/events';
import type { ModelRequest, OutputLimit, Reasoning } from '../../core/session/request';
import { messageOf } from '../../core/text/errors';
import { oneLine } from '../../core/text/strings';
import type { Provider } from '../../wire/formats';
import { loadSdkModel, needsAdaptiveThinking, plainCall, stepCall, type Thinking } from '../../wire/sdk/apis';
import type { SdkCall } from '../../wire/sdk/types';
import { toolName } from '../../wire/valid-request';
import type { Model, ModelResponse, ServerWindow, TextListener } from '../model';
import { isFault, ModelFault } from '../model-fault';
import { responseRoom, sendUncut } from '../window-limit';
import { providerOf, readySettingsFor, type ModelConnection } from './connection';
import { endpointOf, type Endpoint } from './endpoint';
import { faultOf } from './faults';
import { answerListener, readGuided } from './guided-response';
import { isSmall, ModelLookUp, needsGuiding } from './local/look-up';
import { OutputLimiter, thinkingWithin } from './output-limit';
import { readResponse } from './read-response';
import { descriptionPrompt, summaryPrompt } from './summary-prompt';
import { createFetch, cutShort } from './transport';

/** A local model can take minutes to load and to read a long request. */
const DEFAULT_TIMEOUT_MS = 180_000;
/** In characters. If the history is too long even to summarise, its parts are cut to each of these in turn. */
const SUMMARY_PART_LIMITS = [4000, 800, 160];

export interface ConnectOptions {
  /** How long the server may stay silent. */
  timeoutMs?: number;
  /** Asks the model to reason first, and gives it this many tokens for that. */
  thinkingTokens?: number;
}

/** Makes no request yet. Throws an `InputError` if the settings cannot be right. */
export async function connectModel(
  connection: ModelConnection,
  options: ConnectOptions = {},
): Promise<Model> {
  const { timeoutMs = DEFAULT_TIMEOUT_MS, thinkingTokens } = options;
  const endpoint = endpointOf(connection);
  const model = connection.model.trim();
  const thinking = thinkingTokens
    ? { tokens: thinkingTokens, isAdaptive: needsAdaptiveThinking(model) }
    : undefined;
  return new ConnectedModel(model, providerOf(connection), serverHost(model, endpoint, timeoutMs), thinking);
}

/** Where a model runs: on a server, or in the browser's own runtime. */
interface ModelHost {
  endpoint: Endpoint;
  fetch: typeof fetch;
  isHosted?: boolean;
  traits(signal?: AbortSignal): Promise<ModelTraits>;
  noteResponse?(): void;
}

interface ModelTraits {
  window?: ServerWindow;
  isSmall: boolean;
  isGuided: boolean;
  reasons?: boolean;
}

function serverHost(model: string, endpoint: Endpoint, timeoutMs: number): ModelHost {
  const isHosted = readySettingsFor(endpoint.baseUrl)?.needsKey ?? false;
  const lookUp = isHosted ? undefined : new ModelLookUp(model, endpoint, timeoutMs);
  return {
    endpoint,
    fetch: createFetch(endpoint, timeoutMs),
    isHosted,
    async traits(signal) {
      const served = (await lookUp?.get(signal)) ?? {};
      return { ...served, isSmall: isSmall(served), isGuided: needsGuiding(served) };
    },
    noteResponse: () => lookUp?.noteResponse(),
  };
}

/** A response, with the body and the output limit of the request that got it. */
interface CompletedCall {
  response: ModelResponse;
  body: string;
  maxOutputTokens?: number;
  timing?: Sent['timing'];
}

export class ConnectedModel implements Model {
  readonly baseUrl: string;
  readonly isConnected = true;
  readonly isHosted: boolean;
  private readonly endpoint: Endpoint;
  private readonly limiter = new OutputLimiter();
  private readonly refusedReasoning = new Set<string>();
  private readonly reportedInputs = new Set<number | undefined>();

  constructor(
    readonly id: string,
    private readonly api: Provider,
    private readonly host: ModelHost,
    private thinking?: Thinking,
  ) {
    this.isHosted = host.isHosted ?? false;
    this.endpoint = host.endpoint;
    this.baseUrl = host.endpoint.baseUrl;
  }

  async serverWindow(signal?: AbortSignal): Promise<ServerWindow | undefined> {
    return (await this.host.traits(signal)).window;
  }

  async isSmall(signal?: AbortSignal): Promise<boolean> {
    return (await this.host.traits(signal)).isSmall;
  }

  /**
   * Earlier reasoning is sent back unchanged. A server may refuse it: an edit can invalidate its signature, and
   * some servers accept no reasoning at all. Reasoning that was refused once is left out from then on.
   */
  async respond(request: ModelRequest, signal?: AbortSignal, onText?: TextListener): Promise<ModelResponse> {
    const thoughts = request.messages
      .flatMap((message) => (message.role === 'assistant' && message.reasoning) || [])
      .map(identityOf);
    const omittedReasoning = thoughts.flatMap((thought, at) =>
      this.refusedReasoning.has(thought) ? at : [],
    );
    const thinking = thinkingWithin(this.thinking, request.maxOutputTokens);
    const isGuided = this.api === 'openai-compatible' && (await this.host.traits(signal)).isGuided;
    const settings = {
      ...(isGuided && { guided: { isSmall: request.isSmall, mustCall: request.mustCall } }),
      ...(thinking && { thinking }),
      ...(omittedReasoning.length > 0 && { omittedReasoning }),
    };
    try {
      const call = await this.bounded(stepCall(this.api, this.id, request, settings), signal);
      const isJson = call.responseFormat !== undefined;
      const completed = await this.send(call, request, signal, isJson ? answerListener(onText) : onText);
      const { body, maxOutputTokens, timing } = completed;
      const response = isJson ? readGuided(completed.response) : completed.response;
      this.host.noteResponse?.();
      this.reportedInputs.add(response.usage?.input);
      const names = new Map(request.tools.map(({ name }) => [toolName(name), name]));
      const calls = response.calls.map((call) => ({ ...call, tool: names.get(call.tool) ?? call.tool }));
      const sent = {
        api: this.api,
        ...settings,
        maxOutputTokens,
        sha256: await sha256(body),
        ...(timing && { timing }),
      };
      return { ...response, calls, sent };
    } catch (error) {
      // A gateway may rename a model, so its name did not show that it needs adaptive thinking.
      if (isFault(error, 'thinking-budget') && thinking?.isAdaptive === false) {
        this.thinking = { ...thinking, isAdaptive: true };
        return this.respond(request, signal, onText);
      }
      if (!isFault(error, 'reasoning') || omittedReasoning.length === thoughts.length) throw error;
      for (const thought of thoughts) this.refusedReasoning.add(thought);
      return this.respond(request, signal, onText);
    }
  }

  async summarise(request: SummaryRequest, signal?: AbortSignal): Promise<WrittenText> {
    const discarded: Usage[] = [];
    for (let cuts = 0; ; cuts++) {
      try {
        const prompt = summaryPrompt(request, cuts > 0 ? SUMMARY_PART_LIMITS[cuts - 1] : undefined);
        const response = await this.write(prompt, request, signal);
        const written = requireText(
          response,
          'The model wrote no summary that can be used, so the history was kept.',
        );
        return { ...written, ...(discarded.length > 0 && { discarded }) };
      } catch (error) {
        if (!(error instanceof ModelFault)) throw error;
        if (error.kind !== 'context' || cuts === SUMMARY_PART_LIMITS.length)
          throw error.discarding(...discarded);
        discarded.push(...error.discarded);
      }
    }
  }

  async describe(request: DescriptionRequest, signal?: AbortSignal): Promise<WrittenText> {
    const response = await this.write(descriptionPrompt(request), request, signal);
    return requireText(response, 'The model wrote no digest that can be used.');
  }

  private async write(
    prompt: ModelRequest,
    limit: OutputLimit,
    signal?: AbortSignal,
  ): Promise<ModelResponse> {
    const call = await this.bounded(plainCall(this.api, prompt), signal);
    const send = async (): Promise<ModelResponse> => (await this.send(call, limit, signal)).response;
    const [fixedInput] = this.reportedInputs.size === 1 ? this.reportedInputs : [];
    return sendUncut(prompt.messages[0].text, await this.serverWindow(signal), fixedInput, send);
  }

  /** A small model can repeat itself until the window is full. */
  private async bounded(call: SdkCall, signal?: AbortSignal): Promise<SdkCall> {
    const { isSmall, reasons, window } = await this.host.traits(signal);
    return isSmall && !reasons
      ? { ...call, maxOutputTokens: call.maxOutputTokens ?? responseRoom(window) }
      : call;
  }

  private send(
    call: SdkCall,
    { maxOutputTokens }: OutputLimit,
    signal?: AbortSignal,
    onText?: TextListener,
  ): Promise<CompletedCall> {
    return this.limiter.send(call, maxOutputTokens, (limited) => this.stream(limited, signal, onText));
  }

  private async stream(call: SdkCall, signal?: AbortSignal, onText?: TextListener): Promise<CompletedCall> {
    // Each call has its own SDK model and fetch, so that parallel calls do not mix up their bodies.
    let body = '';
    const sdk = await loadSdkModel(this.api, this.id, {
      baseURL: this.baseUrl,
      apiKey: this.endpoint.apiKey,
      fetch: (url, init) => {
        body = String(init?.body);
        return this.host.fetch(url, init);
      },
    });
    // Aborted at the end too, so that a stream that we gave up on does not stay open.
    const done = new AbortController();
    const abortSignal = signal ? AbortSignal.any([signal, done.signal]) : done.signal;
    try {
      const { stream } = await sdk.doStream({ ...call, abortSignal });
      const { timing, ...response } = await readResponse(stream, this.endpoint.secrets, onText);
      return { response, body, maxOutputTokens: call.maxOutputTokens, timing };
    } catch (error) {
      signal?.throwIfAborted();
      throw this.asFault(error);
    } finally {
      done.abort();
    }
  }

  /** The SDK's errors carry the whole request, so they are never rethrown or kept as a cause. */
  private asFault(error: unknown): ModelFault {
    for (let inner = error; inner instanceof Error; inner = inner.cause) {
      if (inner instanceof ModelFault) return inner;
    }
    // An error inside a stream comes as the server's own JSON.
    if (!(error instanceof Error)) return faultOf({ body: JSON.stringify(error) }, this.endpoint);
    if ('responseBody' in error && typeof error.responseBody === 'string') {
      return faultOf({ body: error.responseBody }, this.endpoint);
    }
    return cutShort(oneLine(this.endpoint.secrets.hideInError(messageOf(error)), 200).replace(/\.$/, ''));
  }
}

function requireText({ text, usage, unfinished }: ModelResponse, fault: string): WrittenText {
  if (unfinished || !text.trim())
    throw new ModelFault('other', `${fault} ${unfinished ?? ''}`.trim()).discarding(usage);
  return { text: text.trim(), usage };
}

const identityOf = ({ text, seal }: Reasoning): string => seal?.data ?? text;
