import { expect, it } from 'vitest';
import { READY_SETTINGS } from '@/lib/agent/models/connection';
import { findLocalServers } from '@/lib/agent/models/local/find-servers';
import { serve } from './connected';

const placeOf = (name, { connection }) => ({
  ...READY_SETTINGS.find((settings) => settings.name === name),
  baseUrl: connection.baseUrl,
});
const SETTINGS = { model: 'chat', contextTokens: 8192, parameters: 1.7e9 };

it.each([
  ['Ollama', 'Ollama', { id: 'chat:latest', isSmall: true }],
  ['older Ollama', 'Ollama', { id: 'chat:latest', windowTokens: 8192, isSmall: true }],
  ['llama.cpp', 'llama.cpp', { id: 'chat', windowTokens: 8192, isSmall: true }],
  ['LM Studio', 'LM Studio', { id: 'chat', isSmall: true }],
  ['older LM Studio', 'LM Studio', { id: 'chat', isSmall: false }],
])(
  '%s is known on any of the ports, and lists its chat models without loading one',
  async (posesAs, name, model) => {
    const server = await serve('openai-compatible', { ...SETTINGS, posesAs });
    const found = await findLocalServers([placeOf('Ollama', server)]);
    expect(found).toEqual([{ name, baseUrl: server.connection.baseUrl, models: [model] }]);
    expect(server.isLoaded).toBe(false);
  },
);

it.each(['Ollama', 'LM Studio', 'older LM Studio'])(
  '%s gives a loaded model its real window',
  async (posesAs) => {
    const server = await serve('openai-compatible', { ...SETTINGS, posesAs });
    server.isLoaded = true;
    const [{ models }] = await findLocalServers([placeOf('LM Studio', server)]);
    expect(models).toMatchObject([{ windowTokens: 8192 }]);
  },
);

it('a closed port, and another program on one, are left out', async () => {
  const [closed, other] = [await serve('openai-compatible'), await serve('anthropic')];
  await closed.close();
  expect(await findLocalServers([placeOf('Ollama', closed), placeOf('llama.cpp', other)])).toEqual([]);
});
