import { Choice, Flag, HttpUrl, Optional, Secret, Shape, Text } from '../../fields.ts';

const rootKeywords = { format: 'folder', maxLength: 1000 };
const root = Optional(Text('The folder that every path is below.', rootKeywords));

export const storageConfigs = {
  files: Shape(
    {
      root: Text(
        "The folder that every path is below. A relative one is in files/ of the runner's data folder.",
        { ...rootKeywords, minLength: 1 },
      ),
    },
    "A folder on the runner's host.",
  ),
  s3: Shape(
    {
      bucket: Text('The bucket.', { minLength: 1, maxLength: 255 }),
      root,
      region: Optional(Text("The bucket's region; us-east-1 unless given.")),
      endpoint: Optional(HttpUrl("The address of a store that is not Amazon's.")),
      accessKeyId: Optional(Text("An access key. Without one, AWS's default credentials are used.")),
      secretAccessKey: Optional(Secret("The access key's secret.")),
      sessionToken: Optional(Secret('The session token of temporary keys.')),
      forcePathStyle: Optional(
        Flag('Puts the bucket in the path; true if there is an endpoint, unless given.'),
      ),
    },
    'How to reach the bucket.',
  ),
  'azure-blob': Shape(
    {
      account: Text('The storage account.', { pattern: '^[a-z0-9]{3,24}$' }),
      container: Text('The container.', { minLength: 1, maxLength: 255 }),
      root,
      endpoint: Optional(HttpUrl("The account's address, if it is not <account>.blob.core.windows.net.")),
      accountKey: Optional(Secret("The account's key.")),
      sasToken: Optional(Secret('A shared access signature, instead of the key.')),
    },
    'How to reach the container.',
  ),
};

const TOKENS = "{yyyy} {MM} {dd} {hh} {mm} stand for the tick's time.";
const path = Optional(Text(`The folder, below the system's root. ${TOKENS}`, { maxLength: 1000 }));

export const storageSourceFields = {
  path,
  fileName: Text(`The file. * and ? match several. ${TOKENS}`, { minLength: 1, maxLength: 255 }),
};

export const storageTargetFields = {
  path,
  fileName: Optional(
    Text(
      `The file to write; gzipped if it ends in .gz. Binary files keep their names unless it is given. ${TOKENS}`,
      { minLength: 1, maxLength: 255 },
    ),
  ),
  write: Optional(
    Choice(
      ['append', 'replace'],
      'If the file is there: append (the default) writes another with a suffix, and replace overwrites it.',
    ),
  ),
};
