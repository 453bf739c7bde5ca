import { onTestFinished } from 'vitest';
import { storeAttachments } from '@/lib/agent/attachment-task';
import { connectModel } from '@/lib/agent/models/connect-model';
import { presetById } from '@/lib/agent/presets';
import { resumeSession } from '@/lib/agent/resume-session';
import { runAttachments } from '@/lib/agent/run-session';
import { eventSchema } from '@/lib/core/session/events';
import { Session } from '@/lib/core/session/session';
import { resumeScenario } from '@/lib/demo/scenarios/resume-scenario';
import { startModelServer } from '../../support/model-servers/model-server';
import { answersOf } from '../../support/session-state';
import { newContents } from '../payload/contents';

export const FIRE = 'ERROR the disk is on fire';
export const LOG = `${'INFO all is well\n'.repeat(3000)}${FIRE}\n`;
export const HELLO = { system: '', tools: [], messages: [{ role: 'user', text: 'Hello.' }] };

export const attach = (contents, name: string, text: string) =>
  storeAttachments([{ name, bytes: [Buffer.from(text)] }], contents);

/** As a host would load it again. */
export const reloaded = (events) =>
  Session.from(JSON.parse(JSON.stringify(events)).map((event) => eventSchema.parse(event)));

export async function serve(provider, settings = {}) {
  const server = await startModelServer(provider, settings);
  onTestFinished(() => server.close());
  return server;
}

/** Asks what failed in a small log, through a stand-in server. Waits are noted, and not waited for. */
export async function askThrough(server, { connect = {}, connection = server.connection, ...options } = {}) {
  const contents = options.contents ?? newContents();
  const retries = [];
  const waits = [];
  const common = async () => ({
    model: await connectModel(connection, connect),
    contents,
    onRetry: (retry) => retries.push(retry),
    sleep: async (milliseconds) => void waits.push(milliseconds),
  });
  const outcome = async (session) => ({
    session,
    stop: session.stop,
    answer: (await answersOf(session, contents)).at(-1),
    compactions: session.main.edits.filter(({ edit }) => edit.move === 'compact'),
    results: session.main.history.flatMap(({ block }) => (block?.kind === 'result' ? block : [])),
  });
  const session = await runAttachments({
    ...(await common()),
    question: 'What failed?',
    attachments: await attach(contents, 'app.log', LOG),
    policy: presetById('spillway'),
    ...options,
  });
  const resume = async (more = {}) =>
    outcome(
      await resumeSession({
        resumeScenario,
        ...(await common()),
        session: reloaded(session.events),
        ...more,
      }),
    );
  return { ...(await outcome(session)), contents, retries, waits, resume };
}
