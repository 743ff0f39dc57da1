// The hint and the coach, which see no hidden card; the solver and the replay, which see them all.
import { board, drawBoard, isHome, placeName, spotAt } from "./board.js";
import { RANKS, STOCK, byId, element, pilesOf, withSigns } from "./cards/cards.js";
import { game, isMove, play, question } from "./game.js";
import { hand } from "./hand.js";
import { askForName, unnamedSpot } from "./naming.js";
import { askSlowly, tell } from "./server.js";
import { settings, store } from "./storage.js";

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
  const isWanted = (isCoaching || wantsHint) && !game.table.won && !unnamedSpot();
  if (!isWanted || busy.has("advice") || restOfPlan(advice)) return;
  advice = await consult("Working out the best plan", "advice");
  if (!advice || restOfPlan(advice)) wantsHint = false;
  if (advice) update();
}

function planInLines(plan) {
  const lines = [];
  for (const { words } of plan) {
    if (words === lines.at(-1)?.words) lines.at(-1).times++;
    else lines.push({ words, times: 1 });
  }
  return lines.map(({ words, times }) => element("li", withSigns(times > 1 ? `${words} ${times} times` : words)));
}

function showAdvice() {
  const plan = restOfPlan(advice);
  byId("advice").hidden = !plan || Boolean(unnamedSpot());
  askForName(plan && advice.try?.column);
  if (!plan) return;
  byId("adviser").textContent = advice.adviser;
  byId("odds").textContent = advice.odds;
  byId("chance").value = advice.chance;
  byId("plan").replaceChildren(...planInLines(advice.try?.plan ?? plan));
  const note = advice.note + (plan.length ? "" : " It finds no move that helps.");
  byId("note").textContent = advice.try ? "Try this at your table, name the card that turns up, and take it back." : note;
  byId("assumed").textContent = advice.try ? "" : advice.assumed;  // the pack needs the room
  byId("follow").hidden = !plan.length || Boolean(advice.try);
}

export function update() {
  if (hand.lentTo) return;
  showAdvice();
  const plan = restOfPlan(verdict);
  byId("verdict").hidden = !plan;
  byId("verdict-move").hidden = !plan?.length;
  byId("verdict-words").textContent = plan ? VERDICTS[verdict.verdict] : "";
  document.querySelector("nav [data-does=coach]").ariaPressed = isCoaching;
  shownMove = byId("advice").hidden || advice.try ? null : restOfPlan(advice)[0]?.step;
  drawBoard();
  advise();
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
  settings.coach = isCoaching = !isCoaching;
  store("settings", settings);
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

export async function openReplay() {
  const answer = busy.has("replay") ? null : await consult("Working out the replay", "replay");
  if (!answer) return;
  URL.revokeObjectURL(byId("save-replay").href);
  byId("save-replay").href = URL.createObjectURL(new Blob([answer.page], { type: "text/html" }));
  byId("replay").querySelector("iframe").srcdoc = answer.page;
  byId("replay").showModal();
  byId("replay").querySelector("iframe").focus();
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
  isCoaching = settings.coach || game.table.hasUnknown || Boolean(game.saved.isEntered);
});
