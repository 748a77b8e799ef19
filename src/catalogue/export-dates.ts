export const EXPORT_DATES = `
CREATE TABLE export_dates (id INTEGER PRIMARY KEY, source TEXT NOT NULL, date TEXT NOT NULL, UNIQUE (source, date))`;
