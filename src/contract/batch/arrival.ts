import type { Static } from 'typebox';
import { Shape, Text } from '../fields.ts';

export const ArrivedFile = Shape(
  {
    assetId: Text('Its asset.'),
    system: Text('The system that it landed on.'),
    folderPath: Text("The folder that it landed in, below the system's root: the value of {folderPath}."),
    fileName: Text('Its name: the value of {fileName}.'),
    rawFolder: Text('The folder of its raw copy.'),
  },
  'The file that a trigger started it for.',
);
export type ArrivedFile = Static<typeof ArrivedFile>;

/** What the paths, URL and SQL of a task that a trigger starts can use, each in braces. */
export const FILE_TOKENS = ['folderPath', 'fileName'] as const;
export type FileValues = Pick<ArrivedFile, (typeof FILE_TOKENS)[number]>;

export function isFileToken(token: string): token is keyof FileValues {
  return (FILE_TOKENS as readonly string[]).includes(token);
}
