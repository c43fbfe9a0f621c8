import * as z from 'zod';
import type { CollectionRef } from '../../collections/cell.js';
import * as api from '../../datasets/dataset.js';
import { datasetRef, type Datasets } from '../../datasets/datasets.js';
import { describeDataset, readCells, readCursor, readRows, type PageRequest } from '../../datasets/read-dataset.js';
import type { DatasetSnapshot } from '../../datasets/units.js';
import type { Bodies } from '../bodies.js';
import { route, type Call, type Route } from '../route.js';
import { FOLDER_UPLOADS, withUpload } from './dataset-upload.js';

const DATASET = '/v1/datasets/:name';

const versionQuery = z.strictObject({ version: z.int().min(1).optional().describe('Default: the newest.') });
const pageQuery = versionQuery.extend({
  limit: z.int().min(1).max(10_000).default(1000),
  cursor: z.string().optional().describe('The `nextCursor` of the page before, which also fixes the version.'),
});
const language = z.string().min(1).max(64).describe('An id, spelt as in the package.');
const targetQuery = z.strictObject({ to: api.translateRequestSchema.shape.to });

function refOf({ tenant, params }: Call<unknown, unknown>): CollectionRef {
  return datasetRef(tenant, params.name!);
}

export function datasetRoutes(datasets: Datasets, bodies: Bodies): Route[] {
  async function openPage(call: Call<z.infer<typeof pageQuery>, unknown>): Promise<[DatasetSnapshot, PageRequest]> {
    const { limit, cursor } = call.query;
    const { version, after } = cursor === undefined ? { ...call.query, after: undefined } : readCursor(cursor);
    return [await datasets.open(refOf(call), version), { limit, after }];
  }

  return [
    route({
      method: 'get',
      path: '/v1/datasets',
      operationId: 'listDatasets',
      summary: 'List datasets',
      answers: { 200: { description: 'The datasets.', schema: api.datasetListSchema } },
      handle: ({ tenant }) => datasets.list(tenant),
    }),
    route({
      method: 'get',
      path: DATASET,
      operationId: 'getDataset',
      summary: "Show a dataset's resources, and its coverage in each language",
      query: versionQuery,
      answers: { 200: { description: 'The dataset.', schema: api.datasetSchema } },
      handle: async (call) => describeDataset(await datasets.open(refOf(call), call.query.version)),
    }),
    route({
      method: 'delete',
      path: DATASET,
      operationId: 'deleteDataset',
      summary: 'Erase a dataset with all its versions',
      answers: { 204: { description: 'It is gone.' } },
      handle: (call) => datasets.delete(refOf(call)),
    }),
    route({
      method: 'post',
      path: `${DATASET}/import`,
      operationId: 'importDataset',
      summary: 'Import a DDF data package as one new version',
      uploads: FOLDER_UPLOADS,
      answers: { 200: { description: 'What changed.', schema: api.importReportSchema } },
      handle: (call) => withUpload(bodies, call, (upload) => datasets.import(refOf(call), upload)),
    }),
    route({
      method: 'post',
      path: `${DATASET}/needed-files`,
      scope: 'submit',
      operationId: 'listNeededFiles',
      summary:
        'Learn which base files an import needs, from the package, its concepts and the names of its translations',
      uploads: FOLDER_UPLOADS,
      answers: { 200: { description: 'Their paths.', schema: api.neededFilesSchema } },
      handle: async (call) => ({
        files: await withUpload(bodies, call, (upload) => datasets.neededFiles(refOf(call), upload)),
      }),
    }),
    route({
      method: 'post',
      path: `${DATASET}/export`,
      scope: 'submit',
      operationId: 'exportDataset',
      summary: "Merge a version's translations into a folder's datapackage.json and lang/ files",
      query: versionQuery,
      uploads: FOLDER_UPLOADS,
      answers: { 200: { description: 'The files to write.', schema: api.exportSchema } },
      handle: (call) =>
        withUpload(bodies, call, ({ folder }) => datasets.export(refOf(call), folder, call.query.version)),
    }),
    route({
      method: 'get',
      path: `${DATASET}/rows`,
      operationId: 'listDatasetRows',
      summary: "Read a resource's rows in a language, with base text where there is no translation",
      query: pageQuery.extend({ resource: z.string().describe('Its path or name.'), language: language.optional() }),
      answers: { 200: { description: 'A page of rows, in order of their keys.', schema: api.rowPageSchema } },
      async handle(call) {
        const [snapshot, page] = await openPage(call);
        return readRows(snapshot, call.query.resource, call.query.language, page);
      },
    }),
    route({
      method: 'get',
      path: `${DATASET}/cells`,
      operationId: 'listDatasetCells',
      summary: "List a language's translated cells, with who wrote each and whether it is stale",
      query: pageQuery.extend({ language, stale: z.boolean().optional(), doubtful: z.boolean().optional() }),
      answers: { 200: { description: 'A page of cells.', schema: api.cellPageSchema } },
      async handle(call) {
        const [snapshot, page] = await openPage(call);
        return readCells(snapshot, call.query, page);
      },
    }),
    route({
      method: 'get',
      path: `${DATASET}/versions`,
      operationId: 'listDatasetVersions',
      summary: "List a dataset's versions, newest first",
      query: z.strictObject({ limit: z.int().min(1).max(500).default(100), cursor: z.int().min(1).optional() }),
      answers: { 200: { description: 'A page of versions.', schema: api.versionListSchema } },
      handle: (call) => datasets.versions(refOf(call), call.query.limit, call.query.cursor),
    }),
    route({
      method: 'post',
      path: `${DATASET}/translate`,
      operationId: 'translateDataset',
      summary: "Machine-translate a language's missing and stale cells",
      body: api.translateRequestSchema,
      answers: {
        202: { description: 'The cells will be translated.', schema: api.translateAnswerSchema },
        200: { description: 'The cost, for `dryRun`.', schema: api.translateAnswerSchema },
      },
      async handle(call) {
        const answer = await datasets.translate(refOf(call), call.body);
        call.response.status(call.body.dryRun ? 200 : 202).json(answer);
      },
    }),
    route({
      method: 'get',
      path: `${DATASET}/translate`,
      operationId: 'getDatasetProgress',
      summary: 'Show how much of a translation is left, and what has failed',
      query: targetQuery,
      answers: { 200: { description: 'Its progress.', schema: api.progressSchema } },
      handle: (call) => datasets.progress(refOf(call), call.query.to),
    }),
    route({
      method: 'delete',
      path: `${DATASET}/translate`,
      operationId: 'stopDatasetTranslation',
      summary: 'Stop a translation, keeping the cells that are done',
      query: targetQuery,
      answers: { 204: { description: 'Nothing more will be sent.' } },
      handle: (call) => datasets.stop(refOf(call), call.query.to),
    }),
  ];
}
