import type { Usage } from '../../../core/session/events';
import { isObject } from '../../../core/text/json';
import {
  asId,
  asList,
  asObject,
  asObjects,
  asString,
  asTime,
  parseExactJson,
  type JsonObject,
} from '../../../wire/fields';

/** Flat, by dotted name. */
export type Attributes = JsonObject;

export interface Span {
  name: string;
  trace: string;
  /** Ids are prefixed with the trace's, since they need not be unique beyond it. */
  id: string;
  parentId: string;
  parent?: Span;
  /** Milliseconds since 1970, with a fraction. */
  start: number;
  end: number;
  failed: boolean;
  attributes: Attributes;
  events: { name: string; attributes: Attributes }[];
  /** Where the tracer keeps it outside the attributes. */
  usage?: Usage;
}

/** OTLP wraps each value in an object that names its type. Jaeger does not. */
function unwrap(value: unknown): unknown {
  if (!isObject(value)) return value;
  if (isObject(value.arrayValue)) return asList(value.arrayValue.values).map(unwrap);
  if (isObject(value.kvlistValue)) return attributesOf(asList(value.kvlistValue.values));
  return Object.values(value)[0];
}

const attributesOf = (value: unknown): Attributes =>
  Array.isArray(value)
    ? Object.fromEntries(asObjects(value).map((entry) => [asString(entry.key), unwrap(entry.value)]))
    : asObject(value);

/** An attribute may hold a structure, or the JSON of one. */
export const decode = (value: unknown): unknown =>
  typeof value === 'string' && /^\s*[[{]/.test(value) ? (parseExactJson(value) ?? value) : value;

/** The records that were flattened into `prefix.0.…`, `prefix.1.…`, in order. */
export function listAt(attributes: Attributes, prefix: string): Attributes[] {
  const records = new Map<number, [string, unknown][]>();
  for (const key of Object.keys(attributes)) {
    const match = key.startsWith(prefix) && /^\.(\d+)\.(.+)/.exec(key.slice(prefix.length));
    if (!match) continue;
    const index = Number(match[1]);
    records.set(index, [...(records.get(index) ?? []), [match[2], attributes[key]]]);
  }
  return [...records].sort(([a], [b]) => a - b).map(([, entries]) => Object.fromEntries(entries));
}

const dateOrNanos = (value: unknown): number => Number(asId(value)) / 1e6 || (asTime(value) ?? 0);

function timesOf(span: JsonObject): Pick<Span, 'start' | 'end'> {
  // Jaeger counts microseconds.
  if (typeof span.startTime === 'number' && typeof span.duration === 'number') {
    return { start: span.startTime / 1e3, end: (span.startTime + span.duration) / 1e3 };
  }
  return {
    start: dateOrNanos(span.startTimeUnixNano ?? span.start_time),
    end: dateOrNanos(span.endTimeUnixNano ?? span.end_time),
  };
}

function readSpan(span: JsonObject): Span {
  const context = asObject(span.context ?? span);
  const trace = asId(span.traceId ?? span.traceID ?? context.trace_id);
  const parent =
    span.parentSpanId ?? span.parent_span_id ?? span.parent_id ?? asObjects(span.references).at(0)?.spanID;
  const status = asObject(span.status);
  return {
    name: asString(span.name ?? span.operationName),
    trace,
    id: `${trace}/${asId(span.spanId ?? span.spanID ?? context.span_id)}`,
    parentId: parent ? `${trace}/${asId(parent)}` : '',
    ...timesOf(span),
    failed: /^2$|ERROR$/.test(asId(status.code ?? status.status_code ?? span.status_code)),
    attributes: attributesOf(span.attributes ?? span.tags),
    events: asObjects(span.events ?? span.span_events).map((event) => ({
      name: asString(event.name ?? event.event_name),
      attributes: attributesOf(event.attributes),
    })),
  };
}

const isBareSpan = (record: JsonObject): boolean => 'span_id' in asObject(record.context ?? record);

/** The spans in an OTLP, Tempo or Jaeger document, or as an SDK prints them. */
export function spansIn(record: JsonObject): Span[] {
  const bare = [record, ...asObjects(record.spans)].filter(isBareSpan);
  if (bare.length > 0) return bare.map(readSpan);
  const document = asObject(record.trace ?? record);
  const resources = asObjects(document.resourceSpans ?? document.batches);
  const scopes = resources.flatMap((resource) =>
    asObjects(resource.scopeSpans ?? resource.instrumentationLibrarySpans),
  );
  const traces = [record, ...asObjects(record.data)].filter((trace) => 'traceID' in trace);
  return [...scopes, ...traces].flatMap((group) => asObjects(group.spans)).map(readSpan);
}

/** Each span once, in order of starting, and joined to its parent. */
export function joinSpans(spans: readonly Span[]): Span[] {
  const byId = new Map(spans.map((span) => [span.id, span]));
  for (const span of byId.values()) span.parent = byId.get(span.parentId);
  return [...byId.values()].sort((a, b) => a.start - b.start);
}

/** Nearest first. */
export function ancestorsOf(span: Span): Span[] {
  const line = new Set([span]);
  for (const { parent } of line) if (parent) line.add(parent);
  return [...line].slice(1);
}
