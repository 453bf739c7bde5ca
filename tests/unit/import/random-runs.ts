// Seeded transcripts with everything that makes a later line change what an earlier one meant.

import type { Random } from '@/lib/core/text/random';
import { prompt, reply, result, text, use } from './claude-lines';
import * as codex from './codex-lines';

/** A file's name and what is added to it, in the order of writing. */
export type Write = [name: string, data: string];

const SAVED = '/home/a/s1/tool-results';
const words = (random: Random) => `${random.hex(8)} é ${'lorem ipsum '.repeat(random.int(0, 40))}`;

function stamper() {
  let seconds = 0;
  return (line: object) =>
    `${JSON.stringify({ timestamp: new Date(Date.UTC(2026, 0, 5, 0, 0, ++seconds)), ...line })}\n`;
}

export function claudeRun(random: Random, turns = 5): Write[] {
  const writes: Write[] = [];
  const stamp = stamper();
  let count = 0;

  function* agent(file: string, task: string, fields = {}, isMain = false) {
    let parentUuid = null;
    const add = (line: object) => {
      const uuid = `line-${++count}`;
      writes.push([file, stamp({ uuid, parentUuid, sessionId: 's1', ...fields, ...line })]);
      return (parentUuid = uuid);
    };
    const note = (line: object) => writes.push([file, stamp(line)]);

    function* step() {
      const id = `message-${++count}`;
      const calls = Array.from({ length: random.int(1, 3) }, () => `call-${++count}`);
      const input = random.int(100, 9000);
      // Only a response's last line has all its usage.
      const usage = (isLast: boolean) => ({
        model: 'claude-sonnet-4-5',
        usage: { input_tokens: 3, cache_read_input_tokens: input, output_tokens: isLast ? 90 : 1 },
      });
      const isEager = random.chance(0.5);
      const answers = [];
      const subAgents = [];
      for (let part = random.int(0, 2); part > 0; part--) add(reply(id, text(words(random)), usage(false)));
      for (const call of calls) {
        const job = isMain && random.chance(0.2) && `Look into ${call}`;
        const block = job ? use(call, 'Task', { prompt: job }) : use(call, 'Read', { path: random.hex(4) });
        const parent = add(reply(id, block, usage(call === calls.at(-1))));
        if (job)
          subAgents.push(
            agent(`s1/subagents/agent-${call}.jsonl`, job, { isSidechain: true, agentId: call }),
          );
        const answer = () => {
          const isSaved = random.chance(0.15);
          const body = isSaved
            ? `<persisted-output>\nFull output saved to: ${SAVED}/${call}.txt\n`
            : words(random);
          add({
            ...result(call, body),
            parentUuid: parent,
            toolUseResult: job ? { agentId: call } : undefined,
          });
          if (isSaved) writes.push([`s1/tool-results/${call}.txt`, words(random)]);
          if (random.chance(0.2))
            add({ type: 'attachment', attachment: { type: 'skill_listing', content: call } });
        };
        if (isEager && !job) answer();
        else answers.push(answer);
      }
      for (let running = subAgents; running.length > 0;)
        running = running.filter((each) => !each.next().done);
      for (const answer of answers) answer();
      if (random.chance(0.1)) {
        const replacements = [{ toolUseId: calls[0], replacement: 'A preview' }];
        note({ type: 'content-replacement', replacements });
      }
      yield;
    }

    const turnEnds = [];
    for (let turn = 0; turn < (isMain ? turns : 1); turn++) {
      if (turnEnds.length > 1 && random.chance(0.25)) parentUuid = random.pick(turnEnds);
      add(prompt(turn === 0 ? task : words(random)));
      for (let steps = random.int(1, 3); steps > 0; steps--) {
        yield* step();
        if (!random.chance(0.12)) continue;
        add({ type: 'system', subtype: 'compact_boundary', parentUuid: null, logicalParentUuid: parentUuid });
        add({ ...prompt(words(random)), isCompactSummary: true });
      }
      turnEnds.push(add(reply(`message-${++count}`, text(words(random)))));
      if (isMain && random.chance(0.2)) note({ type: 'ai-title', aiTitle: `Title ${turn}` });
      if (random.chance(0.1)) writes.push([file, 'A damaged line\n']);
    }
  }
  Array.from(agent('s1.jsonl', 'Check the pumps', {}, true));
  return writes;
}

export function codexRun(random: Random, turns = 5): Write[] {
  const writes: Write[] = [];
  const stamp = stamper();
  let count = 0;

  function* agent(id: string, parent?: string) {
    const add = (...lines: object[]) => lines.forEach((line) => writes.push([`${id}.jsonl`, stamp(line)]));
    add(codex.header({ id, parent_thread_id: parent }));
    const subAgents = [];
    for (let turn = 0; turn < (parent ? 1 : turns); turn++) {
      const hasRecords = random.chance(0.5);
      const report = () =>
        add(...(hasRecords ? [codex.record(++count)] : []), codex.count(hasRecords ? count : ++count));
      add(codex.started(), codex.line('turn_context', { model: 'gpt-5', truncation_policy: { limit: 300 } }));
      add(codex.said('user', words(random)));
      for (let steps = random.int(1, 4); steps > 0; steps--) {
        const calls = Array.from({ length: random.int(1, 3) }, () => `call-${++count}`);
        const child = !parent && random.chance(0.2) && `agent-${count}`;
        add(codex.reasoning, ...calls.map((call) => codex.call(call, child ? 'spawn_agent' : 'shell')));
        const isLate = random.chance(0.5);
        if (!isLate) report();
        add(
          ...calls.map((call) =>
            codex.output(call, child ? JSON.stringify({ agent_id: child }) : words(random)),
          ),
        );
        if (isLate) report();
        if (child) subAgents.push(agent(child, id));
        for (const running of subAgents) running.next();
        if (random.chance(0.12)) {
          add(codex.said('assistant', 'A summary'), codex.record(++count));
          add(codex.line('compacted', { message: 'A summary', compaction_response_id: `response-${count}` }));
        }
        yield;
      }
      add(codex.said('assistant', words(random)));
      report();
      if (turn > 0 && random.chance(0.25))
        add(codex.line('event_msg', { type: 'thread_rolled_back', num_turns: 1 }));
    }
  }
  Array.from(agent('main'));
  return writes;
}
