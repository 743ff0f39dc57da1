// The result of every game that has been begun, in order. A game counts from its first move.
import { recall, store } from "./storage.js";

const variantOf = (key) => new URLSearchParams(key).get("variant");

// A browser that has no list yet may have games, which say whether they were won.
function allResults() {
  const begun = () => recall("games", []).filter((key) => recall(key, {}).isBegun);
  return recall("results", null) ?? begun().map((key) => ({ id: key, key, won: Boolean(recall(key).isWon), dollars: null }));
}

// Over all variants. It also has games that are older than the list.
export const tally = () => recall("tally", { begun: 0, won: 0 });

// A game's id outlasts a mend, so it counts once at whichever address it goes on.
export function noteResult(key, saved, { won, dollars }) {
  const results = allResults(), before = JSON.stringify(results), sum = tally(), id = (saved.id ??= key);
  const isNew = !results.some((each) => each.id === id);
  if (isNew) results.push({ id, won: false });
  const result = results.find((each) => each.id === id), isNewWin = won && !result.won;
  if (won || !result.won) Object.assign(result, { key, won, dollars });
  if (JSON.stringify(results) !== before) store("results", results);
  if (isNew || isNewWin) store("tally", { begun: sum.begun + isNew, won: sum.won + isNewWin });
  saved.isBegun = true;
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
