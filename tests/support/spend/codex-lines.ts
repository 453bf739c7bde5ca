import type { Random } from '../../../lib/core/text/random';
import type { Step } from './work';

const figures = (input: number, cached: number, output: number) => ({
  input_tokens: input,
  cached_input_tokens: cached,
  output_tokens: output,
  reasoning_output_tokens: Math.floor(output / 2),
  total_tokens: input + output,
});

/** A rollout, with the events that repeat its items for Codex's own screen. */
export function codexLines(random: Random, steps: Step[], { id, cwd, model }: Record<string, string>) {
  const lines: object[] = [];
  const total = { input: 0, cached: 0, output: 0 };
  let now = steps[0].time - 1000;
  const add = (type: string, payload: object) =>
    lines.push({ timestamp: new Date(now).toISOString(), type, payload });
  const message = (role: string, type: string, text: string) => ({
    type: 'message',
    role,
    content: [{ type, text }],
  });

  const base_instructions = { text: 'You are a coding agent. Work in small, tested steps.\n'.repeat(250) };
  add('session_meta', {
    id,
    cwd,
    originator: 'codex_cli_rs',
    cli_version: '0.118.0',
    source: 'cli',
    base_instructions,
  });
  for (const { prompt, summary, time, thought, text, actions, usage } of steps) {
    now = time;
    if (summary)
      add('compacted', { message: summary, replacement_history: [message('user', 'input_text', summary)] });
    if (prompt) {
      add('event_msg', { type: 'task_started', model_context_window: 258_400 });
      add('turn_context', { cwd, approval_policy: 'on-request', model, effort: 'medium' });
      add('response_item', message('user', 'input_text', prompt));
      add('event_msg', { type: 'user_message', message: prompt, images: [] });
    }
    add('response_item', {
      type: 'reasoning',
      summary: [],
      encrypted_content: btoa(encodeURIComponent(thought)),
    });
    add('event_msg', { type: 'agent_message', message: text });
    add('response_item', message('assistant', 'output_text', text));
    const calls = actions.map((each) => ({ ...each, call_id: `call_${random.hex(24)}` }));
    for (const { kind, target, call_id } of calls) {
      const input = { cmd: kind === 'shell' ? target : `sed -n 1,200p ${target}`, workdir: cwd };
      add('response_item', {
        type: 'function_call',
        name: 'exec_command',
        arguments: JSON.stringify(input),
        call_id,
      });
    }
    const cached = usage.cached - (usage.cached % 128);
    total.input += usage.input;
    total.cached += cached;
    total.output += usage.output;
    const info = {
      total_token_usage: figures(total.input, total.cached, total.output),
      last_token_usage: figures(usage.input, cached, usage.output),
      model_context_window: 258_400,
    };
    add('event_msg', { type: 'token_count', info });
    for (const { output, failed, call_id } of calls) {
      add('event_msg', {
        type: 'exec_command_end',
        call_id,
        aggregated_output: output,
        exit_code: Number(failed),
      });
      const head = `Chunk ID: ${random.hex(6)}\nProcess exited with code ${Number(failed)}\nOutput:\n`;
      add('response_item', { type: 'function_call_output', call_id, output: head + output });
    }
  }
  return lines;
}
