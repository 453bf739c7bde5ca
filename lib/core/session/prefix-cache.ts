import { calibrated, UNCALIBRATED } from './calibration';
import type { Usage } from './events';
import { ANTHROPIC_CACHE, type CacheRules } from './prices';
import type { Calibration } from './replay-origin';
import type { RequestShape } from './thread';

/** `model` is an id from the price list. A provider that charges for cache writes caches only at marked points. */
export function cacheRulesFor(model: string, chargesForWrites: boolean): CacheRules {
  if (/claude/.test(model)) return { ...ANTHROPIC_CACHE, shortestTokens: shortestForClaude(model) };
  // Google gives no lifetime for its implicit cache.
  if (/gemini/.test(model)) return { lifetimeSeconds: 300, shortestTokens: 1024, stepTokens: 1 };
  // OpenAI's rules: the first from GPT-5.6 on, the second before it. We assume the same of other providers.
  return chargesForWrites
    ? { lifetimeSeconds: 1800, shortestTokens: 1024 }
    : { lifetimeSeconds: 600, shortestTokens: 1024, stepTokens: 128 };
}

function shortestForClaude(model: string): number {
  if (/opus-4[.-][5-7]|haiku-4/.test(model)) return 4096;
  return /fable|mythos|opus-5/.test(model) ? 512 : 1024;
}

export const HOUR_SECONDS = 3600;

interface Entry {
  blocks: number;
  tokens: number;
  readonly usedAt: number | null;
}

/** Which tokens of each of a thread's requests one model would read from its prompt cache. */
export class PrefixCache {
  /** The ends of earlier requests whose prefix is still intact, shortest first. */
  private readonly ends: Entry[] = [];
  private previous?: RequestShape;

  constructor(
    private readonly rules: CacheRules,
    private readonly calibration: Calibration = UNCALIBRATED,
  ) {}

  copy(): PrefixCache {
    const { rules, calibration, ends, previous } = this;
    return Object.assign(new PrefixCache(rules, calibration), { ends: ends.slice(), previous });
  }

  /** Whether an entry from the last request would still be there. */
  isWarm(now: number | null): boolean {
    const { previous } = this;
    return !!previous && this.isCacheable(this.sizeOf(previous.tokens)) && this.isFresh(previous.time, now);
  }

  /** Call it for each request in order. Pass `input` if the request's real size is known. */
  send(request: RequestShape, output: number, input = this.sizeOf(request.tokens)): Usage {
    const hit = this.previous ? this.hitOf(request, this.previous) : this.calibration.firstHit;
    this.previous = request;
    if (!this.isCacheable(input)) return { input, output, cacheRead: 0, cacheWrite: 0 };

    this.ends.push({ blocks: request.blocks, tokens: input, usedAt: request.time });
    const cacheRead = this.isCacheable(hit) ? Math.min(hit, input) : 0;
    const cacheWrite = input - cacheRead;
    const cacheWriteHour = this.calibration.caching === 'hour' ? cacheWrite : 0;
    return { input, output, cacheRead, cacheWrite, cacheWriteHour };
  }

  private hitOf(request: RequestShape, previous: RequestShape): number {
    const { stepTokens, lookbackBlocks = Infinity } = this.rules;
    while (this.ends.length > 0 && this.ends.at(-1)!.blocks > request.unchangedBlocks) this.ends.pop();
    if (!this.isFresh(previous.time, request.time)) return 0;

    const end = this.ends.at(-1);
    if (stepTokens) {
      const shared = end?.blocks === previous.blocks ? end.tokens : this.sizeOf(request.unchangedTokens);
      return shared - (shared % stepTokens);
    }
    // There is one breakpoint at the end of a request and one after its preamble, so an edit in the middle
    // usually costs everything but the preamble.
    if (end && request.blocks - end.blocks <= lookbackBlocks && this.isFresh(end.usedAt, request.time)) {
      this.ends[this.ends.length - 1] = { ...end, usedAt: request.time };
      return end.tokens;
    }
    return previous.preamble.blocks <= request.unchangedBlocks ? this.sizeOf(previous.preamble.tokens) : 0;
  }

  private sizeOf(tokens: number): number {
    return calibrated(tokens, this.calibration);
  }

  private isCacheable(size: number): boolean {
    return this.calibration.caching !== 'off' && size >= this.rules.shortestTokens;
  }

  private isFresh(usedAt: number | null, now: number | null): boolean {
    const seconds = this.calibration.caching === 'hour' ? HOUR_SECONDS : this.rules.lifetimeSeconds;
    return usedAt === null || now === null || now - usedAt <= seconds * 1000;
  }
}
