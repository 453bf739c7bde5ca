// Somebody else's agent: an ordinary tool loop on OpenAI's SDK, which gets none of our loop's help.
import OpenAI from 'openai';
import { z } from 'zod';
import type { Task } from '@/lib/agent/task';
import { createSpillway } from '@/lib/hosts/library';

/** All six readers' definitions would take a sixth of the window. */
const READERS = ['grep_handle', 'read_handle'];

interface Settings {
  baseURL: string;
  model: string;
  /** The gateway's store. Without it, the agent has no readers. */
  home?: string;
  mostSteps: number;
  mostOutputTokens: number;
}

export async function runPlainAgent(
  task: Task,
  { baseURL, model, home, mostSteps, mostOutputTokens }: Settings,
) {
  const client = new OpenAI({ baseURL, apiKey: 'none', timeout: 1_200_000, maxRetries: 0 });
  const rules = [{ type: 'offload', over: { tokens: 1000 } }];
  const spillway =
    home && (await createSpillway({ home, policy: { readers: READERS, replyTokens: 300, rules } }));
  const own = task.tools.map(({ name, description, parameters }) => {
    const { $schema: _, ...schema } = z.toJSONSchema(parameters);
    return { name, description, parameters: schema };
  });
  const tools = [...own, ...(spillway ? spillway.readers : [])];
  const messages: OpenAI.ChatCompletionMessageParam[] = [
    { role: 'system', content: task.system },
    { role: 'user', content: task.questions[0] },
  ];
  // The agent fetches the data itself, since what is measured is what the model does with the result.
  const [first] = task.tools;
  const args = Object.fromEntries(
    Object.entries(first.choices ?? {}).map(([name, [value]]) => [name, value]),
  );
  let calls = [
    {
      id: 'first',
      type: 'function' as const,
      function: { name: first.name, arguments: JSON.stringify(args) },
    },
  ];
  const used = { inputTokens: 0, outputTokens: 0, opened: false, answer: '', transcript: [] as string[] };

  for (let step = 1; step < mostSteps && calls.length > 0; step++) {
    messages.push({ role: 'assistant', content: '', tool_calls: calls });
    for (const { id, function: call } of calls) {
      const isReader = spillway && READERS.includes(call.name);
      const content = isReader
        ? await spillway.callReader(call.name, call.arguments)
        : String(await first.run(args));
      messages.push({ role: 'tool', tool_call_id: id, content });
      used.opened ||= !!isReader;
      used.transcript.push(`${call.name} ${call.arguments}`, ...(isReader ? [content] : []));
    }
    const { choices, usage } = await client.chat.completions.create({
      model,
      messages,
      tools: tools.map((tool) => ({ type: 'function', function: tool })),
      temperature: 0,
      max_tokens: mostOutputTokens,
    });
    const [{ message, finish_reason: reason }] = choices;
    used.inputTokens += usage!.prompt_tokens;
    used.outputTokens += usage!.completion_tokens;
    used.transcript.push(message.content ?? '');
    if (reason !== 'tool_calls') used.answer = message.content ?? '';
    calls = reason === 'tool_calls' ? (message.tool_calls as typeof calls) : [];
  }
  if (spillway) await spillway.close();
  return used;
}
