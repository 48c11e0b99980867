import { readFile } from 'node:fs/promises';

export const BROKEN_EVERY = 50;

interface Feature {
  id: string;
  properties: { time: number; mag: number; place: string; type: string };
  geometry: { coordinates: [longitude: number, latitude: number, depthKm: number] };
}

export interface Flight {
  date: string;
  delay: number;
  distance: number;
  origin: string;
  destination: string;
}

/** From the package's own folder: its loader would download the file. */
async function dataset<Content>(file: string): Promise<Content> {
  const location = new URL(`../data/${file}`, import.meta.resolve('vega-datasets'));
  return JSON.parse(await readFile(location, 'utf8')) as Content;
}

/** One line of JSON for each earthquake, oldest first. */
export async function earthquakeLines(): Promise<string[]> {
  const { features } = await dataset<{ features: Feature[] }>('earthquakes.json');
  return features.toReversed().map(({ id, properties: { time, mag, place, type }, geometry }) => {
    const [longitude, latitude, depthKm] = geometry.coordinates;
    return JSON.stringify({
      id,
      time: new Date(time),
      magnitude: mag,
      place,
      type,
      latitude,
      longitude,
      depthKm,
    });
  });
}

export function flights(): Promise<Flight[]> {
  return dataset('flights-20k.json');
}

/** The first 2,000 flights as CSV. Five have a word for their delay. */
export async function flightsCsv(): Promise<string> {
  const lines = (await flights())
    .slice(0, 2000)
    .map(({ date, delay, distance, origin, destination }, index) =>
      [date, index % 400 === 399 ? 'late' : delay, distance, origin, destination].join(),
    );
  return `${['date,delay,distance,origin,destination', ...lines].join('\n')}\n`;
}

/** Breaks the `count`th line if it is due, in one of two ways that a person can mend by hand. */
export function breakIfDue(line: string, count: number): string {
  if (count % BROKEN_EVERY !== 0) return line;
  const cutShort = count % (3 * BROKEN_EVERY) === 0;
  return cutShort ? line.slice(0, -1) : line.replace(/(?<="magnitude":)[^,]+/, 'NaN');
}
