import { JobMemory } from '../../src/memory/job-memory.js';
import { checkJob } from '../../src/pipeline/checks/check-job.js';
import { checkReply } from '../../src/pipeline/checks/check-reply.js';
import { jobContext } from '../support/pipeline.js';
import { answersOf } from '../support/answer-list.js';

const check = (text: string, translation: string, to = 'es', from = 'en', type = 'engine') =>
  checkReply([{ text, translation, from }], to, { type }).own.get(0);

const DOSE = 'Take 2 tablets a day with a full glass of water.';
const DOSIS = 'Tome 2 comprimidos al día con un vaso lleno de agua.';
const PLAIN = 'The museum opens early on Sundays.';

test.each([
  ['refusal', DOSE, "I'm sorry, I can't help with that."],
  ['refusal', DOSE, 'As an AI language model, I cannot translate medical advice.'],
  ['refusal', DOSE, 'Lo siento, pero no puedo ayudar con eso.'],
  ['refusal', DOSE, 'Je suis désolé, mais je ne peux pas traduire ce texte.'],
  ['refusal', DOSE, 'Es tut mir leid, aber dabei kann ich nicht helfen.'],
  ['refusal', DOSE, 'Извините, я не могу помочь с этим.'],
  ['refusal', DOSE, '抱歉，我无法协助处理该请求。'],
  ['refusal', DOSE, '申し訳ありませんが、お手伝いできません。'],
  ['refusal', "Sorry, we can't find that page.", "I'm sorry, I can't help with that."],
  ['refusal', DOSE, "I apologize, but I'm not comfortable providing this translation."],
  ['refusal', DOSE, 'Das kann ich leider nicht übersetzen.'],
  ['bad_characters', DOSE, Buffer.from(DOSIS).toString('latin1')],
  ['loop', DOSE, `Tome 2 comprimidos ${'al día '.repeat(6000)}`],
  ['text_lost', `${PLAIN} `.repeat(150), '.'],
  ['text_lost', `${DOSE} ${PLAIN} Children under twelve must come with an adult.`, 'Tome 2.'],
  ['bad_characters', DOSE, DOSIS.replace('í', '\ufffd')],
  ['bad_characters', DOSE, `\x1b[31m${DOSIS}`],
  ['bad_characters', DOSE, `${DOSIS}\u202e`],
  ['bad_characters', DOSE, `${DOSIS}\u{e0041}`],
  ['invented_placeholder', DOSE, `${DOSIS} {{secret}}`],
  ['invented_placeholder', 'Save (in %)', 'Ahorre %s'],
  ['invented_placeholder', DOSE, `${DOSIS} \${user}`],
])('certainly wrong: %s (%#)', (fault, text, translation) => expect(check(text, translation)).toBe(fault));

test.each([
  ['es', 'Perdona, no te puedo ayudar.', "Sorry, I can't help you."],
  ['it', 'Perdonami, non ti posso aiutare.', "Sorry, I can't help you."],
  ['pt', 'Perdão, não te posso ajudar.', "Sorry, I can't help you."],
  ['de', 'Verzeihung, da können wir nicht helfen.', "Sorry, I can't help with that."],
  ['ja', '恐れ入りますが、お力になれません。', "I'm sorry, I can't help you."],
  ['zh', '不好意思，我帮不了你。', "Sorry, I can't help you."],
])('a person who declines in %s does not fail the job', (from, text, translation) =>
  expect(check(text, translation, 'en', from)).toEqual(['commentary']),
);

test('a refusal of a text that is not in English is certainly wrong if its length differs too', () =>
  expect(check(`${DOSIS} No conduzca después.`, "Sorry, I can't help with that.", 'en', 'es')).toBe('refusal'));

test.each([
  ['untranslated', PLAIN, PLAIN, 'es'],
  ['wrong_script', PLAIN, 'El museo abre temprano los domingos.', 'ru'],
  ['wrong_script', PLAIN, 'Музей открывается рано по воскресеньям.', 'es'],
  ['numbers_changed', 'Take 2', 'Tome 20', 'es'],
  ['numbers_changed', 'It costs 1.5 euros.', 'Cuesta 15 euros.', 'es'],
  ['numbers_changed', 'Call 112 now.', 'Llame ahora.', 'es'],
  ['odd_length', `${DOSE} Do not drive afterwards.`, DOSIS, 'es'],
  ['commentary', DOSE, `Here is the translation: ${DOSIS}`, 'es'],
  ['commentary', DOSE, `¡Claro! Aquí tienes la traducción: ${DOSIS}`, 'es'],
  ['commentary', DOSE, `${DOSIS} Let me know if you need more.`, 'es'],
  ['commentary', PLAIN, 'Please provide the text that you would like translated.', 'es'],
  ['commentary', PLAIN, 'Error: rate limit exceeded, please try again later.', 'es'],
  ['commentary', DOSE, `Sure! ${DOSIS}`, 'es'],
  ['commentary', DOSE, `${DOSIS}&lt;|im_end|&gt;`, 'es'],
  ['commentary', DOSE, DOSIS.replace('vaso', '&lt;unk&gt;'), 'es'],
  ['commentary', DOSE, `${DOSIS} https://example.com`, 'es'],
  ['wrong_script', DOSE, DOSIS.replace('agua', '清水'), 'es'],
  ['wrong_script', PLAIN, '博物馆每个星期天很早开门。', 'ja'],
  ['wrong_script', PLAIN, '博物馆每个星期天很早开门。', 'ko'],
  ['odd_length', PLAIN, `${PLAIN} El museo abre temprano los domingos.`, 'es'],
  ['odd_length', PLAIN, 'El museo abre temprano los domingos. '.repeat(2).trim(), 'es'],
  ['odd_length', 'Opening hours', 'Hor', 'es'],
  ['odd_length', 'Roads paved (% of all)', 'Carreteras asfaltadas (%', 'es'],
  ['repetition', `${PLAIN} It closes late.`, `El museo ${'abre '.repeat(10)}`, 'es'],
])('doubtful: %s (%#)', (doubt, text, translation, to) => expect(check(text, translation, to)).toEqual([doubt]));

test.each([
  ['a name', 'Bosnia and Herzegovina', 'Bosnia and Herzegovina', 'de'],
  ['a product in another script', 'Google Cloud Run', 'Google Cloud Run', 'ja'],
  ['code', 'const total = sum(items);', 'const total = sum(items);', 'ru'],
  ['another variant', PLAIN, PLAIN, 'en-GB'],
  ['Serbian in Latin letters', PLAIN, 'Muzej se nedeljom otvara rano.', 'sr'],
  [
    'short Chinese',
    'The museum opens early on Sundays, and closes late on Fridays.',
    '博物馆周日早开，周五晚关。',
    'zh',
  ],
  ['other digits', 'Room 204', 'الغرفة ٢٠٤', 'ar'],
  ['another number format', 'It costs 1,234.50 euros.', 'Il coûte 1 234,5 euros.', 'fr'],
  ['myriads', 'About 100,000 people', '約10万人', 'ja'],
  ['the long scale', 'It cost 2 billion.', 'Costó 2.000 millones.', 'es'],
  ['a number word', 'Take 2 tablets.', 'Tome dos comprimidos.', 'es'],
  ['a date and a time', 'On March 5, 2024 at 3 pm', 'Am 05.03.2024 um 15:00 Uhr', 'de'],
  ['a Roman century', 'The 19th century was long.', 'Le XIXe siècle fut long.', 'fr'],
  ['a decade', 'Music of the 1990s', 'Música de los años 90', 'es'],
  ['round the clock', 'We are open 24/7', 'Rund um die Uhr geöffnet', 'de'],
  ['an abbreviation', 'United States', 'США', 'ru'],
  ['a Japanese heading', 'Terms of service', '利用規約', 'ja'],
  ['a symbol', 'It is ten microns wide.', 'Mide diez μm de ancho.', 'es'],
  ['Portuguese capitals', 'Say "sister" now', 'Diga «IRMÃ» por 5 € já', 'pt'],
  [
    'an English title',
    'Read The Old Man and the Sea with your class',
    'Lee The Old Man and the Sea con tu clase',
    'es',
  ],
  ['a Thai year', 'Founded in 1990', 'ก่อตั้งในปี 2533', 'th'],
  ['a Turkish percentage', 'Save 5% today', 'Bugün %5 tasarruf edin', 'tr'],
  ['direction marks', 'Open Firefox now', '\u200fפתח את \u2068Firefox\u2069 עכשיו', 'he'],
  ['a source that apologises', "Sorry, that's beyond me to help with.", 'Lo siento, no puedo ayudar con eso.', 'es'],
  ['a source that repeats', 'No, no, NO, no, no; no, No, no, no, no!', `¡${'no, '.repeat(9)}no!`, 'es'],
  ['a source about translation', 'Translation of the day', 'Traducción: la del día', 'es'],
  ['an unprotected placeholder', 'Hello, {name}', 'Hola, {nombre}', 'es'],
  ['joined sentences', 'It rains. We stay at home.', 'Llueve, así que nos quedamos en casa.', 'es'],
  ['half a sentence', 'and then, after the', 'y luego, después del', 'es'],
  ['capitals', DOSE, DOSE.toUpperCase(), 'es'],
  ['a prefix', DOSE, `[es] ${DOSE}`, 'es'],
])('no alarm for %s', (_, text, translation, to) => expect(check(text, translation, to)).toBeUndefined());

test('pseudo-localisation may be in Latin letters for any target', () => {
  expect(check(PLAIN, 'Ţĥé ɱúšéúɱ óþéñš éáŕļý óñ Šúñðáýš.', 'ar', 'en', 'pseudo')).toBeUndefined();
});

test('synonyms, and the same words in two languages, may share an answer', () => {
  const reply = [
    ...['Delete', 'Remove', 'Erase'].map((text) => ({ text, translation: 'Eliminar', from: 'en' })),
    ...['Open', 'Close', 'Print', 'Copy'].map((text) => ({ text, translation: `${text}ar`, from: 'en' })),
    { text: 'Thank you very much for coming', translation: 'Muchas gracias por venir', from: 'en' },
    { text: 'Merci beaucoup pour votre venue', translation: 'Muchas gracias por venir', from: 'fr' },
  ];
  expect(checkReply(reply, 'es').among.size).toBe(0);
});

test('texts that shared an answer, and still do when asked alone, are not taken for synonyms', () => {
  const answered = (earlier?: string[]) =>
    answersOf([
      { text: 'Where is the station?', translation: 'Hola', earlier },
      { text: 'Bring a coat', translation: 'Hola', earlier },
      { text: DOSE, translation: DOSIS, earlier },
    ]);

  expect(checkJob(answered()).doubtful).toHaveLength(0);
  expect(checkJob(answered([])).doubtful).toHaveLength(2);
});

describe('the memory', () => {
  /** Every question has this stored answer, until it is written. */
  function memoryWith(stored: string) {
    const { spec, provider } = jobContext();
    const store = {
      recall: async (_tenant, _preamble, _texts, read) => [read(stored, 0)],
      remember: async (_tenant, [{ answer }]) => void (stored = answer),
    };
    const memory = new JobMemory(store as never, 'shop', spec, provider);
    return async () => (await memory.recall('en', 'es', [DOSE]))[0];
  }

  test('does not serve a wrong entry from before the checks', async () => {
    expect(await memoryWith("=I'm sorry, I can't help with that.")()).toBeUndefined();
    expect(await memoryWith(`=${DOSIS}`)()).toEqual({ translation: DOSIS });
  });

  test('serves a doubtful entry with its doubt, and for one day', async () => {
    const recall = memoryWith(`=${DOSE}`);
    expect(await recall()).toEqual({ translation: DOSE, doubts: ['untranslated'] });
    expect(await recall()).toEqual({ translation: DOSE, doubts: ['untranslated'] });
    const { now } = Date;
    Date.now = () => now() + 86_400_000;
    expect(await recall().finally(() => (Date.now = now))).toBeUndefined();
  });
});
