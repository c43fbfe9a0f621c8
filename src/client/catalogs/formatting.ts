// What a local copy needs i18next and the ICU parser for. It is loaded when a copy is opened, so that other users of the
// client, such as the command, start without them.
export { Formatter } from '../../messages/format.js';
export { HeldPhrases } from './held-phrases.js';
