// What the case file and the site report share.

#let values = json("values.json")
#let soft = rgb("#566270")
#let rule = 0.5pt + rgb("#cfd6dc")
#let brand = rgb("#12372a")

#let capital(word) = upper(word.first()) + word.slice(1)
#let code(word) = text(font: "DejaVu Sans Mono", size: 7.5pt, word)
#let note(body) = text(size: 8pt, fill: soft, body)

// Users' text runs in the direction of its first letter. Words too long for a line may break.
#let own(words) = {
  show regex("[^\s\p{Arabic}]{30,}"): word => word.text.clusters().join(sym.zws)
  "\u{2068}" + words.replace("\n", "\u{2069}\n\u{2068}") + "\u{2069}"
}
#let own-paragraph(words) = {
  let backwards = words.contains(regex("^\P{L}*[\p{Arabic}\p{Hebrew}]"))
  set text(dir: if backwards { rtl } else { ltr })
  block(width: 100%, above: 0.8em, align(start, own(words)))
}

#let colour-of(verdict) = rgb(values.colours.at(verdict))
#let ink-on(verdict) = if verdict == "inspect" { black } else { white }
#let badge(verdict) = box(
  fill: colour-of(verdict), radius: 0.25em, inset: (x: 0.5em), outset: (y: 0.3em),
  text(fill: ink-on(verdict), weight: "bold", upper(verdict)),
)

#let swatch(colour) = box(width: 8pt, height: 8pt, fill: rgb(colour), stroke: 0.4pt + soft, baseline: 1pt)
#let legend(entries) = note(entries.map(((words, colour)) => box[#swatch(colour) #words]).join(h(1em)))

#let map(figure, over: none) = block(breakable: false, {
  block(below: 5pt, clip: true, layout(size => {
    let backing = box.with(fill: rgb("#000a"), inset: 3pt, radius: 2pt)
    set text(fill: white, size: 7pt, weight: "bold")
    image(figure.name + ".jpg", width: 100%, alt: figure.caption)
    place(top + left, image(figure.name + ".svg", width: 100%))
    over
    place(bottom + left, dx: 3pt, dy: -3pt, backing[
      #box(width: size.width * figure.scale_percent / 100, height: 4pt, stroke: (top: none, rest: 1pt + white))
      #figure.scale_m m
    ])
    place(bottom + right, dx: -3pt, dy: -3pt, backing(grid(
      align: center, row-gutter: 2pt, [N],
      rotate(figure.north_deg * 1deg, polygon(fill: white, (4pt, 0pt), (8pt, 11pt), (4pt, 8pt), (0pt, 11pt))),
    )))
  }))
  text(size: 8.5pt, weight: "semibold", figure.caption)
})

#let listing(columns, head, rows, align: left) = table(
  columns: columns, align: align, inset: (x: 4pt, y: 4.5pt), stroke: (_, y) => (bottom: rule),
  table.header(..head.map(note)), ..rows.flatten(),
)

#let versions() = listing(
  (auto, 1fr, auto), ("Judged with", "Name", "Version"),
  (
    ("Model", own(values.model.split(" ").slice(0, -1).join(" ", default: "")), code(values.model.split(" ").last())),
    ..values.layers.map(((kind, name, version)) => (capital(kind), own(name), code(version))),
  ),
)

#let caution = note[
  Outlines are of roofs, not walls, and their position is as good as the georeference of the site’s
  first survey. Latitudes and longitudes are WGS 84. Verdicts follow from the imagery and the layers
  listed here: confirm them on the ground before acting.
]

#let document-of(body) = {
  set document(title: values.title, author: "Landwatch")
  set text(font: ("Noto Sans", "Noto Sans Arabic", "Noto Sans KR"), size: 9.5pt, fill: rgb("#17212b"))
  set par(leading: 0.7em)
  set page(
    paper: "a4",
    margin: (x: 18mm, top: 24mm, bottom: 20mm),
    header: grid(
      columns: (1fr, auto), inset: (bottom: 5pt), stroke: (bottom: 1pt + brand), align: bottom,
      text(fill: brand, weight: "bold", tracking: 0.12em, size: 8pt)[LANDWATCH], note(values.title),
    ),
    footer: context note(grid(
      columns: (1fr, auto), column-gutter: 1em,
      own(values.made), [Page #counter(page).display("1 of 1", both: true)],
    )),
  )
  show heading: set text(fill: brand)
  show heading.where(level: 1): set text(size: 20pt)
  show heading.where(level: 2): set text(size: 12pt)
  show heading.where(level: 2): set block(above: 1.6em, below: 0.8em)
  body
}
