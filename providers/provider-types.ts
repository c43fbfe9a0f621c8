import { amazon } from './amazon.js';
import { apertium } from './apertium.js';
import { azure } from './azure.js';
import { deepl } from './deepl.js';
import { google } from './google.js';
import { libretranslate } from './libretranslate.js';
import { ownModule } from './module.js';
import { openai } from './openai.js';
import type { ProviderType } from './provider.js';
import { pseudo } from './pseudo.js';

/** Every value of `type`. A new provider is one file and one line here. */
export const PROVIDER_TYPES: ReadonlyMap<string, ProviderType> = new Map(
  Object.entries({
    amazon,
    apertium,
    azure,
    deepl,
    google,
    libretranslate,
    module: ownModule,
    openai,
    pseudo,
  }),
);
