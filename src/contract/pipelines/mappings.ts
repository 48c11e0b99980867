export const tableMappingOperations = {};
