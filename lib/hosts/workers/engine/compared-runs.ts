import { sha256 } from 'hash-wasm';
import { resolvePolicy } from '../../../agent/presets';
import type { SessionEvent } from '../../../core/session/events';
import { runScenario } from '../../../demo/scenarios/run-scenario';
import { scenarioById } from '../../../demo/scenarios/scenarios';
import { SharedStreams } from '../../../demo/scenarios/shared-streams';
import type { AgentSpec, UpdateListener, WorkDone } from '../protocol';
import { modelFor } from './model-for';
import { contentsOf, job, storage } from './host';
import { sandbox } from './reader-services';
import { publishLog, sendLog } from './saved-sessions';

export interface ComparedRun {
  scenario: string;
  seed: number;
  /** A preset's id, or a policy's JSON. */
  policy: string;
  budget?: number;
  /** Absent for the built-in agent. */
  agent?: AgentSpec;
}

/** One owner stores the payloads of all this worker's compared runs, so that they share streams and digests. */
const OWNER = `compare-${Math.random()}`;

/** A hash of the sources, from next.config.js. Development has none, so there a worker reuses only its own runs. */
const BUILD = process.env.SPILLWAY_SOURCES || OWNER;

let latest: { task: string; streams: SharedStreams } | undefined;

function streamsOf(task: string): SharedStreams {
  if (latest?.task !== task) latest = { task, streams: new SharedStreams() };
  return latest.streams;
}

/**
 * Sends the log of a scenario's run, and returns the saved session's id. The id is a hash of the settings, the model
 * and the code, so each run is made and saved only once.
 */
export function comparedRun(run: ComparedRun, onUpdate: UpdateListener, prefix = 'run'): Promise<string> {
  return job('compare', async (signal) => {
    const { scenario, seed, agent, budget = scenarioById(scenario).budget } = run;
    const settings = { scenario, seed, budget, policy: resolvePolicy(run.policy) };
    const model = agent && [agent.modelFile, agent.connection.baseUrl, agent.connection.model];
    const name = `${prefix}-${(await sha256(JSON.stringify([BUILD, settings, model]))).slice(0, 12)}`;
    const sessions = await storage();

    let madeId: string | undefined;
    async function make(id: string): Promise<void> {
      const onProgress = (progress: WorkDone): void => void onUpdate({ type: 'progress', progress });
      const options = { contents: await contentsOf(OWNER), signal, onProgress };
      const { events, stop } = await runScenario({
        ...settings,
        ...options,
        model: await modelFor(agent, onProgress),
        sandbox,
        adapt: (task) => streamsOf(`${scenario} ${seed}`).adapt(task, options),
      });
      // A cancelled run must not be saved under the id of the whole one.
      signal.throwIfAborted();
      // An error may not happen again, so its run must not answer the next request.
      madeId = stop?.reason === 'error' ? `${id}-error-${Date.now()}` : id;
      await publishLog(madeId, events, onUpdate);
    }

    // If the user has continued the saved run, leave it alone and try the next id.
    for (let copy = 1; ; copy++) {
      const id = copy === 1 ? name : `${name}-${copy}`;
      const saved =
        (await sessions.load(id)) ??
        // Another tab may have made it while this one waited for the lock.
        (await sessions.hold(
          id,
          async () => (await sessions.load(id)) ?? void (await sessions.hold(OWNER, () => make(id))),
        ));
      if (saved && untilFirstStop(saved).length < saved.length) continue;
      if (saved) await sendLog(saved, onUpdate);
      return madeId ?? id;
    }
  });
}

/** The log up to the main thread's first stop, without what the user added afterwards. */
export function untilFirstStop(events: SessionEvent[]): SessionEvent[] {
  const stop = events.findIndex(({ type, thread }) => type === 'stop' && thread === events[0].thread);
  return stop < 0 ? events : events.slice(0, stop + 1);
}
