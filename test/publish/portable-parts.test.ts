import { expect, test } from 'vitest';
import { pressmark } from '../support/cli.ts';
import { component, findingAid } from '../support/finding-aids.ts';
import { TestSite } from '../support/site.ts';

const newSite = () => new TestSite('sources: { catalogue: { shoulder: b1 } }');
const aid = (...titles) => findingAid(...titles.map((title) => component(title)));

test('a site that is rebuilt from the register knows its parts, wherever they have moved', async () => {
  const site = newSite();
  await site.publish(aid('Letters', 'Medical file', 'Diaries'));
  await site.withdraw('ark:99999/b1A1/2');
  const { stdout: table } = await pressmark(['ids', 'export', '--site', site.directory]);
  const heir = newSite();
  await expect(heir.importIds(table.replace('hints', 'hin'))).rejects.toThrow('known_parts beside A1›1 is damaged');
  await heir.importIds(table);
  await heir.publish(aid('Medical file', 'Maps', 'Diaries', 'Letters'));
  expect(heir.labels()).toEqual({ b1A1: 'Papers', 1: 'Letters', '2~2': 'Maps', 3: 'Diaries' });
});

test('a table from 0.2.0 gives parts their ARKs by place, once', async () => {
  const rows = ['live', 'held', 'withdrawn', 'live'].map(
    (status, i) => `ark:99999/b1A1/${i + 1},b1,A1›${i + 1},,${status},,,`,
  );
  const site = newSite();
  await site.importIds(
    ['ark,shoulder,id,former_id,status,successor,assigned,changed', 'ark:99999/b1A1,b1,A1,,live,,,', ...rows].join(
      '\r\n',
    ),
  );
  await site.publish(aid('Letters', 'Medical file', 'Maps'));
  expect(site.labels()).toEqual({ b1A1: 'Papers', 1: 'Letters', '3~2': 'Maps' });
  await site.publish(aid('Medical file', 'Letters', 'Maps', 'Diaries'));
  expect(site.labels()).toEqual({ b1A1: 'Papers', 1: 'Letters', '3~2': 'Maps', '4~2': 'Diaries' });
});
