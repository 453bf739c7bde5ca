import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { resolvePolicy } from '@/lib/agent/presets';
import { NO_OWN_PRICES, REFERENCE_PRICE } from '../../lib/core/session/prices';

/** What the app's own stores write to localStorage, once each has been changed. */
export async function storedSettings() {
  const stored: Record<string, string> = {};
  Object.assign(globalThis, {
    window: { addEventListener() {} },
    localStorage: { getItem: (key) => stored[key] ?? null, setItem: (key, text) => (stored[key] = text) },
  });
  // They look for a window as they load.
  const { useAgentSettings } = await import('../../lib/state/agent-settings');
  const { rememberKeys, setKey } = await import('../../lib/state/keys');
  const { parseLessonText } = await import('../../lib/demo/lessons/parse-lesson');
  const { addLesson, changeProgress } = await import('../../lib/state/lesson-library');
  const { usePaidRuns } = await import('../../lib/state/matrix-store');
  const { savePolicy } = await import('../../lib/state/policy-library');
  const { usePriceSettings } = await import('../../lib/state/price-settings');

  const address = 'http://localhost:3001/mcp';
  useAgentSettings.setState({
    models: [
      { id: 'm1', provider: 'openai-compatible', baseUrl: 'http://localhost:8080/v1', model: 'local' },
    ],
    embeddings: { baseUrl: 'http://localhost:8080/v1', model: 'embedder' },
    servers: [{ id: 's1', url: address }],
    allowedTools: [{ serverId: 's1', tool: 'echo' }],
    caps: { tokens: 50_000, costUsd: 2 },
  });
  setKey('m1', 'not-a-key', 'http://localhost:8080/v1');
  rememberKeys(true);
  savePolicy(resolvePolicy('spillway'), 'Mine');
  usePriceSettings.setState({
    table: { ...NO_OWN_PRICES, prices: [{ ...REFERENCE_PRICE, name: 'Ours', match: ['ours'] }] },
  });
  const lesson = readFileSync(join(import.meta.dirname, '../../lib/demo/lessons/built-in/budget.json'));
  await addLesson(parseLessonText(String(lesson)));
  changeProgress('budget', () => ({ stage: 1, answers: { 0: { guesses: [1] } } }));
  const run = { scenario: 'incident', policy: 'spillway', seed: 1, passed: false, totals: null };
  usePaidRuns.setState({
    model: 'm1',
    shelves: { '["m1","local","spillway"]': [{ ...run, stop: 'error', detail: 'No answer.' }] },
  });
  return stored;
}
