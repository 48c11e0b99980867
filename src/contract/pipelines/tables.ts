export const pipelineTableOperations = {};
