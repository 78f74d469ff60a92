// Shows one launch at a time and steps through its frames. Without it, all launches are listed.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const numbers = (text) => text.split(" ").map(Number);

function addCursor(svg, shape) {
  const cursor = document.createElementNS(svg.namespaceURI, shape);
  cursor.classList.add("cursor");
  return svg.appendChild(cursor);
}

function place(cursor, attributes) {
  cursor.style.visibility = attributes ? "" : "hidden";
  for (const [name, value] of Object.entries(attributes ?? {})) cursor.setAttribute(name, value);
}

// A chart against time. Its data-frame has the axis's range, then left, right, top and bottom.
function timeChart(svg) {
  const [first, last, left, right, top, bottom] = numbers(svg.dataset.frame);
  const cursor = addCursor(svg, "line");
  const label = addCursor(svg, "text");
  return {
    svg,
    show(time, frameNumber) {
      const x = left + ((time - first) / (last - first)) * (right - left);
      const within = x >= left && x <= right;
      const side = x < (left + right) / 2 ? 1 : -1;
      label.textContent = `frame ${frameNumber}`;
      place(cursor, within ? { x1: x, x2: x, y1: top, y2: bottom } : null);
      place(label, within ? { x: x + 5 * side, y: bottom - 5, "text-anchor": side > 0 ? "start" : "end" } : null);
    },
    timeAt(event) {
      const pointer = new DOMPoint(event.clientX, event.clientY);
      const x = pointer.matrixTransform(svg.getScreenCTM().inverse()).x;
      return first + ((x - left) / (right - left)) * (last - first);
    },
  };
}

function startStepper(launch) {
  const stepper = launch.querySelector(".stepper");
  if (!stepper?.hidden) return;
  stepper.hidden = false;
  for (const part of all(".timed, .close-ups", launch)) part.classList.add("stepping");
  const slider = stepper.querySelector("input");
  const frames = all(".close-up", launch);
  const times = frames.map((frame) => Number(frame.dataset.time));
  const charts = all(".timed svg", launch).map(timeChart);
  const outlines = all(".scene svg", launch).map((svg) => addCursor(svg, "g"));

  function show(wanted) {
    slider.value = wanted; // The slider keeps it within range.
    const frame = frames[slider.valueAsNumber];
    for (const other of frames) other.classList.toggle("current", other === frame);
    stepper.querySelector("output").textContent = frame.dataset.reading;
    slider.setAttribute("aria-valuetext", frame.dataset.reading);
    for (const chart of charts) chart.show(times[slider.valueAsNumber], frame.dataset.number);
    for (const group of outlines) group.replaceChildren(...all(".body", frame).map((body) => body.cloneNode()));
  }

  function showNearest(values, wanted) {
    const distances = values.map((value) => (Number.isNaN(value) ? Infinity : Math.abs(value - wanted)));
    show(distances.indexOf(Math.min(...distances)));
  }

  slider.addEventListener("input", () => show(slider.valueAsNumber));
  for (const button of all("button", stepper)) {
    button.addEventListener("click", () => show(slider.valueAsNumber + Number(button.dataset.step)));
  }
  for (const chart of charts) {
    for (const kind of ["pointerdown", "pointermove"]) {
      chart.svg.addEventListener(kind, (event) => event.buttons === 1 && showNearest(times, chart.timeAt(event)));
    }
  }
  const scene = Number(launch.querySelector(".frames").dataset.scene);
  showNearest(frames.map((frame) => Number(frame.dataset.number)), scene);
}

function startChooser() {
  const launches = all(".launch");
  const chooser = document.getElementById("chooser");
  if (!chooser) return launches.forEach(startStepper);
  const select = chooser.querySelector("select");

  function show(wanted) {
    select.selectedIndex = Math.max(0, Math.min(wanted, launches.length - 1));
    launches.forEach((launch, i) => launch.classList.toggle("put-away", i !== select.selectedIndex));
    startStepper(launches[select.selectedIndex]);
  }

  // The address keeps the choice through a reload, and through a link followed and Back.
  function choose(wanted) {
    show(wanted);
    history.replaceState(null, "", `#${launches[select.selectedIndex].id}`);
  }

  function follow(hash) {
    const wanted = launches.findIndex((launch) => `#${launch.id}` === hash);
    if (wanted >= 0) show(wanted);
  }

  chooser.hidden = false;
  select.addEventListener("change", () => choose(select.selectedIndex));
  for (const button of all("button", chooser)) {
    button.addEventListener("click", () => choose(select.selectedIndex + Number(button.dataset.step)));
  }
  // Before the browser follows the link, since it cannot scroll to what is put away.
  for (const link of all('a[href^="#launch-"]')) link.addEventListener("click", () => follow(link.hash));
  addEventListener("hashchange", () => follow(location.hash));
  show(launches.findIndex((launch) => !launch.classList.contains("put-away")));
  follow(location.hash);
}

// Paper cannot be unfolded, and must have every finding.
function unfoldForPrint() {
  let folded = [];
  addEventListener("beforeprint", () => {
    folded = all("#findings > li > details:not([open])");
    for (const details of folded) details.open = true;
  });
  addEventListener("afterprint", () => {
    for (const details of folded) details.open = false;
  });
}

startChooser();
unfoldForPrint();
