import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sharedData } from '../shared-data';

const FOLDERS = { 'claude-code': '.claude/projects', codex: '.codex/sessions' };
const SAMPLES = [
  'claude-code/entire-microcompact',
  'claude-code/spotter-compacted',
  'claude-code/website-image',
  'codex/agentv-compacted',
  'codex/git-sync-compacted',
  'codex/session-view-2025',
];

/** Up to 28 copies of each real session. Each has ids and a day of its own, so that none counts as a repeat. */
export function writeSampleCopies(home: string, copies: number) {
  let bytes = 0;
  for (const sample of SAMPLES) {
    const [agent, name] = sample.split('/');
    const lines = readFileSync(sharedData('transcripts', `${sample}.jsonl`), 'utf8').split('\n');
    // The agents write JSON with no spaces, and ccusage reads no other.
    const compact = lines.flatMap((line) => (line ? `${JSON.stringify(JSON.parse(line))}\n` : [])).join('');
    for (let copy = 1; copy <= copies; copy++) {
      const tag = String(copy).padStart(2, '0');
      const text = compact
        .replace(/"(?:msg|req|toolu|call)_/g, (start) => start + tag)
        .replace(
          /[\da-f]{8}-[\da-f]{4}-[\da-f]{2}|"timestamp":"\d{4}-\d\d-\d\d/g,
          (start) => start.slice(0, -2) + tag,
        );
      const folder = join(home, FOLDERS[agent], tag);
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, `${name}.jsonl`), text);
      bytes += Buffer.byteLength(text);
    }
  }
  return { sessions: SAMPLES.length * copies, bytes };
}
