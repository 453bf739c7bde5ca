// A result's own output, apart from what a harness put around it.
import { stringifyExact } from '../../core/text/exact-json';
import { isObject } from '../../core/text/json';
import { Arguments, parsed, shown } from './arguments';

export interface ResultView {
  output: string;
  /** What a harness put around the output, such as an exit code. */
  about?: string;
}

/** Codex repeats the command, which is shown already, and then lists facts about its run. */
const RUN_FACTS =
  /^(?:Command: [^]{0,4000}?\n)?((?:(?:Chunk ID|Exit code|Wall time):.*\n)(?:.*\n){0,4}?)Output:\n/;

export function viewOfResult(text: string): ResultView {
  const facts = RUN_FACTS.exec(text);
  if (facts)
    return { output: text.slice(facts[0].length), about: facts[1].trimEnd().replaceAll('\n', ' · ') };
  const value = /^\s*[[{]/.test(text) ? parsed(text) : undefined;
  if (value === undefined) return { output: text };
  if (isObject(value)) {
    const args = new Arguments(value);
    const output = args.text(/^(output|stdout|results?)$/);
    const about = [...args.left].map(([name, each]) => `${name}: ${stringifyExact(each)}`).join(' · ');
    if (output !== undefined && about.length <= 400) return { output: laidOut(output), about };
  }
  return { output: laidOut(text) };
}

/** JSON that is all on one line is indented. */
function laidOut(text: string): string {
  const value = /^[[{]/.test(text) && !text.trimEnd().includes('\n') ? parsed(text) : undefined;
  return value === undefined ? text : shown(value);
}
