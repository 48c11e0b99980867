export const accessKinds = [] as const;
export const accessOperations = {};
