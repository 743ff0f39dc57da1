// Chooses which position is drawn: whose game, and after which move.
const { lines, layout } = JSON.parse(byId("story").textContent);
const PLAYING_PACE_MS = 450;
let game = lines[0], line = game, at = 0, timer = null;

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function remark(number) {
  if (number === line.fatal) return " ✕ The fatal move.";
  const [first, last] = line.doubt || [];
  return first <= number && number <= last ? " (in doubt)" : "";
}

function goTo(number) {
  at = Math.max(0, Math.min(number, line.steps.length - 1));
  const step = line.steps[at], list = byId("moves"), item = list.children[at];
  drawPosition(step, layout, byId("reveal").checked, at === line.fatal);
  byId("scrub").value = at;
  byId("now").textContent = `${step.words}.${remark(at)}`;
  const [stock] = step.piles.split(" "), order = (stock.match(/../g) || []).reverse().join(" ");
  byId("tally").textContent = `Move ${at} of ${line.steps.length - 1} · score ${step.score}` +
    (layout.hasWaste ? ` · pass ${step.pass}` : "") +
    (layout.hasStock ? ` · stock: ${byId("reveal").checked && order ? order : stock.length / 2}` : "");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  item.setAttribute("aria-current", "true");
  list.scrollTop = item.offsetTop - list.clientHeight / 2;
  if (at === line.steps.length - 1) pause();
}

function show(chosenGame, chosenLine, number) {
  [game, line] = [chosenGame, chosenLine];
  const last = line.steps.length - 1;
  byId("scrub").max = last;
  byId("summary").textContent = line.summary;
  byId("fatal-mark").hidden = byId("to-fatal").hidden = !line.fatal;
  byId("fatal-mark").style.left = `calc(8px + (100% - 16px) * ${line.fatal / last})`;
  byId("to-rescue").hidden = !game.rescue;
  byId("to-rescue").textContent = line === game ? "See the solver save it" : `Back to ${game.name}`;
  [...byId("lines").children].forEach((button, index) => button.setAttribute("aria-pressed", lines[index] === game));
  byId("moves").replaceChildren(...line.steps.map((step, index) => {
    const item = element("li", "");
    item.append(element("span", index || ""), element("span", step.words + (index === line.fatal ? "." : "") + remark(index)), element("span", step.score));
    item.classList.toggle("fatal", index === line.fatal);
    item.onclick = () => jump(index);
    return item;
  }));
  jump(number);
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function jump(number) {
  pause();
  goTo(number);
}

function playOrPause() {
  if (timer) return pause();
  if (at === line.steps.length - 1) goTo(0);
  timer = setInterval(() => goTo(at + 1), PLAYING_PACE_MS);
  byId("play").textContent = "Pause";
}

const actions = {
  first: () => jump(0),
  back: () => jump(at - 1),
  play: playOrPause,
  next: () => jump(at + 1),
  last: () => jump(Infinity),
  "to-fatal": () => game.fatal && show(game, game, game.fatal),
  "to-rescue": () => game.rescue && show(game, line === game ? game.rescue : game, game.fork),
};
const KEYS = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "next", End: "last", x: "to-fatal", r: "to-rescue" };

for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
byId("scrub").oninput = (event) => jump(Number(event.target.value));
byId("reveal").onchange = window.onresize = () => goTo(at);
byId("lines").append(...lines.map((each) => {
  const button = element("button", each.name + ("won" in each ? (each.won ? " · won" : " · not won") : ""));
  button.onclick = () => show(each, each, 0);
  return button;
}));

document.addEventListener("keydown", (event) => {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const pressesControl = key === " " && event.target.matches("button, [type=checkbox]");
  if (event.ctrlKey || event.metaKey || event.altKey || pressesControl) return;
  if (key in KEYS) actions[KEYS[key]]();
  else if (key === "f") byId("reveal").click();
  else if (lines[key - 1]) byId("lines").children[key - 1].click();
  else return;
  event.preventDefault();
});

layTable(layout);
show(game, game, 0);
