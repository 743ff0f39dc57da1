// The result of every game that has been begun, in order. A game counts from its first move.
import { recall, store } from "./storage.js";

const variantOf = (key) => new URLSearchParams(key).get("variant");

// A browser that has no list yet may have games, which say whether they were won.
function allResults() {
  const begun = () => recall("games", []).filter((key) => recall(key, {}).isBegun);
  return recall("results", null) ?? begun().map((key) => ({ key, won: Boolean(recall(key).isWon), dollars: null }));
}

// Over all variants. It also has games that are older than the list.
export const tally = () => recall("tally", { begun: 0, won: 0 });

export function noteResult(key, saved, { won, dollars }) {
  const results = allResults(), before = JSON.stringify(results), sum = tally();
  if (!saved.isBegun || !results.some((each) => each.key === key)) results.push({ key, won: false });
  const result = results.findLast((each) => each.key === key);
  if (!result.won) Object.assign(result, { won, dollars });
  if (JSON.stringify(results) !== before) store("results", results);
  store("tally", { begun: sum.begun + !saved.isBegun, won: sum.won + (won && !saved.isWon) });
  Object.assign(saved, { isBegun: true, isWon: saved.isWon || won });
}

// A mended game is still one game.
export function moveResult(oldKey, key) {
  const results = allResults(), result = results.findLast((each) => each.key === oldKey);
  if (result) store("results", (Object.assign(result, { key }), results));
}

// A game that is still in play has not broken a streak.
export function resultsAt(variant, keyInPlay) {
  const results = allResults().filter(({ key }) => variantOf(key) === variant), last = results.at(-1);
  const ended = last?.key === keyInPlay && !last.won ? results.slice(0, -1) : results;
  const streaks = ended.map(({ won }) => (won ? "w" : "l")).join("").split("l").map((wins) => wins.length);
  const staked = results.filter(({ dollars }) => dollars !== null);
  return {
    begun: results.length, won: results.filter(({ won }) => won).length,
    streak: streaks.at(-1), longest: streaks.reduce((most, each) => Math.max(most, each)),
    staked: staked.length, dollars: staked.reduce((sum, { dollars }) => sum + dollars, 0),
  };
}
