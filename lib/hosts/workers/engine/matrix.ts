import { resolvePolicy } from '../../../agent/presets';
import type { PriceTable } from '../../../core/session/prices';
import type { Session } from '../../../core/session/session';
import { loadCounter } from '../../../core/tokens/counter';
import { builtInModel } from '../../../demo/built-in-agent/built-in-model';
import type { MatrixRun } from '../../../demo/matrix/cells';
import { estimateCost } from '../../../demo/matrix/estimate';
import { runMatrix, type MatrixJob, type MatrixPlan } from '../../../demo/matrix/run-matrix';
import { ScratchRuns } from '../../../demo/matrix/scratch-runs';
import type { CostEstimate } from '../../../demo/matrix/wording';
import type { AgentSpec, SessionUpdate } from '../protocol';
import { cancel, job, sessionById } from './host';
import { sandbox } from './reader-services';
import { checkAgentCaps, run } from './runs';

export interface MatrixSpec extends Omit<MatrixPlan, 'policies' | 'own' | 'second'> {
  policies: (string | object)[];
  prices: PriceTable;
  /** Absent for the built-in agent. */
  agent?: AgentSpec;
}

/** A real model's run cannot be repeated, so it is saved, and `session` is its id. */
export type MatrixResult = MatrixRun & { session?: string };

export type MatrixUpdate =
  | { type: 'start'; scenario: string; policy: string; seed: number }
  | { type: 'run'; run: MatrixResult }
  | { type: 'unsaved'; session: string }
  | Extract<SessionUpdate, { type: 'retry' | 'warning' | 'progress' }>;

type Listener = (update: MatrixUpdate) => void | Promise<void>;

const planOf = (spec: MatrixSpec): MatrixPlan => ({ ...spec, policies: spec.policies.map(resolvePolicy) });

const startOf = ({ scenario, policy, seed }: MatrixJob): MatrixUpdate => ({
  type: 'start',
  scenario,
  policy: policy.id,
  seed,
});

export function estimateMatrix(spec: MatrixSpec, model: string, onUpdate: Listener): Promise<CostEstimate> {
  return job('matrix', async (signal) => {
    if (spec.agent) await checkAgentCaps(spec.agent);
    return estimateCost(
      planOf(spec),
      { id: model, baseUrl: spec.agent?.connection.baseUrl },
      {
        counter: await loadCounter(),
        prices: spec.prices,
        signal,
        sandbox,
        onStart: (started) => onUpdate(startOf(started)),
      },
    );
  });
}

/** The ids of the sessions that it saves begin with `id`. */
export function fillMatrix(id: string, spec: MatrixSpec, onUpdate: Listener): Promise<void> {
  return job('matrix', async (signal) => {
    const { agent, prices } = spec;
    const scratch = new ScratchRuns(await loadCounter());
    let count = 0;
    signal.addEventListener('abort', () => cancel(`${id}-${count}`));

    async function runJob(next: MatrixJob): Promise<Session> {
      await onUpdate(startOf(next));
      signal.throwIfAborted();
      if (!agent) return scratch.run(next, { model: builtInModel, signal, sandbox });
      const session = `${id}-${++count}`;
      await run(
        session,
        // A scenario is measured with its own tools alone.
        { type: 'scenario', ...next, agent: { ...agent, servers: [] } },
        (update) => {
          if (update.type === 'warning' && update.isUnsaved) return onUpdate({ type: 'unsaved', session });
          if (update.type === 'retry' || update.type === 'warning' || update.type === 'progress')
            return onUpdate(update);
        },
        async () => false,
      );
      return sessionById(session);
    }

    for await (const ended of runMatrix(planOf(spec), {
      run: runJob,
      signal,
      prices,
      isConnected: !!agent,
    })) {
      const session = agent && ended.totals ? `${id}-${count}` : undefined;
      await onUpdate({ type: 'run', run: { ...ended, session } });
    }
  });
}
