import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { referencePages } from './reference.ts';

const read = (file: string) => readFileSync(file, 'utf8');
const docs = readdirSync('docs', { recursive: true, encoding: 'utf8' }).filter((file) =>
  file.endsWith('.md'),
);
const pages = ['README.md', 'CONTRIBUTING.md', ...docs.map((file) => join('docs', file))];

it.for(Object.entries(referencePages))(
  'has the %s as the code has them; `npm run docs` writes them',
  async ([name, page]) => {
    await expect(page()).toMatchFileSnapshot(`../../docs/reference/${name}.md`);
  },
);

it('links only to files and headings that exist', () => {
  const anchorsOf = (file: string) =>
    [...read(file).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading!
        .toLowerCase()
        .replaceAll(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, path, anchor]) => {
      const file = path ? join(dirname(page), path) : page;
      return existsSync(file) && (!anchor || anchorsOf(file).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

it('has every page in the README', () => {
  expect(docs.filter((file) => !read('README.md').includes(`(docs/${file})`))).toEqual([]);
});

it('has a folder of the architecture page for each feature, and no other', () => {
  const listed = [...read('docs/architecture.md').matchAll(/^\| (`[^|]+)\|/gm)].flatMap(([, cell]) =>
    [...cell!.matchAll(/`([\w-]+)`/g)].map(([, name]) => name!),
  );
  expect(listed.sort()).toEqual([...readdirSync('src'), ...readdirSync('src/features')].sort());
});
