"use strict";
const element = (id) => document.getElementById(id);
const form = JSON.parse(element("form").textContent);
const storageKey = `wordhood ${form.code} ${form.name}`;
const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const TASKS = {
  intruder: "Which word does not belong?",
  comparative: "Which is closest in meaning to",
};

const screens = [{ id: "welcome" }];
form.cards.forEach((card, place) => {
  if (card.study !== form.cards[place - 1]?.study) screens.push({ id: `intro-${card.study}` });
  screens.push({ id: "question", card, number: place + 1 });
});
screens.push({ id: "end" });

const fresh = () => ({ rater: "", screen: 0, revision: 0, answers: {} });
let state = stored() ?? fresh();
let pause = null; // Runs while a tapped option is lit, so that a double tap answers only once.

function stored() {
  try {
    return JSON.parse(localStorage.getItem(storageKey));
  } catch {
    return null;
  }
}

function store() {
  try {
    localStorage.setItem(storageKey, JSON.stringify(state));
  } catch {
    element("unsaved").hidden = false;
  }
}

function go(screen) {
  state.screen = Math.max(state.rater ? 1 : 0, Math.min(screen, screens.length - 1));
  store();
  show();
}

function show() {
  clearTimeout(pause);
  pause = null;
  const { id, card, number } = screens[state.screen];
  for (const screen of screens) element(screen.id).hidden = screen.id !== id;
  element("steps").hidden = state.screen < 2;
  element("keys").hidden = element("next").hidden = element("finish").hidden = !card;
  element("count").textContent = card ? `${number} of ${form.cards.length}` : "";
  element("progress").value = Object.keys(state.answers).length;
  if (card) showQuestion(card);
  if (id === "end") showEnd();
  element(id).querySelector("input, #prompt, .primary").focus({ preventScroll: true });
  window.scrollTo(0, 0);
}

function showQuestion(card) {
  element("task").textContent = TASKS[card.study];
  element("word").textContent = card.word;
  element("next").textContent = state.answers[card.name] ? "Next →" : "Skip →";
  const buttons = card.options.map((word, place) => option(card, LETTERS[place], word));
  if (card.study === "comparative") buttons.push(option(card, "?", "I don’t know"));
  element("options").replaceChildren(...buttons);
}

function option(card, letter, word) {
  const [button, key, label] = ["button", "kbd", "bdi"].map((tag) => document.createElement(tag));
  key.textContent = button.value = letter;
  label.textContent = word;
  button.append(key, label);
  button.className = letter === "?" ? "option unsure" : "option";
  button.setAttribute("aria-pressed", state.answers[card.name] === letter);
  button.onclick = (event) => pause || answer(card, letter, event.detail > 0);
  return button;
}

function answer(card, letter, byPointer) {
  state.answers[card.name] = letter;
  state.revision += 1;
  state.screen += 1;
  store();
  if (!byPointer) return show();
  for (const button of element("options").children) {
    button.setAttribute("aria-pressed", button.value === letter);
  }
  pause = setTimeout(show, 250);
}

function showEnd() {
  const missing = form.cards.length - Object.keys(state.answers).length;
  element("gaps").hidden = !missing;
  element("missing").textContent = `${missing} of ${form.cards.length} left unanswered.`;
  element("saved").textContent = "";
  element("text").value = sheet();
}

function sheet() {
  const rows = form.cards.map((card) =>
    [state.rater, card.name, state.answers[card.name] ?? "", state.revision].join(","),
  );
  return ["rater,question,answer,revision", ...rows, ""].join("\r\n");
}

element("welcome").onsubmit = (event) => {
  event.preventDefault();
  // Only letters and digits, which are safe in a cell and in a file name. The random part tells
  // namesakes apart.
  const words = element("name").value.match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["rater"];
  state.rater = [...words, Math.floor(1e5 + 9e5 * Math.random())].join("-");
  go(1);
};

element("download").onclick = () => {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", sheet()], { type: "text/csv" }));
  link.download = `answers-${state.rater}.csv`;
  link.click();
  element("saved").textContent = `Look for ${link.download} among your downloads.`;
};

element("restart").onclick = () => {
  if (!confirm("This erases the answers from this page. Have you downloaded them?")) return;
  state = fresh();
  element("name").value = "";
  go(0);
};

element("finish").onclick = () => go(screens.length);
element("complete").onclick = () =>
  go(screens.findIndex(({ card }) => card && !state.answers[card.name]));
for (const button of document.querySelectorAll("[data-step]")) {
  button.onclick = () => pause || go(state.screen + Number(button.dataset.step));
}

document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || !state.rater) return;
  if (event.target === element("text") || event.key === "Tab") return;
  // A key that is held down must not answer question after question.
  if (event.repeat) return event.preventDefault();
  if (pause) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step) return go(state.screen + step);
  if (!screens[state.screen].card) return;
  const buttons = [...element("options").children];
  const letter = LETTERS[event.key - 1] ?? (event.key === "0" ? "?" : event.key.toUpperCase());
  buttons.find((button) => button.value === letter)?.click();
};

// Another tab with the same page would otherwise overwrite this one's answers.
window.onstorage = (event) => {
  if (event.key !== storageKey) return;
  state = stored() ?? fresh();
  show();
};

go(state.screen);
