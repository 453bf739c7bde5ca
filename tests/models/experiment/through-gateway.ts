import type { ModelConnection } from '@/lib/agent/models/connection';
import type { Policy } from '@/lib/agent/policy';
import { cleanUps } from '../../support/clean-ups';
import { startTestGateway } from '../../support/gateway';
import { runPlainAgent } from '../plain-agent';
import { MOST_OUTPUT_TOKENS, type Outcome } from './arms';
import { taskNamed } from './tasks';

/** The agent's own fetch, one read and an answer. With more, the model only fetches the same data again. */
const MOST_STEPS = 3;

export async function throughGateway(
  name: string,
  policy: Policy,
  { baseUrl, model }: ModelConnection,
): Promise<Outcome> {
  const task = taskNamed(name);
  const starting = startTestGateway(baseUrl, { policy });
  // Taken before another run can add its own.
  const close = cleanUps.pop()!;
  try {
    const gateway = await starting;
    return await runPlainAgent(task, {
      baseURL: gateway.url,
      model,
      home: policy.readers.length > 0 ? gateway.home : undefined,
      mostSteps: MOST_STEPS,
      mostOutputTokens: MOST_OUTPUT_TOKENS,
    });
  } finally {
    await close();
  }
}
