import type { VNode } from 'preact';
import { linkTo } from '../navigation.js';
import { JobView } from './job-view.js';

export function JobPage({ id }: { id: string }): VNode {
  return (
    <div class="stack">
      <h1>
        <a href={linkTo('jobs')}>Jobs</a> / <code>{id}</code>
      </h1>
      <JobView id={id} />
    </div>
  );
}
