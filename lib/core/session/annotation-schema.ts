import { z } from 'zod';
import { LIMITS } from '../text/limits';
import { blockIdSchema } from './blocks';

/**
 * What a person wrote about a step or a block. The page calls it a note, a word that the code keeps for an agent's
 * memory. It is kept beside the log and never in it, so no request to a model can hold it.
 */
export const annotationSchema = z.object({
  /** Names this wording. An edit gets a new id, so two copies of a session merge by taking every id. */
  id: z.string().min(1).max(64),
  thread: z.string(),
  step: z.int().positive(),
  block: blockIdSchema.optional(),
  /** Finds its step or block again if the transcript is read anew and numbered differently. */
  anchor: z.string().optional(),
  text: z.string().max(LIMITS.annotationCharacters.most),
  /** When it was first written, in milliseconds since 1970. */
  time: z.number().min(-8.64e15).max(8.64e15),
});
export type Annotation = z.infer<typeof annotationSchema>;
