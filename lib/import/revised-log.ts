import type { SessionEvent } from '../core/session/events';

/**
 * The events that follow a log's start, where each thread may write its latest ones again. A thread's nth event keeps
 * its place among those of other threads, so the log changes only from the first event that really differs.
 */
export class RevisedLog {
  readonly events: SessionEvent[] = [];
  /** For each thread, where its events are, and how many of them stand. */
  private readonly threads = new Map<string, { places: number[]; count: number }>();
  private unchanged = 0;

  countOf(thread: string): number {
    return this.threads.get(thread)?.count ?? 0;
  }

  /** Takes back all but a thread's first `count` events. */
  cutBack(thread: string, count: number): void {
    const own = this.threads.get(thread);
    if (own) own.count = count;
  }

  add(event: SessionEvent): void {
    let own = this.threads.get(event.thread);
    if (!own) this.threads.set(event.thread, (own = { places: [], count: 0 }));
    const place = own.places.at(own.count++);
    if (place === undefined) own.places.push(this.events.push(event) - 1);
    else this.put(place, event);
  }

  /** Writes the event that opens a sub-agent's thread, or writes it again. */
  open(event: SessionEvent): void {
    if (this.countOf(event.thread) === 0) this.add(event);
    else this.put(this.threads.get(event.thread)!.places[0], event);
  }

  /** Drops what was taken back and not written again. Returns how many events are as they were at the last call. */
  settle(): number {
    const dropped = new Set([...this.threads.values()].flatMap(({ places, count }) => places.slice(count)));
    let unchanged = this.unchanged;
    if (dropped.size > 0) {
      for (const place of dropped) unchanged = Math.min(unchanged, place);
      const events = this.events.splice(0).filter((_, place) => !dropped.has(place));
      this.threads.clear();
      for (const event of events) this.add(event);
    }
    this.unchanged = this.events.length;
    return unchanged;
  }

  private put(place: number, event: SessionEvent): void {
    if (JSON.stringify(event) === JSON.stringify(this.events[place])) return;
    this.events[place] = event;
    this.unchanged = Math.min(this.unchanged, place);
  }
}
