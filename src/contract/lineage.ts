export const lineageOperations = {};
