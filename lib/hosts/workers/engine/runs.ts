import { checkCaps } from '../../../agent/caps';
import type { LoopOptions } from '../../../agent/loop-options';
import { connectMcp } from '../../../agent/mcp/connect-mcp';
import type { Approve } from '../../../agent/mcp/mcp-tool';
import { InputError } from '../../../core/text/errors';
import { builtInModel } from '../../../demo/built-in-agent/built-in-model';
import { learnerModel, type LearnerMove } from '../../../demo/learner';
import { browserMemory, emptyIfUnreadable } from '../../../storage/browser/memory';
import { RUNNING_ELSEWHERE, type AgentSpec, type Pace, type RunSpec, type UpdateListener } from '../protocol';
import { Feed } from './feed';
import { contentsOf, job, storage } from './host';
import { modelFor } from './model-for';
import { embeddingsFor, sandbox } from './reader-services';
import { earlierLog, runLoop } from './run-spec';

/** The built-in agent answers at once, so it pauses between steps to let the user watch the run. */
const BUILT_IN_PACE_MS = 70;

const NO_MEMORY = 'Your memory notes could not be read, so this run goes without them. Settings says why.';

const memory = browserMemory();
const runs = new Map<string, { gate: PauseGate; done: Promise<void> }>();

export const setPace = (id: string, pace: Pace): void => runs.get(id)?.gate.set(pace);

export async function run(
  id: string,
  spec: RunSpec,
  onUpdate: UpdateListener,
  approve: Approve,
): Promise<void> {
  const gate = new PauseGate();
  const last = runs.get(id);
  // The job starts before the lock is taken, so that a run can be cancelled while it waits.
  const done = job(id, async (signal) => {
    const stores = await storage();
    // The page sees a stop while that run still holds the lock, closing its MCP servers.
    if (last) await last.done.catch(() => undefined);
    else if (spec.type === 'resume' && (await stores.isHeld(id))) throw new InputError(RUNNING_ELSEWHERE);
    await stores.hold(id, () => runHeld(id, spec, { gate, signal, onUpdate, approve }));
  });
  runs.set(id, { gate, done });
  try {
    await done;
  } finally {
    if (runs.get(id)?.gate === gate) runs.delete(id);
  }
}

interface Controls {
  gate: PauseGate;
  signal: AbortSignal;
  onUpdate: UpdateListener;
  approve: Approve;
}

async function runHeld(
  id: string,
  spec: RunSpec,
  { gate, signal, onUpdate, approve }: Controls,
): Promise<void> {
  const { agent } = spec;
  if (agent) await checkAgentCaps(agent);
  const feed = new Feed(id, onUpdate);
  const { model, onRequest } = await modelOptions(id, spec, feed);
  const mcp = await connectMcp(agent?.servers ?? [], { approve: (...asked) => approve(...asked), signal });
  try {
    const earlier = await earlierLog(id, spec, model.id);
    if (earlier) await feed.startFrom(earlier);
    await runLoop(spec, earlier, {
      model,
      onRequest,
      tools: mcp.tools,
      caps: agent?.caps,
      prices: agent?.prices,
      contents: await contentsOf(id),
      memory: emptyIfUnreadable(memory, () => feed.warn(NO_MEMORY)),
      sandbox,
      embeddings: await embeddingsFor(agent?.embeddings, (progress) =>
        feed.tell({ type: 'progress', progress }),
      ),
      signal,
      ...hooks(feed, gate, model === builtInModel ? BUILT_IN_PACE_MS : 0),
    });
    await feed.flush();
  } finally {
    await mcp.close();
  }
}

export function checkAgentCaps({ connection, embeddings, caps = {}, prices }: AgentSpec): Promise<void> {
  const models = [connection, embeddings].map(
    (each) => each && { id: each.model.trim(), baseUrl: each.baseUrl },
  );
  return checkCaps(caps, models, prices);
}

async function modelOptions(
  id: string,
  { agent, isLearner }: RunSpec,
  feed: Feed,
): Promise<Pick<LoopOptions, 'model' | 'onRequest'>> {
  if (isLearner) return learnerOptions(id, feed);
  return { model: await modelFor(agent, (progress) => feed.tell({ type: 'progress', progress })) };
}

function hooks(feed: Feed, gate: PauseGate, paceMs: number): Partial<LoopOptions> {
  return {
    onEvent: (event) => feed.add(event),
    onText: (delta, _kind, thread) => feed.stream(delta, thread),
    onProgress: (progress) => feed.tell({ type: 'progress', progress }),
    onRetry({ attempt, waitMs, cause }) {
      feed.dropStreamed();
      const when = waitMs > 0 ? `in ${Math.ceil(waitMs / 1000)} s` : 'now';
      feed.tell({ type: 'retry', message: `${cause} Retry ${attempt} ${when}.` });
    },
    async beforeStep() {
      await Promise.all([feed.flush(), new Promise((resolve) => setTimeout(resolve, paceMs))]);
      await gate.pass((isPaused) => feed.tell({ type: 'paused', isPaused }));
    },
  };
}

/** Holds a run between steps while the user has it paused. */
class PauseGate {
  private isPaused = false;
  private hasPass = false;
  private open?: () => void;

  set(pace: Pace): void {
    this.isPaused = pace !== 'run';
    this.hasPass = pace === 'step';
    if (pace !== 'pause') this.open?.();
  }

  async pass(onHold: (isHeld: boolean) => void): Promise<void> {
    if (this.isPaused && !this.hasPass) {
      onHold(true);
      await new Promise<void>((resolve) => (this.open = resolve));
      onHold(false);
    }
    this.hasPass = false;
  }
}

const waiting = new Map<string, (move: LearnerMove) => void>();

/** The learner as the model: each request goes to the page as a turn, and waits for `makeMove`. */
function learnerOptions(id: string, feed: Feed): Pick<LoopOptions, 'model' | 'onRequest'> {
  // A model's request does not name its thread, but the page must show which one the learner is playing.
  let thread: string;
  return {
    onRequest: (asking) => (thread = asking),
    model: learnerModel((turn) => {
      feed.tell({ type: 'turn', turn: { ...turn, thread } });
      return new Promise((resolve) => waiting.set(id, resolve));
    }),
  };
}

export function makeMove(id: string, move: LearnerMove): void {
  waiting.get(id)?.(move);
  waiting.delete(id);
}
