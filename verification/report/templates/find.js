// Search and the filter. Without this script the page shows every claim, and hides their controls.
const bar = document.querySelector(".bar");
const search = document.getElementById("search");
const filter = document.getElementById("filter");
const status = document.getElementById("shown");
const claims = [...document.querySelectorAll("article")];
const sections = [...document.querySelectorAll("#claims section")];

// Folding turns mathematical letters into plain ones, and m_B into the mB that the page holds.
const fold = (text) => text.normalize("NFKD").toLowerCase().replaceAll("_", "");
const texts = new Map(claims.map((claim) => [claim, fold(claim.textContent)]));

function apply() {
  const query = fold(search.value).trim();
  const number = query.match(/^(?:eq(?:uation|n)?[-. ]*)?\(?(\d\d?)\)?$/)?.[1];
  const isFound = (claim) =>
    number
      ? claim.dataset.equation === number || claim.querySelector(`a[href="#eq-${number}"]`)
      : query.split(/\s+/).every((word) => texts.get(claim).includes(word));
  for (const claim of claims) {
    claim.hidden = !(isFound(claim) && (!filter.value || claim.classList.contains(filter.value)));
  }
  for (const section of sections) section.hidden = !section.querySelector("article:not([hidden])");
  const shown = claims.filter((claim) => !claim.hidden);
  status.textContent = query || filter.value ? `${shown.length} of ${claims.length} claims` : "";
  return shown.find((claim) => number && claim.dataset.equation === number);
}

bar.addEventListener("input", () => (apply() ?? document.getElementById("claims")).scrollIntoView());

// A link to something that the search or the filter hides lifts them, so no link is ever dead.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target?.closest("[hidden]")) return;
  search.value = filter.value = "";
  apply();
  target.scrollIntoView();
}
addEventListener("click", (event) => reveal(event.target.closest("a")?.hash ?? ""));
addEventListener("hashchange", () => reveal(location.hash));

// Whatever has to scroll says so in words, and takes the keyboard's focus.
const watcher = new ResizeObserver((entries) => {
  for (const { target: box } of entries) {
    const scrolls = box.scrollWidth > box.clientWidth + 1;
    requestAnimationFrame(() => box.classList.toggle("scrolls", scrolls));
    if (scrolls) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
});
for (const box of document.querySelectorAll(".display, .wide")) watcher.observe(box);

search.hidden = filter.hidden = false;
