import { useState, type FormEvent, type ReactNode } from 'react';
import { agentFor, ensureAgent, realModelChoice } from '@/lib/state/agent-settings';
import { useAction } from '@/lib/state/engine-calls';
import type { LessonRun } from '@/lib/demo/lessons/figures';
import { startRun, useSessionStore } from '@/lib/state/session-store';
import { ModelPicker } from '../models/model-picker';
import { Button } from '../ui/controls';
import { ErrorNotice } from '../ui/feedback';
import styles from './lesson.module.css';

type Spec = Parameters<typeof startRun>[0];

/** The transcript has the text that the model is writing, and the button that stops it. */
const TRANSCRIPT = { pane: 'Transcript' } as const;

/** A higher context limit may not fit a model in the browser, which is then left to work out its own. */
const MOST_IN_BROWSER = 4000;

export interface ModelRun {
  /** Whether the workbench shows this run, and not one of the lesson's. */
  isShown: boolean;
  showing?: typeof TRANSCRIPT;
  isRunning: boolean;
  error?: string;
  picker: ReactNode;
  start(spec: (isInBrowser: boolean) => Promise<Spec>): void;
}

/** A run on a model of the learner's choice. No check depends on it. */
export function useModelRun(): ModelRun {
  const [choice, setChoice] = useState(realModelChoice);
  const [{ value: id, error }, act] = useAction<string | undefined>();
  const isShown = useSessionStore((state) => !!id && state.id === id);
  const isRunning = useSessionStore((state) => state.activity === 'running') && isShown;
  const start: ModelRun['start'] = (spec) =>
    act(async () => {
      const agent = agentFor(choice);
      if (!(await ensureAgent(agent))) return id;
      // A lesson's task has its own tools, and must not reach those of the learner's MCP servers.
      return startRun({ ...(await spec(!!agent?.modelFile)), agent: agent && { ...agent, servers: [] } });
    });
  const picker = <ModelPicker value={choice} onChange={setChoice} />;
  return { isShown, showing: isShown ? TRANSCRIPT : undefined, isRunning, error, picker, start };
}

export function RepeatOnModel({ run, modelRun }: { run: LessonRun; modelRun: ModelRun }): ReactNode {
  const { origin, policy, budget } = run.session.start;
  if (origin.type !== 'scenario' || !policy) return null;
  const repeat = (event: FormEvent): void => {
    event.preventDefault();
    modelRun.start(async (isInBrowser) => ({
      ...origin,
      policy,
      budget: isInBrowser && budget.tokens > MOST_IN_BROWSER ? undefined : budget.tokens,
    }));
  };
  return (
    <details className={styles.repeat}>
      <summary>Repeat this run on a real model</summary>
      <p>
        It gets the same task and policy, and may act quite differently. The lesson’s text and checks stay
        about the built-in agent. A model in your browser may have a lower context limit, and can take
        minutes. Next stops it.
      </p>
      <form onSubmit={repeat}>
        {modelRun.picker}
        <Button type="submit" disabled={modelRun.isRunning}>
          Repeat the run
        </Button>
      </form>
      <ErrorNotice error={modelRun.error} />
    </details>
  );
}
