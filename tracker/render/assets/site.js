// Sorting, suggestions and the switches. Every page also works without this file.
"use strict";
document.documentElement.classList.add("scripted");

for (const image of document.querySelectorAll("img[data-optional]")) {
  image.addEventListener("error", () => image.remove());
  if (image.complete && !image.naturalWidth && image.currentSrc) image.remove();
}

for (const form of document.querySelectorAll("form[data-submit-on-change]")) {
  // Arrow keys change a closed list at every step, so the keyboard confirms with Enter.
  let browsing = false;
  form.addEventListener("pointerdown", () => (browsing = false));
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter") setTimeout(() => form.submit());
    else browsing = true;
  });
  form.addEventListener("change", () => {
    if (browsing) form.querySelector(".apply").style.display = "block";
    else form.submit();
  });
}

const collator = new Intl.Collator(undefined, { numeric: true });
for (const table of document.querySelectorAll("table[data-sortable]")) {
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    const numeric = heading.classList.contains("num");
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const before = heading.getAttribute("aria-sort");
      const descending = before ? before === "ascending" : numeric;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
      const key = (row) => row.cells[column].dataset.sort ?? row.cells[column].textContent.trim();
      const rows = [...table.tBodies[0].rows].sort((one, other) => {
        const [a, b] = [key(one), key(other)];
        if (a === "" || b === "") return (a === "") - (b === ""); // Missing values stay last.
        return (numeric ? a - b : collator.compare(a, b)) * (descending ? -1 : 1);
      });
      table.tBodies[0].append(...rows);
    });
  });
}

for (const input of document.querySelectorAll("input[data-suggest]")) {
  let timer;
  input.addEventListener("input", () => {
    clearTimeout(timer);
    const typed = input.value;
    if (typed.trim().length < 2) return;
    timer = setTimeout(async () => {
      const reply = await fetch(`${input.dataset.suggest}?q=${encodeURIComponent(typed)}`);
      const names = reply.ok ? await reply.json() : [];
      if (input.value !== typed) return;
      // A browser hides options that lack the typed text, as a corrected typo does; a label has it.
      const label = (name) => (name.toLowerCase().includes(typed.toLowerCase()) ? "" : `for ${typed}`);
      input.list.replaceChildren(...names.map((name) => new Option(label(name), name)));
    }, 150);
  });
}
