import { createHash } from 'node:crypto';
import { environmentReference, type Document, type ExportQuery } from '../../contract/apply.ts';
import { asWritten } from '../../contract/as-written.ts';
import { MASK } from '../../contract/fields.ts';
import { API_VERSION } from '../../contract/resource.ts';
import { HeddleError } from '../../platform/errors.ts';
import { replaceEmbedded } from './embedded-secrets.ts';
import type { Resource } from './kind-rules.ts';
import { matchesLabels } from './labels.ts';
import { mapTexts, valueAt, type Path } from './leaves.ts';
import { composed } from './plan-write.ts';
import type { ResourceSet } from './resource-set.ts';

/** Gives each secret a variable of its own, such as JOB_ORDERS_DATABASE_PASSWORD, even where two names spell alike. */
function variableName(kind: string, name: string, field: (string | number)[]): string {
  const words = [kind, name, ...field].join('_').toUpperCase();
  const plain =
    /^[a-z\d]+(-[a-z\d]+)*$/.test(name) && field.every((key) => /^[a-zA-Z\d.]+$/.test(String(key)));
  const hash = createHash('sha256')
    .update(JSON.stringify([name, field]))
    .digest('hex');
  return `${words}${plain ? '' : `_${hash.slice(0, 6).toUpperCase()}`}`.replace(/[^A-Z\d]+/g, '_');
}

/** Fields whose keys may be those of another field's secrets. */
const KEPT_IN_NAME: Path = ['defaultValue', 'document'];

function exported(set: ResourceSet, resource: Resource): Document {
  const { kind } = set.rules.kind;
  const { spec, masked } = composed(set.rules, resource);
  const fields = mapTexts(asWritten(masked), (shown, path) => {
    const text = shown.replaceAll('$env{', () => '$$env{');
    if (shown === valueAt(spec, path)) return text;
    const field = path.length > 1 && !KEPT_IN_NAME.includes(path[0]!) ? path.slice(1) : path;
    const reference = (...label: string[]): string =>
      environmentReference(variableName(kind, resource.name, [...field, ...label]));
    return shown === MASK ? reference() : replaceEmbedded(text, (_, label) => reference(label));
  });
  return { apiVersion: API_VERSION, kind, ...Object.assign({ name: resource.name }, fields) };
}

/** Resources that were only found are exported too: that is how a live cluster is brought into git. */
export async function exportResources(sets: ResourceSet[], query: ExportQuery): Promise<Document[]> {
  const chosen = sets.filter(
    ({ rules }) => query.kind === undefined || rules.kind.kind.toLowerCase() === query.kind.toLowerCase(),
  );
  if (chosen.length === 0) {
    throw new HeddleError('bad_request', `There is no kind "${query.kind}".`, {
      hint: `The kinds are ${sets.map(({ rules }) => rules.kind.kind).join(', ')}.`,
    });
  }
  const documents: Document[] = [];
  for (const set of chosen) {
    for (const resource of await set.stored()) {
      const { name, labels, applySet, ownedBy } = resource.common;
      const selected =
        !ownedBy &&
        (query.name ?? name) === name &&
        (query.set ?? applySet) === applySet &&
        matchesLabels(labels, query.label);
      if (selected) documents.push(exported(set, resource));
    }
  }
  return documents;
}
