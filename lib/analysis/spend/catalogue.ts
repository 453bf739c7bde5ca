import type { PriceList } from '../../core/session/price-list';
import type { Price } from '../../core/session/prices';
import { copyString, oneLine } from '../../core/text/strings';
import { mcpToolCalledBy } from '../mcp-server';
import { commandKey } from '../shell/command-key';
import { shellCommandOf } from '../shell/shell-call';
import type { ModelCall, Piece, ThreadHistory } from './history';
import type { CallSummary, ResultSource, SessionSummary } from './summary';

const EXAMPLE_LENGTH = 160;
const MARKED_CHARACTERS = 200;

/** A session's models and tools, each listed once, and the ids of its calls. */
export class Catalogue {
  readonly models: SessionSummary['models'] = [];
  readonly sources: ResultSource[] = [];
  private readonly sourcePlaces = new Map<string, number>();
  private readonly commands = new Map<string, string>();
  private readonly largest: number[] = [];
  private readonly repeats = new Map<string, number>();

  /** `mark` tells apart the calls of sessions that have neither ids nor times. */
  constructor(
    private readonly list: PriceList,
    private readonly mark: () => number,
  ) {}

  call(call: ModelCall, step: number): CallSummary {
    const { time, usage = { input: 0, output: 0 } } = call;
    return { id: call.id ?? this.idOf(call), time, model: this.model(call), step, ...usage };
  }

  source({ tool: called, arguments: input }: NonNullable<Piece['call']>, tokens: number): number {
    const script = shellCommandOf(called, input);
    const inner = script === undefined && mcpToolCalledBy(called, input);
    const tool = inner ? copyString(inner) : called;
    const command = script === undefined ? undefined : this.commandOf(script);
    const key = `${tool}\n${command}`;
    const place = this.sourcePlaces.get(key) ?? this.sources.push({ tool, ...(command && { command }) }) - 1;
    this.sourcePlaces.set(key, place);
    if (script && tokens > (this.largest[place] ?? -1)) {
      this.largest[place] = tokens;
      this.sources[place].example = copyString(oneLine(script, EXAMPLE_LENGTH));
    }
    return place;
  }

  /** An agent runs the same few commands again and again. */
  private commandOf(script: string): string {
    const key = this.commands.get(script) ?? commandKey(script);
    this.commands.set(script, key);
    return key;
  }

  /** Two calls of one session may look alike, and are still two. */
  private idOf(call: ModelCall): string {
    const likeness = likenessOf(call, call.time === null ? this.mark() : 0);
    const repeats = this.repeats.get(likeness) ?? 0;
    this.repeats.set(likeness, repeats + 1);
    return repeats ? `${likeness}:${repeats}` : likeness;
  }

  private model({ model: name = '', time, price: recorded }: ModelCall): number {
    const price =
      recorded === undefined && name ? this.list.price({ model: name, time }) : (recorded ?? undefined);
    const isSame = (other?: Price): boolean =>
      other === price || JSON.stringify(other) === JSON.stringify(price);
    const place = this.models.findLastIndex((model) => model.name === name && isSame(model.price));
    return place >= 0 ? place : this.models.push({ name, ...(price && { price }) }) - 1;
  }
}

/** What a call with no id is known by. */
export const likenessOf = ({ time, usage }: ModelCall, mark = 0): string =>
  `${time ?? `m${mark}`}:${usage?.input ?? 0}:${usage?.output ?? 0}`;

/** A copy of a session has the same mark. Another try at the same task, which may start alike, does not. */
export function markOf(histories: readonly ThreadHistory[]): number {
  let hash = 0;
  const add = (number: number): number => (hash = (Math.imul(hash, 31) + number) >>> 0);
  for (const { entries } of histories) {
    for (const entry of entries) {
      for (const text of entry.type === 'item' ? entry.texts : []) {
        add(text.length);
        for (let at = 0; at < Math.min(text.length, MARKED_CHARACTERS); at++) add(text.charCodeAt(at));
      }
    }
  }
  return hash;
}
