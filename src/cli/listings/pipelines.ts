export const pipelineKindViews = {};
export const pipelineListings = [];
