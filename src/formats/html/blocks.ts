import { wordSet } from '../kit/tags.js';

/** The elements of HTML that end a run of text. */
export const BLOCKS = wordSet(`address article aside blockquote body caption center col colgroup dd details dialog dir
  div dl dt fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li
  listing main menu nav ol optgroup option p plaintext pre search section summary table tbody td tfoot th thead title tr
  ul xmp`);
