import { expect, it } from 'vitest';
import { resolvePolicy } from '@/lib/agent/presets';
import { lessonRun } from '@/lib/hosts/workers/engine/lessons';
import { listSessions } from '@/lib/hosts/workers/engine/saved-sessions';
import { freshBrowser } from '../storage/fake-browser';

it('keeps only a lesson’s newest runs, and those that it still shows', async () => {
  freshBrowser();
  const ids = [];
  for (let budget = 1000; budget < 1010; budget++) {
    const settings = { scenario: 'small-results', seed: 1, budget, policy: resolvePolicy('none') };
    ids.push((await lessonRun(settings, undefined, ids.slice(0, 1))).id);
  }
  const kept = (await listSessions()).map(({ id }) => id).filter((id) => id.startsWith('lesson-'));
  expect(kept).toHaveLength(7);
  expect(kept).toEqual(expect.arrayContaining([ids[0], ids.at(-1)]));
});
