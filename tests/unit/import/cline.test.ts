import { describe, expect, test } from 'vitest';
import { cline } from '@/lib/import/formats/cline';
import { text } from './claude-lines';
import { outlineOf, readWith, windowOf } from './outline';

const say =
  (role: string) =>
  (words: string | string[], fields = {}) => ({ role, content: [words].flat().map(text), ...fields });
const [user, assistant] = [say('user'), say('assistant')];

describe('calls written as XML', () => {
  const READ = '<read_file>\n<path>a.txt</path>\n</read_file>';
  const NOTE = '<environment_details>None</environment_details>';

  test.each([
    ['in a block of its own', ["[read_file for 'a.txt'] Result:", 'Oats']],
    ['above its text', ["[read_file for 'a.txt'] Result:\nOats"]],
  ])('are calls, with a result whose heading is %s', (_, result) => {
    const { thread } = readWith(cline, [
      user('Go'),
      assistant(`<thinking>Hm</thinking>${READ}`),
      user([...result, NOTE]),
      assistant('<attempt_completion>Done</attempt_completion>'),
    ]);
    expect(outlineOf(thread)).toEqual([
      ...['user: Go', 'step', 'assistant: <thinking>Hm</thinking>', `call read_file: ${READ}`],
      ...["result read_file: [read_file for 'a.txt'] Result:\nOats", `user: ${NOTE}`],
      ...['step', 'call attempt_completion: <attempt_completion>Done</attempt_completion>'],
    ]);
  });

  test('a result with an image needs no heading', () => {
    const shot = { role: 'user', content: [text('Launched'), { type: 'image' }] };
    const launch = assistant('<browser_action>launch</browser_action>');
    const { thread } = readWith(cline, [assistant(READ), user('[read_file] Result:'), launch, shot]);
    expect(windowOf(thread).at(-1)).toBe('result browser_action: Launched [image]');
  });

  test('a heading that answers no call stays the user’s text', () => {
    const { counts } = readWith(cline, [user('[lab] Result:'), assistant('I see')]);
    expect(counts).toMatchObject({ toolCalls: 0, toolResults: 0 });
  });
});

describe('Roo Code', () => {
  const read = (...messages: ReturnType<typeof user>[]) => readWith(cline, messages).thread;

  test('sends only the summary of what it condensed', () => {
    const thread = read(
      user('Task'),
      assistant('1'),
      user('2'),
      user('So far', { isSummary: true }),
      assistant('3'),
    );
    expect(outlineOf(thread).slice(3)).toEqual(['user: 2', 'compact', 'step', 'assistant: 3']);
    expect(windowOf(thread)).toEqual(['summary: So far', 'assistant: 3']);
  });

  test('once kept the task and three messages, which came before the summary that precedes them', () => {
    const summary = assistant('So far', { isSummary: true });
    const thread = read(
      user('Task'),
      assistant('1'),
      summary,
      user('2'),
      assistant('3'),
      user('4'),
      assistant('5'),
    );
    expect(outlineOf(thread).slice(-4)).toEqual(['user: 4', 'compact', 'step', 'assistant: 5']);
    expect(windowOf(thread)).toEqual([
      'user: Task',
      'summary: So far',
      'user: 2',
      'assistant: 3',
      'user: 4',
      'assistant: 5',
    ]);
  });

  test('hides the older half when it truncates', () => {
    const hidden = { truncationParent: 't' };
    const marker = user('Hidden', { isTruncationMarker: true, truncationId: 't' });
    const thread = read(
      user('Task'),
      assistant('1', hidden),
      user('2', hidden),
      marker,
      assistant('3'),
      user('4'),
      assistant('5'),
    );
    expect(outlineOf(thread).slice(-4)).toEqual(['user: 4', 'compact', 'step', 'assistant: 5']);
    expect(windowOf(thread)).toEqual([
      'user: Task',
      'user: Hidden',
      'assistant: 3',
      'user: 4',
      'assistant: 5',
    ]);
  });
});
