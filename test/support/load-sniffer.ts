import * as mockEncodings from '@exodus/bytes/encoding-lite.js';
import { jest } from '@jest/globals';

// html-encoding-sniffer require()s this ES module, which Node 20 allows and Jest does not. It is handed the real one.
jest.doMock('@exodus/bytes/encoding-lite.js', () => mockEncodings);
