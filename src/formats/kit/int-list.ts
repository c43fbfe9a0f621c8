/** A growing list of 32-bit integers. It takes half the memory of an array, and the collector never has to go through it. */
export class IntList {
  length = 0;
  private values = new Int32Array(16);

  push(value: number): void {
    if (this.length === this.values.length) {
      const grown = new Int32Array(this.length * 2);
      grown.set(this.values);
      this.values = grown;
    }
    this.values[this.length++] = value;
  }

  get(index: number): number {
    return this.values[index]!;
  }

  slice(from: number, to: number): number[] {
    const values: number[] = [];
    for (let index = from; index < to; index++) values.push(this.get(index));
    return values;
  }
}
