// Search, folding and copying. The page is whole without this, as mail readers need it to be.
"use strict";

const ROWS_AT_ONCE = 10;
const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// A cause is found by what it says of itself. Its commands name the same files as all the others.
const causes = new Map(all("details.cause").map((element) => [element.id, {
  element,
  title: element.querySelector(".title").textContent,
  text: all(".name, .next, .values, figure", element).map((part) => part.textContent).join("\n").toLowerCase(),
  days: new Map(element.dataset.days.split(" ").map((pair) => pair.split(":"))),
  badge: element.querySelector(".title").insertAdjacentElement("afterend",
    Object.assign(document.createElement("span"), { className: "matches" })),
}]));

// letter_index.c writes these rows.
const index = JSON.parse(byId("index").textContent);
const letters = index.letters.map(([mended, id, line, day, source, labels, ...numbers]) => {
  const letter = {
    mended, id, day: index.texts[day], place: `${index.texts[source]}:${line}`, labels: index.texts[labels],
    causes: numbers.map((number) => causes.get(`cause-${number}`)).filter(Boolean),
  };
  const titles = letter.causes.map((cause) => cause.title);
  letter.text = [id, letter.day, letter.place, letter.labels, ...titles].join("\n").toLowerCase();
  return letter;
});

const search = byId("search");
const bars = all(".days [data-day]");
const shown = () => all("details.cause:not([hidden])");
const allOpen = () => shown().length > 0 && shown().every((element) => element.open);
let matches = [];

function labelButton() {
  byId("open-all").textContent = allOpen() ? "Close all" : "Open all";
}

function setOpen(elements, open) {
  for (const element of elements) element.open = open;
  labelButton();
}

// The box holds the whole state: a click on a day's bar only writes that day into it.
function query() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const day = words.find((word) => bars.some((bar) => bar.dataset.day === word));
  return { day, words: words.filter((word) => word !== day) };
}

function showMoreLetters() {
  const body = byId("letters").tBodies[0];
  for (const letter of matches.slice(body.rows.length, ROWS_AT_ONCE + 4 * body.rows.length)) {
    const row = body.insertRow();
    for (const text of [letter.id, letter.day, letter.place, letter.labels]) {
      add(row.insertCell(), "bdi", { textContent: text });
    }
    const cell = row.insertCell();
    if (letter.mended) add(cell, "span", { className: "trend gone", textContent: "mended" });
    for (const { element, title } of letter.causes) add(cell, "a", { href: `#${element.id}`, textContent: title });
    if (!letter.causes.length) cell.append("one of the smaller causes");
  }
  byId("letters").hidden = matches.length === 0;
  byId("more").textContent = counted(matches.length - body.rows.length, "more letter");
  byId("more").hidden = body.rows.length === matches.length;
}

function filterCauses({ day, words }) {
  const counts = new Map();
  for (const cause of matches.flatMap((letter) => letter.causes)) counts.set(cause, (counts.get(cause) ?? 0) + 1);
  for (const cause of causes.values()) {
    // A day's counts are whole, even where the index is not.
    const count = day && !words.length ? Number(cause.days.get(day) ?? 0) : counts.get(cause);
    const says = words.every((word) => cause.text.includes(word)) && (!day || cause.days.has(day));
    cause.element.hidden = !count && !says;
    cause.badge.textContent = count ? `${count.toLocaleString("en")} found` : "";
  }
  for (const section of all("section.causes")) section.hidden = !section.querySelector("details:not([hidden])");
}

function filter() {
  const { day, words } = query();
  const active = Boolean(day) || words.length > 0;
  const isExact = (letter) => words.includes(letter.id.toLowerCase());
  matches = letters
    .filter((letter) => active && (!day || letter.day === day || letter.id.includes(day)))
    .filter((letter) => words.every((word) => letter.text.includes(word)))
    .sort((a, b) => isExact(b) - isExact(a));
  filterCauses({ day, words });
  byId("letters").tBodies[0].replaceChildren();
  showMoreLetters();
  byId("elsewhere").hidden = matches.length > 0 && !document.querySelector(".limit");
  byId("results").hidden = byId("clear").hidden = !active;
  byId("found").value = `“${search.value.trim()}” finds ${counted(matches.length, "letter")}, ` +
    `and ${shown().length} of ${counted(causes.size, "cause")}`;
  for (const bar of bars) bar.setAttribute("aria-pressed", bar.dataset.day === day);
  if (active && shown().length === 1) setOpen(shown(), true);
  labelButton();
}

function searchFor(words) {
  search.value = words.filter(Boolean).join(" ");
  filter();
}

function toggleDay(bar) {
  const { day, words } = query();
  searchFor([day === bar.dataset.day ? "" : bar.dataset.day, ...words]);
}

function reveal(element) {
  if (element.hidden) searchFor([]);
  element.open = true;
}

async function copy(button, code) {
  const preamble = document.querySelector("#preamble code");
  const lines = preamble && preamble !== code ? [preamble, code] : [code];
  try {
    await navigator.clipboard.writeText(lines.map((line) => line.textContent).join("\n"));
    button.textContent = "Copied";
  } catch {
    // A page that came by plain HTTP may not touch the clipboard.
    getSelection().selectAllChildren(code);
    button.textContent = "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

for (const code of all(".command code")) {
  const button = add(code.parentNode, "button", { type: "button", textContent: "Copy" });
  button.addEventListener("click", () => copy(button, code));
}
for (const bar of bars) {
  bar.tabIndex = 0;
  bar.setAttribute("role", "button");
  bar.addEventListener("click", () => toggleDay(bar));
  bar.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    toggleDay(bar);
  });
}
search.addEventListener("input", filter);
byId("clear").addEventListener("click", () => searchFor([]));
byId("more").addEventListener("click", showMoreLetters);
byId("open-all").addEventListener("click", () => setOpen(shown(), !allOpen()));
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link) reveal(byId(link.hash.slice(1)));
});
// A toggle does not bubble, so it is caught on its way down.
document.addEventListener("toggle", labelButton, true);
window.addEventListener("beforeprint", () => {
  const closed = all("details:not([open])");
  setOpen(closed, true);
  window.addEventListener("afterprint", () => setOpen(closed, false), { once: true });
});
// Back and Reload refill the box without an input event, and only after the page has been shown.
window.addEventListener("pageshow", () => setTimeout(filter));

setOpen(all("details").filter((element) => `#${element.id}` !== location.hash), false);
byId("tools").hidden = causes.size === 0;
