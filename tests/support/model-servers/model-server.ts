// A stand-in for a model's server: real HTTP on 127.0.0.1, in each wire protocol, with the built-in agent behind it.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { ModelResponse } from '@/lib/agent/model';
import type { ModelConnection } from '@/lib/agent/models/connection';
import type { Provider } from '@/lib/wire/formats';
import type { ModelRequest } from '@/lib/core/session/request';
import { loadCounter } from '@/lib/core/tokens/counter';
import { anthropic } from './anthropic';
import { localRoutes, type LocalServer } from './local-servers';
import { openAi } from './openai';
import { openRouter } from './openrouter';
import { Refusal, requireThat, TOOL_NAME, type Protocol, type Reply } from './protocol';
import { responses } from './responses';
import { isSummaryRequest, standInResponse } from './stand-in-model';

export const PROTOCOLS: Record<Provider, Protocol> = {
  'openai-compatible': openAi,
  'openai-responses': responses,
  openrouter: openRouter,
  anthropic,
};
/** What a provider adds round each message, so that its count is not ours. */
const FRAMING_TOKENS = 4;

/** They may be changed while the server runs. */
export interface Settings {
  model: string;
  /** Empty, for a server that needs none. */
  apiKey: string;
  contextTokens: number;
  cors: boolean;
  supportsTools: boolean;
  /** Each response begins with reasoning. */
  reasons: boolean;
  /** Whose routes it has beside the chat API, which tell `contextTokens`. */
  posesAs?: LocalServer;
  /** The model's size, as those routes give it. */
  parameters?: number;
  /** It drops the oldest messages of a request that is too long, as Ollama does, and says nothing. */
  dropsOldest?: boolean;
  /** How many of its own tokens it makes of one of ours. */
  tokenRatio?: number;
}

/** What to do with one request that is valid. */
export type Turn =
  | 'normal'
  | 'too-long'
  /** No response at all. */
  | 'hang'
  /** Half the stream, and then a dropped socket, a clean end, silence or an error event. */
  | 'drop'
  | 'end-early'
  | 'stall'
  | 'error-event'
  | { status: number; message?: string; code?: string; headers?: Record<string, string> }
  /** Half the stream, and the rest once this settles. */
  | { holdUntil: Promise<unknown> }
  | (ModelResponse & Pick<Reply, 'ending' | 'moreUsage'>);

export interface Received {
  url: string;
  headers: IncomingMessage['headers'];
  body;
  status?: number;
  /** Once it has been found valid. */
  request?: ModelRequest;
  isSummary?: boolean;
  wasCut?: boolean;
  reply?: Reply;
}

export class ModelServer {
  readonly received: Received[] = [];
  /** The coming requests take these in turn. After that, all are normal. */
  script: Turn[] = [];
  origin = '';
  private readonly protocol: Protocol;
  private readonly http = createServer((incoming, outgoing) => void this.serve(incoming, outgoing));
  private lastParts: string[] = [];
  isLoaded = false;

  constructor(
    readonly provider: Provider,
    readonly settings: Settings,
  ) {
    this.protocol = PROTOCOLS[provider];
  }

  get connection(): ModelConnection {
    const { model, apiKey } = this.settings;
    return { provider: this.provider, baseUrl: `${this.origin}/v1`, model, apiKey };
  }

  async listen() {
    await once(this.http.listen(0, '127.0.0.1'), 'listening');
    this.origin = `http://127.0.0.1:${(this.http.address() as AddressInfo).port}`;
    return this;
  }

  async close() {
    const closed = new Promise((resolve) => this.http.close(resolve));
    this.http.closeAllConnections();
    await closed;
  }

  private async serve(incoming: IncomingMessage, outgoing: ServerResponse) {
    const { method, url, headers } = incoming;
    if (this.settings.cors) {
      outgoing.setHeader('access-control-allow-origin', '*');
      outgoing.setHeader('access-control-allow-headers', headers['access-control-request-headers'] ?? '*');
      outgoing.setHeader('access-control-expose-headers', 'retry-after');
    }
    if (method === 'OPTIONS') return outgoing.writeHead(204).end();
    const route = `${method} ${url.split('?')[0]}`;
    this.isLoaded ||= route === 'POST /api/generate' || this.received.length > 0;
    const local = localRoutes(this.settings, this.isLoaded)[route];
    if (local) {
      const reply = typeof local === 'function' ? local(await json(incoming)) : local;
      return outgoing.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
    }
    if (method !== 'POST' || url.split('?')[0] !== this.protocol.path) {
      return outgoing.writeHead(404, { 'content-type': 'text/plain' }).end('404 page not found');
    }
    const received: Received = { url, headers, body: await json(incoming).catch(() => ({})) };
    this.received.push(received);
    try {
      await this.answer(received, outgoing);
    } catch (error) {
      // A bug here must not look like a fault that passes, and be retried out of sight.
      const refusal =
        error instanceof Refusal ? error : new Refusal(422, `The stand-in broke: ${error.stack}`);
      received.status = refusal.status;
      outgoing.writeHead(refusal.status, { 'content-type': 'application/json' });
      outgoing.end(JSON.stringify(this.protocol.errorBody(refusal)));
    }
  }

  private check({ headers, body }: Received): ModelRequest {
    const { protocol, settings } = this;
    const key = protocol.keyOf(headers) ?? '';
    if (settings.apiKey && key !== settings.apiKey) throw protocol.wrongKey(key);
    if (body.model !== settings.model) throw protocol.unknownModel(body.model);
    JSON.stringify(body, (name, value) => {
      const texts = typeof value === 'string' ? [name, value] : [name];
      requireThat(
        texts.every((text) => text.isWellFormed()),
        'The body is not valid JSON: a lone surrogate.',
      );
      return value;
    });
    requireThat(body.stream, 'This stand-in only streams.');
    const request = protocol.read(body, headers);
    const names = request.tools.map(({ name }) => name);
    requireThat(settings.supportsTools || names.length === 0, `${body.model} does not support tools`);
    requireThat(
      names.every((name) => TOOL_NAME.test(name)),
      'A tool name does not match the pattern.',
    );
    requireThat(new Set(names).size === names.length, 'Tool names must be unique.');
    return request;
  }

  private async answer(received: Received, outgoing: ServerResponse) {
    const { protocol, settings } = this;
    const request = (received.request = this.check(received));
    received.isSummary = isSummaryRequest(request);
    const { input, cached } = await this.fit(received);
    if (input > settings.contextTokens) throw protocol.tooLong(input, settings.contextTokens);

    const turn = this.script.shift() ?? 'normal';
    const details = typeof turn === 'string' ? {} : turn;
    if (turn === 'hang') return;
    if (turn === 'too-long') throw protocol.tooLong(input, input - 1);
    if ('status' in details) {
      const { status, message = 'Try again later.', code, headers = {} } = details;
      for (const [name, value] of Object.entries(headers)) outgoing.setHeader(name, value);
      throw new Refusal(status, message, code);
    }

    const response = 'calls' in details ? details : await this.normalResponse(request);
    const number = this.received.length;
    const calls = response.calls.map((call, index) => ({
      ...call,
      id: call.id ?? `call_${number}_${index}`,
    }));
    const output = (await loadCounter()).count(response.text + calls.map((call) => call.arguments).join(''));
    received.reply = { ...response, calls, model: settings.model, input, cached, output };
    received.status = 200;
    await this.stream(protocol.write(received.reply, received.body), turn, outgoing);
  }

  private async normalResponse(request: ModelRequest): Promise<ModelResponse> {
    const thought = { text: `There are ${request.messages.length} messages to think about.` };
    return {
      ...(await standInResponse(this.asWritten(request))),
      ...(this.settings.reasons && { reasoning: [thought] }),
    };
  }

  /** OpenRouter's SDK sorts a call's arguments, and the built-in agent knows its calls by their exact text. */
  private asWritten(request: ModelRequest): ModelRequest {
    if (this.provider !== 'openrouter') return request;
    const written = this.received.flatMap(({ reply }) => reply?.calls ?? []);
    const restored = (call) => written.find(({ id }) => id === call.id) ?? call;
    const messages = request.messages.map((message) =>
      message.role === 'assistant' ? { ...message, calls: message.calls.map(restored) } : message,
    );
    return { ...request, messages };
  }

  private async stream(events: string[], turn: Turn, outgoing: ServerResponse) {
    const half = Math.ceil(events.length / 2);
    outgoing.writeHead(200, { 'content-type': 'text/event-stream' });
    await new Promise((resolve) => outgoing.write(events.slice(0, half).join(''), resolve));
    if (turn === 'stall') return;
    if (turn === 'drop') return outgoing.destroy();
    if (turn === 'end-early') return outgoing.end();
    if (turn === 'error-event') return outgoing.end(this.protocol.errorEvent(new Refusal(529, 'Overloaded')));
    if (typeof turn === 'object' && 'holdUntil' in turn) await turn.holdUntil;
    outgoing.end(events.slice(half).join(''));
  }

  /** Measures a request, and cuts it down first if this server does so. */
  private async fit(received: Received) {
    const { dropsOldest, contextTokens } = this.settings;
    const { request } = received;
    const size = await this.measure(request);
    if (!dropsOldest || size.input <= contextTokens) return size;
    received.wasCut = true;
    let { input } = size;
    while (input > contextTokens && request.messages.length > 1) {
      request.messages.shift();
      ({ input } = await this.measure(request));
    }
    return { input: Math.min(input, contextTokens), cached: 0 };
  }

  /** The cache holds the last request, and gives back as much of its start as is unchanged. */
  private async measure({ system, tools, messages }: ModelRequest) {
    const counter = await loadCounter();
    const callsOf = (message) => (message.calls ?? []).map((call) => call.tool + call.arguments).join('');
    const parts = [
      JSON.stringify(tools),
      system,
      ...messages.map((message) => message.text + callsOf(message)),
    ];
    const tokensOf = (texts: string[]) =>
      texts.reduce(
        (sum, text) =>
          sum + Math.round(counter.count(text) * (this.settings.tokenRatio ?? 1)) + FRAMING_TOKENS,
        0,
      );
    const changed = parts.findIndex((part, index) => part !== this.lastParts[index]);
    this.lastParts = parts;
    return { input: tokensOf(parts), cached: tokensOf(parts.slice(0, changed)) };
  }
}

export const startModelServer = (provider: Provider, settings: Partial<Settings> = {}) =>
  new ModelServer(provider, {
    model: 'stand-in',
    apiKey: 'sk-stand-in-0123456789abcdef',
    contextTokens: 200_000,
    cors: true,
    supportsTools: true,
    reasons: false,
    ...settings,
  }).listen();
