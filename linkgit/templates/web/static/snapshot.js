// Search and the graph in a snapshot, from the data that was exported with it.
const MOST_DRAWN = 250;
const { nodes, edges } = window.wiki;

document.getElementById("words")?.addEventListener("input", ({ target }) => {
  const words = target.value.toLowerCase().split(/\s+/);
  const rows = document.getElementById("pages").children;
  nodes.forEach((node, at) => {
    node.searched ??= [node.title, node.text, ...node.tags].join(" ").toLowerCase();
    rows[at].hidden = !words.every((word) => node.searched.includes(word));
  });
});

if (window.Drawing) {
  const ends = Map.groupBy(edges.flatMap((edge) => [edge.source, edge.target]), (path) => path);
  const degree = (node) => ends.get(node.path)?.length ?? 0;
  const drawn = nodes.toSorted((a, b) => degree(b) - degree(a)).slice(0, MOST_DRAWN);
  const paths = new Set(drawn.map((node) => node.path));
  new Drawing((node) => node.path).show(drawn, edges.filter((edge) => paths.has(edge.source) && paths.has(edge.target)));
}
