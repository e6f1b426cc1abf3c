// What users write in Markdown, and maps.
#import "theme.typ": *

#let max-image-height = 165mm
// Keeps a small image from being enlarged beyond 110 dots per inch.
#let max-pixel-size = 1in / 110

#let add-link(node, body) = {
  if "url" in node {
    link(node.url, body)
  } else if "target" in node {
    link(label(node.target), body)
  } else {
    body
  }
}

#let draw-pin(number, size: 13pt) = box(
  width: size, height: size, radius: 50%, fill: ink, stroke: 0.9pt + white,
  align(center + horizon, text(
    size: size * 0.6, fill: white, weight: "bold", style: "normal", number-type: "lining", number,
  )),
)

#let draw-image(node, _) = {
  if node.image == none { return node.alt }
  let (path, width, height) = node.image
  center-block(spacing: 1.2em, breakable: false, layout(region => {
    let pixel-size = calc.min(max-pixel-size, region.width / width, max-image-height / height)
    box(width: width * pixel-size, height: height * pixel-size, {
      image(path, width: 100%, height: 100%, alt: node.alt)
      for pin in node.at("pins", default: ()) {
        let marker = add-link(pin, draw-pin(pin.number))
        place(top + left, dx: pin.x * 1% - 6.5pt, dy: pin.y * 1% - 6.5pt, marker)
      }
    })
  }))
}

#let draw-table(node, rows) = {
  let column-count = rows.first().len()
  set text(size: calc.max(0.5, calc.min(0.92, 6.5 / column-count)) * 1em, number-type: "lining")
  set par(justify: false, leading: 0.5em)
  block(width: 100%, spacing: 1.3em, align(center, table(
    columns: column-count,
    inset: (x: 0.6em, y: 0.55em),
    stroke: (_, row) => (top: if row <= 1 { 0.6pt + edge } else { 0.4pt + rule }),
    table.header(..rows.first().map(strong)),
    ..rows.slice(1).flatten(),
    table.hline(stroke: 0.6pt + edge),
  )))
}

#let draw-cell(node, body) = {
  let alignments = (align-center: center, align-right: right)
  align(alignments.at(node.classes.at(0, default: ""), default: left), body)
}

#let draw-heading(node, body) = block(above: 1.6em, below: 0.85em, sticky: true, {
  set par(justify: false)
  let size = (1.25em, 1.14em, 1.04em).at(node.level - 1, default: 1em)
  text(size: size, weight: "semibold", hyphenate: false, body)
})

#let draw-aside(body, color: rule, ..options) = block(
  width: 100%, spacing: 1.1em, inset: (left: 0.9em, y: 0.3em), stroke: (left: 1.5pt + color),
  ..options, body,
)

#let callout-colors = (
  callout-tip: rgb("#2b6b3c"), callout-warning: gold, callout-danger: danger, callout-quote: edge,
)

#let draw-callout(node, body) = draw-aside(
  color: callout-colors.at(node.classes.last(), default: rgb("#15607a")),
  fill: ground.lighten(30%), inset: 0.9em, breakable: is-long(node), text(size: 0.95em, body),
)

#let draw-link(node, body) = {
  add-link(node, if "url" in node or "target" in node { text(fill: gold, body) } else { body })
}

#let draw-footnote(node, body) = {
  if not node.is-first { return footnote(label(node.note)) }
  [#footnote(body)#label(node.note)]
}

#let styles = (
  paragraph: (_, body) => parbreak() + body + parbreak(),
  division: (_, body) => parbreak() + body + parbreak(),
  line-break: (_, _) => linebreak(),
  rule: (_, _) => center-block(spacing: 1.4em, draw-ornament(fill: edge, length: 8mm)),
  strong: (_, body) => strong(body),
  emphasis: (_, body) => emph(body),
  strike: (_, body) => strike(body),
  mark: (_, body) => highlight(fill: gold-soft, body),
  quotation: (_, body) => quote(body),
  superscript: (_, body) => super(body),
  small: (_, body) => text(size: 0.85em, weight: "regular", fill: faint, body),
  faint: (_, body) => text(fill: faint, body),
  code: (_, body) => text(font: "DejaVu Sans Mono", size: 0.8em, hyphenate: false, body),
  preformatted: (node, _) => block(width: 100%, fill: ground, inset: 0.8em, {
    set par(justify: false)
    raw(node.text, block: true)
  }),
  link: draw-link,
  footnote: draw-footnote,
  unreferenced-note: (_, body) => draw-aside(text(size: 0.85em, body)),
  heading: draw-heading,
  blockquote: (_, body) => draw-aside(text(fill: faint, body)),
  embed: (_, body) => draw-aside(body),
  callout: draw-callout,
  callout-title: (_, body) => block(sticky: true, below: 0.7em, text(weight: "semibold", body)),
  list-item: (_, body) => body,
  cell: draw-cell,
  term: (_, body) => text(fill: faint, body),
  image: draw-image,
  map: draw-image,
  pin-number: (_, body) => box(baseline: -0.6pt, draw-pin(body, size: 11pt)) + sym.wj,
)

#let container-styles = (
  bullet-list: (node, items) => {
    // A task starts with its own box.
    set list(marker: none) if node.children.all(item => is-kind(item, "list-item") and "task" in item.classes)
    list(..items)
  },
  numbered-list: (node, items) => enum(start: node.start, ..items),
  plain-list: (_, items) => for item in items { block(spacing: 0.65em, item) },
  row: (_, cells) => cells,
  table: draw-table,
  definitions: (_, parts) => if parts != () {
    let rows = grid(columns: (auto, 1fr), column-gutter: 1em, row-gutter: 0.65em, ..parts)
    block(inset: (x: 0.8em), spacing: 1.1em, rows)
  },
  legend: (_, parts) => center-block(below: 1.4em, text(size: 0.9em, parts.join(h(0.4em)))),
)
