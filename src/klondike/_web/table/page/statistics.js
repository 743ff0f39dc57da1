// The player's statistics in each variant, beside the study's players.
import { byId, element } from "./cards/cards.js";
import { game, keyOf } from "./game.js";
import { resultsAt, tally } from "./results.js";
import { ask, variantOptions } from "./server.js";

const PLAYERS = { simple: "The simple bot", guide: "A beginner's guide", lookahead: "A page of rules", planner: "The planner" };
const dialog = byId("statistics"), variant = dialog.querySelector("select");
let rates = null;

export const inDollars = (sum, places = 0) => `${sum < 0 ? "-" : "+"}$${Math.abs(sum).toFixed(places)}`;
export const ownResults = (name = game.address.variant) => resultsAt(name, game.table.isStuck ? null : keyOf(game.address));

function row({ player, rate, dollars }) {
  const line = element("tr", "", { className: player in PLAYERS ? "" : "own" }), bar = element("td");
  bar.append(element("meter", "", { value: rate, ariaHidden: true }));
  line.append(element("th", PLAYERS[player] ?? player), bar, element("td", `${(100 * rate).toFixed(1)}%`), element("td", dollars === null ? "" : inDollars(dollars, 2)));
  return line;
}

function show() {
  const own = ownResults(variant.value), ours = rates?.[variant.value] ?? [], all = tally();
  const figures = { Won: `${own.won} of ${own.begun}`, Streak: own.streak, "Best streak": own.longest, ...(own.staked ? { Total: inDollars(own.dollars) } : {}) };
  byId("figures").replaceChildren(...Object.entries(figures).map(([name, figure]) => {
    const pair = element("div");
    pair.append(element("dt", name), element("dd", figure));
    return pair;
  }));
  const you = own.begun ? [{ player: "You", rate: own.won / own.begun, dollars: own.staked ? own.dollars / own.staked : null }] : [];
  const rows = [...ours, ...you].sort((one, other) => other.rate - one.rate);
  byId("rates").replaceChildren(...rows.map(row));
  byId("rates-note").textContent = [
    !rates ? "Reading the study's rates…" : ours.length ? "The study's players see no hidden card, and ask for no hint." : "The study has no games under these rules.",
    rows.some(({ dollars }) => dollars !== null) ? "Dollars are for one deal, on average." : "",
    `In all variants you have won ${all.won} of ${all.begun}.`,
  ].join(" ");
}

export async function openStatistics() {
  variant.value = game.address.variant;
  show();
  dialog.showModal();
  try {
    rates ??= await ask("rates", {});
    show();
  } catch (error) {
    byId("rates-note").textContent = `The study's rates cannot be read: ${error.message}`;
  }
}

variant.append(...variantOptions());
variant.onchange = show;
