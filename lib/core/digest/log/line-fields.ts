import { toUtf8 } from '../../text/strings';
import { stripAnsi } from '../clean-ups';
import { withoutPrefix } from './prefixes';
import { labelOf, type Level } from './severity';
import { formatTime, fromEpoch, hasYear, StampReader } from './timestamps';

interface LogFields {
  /** ISO 8601, in UTC if the line gave a zone. With no year, it is "07-02 04:15:43", or just "04:15:43". */
  time: string | null;
  level: Level | null;
  text: string;
}

/** A line of a web server's access log, in the common or the combined format. */
const REQUEST =
  /^(\S+) \S+ \S+ \[\d\d\/\w{3}\/\d{4}:[\d:]{8} [+-]\d{4}\] "(?:([A-Z]+) ([^\s"?]+)(?=[\s"?]))?(?:[^"\\]|\\.)*" (\d{3}) (\d+|-)/;

const EPOCH = /(?:^|\b(?:time|ts|timestamp)"?[=:] ?)(\d{10,19}(?:\.\d+)?)\b/;
const stamps = new StampReader();

/** A log line's columns, for queries. A request has five more. */
export function logFields(line: string): LogFields {
  const text = stripAnsi(line).replace(/^\ufeff|\r$/g, '');
  const head = text.slice(0, 400);
  return { time: timeOf(head), level: labelOf(withoutPrefix(head))?.level ?? null, text, ...requestIn(text) };
}

function requestIn(text: string): object | undefined {
  const [, ip, method = null, path = null, status, bytes] = REQUEST.exec(text.slice(0, 10_000)) ?? [];
  return ip ? { ip, method, path, status: Number(status), bytes: Number(bytes) || 0 } : undefined;
}

function timeOf(text: string): string | null {
  const bytes = toUtf8(text);
  const time = stamps.read(bytes, 0, bytes.length);
  if (Number.isNaN(time)) {
    const epoch = fromEpoch(Number(EPOCH.exec(text)?.[1]));
    return Number.isNaN(epoch) ? null : new Date(epoch).toISOString();
  }
  if (!hasYear(time)) return formatTime(time, true);
  const iso = new Date(time - (stamps.zone ?? 0) * 60_000).toISOString();
  return stamps.zone === undefined ? iso.slice(0, -1) : iso;
}
