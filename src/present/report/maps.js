// Draws the maps of the stages. It follows tables.js.
const WIDTH = 760, HEIGHT = 520, FRAME = { left: 80, right: 610, top: 30, bottom: 465 };
const COMPOSITION = "composition", INK = "#1d232a", FAINT = "#c5ccd3";
const TIP_LINES = 12;
const REACH = 12; // from which the pointer finds an alloy

// Lightness rises evenly, as on the colour bars of ingot's pictures.
const colourOf = (share) => `oklch(${0.33 + 0.57 * share} ${0.12 + 0.04 * share} ${292 - 182 * share})`;
const labelOf = (column) => column.label + (column.unit ? ` (${column.unit})` : "");
const qualified = (column) => labelOf(column) + (column.name.includes(".") ? `, ${column.name.split(".")[0]}` : "");

function scaleOf(column) {
  const known = column.values.filter((value) => value !== null);
  let low = Math.min(...known), high = Math.max(...known);
  if (low === high) [low, high] = [low - 0.5, high + 0.5];
  const decade = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = decade * [1, 2, 5, 10].find((factor) => (high - low) / (decade * factor) <= 7);
  const first = Math.ceil(low / step);
  const ticks = Array.from({ length: 8 }, (_, i) => Number(((first + i) * step).toPrecision(12)));
  return { ticks: ticks.filter((tick) => tick <= high), share: (value) => (value - low) / (high - low) };
}

function write(pen, text, x, y, align, turned) {
  pen.save();
  pen.translate(x, y);
  if (turned) pen.rotate(-Math.PI / 2);
  pen.textAlign = align;
  pen.fillText(text, 0, 0, 300);
  pen.restore();
}

function line(pen, from, to) {
  pen.beginPath();
  pen.moveTo(...from);
  pen.lineTo(...to);
  pen.stroke();
}

const between = (from, to, share) => from.map((value, axis) => value + share * (to[axis] - value));

// Each side of a triangle is the scale of the corner that it runs to. Other polygons have a scale
// on each spoke, for that element added to equal parts of the others.
function drawScales(pen, corners, points, centre) {
  const count = points.length;
  pen.save();
  Object.assign(pen, { strokeStyle: FAINT, fillStyle: "#59636e", font: "11px sans-serif" });
  points.forEach((point, i) => {
    const [next, other] = [points[(i + 1) % count], points[(i + 2) % count]];
    if (count > 3) line(pen, centre, point);
    else write(pen, `${corners[i].name} (at.%)`, ...between(centre, between(other, point, 0.5), 1.22), ["right", "center", "left"][i]);
    for (const share of [0.2, 0.4, 0.6, 0.8]) {
      if (count === 3) {
        line(pen, between(next, point, share), between(other, point, share));
        write(pen, 100 * share, ...between(centre, between(other, point, share), 1.08), "center");
      } else if (share > 1.5 / count) {
        const place = between(centre, point, (share * count - 1) / (count - 1));
        pen.fillRect(place[0] - 1.5, place[1] - 1.5, 3, 3);
        write(pen, 100 * share, place[0] + 4, place[1] - 7, "left");
      }
    }
  });
  if (count > 3) write(pen, "scales in at.%", 8, 12, "left");
  pen.restore();
}

// Each alloy lies at the weighted mean of the corners: for three, the usual ternary diagram.
function layOutCorners(pen, corners) {
  const count = corners.length, radius = count === 3 ? 285 : 215;
  const centre = [345, count === 3 ? 335 : 255];
  const at = (i, reach) => {
    const angle = Math.PI / 2 + Math.PI / count - (2 * Math.PI * i) / count;
    return [centre[0] + reach * Math.cos(angle), centre[1] + reach * Math.sin(angle)];
  };
  pen.beginPath();
  corners.forEach((corner, i) => {
    pen.lineTo(...at(i, radius));
    write(pen, corner.name, ...at(i, radius + 24), "center");
  });
  pen.closePath();
  pen.stroke();
  const points = corners.map((_, i) => at(i, radius));
  drawScales(pen, corners, points, centre);
  return (row) => [0, 1].map((axis) =>
    corners.reduce((sum, corner, i) => sum + corner.values[row] * points[i][axis], 0));
}

function layOutAxes(pen, x, y) {
  const across = scaleOf(x), up = scaleOf(y), margin = 10;
  const toX = (value) => FRAME.left + margin + across.share(value) * (FRAME.right - FRAME.left - 2 * margin);
  const toY = (value) => FRAME.bottom - margin - up.share(value) * (FRAME.bottom - FRAME.top - 2 * margin);
  pen.strokeRect(FRAME.left, FRAME.top, FRAME.right - FRAME.left, FRAME.bottom - FRAME.top);
  for (const tick of across.ticks) {
    pen.fillRect(toX(tick), FRAME.bottom, 1, 4);
    write(pen, tick, toX(tick), FRAME.bottom + 15, "center");
  }
  for (const tick of up.ticks) {
    pen.fillRect(FRAME.left - 4, toY(tick), 4, 1);
    write(pen, tick, FRAME.left - 8, toY(tick), "right");
  }
  write(pen, labelOf(x), (FRAME.left + FRAME.right) / 2, FRAME.bottom + 38, "center");
  write(pen, labelOf(y), 12, (FRAME.top + FRAME.bottom) / 2, "center", true);
  return (row) => (x.values[row] === null || y.values[row] === null ? null : [toX(x.values[row]), toY(y.values[row])]);
}

function drawColourBar(pen, column, scale) {
  const left = FRAME.right + 45, height = FRAME.bottom - FRAME.top;
  for (const tick of scale.ticks) write(pen, tick, left + 22, FRAME.bottom - scale.share(tick) * height, "left");
  write(pen, labelOf(column), WIDTH - 12, FRAME.top + height / 2, "center", true);
  for (let i = 0; i < height; i++) {
    pen.fillStyle = colourOf(i / height);
    pen.fillRect(left, FRAME.bottom - i - 1, 16, 1.5);
  }
}

function drawPoint(pen, place, radius, colour, isExtrapolated) {
  pen.beginPath();
  pen.arc(...place, radius, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: colour, strokeStyle: colour, lineWidth: 1 });
  if (isExtrapolated) pen.stroke();
  else pen.fill();
}

function drawRing(pen, place, colour, text) {
  pen.beginPath();
  pen.arc(...place, 7, 0, 2 * Math.PI);
  Object.assign(pen, { strokeStyle: "#fff", lineWidth: 4 });
  pen.stroke();
  Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: 2, font: "bold 14px sans-serif" });
  pen.stroke();
  Object.assign(pen, { strokeStyle: "#fff", lineWidth: 3, textAlign: "center" });
  // Finalists often lie close together, so each number takes its own side of its ring.
  const angle = (2 * Math.PI * (Number(text) - 2)) / 5;
  const label = [place[0] + 18 * Math.cos(angle), place[1] + 18 * Math.sin(angle)];
  pen.strokeText(text, ...label);
  pen.fillText(text, ...label);
}

// Sets map.places to where each row was drawn, and map.order to the rows from the bottom up.
function draw(map, { x, y, colour }) {
  const pen = map.canvas.getContext("2d"), zoom = map.canvas.width / WIDTH;
  pen.setTransform(zoom, 0, 0, zoom, 0, 0);
  pen.clearRect(0, 0, WIDTH, HEIGHT);
  Object.assign(pen, { font: "13px sans-serif", textBaseline: "middle", fillStyle: INK, strokeStyle: "#59636e", lineWidth: 1 });
  const place = x ? layOutAxes(pen, x, y) : layOutCorners(pen, map.corners);
  const scale = scaleOf(colour), values = colour.values, finalists = map.finalist.values;
  drawColourBar(pen, colour, scale);
  map.radius = values.length > 500 ? 3 : 5;
  map.places = values.map((_, row) => place(row));
  const height = (row) => (finalists[row] ? 2 : values[row] === null ? -1 : scale.share(values[row]));
  map.order = [...values.keys()].filter((row) => map.places[row]).sort((a, b) => height(a) - height(b));
  for (const row of map.order)
    drawPoint(pen, map.places[row], map.radius, values[row] === null ? FAINT : colourOf(scale.share(values[row])),
      map.isExtrapolated(row));
  for (const row of map.order) {
    if (map.pinned.has(row)) drawRing(pen, map.places[row], INK, "");
    if (finalists[row]) drawRing(pen, map.places[row], "#d55e00", finalists[row]);
  }
  const rows = (count) => `${count} row${count === 1 ? "" : "s"}`;
  const grey = map.order.filter((row) => values[row] === null).length, lost = values.length - map.order.length;
  map.figure.querySelector(".legend").textContent = [
    map.order.some((row) => finalists[row]) && "Numbered rings are the finalists.",
    map.order.some(map.isExtrapolated) && "Hollow points are extrapolated.",
    grey && `Grey, without a value to colour by: ${rows(grey)}.`,
    lost && `Not drawn, without a value on an axis: ${rows(lost)}.`,
  ].filter(Boolean).join(" ");
}

function addMenu(map, title, columns, chosen) {
  const label = make("label"), menu = make("select");
  menu.append(...columns.map((column) => new Option(qualified(column), column.name, false, column.name === chosen)));
  label.append(`${title} `, menu);
  map.canvas.before(label);
  return menu;
}

function cornersOf(figure, columns) {
  if (figure.dataset.space === "ternary")
    return [1, 2, 3].map((n) => ({
      name: figure.dataset[`component_${n}`],
      values: columns.find(({ name }) => name === `share_${n}`).values,
    }));
  return columns
    .filter(({ name, values }) => /^x_[A-Z][a-z]?$/.test(name) && values.some((value) => value > 0))
    .map(({ name, values }) => ({ name: name.slice(2), values }));
}

function pointerOn(map, event) {
  const box = map.canvas.getBoundingClientRect();
  return [((event.clientX - box.left) * WIDTH) / box.width, ((event.clientY - box.top) * HEIGHT) / box.height];
}

// The uppermost point under the pointer, or else the nearest; -1 if none is within reach.
function rowAt(map, [x, y]) {
  let found = -1, least = REACH;
  for (const row of map.order) {
    const distance = Math.max(map.radius, Math.hypot(map.places[row][0] - x, map.places[row][1] - y));
    if (distance <= least) [found, least] = [row, distance];
  }
  return found;
}

function showTip(map, event) {
  const row = rowAt(map, pointerOn(map, event)), tip = map.tip, box = map.figure.getBoundingClientRect();
  tip.hidden = row < 0;
  if (tip.hidden) return;
  const told = map.columns.filter(({ role }) => !["composition", "detail", "domain"].includes(role));
  tip.textContent = [
    map.alloy.values[row],
    ...(map.isExtrapolated(row) ? ["Extrapolated"] : []),
    ...[...new Set([...map.shown, ...told])]
      .filter(({ values }) => values[row] !== null)
      .slice(0, TIP_LINES)
      .map((column) => `${qualified(column)}: ${column.values[row]}`),
  ].join("\n");
  tip.style.left = `${Math.max(0, Math.min(event.clientX - box.left + 16, box.width - tip.offsetWidth))}px`;
  tip.style.top = `${event.clientY - box.top + 12}px`;
}

function listPinned(map) {
  map.pins.replaceChildren();
  if (!map.pinned.size) return;
  const table = make("table", { className: "sortable" }), head = table.createTHead().insertRow(), body = table.createTBody();
  const columns = [map.alloy, ...map.columns];
  const classOf = ({ role }, i) => (i === 0 ? "text" : role === "composition" || role === "detail" ? "detail" : "");
  columns.forEach((column, i) => {
    const cell = head.appendChild(make("th", { className: classOf(column, i) }));
    cell.dataset.name = column.name;
    cell.appendChild(make("button")).append(column.label, make("small", { textContent: column.unit }));
  });
  for (const row of map.pinned)
    body.insertRow().append(...columns.map((column, i) =>
      make("td", { className: classOf(column, i), textContent: column.values[row] ?? "" })));
  map.pins.appendChild(make("div", { className: "scroll" })).append(table);
  equip(table, "selection", make("button", { textContent: "Clear", onclick: () => pin(map, []) }));
}

function pin(map, rows) {
  map.pinned = new Set(rows);
  map.redraw();
  listPinned(map);
}

// A click pins or releases one alloy, and a drag pins all in its rectangle.
function select(map, from, to) {
  if (Math.hypot(to[0] - from[0], to[1] - from[1]) < 4) {
    const row = rowAt(map, to);
    if (row >= 0 && !map.pinned.delete(row)) map.pinned.add(row);
    pin(map, map.pinned);
    return;
  }
  const inside = (place) => place.every((value, axis) => (value - from[axis]) * (value - to[axis]) <= 0);
  pin(map, [...map.pinned, ...map.order.filter((row) => inside(map.places[row])).reverse()]);
}

function followPointer(map) {
  let start = null;
  map.canvas.onpointerdown = (event) => (start = pointerOn(map, event));
  map.canvas.onpointermove = (event) => {
    showTip(map, event);
    if (!start) return;
    const [x, y] = pointerOn(map, event), pen = map.canvas.getContext("2d");
    map.redraw();
    Object.assign(pen, { strokeStyle: INK, lineWidth: 1 });
    pen.strokeRect(...start, x - start[0], y - start[1]);
  };
  map.canvas.onpointerup = (event) => {
    if (start) select(map, start, pointerOn(map, event));
    start = null;
  };
  map.canvas.onpointerleave = () => {
    if (start) map.redraw();
    [start, map.tip.hidden] = [null, true];
  };
}

function buildMap(figure) {
  const [alloy, finalist, ...all] = JSON.parse(figure.querySelector("script").textContent);
  const columns = all.filter(({ values }) => values.some((value) => value !== null));
  const domains = columns.filter(({ role }) => role === "domain");
  const map = {
    figure, alloy, finalist, columns,
    corners: cornersOf(figure, columns),
    canvas: make("canvas", { width: 2 * WIDTH, height: 2 * HEIGHT }),
    tip: make("div", { className: "tip", hidden: true }),
    pins: make("div", { className: "pins" }),
    pinned: new Set(),
    isExtrapolated: (row) => domains.some(({ values }) => values[row] === 0),
  };
  figure.prepend(map.canvas, map.tip);
  figure.append(map.pins);

  const main = figure.dataset.main_column;
  const views = map.corners.length >= 3 ? [{ name: COMPOSITION, label: "Composition" }, ...columns] : columns;
  const x = addMenu(map, "Across", views, figure.dataset.space === "path" ? "share_2" : views[0].name);
  const y = addMenu(map, "Up", columns, main), colour = addMenu(map, "Colour", columns, main);
  const named = (menu) => columns.find(({ name }) => name === menu.value);
  map.redraw = () => {
    y.disabled = x.value === COMPOSITION && !named(x);
    map.shown = (named(x) ? [x, y, colour] : [colour]).map(named);
    draw(map, { x: named(x), y: named(y), colour: named(colour) });
  };
  for (const menu of [x, y, colour]) menu.onchange = map.redraw;
  followPointer(map);
  map.redraw();
}

// A stage's map is drawn when the stage is first opened.
for (const stage of document.querySelectorAll(".stage")) {
  const figure = stage.querySelector(".map");
  if (figure && stage.open) buildMap(figure);
  else if (figure) stage.addEventListener("toggle", () => buildMap(figure), { once: true });
}
