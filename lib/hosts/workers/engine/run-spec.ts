// What each kind of `RunSpec` starts from, and what runs it.
import { storeAttachments } from '../../../agent/attachment-task';
import { forkWithMessage, forkWithWindow } from '../../../agent/fork';
import type { LoopOptions } from '../../../agent/loop-options';
import { resolvePolicy } from '../../../agent/presets';
import { restartSession } from '../../../agent/restart-session';
import { resumeSession } from '../../../agent/resume-session';
import { runAttachments } from '../../../agent/run-session';
import type { Contents } from '../../../core/payload/contents';
import type { Attachment, SessionEvent } from '../../../core/session/events';
import { forkLog, type ForkChanges } from '../../../core/session/fork';
import { Session } from '../../../core/session/session';
import { resumeScenario } from '../../../demo/scenarios/resume-scenario';
import { runScenario } from '../../../demo/scenarios/run-scenario';
import { openArchives } from '../../../import/open-archives';
import type { DroppedFile, ForkSource, RunSpec } from '../protocol';
import { fileBytes } from './blobs';
import { contentsOf, savedSession, sessionById, storage } from './host';
import { summaryOf } from './saved-sessions';
import { copyStoredTexts } from './stored';

type Options = Omit<LoopOptions, 'policy'>;

/** The log that a resumed or forked run continues. A fork's is made and saved here. */
export async function earlierLog(
  id: string,
  spec: RunSpec,
  model: string,
): Promise<SessionEvent[] | undefined> {
  if (spec.type === 'resume') return (await savedSession(id)).events;
  if (spec.type === 'restart') {
    // A restart inherits its parent's handles.
    const { events } = await sessionById(spec.session);
    await copyStoredTexts(
      id,
      events.filter(({ type }) => type === 'handle'),
    );
  }
  if (spec.type !== 'fork') return undefined;
  const changes = { policy: resolvePolicy(spec.policy), budget: spec.budget, model };
  const events = await forked(spec.from, changes, await contentsOf(id));
  await copyStoredTexts(id, events);
  await (await storage()).replace(id, events, summaryOf(Session.from(events)));
  return events;
}

async function forked(from: ForkSource, changes: ForkChanges, contents: Contents): Promise<SessionEvent[]> {
  const parent = await sessionById(from.session);
  if ('block' in from) return forkWithMessage(parent, from, from.text, contents, changes);
  const { windowText, ...point } = from;
  return windowText === undefined
    ? forkLog(parent, point, changes)
    : forkWithWindow(parent, point, windowText, contents, changes.model);
}

export async function runLoop(
  spec: RunSpec,
  earlier: SessionEvent[] | undefined,
  options: Options,
): Promise<Session> {
  if (spec.type === 'resume' || spec.type === 'fork') {
    const sent = spec.type === 'resume' ? spec.message : undefined;
    const message = sent && { text: sent.text, attachments: await attach(sent.files, options) };
    return resumeSession({ resumeScenario, ...options, session: Session.from(earlier!), message });
  }
  const settings = { ...options, policy: resolvePolicy(spec.policy), budget: spec.budget };
  if (spec.type === 'scenario') return runScenario({ ...settings, scenario: spec.scenario, seed: spec.seed });
  if (spec.type === 'restart') {
    return restartSession({ ...settings, parent: await sessionById(spec.session), parentId: spec.session });
  }
  const attachments = spec.type === 'attachments' ? spec.attachments : await attach(spec.files, options);
  return runAttachments({ ...settings, question: spec.question, attachments });
}

async function attach(files: DroppedFile[], options: Options): Promise<Attachment[]> {
  const sources = (await openArchives(files, options.signal)).map((file) => ({
    name: file.name,
    bytes: fileBytes(file),
    expectedBytes: file.blob.size,
  }));
  return storeAttachments(sources, options.contents, options);
}
