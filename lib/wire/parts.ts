import type { BlockKind, ToolDefinition } from '../core/session/blocks';
import { textLabel } from '../core/session/labels';
import { opaquePart, type Opaque } from '../core/session/opaque';
import { stringifyExact } from '../core/text/exact-json';
import { isObject } from '../core/text/json';
import { asObject, asObjects, asString, asText, type JsonObject } from './fields';

const IMAGE_TYPES = /^(image|image_url|input_image|output_image|image-data|image-url|computer_screenshot)$/;
const FILE_TYPES = /^(file|input_file|document|media|file-data|file-url|audio|input_audio|video|blob)$/;

/** PNG, JPEG, GIF and WebP in base64, by their first bytes. */
const IMAGE_DATA = /^(data:[\w./+-]*;base64,)?(?=iVBORw0KGgo|\/9j\/|R0lGOD|UklGR)/;

/** An image carries its base64 text, which is stored apart and must never enter a log. */
export type MediaPart = Opaque & { base64?: string };

export function mediaPart(type: Opaque['type'], data: unknown): MediaPart {
  const prefix = type === 'image' ? IMAGE_DATA.exec(asString(data)) : null;
  return { ...opaquePart(type, data), ...(prefix && { base64: prefix.input.slice(prefix[0].length) }) };
}

/** A message's content: its texts, and what the model got that is not text. */
export interface Parts {
  texts: string[];
  opaque: MediaPart[];
}

export type Body = string | Parts;

export const partsOf = (body: Body): Parts =>
  typeof body === 'string' ? { texts: body ? [body] : [], opaque: [] } : body;

export const textOf = ({ texts }: Parts): string => (texts.length === 1 ? texts[0] : texts.join('\n'));

export const isEmpty = ({ texts, opaque }: Parts): boolean => texts.length + opaque.length === 0;

/** Harnesses put their own notes in user messages, nearly always inside a tag. */
export const isHarnessNote = (text: string): boolean => /^\s*(<[a-z][\w -]*>|# AGENTS\.md )/i.test(text);

/** The start of the first text that is not such a note, or else what kind of thing the message holds. */
export function messageLabel(kind: BlockKind, { texts, opaque }: Parts): string {
  const label = textLabel(texts.find((text) => !isHarnessNote(text)) ?? texts.at(0) ?? '');
  if (label || opaque.length === 0) return label;
  return { image: 'Image', file: 'File', encrypted: `Encrypted ${kind}` }[opaque[0].type];
}

/** Anthropic's message content is a list of blocks, or a string that stands for one text block. */
export const blocksOf = (content: unknown): JsonObject[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : asObjects(content);

/** Reasoning whose real content, if `encrypted` is given, only the provider can read. */
export const reasoningParts = (text: string, encrypted?: unknown): Parts => ({
  texts: text ? [text] : [],
  opaque: asString(encrypted) ? [opaquePart('encrypted', encrypted)] : [],
});

/** Whatever its field is called, a part's data is its longest string. */
function longestString(part: JsonObject): string {
  const values = Object.values(part).flatMap((value) => (isObject(value) ? Object.values(value) : [value]));
  return values.map(asString).reduce((longest, text) => (text.length > longest.length ? text : longest), '');
}

function mediaType(part: JsonObject): Opaque['type'] | undefined {
  const type = asString(part.type);
  if (type === 'redacted_thinking' || part.encrypted_content) return 'encrypted';
  if (IMAGE_TYPES.test(type)) return 'image';
  const media = part.inlineData ?? part.inline_data ?? part.fileData ?? (FILE_TYPES.test(type) && part);
  if (!isObject(media)) return undefined;
  const mime = asString(media.mimeType ?? media.mime_type ?? media.mediaType ?? media.mime);
  return mime.startsWith('image/') ? 'image' : 'file';
}

/**
 * Message content in any provider's spelling: a string, a part, or a list of either.
 * A part that is neither text nor media is kept as its JSON, which is how harnesses send such things.
 */
export function readParts(content: unknown): Parts {
  const parts: Parts = { texts: [], opaque: [] };
  for (const part of Array.isArray(content) ? content : [content]) {
    const fields = asObject(part);
    if (fields.type === 'text' && !fields.text && !fields.content) continue;
    const source = asObject(fields.source);
    const written =
      fields.text ?? fields.refusal ?? fields.thinking ?? (source.type === 'text' ? source.data : undefined);
    const media = typeof written === 'string' ? undefined : mediaType(fields);
    if (media) parts.opaque.push(mediaPart(media, longestString(fields)));
    else {
      const { texts, opaque } = readValue(typeof written === 'string' ? written : part);
      parts.texts.push(...texts);
      parts.opaque.push(...opaque);
    }
  }
  return parts;
}

/** A string as it is, or any other value as JSON, less the media and encrypted fields nested in it. */
export function readValue(value: unknown): Parts {
  if (typeof value !== 'object' || value === null) return partsOf(asText(value));
  const opaque: MediaPart[] = [];
  const text = stringifyExact(value, (key, field) => {
    const type = typeof field === 'string' ? blobType(key, field) : undefined;
    if (!type) return field;
    opaque.push(mediaPart(type, field));
    return undefined;
  });
  return { texts: [text], opaque };
}

function blobType(key: string, text: string): Opaque['type'] | undefined {
  if (/^encrypted/i.test(key)) return 'encrypted';
  // A PNG or JPEG in bare base64 shows by its first bytes.
  if (/^(data:image\/[\w.+-]+;base64,|iVBORw0KGgo|\/9j\/4)/.test(text)) return 'image';
  return /^data:[\w./+-]+;base64,/.test(text) ? 'file' : undefined;
}

/** Tool definitions in OpenAI's, Anthropic's or MCP's spelling. A provider's own tool is named by its type. */
export function readTools(value: unknown): ToolDefinition[] {
  return asObjects(value).map((entry) => {
    const tool = asObject(entry.function ?? entry.custom ?? entry);
    return {
      name: asString(tool.name) || asString(entry.type) || 'unknown',
      description: asString(tool.description),
      parameters: asObject(tool.parameters ?? tool.input_schema ?? tool.inputSchema),
    };
  });
}
