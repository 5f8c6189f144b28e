const box = document.getElementById("search");
const cards = [...document.querySelectorAll("article")].map(card => ({
  card,
  title: card.querySelector("h3").textContent.toLowerCase(),
  text: [...card.querySelectorAll("header, .doc, .words, pre")].map(part => part.textContent).join(" ").toLowerCase(),
}));

// Instructions whose syntax starts with the query come first.
function search() {
  const query = box.value.trim().toLowerCase();
  const words = query.split(/\s+/);
  const found = cards.filter(({ text }) => words.every(word => text.includes(word)));
  const rank = ({ title }) => ((title + " ").startsWith(query + " ") ? 0 : title.startsWith(query) ? 1 : 2);
  const shown = query ? found.sort((a, b) => rank(a) - rank(b)) : found;
  document.getElementById("cards").replaceChildren(...shown.map(({ card }) => card));
  document.querySelectorAll(".overview").forEach(section => (section.hidden = query !== ""));
  document.getElementById("count").textContent = query ? `${found.length} of ${cards.length} match` : "";
}

box.addEventListener("input", () => {
  search();
  scrollTo(0, 0);
});
addEventListener("keydown", event => {
  if (event.key === "/" && event.target !== box) {
    event.preventDefault();
    box.focus();
  }
});
// A link may lead to something that the search hides.
addEventListener("click", event => {
  if (box.value && event.target.closest("a")) {
    box.value = "";
    search();
  }
});
box.value = new URLSearchParams(location.search).get("q") ?? box.value;
if (box.value) search();
