// The setup page. Its input fields hold all that the user has said; the rest is drawn from them.
// Places are in pixels of the video, where (0, 0) is the centre of the top-left pixel.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").dataset.json);
const frames = [...byId("data").children];
const stage = byId("stage");

const MARK_ADVICE = "on the ruler's graduated edge, or at one end of a known length along the " +
    "groove. The further apart the two marks, the better.";
const TARGETS = [
  { id: "ball", name: "Ball", tag: "ball", colour: "#3df58c",
    advice: "Click the centre of the lower ball where it rests before the release, and fit the circle to it." },
  { id: "release_led", name: "LED 1: release", tag: "LED 1", colour: "#ffd83d",
    advice: "Click the LED that switches when the body is let go." },
  { id: "detach_led", name: "LED 2: detachment", tag: "LED 2", colour: "#ff8ad8",
    advice: "Click the LED that switches when the upper ball leaves the wall." },
  { id: "mark_a", name: "Ruler mark A", tag: "A", colour: "#4dd8ff", advice: `Click a tick ${MARK_ADVICE}` },
  { id: "mark_b", name: "Ruler mark B", tag: "B", colour: "#4dd8ff", advice: `Click another ${MARK_ADVICE}` },
];
const [BALL, RELEASE_LED, DETACH_LED, MARK_A, MARK_B] = TARGETS;
const MAGNIFICATION = 6;
const NUDGE_PX = 0.25;
const FAR_NUDGE_PX = 5;

let chosen = BALL;
let pointer = null;  // Where the magnifier looks while the pointer is on the picture.

// Reading and writing the fields.

function numberIn(id) {
  const field = byId(id);
  return field && field.value !== "" && field.validity.valid ? field.valueAsNumber : null;
}

function ownPlace(target) {
  const [x, y, radius] = ["x", "y", "radius"].map((axis) => numberIn(`${target.id}-${axis}`));
  return x === null || y === null || (target === BALL && radius === null) ? null : { x, y, radius };
}

const placeOf = (target) => ownPlace(target) ?? data.found[target.id] ?? null;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const shownFrame = () => frames[byId("shown").valueAsNumber];

function setPlace(target, place) {
  const limits = { x: [0, data.width - 1], y: [0, data.height - 1], radius: [2, data.width] };
  for (const field of target.row.querySelectorAll("[data-axis]")) {
    const axis = field.dataset.axis;
    field.value = place ? Number(clamp(place[axis], ...limits[axis]).toFixed(2)) : "";
  }
  update();
}

function moveChosen(change) {
  const start = placeOf(chosen) ?? { x: data.width / 2, y: data.height / 2, radius: data.width / 32 };
  setPlace(chosen, { ...start, ...change(start) });
}

// The rig file.

function lengthText(id) {
  const [value, u] = [numberIn(id), numberIn(`${id}-u`)];
  return value === null || u === null ? value : `{ value = ${value}, u = ${u} }`;
}

function placeText(target) {
  const place = ownPlace(target);
  return place && `[${[place.x, place.y, place.radius].filter((n) => n !== null).join(", ")}]`;
}

function assignments(table, values) {
  const prefix = data.hasDottedKeys ? `${table}.` : "";
  const given = Object.entries(values).filter(([, value]) => value !== null);
  return given.map(([key, value]) => `${prefix}${key} = ${value}\n`).join("");
}

// Leaves out what is incomplete, and says so.
function rigFile() {
  const problems = [];
  const hints = Object.fromEntries([BALL, RELEASE_LED, DETACH_LED].map((t) => [t.id, placeText(t)]));
  const marks = [placeText(MARK_A), placeText(MARK_B), lengthText("ruler_marks_apart_mm")];
  if (!marks.includes(null)) {
    hints.ruler_marks = `[${marks[0]}, ${marks[1]}]`;
    hints.ruler_marks_apart_mm = marks[2];
  } else if (marks.some((part) => part !== null)) {
    problems.push("The ruler marks are left out until both are placed and their distance is given.");
  }
  const [first, last] = [numberIn("first"), numberIn("last")];
  if ((first ?? 0) >= (last ?? data.lastFrame)) {
    problems.push("The frames are left out until the first comes before the last.");
  } else if (first !== null || last !== null) {
    hints.frames = `[${first ?? 0}, ${last ?? data.lastFrame}]`;
  }
  if (document.querySelector("input:invalid")) problems.push("Fields in red are left out.");
  const offset = { toward_camera_mm: lengthText("toward_camera_mm"), above_mm: lengthText("above_mm") };
  const text = data.beforeOffset + assignments("ruler", offset) + data.beforeHints + assignments("hints", hints);
  return { text, problems };
}

// Drawing.

// Each mark as a path, which the picture and the magnifier both draw. `unit` is a screen pixel.
function shapes(unit) {
  const ring = (p, r) => `M${p.x - r} ${p.y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
  const cross = (p) => [[1, 0], [-1, 0], [0, 1], [0, -1]].map(([dx, dy]) =>
    `M${p.x + 3 * unit * dx} ${p.y + 3 * unit * dy}l${8 * unit * dx} ${8 * unit * dy}`).join("");
  const all = data.found.ticks.map((tick) => ({ path: ring(tick, 2 * unit), colour: MARK_A.colour }));
  for (const target of TARGETS) {
    const place = placeOf(target);
    if (!place) continue;
    const isFound = !ownPlace(target);
    const radius = target === BALL ? place.radius : Math.max(place.radius ?? 0, 11 * unit);
    const path = ring(place, radius) + (isFound ? "" : cross(place));
    // The LEDs often stand side by side, where two labels would not fit.
    const y = target === DETACH_LED ? place.y + radius + 15 * unit : place.y - radius - 6 * unit;
    all.push({ ...target, path, isFound, x: place.x, y });
  }
  return all;
}

function drawMarks() {
  const svg = byId("marks");
  const add = (tag, attributes) => {
    const element = svg.appendChild(document.createElementNS(svg.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  };
  svg.replaceChildren();
  const unit = data.width / stage.clientWidth;
  for (const { path, colour, isFound, tag, x, y } of shapes(unit)) {
    add("path", { d: path, color: colour, class: isFound ? "found" : "" });
    if (tag) add("text", { x, y, color: colour, "font-size": 13 * unit }).textContent = tag;
  }
}

function drawMagnifier() {
  const canvas = byId("magnifier");
  const pen = canvas.getContext("2d");
  const centre = pointer ?? placeOf(chosen) ?? { x: data.width / 2, y: data.height / 2 };
  // The ball's whole rim must be in view to fit a circle to it.
  const radius = chosen === BALL ? placeOf(BALL)?.radius ?? data.width / 32 : 0;
  const zoom = Math.min(MAGNIFICATION, 0.4 * canvas.height / radius);
  pen.resetTransform();
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.setTransform(zoom, 0, 0, zoom, canvas.width / 2 - zoom * centre.x, canvas.height / 2 - zoom * centre.y);
  if (shownFrame().complete) pen.drawImage(shownFrame(), -0.5, -0.5);
  pen.lineWidth = 1.5 / zoom;
  for (const { path, colour, isFound } of shapes(1.5 / zoom)) {
    pen.strokeStyle = colour;
    pen.setLineDash(isFound ? [5 / zoom, 4 / zoom] : []);
    pen.stroke(new Path2D(path));
  }
  if (!pointer) return;
  pen.resetTransform();
  pen.fillStyle = "#ff2d2d";
  pen.fillRect(canvas.width / 2 - 0.5, 0, 1, canvas.height);
  pen.fillRect(0, canvas.height / 2 - 0.5, canvas.width, 1);
}

function statusOf(target) {
  if (ownPlace(target)) return ["yours", "plain"];
  if (data.found[target.id]) return ["found", "good"];
  const isMark = target === MARK_A || target === MARK_B;
  return isMark && data.found.ticks.length > 0 ? ["ruler found", "good"] : ["not found", "unsure"];
}

function update() {
  for (const target of TARGETS) {
    const badge = target.row.querySelector("span");
    [badge.textContent, badge.className] = statusOf(target);
    target.row.classList.toggle("chosen", target === chosen);
    target.row.querySelector("[type=radio]").checked = target === chosen;
  }
  byId("advice").textContent = chosen.advice;
  const frame = shownFrame();
  if (byId("picture").alt !== frame.alt) Object.assign(byId("picture"), { src: frame.src, alt: frame.alt });
  byId("shown-label").value = `${frame.alt} of ${data.lastFrame}`;
  byId("shown").setAttribute("aria-valuetext", frame.alt);
  drawMarks();
  drawMagnifier();
  const { text, problems } = rigFile();
  byId("rig").value = text;
  byId("download").href = `data:application/toml;charset=utf-8,${encodeURIComponent(text)}`;
  byId("problems").textContent = problems.join(" ");
  byId("problems").hidden = problems.length === 0;
  byId("copied").textContent = "";
}

// What the user does.

function onPointer(event) {
  const box = stage.getBoundingClientRect();
  pointer = {
    x: (event.clientX - box.left) / box.width * data.width - 0.5,
    y: (event.clientY - box.top) / box.height * data.height - 0.5,
  };
  if (event.type === "pointerdown" && event.button === 0) stage.setPointerCapture(event.pointerId);
  if (stage.hasPointerCapture(event.pointerId)) moveChosen(() => pointer);
  else drawMagnifier();
}

function onKey(event) {
  const step = event.shiftKey ? FAR_NUDGE_PX : NUDGE_PX;
  const nudge = (dx, dy) => () => moveChosen((p) => ({ x: p.x + dx * step, y: p.y + dy * step }));
  const resize = (by) => () => chosen === BALL && moveChosen((p) => ({ radius: p.radius + by }));
  const actions = {
    "ArrowLeft": nudge(-1, 0), "ArrowRight": nudge(1, 0), "ArrowUp": nudge(0, -1), "ArrowDown": nudge(0, 1),
    "+": resize(1), "=": resize(1), "-": resize(-1),
    ",": () => byId("shown").stepDown(), ".": () => byId("shown").stepUp(),
    "Delete": () => setPlace(chosen, null), "Backspace": () => setPlace(chosen, null),
  };
  TARGETS.forEach((target, i) => { actions[i + 1] = () => { chosen = target; }; });
  if (!Object.hasOwn(actions, event.key) || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  pointer = null;
  actions[event.key]();
  update();
}

async function copyRig() {
  try {
    await navigator.clipboard.writeText(byId("rig").value);
    byId("copied").textContent = "Copied.";
  } catch {
    byId("rig").select();
    byId("copied").textContent = "The browser would not copy. The text is selected: press Ctrl+C.";
  }
}

function addRow(target) {
  const row = target.row = byId("target").content.firstElementChild.cloneNode(true);
  row.id = target.id;
  row.querySelector("b").textContent = target.name;
  row.querySelector("i").style.background = target.colour;
  if (target !== BALL) row.querySelector("[data-axis=radius]").parentElement.remove();
  for (const field of row.querySelectorAll("[data-axis]")) {
    const axis = field.dataset.axis;
    field.id = `${target.id}-${axis}`;
    field.placeholder = data.found[target.id]?.[axis].toFixed(1) ?? "";
    if (axis !== "radius") Object.assign(field, { min: 0, max: (axis === "x" ? data.width : data.height) - 1 });
    // Typing one number adopts the others from what was found.
    field.addEventListener("change", () => {
      if (field.value === "" || !field.validity.valid || ownPlace(target) || !data.found[target.id]) return;
      setPlace(target, { ...data.found[target.id], [axis]: field.valueAsNumber });
    });
  }
  row.querySelector("[type=radio]").addEventListener("input", () => { chosen = target; });
  row.querySelector("button").addEventListener("click", () => setPlace(target, null));
  byId("targets").append(row);
}

function start() {
  TARGETS.forEach(addRow);
  stage.style.setProperty("--aspect", data.width / data.height);
  byId("marks").setAttribute("viewBox", `-0.5 -0.5 ${data.width} ${data.height}`);
  byId("last").placeholder = data.lastFrame;
  for (const [id, value] of Object.entries(data.given)) byId(id).value = Number(value.toPrecision(12));
  const launch = data.found.frames;
  byId("launch-frames").textContent = launch ?
    `The first launch spans frames ${launch[0]} to ${launch[1]}. Leave these empty to search them all.` :
    "No launch was found. Narrow the search to one: from the ball at rest to just after the landing.";
  byId("shown").max = frames.length - 1;
  byId("shown").value = Math.max(0, frames.findIndex((frame) => Number(frame.dataset.frame) === launch?.[0]));
  chosen = TARGETS.find((target) => statusOf(target)[1] === "unsure") ?? BALL;

  document.addEventListener("input", update);
  stage.addEventListener("pointerdown", onPointer);
  stage.addEventListener("pointermove", onPointer);
  stage.addEventListener("pointerleave", () => { pointer = null; drawMagnifier(); });
  stage.addEventListener("keydown", onKey);
  byId("copy").addEventListener("click", copyRig);
  for (const button of document.querySelectorAll("[data-takes-frame]")) {
    button.addEventListener("click", () => {
      byId(button.dataset.takesFrame).value = shownFrame().dataset.frame;
      update();
    });
  }
  window.addEventListener("resize", drawMarks);
  window.addEventListener("load", drawMagnifier);
  update();
}

start();
