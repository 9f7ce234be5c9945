import type { Limits } from "./protocol.ts";

/** For what nobody asked for, such as the search that follows an edit or the opening of a link. */
export const UNASKED: Limits = { seconds: 10, megabytes: 512 };

/** For a search that the user has chosen to go on with, and can stop. */
export const EXTENDED: Limits = { seconds: null, megabytes: 2048 };

/** For reading a level and drawing a state. */
export const DRAWING: Limits = { seconds: 5, megabytes: 512 };
