import { z } from 'zod';
import { measuredOf } from '../core/payload/content';
import type { Contents } from '../core/payload/contents';
import type { ByteSource } from '../core/payload/store';
import type { Attachment } from '../core/session/events';
import type { Session } from '../core/session/session';
import { oneLine } from '../core/text/strings';
import type { Task } from './task';
import { defineTool, type Tool } from './tool';
import type { Progress } from './toolbox';

const SYSTEM =
  'Answer the question from the attached files. Open a file before you say anything about it. ' +
  'Quote the lines that your answer rests on, with their line numbers. If you find nothing, say so.';

const CHAT_SYSTEM =
  'Help the user, with your tools where they serve. A large result is kept outside your window, and a ' +
  'pointer says how to open it. If you cannot find something, say so rather than guess.';
const ATTACHED_NAMES = /\n\nAttached: \[".*"\]$/;

export interface FileToAttach {
  name: string;
  bytes: ByteSource;
  expectedBytes?: number;
}

/** Stores files before the run starts, so that it can be run again without them. */
export async function storeAttachments(
  files: FileToAttach[],
  contents: Contents,
  { signal, onProgress }: { signal?: AbortSignal; onProgress?(progress: Progress): void } = {},
): Promise<Attachment[]> {
  const attachments: Attachment[] = [];
  for (const { name, bytes, expectedBytes } of files) {
    const stored = await contents.putBytes(bytes, {
      signal,
      onProgress: (done) => onProgress?.({ label: name, bytes: done, expectedBytes }),
    });
    attachments.push({ name, ...stored });
  }
  return withUnusedNames(attachments, []);
}

/** The files attached to the task and to its follow-up messages. */
export function attachmentsOf({ start: { origin }, events }: Session): Attachment[] {
  const later = events.flatMap((event) => (event.type === 'action' && event.block.attachments) || []);
  return [...(origin.type === 'task' ? origin.attachments : []), ...later];
}

export function withUnusedNames(added: Attachment[], earlier: Attachment[]): Attachment[] {
  const all = [...earlier];
  for (const attachment of added) all.push({ ...attachment, name: unusedName(attachment.name, all) });
  return all.slice(earlier.length);
}

/** Two folders may each hold an `app.log`; the second becomes `app (2).log`. */
function unusedName(name: string, attachments: Attachment[]): string {
  let candidate = name;
  for (let copy = 2; attachments.some((attachment) => attachment.name === candidate); copy++) {
    candidate = name.replace(/(?<=.)(\.[^.]*)?$/, (extension) => ` (${copy})${extension}`);
  }
  return candidate;
}

const namesOf = (attachments: Attachment[]): string => JSON.stringify(attachments.map(({ name }) => name));

/** A message as the model gets it. */
export const withAttachedNames = (text: string, attachments: Attachment[]): string =>
  attachments.length > 0 ? `${text}\n\nAttached: ${namesOf(attachments)}` : text;

/** A message as the user typed it. */
export const typedText = (message: string): string => message.replace(ATTACHED_NAMES, '');

/** A user's question about their own files, or with none, the start of a chat. */
export function attachmentTask(question: string, attachments: Attachment[]): Task {
  return {
    title: oneLine(question, 100),
    system: attachments.length > 0 ? SYSTEM : CHAT_SYSTEM,
    questions: [withAttachedNames(question, attachments)],
    tools: fileTools(attachments),
  };
}

export function fileTools(attachments: Attachment[]): Tool[] {
  const openFile = defineTool({
    name: 'open_file',
    description: 'Returns the whole of an attached file.',
    parameters: z.object({ name: z.string() }),
    choices: { name: attachments.map(({ name }) => name) },
    title: ({ name }) => name,
    run({ name }) {
      const attachment = attachments.find((candidate) => candidate.name === name);
      if (attachment) return { stored: measuredOf(attachment) };
      throw new Error(`No file "${name}" is attached. The files are ${namesOf(attachments)}.`);
    },
  });
  return attachments.length > 0 ? [openFile] : [];
}
