// Reads and writes the agent's memory, through the system text and whichever memory tools are on offer.
import { parseReply, parseText, type Line } from './formats';
import type { Work } from './skill';
import type { View } from './view';

const DEFAULT_FILE = 'AGENTS.md';
const FILE_TAG = /<memory-file name=(".*?") version="(\d+)"( shown="outline")?>/g;
const MOST_PAGES = 8;

const filesIn = (view: View) =>
  [...view.system.matchAll(FILE_TAG)].map(([, name, version, outline]) => ({
    name: JSON.parse(name) as string,
    version: Number(version),
    isOutline: outline !== undefined,
  }));

const lastMatch = (text: string, fact: RegExp): string | undefined =>
  text
    .split('\n')
    .map((line) => fact.exec(line)?.[1])
    .findLast(Boolean);

/**
 * Returns the first group of `fact`. It looks in the system text, then in memory files that are shown only as an
 * outline, then in the knowledge base.
 */
export function* lookUp(view: View, fact: RegExp, query: string): Work<string | undefined> {
  const shown = lastMatch(view.system, fact);
  if (shown) return shown;
  for (const { name } of view.offers('read_memory') ? filesIn(view).filter((file) => file.isOutline) : []) {
    const found = lastMatch(yield* readFile(name), fact);
    if (found) return found;
  }
  if (!view.offers('search_knowledge')) return undefined;
  const why = `My notes do not have it, so I search the knowledge base for “${query}”.`;
  return lastMatch((yield { tool: 'search_knowledge', args: { query }, why }).text, fact);
}

/** The lines of each memory file, whether the system text holds it whole or as an outline. */
export function* memoryFiles(view: View): Work<{ name: string; lines: Line[] }[]> {
  const texts = [...view.system.matchAll(/<memory-file name=[^\n]*>\n([^]*?)\n?<\/memory-file>/g)];
  const files = [];
  for (const [at, { name, isOutline }] of filesIn(view).entries()) {
    const canRead = isOutline && view.offers('read_memory');
    files.push({
      name,
      lines: (canRead ? parseReply(yield* readFile(name)) : parseText(texts[at]?.[1] ?? '')).lines,
    });
  }
  return files;
}

function* readFile(name: string): Work<string> {
  let text = '';
  let args: Record<string, unknown> | undefined = { name };
  for (let page = 1; args && page <= MOST_PAGES; page++) {
    const why = `I have only an outline of ${name}, so I read page ${page} of it.`;
    const reply: string = (yield { tool: 'read_memory', args, why }).text;
    text += `${reply}\n`;
    args = parseReply(reply).more;
  }
  return text;
}

/** Keeps a finding safe from compaction, if there is a scratchpad. */
export function* addToScratchpad(view: View, thought: string): Work<void> {
  if (!view.offers('think') || view.system.includes(thought)) return;
  yield { tool: 'think', args: { thought }, why: 'I put that on my scratchpad.' };
}

/** Appends to the first memory file any facts that no memory file has yet, if the agent may write. */
export function* remember(view: View, facts: string[]): Work<void> {
  const saved = view.system.match(/<memory-file [^]*?<\/memory-file>/g)?.join('\n') ?? '';
  const unsaved = facts.filter((fact) => !saved.includes(fact));
  if (!view.offers('write_memory') || unsaved.length === 0) return;
  const [{ name, version } = { name: DEFAULT_FILE, version: 0 }] = filesIn(view);
  const text = ['## Learnt', '', ...unsaved.map((fact) => `- ${fact}`), ''].join('\n');
  const why = `Later sessions will need this, so I add it to ${name}.`;
  yield { tool: 'write_memory', args: { name, text, basedOn: version, append: true }, why };
}
