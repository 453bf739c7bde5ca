import type { PriceList } from '../../core/session/price-list';
import type { Price } from '../../core/session/prices';
import { copyString, oneLine } from '../../core/text/strings';
import { commandKey } from '../shell/command-key';
import { shellCommandOf } from '../shell/shell-call';
import type { ModelCall, Piece } from './history';
import type { CallSummary, ResultSource, SessionSummary } from './summary';

const EXAMPLE_LENGTH = 160;
/** No price changes more often than this, and a look-up is slow. */
const PRICE_PERIOD_MS = 1_800_000;

/** A session's models and tools, each listed once, and the ids of its calls. */
export class Catalogue {
  readonly models: SessionSummary['models'] = [];
  readonly sources: ResultSource[] = [];
  private readonly modelPlaces = new Map<string, number>();
  private readonly pricePlaces = new Map<string | ModelCall['price'], Map<string, number>>();
  private readonly sourcePlaces = new Map<string, number>();
  private readonly largest: number[] = [];
  private readonly repeats = new Map<string, number>();

  /** `title` tells apart the calls of sessions that have neither ids nor times. */
  constructor(
    private readonly list: PriceList,
    private readonly title: string,
  ) {}

  call(call: ModelCall, step: number): CallSummary {
    const { time, usage = { input: 0, output: 0 } } = call;
    return { id: call.id ?? this.idOf(call), time, model: this.model(call), step, ...usage };
  }

  source({ tool, arguments: input }: NonNullable<Piece['call']>, tokens: number): number {
    const script = shellCommandOf(tool, input);
    const command = script === undefined ? undefined : commandKey(script);
    const key = `${tool}\n${command}`;
    const place = this.sourcePlaces.get(key) ?? this.sources.push({ tool, ...(command && { command }) }) - 1;
    this.sourcePlaces.set(key, place);
    if (script && tokens > (this.largest[place] ?? -1)) {
      this.largest[place] = tokens;
      this.sources[place].example = copyString(oneLine(script, EXAMPLE_LENGTH));
    }
    return place;
  }

  /** Two calls of one session may look alike, and are still two. */
  private idOf(call: ModelCall): string {
    const likeness = likenessOf(call, this.title);
    const repeats = this.repeats.get(likeness) ?? 0;
    this.repeats.set(likeness, repeats + 1);
    return repeats ? `${likeness}:${repeats}` : likeness;
  }

  private model({ model: name = '', time, price }: ModelCall): number {
    const when = price === undefined ? String(time && Math.floor(time / PRICE_PERIOD_MS)) : price;
    const places = this.pricePlaces.get(when) ?? new Map<string, number>();
    this.pricePlaces.set(when, places);
    const place =
      places.get(name) ??
      this.placeOf(
        name,
        price === undefined && name ? this.list.price({ model: name, time }) : (price ?? undefined),
      );
    places.set(name, place);
    return place;
  }

  private placeOf(name: string, price: Price | undefined): number {
    const key = JSON.stringify([name, price]);
    const place = this.modelPlaces.get(key) ?? this.models.push({ name, ...(price && { price }) }) - 1;
    this.modelPlaces.set(key, place);
    return place;
  }
}

/** What a call with no id is known by. It holds none of the session's text. */
export const likenessOf = ({ time, usage }: ModelCall, title: string): string =>
  `${time ?? `t${hashOf(title)}`}:${usage?.input ?? 0}:${usage?.output ?? 0}`;

function hashOf(text: string): number {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) >>> 0;
  return hash;
}
