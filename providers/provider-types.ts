import { apertium } from './apertium.js';
import { azure } from './azure.js';
import { deepl } from './deepl.js';
import { ownModule } from './module.js';
import type { ProviderType } from './provider.js';
import { pseudo } from './pseudo.js';

/** Every value of `type`. A new provider is one file and one line here. */
export const PROVIDER_TYPES: ReadonlyMap<string, ProviderType> = new Map(
  Object.entries({
    apertium,
    azure,
    deepl,
    module: ownModule,
    pseudo,
  }),
);
