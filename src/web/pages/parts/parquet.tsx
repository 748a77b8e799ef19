import type { Child } from 'hono/jsx';
import { PARQUET } from '../../../channels/dumps/parquet/files.ts';
import type { DescribedDataset } from '../../api/responses.ts';
import type { View } from '../view.ts';

/** Links a dataset's Parquet file, and shows how to open it. */
export function parquetSection({ t, links }: View, { name, parquet }: DescribedDataset): Child {
  const file = `${name}.${PARQUET.extension}`;
  // Python wants an address in ASCII. Without quotes, it is also safe in the strings of both examples.
  const url = new URL(parquet).href.replaceAll("'", '%27');
  return (
    <>
      <h2 id="parquet">{t.datasets.parquet}</h2>
      <p>
        <a href={`${links.root}/dumps/${file}`} rel="nofollow">
          {file}
        </a>
      </p>
      <p>{t.datasets.parquetLead}</p>
      <h3>DuckDB</h3>
      <pre>{`SET http_timeout = 1800;\nSELECT * FROM '${url}' LIMIT 10;`}</pre>
      <h3>pandas</h3>
      <pre>{`import pandas\nrecords = pandas.read_parquet('${url}')`}</pre>
    </>
  );
}
