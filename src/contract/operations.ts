import { alertOperations } from './alerts/index.ts';
import { applyOperations } from './apply.ts';
import { dataflowOperations } from './batch/dataflows.ts';
import { batchOperations } from './batch/index.ts';
import { deadLetterOperations } from './dead-letters/index.ts';
import { engineOperations } from './engines.ts';
import { historyOperations } from './history.ts';
import { jarOperations } from './jars.ts';
import { jobOperations } from './jobs/index.ts';
import { landingOperations } from './landing/index.ts';
import { pipelineOperations } from './pipelines/pipeline.ts';
import { pipelineTableOperations } from './pipelines/tables.ts';
import { syncDatabaseOperations } from './pipelines/databases.ts';
import { tableMappingOperations } from './pipelines/mappings.ts';
import { lineageOperations } from './lineage.ts';
import { signInOperations } from './sign-in.ts';
import { accessOperations } from './access.ts';
import { auditOperations } from './audit.ts';
import { upkeepOperations } from './upkeep.ts';
import { overviewOperations } from './overview.ts';
import { pluginOperations } from './plugins.ts';
import { schemaOperations } from './schemas/index.ts';
import { statusOperations } from './status.ts';
import { systemOperations } from './systems.ts';
import { templateOperations } from './templates.ts';
import { topicOperations } from './topics/index.ts';
import { transformOperations } from './transforms.ts';

/** Every route of the API. The server, OpenAPI, the client, the CLI and the console all derive from this table. */
export const operations = {
  ...overviewOperations,
  ...jobOperations,
  ...transformOperations,
  ...jarOperations,
  ...deadLetterOperations,
  ...historyOperations,
  ...batchOperations,
  ...dataflowOperations,
  ...landingOperations,
  ...topicOperations,
  ...schemaOperations,
  ...alertOperations,
  ...systemOperations,
  ...engineOperations,
  ...pluginOperations,
  ...templateOperations,
  ...applyOperations,
  ...pipelineOperations,
  ...pipelineTableOperations,
  ...syncDatabaseOperations,
  ...tableMappingOperations,
  ...lineageOperations,
  ...signInOperations,
  ...accessOperations,
  ...auditOperations,
  ...upkeepOperations,
  ...statusOperations,
};

export type Operations = typeof operations;
export type OperationId = keyof Operations;
