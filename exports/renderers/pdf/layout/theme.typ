// The light theme of static/css/tokens.css, and the helpers that the other files share.
#let ink = rgb("#221f1b")
#let faint = rgb("#655c4e")
#let rule = rgb("#e0d7c0")
#let edge = rgb("#8f846c")
#let ground = rgb("#f5f0e4")
#let gold = rgb("#855c00")
#let gold-soft = rgb("#f8edcf")
#let gold-on-ink = rgb("#e3b65c")
#let secret = rgb("#574a94")
#let danger = rgb("#a3231b")

#let page-width = 176mm
#let page-height = 250mm
#let margins = (inside: 24mm, outside: 26mm, top: 27mm, bottom: 28mm)
#let secret-stroke = (paint: secret, thickness: 0.6pt, dash: "dashed")

#let get-side-color(node) = {
  if node.side == none { ink } else { (rgb("#15607a"), rgb("#9a3d22")).at(node.side) }
}

#let get-side-tint(node) = {
  if node.side == none { ground } else { (rgb("#e1eef2"), rgb("#f8e6de")).at(node.side) }
}

#let format-label(body, fill: faint, size: 0.9em) = {
  text(fill: fill, size: size, tracking: 0.09em, style: "normal", smallcaps(all: true, body))
}

#let center-block(body, ..options) = block(width: 100%, ..options, {
  set align(center)
  set par(justify: false)
  set text(hyphenate: false)
  body
})

#let draw-diamond(size, fill: gold) = box(polygon(
  fill: fill, (size / 2, 0pt), (size, size / 2), (size / 2, size), (0pt, size / 2),
))

#let draw-ornament(fill: gold, length: 14mm) = {
  let segment = line(length: length, stroke: 0.5pt + fill)
  box(grid(
    columns: 3, column-gutter: 5pt, align: horizon,
    segment, draw-diamond(4.5pt, fill: fill), segment,
  ))
}

// A longer block may break across pages, since Typst clips an unbreakable block that overflows.
#let is-long(node) = node.length > 1500

#let is-kind(node, kind) = type(node) == dictionary and node.kind == kind

// `node.id` is a label's name, which is data like any other string.
#let build-anchor(node) = if "id" in node [#metadata(none)#label(node.id)]
