import { escapeUTF8 as escape } from 'entities';
import type { ApiDocument, Content, Operation } from './document.js';
import { fieldsHtml, prose, rowsHtml, typeHtml } from './schema-html.js';

const STYLE = `
:root { color-scheme: light dark; --line: #8884; --accent: light-dark(#0b5cad, #7ab8ff); }
body { margin: 0; font: 15px/1.5 system-ui, sans-serif; display: grid; grid-template-columns: 22rem minmax(0, 58rem); }
nav { position: sticky; top: 0; height: 100vh; box-sizing: border-box; overflow: auto; padding: 1rem; border-right: 1px solid var(--line); font-size: 13px; }
nav a { display: block; padding: 2px 0; text-decoration: none; overflow-wrap: anywhere; }
nav > a { margin-top: 0.8rem; font-weight: 700; color: inherit; }
main { padding: 1rem 2rem; overflow-wrap: anywhere; }
a, .method { color: var(--accent); }
.method { display: inline-block; min-width: 3.6em; font: 700 0.85em ui-monospace, monospace; text-transform: uppercase; }
h2 { margin-top: 3rem; }
h3 { margin: 0; font-family: ui-monospace, monospace; font-size: 1rem; }
h4 { margin: 1rem 0 0.3rem; }
p { margin: 0.4rem 0; }
article { margin: 1rem 0; padding: 1rem; border: 1px solid var(--line); border-radius: 6px; }
article:target { border-color: var(--accent); }
dl { display: grid; grid-template-columns: 14rem minmax(0, 1fr); margin: 0.3rem 0; }
dt, dd { margin: 0; padding: 0.3rem 0.5rem 0.3rem 0; border-top: 1px solid var(--line); }
dd dl { display: block; padding-left: 1rem; }
dd dd { border: 0; padding-top: 0; }
small { opacity: 0.75; }
@media (max-width: 60rem) {
  body, dl { display: block; }
  nav { position: static; height: auto; max-height: 40vh; border: 0; border-bottom: 1px solid var(--line); }
  main { padding: 1rem; }
  dd { border: 0; padding-top: 0; }
}`;

interface Entry extends Operation {
  method: string;
  path: string;
}

/** The document as one page, which needs no script and no other file. */
export function renderPage({ info, tags, paths, webhooks, components }: ApiDocument): string {
  const entries = Object.entries({ ...paths, ...webhooks }).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]): Entry => ({ ...operation, method, path })),
  );
  const groups = tags.map(({ name }) => ({
    heading: escape(name),
    id: `tag-${escape(name).replaceAll(' ', '-')}`,
    members: entries.filter((entry) => entry.tags.includes(name)),
  }));
  const links = groups.map(({ heading, id, members }) => {
    const list = members.map((entry) => `<a href="#${escape(entry.operationId)}">${callHtml(entry)}</a>`);
    return `<a href="#${id}">${heading}</a><div>${list.join('')}</div>`;
  });
  const sections = groups.map(
    ({ heading, id, members }) => `<h2 id="${id}">${heading}</h2>${members.map(operationHtml).join('')}`,
  );
  const keys = Object.entries(components.securitySchemes).map(
    ([name, { name: header = 'Authorization: Bearer', description }]) =>
      `<dt id="key-${escape(name)}">${escape(name)}</dt><dd><code>${escape(header)}</code><div>${prose(description)}</div></dd>`,
  );
  const schemas = Object.entries(components.schemas).map(
    ([name, schema]) =>
      `<article id="schema-${escape(name)}"><h3>${escape(name)}</h3><p>${typeHtml(schema)}</p><p>${prose(schema.description)}</p>${fieldsHtml(schema)}</article>`,
  );
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escape(info.title)} API</title>
<link rel="icon" href="data:,">
<style>${STYLE}</style>
<nav aria-label="Operations">${links.join('')}<a href="#schemas">Schemas</a></nav>
<main>
<h1>${escape(info.title)} API <small>${escape(info.version)}</small></h1>
<p>${prose(info.description)} This page is made from <a href="openapi.json">openapi.json</a>.</p>
<h2>Keys</h2><dl>${keys.join('')}</dl>
${sections.join('\n')}
<h2 id="schemas">Schemas</h2>${schemas.join('\n')}
</main>
</html>`;
}

function callHtml({ method, path }: Entry): string {
  return `<span class="method">${method}</span> ${escape(path)}`;
}

function operationHtml(entry: Entry): string {
  const { operationId, summary, security, parameters, requestBody, responses } = entry;
  const keys = security.flatMap((schemes) => Object.keys(schemes).map(escape));
  const rows = parameters.map(({ name, in: place, required, description, schema, content }) => ({
    name,
    note: `in ${place}${content ? ' as JSON' : ''}${required ? ', required' : ''}`,
    schema: { ...(schema ?? content?.['application/json']?.schema), description },
  }));
  const answers = Object.entries(responses).map(
    ([status, { description, content }]) => `<dt>${status}</dt><dd>${prose(description)}${contentHtml(content)}</dd>`,
  );
  return `<article id="${escape(operationId)}"><h3>${callHtml(entry)}</h3>
<p>${prose(summary)}. <small>${keys.map((key) => `<a href="#key-${key}">${key}</a>`).join(' or ') || 'No key'}</small></p>
${requestBody ? `<h4>Body</h4>${contentHtml(requestBody.content)}` : ''}
${rows.length > 0 ? `<h4>Parameters</h4>${rowsHtml(rows)}` : ''}
<h4>Answers</h4><dl>${answers.join('')}</dl></article>`;
}

function contentHtml(content: Content = {}): string {
  return Object.entries(content)
    .map(
      ([type, { schema }]) =>
        `<div><code>${escape(type)}</code> ${schema ? `${typeHtml(schema)} <small>${prose(schema.description)}</small>` : ''}</div>`,
    )
    .join('');
}
