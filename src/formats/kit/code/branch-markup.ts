import { firstMatch } from '../syntax.js';
import { anyOf, SIGN_OF_TEMPLATE, standingOfTag, TEMPLATE_TAG } from '../templates.js';

// Comments and elements that act as a template's branches.

const TAGS = new RegExp(TEMPLATE_TAG, 'g');
/** How a comment starts with which server-side includes, phpBB and their kin steer. */
export const STEERING_COMMENT = String.raw`\s{0,9}(?:#(?:if|elif|else|endif)\b|(?:IF|ELSE|ELSEIF|ENDIF|BEGIN|BEGINELSE|END) )`;
/** Those, and the conditions that Outlook and Knockout settle only once the page is shown. */
const BRANCH_COMMENT = new RegExp(String.raw`^<!(?:--)?(?:\[if |(?:<!)?\[endif|\s{0,9}/?ko\b|${STEERING_COMMENT})`);

const WRAPPER = /<[!?]|<span\b[^<>]{0,200}>(?=[{<*#@%[])/y;
const LONGEST_WRAPPER = 2000;

/** Whether markup holds a control tag. People hide such tags from editors and engines in comments and untranslated spans. */
export function holdsBranch(source: string, start: number, end: number): boolean {
  const opening = firstMatch(WRAPPER, source, start)?.[0];
  if (!opening) return false;
  const content = source.slice(
    opening.endsWith('>') ? start + opening.length : start,
    Math.min(end, start + LONGEST_WRAPPER),
  );
  if (BRANCH_COMMENT.test(content)) return true;
  return SIGN_OF_TEMPLATE.test(content) && (content.match(TAGS) ?? []).some((tag) => standingOfTag(tag).divides);
}

const BRANCH_NAMES = anyOf('case choose else elseif for for-?each if loop otherwise switch then unless when');
/** The name of an element with which JSP, XSLT, ColdFusion, HTML::Template and their kin steer. */
export const STEERING_ELEMENT = String.raw`(?:\w{1,20}:|cf|tmpl_)${BRANCH_NAMES}`;
const BRANCH_ATTRIBUTES = anyOf(String.raw`[vx]-(?:if|else|else-if|for|show) \*ng\w{2,20}
  (?:data-)?ng-(?:if|repeat|show|hide|switch-\w{1,9}) (?:th|tal|py|n):(?:if|unless|each|for|foreach|case|condition|repeat)
  t-(?:if|elif|else|foreach) data-sly-(?:test|list|repeat)`);
const BRANCH_ELEMENT = new RegExp(String.raw`^<${STEERING_ELEMENT}[\s=/>]`, 'i');
const BRANCH_ATTRIBUTE = new RegExp(String.raw`[\0- ]${BRANCH_ATTRIBUTES}[\s=/>]`, 'i');

/** Whether a start tag makes its element a branch or a loop: `<c:if>`, `<xsl:when>`, `<span v-else>`. */
export function opensBranch(startTag: string): boolean {
  return BRANCH_ELEMENT.test(startTag) || BRANCH_ATTRIBUTE.test(startTag);
}
