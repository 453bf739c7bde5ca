import { useCallback, type ReactNode } from 'react';
import { fromFirstChange } from './first-change';
import { BASE_OPTIONS, type Monaco } from './load-monaco';
import { useEditor } from './use-editor';

/** In characters. Monaco measures every line before it shows a wrapped text. */
const MOST_WRAPPED = 1_000_000;
const MOST_SHORT = 100_000;
const TWO_COLUMNS_FROM_PX = 400;

export function DiffViewer({ before, after }: { before: string; after: string }): ReactNode {
  const [, element] = useEditor(
    useCallback(
      (monaco: Monaco, host: HTMLElement) => {
        const [original, modified] = fromFirstChange(before, after);
        const isShort = before.length + after.length < MOST_SHORT;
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
          // Short texts are matched line by line quickly. The limit cuts off matching by letter, which takes seconds.
          maxComputationTime: isShort ? 500 : 5000,
          // The newer algorithm spends all of that time on the letters of a long cut, and colours nothing until then.
          diffAlgorithm: isShort ? 'advanced' : 'legacy',
          // Only for short texts: in one column, Monaco draws every removed line, even those off screen.
          useInlineViewWhenSpaceIsLimited: isShort,
          renderSideBySideInlineBreakpoint: TWO_COLUMNS_FROM_PX,
        });
        const model = {
          original: monaco.editor.createModel(original),
          modified: monaco.editor.createModel(modified),
        };
        Object.values(model).forEach((side) => side.updateOptions({ tabSize: 2, indentSize: 2 }));
        const view = editor.createViewModel(model);
        editor.setModel(view);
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
