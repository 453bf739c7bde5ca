import { useCallback, type ReactNode } from 'react';
import { BASE_OPTIONS, type Monaco } from './load-monaco';
import { useEditor } from './use-editor';

/** In characters. Monaco measures every line before it shows a wrapped text. */
const MOST_WRAPPED = 1_000_000;

export function DiffViewer({ before, after }: { before: string; after: string }): ReactNode {
  const [, element] = useEditor(
    useCallback(
      (monaco: Monaco, host: HTMLElement) => {
        const editor = monaco.editor.createDiffEditor(host, {
          ...BASE_OPTIONS,
          readOnly: true,
          lineNumbers: 'off',
          wordWrap: before.length + after.length < MOST_WRAPPED ? 'on' : 'off',
          wrappingIndent: 'indent',
          glyphMargin: false,
          renderOverviewRuler: false,
          renderGutterMenu: false,
          renderMarginRevertIcon: false,
          useInlineViewWhenSpaceIsLimited: false,
        });
        const model = {
          original: monaco.editor.createModel(before),
          modified: monaco.editor.createModel(after),
        };
        Object.values(model).forEach((side) => side.updateOptions({ tabSize: 2, indentSize: 2 }));
        const view = editor.createViewModel(model);
        editor.setModel(view);
        // A truncation keeps the head, so the two sides may open on pages of the same text.
        void view.waitForDiff().then(() => editor.getModel() && editor.revealFirstDiff());
        // Monaco drops labels that are given with the diff's own options.
        editor.getOriginalEditor().updateOptions({ ariaLabel: 'What left the window' });
        editor.getModifiedEditor().updateOptions({ ariaLabel: 'What took its place' });
        return {
          dispose() {
            editor.setModel(null);
            editor.dispose();
            // Disposing of a diff that is still being computed makes Monaco throw.
            void view
              .waitForDiff()
              .finally(() => [view, model.original, model.modified].forEach((part) => part.dispose()));
          },
        };
      },
      [before, after],
    ),
  );
  return element;
}
