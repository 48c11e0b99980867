export const alertKinds = [] as const;
export const alertOperations = {};
