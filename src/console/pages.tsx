import type { VNode } from 'preact';
import { CatalogPage } from './catalog/catalog-page.js';
import { CatalogsPage } from './catalog/catalogs-page.js';
import { GlossariesPage } from './glossaries/glossaries-page.js';
import { GlossaryPage } from './glossaries/glossary-page.js';
import { CorrectionsPage } from './corrections/corrections-page.js';
import { JobPage } from './job/job-page.js';
import { JobsPage } from './job/jobs-page.js';
import type { Section } from './navigation.js';
import { UsagePage } from './usage/usage-page.js';

interface Page {
  title: string;
  /** `id` is what follows the page's name in the address, as in `#jobs=ID`. */
  show: (id: string | undefined) => VNode | null;
}

export const PAGES: Record<Section, Page> = {
  // The app keeps this page hidden behind the others, so that its draft and results last.
  translate: { title: 'Translate', show: (): null => null },
  jobs: { title: 'Jobs', show: (id): VNode => (id ? <JobPage id={id} /> : <JobsPage />) },
  corrections: { title: 'Corrections', show: (): VNode => <CorrectionsPage /> },
  glossaries: {
    title: 'Glossaries',
    show: (name): VNode => (name ? <GlossaryPage name={name} /> : <GlossariesPage />),
  },
  catalogs: { title: 'Catalogs', show: (name): VNode => (name ? <CatalogPage name={name} /> : <CatalogsPage />) },
  usage: { title: 'Usage', show: (): VNode => <UsagePage /> },
};
