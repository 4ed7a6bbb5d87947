/** Work that others have started, and that has to be seen through before what it uses is closed. */
export class UnderWay {
  readonly #all = new Set<Promise<unknown>>();

  get isEmpty(): boolean {
    return this.#all.size === 0;
  }

  track<T>(work: Promise<T>): Promise<T> {
    this.#all.add(work);
    return work.finally(() => this.#all.delete(work));
  }

  async settled(): Promise<void> {
    await Promise.allSettled(this.#all);
  }
}
