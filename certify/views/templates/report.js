const filter = document.getElementById("filter");
const cards = [...document.querySelectorAll("[data-verdict]")];

function apply() {
  const verdicts = [...filter.querySelectorAll(":checked")].map((box) => box.value);
  const sought = filter.elements.sought.value.trim().toLowerCase();
  for (const card of cards) {
    card.hidden = !verdicts.includes(card.dataset.verdict) || !card.dataset.id.toLowerCase().includes(sought);
  }
  for (const group of document.querySelectorAll(".group")) {
    group.hidden = !group.querySelector("[data-verdict]:not([hidden])");
  }
  filter.elements.count.value = `${cards.filter((card) => card.id && !card.hidden).length} shown`;
}

// A link to something that is filtered out clears the filter first.
document.addEventListener("click", (event) => {
  const address = event.target.closest("a")?.getAttribute("href");
  if (address && document.getElementById(address.slice(1))?.closest("[hidden]")) {
    filter.reset();
    apply();
  }
});
filter.addEventListener("input", apply);
filter.addEventListener("submit", (event) => event.preventDefault());
filter.hidden = false;
apply();

for (const node of document.querySelectorAll(".node")) {
  const single = (on) => () => {
    for (const arc of document.querySelectorAll(".arc")) {
      arc.classList.toggle("aside", on && ![arc.dataset.source, arc.dataset.user].includes(node.dataset.result));
    }
  };
  for (const name of ["mouseenter", "focus"]) node.addEventListener(name, single(true));
  for (const name of ["mouseleave", "blur"]) node.addEventListener(name, single(false));
}
