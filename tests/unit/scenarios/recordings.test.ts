import { createReadStream, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { MemoryPayloadStore } from '@/lib/core/payload/memory-store';
import { Session } from '@/lib/core/session/session';
import { readSessionFile } from '@/lib/core/session/session-file';
import { RECORDINGS } from '@/lib/demo/recordings';
import { ROOT } from '@/scripts/support/commands.js';

const folder = join(ROOT, 'public', 'recordings');

it('every recording is listed', () => {
  expect(RECORDINGS.map(({ file }) => file).sort()).toEqual(readdirSync(folder).sort());
});

it.each(RECORDINGS)(
  '$file is a scenario that its model ran, with the outcome on its card',
  async ({ file, model, passed }) => {
    const { start, stop, main } = Session.from(
      await readSessionFile(createReadStream(join(folder, file)), new MemoryPayloadStore()),
    );
    expect([start.origin.type, start.model, stop.grade.passed]).toEqual(['scenario', model, passed]);
    expect(main.steps.map(({ usage, sent }) => !!usage && !!sent)).not.toContain(false);
  },
);
