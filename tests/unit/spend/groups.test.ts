import { expect, it } from 'vitest';
import { groupFiles } from '@/lib/spend/groups';
import { tiesOf } from '@/lib/spend/ties';
import { claudeCode, codex } from '../cli/transcripts';

/** Each file is too large to be read with its whole folder. */
async function groupsOf(files: Record<string, string>) {
  const tied = Object.entries(files).map(async ([name, text]) => ({
    name,
    size: 1e8,
    ties: await tiesOf(name, async () => Buffer.from(text)),
  }));
  return groupFiles(await Promise.all(tied)).map((group) => group.map(({ name }) => name).join(' '));
}

it('puts a sub-agent with the nearest copy of its parent, and keeps other sessions apart', async () => {
  expect(
    await groupsOf({
      'backup/s1.jsonl': claudeCode('s1'),
      'p/s1.jsonl': claudeCode('s1'),
      'p/s1/subagents/agent-a.jsonl': claudeCode('s1', 'a'),
      'p/s1/tool-results/1.txt': 'Output',
      'p/s2.jsonl': claudeCode('s2'),
      '01/main.jsonl': codex('main'),
      '01/other.jsonl': codex('other'),
      '02/helper.jsonl': codex('helper', 'main'),
    }),
  ).toEqual([
    'backup/s1.jsonl',
    'p/s1.jsonl p/s1/subagents/agent-a.jsonl p/s1/tool-results/1.txt',
    'p/s2.jsonl',
    '01/main.jsonl 02/helper.jsonl',
    '01/other.jsonl',
  ]);
});

it('keeps together the files that hold one session', async () => {
  const groups = [
    'data/opencode.db data/opencode.db-wal',
    'droid/a.jsonl droid/a.settings.json',
    'droid/b.jsonl droid/b.settings.json',
    'tasks/1/api_conversation_history.json tasks/1/ui_messages.json',
    'cursor/c/c.jsonl cursor/c/subagents/d.jsonl',
    'talk/events/1.json talk/events/2.json',
  ];
  const names = groups.flatMap((group) => group.split(' '));
  expect(await groupsOf(Object.fromEntries(names.map((name) => [name, '{}'])))).toEqual(groups);
});
