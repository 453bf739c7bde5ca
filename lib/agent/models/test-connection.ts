import { DEFAULT_BUDGET } from '../../core/session/defaults';
import type { ModelRequest } from '../../core/session/request';
import { messageOf } from '../../core/text/errors';
import { formatInteger } from '../../core/text/format';
import type { ServerWindow } from '../model';
import { ModelFault } from '../model-fault';
import { describeWindow } from '../window-limit';
import { connectModel } from './connect-model';
import { readySettingsFor, type ModelConnection } from './connection';
import { endpointOf, isHttpUrl, isKeyShaped } from './endpoint';

export interface ConnectionReport {
  ok: boolean;
  cause?: 'key' | 'url' | 'cors' | 'model' | 'tools' | 'other';
  /** What is wrong and how to fix it, or else what worked. */
  message: string;
}

const TIMEOUT_MS = 90_000;
const PROBE_TIMEOUT_MS = 5000;

const TEST_REQUEST: ModelRequest = {
  system: '',
  tools: [
    {
      name: 'ping',
      description: 'Confirms that the connection works.',
      parameters: { type: 'object', properties: { word: { type: 'string' } }, required: ['word'] },
    },
  ],
  messages: [{ role: 'user', text: 'Call the ping tool with the word "hello". Do nothing else.' }],
  mustCall: true,
};

const failed = (cause: ConnectionReport['cause'], message: string): ConnectionReport => ({
  ok: false,
  cause,
  message,
});

/** Asks the model for one tool call, as a run would. It throws only if it is cancelled. */
export async function testConnection(
  connection: ModelConnection,
  signal?: AbortSignal,
): Promise<ConnectionReport> {
  const ready = readySettingsFor(connection.baseUrl);
  if (ready?.needsKey && !connection.apiKey?.trim()) return failed('key', `${ready.name} needs a key.`);
  try {
    const model = await connectModel(connection, { timeoutMs: TIMEOUT_MS });
    const { calls } = await model.respond(TEST_REQUEST, signal);
    const window = await model.serverWindow?.(signal);
    return calls.length > 0
      ? { ok: true, message: `${model.id} responded, and can call tools.${windowNote(window)}` }
      : failed(
          'tools',
          `${model.id} responded, but did not call a tool when asked to. Spillway needs a model that can.`,
        );
  } catch (error) {
    signal?.throwIfAborted();
    if (!(error instanceof ModelFault)) return failed(settingAtFault(connection), messageOf(error));
    const { kind, message } = error;
    if (kind === 'unreachable') return whyUnreachable(connection, message, signal);
    return failed(
      kind === 'key' || kind === 'url' || kind === 'model' || kind === 'tools' ? kind : 'other',
      message,
    );
  }
}

function windowNote(window?: ServerWindow): string {
  if (!window) return '';
  if (window.tokens < DEFAULT_BUDGET) return ` ${describeWindow(window)}`;
  return ` Its context window is ${formatInteger(window.tokens)} tokens.`;
}

function settingAtFault({ baseUrl, apiKey = '' }: ModelConnection): ConnectionReport['cause'] {
  if (!isHttpUrl(baseUrl)) return 'url';
  return isKeyShaped(apiKey.trim()) ? 'model' : 'key';
}

/**
 * A browser hides why a call failed. A `no-cors` request shows whether the server is up, and so whether CORS is
 * the cause.
 */
async function whyUnreachable(
  connection: ModelConnection,
  message: string,
  signal?: AbortSignal,
): Promise<ConnectionReport> {
  const ready = readySettingsFor(connection.baseUrl);
  const page = (globalThis.location as Location | undefined)?.origin;
  const server = new URL(endpointOf(connection).baseUrl).origin;
  if (page && (await isListening(server, signal))) {
    const fix =
      ready?.corsFix(page) ??
      `Check the URL's path, and have the server allow ${page} and the request's headers. The command line needs no CORS.`;
    return failed('cors', `The server is there, but does not let this page call it (CORS). ${fix}`);
  }
  const blocked =
    page?.startsWith('https:') && server.startsWith('http:')
      ? ' A browser may also keep an https page from an http address, or ask you to allow the local network.'
      : '';
  const what = ready && !ready.needsKey ? ready.name : 'the server';
  return failed('url', `${message} Check the address, and that ${what} is running.${blocked}`);
}

export async function isListening(server: string, signal?: AbortSignal): Promise<boolean> {
  const limit = AbortSignal.any([AbortSignal.timeout(PROBE_TIMEOUT_MS), ...(signal ? [signal] : [])]);
  try {
    await fetch(server, { mode: 'no-cors', credentials: 'omit', cache: 'no-store', signal: limit });
    return true;
  } catch {
    signal?.throwIfAborted();
    return false;
  }
}
