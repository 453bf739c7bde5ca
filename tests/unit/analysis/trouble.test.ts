import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { hasFailed } from '@/lib/analysis/findings/attempts';
import { findingsOf } from '@/lib/analysis/findings/findings';
import { troubleIn } from '@/lib/analysis/findings/trouble';
import { hasSharedData, sharedData } from '../../support/shared-data';
import { fileAt, fileOf, open } from '../import/open';

const call = (tool, input, output, failed = false) => ({
  tool,
  input: JSON.stringify(input),
  output,
  failed,
});
const shell = (command, output, failed = false) => call('Bash', { command }, output, failed);
const edit = (from) => call('Edit', { file_path: 'a.ts', old_string: from, new_string: 'b' }, 'Updated.');
const badEdit = call('Edit', { file_path: 'a.ts', old_string: 'await sleep(5)' }, 'String not found.', true);
const read = (path) => call('Read', { file_path: path }, `status: pending in ${path}`);
const test = shell('npm test', 'Exit code 1\nRunning tests\n1 failing, 2 pending', true);
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at)).flat();

/** Each move is a step. It returns the first and last step of each case. */
function spans(...moves) {
  const { loops, streaks, interruptions } = troubleIn(
    moves.flat().map((move, at) => ({ step: at + 1, ...move })),
  );
  const ends = (calls) => [calls[0].step, calls.at(-1).step];
  return { loops: loops.map(ends), streaks: streaks.map(ends), stops: interruptions.map(({ step }) => step) };
}
const NONE = { loops: [], streaks: [], stops: [] };

describe('a loop', () => {
  it.each([
    ['one failing call', times(16, () => badEdit), [2, 17]],
    ['a failing call, with new reads between', times(3, (at) => [badEdit, read(`f${at}`)]), [2, 6]],
    ['a test that nothing was changed for', times(3, (at) => [test, shell(`cat f${at}`, 'text')]), [2, 6]],
    ['one sound call', times(4, () => read('a.ts')), [2, 5]],
    ['two calls in turn', times(5, () => [read('a.ts'), read('b.ts')]), [2, 11]],
    ['an edit that is made and undone', times(5, () => [edit('x'), test, edit('y'), test]), [2, 21]],
    [
      'calls that differ only in a remark and a duration',
      times(3, (at) =>
        call('Bash', { command: 'make', description: `Try ${at}` }, `No rule (${at}.2s)`, true),
      ),
      [2, 4],
    ],
    [
      'calls whose arguments come in any order',
      times(4, (at) => call('lookup', at % 2 ? { a: 1, b: 2 } : { b: 2, a: 1 }, 'None')),
      [2, 5],
    ],
    ...[
      ['a timestamp', (at) => `2026-01-01T10:0${at}:0${at}.12${at}Z cannot import foo`],
      ['an address in memory', (at) => `assert <Foo object at 0x7f3a${at}c> is None`],
      ["a request's id", (at) => `{"error": "No such account", "request_id": "req_${at}f"}`],
      ['a status', () => 'Expected status: pending to be done'],
    ].map(([what, text]) => [
      `a failure that has ${what}`,
      times(3, (at) => shell('./run', text(at), true)),
      [2, 4],
    ]),
    [
      'a status that cannot be read',
      times(3, () => call('get_status', { id: 1 }, 'Error: no such id')),
      [2, 4],
    ],
    ['a status that is set again and again', times(4, () => call('update_status', { id: 1 }, 'Set')), [2, 5]],
    ['a run that is only told to go on', times(3, () => [badEdit, { message: 'Continue.' }]), [2, 6]],
  ])('is found in %s, from its first call', (_, moves, span) => {
    expect(spans(shell('ls', 'a.ts'), moves, edit('last')).loops).toEqual([span]);
  });

  it.each([
    ['a test that is run again after each edit', times(8, (at) => [edit(`v${at}`), test])],
    ['the same, with edits from a shell', times(8, (at) => [shell(`cat > a.ts <<E\n${at}\nE`, ''), test])],
    [
      'the same, with an editor whose name is like that of a search',
      times(8, (at) => [call('search_and_replace', { path: 'a.ts', search: `v${at}` }, 'Done'), test]),
    ],
    ['the same, with an edit after a read', times(8, (at) => [shell(`cat a\nsed -i ${at}d a`, ''), test])],
    ['a poll that sleeps', times(8, () => shell('sleep 5 && curl localhost:80', 'Exit code 7', true))],
    [
      'a poll with a sleep between',
      times(8, () => [shell('curl localhost', 'refused', true), shell('sleep 5', '')]),
    ],
    [
      'a poll whose answer says that it is unfinished',
      times(8, () => call('get_job', {}, '{"state": "running"}')),
    ],
    ['a poll of pods', times(8, () => shell('kubectl get pods', 'web-1   0/1   Pending   0'))],
    ['a poll of a flag', times(8, () => shell('curl localhost/jobs/4', '{"id": 4, "done": false}'))],
    ['a poll that answers in words', times(8, () => call('check_deploy', {}, 'Deployment 4 is running'))],
    [
      'a poll in any words, once it ends',
      times(8, (at) => call('inbox', {}, at < 7 ? 'Empty' : 'One letter')),
    ],
    [
      'edits of which the file has only the path',
      times(8, () => [
        call('apply_patch', { changes: [{ path: 'a.ts', kind: 'update' }] }, 'completed'),
        test,
      ]),
    ],
    [
      'ids that differ in their last digit',
      times(8, (at) => ({ ...call('get', {}, 'None'), input: `{"id":123456789012345678${at}}` })),
    ],
    ['a poll of checks', times(8, () => shell('gh pr checks 12', 'Exit code 8\nlint\tpending', true))],
    ["a poll of the harness's own", times(8, () => call('write_stdin', { session_id: 3, chars: '' }, ''))],
    ['a call whose result changes', times(8, (at) => call('next_page', {}, `Row ${at}`))],
    ['a look between other work', times(8, (at) => [shell('git status', 'clean'), read(`f${at}`)])],
    ['retries that the user asks for', times(8, () => [test, { message: 'Try again now.' }])],
    ['calls that are made at once', times(8, () => ({ ...badEdit, step: 1 }))],
    ['two tries', [badEdit, badEdit]],
  ])('is not found in %s', (_, moves) => expect(spans(moves)).toEqual(NONE));

  it("goes on through a harness's reminder", () => {
    const reminder = { message: '<system-reminder>Use the to-do list.</system-reminder>' };
    expect(spans(badEdit, reminder, badEdit, badEdit).loops).toEqual([[1, 4]]);
  });
});

describe('a failure streak', () => {
  const failure = (at) => shell(`try-${at}`, 'Exit code 127', true);

  it('takes three steps in which every call failed', () => {
    const moves = [failure(0), failure(1), edit('a'), ...times(3, failure)];
    expect(spans(moves)).toEqual({ ...NONE, streaks: [[4, 6]] });
    expect(spans(moves, { ...edit('b'), step: 6 })).toEqual(NONE);
  });

  it.each([
    ['make', 'Chunk ID: 4f\nWall time: 0.1 seconds\nProcess exited with code 2\nOutput:\nNo rule', true],
    ['make', 'Process exited with code 0\nOutput:\nError: only a word', false],
    ['make', '{"output":"No rule","metadata":{"exit_code":2,"duration_seconds":0.1}}', true],
    ['make', '<returncode>2</returncode>\n<output>No rule</output>', true],
    ['make', 'Error: user not found', true],
    ['make', 'Errors: 0', false],
    ['cd app && rg needle src', 'Exit code 1', false],
    ['rg needle src && make', 'Exit code 1', true],
    ['foo', 'bash: foo: command not found', true],
    ['cat a.log', 'cat: a.log: No such file or directory', true],
    ['git push', 'fatal: no remote', true],
    ['tail app.log', 'ERROR: the disk is full', false],
  ])('reads %s giving %j as failed: %s', (command, output, isFailure) => {
    expect(hasFailed({ step: 1, ...shell(command, output) })).toBe(isFailure);
  });
});

describe('an interruption', () => {
  const refused = shell('rm -r build', "The user doesn't want to proceed with this tool use.", true);

  it('counts once for a step, and is no failure', () => {
    const note = { step: 3, message: '[Request interrupted by user for tool use]' };
    expect(spans(refused, refused, refused, note)).toEqual({ ...NONE, stops: [1, 2, 3] });
  });

  it('is not a text that only mentions one', () => {
    const mention = 'Why does it print [Request interrupted by user]?';
    expect(spans({ message: mention }, shell('cat notes', mention))).toEqual(NONE);
    expect(spans(call('get_order', {}, 'User cancelled order 12 on Monday'))).toEqual(NONE);
  });
});

async function troubleOf(file) {
  const { session, contents } = await open(file);
  return { session, findings: (await findingsOf(session, contents)).filter(({ spans }) => spans) };
}

describe('the findings', () => {
  it('lead to the call that began the trouble, and cost the steps that repeated it', async () => {
    const moves = [read('a.ts'), ...times(4, () => badEdit)];
    const messages = moves.flatMap(({ tool, input, output, failed }, at) => [
      {
        role: 'assistant',
        content: [{ type: 'tool_use', id: `c${at}`, name: tool, input: JSON.parse(input) }],
      },
      {
        role: 'user',
        content: [{ type: 'tool_result', tool_use_id: `c${at}`, content: output, is_error: failed }],
      },
    ]);
    const stop = { role: 'user', content: '[Request interrupted by user]' };
    const run = [{ role: 'user', content: 'Fix it.' }, ...messages, stop];
    const { session, findings } = await troubleOf(fileOf('run.json', JSON.stringify(run)));

    expect(findings.map(({ kind, step }) => `${kind} ${step}`)).toEqual([
      'loop 2',
      'failure-streak 2',
      'interruption 5',
    ]);
    const [{ message, tokens, spans }] = findings;
    expect(message).toBe(
      'The agent went in circles from step 2: Edit a.ts was called 4 times, with the same result.',
    );
    expect(tokens).toBe(session.main.steps.slice(2).reduce((sum, step) => sum + step.tokens, 0));
    expect(spans).toMatchObject([{ step: 2, lastStep: 5 }]);
    expect(session.blocks.get(spans[0].block).block).toMatchObject({ kind: 'call', call: { id: 'c1' } });
  });

  it("quote a command's own words, and not what a harness put around them", async () => {
    const content = 'Chunk ID: 4f\nWall time: 0.1 seconds\nProcess exited with code 2\nOutput:\nNo rule';
    const messages = times(3, (at) => [
      { role: 'assistant', tool_calls: [{ id: `c${at}`, function: { name: 'make', arguments: '{}' } }] },
      { role: 'tool', tool_call_id: `c${at}`, content },
    ]);
    const run = [{ role: 'user', content: 'Build it.' }, ...messages];
    const { findings } = await troubleOf(fileOf('run.json', JSON.stringify(run)));
    expect(findings[0].spans[0].text).toMatch(/The first result was “No rule”\.$/);
  });

  it.skipIf(!hasSharedData)('raise no false alarm on the samples', async () => {
    const files = readdirSync(sharedData('transcripts'), { recursive: true, withFileTypes: true });
    const found = [];
    for (const { name, parentPath } of files.filter(({ name }) =>
      /(?<!expected)\.(jsonl?|traj)$/.test(name),
    )) {
      const { findings } = await troubleOf(await fileAt(`${parentPath}/${name}`));
      found.push(...findings.map(({ kind, count, step }) => `${name}: ${count} ${kind} from ${step}`));
    }
    // Model-labelled. In the streak, the harness refuses three edits for their syntax.
    expect(found.sort()).toEqual([
      'agentv-compacted.jsonl: 2 interruption from 27',
      'before-compaction.jsonl: 18 interruption from 8',
      'entire-microcompact.jsonl: 2 interruption from 20',
      'pydicom-1458.traj: 1 failure-streak from 6',
      'session-bridge.json: 2 interruption from 17',
      'vibelens-claude-code.json: 1 interruption from 82',
    ]);
  });
});
