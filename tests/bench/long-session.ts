import { z } from 'zod';
import type { Model } from '@/lib/agent/model';
import { presetById } from '@/lib/agent/presets';
import { runSession } from '@/lib/agent/run-session';
import { defineTool } from '@/lib/agent/tool';
import { Contents } from '@/lib/core/payload/contents';
import { MemoryPayloadStore } from '@/lib/core/payload/memory-store';
import { virtualClock } from '@/lib/core/session/clock';
import { writeSessionFile } from '@/lib/core/session/session-file';
import { totalsOf } from '@/lib/core/session/totals';
import { Random } from '@/lib/core/text/random';
import { loadCounter } from '@/lib/core/tokens/counter';
import { builtInModel } from '@/lib/demo/built-in-agent/built-in-model';
import { MODULES, numbered, passingTests, pathOf, sourceLines } from '../support/invented-session/repository';

const STEPS_PER_QUESTION = 100;
const BUDGET = 32_000;

/** A `.spillway` file from the real loop under the default policy. Only the model's choice of calls is scripted. */
export async function longSession(steps: number) {
  const random = new Random(1, 'long session');
  const parameters = z.object({ module: z.string() });
  const tools = [
    defineTool({
      name: 'read_file',
      description: 'Reads the source of a module.',
      parameters,
      title: ({ module }) => pathOf(module),
      run: ({ module }) => numbered(sourceLines(random, module)),
    }),
    defineTool({
      name: 'run_tests',
      description: 'Runs the tests of a module.',
      parameters,
      title: ({ module }) => `${module} tests`,
      run: ({ module }) => passingTests(random, module, random.int(2, 12)).join('\n'),
    }),
  ];

  let step = 0;
  const model: Model = {
    ...builtInModel,
    async respond({ messages }) {
      const module = random.pick(MODULES);
      if (++step % STEPS_PER_QUESTION === 0) return { text: `Nothing is wrong in ${module}.`, calls: [] };
      const [, handle] = /^\[(h_\w+)\]/.exec(messages.at(-1).text) ?? [];
      const startLine = random.int(1, 200);
      const [tool, args] =
        handle && random.chance(0.7)
          ? ['read_handle', { handle, startLine, endLine: startLine + 20 }]
          : [random.chance(0.13) ? 'read_file' : 'run_tests', { module }];
      return {
        text: `Checking ${module} next, for finding ${random.hex(6)}.`,
        calls: [{ tool, arguments: JSON.stringify(args) }],
      };
    },
  };

  const questions = Array.from(
    { length: steps / STEPS_PER_QUESTION },
    (_, index) => `Review part ${index + 1} of the billing service.`,
  );
  const contents = new Contents(new MemoryPayloadStore(), await loadCounter());
  const session = await runSession({
    task: { title: 'Review the billing service', system: 'You review code.', questions, tools },
    origin: { type: 'task', task: questions[0], attachments: [] },
    model,
    policy: presetById('spillway'),
    budget: { tokens: BUDGET, source: 'user' },
    clock: virtualClock(Date.UTC(2026, 0, 5)),
    contents,
    stepLimit: steps,
  });
  return { totals: totalsOf(session), file: writeSessionFile(session.events, contents.store) };
}
