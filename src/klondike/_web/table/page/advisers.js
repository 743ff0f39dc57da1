// The hint and the coach, which see no hidden card, and the solver, which sees them all.
import { board, drawBoard, isHome, placeName, spotAt } from "./board.js";
import { RANKS, STOCK, byId, element, pilesOf, withSigns } from "./cards/cards.js";
import { game, isMove, play, question } from "./game.js";
import { hand } from "./hand.js";
import { askForName, unnamedSpot } from "./naming.js";
import { ask, askSlowly, tell } from "./server.js";
import { changeSetting, settings } from "./storage.js";

const VERDICTS = {
  winnable: "Yes, this can still be won.",
  unwinnable: "No, this can no longer be won.",
  unknown: "It cannot tell from here.",
};
const busy = new Set();
let advice = null, verdict = null, wantsHint = false, isCoaching = settings.coach, shownMove = null;

// Null unless the player has kept to it since it was given.
function restOfPlan(answer) {
  const { address, steps, topOnly } = question();
  if (answer?.try && steps.length !== answer.steps.length) return null;
  if (answer?.address !== address || answer.topOnly !== topOnly || answer.steps.some((step, index) => steps[index] !== step)) return null;
  const made = steps.slice(answer.steps.length).filter(isMove);
  const isFollowed = made.every((step, index) => answer.plan[index]?.step === step);
  return isFollowed && (!made.length || made.length < answer.plan.length) ? answer.plan.slice(made.length) : null;
}

async function consult(doing, path) {
  const asked = question();
  busy.add(path);
  const answer = await askSlowly(doing, path, asked);
  busy.delete(path);
  return answer && { ...answer, ...asked };
}

async function advise() {
  const isWanted = (isCoaching || wantsHint) && !game.table.won && !game.table.isStuck && !unnamedSpot();
  if (!isWanted || busy.has("advice") || restOfPlan(advice)) return;
  advice = await consult("Working out the best plan", "advice");
  if (!advice || restOfPlan(advice)) wantsHint = false;
  if (advice) update();
}

// It is asked about one turn at a time. Moves that are made meanwhile are judged together.
async function coach() {
  const { latest } = game;
  if (!isCoaching || !latest || latest.coaching || game.table.won) return;
  latest.isAwaited = true;
  if (busy.has("coaching") || unnamedSpot()) return;
  busy.add("coaching");
  latest.coaching = await ask("coaching", { ...question(), count: latest.count }).catch((error) => ({ cost: `Your move could not be judged: ${error.message}.` }));
  latest.isAwaited = false;
  busy.delete("coaching");
  update();
}

function showCoaching() {
  const { label, cost = "Weighing your move…", better, luck } = game.latest?.coaching ?? {};
  Object.assign(byId("coaching"), { hidden: !isCoaching || !game.latest || game.table.won || Boolean(unnamedSpot()), className: label ? "fault" : "" });
  byId("coaching").replaceChildren(element("strong", cost), ` ${withSigns([better, luck].filter(Boolean).join(" "))}`);
}

function planInLines(plan) {
  const lines = [];
  for (const step of plan) {
    if (step.step === lines.at(-1)?.step) lines.at(-1).times++;
    else lines.push({ ...step, times: 1 });
  }
  return lines.map(({ words, times, to }) => withSigns(`${words}${times > 1 ? ` ${times} times` : ""}${to ? `, to ${to}` : ""}`));
}

function rivalInWords({ plan, odds, why }) {
  const item = element("li");
  item.append(element("strong", odds), `: ${planInLines(plan).join(". ")}. ${withSigns(why)}`);
  return item;
}

function showAdvice() {
  const plan = restOfPlan(advice);
  byId("advice").hidden = !plan || Boolean(unnamedSpot());
  askForName(plan && advice.try?.column);
  if (!plan) return;
  byId("adviser").textContent = advice.adviser;
  byId("odds").textContent = advice.odds;
  byId("chance").value = advice.chance;
  byId("plan").replaceChildren(...planInLines(advice.try?.plan ?? plan).map((words) => element("li", words)));
  byId("rivals").hidden = !advice.rivals.length || plan.length < advice.plan.length;
  byId("rivals").querySelector("ul").replaceChildren(...advice.rivals.map(rivalInWords));
  const note = withSigns(advice.note) + (plan.length ? "" : " It finds no move that helps.");
  byId("note").textContent = advice.try ? "Try this at your table, name the card that turns up, and take it back." : note;
  byId("assumed").textContent = advice.try ? "" : advice.assumed;  // the pack needs the room
  byId("follow").hidden = !plan.length || Boolean(advice.try);
}

export function update() {
  if (hand.lentTo) return;
  showAdvice();
  showCoaching();
  const plan = restOfPlan(verdict);
  byId("verdict").hidden = !plan;
  byId("verdict-move").hidden = !plan?.length;
  byId("verdict-words").textContent = plan ? `${VERDICTS[verdict.verdict]} ${verdict.note}` : "";
  document.querySelector("nav [data-does=coach]").ariaPressed = isCoaching;
  shownMove = byId("advice").hidden || advice.try ? null : restOfPlan(advice)[0]?.step;
  drawBoard();
  advise();
  coach();
}

export function markAdvice() {
  const [, name, from, to] = (board.frame === game.table.frame && shownMove?.match(/^(..)(?:@(.))?:(.)$/)) || [];
  const legal = game.table.legal.moves.find((move) => move.startsWith(`${name}@${from ?? ""}`) && move.endsWith(`:${to}`));
  board.table.mark("marked", (card) => legal && card.name === name && !card.isDown && placeName(card.pile) === legal[3]);
  const isItsHome = (cards, pile) => isHome(pile) && "CHSD"[(pile - 2) % 4] === name[1] && cards.length === RANKS.indexOf(name[0]);
  const isTarget = (cards, pile) => (!name ? pile === STOCK : to === "F" ? isItsHome(cards, pile) : placeName(pile) === to);
  if (shownMove && board.frame === game.table.frame) spotAt({ pile: pilesOf(board.frame).findIndex(isTarget) })?.button.classList.add("target");
}

export function hint() {
  wantsHint = true;
  update();
}

export function switchCoach() {
  isCoaching = !isCoaching;
  changeSetting("coach", isCoaching);
  if (!isCoaching) advice = null;
  update();
}

export function follow() {
  const plan = restOfPlan(advice);
  return plan?.length && !advice.try && play({ more: plan.map(({ step }) => step) });
}

export async function askSolver() {
  if (busy.has("verdict")) return;
  verdict = await consult("Asking the solver, which sees every card", "verdict");
  if (verdict && !restOfPlan(verdict)) return askSolver();
  update();
}

byId("verdict-move").onclick = () => {
  const [{ step, words }] = verdict.plan;
  shownMove = step;
  tell(`The solver's move: ${words}`);
  drawBoard();
};

// Whoever enters a game has come for advice.
game.addEventListener("opened", () => {
  wantsHint = false;
  isCoaching = settings.coach || game.table.isEntered;
});
