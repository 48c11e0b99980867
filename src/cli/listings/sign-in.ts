export const signInListings = [];
