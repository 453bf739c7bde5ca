import { describe, expect, it } from 'vitest';
import { SCENARIOS, scenarioById } from '@/lib/demo/scenarios/scenarios';

const tasks = new Map(SCENARIOS.map(({ id, createTask }) => [id, createTask(1)]));
const expectedOf = (id: string) =>
  tasks
    .get(id)
    .grade([])
    .checks.map(({ expected }) => expected);

/** Whether a check passes when every question gets this reply. */
function passes(id: string, check: number, reply: string) {
  const { questions, grade } = tasks.get(id);
  return grade(questions.map(() => reply)).checks.at(check).passed;
}

describe.each([
  ['incident', 2, 'CHG-1'],
  ['incident', -1, 'INC-1'],
  ['small-results', 0, 'SKU-10000'],
  ['project-memory', 1, 'eu-north-2 or eu-west-3'],
  ['research', 2, 'nobody@example.com'],
  ['shared-workspace', 0, 'api-9999'],
  ['tool-loadout', 0, 'ref_00000000'],
  ['log-triage', 2, 'req00000000'],
])('%s, check %i', (id, check, other) => {
  const right = expectedOf(id).at(check);

  it.each([
    `It is ${right.toLowerCase()}.`,
    `**ANSWER** – ${right.toUpperCase()}`,
    `Conclusion: \`${right.replaceAll('-', '‑').replaceAll('_', '\\_')}\``,
    `I looked at ${other} too. So the answer is ${right.split(', ').reverse().join(' and ')}!`,
    `${right}, and not ${other.replace(' or ', ' nor ')}`,
    `${right}\nAnswer:`,
  ])('takes %j', (reply) => expect(passes(id, check, reply)).toBe(true));

  it.each([
    other,
    `${right} or ${other}`,
    `It is not ${right}.`,
    `Maybe ${right}?`,
    `${right}, but I am not sure.`,
  ])('refuses %j', (reply) => expect(passes(id, check, reply)).toBe(false));
});

it('a figure may be in words, in other units, or with separators, but not nearly right', () => {
  const [first, last] = expectedOf('incident')[5].split(', ').map(Number);
  const latency = (reply: string) => passes('incident', 5, reply);
  expect(latency(`The 99th percentile went from ${first}.0 ms to ${last.toLocaleString('en')}ms.`)).toBe(
    true,
  );
  expect(latency(`${last / 1000} seconds, up from ${first} milliseconds`)).toBe(true);
  expect(latency(`${first}.5 ms and ${last} ms`)).toBe(false);

  const took = Number(expectedOf('log-triage')[3]);
  expect(passes('log-triage', 3, `It took ${took / 1000} s, not ${took + 1} ms.`)).toBe(true);
  expect(passes('log-triage', 3, `It took ${took} s.`)).toBe(false);
  expect(passes('log-triage', 3, `It could be ${took}.`)).toBe(false);

  expect(['Twenty days', 'ninety-nine days'].map((reply) => passes('research', 1, reply))).toEqual([
    true,
    false,
  ]);
});

describe('stale-balance', () => {
  const decisionOf = (reply: string) =>
    ['pay', 'hold'].filter((word) =>
      passes('stale-balance', expectedOf('stale-balance').indexOf(word), reply),
    );

  it.each([
    ['**Pay.**', ['pay']],
    ['It can be paid, so do not hold it.', ['pay']],
    ['Approved', ['pay']],
    ['Do not pay.', ['hold']],
    ["We can't pay it.", ['hold']],
    ['Hold: there is not enough to pay it.', ['hold']],
    ['Wait until it can be paid.', ['hold']],
    ['Pay or hold', []],
    ['Perhaps pay.', []],
  ])('reads %j as %j', (reply, decision) => expect(decisionOf(reply)).toEqual(decision));
});

it('failing-build takes any case, and no guess', () => {
  const [tests, ...values] = expectedOf('failing-build');
  const reply = tests
    .split(', ')
    .map((test, at) => `| ${test.toLowerCase()} | ${values[at]} |`)
    .join('\n');
  const { grade } = tasks.get('failing-build');
  expect([reply, `My guess:\n${reply}`].map((each) => grade([each]).passed)).toEqual([true, false]);
});

it('kv-store takes a value before its key, and no guess', () => {
  const [{ label, expected }] = tasks.get('kv-store').grade([]).checks;
  const reply = `${expected.toUpperCase()} is the ${label}.`;
  expect([reply, `Perhaps ${reply}`].map((each) => passes('kv-store', 0, each))).toEqual([true, false]);
});

it.each([
  ['needle-retention', (expected: string) => `> *${expected.toUpperCase()}*`],
  [
    'sudoku-sketchpad',
    (expected: string) => JSON.stringify(expected.split(' / ').map((row) => [...row].map(Number))),
  ],
])('%s takes other forms, and no guess', (id, write) => {
  const reply = write(expectedOf(id)[0]);
  expect([reply, `I am not sure.\n${reply}`].map((each) => passes(id, 0, each))).toEqual([true, false]);
});

describe.each([
  ['red-job', 1, 'The linker could not find `round_cents`.', 'The linker failed.'],
  ['red-job', 2, 'test_invoice_export fails, as RATES has no key "CHF".', 'test_invoice_export[CHF] fails.'],
  ['red-job', 3, 'The split test of courier hit a floating-point error.', 'A floating-point error.'],
  ['red-job', 4, 'A subtraction overflowed in ledger_merge_when_empty.', 'ledger_merge_when_empty panicked.'],
  ['red-job', 5, 'Vet found a string passed to %d.', 'Vet found a bad format.'],
  [
    'red-job',
    5,
    'The format string in the Logf call has an incorrect type.',
    'The Logf call failed to format.',
  ],
  ['green-job', 1, 'invoice_list.html and invoice_merge.html form a cycle.', 'There is a cycle.'],
  ['green-job', 2, 'Tar skipped merge-2026-02.csv, which is a socket.', 'Tar skipped a socket.'],
  ['green-job', 3, 'courier_parse.2.log is hard-linked, so gzip left it.', 'courier_parse.2.log is large.'],
  ['green-job', 4, 'A hunk applied only with a fuzz of 2.', 'A hunk applied.'],
])('%s, seed %i', (id, seed, right, vague) => {
  const passed = (reply: string) => scenarioById(id).createTask(seed).grade([reply]).passed;

  it('takes a paraphrase, and a line below a first line of the answer', () => {
    expect([right, `Answer: It broke.\n${right}`].map(passed)).toEqual([true, true]);
  });

  it("refuses a vague answer, a guess, and another log's fault beside the right one", () => {
    const other =
      seed === 1
        ? 'Or a string went to %d. Or fuzz 2.'
        : 'Or round_cents is missing. Or invoice_list and invoice_merge are circular.';
    expect([vague, `Maybe this: ${right}`, `${right} ${other}`].map(passed)).toEqual([false, false, false]);
  });
});
