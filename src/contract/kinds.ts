import { grantKind } from './access.ts';
import { alertKinds } from './alerts/index.ts';
import { batchKinds } from './batch/index.ts';
import { engineKind } from './engines.ts';
import { jobKind } from './jobs/job.ts';
import { landingKinds } from './landing/index.ts';
import { pipelineKind } from './pipelines/pipeline.ts';
import { systemKind } from './systems.ts';
import { templateKind } from './templates.ts';

/** Every kind of resource. A kind refers only to kinds before it, so this is the order to create them in. */
export const resourceKinds = [
  templateKind,
  systemKind,
  engineKind,
  jobKind,
  pipelineKind,
  ...batchKinds,
  ...landingKinds,
  ...alertKinds,
  grantKind,
] as const;

export type Collection = (typeof resourceKinds)[number]['collection'];
