// Builds the document. Strings only ever become text nodes and attribute values, never markup.

/** Takes "tag.class.class", then optional attributes, then children. Null and false are left out. */
export function el(selector, ...rest) {
  return build((tag) => document.createElement(tag || "div"), selector, rest);
}

/** The same for the elements of a drawing. */
export function svg(selector, ...rest) {
  return build((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), selector, rest);
}

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const node = create(tag);
  node.classList.add(...classes);
  node.handlers = {};
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) {
      node.handlers[name] = value;
    } else if (name === "style") {
      for (const [property, setting] of Object.entries(value)) node.style.setProperty(property, setting);
    } else if (value != null && value !== false) {
      node.setAttribute(name, value === true ? "" : value);
    }
  }
  Object.assign(node, node.handlers);
  node.append(...present(rest));
  return node;
}

/** Gives a node new children, but keeps those that stay, so that focus and selection outlast an update. */
export function update(node, ...children) {
  const fresh = el("div", children);
  patchChildren(node, fresh);
}

export function button(label, onclick, attributes = {}) {
  return el("button", { type: "button", onclick, ...attributes }, label);
}

export function badge(kind, label) {
  return el(`span.badge.${kind}`, label);
}

/** Columns are {title, cell, numeric}; a title may be a node. */
export function table(label, columns, rows, rowAttributes = () => ({})) {
  const cell = (tag, column, ...content) => el(column.numeric ? `${tag}.numeric` : tag, ...content);
  return el(
    ".scroller",
    { role: "region", "aria-label": label, tabindex: 0 },
    el(
      "table",
      el(
        "thead",
        el(
          "tr",
          columns.map((column) => cell("th", column, { scope: "col", "aria-sort": column.sorted }, column.title)),
        ),
      ),
      el(
        "tbody",
        rows.map((row) =>
          el(
            "tr",
            rowAttributes(row),
            columns.map((column) => cell("td", column, column.cell(row))),
          ),
        ),
      ),
    ),
  );
}

function present(children) {
  return children.flat(Number.POSITIVE_INFINITY).filter((child) => child != null && child !== false);
}

function patchChildren(node, fresh) {
  const wanted = [...fresh.childNodes];
  wanted.forEach((child, index) => {
    const old = node.childNodes[index];
    if (!old) {
      node.append(child);
    } else if (old.nodeName !== child.nodeName) {
      old.replaceWith(child);
    } else if (old.nodeType !== Node.TEXT_NODE) {
      patch(old, child);
    } else if (old.data !== child.data) {
      old.data = child.data;
    }
  });
  while (node.childNodes.length > wanted.length) node.lastChild.remove();
}

function patch(node, fresh) {
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    // Whether details are open is the reader's to say.
    if (name === "open" || node.getAttribute(name) === fresh.getAttribute(name)) continue;
    if (name === "style") node.style.cssText = fresh.style.cssText;
    else if (fresh.hasAttribute(name)) node.setAttribute(name, fresh.getAttribute(name));
    else node.removeAttribute(name);
  }
  for (const name of Object.keys(node.handlers)) node[name] = null;
  node.handlers = fresh.handlers;
  Object.assign(node, fresh.handlers);
  patchChildren(node, fresh);
}
