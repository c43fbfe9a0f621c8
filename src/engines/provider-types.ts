import { amazon } from '../../providers/amazon.js';
import { apertium } from '../../providers/apertium.js';
import { azure } from '../../providers/azure.js';
import { deepl } from '../../providers/deepl.js';
import { google } from '../../providers/google.js';
import { libretranslate } from '../../providers/libretranslate.js';
import { openai } from '../../providers/openai.js';
import type { ProviderType } from '../../providers/provider.js';
import { pseudo } from '../../providers/pseudo.js';
import { ownModule } from './module.js';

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
