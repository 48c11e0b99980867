export const pipelineKinds = [] as const;
export const pipelineOperations = {};
