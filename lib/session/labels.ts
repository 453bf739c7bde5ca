import { isObject } from '../text/json';
import { oneLine } from '../text/strings';

const LABEL_LENGTH = 120;

function argumentEntries(argumentsText: string): [string, string][] | null {
  try {
    const parsed: unknown = JSON.parse(argumentsText || '{}');
    if (!isObject(parsed)) return null;
    return Object.entries(parsed).map(([name, value]) => [
      name,
      oneLine(typeof value === 'string' ? value : JSON.stringify(value), 80),
    ]);
  } catch {
    return null;
  }
}

/** `get_events(namespace=shop)`: the label of a call and its result, and a pointer's provenance. */
export function callLabel(tool: string, argumentsText: string): string {
  const entries = argumentEntries(argumentsText);
  const inside = entries?.map(([name, value]) => `${name}=${value}`).join(', ') ?? argumentsText;
  return `${oneLine(tool, 60)}(${oneLine(inside, LABEL_LENGTH)})`;
}

export const textLabel = (text: string): string => oneLine(text, LABEL_LENGTH);

const LEADING_FOLDERS = /(?<!\S)(?:\/[^\s/]+){2,}\/(?=[^\s/])/g;

/** `get_events shop`: a call's label for narrow places, without argument names or the folders of a long path. */
export function shortCallLabel(label: string): string {
  const [, tool, inside] = /^([^(]*)\((.*)\)$/s.exec(label) ?? [];
  if (tool === undefined) return label;
  const values = inside.replace(/(^|, )\w+=/g, ' ').replace(LEADING_FOLDERS, '…/');
  return `${tool} ${values.trim()}`.trim();
}
