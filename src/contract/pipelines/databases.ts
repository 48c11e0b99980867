export const syncDatabaseOperations = {};
