import { create } from 'zustand';

export interface ModelRequest {
  id: string;
  /** Closes the dialog, and tells whoever asked whether the model is now in this browser. */
  settle(isReady: boolean): void;
}

/** The model that the download dialog is open for. Every page loads this, so it imports nothing about models. */
export const useModelRequest = create<{ request?: ModelRequest }>(() => ({}));
