import { constants, createContext, runInContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';
import { drivesBrowser } from './kinds.js';
import './short-run.js';

/** Jest's own environment, with a global object that behaves as Node's does. */
export default class PlainGlobalEnvironment extends TestEnvironment {
  constructor(config, file) {
    super(config, file);
    // In the sandbox Node's own errors would fail `instanceof`, and p-retry would not retry them.
    this.global.Error = Error;
    // With a plain global object, Playwright cannot click inside a sandboxed frame.
    if (drivesBrowser(file.testPath)) return;

    // Jest's global object is a proxy, which makes every use of `Math`, `Map` or `String` slow.
    const context = createContext(constants.DONT_CONTEXTIFY);
    const global = runInContext('globalThis', context);
    for (const name of Reflect.ownKeys(this.global)) {
      if (!(name in global)) global[name] = this.global[name];
    }
    Object.assign(global, { global, Error, ArrayBuffer, Uint8Array });
    this.context = context;
    this.global = global;
  }
}
