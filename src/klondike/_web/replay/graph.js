// A review as a graph of the chance through the game. It follows cards.js in one script.
const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

const signOfLuck = (step) => (step.then > step.after ? "▲" : "▼");
const worthInWords = ({ unit }, worth) => (unit === "chance" ? `${Math.round(100 * worth)}%` : `${worth < 0 ? "-" : "+"}$${Math.abs(worth).toFixed(0)}`);

// Once so many moves have been made. Within a step, its cost is not yet counted.
const worthAfter = (review, made) => review.steps.findLast((step) => step.first <= step.last && step.last <= made)?.then ?? review.start;

function drawGraph(graph, review, moves) {
  const worths = [review.start, ...review.steps.flatMap(({ after, then }) => [after, then])];
  const [low, high] = review.unit === "chance" ? [0, 1] : [Math.min(...worths), Math.max(...worths) + 1];
  const x = (made) => (100 * made) / Math.max(moves, 1), y = (worth) => (100 * (high - worth)) / (high - low);
  const fall = ({ first, last, before, after }) => `${x(first - 1)},${y(before)} ${x(last)},${y(after)}`;
  const line = [`0,${y(review.start)}`, ...review.steps.map((step) => `${fall(step)} ${x(step.last)},${y(step.then)}`)].join(" ");
  const faults = review.steps.filter((step) => step.label);
  graph.innerHTML = `<svg viewBox="0 0 100 100" preserveAspectRatio="none"><polygon points="0,100 ${line} 100,100"/><polyline points="${line}"/>` +
    `${faults.map((step) => `<polyline class="fault" points="${fall(step)}"/>`).join("")}</svg>`;

  function mark(className, text, made, worth) {
    Object.assign(graph.appendChild(element("span", text, { className })).style, { left: `${x(made)}%`, top: `${y(worth)}%` });
  }
  for (const worth of [low, high]) mark("scale", worthInWords(review, worth), 0, worth);
  for (const step of review.steps.filter((each) => each.luck)) mark("luck", signOfLuck(step), step.last, (step.after + step.then) / 2);
  for (const step of faults) mark("fault", SIGNS[step.label], (step.first - 1 + step.last) / 2, (step.before + step.after) / 2);
}
