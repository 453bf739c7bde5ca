'use client';

import type { ReactNode } from 'react';
import { useModelRequest } from '@/lib/state/model-request';
import { lazyPart } from '../ui/lazy';

const ModelDialog = lazyPart(async () => (await import('./model-dialog')).ModelDialog);

/** Every page has one, from the layout. The dialog's code loads only when a model is asked for. */
export function ModelDialogSlot(): ReactNode {
  const request = useModelRequest((state) => state.request);
  return request ? <ModelDialog key={request.id} {...request} /> : null;
}
