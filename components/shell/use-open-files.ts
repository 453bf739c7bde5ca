import { usePathname, useRouter } from 'next/navigation';
import { useCallback, useEffect } from 'react';
import { fileText } from '@/lib/core/payload/charset';
import { attach, showDropError, openDropped, type DroppedFile } from '@/lib/state/drop-store';
import { loadIntoLab } from '@/lib/state/lab-store';
import { sessionUrl } from '@/lib/state/location';
import { messageOf } from '@/lib/core/text/errors';

const SNIFFED_BYTES = 100_000;

export function useGoToSession(): (id: string) => void {
  const router = useRouter();
  return useCallback((id) => router.push(sessionUrl({ type: 'saved', id })), [router]);
}

/** Matches the text without parsing it, so that a lesson with a JSON mistake still gets a lesson's error. */
async function isLesson(files: DroppedFile[]): Promise<boolean> {
  if (files.length !== 1) return false;
  return /^\s*\{[^]*"spillwayLesson"\s*:/.test(await fileText(files[0].blob.slice(0, SNIFFED_BYTES)));
}

async function loadLesson(blob: Blob): Promise<string> {
  const { loadLessonFile } = await import('@/lib/state/lesson-library');
  return loadLessonFile(blob);
}

/** A class's folder may hold other files too, so one student's results among them are enough. */
async function hasResults(files: DroppedFile[]): Promise<boolean> {
  for (const { name, blob } of files) {
    if (/\.json$/i.test(name) && /^\s*\{\s*"spillwayResults"/.test(await fileText(blob.slice(0, 200))))
      return true;
  }
  return false;
}

async function loadResults(files: DroppedFile[]): Promise<string> {
  const { CLASS_URL, gatherResults } = await import('@/lib/state/class-files');
  await gatherResults(files);
  return CLASS_URL;
}

let dropHandler: ((files: DroppedFile[]) => void) | undefined;

/** While `take` is set, as when a message is being written, dropped files go to it and the page stays. */
export function useDropHandler(take: typeof dropHandler): void {
  useEffect(() => {
    dropHandler = take;
    return () => void (dropHandler = undefined);
  }, [take]);
}

let folderHandler: typeof dropHandler;

/** While the component is on the page, a drop of several files goes to `take`, whatever they hold. */
export function useFolderHandler(take: typeof dropHandler): void {
  useEffect(() => {
    folderHandler = take;
    return () => void (folderHandler = undefined);
  }, [take]);
}

/**
 * A transcript, saved session or lesson opens from any page, and several runs lead to the spend page. Other files go to
 * the message that is being written, or to the lab if it is open. Failing those, students' results lead to the class's
 * table, and the rest wait for a question.
 */
export function useOpenFiles(): (files: DroppedFile[]) => Promise<void> {
  const router = useRouter();
  const path = usePathname();
  return useCallback(
    async (files) => {
      if (folderHandler && files.length > 1) return folderHandler(files);
      const result = await openDropped(files);
      if (result?.type === 'opened') return router.push(result.url);
      if (!result) return;
      const goTo = (loading: Promise<string>): Promise<void> =>
        loading.then(
          (url) => router.push(url),
          (error: unknown) => showDropError(messageOf(error)),
        );
      if (await isLesson(files).catch(() => false)) return goTo(loadLesson(files[0].blob));
      if (dropHandler) return dropHandler(files);
      if (path.startsWith('/digest')) return loadIntoLab(files);
      if (await hasResults(files).catch(() => false)) return goTo(loadResults(files));
      attach(files, result);
      if (path !== '/') router.push('/');
    },
    [path, router],
  );
}
