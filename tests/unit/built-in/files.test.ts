import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parseQuestion } from '@/lib/demo/built-in-agent/skills/files/terms';
import { severityOf } from '@/lib/demo/built-in-agent/skills/files/trouble';
import { hasSharedData, sharedData } from '../../support/shared-data';
import { ask } from './ask';

const WHY = 'Why did the build fail?';
const ERROR = "src/cart.c:41:7: error: 'total' undeclared";

/** Routine lines, with the given ones at their line numbers. */
const log = (length: number, planted: Record<number, string> = {}) =>
  Array.from({ length }, (_, at) => `${planted[at + 1] ?? `compiled unit ${at} in ${at % 90} ms`}\n`).join(
    '',
  );

describe('a question about attached files', () => {
  it.each([
    ['behind a pointer', 6000, 'spillway'],
    ['behind a pointer with no digest', 6000, 'lazy-pointer'],
    ['in the window', 40, 'spillway'],
    ['in the window, with no readers', 40, 'none'],
  ])('is answered with the line and its number, for a file %s', async (_, length, policy) => {
    const { answer } = await ask(WHY, { 'a.log': log(length, { [length / 2]: ERROR }) }, { policy });
    expect(answer.match(/^L\d+: .*/gm)).toEqual([`L${length / 2}: ${ERROR}`]);
  });

  it('finds an ordinary line by the words of the question', async () => {
    const planted = { 1234: 'compiled unit billing in 7 ms', 4321: 'cache of billing has 12 entries' };
    const { answer } = await ask('What about the billing caches?', { 'a.log': log(6000, planted) });
    expect(answer.match(/^L\d+: .*/gm)).toEqual([`L4321: ${planted[4321]}`]);
  });

  it('prefers the rarer word, when no line has both', async () => {
    const { answer } = await ask('Which units are obsolete?', {
      'a.log': log(6000, { 5000: 'gzip is obsolete' }),
    });
    expect(answer.match(/^L\d+: .*/gm)).toEqual(['L5000: gzip is obsolete']);
  });

  it('prefers the error just before the run gave up to an earlier one', async () => {
    const planted = {
      10: 'probe.c:1:1: error: no such flag',
      5990: ERROR,
      5999: 'Process completed with exit code 2.',
    };
    const { answer } = await ask(WHY, { 'a.log': log(6000, planted) }, { policy: 'lazy-pointer' });
    expect(answer.match(/^L\d+: .*/gm)).toEqual([`L5990: ${ERROR}`]);
  });

  it('quotes the cause that the digest names, though it has no mark of an error', async () => {
    const planted = {
      5990: 'sh: 1: pnpm: not found',
      5991: 'error: Recipe `format` failed on line 221 with exit code 127',
      5992: '##[error]Process completed with exit code 127.',
    };
    expect((await ask(WHY, { 'a.log': log(6000, planted) })).answer).toContain(`L5990: ${planted[5990]}`);
  });

  it('takes "odd" to mean the outliers, and not a word to look for', async () => {
    const { answer } = await ask('Anything odd?', { 'a.log': log(6000, { 70: 'the moon rose twice' }) });
    expect(answer).toContain('L70: the moon rose twice');
  });

  it('quotes the part of a huge line that matches', async () => {
    const line = `${'lorem ipsum '.repeat(9000)}the walrus is here ${'dolor sit '.repeat(9000)}`;
    expect((await ask('Where is the walrus?', { 'a.txt': line })).answer).toMatch(
      /^L1: ….*the walrus is here/m,
    );
  });

  it.each([WHY, 'Was the unit Zanzibar compiled?', 'What is "a(b" for?'])(
    'finds nothing for: %s',
    async (question) => {
      const { answer } = await ask(question, { 'a.log': log(6000) });
      expect(answer).toContain('I found nothing in a.log');
      expect(answer).not.toMatch(/^L\d+/m);
    },
  );

  it('says that a truncated file was cut, and numbers its tail truly', async () => {
    const middle = await ask(WHY, { 'a.log': log(6000, { 3000: ERROR }) }, { policy: 'truncate' });
    expect(middle.answer).toMatch(/found nothing.*\nThe middle of the file was cut out/);
    const tail = await ask(WHY, { 'a.log': log(6000, { 5990: ERROR }) }, { policy: 'truncate' });
    expect(tail.answer).toContain(`L5990: ${ERROR}`);
  });

  it.each(['spillway', 'lazy-pointer', 'none'])('names empty and binary files under %s', async (policy) => {
    const png = Uint8Array.from([0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10, 0, 0, 0, 13, 0, 0, 255, 254]);
    const { answer } = await ask(WHY, { 'a.log': '', 'b.png': png }, { policy });
    expect(answer).toContain(
      'I found nothing in a.log: it is empty.\n\nI found nothing in b.png: it is binary.',
    );
  });

  it('quotes nothing from a binary file whose pointer does not say what it is', async () => {
    const bytes = Uint8Array.from({ length: 90_000 }, (_, at) => (at * at + (at >> 7)) % 251);
    const { answer } = await ask('Where is the id?', { 'a.bin': bytes }, { policy: 'lazy-pointer' });
    expect(answer).toMatch(/^I found nothing in a\.bin.*\n.*is binary, not text\.$/m);
  });

  it('reads a log with a stray NUL as text', async () => {
    expect((await ask(WHY, { 'a.log': log(30, { 1: 'start\0', 9: ERROR }) })).answer).toContain(
      `L9: ${ERROR}`,
    );
  });

  it('reports on every file, across a compaction, and opens each once', async () => {
    const names = Array.from({ length: 8 }, (_, index) => `job {${index}}. log`);
    const noisy = (index: number) =>
      log(3000, Object.fromEntries(Array.from({ length: 60 }, (_, n) => [100 + index + n * 40, ERROR])));
    const files = Object.fromEntries(names.map((name, index) => [name, noisy(index)]));
    const { session, answer } = await ask(WHY, files, { budget: 8000 });
    expect(session.main.edits.some(({ edit }) => edit.move === 'compact')).toBe(true);
    for (const [index, name] of names.entries()) {
      expect(answer).toContain(
        `${name} that report a failure, with the likeliest cause first:\nL${100 + index}: ${ERROR}`,
      );
    }
    const opens = [...session.blocks.values()].filter(
      ({ block }) => block.kind === 'call' && block.call?.tool === 'open_file',
    );
    expect(opens).toHaveLength(names.length);
  });

  it('gets a reply, whatever it says', () =>
    fc.assert(
      fc.asyncProperty(
        fc.string({ unit: fc.constantFrom(...'ab9 "`(.*\\[?é日😀\n'), maxLength: 30 }),
        async (question) => {
          const { answer, session } = await ask(question, { 'a.log': log(600), 'b.log': log(5) });
          expect(session.stop.reason).toMatch(/^(un)?answered$/);
          expect(answer).toMatch(/^I can't answer that|a\.log[^]*b\.log/);
        },
      ),
      { numRuns: 30 },
    ));
});

describe("a question's terms", () => {
  it.each([
    [WHY, [], true],
    ['What went wrong in a.log?', [], true],
    ['Why does the payment job crash?', ['payment'], true],
    ['When did the build start?', ['build', 'start'], false],
    ['Any "connection reset" from 10.0.0.7?', ['connection reset', '10.0.0.7'], false],
    ['Where is FailedMount?', ['FailedMount'], false],
  ])('%s', (text, words, isAboutTrouble) => {
    const question = parseQuestion(text, ['a.log']);
    expect([question.terms.map(({ word }) => word), question.isAboutTrouble]).toEqual([
      words,
      isAboutTrouble,
    ]);
  });
});

describe("a line's severity", () => {
  it.each([
    [ERROR, 4],
    ['{"level":"error","msg":"disk full"}', 3],
    ['3 failed, 90 passed', 3],
    ['Process completed with exit code 1.', 1],
    ['cc -Werror -c error.c', 0],
    ['werror: true', 0],
    ['{"status":"success","error": null}', 0],
    ['Finished with 0 errors', 0],
    ['test_raises_ValueError PASSED', 0],
    ['|| echo "Failed to fetch"', 0],
  ])('%s', (line, severity) => expect(severityOf(line)).toBe(severity));
});

describe.skipIf(!hasSharedData)('on the sample data', () => {
  it.each([
    ['log/gha-clang-pandas.log', WHY, 'explicit instantiation'],
    ['log/gha-docker-buildkit.log', WHY, '502 Bad Gateway'],
    ['log/gha-gradle-spring-boot.log', WHY, 'checkFormatMain'],
    ['log/gha-mypy-pandas.log', WHY, 'pandas/compat/pyarrow.py'],
    ['log/gha-tsc-airflow.log', WHY, 'TS2739'],
    ['log/msbuild-failed.txt', WHY, 'MSB3021'],
    ['test-report/gha-cargo-nextest-tokio.log', WHY, 'compile_fail_full'],
    ['test-report/gha-go-test-gh-cli.log', WHY, 'TestHuhPrompterMultiSelectWithSearchPersistence'],
    ['test-report/gha-jest-pnpm.log', WHY, 'pnpm config get reads npm options'],
    ['test-report/gha-pytest-numpy-segfault.log', WHY, 'Segmentation fault'],
    ['test-report/gha-pytest-pandas.log', WHY, 'DeprecationWarning'],
    ['test-report/gha-pytest-sklearn-ansi.log', WHY, 'callbacks.rst'],
    ['test-report/junit-pulsar.xml', 'Which test failed?', 'expected [1.2.1] but found [1.2.0]'],
    ['table/kubectl-get-pods-wide.txt', 'Which pod is crashing?', 'db-certs-authenticator'],
    ['json/k8s-pods-table.json', 'Which pod is crashing?', 'CrashLoopBackOff'],
    ['json/usgs-earthquakes.json', 'Was there an earthquake near Anchorage?', 'Anchorage, Alaska'],
  ])('%s: %s', async (path, question, expected) => {
    const data = readFileSync(sharedData('payloads', path));
    const { answer } = await ask(question, { file: data });
    const quotes = [...answer.matchAll(/^L(\d+): (.*)/gm)].filter(([quote]) => quote.includes(expected));
    expect(quotes.length, answer).toBeGreaterThan(0);
    const lines = data
      .toString()
      .replace(/\x1b\[[\d;]*m/g, '')
      .split('\n');
    for (const [, number] of quotes) expect(lines[Number(number) - 1]).toContain(expected);
  });
});
