export const accessKindViews = {};
