import { availableParallelism } from 'node:os';
import { escapeText, hasLetters, proseOf, unescapeText } from '../src/core/marks.js';
import { strictSettings } from '../src/core/settings.js';
import { bindWords, unbindWords } from './apertium-bound-words.js';
import { LONG_RUN, partWords, rejoinWords } from './apertium-long-runs.js';
import { Pipelines } from './apertium-pipeline.js';
import { documentOf, INSTALL_APERTIUM, installedModes, runApertium, type Mode } from './apertium-program.js';
import { addFences, removeFences } from './apertium-separators.js';
import { hideCharacters, showCharacters } from './character-tags.js';
import { matchPair } from './match-pair.js';
import { defineLimits, ProviderError, type Languages, type ProviderType, type TranslationRequest } from './provider.js';

/** A part is large, to keep the pipeline's programs busy, but a book should still reach every core. */
const PART_BYTES = 48_000;

/** Splits a text so that its paragraphs are at the even places. A long run of data stays between them. */
const BETWEEN_PARAGRAPHS = new RegExp(String.raw`((?:</?p>|\n)(?:\s|</?p>)*|${LONG_RUN.source})`);

/** Characters that end Apertium's output or vanish in it, and a writer's own extra spaces. They travel as tags. */
const FRAGILE = /[\p{Cc}\ufeff\ufffe\uffff]|(?<= ) /gu;

export const apertium: ProviderType = {
  settings: strictSettings({}),
  create() {
    const pipelines = new Pipelines();
    const modes = (): Mode[] => installedModes(process.env);
    return {
      limits: defineLimits('bytes', { maxItemLength: PART_BYTES, maxTotalLength: PART_BYTES }),
      markup: true,
      // Release 0.1.0 remembered answers whose words had crossed a separator.
      memoryEdition: ({ text, markup = true }) => (addFences(text) === text ? markup : `${markup} fenced`),
      detects: false,
      options: [],
      concurrency: Math.min(availableParallelism(), 8),
      shareRequests: true,
      timeoutSeconds: 120,
      requestBody: (request) => documentOf(paragraphsOf(request)),
      languages: () => Promise.resolve(languagesOf(modes())),
      warmUp(from, to) {
        const mode = findMode(modes(), from, to);
        if (mode) pipelines.open(mode.name);
      },
      async translate(request, signal) {
        const mode = chooseMode(modes(), request);
        const answers = await keepingTagsOnWords(paragraphsOf(request), (paragraphs) =>
          runApertium(pipelines, mode.name, paragraphs, signal),
        );
        let next = 0;
        const texts = mapParagraphs(request, (paragraph) => {
          const answer = readAnswer(answers[next++]!, paragraph);
          // It drops words that the target has no use for, such as "will", even when they stand alone.
          return hasLetters(proseOf(answer)) ? answer : paragraph;
        });
        return texts.map(rejoinWords).map((text) => ({ text: request.markup ? text : unescapeText(text) }));
      },
    };
  },
};

function languagesOf(modes: Mode[]): Languages {
  return {
    sources: [...new Set(modes.map(({ from }) => from))],
    targets: [...new Set(modes.map(({ to }) => to))],
    pairs: modes.map(({ from, to }) => ({ from, to })),
  };
}

function findMode(modes: Mode[], from: string, to: string): Mode | undefined {
  const pair = matchPair(languagesOf(modes), from, to);
  return modes.find((mode) => mode.from === pair?.from && mode.to === pair.to);
}

function chooseMode(modes: Mode[], { from, to }: TranslationRequest): Mode {
  if (modes.length === 0) throw new ProviderError('provider_rejected', `${INSTALL_APERTIUM}.`);
  if (!from) throw new ProviderError('source_language_required', 'Apertium cannot detect a language. Give "from".');
  const mode = findMode(modes, from, to);
  if (mode) return mode;
  throw new ProviderError('unsupported_language_pair', `No Apertium pair from ${from} to ${to} is installed.`);
}

/** A paragraph whose tags cannot follow its words is translated again, with the tags left where they stand. */
async function keepingTagsOnWords(
  paragraphs: string[],
  translate: (paragraphs: string[]) => Promise<string[]>,
): Promise<string[]> {
  const bound = paragraphs.map(bindWords);
  const answers = (await translate(bound)).map((answer, index) => unbindWords(answer, bound[index]!));
  const failed = paragraphs.filter((_, index) => answers[index] === undefined);
  const second = failed.length > 0 ? await translate(failed) : [];
  return answers.map((answer) => answer ?? second.shift()!);
}

function paragraphsOf(request: TranslationRequest): string[] {
  const paragraphs: string[] = [];
  mapParagraphs(request, (paragraph) => {
    // A soft hyphen belongs to the source word's spelling, and would hide the word from the dictionary.
    paragraphs.push(hideCharacters(addFences(paragraph.replaceAll('\u00ad', '').normalize()), FRAGILE));
    return '';
  });
  return paragraphs;
}

/** The texts as markup, with each paragraph replaced. `replace` is given it trimmed. */
function mapParagraphs({ texts, markup }: TranslationRequest, replace: (paragraph: string) => string): string[] {
  return texts.map((text) =>
    partWords(markup ? text : escapeText(text))
      .split(BETWEEN_PARAGRAPHS)
      .map((slice, index) => {
        const paragraph = slice.trim();
        return index % 2 === 0 && paragraph ? slice.replace(paragraph, () => replace(paragraph)) : slice;
      })
      .join(''),
  );
}

/** Apertium leaves a space after each sentence and for each word that it drops. */
function readAnswer(answer: string, source: string): string {
  const spaced = removeFences(answer, source)
    .replace(/ +/g, ' ')
    .replace(/(?<=(?:^| )(?:<\/?[gc]\d+>)+) /g, '')
    .replace(/^ | $|(?<=<u32\/>) /g, '');
  return showCharacters(/ [.,]/.test(source) ? spaced : spaced.replace(/ (?=[.,](?: |$))/g, ''));
}
