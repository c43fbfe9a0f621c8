import type { Job, Plan } from '../../jobs/index.js';

/** By their titles. */
type Bodies = Record<string, unknown>;

export interface Examples {
  /** Of the parameters in the path. */
  path?: Record<string, string>;
  /** By content type. */
  request?: Record<string, Bodies>;
  /** By status, as JSON. */
  answers?: Record<number, Bodies>;
}

const json = (bodies: Bodies): Record<string, Bodies> => ({ 'application/json': bodies });

const text = { text: 'The house is big.', from: 'en', to: 'es' };
const submissions = json({
  'A text': text,
  'A page, into two languages': {
    text: '<h1>Welcome to Acme</h1><p>Your <b>order</b> is ready.</p>',
    format: 'html',
    from: 'en',
    to: ['es', 'fr'],
    keepTerms: ['Acme'],
    label: 'spring-sale',
  },
  'A record': { text: { sku: 'A-17', title: 'Red wool hat' }, from: 'en', to: 'es', fields: ['title'] },
});

const id = '7c9e6679-7425-40de-944b-e07fc1f90ae7';
const usage = { sourceCharacters: 17, sentCharacters: 17, memoryCharacters: 0, requests: 1 };
const route = {
  from: 'en',
  to: ['es'],
  format: 'text',
  provider: 'deepl',
  providers: { es: 'deepl' },
} satisfies Partial<Job>;

const queued: Job = {
  id,
  status: 'queued',
  ...route,
  filename: null,
  label: null,
  progress: { done: 0, total: 1 },
  usage: { ...usage, sentCharacters: 0, requests: 0 },
  usageByProvider: {},
  results: {},
  warnings: [],
  error: null,
  metadata: {},
  createdAt: '2027-01-04T09:30:00.000Z',
  finishedAt: null,
  expiresAt: null,
};

const ended: Job = {
  ...queued,
  status: 'completed',
  progress: { done: 1, total: 1 },
  usage,
  usageByProvider: { deepl: { sentCharacters: 17, requests: 1 } },
  results: { es: `/v1/jobs/${id}/result?to=es` },
  finishedAt: '2027-01-04T09:30:00.240Z',
  expiresAt: '2027-01-11T09:30:00.240Z',
};
const completed: Job = { ...ended, translations: { es: 'La casa es grande.' } };

const plan: Plan = {
  ...route,
  limits: {
    maxItemLength: { max: null, unit: 'codePoints' },
    maxArrayLength: { max: 50, unit: 'items' },
    maxTotalLength: { max: null, unit: 'codePoints' },
    maxRequestLength: { max: 131_072, unit: 'bytes' },
  },
  usage,
  price: null,
  currency: null,
  fitsBudget: true,
  parts: [
    {
      to: 'es',
      provider: 'deepl',
      segments: 1,
      characters: 17,
      maxItemLength: 17,
      maxArrayLength: 1,
      maxTotalLength: 17,
      maxRequestLength: 96,
    },
  ],
  warnings: [],
};

const phrase = { name: 'shop', id: 'cart.title' };

/** By operation. A test checks each against its schema, and sends each request to a gateway in this order. */
export const EXAMPLES: Record<string, Examples> = {
  submitJob: {
    request: {
      ...submissions,
      'text/html': { 'A page, with "to" in the query': '<p>Your <b>order</b> is ready.</p>' },
    },
    answers: { 200: { 'With "wait"': completed }, 202: { Accepted: queued } },
  },
  getJob: { answers: { 200: { Completed: completed, Queued: queued } } },
  listJobs: {
    answers: {
      200: {
        'One job': {
          jobs: [ended],
          counts: { queued: 0, running: 0, completed: 1, failed: 0, cancelled: 0 },
          nextCursor: null,
        },
      },
    },
  },
  planJob: { request: submissions, answers: { 200: { 'A text': plan } } },
  saveCorrections: {
    request: json({
      'A sentence': { from: 'en', to: 'es', source: 'Add to cart', target: 'Añadir a la cesta' },
      'With marks, as the segments of a job have them': {
        from: 'en',
        to: 'es',
        source: 'Your <g1>order</g1> is ready.',
        target: 'Tu <g1>pedido</g1> está listo.',
      },
    }),
  },
  putGlossary: {
    path: { name: 'shop' },
    request: json({ 'Terms in Spanish': { from: 'en', terms: { es: { cart: 'cesta' } }, keep: ['Acme'] } }),
  },
  putCatalog: {
    path: { name: 'shop' },
    request: json({ 'English into two languages': { sourceLocale: 'en', targetLocales: ['es', 'de'] } }),
  },
  addPhrases: {
    path: { name: 'shop' },
    request: json({
      'Two phrases': [
        { id: 'cart.title', text: 'Your cart', context: 'A heading' },
        { id: 'cart.empty', text: 'Your cart is empty.' },
      ],
    }),
  },
  putTranslation: { path: { ...phrase, locale: 'es' }, request: json({ "A person's text": { text: 'Tu cesta' } }) },
  deeplTranslateText: {
    request: json({ 'A text': { text: [text.text], target_lang: 'ES' } }),
    answers: {
      200: {
        'A text': {
          translations: [{ detected_source_language: 'EN', text: 'La casa es grande.', billed_characters: 17 }],
        },
      },
    },
  },
  intentoTranslate: { request: json({ 'A text': { context: text } }) },
};
