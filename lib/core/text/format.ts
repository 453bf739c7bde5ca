// Locale-free, so that every browser and the CLI write the same text.

export const formatInteger = (value: number): string =>
  String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',');

/** "1 line", "12,400 lines". */
export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${formatInteger(count)} ${count === 1 ? one : many}`;

function scaled(value: number, units: readonly string[]): string {
  let size = Math.abs(value);
  let unit = 0;
  for (; size >= 999.5 && unit < units.length - 1; unit++) size /= 1000;
  const digits = unit > 0 && size < 99.95 ? 1 : 0;
  return `${value < 0 ? '−' : ''}${Number(size.toFixed(digits))}${units[unit]}`;
}

/** "820", "12.4k", "14.2M". */
export const formatCompact = (value: number): string => scaled(value, ['', 'k', 'M', 'B']);

/** "1 token", "12.4k tokens". */
export const formatTokens = (tokens: number): string =>
  `${formatCompact(tokens)} ${tokens === 1 ? 'token' : 'tokens'}`;

/** "512 B", "40.1 MB". Units are powers of 1,000. */
export const formatBytes = (bytes: number): string => scaled(bytes, [' B', ' kB', ' MB', ' GB']);

/** Never rounds a part up to the whole or down to nothing. */
export function formatPercent(share: number): string {
  const percent = share * 100;
  if (percent > 0 && percent < 0.01) return '<0.01%';
  if (percent > 99 && percent < 100) return '99%';
  return `${percent > 0 && percent < 1 ? Number(percent.toPrecision(1)) : Math.round(percent)}%`;
}

/** A cost is never rounded to nothing, which would read as free. */
export function formatUsd(usd: number): string {
  if (usd > 0 && usd < 0.0005) return '<$0.001';
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 3 : 2)}`;
}

/** "09:41:07Z". */
export const formatClock = (epochMs: number): string => `${new Date(epochMs).toISOString().slice(11, 19)}Z`;

/** "4", "4 and 9", "4, 9 and 24". */
export const formatList = (items: readonly (string | number)[]): string =>
  items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;

/** "8 s", "4 min", "3 h", "2 days". It rounds down. */
export function formatAge(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  if (seconds < 120) return `${seconds} s`;
  if (seconds < 7200) return `${Math.floor(seconds / 60)} min`;
  const hours = Math.floor(seconds / 3600);
  return hours < 48 ? `${hours} h` : plural(Math.floor(hours / 24), 'day');
}
