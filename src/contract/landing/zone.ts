import type { Static } from 'typebox';
import { storageConfigs } from '../batch/ends/storage.ts';
import { Count, Decimal, Flag, Items, Nullable, Optional, Shape, Text, Time, Whole } from '../fields.ts';
import { commonSpecFields, commonViewFields } from '../resource.ts';

export const ZONE_SYSTEM_TYPES: readonly string[] = Object.keys(storageConfigs);
export const DEFAULT_STABLE_SECONDS = 10;

const folder = { format: 'folder', maxLength: 500 };

const ownFields = {
  system: Text('A system of type files, s3 or azure-blob.', { minLength: 1, maxLength: 400 }),
  basePath: Text("The folder to watch, with all below it. Empty or a dot for the system's root.", folder),
  rawPath: Optional(Text('The folder for the raw copies; raw/<name> unless given.', folder)),
  stableSeconds: Optional(
    Decimal(
      `How long a file must stay unchanged to count as complete; ${DEFAULT_STABLE_SECONDS} unless given.`,
      {
        minimum: 0,
        maximum: 86_400,
      },
    ),
  ),
  disabled: Optional(Flag('Leaves new files where they are. Those that are registered are still loaded.')),
};

const ZoneSpec = Shape({ ...commonSpecFields, ...ownFields });
export type ZoneSpec = Static<typeof ZoneSpec>;

const Watch = Shape(
  {
    date: Time('When the folder was last looked at.'),
    seconds: Decimal('How long that took.'),
    error: Nullable(Text('Why it could not be listed.')),
    waiting: Count('Files that are not registered yet.'),
    stuck: Items(
      Shape({ path: Text('The file, below the base path.'), reason: Text('What failed.') }),
      'The first few files that cannot be read, copied or removed. They are tried again.',
    ),
  },
  'What the watch last found.',
);
export type Watch = Static<typeof Watch>;

const Zone = Shape({
  ...commonViewFields,
  ...ownFields,
  trigger: Text('Its own file-created trigger.'),
  watch: Nullable(Watch),
  assets: Shape(
    {
      WAITING: Whole('Those that wait for their turn.'),
      LOADING: Whole('Those that are being loaded.'),
      LOADED: Whole('Those that are loaded.'),
      QUARANTINED: Whole('Those in quarantine.'),
    },
    'How many assets it has, by status.',
  ),
});
export type Zone = Static<typeof Zone>;

export const zoneKind = {
  kind: 'LandingZone',
  collection: 'landing-zones',
  noun: 'landing zone',
  spec: ZoneSpec,
  view: Zone,
  filters: {},
  sortable: ['name', 'system', 'basePath', 'updateDate'],
  permission: 'edit',
} as const;

export const ZoneName = Text('Its landing zone.', { minLength: 1, maxLength: 400 });
export const zoneFilter = { landingZone: Optional(Text('Keeps those of this landing zone.')) };

export function Pattern(more: string): ReturnType<typeof Text> {
  return Text(
    `A regular expression for a file's whole name or, if it holds a /, its whole path below the base path. Groups named year, month, day, hour and minute give the file's date. ${more}`,
    { minLength: 1, maxLength: 1000 },
  );
}
