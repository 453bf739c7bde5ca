import { useRef, type ComponentProps, type ReactElement, type ReactNode } from 'react';
import type { DroppedFile } from '@/lib/state/drop-store';
import { Button, IconButton } from '../ui/controls';
import { pickedFiles } from './dropped-files';

type FileButtonProps = {
  takes: 'file' | 'files' | 'folder';
  onPick(files: DroppedFile[]): unknown;
  looks?: ComponentProps<typeof Button>['looks'];
} & (
  | { icon?: undefined; children: ReactNode }
  // The icon is shown in place of the words.
  | { icon: ReactElement; children: string }
);

export function FileButton({ takes, onPick, looks, icon, children }: FileButtonProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const choose = (): void => input.current?.click();
  return (
    <>
      {icon ? (
        <IconButton quiet label={children} onClick={choose}>
          {icon}
        </IconButton>
      ) : (
        <Button looks={looks} onClick={choose}>
          {children}
        </Button>
      )}
      <input
        ref={input}
        type="file"
        hidden
        multiple={takes === 'files'}
        {...(takes === 'folder' && { webkitdirectory: '' })}
        onChange={({ currentTarget }) => {
          const files = pickedFiles(currentTarget.files);
          currentTarget.value = '';
          if (files.length > 0) onPick(files);
        }}
      />
    </>
  );
}
