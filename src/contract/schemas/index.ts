export const schemaOperations = {};
