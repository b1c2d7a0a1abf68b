// Keys, folding, suggestions and marks for the pages of conversations. Every page works without this.
"use strict";
document.documentElement.classList.add("scripted");

// A key presses the control that names it in data-key. In a list, j and k move among the rows.
addEventListener("keydown", event => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, textarea, select")) return;
  const control = [...document.querySelectorAll("[data-key]")].find(one => one.dataset.key === event.key);
  const step = { j: 1, k: -1 }[event.key];
  if (control?.matches("input")) {
    event.preventDefault();
    control.focus();
    control.select();
  } else if (control) {
    control.click();
  } else if (step) {
    const rows = [...document.querySelectorAll(".conversations .row")];
    rows[rows.indexOf(document.activeElement) + step]?.focus();
  }
});

const unfold = document.querySelector(".unfold");
const folds = [...document.querySelectorAll(".turn details")];
if (unfold && folds.length > 0) {
  const isAllOpen = () => folds.every(fold => fold.open);
  const rename = () => { unfold.textContent = isAllOpen() ? "Fold all" : "Unfold all"; };
  unfold.hidden = false;
  unfold.addEventListener("click", () => {
    const open = !isAllOpen();
    for (const fold of folds) fold.open = open;
  });
  document.addEventListener("toggle", rename, true);
}

const scope = document.querySelector("[data-suggest]");
scope?.addEventListener("input", async () => {
  const typed = scope.value;
  const address = new URL(scope.dataset.suggest, location.href);
  address.searchParams.set("prefix", typed);
  const response = await fetch(address);
  const names = response.ok ? await response.json() : null;
  if (scope.value === typed) scope.list.replaceChildren(...(names ?? []).map(name => new Option(name, name)));
});

// A mark is sent in the background, which keeps the reader's place, the folds and the history. Marks go in the order they were made.
let marking = Promise.resolve();
addEventListener("submit", event => {
  const form = event.target;
  if (!form.matches(".verdict")) return;
  event.preventDefault();
  const fields = new FormData(form, event.submitter);
  marking = marking.then(() => mark(form, fields)).catch(() => sendAsPage(form, fields));
});

async function mark(form, fields) {
  const response = await fetch(form.action, { method: "POST", body: new URLSearchParams(fields) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.getElementById(form.closest(".finding").id)?.querySelector(".verdict");
  if (!response.ok || !fresh) throw new Error("the mark was not stored");
  const hadFocus = form.contains(document.activeElement);
  form.replaceChildren(...fresh.childNodes);
  if (hadFocus) form.querySelector(`[value="${fields.get("verdict") || "right"}"]`).focus({ preventScroll: true });
}

// sendAsPage sends a mark that failed in the ordinary way, so that the server's page says why.
function sendAsPage(form, fields) {
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "verdict", value: fields.get("verdict") }));
  form.submit();
}
