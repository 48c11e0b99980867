import { notFound } from '../platform/errors.ts';
import type { Feature, Platform } from '../platform/feature.ts';

function noPipeline({ params }: { params: { name: string } }): never {
  throw notFound('pipeline', params.name);
}

export function wirePipelineTables(_platform: Platform, _parts: object): { features: Feature[] } {
  const handlers = {
    'pipelineTables.list': noPipeline,
    'pipelineTables.get': noPipeline,
    'pipelineTables.resume': noPipeline,
    'pipelineTables.rejectedRows': noPipeline,
    'pipelineTables.retry': noPipeline,
    'pipelineTables.dismiss': noPipeline,
  };
  return { features: [{ handlers }] };
}
