// Ranked search over titled texts, in SQLite's FTS5.
import type Database from "better-sqlite3";
import { spaced, type Term } from "../lib/search-terms.ts";

export interface Match {
  id: number;
  score: number;
  /** The share of the question's words that it has, rare ones counting for more. */
  coverage: number;
  /** How many of the question's words it has, and how many there are. */
  words: { found: number; asked: number };
}

const TITLE_WEIGHT = 2;

export class FullText {
  readonly #insert: Database.Statement;

  constructor(private readonly database: Database.Database) {
    database.exec(
      "create virtual table if not exists texts using fts5(title, body, tokenize = 'porter unicode61 remove_diacritics 2')",
    );
    this.#insert = database.prepare("insert into texts (rowid, title, body) values (?, ?, ?)");
  }

  add(id: number, title: string, body: string): void {
    this.#insert.run(id, spaced(title), spaced(body));
  }

  remove(id: number): void {
    this.database.prepare("delete from texts where rowid = ?").run(id);
  }

  /** Best first. Each term is looked up alone, since FTS5 can neither weigh terms nor say which it found. */
  search(terms: Term[]): Match[] {
    const total = Number(this.database.prepare("select count(*) from texts").pluck().get());
    const lookUp = this.database.prepare<[string], { id: number; score: number }>(
      `select rowid as id, -bm25(texts, ${TITLE_WEIGHT}, 1) as score from texts where texts match ?`,
    );
    const sums = new Map<number, { score: number; rarity: number; found: number }>();
    const asked = { rarity: 0, words: 0 };
    for (const { phrase, weight } of terms) {
      const rows = lookUp.all(`"${phrase}"`);
      const words = weight === 1 ? 1 : 0;
      const rarity = words * Math.log(1 + total / Math.max(1, rows.length));
      asked.rarity += rarity;
      asked.words += words;
      for (const { id, score } of rows) {
        const sum = sums.get(id) ?? { score: 0, rarity: 0, found: 0 };
        sums.set(id, {
          score: sum.score + weight * score,
          rarity: sum.rarity + rarity,
          found: sum.found + words,
        });
      }
    }
    return [...sums]
      .map(([id, { score, rarity, found }]) => ({
        id,
        score,
        coverage: asked.rarity && rarity / asked.rarity,
        words: { found, asked: asked.words },
      }))
      .sort((a, b) => b.score - a.score);
  }
}
