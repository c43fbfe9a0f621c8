import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { inPages } from '../../src/core/pages.js';
import { proseOf } from '../../src/core/marks.js';
import { checkJob } from '../../src/pipeline/checks/check-job.js';
import { checkReply } from '../../src/pipeline/checks/check-reply.js';
import { isFault, type Finding } from '../../src/pipeline/checks/findings.js';
import { answersOf } from '../../test/support/answer-list.js';
import { randomStream } from '../../test/chaos/random.js';
import { FAULTS } from './faults.js';
import { readTranslations, type Translated, type TranslatedFile } from './translations.js';

const TEXTS_PER_REPLY = 25;
/** A source of fewer words is a label. */
const SENTENCE_WORDS = 6;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string' },
    except: { type: 'string' },
    list: { type: 'boolean' },
    trials: { type: 'string', default: '1000' },
  },
});
const TRIALS = Number(values.trials);
if (positionals.length === 0) {
  console.error('Usage: npm run check-rates -- FOLDER... [--only PATTERN] [--except PATTERN] [--trials N] [--list]');
  process.exit(2);
}

/** What the checks say of each answer. A suspicion that comes from the others only has the text asked again. */
function check(reply: Translated[], to: string): (Finding | 'askedAgain')[][] {
  const { own, among } = checkReply(
    reply.map((pair) => ({ ...pair, from: 'en' })),
    to,
  );
  return reply.map((_pair, at) => [...[own.get(at) ?? []].flat(), ...(among.has(at) ? ['askedAgain' as const] : [])]);
}

interface Place {
  reply: Translated[];
  to: string;
  at: number;
}

type Alarm = 'wrong' | 'doubtful' | 'askedAgain';

/** What a job of the whole file would come to, if the provider gave the same answers when it was asked again. */
function checkFile({ pairs, to }: TranslatedFile): (Finding | 'askedAgain')[][] {
  const found = [...inPages(pairs, TEXTS_PER_REPLY)].flatMap((reply) => check(reply, to));
  const { wrong, doubtful } = checkJob(answersOf(pairs));
  for (const { piece } of wrong) found[piece.item].push('same_answer');
  for (const { piece } of doubtful) found[piece.item].push('misplaced');
  return found;
}

function alarmOf(findings: (Finding | 'askedAgain')[]): Alarm {
  const lasting = findings.filter((finding) => finding !== 'askedAgain');
  return lasting.some(isFault) ? 'wrong' : lasting.length > 0 ? 'doubtful' : 'askedAgain';
}

const nameOf = (to: string, { text, translation }: Translated) =>
  `${to} ${hash('sha256', `${text}\n${translation}`).slice(0, 8)}`;
const TRULY_WRONG = new Set(
  Object.values<string[]>(JSON.parse(readFileSync(new URL('./truly-wrong.json', import.meta.url), 'utf8'))).flat(),
);

const percent = (count: number, total: number, digits = 1) => `${((100 * count) / total).toFixed(digits)}%`;

/** Prints the false alarms, and gives the replies that the files make without them. */
function measureAlarms(files: TranslatedFile[]) {
  const byLanguage = new Map<string, Record<Alarm | 'texts' | 'setAside', number>>();
  const replies = files.flatMap((file) => {
    const found = checkFile(file);
    for (const [at, findings] of found.entries()) {
      const pair = file.pairs[at];
      const isSetAside = findings.length > 0 && TRULY_WRONG.has(nameOf(file.to, pair));
      if (values.list && findings.length > 0)
        console.log(
          [isSetAside ? 'set aside' : findings.join(), nameOf(file.to, pair), pair.text, pair.translation].join('\t'),
        );
      for (const name of [file.to.split('-')[0], 'All']) {
        const counts = byLanguage.get(name) ?? { texts: 0, setAside: 0, wrong: 0, doubtful: 0, askedAgain: 0 };
        byLanguage.set(name, counts);
        counts.texts++;
        if (findings.length > 0) counts[isSetAside ? 'setAside' : alarmOf(findings)]++;
      }
    }
    const clean = file.pairs.filter((_pair, at) => found[at].length === 0);
    return [...inPages(clean, TEXTS_PER_REPLY)].map((reply) => ({ reply, to: file.to }));
  });
  console.log('\n| Language | Translations | Set aside | Certainly wrong | Doubtful | Only asked again |');
  console.log('|---|--:|--:|--:|--:|--:|');
  for (const [name, { texts, setAside, wrong, doubtful, askedAgain }] of [...byLanguage].sort()) {
    const shares = [doubtful, askedAgain].map((count) => `${count} (${percent(count, texts - setAside, 2)})`);
    console.log(`| ${name} | ${texts} | ${setAside} | ${wrong} | ${shares.join(' | ')} |`);
  }
  return replies;
}

const countMarks = (text: string) => text.match(/<x\d+\/>/g)?.length ?? 0;

/** Puts one fault at a time into a clean reply. It is caught if every answer that it made wrong has a finding. */
function tryFault(name: string, places: Place[]): { caught: number; tried: number } {
  const random = randomStream(1, name);
  let [caught, tried] = [0, 0];
  for (let draw = 0; places.length > 0 && tried < TRIALS && draw < 100 * TRIALS; draw++) {
    const { reply, to, at } = random.pick(places);
    const wrong = FAULTS[name](reply, at, random, to);
    if (!wrong) continue;
    const found = check(
      reply.map((pair, place) => ({ ...pair, translation: wrong.get(place) ?? pair.translation })),
      to,
    );
    // The gateway never uses an answer that lacks a mark, and sees that before these checks run.
    const isCaught = ([place, answer]: [number, string]) =>
      found[place].length > 0 ||
      countMarks(answer) < Math.min(...[reply[place].text, reply[place].translation].map(countMarks));
    tried++;
    if ([...wrong].every(isCaught)) caught++;
    else if (values.list) console.log([`missed: ${name}`, to, reply[at].text, wrong.get(at)].join('\t'));
  }
  return { caught, tried };
}

function measureCatches(replies: ReturnType<typeof measureAlarms>): void {
  const places = replies.flatMap(({ reply, to }) => reply.map((_pair, at) => ({ reply, to, at })));
  const isSentence = ({ reply, at }: Place) => proseOf(reply[at].text).split(' ').length >= SENTENCE_WORDS;
  const groups = [places, places.filter(isSentence), places.filter((place) => !isSentence(place))];
  const totals = groups.map(() => ({ caught: 0, tried: 0 }));
  console.log('\n| Fault | Caught in all texts | In sentences | In labels |\n|---|--:|--:|--:|');
  for (const name of Object.keys(FAULTS)) {
    const cells = groups.map((group, column) => {
      const { caught, tried } = tryFault(name, group);
      totals[column].caught += caught;
      totals[column].tried += tried;
      return tried > 0 ? percent(caught, tried) : '';
    });
    console.log(`| ${name} | ${cells.join(' | ')} |`);
  }
  console.log(`| All | ${totals.map(({ caught, tried }) => percent(caught, tried)).join(' | ')} |`);
}

const files = positionals
  .flatMap(readTranslations)
  .filter(
    ({ path }) => new RegExp(values.only ?? '').test(path) && !(values.except && new RegExp(values.except).test(path)),
  );
measureCatches(measureAlarms(files));
