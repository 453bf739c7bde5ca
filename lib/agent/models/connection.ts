// This imports no library, so that the settings page and the command line's start-up stay light.
import type { Provider } from '../../wire/formats';

/** Stands for the base URL of a model that runs in the browser. */
export const IN_BROWSER = 'browser:';

export interface ModelConnection {
  provider: Provider;
  baseUrl: string;
  model: string;
  apiKey?: string;
  /** How to give this server a key, for when it asks for one or refuses this one. */
  keyAdvice?: string;
}

export interface ReadySettings {
  name: string;
  provider: Provider;
  baseUrl: string;
  needsKey: boolean;
  /** What to do if the server does not let a page at `origin` call it. */
  corsFix(origin: string): string;
}

/** Hosted APIs allow CORS, but their gateways can refuse a call without CORS headers, which looks the same. */
const hostedCorsFix = (name: string) => (): string =>
  `${name} takes calls from browsers, so check the key and the URL, and look for a proxy or an extension ` +
  'in the way. The command line needs no CORS.';

export const READY_SETTINGS: readonly ReadySettings[] = [
  {
    name: 'OpenAI',
    provider: 'openai-responses',
    baseUrl: 'https://api.openai.com/v1',
    needsKey: true,
    corsFix: hostedCorsFix('OpenAI'),
  },
  {
    name: 'OpenRouter',
    provider: 'openrouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    needsKey: true,
    corsFix: hostedCorsFix('OpenRouter'),
  },
  {
    name: 'Ollama',
    provider: 'openai-compatible',
    baseUrl: 'http://localhost:11434/v1',
    needsKey: false,
    corsFix: (origin) => `Quit Ollama, and start it with: OLLAMA_ORIGINS=${origin} ollama serve`,
  },
  {
    name: 'LM Studio',
    provider: 'openai-compatible',
    baseUrl: 'http://localhost:1234/v1',
    needsKey: false,
    corsFix: () =>
      'Turn on "Enable CORS" in LM Studio\'s server settings, or start it with: lms server start --cors',
  },
  {
    name: 'llama.cpp',
    provider: 'openai-compatible',
    baseUrl: 'http://localhost:9931/v1',
    needsKey: false,
    corsFix: (origin) =>
      `llama-server allows every origin unless told otherwise. Start it with: --cors-origins ${origin}`,
  },
  {
    name: 'Anthropic',
    provider: 'anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    needsKey: true,
    corsFix: () =>
      'Spillway sends the header that Anthropic asks of browsers, but some organisations have browser ' +
      'access turned off. The command line needs no CORS.',
  },
];

/** Matches a hosted service by its host, and a local server by its port on any machine. */
export function readySettingsFor(baseUrl: string): ReadySettings | undefined {
  if (!URL.canParse(baseUrl)) return undefined;
  const given = new URL(baseUrl);
  return READY_SETTINGS.find((settings) => {
    const known = new URL(settings.baseUrl);
    return known.port ? known.port === given.port : known.host === given.host;
  });
}

/** With "OpenAI-compatible", an address that shows it is the Responses API or OpenRouter gets that API instead. */
export function providerOf({ provider, baseUrl }: Pick<ModelConnection, 'provider' | 'baseUrl'>): Provider {
  if (provider !== 'openai-compatible' || !URL.canParse(baseUrl)) return provider;
  if (/\/responses\/*$/.test(new URL(baseUrl).pathname)) return 'openai-responses';
  const usual = readySettingsFor(baseUrl)?.provider;
  return usual === 'openai-responses' || usual === 'openrouter' ? usual : provider;
}

/** A path segment of 24 or more characters that includes a digit is treated as a key. */
export const KEY_IN_PATH = /(?<=\/)(?=[^/]*\d)[^/]{24,}/g;

/** A base URL without the parts that can hold a key. */
export function publicUrl(baseUrl: string): string {
  if (!URL.canParse(baseUrl)) return '';
  const { origin, pathname } = new URL(baseUrl);
  return origin + pathname.replace(KEY_IN_PATH, '[hidden]').replace(/\/+$/, '');
}
