import { checkDocument } from '../document-check.js';
import type { Target } from '../target.js';

export default {
  fragments:
    String.raw`{{ }} {{#if·a}} {{else}} {{/if}} {{!-- --}} {% %} {%·if·a·%} {%·style·%} {%·endstyle·%} {# #} { }
    <% %> <%= <?php· ?> @if·( ( ) )·{ }·else·{ @else @php· @endphp @Model.A @{ @*· *@ @ {#each· {if·$a} {/if} {$a {*·
    <#if· </#if> <#-- #if( #end *|IF: |* %%[ ]%% [%· %] {a.map(b·=>· && case·1: a·=·1; ; {n,·plural,·one·{ }·other·{
    {g,select,a{ {0,choice,0# |1# # ' '' [b] [/b] [a·b=" [code] [/code] [ ] <b> </b> <p> </p> <a·title=" "> " < > <!-- -->
    <mj-style> </mj-style> <code> <![CDATA[ ]]> <template·v-if> &amp; &lt; tea Tea · · ¶ ¶¶ https://a.example/`
      .split(/\s+/)
      .map((fragment) => fragment.replaceAll('·', ' ').replaceAll('¶', '\n')),
  check: checkDocument,
} satisfies Target;
