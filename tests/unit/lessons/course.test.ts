import { createReadStream } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { MemoryPayloadStore } from '@/lib/core/payload/memory-store';
import { Session } from '@/lib/core/session/session';
import { readSessionFile } from '@/lib/core/session/session-file';
import { loadCounter } from '@/lib/core/tokens/counter';
import { BUILT_IN_LESSONS } from '@/lib/demo/lessons/built-in';
import { concealedAt } from '@/lib/demo/lessons/features';
import { parseLesson } from '@/lib/demo/lessons/parse-lesson';
import {
  PRIMER_EXAMPLES,
  PRIMER_SYSTEM_PROMPT,
  PRIMER_TEST_OUTPUT,
  primerGoals,
} from '@/lib/demo/lessons/primer';
import { recordedRun } from '@/lib/demo/lessons/recorded-run';
import { markTerms, NEW_TERMS } from '@/lib/demo/lessons/terms';
import { RECORDINGS } from '@/lib/demo/recordings';
import { ROOT } from '@/scripts/support/commands.js';

describe('terms', () => {
  it('are first used in the parts that explain them', () => {
    const firstUses = [...NEW_TERMS].flatMap(([key, parts]) =>
      parts.flatMap((terms, at) => (terms.length > 0 ? `${key} ${at + 1}: ${terms.join(', ')}` : [])),
    );
    expect(firstUses).toMatchInlineSnapshot(`
      [
        "tokens 1: token",
        "tokens 2: window, step, context-limit, system-prompt",
        "tokens 3: tool, agent, overflow",
        "tokens 4: policy, built-in-agent",
        "budget 1: block",
        "budget 2: clearing",
        "offloading 1: truncation, edit, trace, offload, pointer",
        "offloading 2: handle",
        "pointers 1: retrieval, payload, digest",
        "retrieval 1: reader",
        "retrieval 2: finding",
        "compaction 1: compaction",
        "compaction 2: archive",
        "cache 1: prompt-cache, cache-miss",
        "when-not 1: transcript",
        "memory 1: session, scratchpad, memory-file",
        "sub-agents 1: sub-agent",
        "sub-agents 2: tool-definitions",
      ]
    `);
  });

  it('are marked once, as whole words, and the text is kept', () => {
    const text = 'A Sub-agent’s context window: windows, étoken, agents.';
    const pieces = markTerms(text, new Set());
    expect(pieces.map((piece) => piece.text).join('')).toBe(text);
    expect(pieces.filter(({ term }) => term)).toEqual([
      { text: 'Sub-agent', term: 'sub-agent' },
      { text: 'context window', term: 'window' },
      { text: 'agents', term: 'agent' },
    ]);
  });
});

describe('the workbench', () => {
  it('starts as the timeline alone, and conceals nothing in a teacher’s lesson', () => {
    expect(concealedAt('budget', 0, 1)).toEqual(expect.arrayContaining(['panes', 'offloaded', 'cache']));
    expect(concealedAt('real-model', 0, 0)).toEqual(['actions']);
    expect(concealedAt('own-0123456789ab', 0, 0)).toEqual([]);
  });

  it.each(BUILT_IN_LESSONS)('has what each text of $key points at', ({ key, data }) => {
    for (const [at, { predict, look }] of parseLesson(data).parts.entries()) {
      const stages = [{ text: predict.hint + predict.explain }, ...look];
      for (const [stage, { text, pane, trace, select }] of stages.entries()) {
        const needs = {
          panes: pane === 'Window' || pane === 'Inspector' || /inspector/.test(text),
          transcript: pane === 'Transcript',
          search: trace,
          findings: select === 'findings',
          'runs-table': /table of runs/.test(text),
          cache: /cache miss/.test(text),
          editing: /pencil/.test(text),
          offloaded: /blue area/.test(text),
        };
        expect(concealedAt(key, at, stage).filter((feature) => needs[feature])).toEqual([]);
      }
    }
  });
});

it('each of the primer’s goals takes an action of its own', async () => {
  const { count } = await loadCounter();
  const typed = (text: string) => ({ text, tokens: count(text) });
  const block = (kind: string, text: string) => ({ kind, ...typed(text) });
  const start = typed(PRIMER_EXAMPLES.English);
  const chat = [block('system', PRIMER_SYSTEM_PROMPT), ...Array(3).fill(block('user', start.text))];
  const tests = block('results', PRIMER_TEST_OUTPUT);
  expect(primerGoals(start, chat.slice(0, 3))).toEqual([false, false, false]);
  expect(primerGoals(typed('window'), chat)).toEqual([false, true, false]);
  expect(primerGoals(typed('Donaudampfschiff\n'), [...chat, tests])).toEqual([true, true, false]);
  expect(primerGoals(typed('失敗しましたが'), [...chat, tests, tests])).toEqual([true, true, true]);
});

it.each(RECORDINGS)('the lesson on a real model reads $file', async ({ file, passed }) => {
  const bytes = createReadStream(`${ROOT}/public/recordings/${file}`);
  const run = recordedRun(Session.from(await readSessionFile(bytes, new MemoryPayloadStore())));
  expect(run.outcome === 0).toBe(passed);
  expect(run.standIn.tokens).toBeLessThan(run.result.tokens);
  const words = { digest: 'digest', blind: 'says nothing', truncation: 'truncated' };
  expect(run.given).toContain(words[file.match(/digest|blind|truncation/)[0]]);
});
