export const deadLetterOperations = {};
