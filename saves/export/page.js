"use strict";
const byId = (id) => document.getElementById(id);
const run = JSON.parse(byId("data").textContent);
const turns = run.turns;
const scrubber = byId("scrubber");
const TURNS_SHOWN = 60;
let timer = null;

// The only way that anything gets onto the page: `append` turns a string into a text node.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children.filter((child) => child));
  return element;
}
const line = (className, ...children) => make("p", className, ...children);
const words = (className, text) => make("span", className, text);

function fill(id, children, toEnd) {
  const pane = byId(id);
  pane.replaceChildren(...children.filter((child) => child));
  pane.scrollTop = toEnd ? pane.scrollHeight : 0;
}

function inTranscript(turn) {
  if (turn.turn === 0) return [line("", turn.observation)];
  const points = turn.score - turns[turn.turn - 1].score;
  const tags = make("span", "",
    points && words(points > 0 ? "good" : "bad", `${points > 0 ? "+" : ""}${points} `),
    turn.outcome && words(turn.outcome === "victory" ? "good" : "bad", `${turn.outcome} `),
    words(turn.by === "human" ? "lit" : "cool", turn.chooser),
    words("muted", ` ${turn.turn}`));
  return [
    ...turn.remarks.filter((each) => each.kind === "hint").map((each) => line("lit", `\nhint: ${each.text}`)),
    line("command", words(turn.by === "human" ? "lit" : "", `> ${turn.action}`), tags),
    line("", turn.observation),
    turn.bookmark !== null && line("lit", `⚑ ${turn.bookmark}`),
  ];
}

function inReasoning(turn) {
  return [
    ...turn.remarks.filter((each) => each.kind !== "hint").map((each) => line("muted", `• ${each.text}`)),
    turn.thinking && line("muted", turn.thinking),
    turn.turn && line("", words("muted", `${turn.turn} `), turn.reasoning, words("cool", ` → ${turn.action}`)),
  ];
}

function inTactic(turn) {
  return turn.transitions.map((each) => line("",
    words("muted", `${turn.turn} `), `${each.source} → ${each.target} `,
    words("muted", `${each.by}: ${each.by === "guard" ? each.condition : each.reason}`)));
}

function show(number) {
  const at = Math.min(Math.max(Math.trunc(number) || 0, 0), turns.length - 1);
  const turn = turns[at];
  const recent = turns.slice(Math.max(0, at - TURNS_SHOWN), at + 1);
  const setUp = turns.findLast((each) => each.turn <= at && each.states);
  scrubber.value = at;
  fill("transcript", recent.flatMap(inTranscript), true);
  fill("reasoning", recent.flatMap(inReasoning), true);
  fill("tactic", [
    line("", ...setUp.states.map((name) => words(name === turn.tactic ? "state now" : "state", name))),
    ...Object.entries(turn.variables).map(([name, value]) => line("", words("muted", `${name} `), String(value))),
    ...recent.flatMap(inTactic).reverse(),
  ]);
  const kinds = { "+": "good", "-": "bad" };
  fill("memory", [
    ...(turn.changes || []).filter((each) => each[0] in kinds).map((each) => line(kinds[each[0]], each)),
    line("", run.memories[turn.memory]),
  ]);
  const most = run.max_score ? `/${run.max_score}` : "";
  byId("status").textContent = `turn ${at} of ${turns.length - 1} · score ${turn.score}${most}`;
  byId("about").textContent = [
    run.release, `branch ${run.branch}`, `model ${setUp.model || "none"}`, `aids ${run.aids.join(", ") || "none"}`,
  ].join(" · ");
}

function drawCurve() {
  const canvas = byId("curve");
  canvas.width = canvas.clientWidth;
  const pen = canvas.getContext("2d");
  const colour = (name) => getComputedStyle(document.body).getPropertyValue(name);
  const low = turns.reduce((least, turn) => Math.min(least, turn.score), 0);
  const high = turns.reduce((most, turn) => Math.max(most, turn.score), 1);
  const x = (turn) => (turn.turn / Math.max(turns.length - 1, 1)) * (canvas.width - 2);
  pen.strokeStyle = colour("--good");
  pen.lineWidth = 2;
  for (const turn of turns) {
    pen.lineTo(x(turn), 28 - ((turn.score - low) / (high - low)) * 26);
    const death = turn.outcome === "death";
    pen.fillStyle = colour(death ? "--bad" : "--lit");
    if (death || turn.by === "human") pen.fillRect(x(turn), death ? 0 : 31, 2, 36);
  }
  pen.stroke();
}

function play(on) {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = on ? "Pause" : "Play";
  if (!on) return;
  if (scrubber.value === scrubber.max) show(0);
  timer = setInterval(() => {
    show(Number(scrubber.value) + 1);
    if (scrubber.value === scrubber.max) play(false);
  }, 1000 / byId("speed").value);
}

const showLinked = () => show(Number(location.hash.slice(1)));
document.title = byId("title").textContent = run.title;
scrubber.max = turns.length - 1;
scrubber.addEventListener("input", () => show(Number(scrubber.value)));
scrubber.addEventListener("change", () => location.replace(`#${scrubber.value}`));
byId("play").addEventListener("click", () => play(timer === null));
byId("speed").addEventListener("change", () => play(timer !== null));
addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step && !event.target.matches("input, select")) show(Number(scrubber.value) + step);
});
addEventListener("hashchange", showLinked);
addEventListener("resize", drawCurve);
showLinked();
drawCurve();
