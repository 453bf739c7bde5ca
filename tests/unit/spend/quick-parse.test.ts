import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { Random } from '@/lib/core/text/random';
import { quickParse } from '@/lib/hosts/node/spend/quick-parse';
import { readGroup } from '@/lib/hosts/node/spend/read-group';
import { summariseFiles } from '@/lib/spend/summarise-files';
import { jsonl } from '@/tests/support/spend/agent-home';
import { claudeLines } from '@/tests/support/spend/claude-lines';
import { codexLines } from '@/tests/support/spend/codex-lines';
import { work } from '@/tests/support/spend/work';
import { fileOf } from '../import/open';

const random = new Random(1, 'quick');
const options = { id: 's', sessionId: 's', cwd: '/work', model: 'gpt-5' };
const SOUND = {
  claude: jsonl(claudeLines(random, work(random, 1.77e12, 20), options)),
  codex: jsonl(codexLines(random, work(random, 1.77e12, 20), options)),
};

const inLine = (change) => (text) =>
  text
    .split('\n')
    .map((line, at) => (at === 9 ? change(line) : line))
    .join('\n');

it.each([
  ['as it is', true, (text) => text],
  ['with CRLF and blank lines', true, (text) => text.replaceAll('\n', '\r\n\r\n')],
  ['with no last line feed', true, (text) => text.trimEnd()],
  ['cut short', true, (text) => text.slice(0, -30)],
  ['with a torn line', true, inLine((line) => line.slice(0, 50))],
  ['with the zero bytes of a crash', true, inLine((line) => `\0\0\0${line}`)],
  [
    'with a line of over a megabyte',
    true,
    inLine((line) => line.replace('{', `{"pad":"${'é'.repeat(700_000)}",`)),
  ],
  ['with a byte-order mark', false, (text) => `\ufeff${text}`],
  ['in UTF-16', false, (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
])('a file %s gives the same summary by the quick and the plain path', async (_, isQuick, change) => {
  const folder = mkdtempSync(join(tmpdir(), 'spend-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [agent, text] of Object.entries(SOUND)) {
    const file = { name: join(folder, `${agent}.jsonl`), size: text.length, stamp: '' };
    writeFileSync(file.name, change(text));
    expect(!!quickParse(file)).toBe(isQuick);
    const plain = await summariseFiles([fileOf(file.name, change(text))]);
    expect(plain.summaries).toHaveLength(1);
    expect(JSON.parse(Buffer.from((await readGroup([file])).json).toString())).toEqual(plain);
  }
});
