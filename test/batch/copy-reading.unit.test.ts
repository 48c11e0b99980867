import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { writeXlsx } from 'hucre/xlsx';
import { afterAll, describe, expect, test } from 'vitest';
import { openWorkshop, type Options } from './copy-workshop.ts';

const { read, close } = openWorkshop();
afterAll(close);

const CLEAN = [
  { id: 1, name: 'Zoë €', amount: 1234.5, day: '2024-12-31' },
  { id: 2, name: 'Bo', amount: 0.25, day: '2024-02-01' },
];
const CSV = 'id,name,amount,day\n1,Zoë €,1234.5,2024-12-31\n2,Bo,0.25,2024-02-01\n';
const columns: Options['columns'] = [
  { name: 'id', type: 'integer' },
  { name: 'name' },
  { name: 'amount', type: 'decimal', precision: 10, scale: 2 },
  { name: 'day', type: 'date' },
];
const withDays = (first: string, second: string) =>
  CSV.replace('2024-12-31', first).replace('2024-02-01', second);
const refusal = (message: RegExp, hint = /./) => ({
  code: 'invalid',
  message: expect.stringMatching(message),
  hint: expect.stringMatching(hint),
});

describe('CSV as people save it', () => {
  test.for<[string, string | Buffer, Options?]>([
    ['a byte-order mark before a quoted name', `\ufeff"id"${CSV.slice(2)}`],
    ['mixed line ends and none at the end', CSV.replace('\n', '\r\n').replace('31\n', '31\r').trim()],
    ['a space after each comma', CSV.replaceAll(',', ', ')],
    ['tabs', CSV.replaceAll(',', '\t')],
    [
      'semicolons, decimal commas and dotted dates',
      'id;name;amount;day\n1;Zoë €;1.234,5;31.12.2024\n2;Bo;0,25;1.2.2024\n',
    ],
    ['thousands and months first', withDays('12/31/2024', '2/1/2024').replace('1234.5', '"1,234.50"')],
    ['names of months', withDays('31-Dec-2024', '"February 1, 2024"')],
    ['a title and empty rows', `Sales,,,\nAs of,today\n\n${CSV.replace('\n2', '\n\n,,,\n2')}\n\n`],
    ['a delimiter at the end of each line', CSV.replaceAll('\n', ',\n')],
    [
      'a declared Windows encoding',
      Buffer.from(CSV.replace('€', '\x80'), 'latin1'),
      { encoding: 'windows-1252' },
    ],
    ['declared UTF-16', Buffer.from(`\ufeff${CSV}`, 'utf16le'), { encoding: 'utf-16le' }],
    ['a declared order of short dates', withDays('31/12/24', '01/02/24'), { dateOrder: 'dmy' }],
    ['no header', CSV.slice(CSV.indexOf('\n') + 1), { header: false, columns }],
    [
      'other cases and orders, and a spare column',
      ' Day ,NAME,x,Amount,ID\n2024/12/31,Zoë €,,1234.5,1\n20240201,Bo,, .25 ,02\n',
      { columns },
    ],
  ])('%s', async ([, content, options]) => {
    expect(await read('a.csv', content, options)).toMatchObject({ rows: CLEAN, bad: [] });
  });

  test.for<[string, string | Buffer, ReturnType<typeof refusal>]>([
    [
      'day or month',
      withDays('03/04/2024', '01/02/2024'),
      refusal(/"03\/04\/2024".*"day".*line 2.*the day/, /dateOrder/),
    ],
    ['both orders', withDays('31/12/2024', '12/31/2024'), refusal(/day first, but .*line 3/, /dateOrder/)],
    ['a year of two digits', withDays('31.12.24', '13.02.24'), refusal(/the year/, /dateOrder/)],
    ['1,234', 'id,name,amount,day\n1,a,"1,234",\n', refusal(/"1,234".*line 2/, /decimalSeparator/)],
    [
      '1.234 beside 0,5',
      'id;name;amount;day\n1;a;1.234;\n2;b;0,5;\n',
      refusal(/"1.234"/, /decimalSeparator/),
    ],
    [
      'an undeclared encoding',
      Buffer.from(CSV, 'latin1'),
      refusal(/a.csv is not text in the encoding utf-8/, /encoding/),
    ],
    ['a name twice', 'id,id\n1,2\n', refusal(/two columns are named "id"/)],
    [
      'a quote that stays open',
      `${CSV}3,"${'x'.repeat(5e6)}`,
      refusal(/line 4: the row is longer than 4 MiB/, /quote/),
    ],
  ])('what is not clear is refused with its cause: %s', async ([, content, problem]) => {
    await expect(read('a.csv', content, { columns })).rejects.toMatchObject(problem);
  });

  test('dates that do not show their order stay text in a file, with a warning, and make no table', async () => {
    const content = withDays('03/04/2024', '01/02/2024');
    const { rows, log } = await read('a.csv', content);
    expect(rows.map(({ day }) => day)).toEqual(['03/04/2024', '01/02/2024']);
    expect(log).toMatch(/stays text.*dateOrder/);
    await expect(read('a.csv', content, { purpose: 'table' })).rejects.toMatchObject(refusal(/the day/));
  });

  test('the log names the value that keeps a column of numbers text', async () => {
    const { types, log } = await read('a.csv', 'id,amount\n1,5\n2,(3)\n3,7\n');
    expect(types).toEqual(['BIGINT', 'VARCHAR']);
    expect(log).toContain('"(3)" in the column "amount" (a.csv, line 3) makes it text');
  });

  test('the log warns of a header that looks like a row, but not of years as names', async () => {
    const rows = CSV.slice(CSV.indexOf('\n') + 1);
    expect((await read('a.csv', rows)).log).toMatch(/line 1 for the header.*"1".*set header to false/);
    expect((await read('a.csv', rows, { header: true })).log).toBe('');
    expect((await read('a.csv', 'land,2023,2024-01\nChile,1,2\n')).log).toBe('');
  });

  test('an unquoted delimiter shifts no value into an empty last column', async () => {
    const { rows, bad } = await read('a.csv', 'id,name,note\n1,Bo,\n2,Smith, Jo,\n');
    expect([rows.length, bad[0]?.reason]).toEqual([1, 'It has 4 fields instead of 3.']);
  });

  test('half a gzip file is refused', async () => {
    await expect(read('a.csv.gz', gzipSync(CSV).subarray(0, 40))).rejects.toThrow(/not a whole gzip file/);
  });

  test('a bad row has its own line, past empty lines and values of several lines', async () => {
    const content = 'n,s\n\n1,"a\nb"\nx,c\n2,"open\n3,d\n4,"e"\n5\n6,toolong\n,f\n7,n/a\n';
    const { rows, bad } = await read('a.csv', content, {
      nullText: 'n/a',
      columns: [
        { name: 'n', type: 'integer', nullable: false },
        { name: 's', maxLength: 3 },
      ],
    });
    expect(rows).toEqual([
      { n: 1, s: 'a\nb' },
      { n: 3, s: 'd' },
      { n: 4, s: 'e' },
      { n: 7, s: null },
    ]);
    expect(bad.map(({ line, column, reason, text }) => [line, column, reason, text])).toEqual([
      [5, 'n', '"x" is not a whole number that fits INTEGER.', 'x,c'],
      [6, null, 'A quote is not closed, or not doubled inside a quoted field.', '2,"open'],
      [9, null, 'It has 1 field instead of 2.', '5'],
      [10, 's', 'It has 7 characters, and at most 3 fit.', '6,toolong'],
      [11, 'n', 'It has no value, and needs one.', ',f'],
    ]);
  });
});

describe('types', () => {
  test.for<[NonNullable<Options['columns']>[number], good: Record<string, string>, bad: string[]]>([
    [
      { name: 'v', type: 'integer' },
      { '+7': '7', '3.0': '3', '1e3': '1000', '2147483647': '2147483647', ' ': 'null' },
      ['1.5', '2147483648', '0x1F', '1_000', '1e-1'],
    ],
    [
      { name: 'v', type: 'decimal', precision: 4, scale: 2 },
      { '1.500': '1.50', '-.5': '-0.50', '1.5e-1': '0.15' },
      ['1.005', '100', 'NaN', '5%'],
    ],
    [
      { name: 'v', type: 'double' },
      { '1E-3': '1E-3', nan: '"NaN"', '-inf': '"-Infinity"' },
      ['1e999', 'one'],
    ],
    [{ name: 'v', type: 'boolean' }, { YES: 'true', '0': 'false', t: 'true' }, ['2', 'maybe']],
    [
      { name: 'v', type: 'date' },
      { '2024-02-29 00:00': '"2024-02-29"', '0044-03-15': '"0044-03-15"' },
      ['2023-02-29', '2024-01-01 10:00', '0000-00-00', 'today'],
    ],
    [
      { name: 'v', type: 'time' },
      { '1:05 pm': '"13:05:00"', '12:00:00.5 AM': '"00:00:00.5"' },
      ['25:00', '7'],
    ],
    [
      { name: 'v', type: 'timestamp' },
      { '2024-01-01T01:00+02:00': '"2023-12-31T23:00:00"', '2024-01-01': '"2024-01-01T00:00:00"' },
      ['2024-01-01 24:30', '2024-01-01 10:00 EST'],
    ],
    [
      { name: 'v', type: 'timestamptz' },
      { '2017-01-01 00:00:00.00001 -0530': '"2017-01-01T05:30:00.00001Z"' },
      ['0044-03-15 10:00:00 BC'],
    ],
    [{ name: 'v', type: 'json' }, { '[1.10]': '[1.10]' }, ['[1', '[1,]', 'NaN']],
    [{ name: 'v', type: 'binary' }, { '\\xFF': '"\\\\xff"', é: '"\\\\xc3a9"' }, []],
  ])('%j takes what fits without rounding, and nothing else', async ([column, good, bad]) => {
    const content = ['v', ...Object.keys(good), ...bad].map((value) => `"${value}"\n`).join('');
    const found = await read('a.csv', content, { columns: [column] });
    expect(found.lines).toEqual(Object.values(good).map((value) => `{"v":${value}}`));
    expect(found.bad).toHaveLength(bad.length);
  });

  test('a type is inferred only where it loses nothing', async () => {
    const cases = [
      ['BIGINT', '1', '-9223372036854775808'],
      ['DECIMAL(38,0)', '1', '9223372036854775808'],
      ['DECIMAL(38,10)', '1884518522.1684267241', '2'],
      ['NUMERIC', `0.${'1'.repeat(40)}`, '1'],
      ['DOUBLE', '1.5e-7', '2'],
      ['BOOLEAN', 'TRUE', 'false'],
      ['DATE', '2024-01-31', ''],
      ['TIMESTAMP', '2024-01-31', '2024-01-31T10:00:00.000001'],
      ['TIMESTAMPTZ', '2024-01-31 10:00Z', '2024-01-31 10:00:00+01'],
      ['VARCHAR', '00501', '10115'],
      ['VARCHAR', '+4930123', '12E345'],
      ['VARCHAR', '192.168.100.200', '110.100.100.100'],
      ['VARCHAR', '2024-02-30', '2024-01-01'],
      ['VARCHAR', '2024-01-31 10:00:00.0000001', ''],
      ['VARCHAR', '', ''],
    ];
    const rows = [cases.map((_, at) => `c${at}`), cases.map((one) => one[1]), cases.map((one) => one[2])];
    const { types, bad } = await read('a.csv', rows.map((row) => row.join(',')).join('\n'));
    expect({ types, bad }).toEqual({ types: cases.map(([type]) => type), bad: [] });
  });
});

describe('JSON', () => {
  test('the records at a path keep their digits, and may differ in their fields', async () => {
    const content = `{"meta": {"items": 1}, "data": {"items": [
      {"a": 1.10, "s": "12", "n": {"x": [1884518522.1684267241, "a b"]}},
      7,
      {"s": "\\u00e9\\"\\n", "a": null, "late": true}
    ], "after": [1]}}`;
    const { lines, bad } = await read('a.json', content, { recordsPath: 'data.items' });
    expect(lines).toEqual([
      '{"a":1.10,"s":"12","n":{"x":[1884518522.1684267241,"a b"]},"late":null}',
      '{"a":null,"s":"é\\"\\n","n":null,"late":true}',
    ]);
    expect(bad).toMatchObject([{ line: 3, reason: 'It is not a JSON object.', text: '7' }]);
  });

  test.for(['$values', '$.$values[*]'])(
    'a name in the path may start with a dollar sign: %s',
    async (recordsPath) => {
      const content = '{"values": [{"a": 0}], "$values": [{"a": 1}]}';
      expect((await read('a.json', content, { recordsPath })).rows).toEqual([{ a: 1 }]);
    },
  );

  test.for(['{"a":1}\r{"a":2}\r', '{"a":1}\r\r{"a":2}', '{\r"a":1}\n{"a":2}\r\n'])(
    'lines end in LF, CRLF or CR alone: %j',
    async (content) => {
      expect(await read('a.jsonl', content)).toMatchObject({ rows: [{ a: 1 }, { a: 2 }], bad: [] });
    },
  );

  test('a line that is not JSON is a bad row', async () => {
    const { rows, bad } = await read('a.jsonl', '\ufeff{"a":1}\r\n\r\n{"a":2,}\r\n{"a":3} x\n{"a":4}');
    expect(rows).toEqual([{ a: 1 }, { a: 4 }]);
    expect(bad.map(({ line }) => line)).toEqual([3, 4]);
  });

  test.for<[string, string, Options, RegExp]>([
    ['a.json', '[{"a":1},\n{"a":2}', {}, /line 2: this is not JSON/],
    ['a.json', '{"a":1}\n{"a":2}', {}, /format to jsonl/],
    ['a.jsonl', '[\n{"a":1}\n]', {}, /format to json\./],
    ['a.json', '{"rows":[]}', { recordsPath: 'data' }, /no records at data. It has "rows"/],
    ['a.json', '['.repeat(5000), {}, /no more than 200 levels/],
  ])('what is no list of records is refused with its cause: %#', async ([name, content, options, cause]) => {
    const problem = await read(name, content, options).catch(({ message, hint }) => `${message} ${hint}`);
    expect(problem).toMatch(cause);
  });
});

describe('Excel', () => {
  const workbook = async (rows: (string | number | boolean | Date | null)[][]) =>
    Buffer.from(
      await writeXlsx({
        sheets: [
          { name: 'Notes', rows: [['note']] },
          { name: 'Sales', rows },
        ],
      }),
    );

  test('a table is found below a title and beside an empty column', async () => {
    const content = await workbook([
      [null, 'Sales'],
      [],
      [null, 'id', 'name', 'amount', 'day'],
      [null, 1, 'Zoë €', 1234.5, new Date('2024-12-31')],
      [],
      [null, 2, 'Bo', 0.35 - 0.1, '2024-02-01'],
      [null, 3, 'Cy', 1, null, 'stray'],
    ]);
    expect(await read('a.xlsx', content, { sheet: 'Sales' })).toMatchObject({
      rows: CLEAN,
      bad: [{ line: 7 }],
    });
    expect((await read('a.xlsx', content)).log).toContain('only the first of the sheets "Notes", "Sales"');
    await expect(read('a.xlsx', content, { sheet: 'Sails' })).rejects.toThrow(
      /no sheet "Sails".*"Notes", "Sales"/,
    );
  });

  test('a file that is no workbook is refused', async () => {
    await expect(read('a.xlsx', CSV)).rejects.toMatchObject(refusal(/cannot be read as an Excel workbook/));
  });
});

test('any text comes through CSV and JSON, wherever the pieces of a large file end', async () => {
  const text = fc.string({ unit: fc.constantFrom(...Array.from('a ,;"\\\r\n\t{]é€😀')), maxLength: 30 });
  const records = fc.sample(fc.record({ a: fc.option(text), b: text.map((value) => `b${value}`) }), {
    seed: 7,
    numRuns: 500,
  });
  const rows = Array.from({ length: 40 }, () => records).flat();
  const quoted = (value: string | null) => (value === null ? '' : `"${value.replaceAll('"', '""')}"`);
  const files = {
    'a.csv': `a,b\r\n${rows.map(({ a, b }) => `${quoted(a)},${quoted(b)}\r\n`).join('')}`,
    'a.json': JSON.stringify(rows, null, 1),
    'a.jsonl': rows.map((row) => JSON.stringify(row)).join('\n'),
  };
  const expected = rows.map((row) => JSON.stringify(row)).join('\n');
  for (const [name, content] of Object.entries(files))
    expect((await read(name, content)).lines.join('\n') === expected, name).toBe(true);
});
