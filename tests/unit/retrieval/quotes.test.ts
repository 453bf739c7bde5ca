import fc from 'fast-check';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import type { Digest } from '@/lib/core/digest/digest';
import { escapeRegExp } from '@/lib/core/text/strings';
import { hasSharedData, sharedData } from '../../support/shared-data';
import { pointerFor, times } from '../digest/digesting';
import { handle, headingOf, rowsOf, sessionWith } from './session';

const NOTES = / \((?:near column [\d,]+|[^()]*× the \w+|[^()]*\d-frame trace)\)/g;
/** A value in quotes, or one after "=". */
const VALUES = /(?<=[= ])"(.+?)"(?=$|[,;] | \(| ×?\d|[\]}])|=([^\s",;]+)/g;

/** The payload's own words in an item. The rest is the pointer's wording. */
function quotesIn(title: string, text: string): string[] {
  if (/^(Timing|Slowest|Other lists|Lists)$|, timing$/.test(title)) return [];
  if (/^(Unusual|Values|First|Keys|Other keys)/.test(title)) {
    return [...text.matchAll(VALUES)].map(([, inQuotes, bare]) => inQuotes ?? bare);
  }
  if (title === 'Failed tests') return text.replace(/^\S+ /, (file) => `${file}…`).split(': ');
  if (title.startsWith('Files')) return [text.replace(/ \+[\d,]+ -.*/, '')];
  return [text.replace(NOTES, '').replace(/^(h\d|#+|like) /, '')];
}

/** Every run of the payload's words that its pointer shows, between the marks for a cut and for a varying word. */
function quotedRuns(digest: Digest, pointer: string): string[] {
  const items = digest.sections.flatMap(({ title, items }) =>
    items.flatMap(({ text, brief }) => {
      const shown = [text, brief].find((wording) => wording && pointer.includes(wording));
      return shown ? quotesIn(title, shown) : [];
    }),
  );
  const openings = digest.summary.flatMap((line) => /^Starts: (.*)/.exec(line)?.[1] ?? []);
  const runs = [...items, ...openings].flatMap((quote) => quote.split(/…|<\*>/));
  return [...new Set(runs.map((run) => run.trim()).filter((run) => run.length > 2))];
}

async function quoted(payload: string | Uint8Array) {
  const { contents, handles, call } = await sessionWith(payload);
  const digest = await contents.digest(handles[0].content);
  return { runs: quotedRuns(digest, pointerFor(digest, handles[0])), call };
}

async function check(payload: string | Uint8Array) {
  const { runs, call } = await quoted(payload);
  const missed: string[] = [];
  for (const run of runs) {
    const reply = await call('grep_handle', { handle, pattern: escapeRegExp(run) }, { maxTokens: 400 });
    if (!/^\[h_0000\] [1-9]/.test(reply.text)) missed.push(run);
  }
  return { runs, missed };
}

describe.skipIf(!hasSharedData)('the sample payloads', () => {
  const read = (name: string) => readFileSync(sharedData('payloads', name));
  const names = hasSharedData
    ? readdirSync(sharedData('payloads'), { recursive: true, encoding: 'utf8' }).filter((name) =>
        /[/\\]/.test(name),
      )
    : [];

  it.each(names)('grep finds all that the pointer to %s quotes', async (name) => {
    expect((await check(read(name))).missed).toEqual([]);
  });

  it('include a compiler error that colour codes break up', async () => {
    const { runs } = await quoted(read('log/gha-tsc-airflow.log'));
    expect(runs.join()).toContain('error TS2739');
  });
});

describe('whatever a pointer quotes, grep finds', () => {
  const word = fc.constantFrom('disk', 'café', '日本', '"a"', 'C:\\new', 'a&b', 'x<y', "it's", '[1]', '😀');
  const gap = fc.constantFrom(' ', '  ', '\t', '\u00a0', '\x1b[31m ', ' \x1b[0m ', ' \0', '\x1b[1m', ' \n ');
  const message = fc
    .array(fc.tuple(gap, word), { minLength: 2, maxLength: 5 })
    .map((pairs) => `ERROR lost${pairs.flat().join('')}`);
  const xml = (text: string) => text.replace(/[&<"\n\x1b]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  const ascii = (json: string) =>
    json.replace(/[^ -~]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const among = (odd: string, usual: (at: number) => string) =>
    times(60, (at) => (at === 40 ? odd : usual(at))).join('\n');

  it.each<[string, (text: string) => string]>([
    ['a log', (text) => among(`##[error]${text}`, (at) => `10:00:00 INFO served ${at}`)],
    ['JSON Lines', (text) => among(ascii(JSON.stringify({ note: text })), () => '{"note":"fine"}')],
    [
      'a long string',
      (text) =>
        JSON.stringify({ output: among(text, (at) => `INFO served request ${at} from the warm cache`) }),
    ],
    ['a table', (text) => `id,note\n${among(`7,"${text.replaceAll('"', '""')}"`, (at) => `${at},fine`)}`],
    [
      'JUnit XML',
      (text) => `<testsuite><testcase name="t"><failure message="${xml(text)}"/></testcase></testsuite>`,
    ],
    [
      'a page',
      (text) => `<html><h1>${text.replace(/[&<]/g, xml).replace('lost', '<b>lost</b>')}</h1></html>`,
    ],
    ['Markdown', (text) => `# Notes\n\n## ${text.replace('lost', '[**lost**](a.md)')}\n\nSome words here.\n`],
  ])('in %s', async (_, write) => {
    await fc.assert(
      fc.asyncProperty(message, async (text) => {
        const { runs, missed } = await check(write(text));
        expect(runs.join()).toContain('lost');
        expect(missed).toEqual([]);
      }),
      { numRuns: 25 },
    );
  });

  it.each([
    ['--- "a/men\\303\\274"\n+++ "b/men\\303\\274"\n@@ -1 +1 @@\n-a\n+b\n', 'menü'],
    [`id,price\n${among('7,"91,234.5"', (at) => `${at},"1,0${10 + at}"`)}`, '91234.5'],
    [`id;price\n${among('7;91.234,5', (at) => `${at};${at},5`)}`, '91234.5'],
  ])('in a path or a number that it respells: %#', async (payload, quote) => {
    const { runs, missed } = await check(payload);
    expect([runs.includes(quote), missed]).toEqual([true, []]);
  });
});

describe('a match in a line as a pointer would quote it', () => {
  const coloured = 'a.ts - \x1b[91merror\x1b[0m\x1b[90m TS1: \x1b[0mbad';

  it.each(['error TS1', 'error +TS\\d'])(
    'is counted once with the others, and shown as stored: %s',
    async (pattern) => {
      const { call } = await sessionWith(`ok\n${coloured}\nerror TS1\n\x1b[1mok\n${coloured} error TS1\r\n`);
      const reply = await call('grep_handle', { handle, pattern });
      expect(headingOf(reply)).toContain('3 matching lines of 5');
      expect(rowsOf(reply)).toEqual([`L2: ${coloured}`, 'L3: error TS1', `L5: ${coloured} error TS1`]);
    },
  );

  it('is placed in a long line by its stored bytes', async () => {
    const filler = '\x1b[32mok\x1b[0m    '.repeat(900);
    const { call } = await sessionWith(`${filler}${coloured}${filler}error TS1${filler}${coloured}\n`);
    const reply = await call('grep_handle', { handle, pattern: 'error TS1' });
    expect(headingOf(reply)).toContain('3 matches in long lines');
    expect(rowsOf(reply).map((row) => row.includes(coloured))).toEqual([true, false, true]);
  });

  it('is counted each time that it falls inside a run of escapes', async () => {
    const records = times(200, () => String.raw`{"city":"\u6771\u4eac\u90fd"}`);
    const { call } = await sessionWith(`[${records}]`);
    expect(headingOf(await call('grep_handle', { handle, pattern: '東京' }))).toContain('200 matches');
  });

  it('leaves the codes themselves, and indentation, to be searched for', async () => {
    const { call } = await sessionWith(`${coloured}\n key: 1\n    key: 2\n`);
    const lines = async (pattern: string) => rowsOf(await call('grep_handle', { handle, pattern })).length;
    expect([await lines('\\[91m'), await lines('^ key')]).toEqual([1, 1]);
  });
});
