import { writeFile } from 'node:fs/promises';
import type { Model } from '@/lib/agent/model';
import { connectModel } from '@/lib/agent/models/connect-model';
import type { ModelConnection } from '@/lib/agent/models/connection';
import type { Policy } from '@/lib/agent/policy';
import { runSession } from '@/lib/agent/run-session';
import { Contents } from '@/lib/core/payload/contents';
import { MemoryPayloadStore } from '@/lib/core/payload/memory-store';
import { systemClock } from '@/lib/core/session/clock';
import { DEFAULT_BUDGET } from '@/lib/core/session/defaults';
import { writeSessionFile } from '@/lib/core/session/session-file';
import { totalsOf } from '@/lib/core/session/totals';
import { loadCounter } from '@/lib/core/tokens/counter';
import { runScenario } from '@/lib/demo/scenarios/run-scenario';
import { MOST_OUTPUT_TOKENS, MOST_STEPS, type Outcome } from './arms';
import { parseTaskName, taskNamed } from './tasks';

/** Runs a task as the workbench would, and saves the session as `file`. */
export async function throughLoop(name: string, policy: Policy, connection: ModelConnection, file: string) {
  const connected = await connectModel(connection, { timeoutMs: 1_200_000 });
  const model: Model = Object.create(connected);
  model.respond = (request, ...rest) =>
    connected.respond({ ...request, maxOutputTokens: MOST_OUTPUT_TOKENS }, ...rest);
  const store = new MemoryPayloadStore();
  const contents = new Contents(store, await loadCounter());
  const options = { model, policy, contents, stepLimit: MOST_STEPS };
  const { kind, seed, isScenario } = parseTaskName(name);
  const session = isScenario
    ? await runScenario({ ...options, scenario: kind, seed })
    : await runSession({
        ...options,
        task: taskNamed(name),
        origin: { type: 'task', task: name, attachments: [] },
        budget: { tokens: DEFAULT_BUDGET, source: 'default' },
        clock: systemClock,
      });
  await writeFile(file, writeSessionFile(session.events, store));

  const { inputTokens, outputTokens } = totalsOf(session);
  const { window } = session.main;
  const texts = await Promise.all(
    window.slice(2).map(({ block }) => (block.kind === 'call' ? block.label : contents.text(block.content))),
  );
  return {
    opened: window.some(({ block }) => block.retrieval),
    inputTokens,
    outputTokens,
    answer: window.at(-1)!.block.kind === 'assistant' ? texts.at(-1)! : '',
    transcript: [...texts, session.stop!.detail ?? session.stop!.reason],
  } satisfies Outcome;
}
