import type { Stop } from './stop';

/** Thrown by a tool to end the whole run. Its call gets no result, so a resumed run makes it again. */
export class Halt extends Error {
  constructor(readonly stop: Stop) {
    super(stop.detail);
  }
}
