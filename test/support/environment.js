import { TestEnvironment } from 'jest-environment-node';

/** In Jest's sandbox Node's own errors fail `instanceof Error`, and p-retry would not retry them. */
export default class SharedErrorEnvironment extends TestEnvironment {
  async setup() {
    await super.setup();
    this.global.Error = Error;
  }
}
