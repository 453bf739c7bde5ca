import { z } from 'zod';
import { fileText } from '../../core/payload/charset';
import { describeIssues, InputError, messageOf } from '../../core/text/errors';
import { formatBytes } from '../../core/text/format';
import { isObject, parseUserJson } from '../../core/text/json';
import type { InputFile } from '../../import/input-file';
import { unpack } from '../../import/unpack';
import { MAX_LESSON_BYTES } from './parse-lesson';
import { LONGEST_COMMENT, LONGEST_NAME, type HandIn } from './class-results';

const tally = z.int().nonnegative().max(100);

const handInSchema = z.object({
  spillwayResults: z.literal(1, 'expected 1, the only version of the format that this release knows'),
  name: z.string().trim().min(1).max(LONGEST_NAME),
  comment: z.string().max(LONGEST_COMMENT),
  savedAt: z.iso.datetime({ offset: true }),
  browser: z.string().max(100),
  lessons: z.array(
    z
      .object({
        key: z.string().max(100),
        title: z.string().max(300),
        parts: tally.positive(),
        partsPassed: tally,
        predictions: tally,
        rightFirstTime: tally,
      })
      .refine(
        (lesson) => lesson.partsPassed <= lesson.parts && lesson.rightFirstTime <= lesson.predictions,
        'it has more parts passed than parts, or more right predictions than predictions',
      ),
  ),
}) satisfies z.ZodType<HandIn>;

async function readHandIn(blob: Blob): Promise<HandIn> {
  if (blob.size > MAX_LESSON_BYTES)
    throw new InputError(`It is over ${formatBytes(MAX_LESSON_BYTES)}, so it is not a student’s results.`);
  const value = parseUserJson(await fileText(blob), 'It');
  if (!isObject(value) || !('spillwayResults' in value))
    throw new InputError('It is not a student’s results. Those are saved by “Hand in”, on the Lessons page.');
  const parsed = handInSchema.safeParse(value);
  if (!parsed.success) throw new InputError(`It is damaged. ${describeIssues(parsed.error)}`);
  return parsed.data;
}

/** Reads students' files, and archives of them. One bad file does not stop the others, and is named in `faults`. */
export async function readHandIns(files: InputFile[]): Promise<{ handIns: HandIn[]; faults: string[] }> {
  const unpacked = await unpack(files);
  const handIns = [];
  const faults = unpacked.damaged.map(({ fault }) => fault.message);
  for (const { name, blob } of unpacked.files) {
    try {
      handIns.push(await readHandIn(blob));
    } catch (error) {
      faults.push(`${name}: ${messageOf(error)}`);
    }
  }
  return { handIns, faults };
}
