import { withTranslatedExtension } from '../../core/translated-name.js';
import type { Format } from '../format.js';
import { formatByExtension } from '../registry.js';

const FOR_MACHINES = new RegExp(
  `^(?:${[
    String.raw`(?:robots|(?:app-)?ads|security|llms(?:-full)?|cmakelists|cmakecache|conanfile|runtime|constraints|sitemap)\.txt`,
    String.raw`(?:(?:dev|test|docs?)[-_])?requirements(?:[-_.](?:dev|tests?|docs?|prod|base|lock|ci))?\.txt`,
    String.raw`(?:.*[-_.])?sitemap.*\.xml`,
    String.raw`(?:browserconfig|crossdomain|clientaccesspolicy|bingsiteauth|opensearch|pom|build|ivy|web|androidmanifest|phpunit|phpcs|logback|log4j2?|checkstyle|persistence)\.xml`,
    String.raw`(?:package|composer|bower|deno|jsr|lerna|nx|turbo|angular|nest-cli|biome|renovate|vercel|netlify|firebase|devcontainer|jsconfig|typedoc|npm-shrinkwrap|manifest|asset-manifest|launchsettings|cspell|crowdin|transplice)\.(?:jsonc?|ya?ml)`,
    String.raw`(?:(?:.*[-.])?(?:lock|config|schema|openapi|swagger)|(?:tsconfig|appsettings|openapi|swagger|(?:docker-)?compose)(?:[-.].*)?|\..*)\.(?:jsonc?|ya?ml)`,
    String.raw`(?:_config|mkdocs|hugo|action|dependabot|codecov|pnpm-workspace|pubspec|analysis_options|l10n|chart|kustomization|serverless|appveyor|cloudbuild|buildspec|(?:azure|bitbucket)-pipelines|database|secrets|credentials)\.ya?ml`,
    // Bundlers collect the licence comments of a script in these.
    String.raw`.*\.(?:js|css)\.(?:license|legal)\.txt`,
    // These prove to a search engine who owns a site.
    String.raw`(?:google|yandex_)[\da-f]{16}\.html`,
    String.raw`(?:gnu)?makefile|(?:docker|container|jenkins|vagrant|proc|gem|rake|pod|brew|caddy|just|pip|fast)file`,
    String.raw`cname|codeowners|version|configure|gradlew|mvnw|_redirects|_headers|apple-app-site-association`,
    String.raw`\.[^.]+`,
  ].join('|')})$`,
  'is',
);
const PROSE = /^(?:readme|licen[cs]e|copying|notice|changelog|changes|news|history|contributing|faq|thanks)$/i;
/** It has a letter, so `LICENSE-2.0` has none. */
const EXTENSION = /(?<=.)\.\d?[a-z][a-z\d_+~-]{0,19}$/is;

/** Some browsers and programs send the whole path. */
export function baseNameOf(path: string): string {
  return path.split(/[/\\]/).at(-1)!.trim();
}

/** In lower case with its dot, or empty. */
export function extensionOf(name: string): string {
  return EXTENSION.exec(name)?.[0].toLowerCase() ?? '';
}

/** `notes.txt` for `notes.txt.erb`. Undefined if the name is not a template's. */
export function withoutTemplateExtension(name: string): string | undefined {
  const extension = extensionOf(name);
  const isTemplate = formatByExtension(extension)?.templateExtensions?.includes(extension);
  return isTemplate ? name.slice(0, -extension.length) : undefined;
}

export function isForMachines(name: string): boolean {
  const inner = withoutTemplateExtension(name);
  // `version.php` and `configure.hbs` are pages like any other.
  return FOR_MACHINES.test(name) || (inner !== undefined && /\.|file$/i.test(inner) && FOR_MACHINES.test(inner));
}

/** Whether a name without an extension is one that, by custom, holds prose. */
export function isProseName(name: string): boolean {
  return PROSE.test(name);
}

/** `page.es.html` for `page.html`, and `page.es.html.erb` for `page.html.erb`. */
export function translatedName(name: string, language: string, format: Format): string {
  const stem = (withoutTemplateExtension(name) ?? name).replace(EXTENSION, '');
  const ending = withTranslatedExtension(name.slice(stem.length));
  return `${stem}.${language}${ending || format.extensions[0]}`;
}

/** The media type of the translation of a file with this name. */
export function resultTypeOf(name: string, format: Format): string {
  return format.variantTypes?.[extensionOf(name)] ?? format.mediaTypes[0];
}

/** The extension that a media type stands for, if it is that of a template or a file with macros. */
export function variantOf(mediaType: string | undefined, { variantTypes = {} }: Format): string | undefined {
  return Object.keys(variantTypes).find((extension) => variantTypes[extension] === mediaType);
}
