import type { Session } from '../../../adapters/sql/index.ts';
import { HeddleError } from '../../../platform/errors.ts';
import type { Delivery, TableColumn } from '../dialect.ts';
import { escapedText } from '../escaped-text.ts';
import { quote } from './quoting.ts';

const BATCH_BYTES = 512 * 1024;

/** For what MySQL would change without a warning: makes it a value that it warns of. */
function spoiledIf(condition: string, why: string, value: string): string {
  return `IF(${condition}, CONCAT('${why}: ', ${value}), ${value})`;
}

function unrounded(value: string, keptDigits: number): string {
  return spoiledIf(`${value} REGEXP '[.][0-9]{${keptDigits},}[1-9]|[eE]-'`, 'too precise', value);
}

/** What to store in a column for a field's text. */
function stored({ type, native }: TableColumn, sourceType: string, field: string): string {
  const declared = native!.type;
  if (type === 'BLOB')
    return String.raw`IF(LEFT(${field}, 2) = '\\x', UNHEX(SUBSTRING(${field}, 3)), ${field})`;
  if (type.startsWith('TIME')) {
    const kept = Number(/\((\d)\)/.exec(declared)?.[1] ?? 0);
    return unrounded(sourceType === 'TIMESTAMP' ? field : `TRIM(TRAILING '+00' FROM ${field})`, kept);
  }
  const [, choices] = /^(?:enum|set)(\(.*\))/s.exec(declared) ?? [];
  // A number would be taken for a choice's position.
  if (choices)
    return spoiledIf(`${field} REGEXP '^ *[0-9]+$' AND ${field} NOT IN ${choices}`, 'unknown', field);
  if (type !== 'BOOLEAN' && !type.includes('INT')) return field;
  const whole = sourceType.includes('INT') ? field : unrounded(field, 0);
  const number =
    type === 'BOOLEAN' || sourceType === 'BOOLEAN'
      ? `CASE ${field} WHEN 't' THEN '1' WHEN 'true' THEN '1' WHEN 'f' THEN '0' WHEN 'false' THEN '0' ELSE ${whole} END`
      : whole;
  return declared.startsWith('bit') ? `CAST(${number} AS UNSIGNED)` : number;
}

/** LOAD DATA LOCAL only warns where it cuts a value, makes one up or skips a row. */
async function refuseWarnings(session: Session): Promise<void> {
  const [[, , message] = []] = await session.select('SHOW WARNINGS LIMIT 1');
  if (message) throw new HeddleError('invalid', `MySQL cannot store a row as it is: ${message}`);
}

/** Whole lines, without the end of the last. */
async function* batchesOf(text: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const held: Buffer[] = [];
  let size = 0;
  for await (const chunk of text) {
    const end = (size += chunk.length) < BATCH_BYTES ? -1 : chunk.lastIndexOf('\n');
    if (end >= 0) {
      yield Buffer.concat([...held.splice(0), chunk.subarray(0, end)]).toString();
      size = chunk.length - end - 1;
    }
    held.push(chunk.subarray(end + 1));
  }
  if (size > 0) yield Buffer.concat(held).toString('utf8', 0, size - 1);
}

async function insertInBatches(session: Session, table: string, delivery: Delivery): Promise<number> {
  const { columns, sourceTypes, csv } = delivery;
  // A column that is all NULL would otherwise be binary.
  const values = columns.map((column, at) =>
    stored(column, sourceTypes[at]!, `CONVERT(column_${at} USING utf8mb4)`),
  );
  const insert = `INSERT INTO ${table} (${columns.map(({ name }) => quote(name)).join()}) SELECT ${values.join()}`;
  let rows = 0;
  for await (const lines of batchesOf(escapedText(csv))) {
    const list = `ROW('${lines.replaceAll('\t', "','").replaceAll('\n', "'),ROW('")}')`;
    rows += (await session.execute(
      `${insert} FROM (VALUES ${list.replaceAll(String.raw`'\N'`, 'NULL')}) AS v`,
    ))!;
    await refuseWarnings(session);
  }
  return rows;
}

async function loadData(session: Session, table: string, delivery: Delivery): Promise<number> {
  const { columns, sourceTypes, csv } = delivery;
  const values = columns.map(
    (column, at) => `${quote(column.name)} = ${stored(column, sourceTypes[at]!, `@f${at}`)}`,
  );
  const rows = await session.upload(
    `LOAD DATA LOCAL INFILE 'rows' INTO TABLE ${table} CHARACTER SET utf8mb4
     (${columns.map((_, at) => `@f${at}`).join()}) SET ${values.join()}`,
    escapedText(csv),
  );
  await refuseWarnings(session);
  return rows;
}

export async function write(session: Session, table: string, delivery: Delivery): Promise<number> {
  const [[streams, keptWarnings] = []] = await session.select('SELECT @@local_infile, @@max_error_count');
  // Only where no warning would be seen, since an ordinary user may not set it.
  if (keptWarnings === '0') await session.execute('SET max_error_count = 64');
  return (streams === '1' ? loadData : insertInBatches)(session, table, delivery);
}
