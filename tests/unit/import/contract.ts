// What must hold of every import.
import { expect } from 'vitest';
import type { Contents } from '@/lib/core/payload/contents';
import { buildRequest } from '@/lib/core/session/build-request';
import { eventSchema } from '@/lib/core/session/events';
import { toAnthropicRequest, toOpenAiRequest } from '@/lib/wire/rebuilt-request';
import { Session } from '@/lib/core/session/session';
import { importRun } from '@/lib/import/import-run';
import type { InputFile } from '@/lib/import/input-file';
import { readTranscripts } from '@/lib/import/read-transcripts';
import { newContents, type open } from './open';

type Opened = Pick<Awaited<ReturnType<typeof open>>, 'events' | 'session'>;
type Wire = Record<string, string> & Record<'tool_calls' | 'content', Record<string, string>[]>;

export function expectValidLog({ events }: Opened) {
  expect(events.flatMap((event) => eventSchema.safeParse(event).error?.issues ?? [])).toEqual([]);
}

/** The ids of the calls and of the results, each with the place of the response that it belongs to. */
function openAiPairs(messages: Wire[]) {
  let owner = -1;
  const results = messages.flatMap((message, at) => {
    if (message.role !== 'tool') owner = at;
    return message.role === 'tool' ? `${owner} ${message.tool_call_id}` : [];
  });
  return {
    calls: messages.flatMap(({ tool_calls = [] }, at) => tool_calls.map(({ id }) => `${at} ${id}`)),
    results,
  };
}

function anthropicPairs(messages: Wire[]) {
  const ids = (field: string, shift: number) =>
    messages.flatMap(({ content }, at) =>
      content.flatMap((part) => (part[field] ? `${at + shift} ${part[field]}` : [])),
    );
  return { calls: ids('id', 0), results: ids('tool_use_id', -1) };
}

export async function expectSoundRequests({ session }: Opened) {
  // Only the order matters here, and reading every text at every step would take minutes.
  const contents = { text: async () => '{}' } as unknown as Contents;
  for (const thread of session.threads.values()) {
    for (const { number } of thread.steps) {
      const window = thread.windowAt(number);
      const request = await buildRequest(window, contents);
      const pairs = new Set(window.flatMap(({ block }) => block.call?.pair ?? []));
      for (const { calls, results } of [
        openAiPairs(toOpenAiRequest(request).messages as Wire[]),
        anthropicPairs(toAnthropicRequest(request).messages as Wire[]),
      ]) {
        expect(results.join(), `${thread.id}, step ${number}`).toBe(calls.join());
        expect(new Set(calls.map((call) => call.split(' ')[1])).size).toBe(pairs.size);
      }
    }
  }
}

/** Checks every run in some files, and returns their sessions. */
export async function expectContract(format: string, files: InputFile[]) {
  const sessions: Session[] = [];
  const contents = await newContents();
  for (const run of await readTranscripts(files)) {
    const events = await importRun(run, contents);
    const session = Session.from(events);
    expect(run.main.file).toMatchObject({ format, skipped: [] });
    expect(session.main.steps).toHaveLength(run.steps);
    expectValidLog({ events, session });
    await expectSoundRequests({ events, session });
    sessions.push(session);
  }
  expect(sessions.some(({ main }) => main.steps.length > 0)).toBe(true);
  return sessions;
}
