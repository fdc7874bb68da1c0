const scratch = document.createElement("div");

// Make an element hold `html`, touching only what differs. Whatever is left alone needs no new style or layout.
export function patch(element, html) {
  scratch.innerHTML = html;
  patchChildren(element, scratch);
}

function patchChildren(element, model) {
  const olds = [...element.childNodes], news = [...model.childNodes];
  for (const extra of olds.splice(news.length)) extra.remove();
  element.append(...news.splice(olds.length));
  olds.forEach((old, i) => old.isEqualNode(news[i]) || patchNode(old, news[i]));
}

function patchNode(old, model) {
  const names = model.getAttributeNames?.();
  if (!names || old.nodeName !== model.nodeName || `${old.getAttributeNames()}` !== `${names}`) return old.replaceWith(model);
  for (const name of names) {
    const value = model.getAttribute(name);
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  patchChildren(old, model);
}
