// Gives the process that imports this the flags for a short run, though its heap has been sized by now.
import { setFlagsFromString } from 'node:v8';
import { SHORT_RUN_FLAGS } from './v8-flags.js';

setFlagsFromString(SHORT_RUN_FLAGS.join(' '));
