import { newestOfEach, type HandIn } from '../demo/lessons/class-results';
import { callEngine } from '../hosts/workers/engine-client';
import type { DroppedFile } from '../hosts/workers/protocol';
import { tabStore } from './tab-store';

export const CLASS_URL = '/lessons/?view=class';

/** The files that a teacher has gathered, under the key `students`. */
export const useClass = tabStore<HandIn[]>('class');

/** Why files of the last drop were left out, under the key `faults`. */
export const useLeftOut = tabStore<string[]>('unread files');

export async function gatherResults(files: DroppedFile[]): Promise<void> {
  const { handIns, faults } = await callEngine('readHandIns', files);
  useClass.setState(({ students = [] }) => ({ students: newestOfEach([...students, ...handIns]) }));
  useLeftOut.setState({ faults });
}

export function clearClass(): void {
  useClass.setState({ students: undefined });
  useLeftOut.setState({ faults: undefined });
}
