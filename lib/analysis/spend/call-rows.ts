// A row for each model call, to pool with other machines' rows. It holds no text of a session, and no path.
import { createSHA256 } from 'hash-wasm';
import { baseName } from '../../core/text/paths';
import type { SessionSpend } from './spending';

export interface CallRow {
  /** The same on every machine that has this call. */
  callId: string;
  sessionId: string;
  /** A hash of the folder's own name, so that it is the same wherever the project is checked out. */
  projectId: string | null;
  time: Date | null;
  agent: string;
  model: string;
  policy: string | null;
  heldOut: boolean;
  subAgent: boolean;
  /** `step`, or else what kind of call it is. */
  kind: string;
  step: number;
  inputTokens: number;
  cachedTokens: number;
  cacheWriteTokens: number;
  outputTokens: number;
  overheadTokens: number;
  costUsd: number;
  userTurns: number;
  toolCalls: number;
  failedCalls: number;
  loops: number;
  interruptions: number;
}

const ID_LENGTH = 24;

/** A local model may be named by the path of its file. */
export const withoutFolders = (model: string): string =>
  /^(?:[/~.]|\w:\\)/.test(model) ? baseName(model) : model;

export async function callRows(sessions: readonly SessionSpend[]): Promise<CallRow[]> {
  const sha256 = await createSHA256();
  const hashOf = (text: string): string => sha256.init().update(text).digest().slice(0, ID_LENGTH);
  return sessions.flatMap(({ summary, calls }) => {
    const { key, threads, project, agent, policy, heldOut = false } = summary;
    const sessionId = hashOf(key || (threads.flatMap((thread) => thread.calls)[0]?.id ?? ''));
    const projectId = project ? hashOf(baseName(project.replace(/[/\\]+$/, ''))) : null;
    return calls.map(({ call, thread, model, costUsd }) => ({
      callId: hashOf(call.id),
      sessionId,
      projectId,
      time: call.time === null ? null : new Date(call.time),
      agent,
      model: withoutFolders(model),
      policy: policy || null,
      heldOut,
      subAgent: thread !== threads[0].id,
      kind: call.kind ?? 'step',
      step: call.step,
      inputTokens: call.input,
      cachedTokens: call.cacheRead ?? 0,
      cacheWriteTokens: call.cacheWrite ?? 0,
      outputTokens: call.output,
      overheadTokens: call.fixed ?? 0,
      costUsd,
      userTurns: call.userTurns ?? 0,
      toolCalls: call.toolCalls ?? 0,
      failedCalls: call.failedCalls ?? 0,
      loops: call.loops ?? 0,
      interruptions: call.interruptions ?? 0,
    }));
  });
}
