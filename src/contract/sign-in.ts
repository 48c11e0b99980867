export const signInOperations = {};
