import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { ModelDialogSlot } from '@/components/model-files/model-dialog-slot';
import { DropLayer } from '@/components/shell/drop-layer';
import { ConfirmDialog } from '@/components/ui/confirm';
import { withBasePath } from '@/lib/state/base-path';
import './globals.css';

export const metadata: Metadata = {
  title: 'Spillway',
  description: "A browser workbench for an LLM agent's context window.",
  icons: { icon: { url: withBasePath('/icon.svg'), type: 'image/svg+xml', sizes: 'any' } },
};

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en">
      <body>
        {children}
        <DropLayer />
        <ModelDialogSlot />
        <ConfirmDialog />
      </body>
    </html>
  );
}
