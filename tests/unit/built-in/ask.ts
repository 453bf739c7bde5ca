import { storeAttachments } from '@/lib/agent/attachment-task';
import type { LoopOptions } from '@/lib/agent/loop-options';
import { presetById } from '@/lib/agent/presets';
import { resumeSession } from '@/lib/agent/resume-session';
import { runAttachments } from '@/lib/agent/run-session';
import { Contents } from '@/lib/core/payload/contents';
import { MemoryPayloadStore } from '@/lib/core/payload/memory-store';
import { toUtf8 } from '@/lib/core/text/strings';
import { loadCounter } from '@/lib/core/tokens/counter';
import { builtInModel } from '@/lib/demo/built-in-agent/built-in-model';
import { answersOf } from '../../support/session-state';

type Files = Record<string, string | Uint8Array>;

/** Runs the built-in agent on files, given by name. `followUp` sends the next message of the same session. */
export async function ask(
  question: string,
  files: Files,
  {
    policy = 'spillway',
    budget,
    memory,
  }: { policy?: string; budget?: number; memory?: LoopOptions['memory'] } = {},
) {
  const contents = new Contents(new MemoryPayloadStore(), await loadCounter());
  const common = { contents, model: builtInModel, memory };
  const store = (added: Files) =>
    storeAttachments(
      Object.entries(added).map(([name, data]) => ({
        name,
        bytes: [typeof data === 'string' ? toUtf8(data) : data],
      })),
      contents,
    );
  const session = await runAttachments({
    ...common,
    question,
    attachments: await store(files),
    budget,
    policy: presetById(policy),
  });
  const lastAnswer = async () =>
    (await answersOf(session, contents)).at(-1) ?? `No answer: ${session.stop?.detail}`;
  async function followUp(text: string, added: Files = {}) {
    await resumeSession({ ...common, session, message: { text, attachments: await store(added) } });
    return lastAnswer();
  }
  return { session, answer: await lastAnswer(), followUp };
}
