import { checkPhrase } from '../messages.js';
import type { Target } from '../target.js';

export default {
  fragments: [
    ...['{{count}}', '{{- raw}}', '{{v, number(a: 1)}}', '{{', '}}', '{', '$t(key)', '$t(', '(', ')', '"', ','],
    ...['<1>', '</1>', '<b>', '</b>', '<br>', '<a href=', '>', '<', '/', ' ', '\n', 'word', '3', '&', '\x01'],
  ],
  check: (input) => void checkPhrase(input, 'i18next'),
} satisfies Target;
