// From one frame to the next, as a rule, the tags stay and only their fillings change: texts, and attributes' values.
const FILLING = /((?<==")[^"]+|(?<=^|>)[^<]+)/;

// The node of each filling, in the order of the markup.
function* fillings(parent) {
  for (const node of parent.childNodes) {
    if (node.nodeType === Node.TEXT_NODE) yield node;
    yield* [...node.attributes ?? []].filter(attribute => attribute.value);
    yield* fillings(node);
  }
}

// A function that makes `element` hold a frame's markup. Where it can, it sets just the fillings that differ,
// which leaves the browser nothing to parse and little to lay out.
export function patcher(element) {
  let last = [], nodes;
  // An entity has to be parsed. A browser that translates the page swaps its texts for nodes of its own.
  const canSet = (node, text) => !text.includes("&") && (node.ownerElement ?? node).isConnected;
  return html => {
    const parts = html.split(FILLING);  // tags and fillings by turns
    const changed = [...parts.keys()].filter(i => parts[i] !== last[i]);
    if (parts.length === last.length && changed.every(i => i % 2 && canSet(nodes[i >> 1], parts[i]))) {
      for (const i of changed) nodes[i >> 1].nodeValue = parts[i];
    } else {
      element.innerHTML = html;
      nodes = [...fillings(element)];
    }
    last = parts;
  };
}
