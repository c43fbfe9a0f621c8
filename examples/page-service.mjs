// A service that serves an English HTML page of any size in any language, through the client.
//   node examples/page-service.mjs page.html
//   curl http://127.0.0.1:9001/es
import { readFile } from 'node:fs/promises';
import express from 'express';
import { ApiError, TranspliceClient } from 'transplice/client';

const { TRANSPLICE_URL = 'http://127.0.0.1:8080', TRANSPLICE_API_KEY, PORT = 9001 } = process.env;
const client = new TranspliceClient({ url: TRANSPLICE_URL, apiKey: TRANSPLICE_API_KEY });
const app = express();

// There is no cache here: the gateway's memory answers for every paragraph that has not changed.
app.get('/:language', async (request, response) => {
  try {
    // As bytes, so that the gateway reads the page in the encoding that it declares.
    const document = await readFile(process.argv[2]);
    const job = await client.jobs.run(
      { document, format: 'html', from: 'en', to: request.params.language, retentionSeconds: 600 },
      { translations: false },
    );
    console.log(`${job.to[0]}: ${job.usage.sentCharacters} characters sent in ${job.usage.requests} requests`);
    const page = await client.jobs.result(job.id);
    response.type('html').send(Buffer.from(await page.arrayBuffer()));
  } catch (error) {
    const unknownLanguage = error instanceof ApiError && error.problem.field === 'to';
    response
      .status(unknownLanguage ? 404 : 502)
      .type('text')
      .send(error.message);
  }
});

app.listen(PORT, '127.0.0.1', (error) => {
  if (error) throw error;
  console.log(`Listening at http://127.0.0.1:${PORT}/LANGUAGE`);
});
