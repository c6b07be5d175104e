// The filter lives in the address, so that reloading, Back and a shared link all bring it back.
const filter = document.getElementById("filter");
const cards = [...document.querySelectorAll("[data-verdict]")];

// "Theorem 7" and theorem_07 are the same words, and neither is a part of "Theorem 70".
const plain = (text) => ` ${text.toLowerCase().replace(/[\s_.,:]+/g, " ").replace(/\b0+(?=\d)/g, "").trim()}`.replace(/\d\b/g, "$& ");
const wordsOf = new Map(cards.map((card) => [card, plain(card.dataset.words)]));

function apply() {
  const asked = new URLSearchParams(location.search);
  const verdict = asked.get("verdict") ?? "";
  const sought = asked.get("find") ?? "";
  filter.elements.verdict.value = verdict;
  if (filter.elements.find.value !== sought) filter.elements.find.value = sought;
  const words = plain(sought).trimStart();
  for (const card of cards) {
    card.hidden = Boolean(verdict && card.dataset.verdict !== verdict) || !wordsOf.get(card).includes(words);
  }
  for (const group of document.querySelectorAll(".group")) {
    group.hidden = Boolean(verdict || words) && !group.querySelector("[data-verdict]:not([hidden])");
  }
  for (const folded of document.querySelectorAll("details.group")) folded.open ||= Boolean(verdict || words);
  filter.elements.count.value = `${cards.filter((card) => !card.hidden && !card.id.startsWith("erratum-")).length} shown`;
  fit();
}

// A link to something that is filtered out drops the filter. Back restores it.
function follow() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  apply();
  if (target?.closest("[hidden]")) {
    history.replaceState(null, "", location.pathname + location.hash);
    apply();
  }
  const folded = target?.closest("details");
  if (folded) folded.open = true;
  fit();
  target?.scrollIntoView();
}

filter.addEventListener("input", () => {
  const asked = new URLSearchParams([...new FormData(filter)].filter(([, value]) => value));
  history.replaceState(null, "", location.pathname + (asked.size ? `?${asked}` : ""));
  apply();
  if (filter.parentNode.getBoundingClientRect().top < 0) filter.parentNode.scrollIntoView();
});
filter.addEventListener("submit", (event) => event.preventDefault());
addEventListener("popstate", follow);

// A formula that has nowhere to wrap is set smaller.
function fit() {
  document.documentElement.style.setProperty("--bar", `${filter.offsetHeight}px`);
  const boxes = [...document.querySelectorAll(".formula, dd")];
  const tight = boxes.filter((box) => box.checkVisibility() && box.scrollWidth > box.clientWidth);
  const shares = tight.flatMap((box) =>
    [...box.querySelectorAll("math")]
      .filter((math) => math.getBoundingClientRect().width > 0.8 * box.clientWidth)
      .map((math) => [math, box.clientWidth / box.scrollWidth]));
  for (const [math, share] of shares) {
    math.style.fontSize = `${0.96 * share * parseFloat(math.style.fontSize || 100)}%`;
  }
}
let width = innerWidth;
addEventListener("resize", () => {
  if (width === innerWidth) return;
  width = innerWidth;
  for (const math of document.querySelectorAll("math[style]")) math.removeAttribute("style");
  fit();
});
let fitting;
document.addEventListener("toggle", ({target}) => {
  // Proofs are most of the page. In <noscript> they cost nothing until they are opened.
  const unread = target.querySelector(":scope > noscript");
  if (unread) unread.outerHTML = unread.textContent;
  cancelAnimationFrame(fitting);
  fitting = requestAnimationFrame(fit);
}, true);

// The browser takes what is under the sticky bar to be in view.
document.addEventListener("focusin", ({target}) => {
  const bar = filter.getBoundingClientRect();
  const {top, bottom} = target.getBoundingClientRect();
  if (!filter.contains(target) && top < bar.bottom && bottom > bar.top) scrollBy(0, top - bar.bottom - 8);
});

for (const node of document.querySelectorAll(".node")) {
  const single = (on) => () => {
    for (const arc of document.querySelectorAll(".arc")) {
      arc.classList.toggle("aside", on && ![arc.dataset.source, arc.dataset.user].includes(node.dataset.result));
    }
  };
  for (const name of ["mouseenter", "focus"]) node.addEventListener(name, single(true));
  for (const name of ["mouseleave", "blur"]) node.addEventListener(name, single(false));
}

filter.hidden = false;
if (location.hash) history.scrollRestoration = "manual";
follow();
