export type LoginTables = Record<never, never>;
