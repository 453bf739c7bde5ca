import type { Usage } from '../core/session/events';
import { asCount, asObject } from './fields';

type Figures = Partial<Record<keyof Usage | 'total', unknown>>;

const cachedOf = ({ cacheRead, cacheWrite }: Figures): number => asCount(cacheRead) + asCount(cacheWrite);

/** For figures whose `input` leaves out cached tokens. Undefined if they report no input at all. */
export function usageFromUncached(figures: Figures): Usage | undefined {
  const usage: Usage = { input: asCount(figures.input) + cachedOf(figures), output: asCount(figures.output) };
  if (figures.cacheRead != null) usage.cacheRead = asCount(figures.cacheRead);
  if (figures.cacheWrite != null) usage.cacheWrite = asCount(figures.cacheWrite);
  if (figures.cacheWriteHour != null) usage.cacheWriteHour = asCount(figures.cacheWriteHour);
  // Gemini's thinking is charged as output, but may show only in the total.
  usage.output = Math.max(usage.output, asCount(figures.total) - usage.input);
  return usage.input > 0 ? usage : undefined;
}

/** For figures whose `input` should include cached tokens. Some libraries pass on Anthropic's, which does not. */
export function usageOf(figures: Figures): Usage | undefined {
  const [input, cached] = [asCount(figures.input), cachedOf(figures)];
  const excludesCache = input < cached || asCount(figures.total) === input + cached + asCount(figures.output);
  return usageFromUncached({ ...figures, input: excludesCache ? input : input - cached });
}

/** Chat Completions, the Responses API, and what LiteLLM and DeepSeek add to them. */
export function openAiUsage(value: unknown): Usage | undefined {
  const usage = asObject(value);
  const details = asObject(usage.prompt_tokens_details ?? usage.input_tokens_details);
  return usageOf({
    input: usage.prompt_tokens ?? usage.input_tokens,
    output: usage.completion_tokens ?? usage.output_tokens,
    total: usage.total_tokens,
    cacheRead: details.cached_tokens ?? usage.cache_read_input_tokens ?? usage.prompt_cache_hit_tokens,
    cacheWrite:
      details.cache_write_tokens || (usage.cache_creation_input_tokens ?? details.cache_write_tokens),
  });
}

export function anthropicUsage(value: unknown): Usage | undefined {
  const usage = asObject(value);
  return usageFromUncached({
    input: usage.input_tokens,
    output: usage.output_tokens,
    cacheRead: usage.cache_read_input_tokens,
    cacheWrite: usage.cache_creation_input_tokens,
    cacheWriteHour: asObject(usage.cache_creation).ephemeral_1h_input_tokens || undefined,
  });
}
