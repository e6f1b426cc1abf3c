// Typesets book.json, which exports/renderers/pdf/nodes.py describes. Its strings are only ever
// displayed: no file of this directory may call `eval` or import a package.
#import "theme.typ": *
#import "dice.typ"
#import "prose.typ"
#import "story.typ"
#import "structure.typ"

#let book = json("book.json")

// By kind: a function of a node and of its joined children.
#let styles = dice.styles + prose.styles + story.styles + structure.styles
#styles.insert("cover", structure.draw-cover.with(book.volume))
// By kind: a function of a node and of the array of its children.
#let container-styles = dice.container-styles + prose.container-styles + story.container-styles

#let render-node(node) = {
  if type(node) == str { return text(node) }
  let parts = ()
  for child in node.children { parts.push(render-node(child)) }
  let body = if node.kind in container-styles {
    container-styles.at(node.kind)(node, parts)
  } else {
    styles.at(node.kind)(node, parts.join(default: []))
  }
  let is-secret = "secret" in node.classes or "comment" in node.classes
  if is-secret and node.kind != "tag" { body = story.draw-secret-frame(body) }
  // A chapter places its own anchor, after its page break.
  if "id" in node and node.kind not in ("chapter", "part-entry") { body = build-anchor(node) + body }
  body
}

#set document(title: (book.title, book.volume).filter(part => part != "").join(" · "))
#set page(
  width: page-width, height: page-height, margin: margins,
  header: structure.draw-running-head(book.title),
  footer: structure.draw-page-number(),
)
#set text(font: "Libertinus Serif", size: 11pt, fill: ink, lang: book.language, number-type: "old-style")
#set par(justify: true, leading: 0.66em, spacing: 1.05em)
#set list(marker: text(fill: gold)[•], indent: 0.3em)
#set footnote.entry(separator: line(length: 20%, stroke: 0.4pt + edge))
#show heading: it => center-block(
  above: if it.level == 1 { 0.9em } else { 1.9em }, below: 1em, sticky: true, it.body,
)
#show heading.where(level: 1): set text(size: 23pt, weight: "regular")
#show heading.where(level: 2): set text(size: 15pt, weight: "regular")

#for node in book.children { render-node(node) }
