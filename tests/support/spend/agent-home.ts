import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Random } from '../../../lib/core/text/random';
import { claudeLines, uuid } from './claude-lines';
import { codexLines } from './codex-lines';
import { work } from './work';

const FIRST_DAY = Date.parse('2026-03-01T00:00Z');
const PROJECTS = ['shop', 'billing', 'docs', 'infra', 'mobile'];

export const jsonl = (lines: object[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');

/**
 * Fills a home folder with sessions where Claude Code and Codex keep them. With the default length, a session takes
 * about half a megabyte. Some have a sub-agent, an abandoned branch, or the lines of a session that they resume.
 */
export function writeAgentHome(home: string, sessions: number, { steps = 53, seed = 1 } = {}) {
  const written = { bytes: 0, modelCalls: 0, inputTokens: 0, outputTokens: 0 };
  function write(path: string, lines: object[]) {
    const text = jsonl(lines);
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
    written.bytes += Buffer.byteLength(text);
  }
  let earlier: Record<string, unknown>[] = [];

  for (let number = 0; number < sessions; number++) {
    const random = new Random(seed, `session ${number}`);
    const [id, cwd] = [uuid(random), `/home/ada/${random.pick(PROJECTS)}`];
    const start = FIRST_DAY + number * 4_000_000;
    function stepsFrom(time: number, most: number) {
      const made = work(random, time, random.int(2, Math.max(2, most)));
      written.modelCalls += made.length;
      for (const { usage } of made) {
        written.inputTokens += usage.input;
        written.outputTokens += usage.output;
      }
      return made;
    }
    const main = stepsFrom(start, steps * (random.chance(0.1) ? 7 : 1.4));

    if (number % 3 === 2) {
      const stamp = new Date(start).toISOString().slice(0, 19).replaceAll(':', '-');
      const path = `.codex/sessions/${stamp.slice(0, 10).replaceAll('-', '/')}/rollout-${stamp}-${id}.jsonl`;
      write(path, codexLines(random, main, { id, cwd, model: random.pick(['gpt-5.2-codex', 'gpt-5']) }));
      continue;
    }
    const folder = `.claude/projects/${cwd.replaceAll('/', '-')}`;
    const options = {
      sessionId: id,
      cwd,
      model: random.pick(['claude-opus-4-5-20251101', 'claude-opus-4-6']),
    };
    const lines = number % 12 === 4 ? earlier : [];
    const parentUuid = lines.at(-1)?.uuid as string | undefined;
    if (number % 12 === 6) lines.push(...claudeLines(random, stepsFrom(start - 900_000, 4), options));
    earlier = [...lines, ...claudeLines(random, main, { ...options, parentUuid })];
    write(`${folder}/${id}.jsonl`, earlier);
    if (number % 4 === 1) {
      const helper = { ...options, agentId: random.hex(7), model: 'claude-haiku-4-5-20251001' };
      const path = `${folder}/${id}/subagents/agent-${helper.agentId}.jsonl`;
      write(path, claudeLines(random, stepsFrom(start + 5000, steps / 2), helper));
    }
  }
  return written;
}
