import type { Format } from '../format.js';

export const html: Format<'html'> = {
  id: 'html',
  name: 'HTML',
  extensions: ['.html', '.htm', '.shtml', '.mjml'],
  templateExtensions: `.hbs .handlebars .mustache .liquid .njk .nunjucks .twig .jinja .jinja2 .j2 .erb .rhtml .ejs .eta
    .php .phtml .gohtml .tmpl .cshtml .jsp .asp .aspx`.split(/\s+/),
  mediaTypes: ['text/html'],
  options: [
    'skipElements',
    'translateAttributes',
    'keepTerms',
    'protectPlaceholders',
    'splitLines',
    'translateMetaDescription',
    'updateLang',
    'repairHtml',
    'fields',
    'skipFields',
  ],
  preview: 'page',
  decoding: 'html',
  load: async (sources) => (await import('./reader.js')).load(sources),
};
