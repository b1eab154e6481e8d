#import "page.typ": *
#show: document-of

#grid(
  columns: (1fr, auto), align: horizon,
  heading(values.kind), text(size: 11pt, badge(values.verdict)),
)
#text(size: 12pt, own(values.site))

#let void = (
  withdrawn: "This finding is withdrawn: it no longer holds.",
  dismissed: "This finding was dismissed.",
).at(values.status, default: none)
#if void != none {
  block(width: 100%, inset: 8pt, stroke: 1.2pt + colour-of("illegal"), strong(void))
}
#block(width: 100%, inset: 8pt, fill: rgb("#f1f4f5"), text(size: 10.5pt, own(values.reason)))

#grid(columns: (1fr, 1fr), gutter: 4mm, ..values.pictures.map(map))

#grid(
  columns: (1fr, 1fr), gutter: 4mm,
  table(
    columns: (auto, 1fr), align: horizon, inset: (x: 4pt, y: 6pt), stroke: (_, y) => (bottom: rule),
    ..values.facts.map(((name, value)) => (note(name), own(value))).flatten(),
  ),
  [#map(values.surroundings) #v(-4pt) #legend(values.legend)],
)

#pagebreak(weak: true)
== Source imagery
#for source in values.sources [
  #block(sticky: true)[*#source.heading.* #source.text]
  #listing((1fr, auto), ("File", "SHA-256"), source.files.map(((name, sha)) => (own(name), code(sha))))
]

== Model and layers
#versions()

== Corners of #values.corners_of
#listing((1fr,) * 4, ("Latitude", "Longitude", "Easting, m", "Northing, m"), values.corners)

#if values.history != () [
  == History
  #listing(
    (auto, 25%, 1fr), ("When", "Who", "What"),
    values.history.map(((at, author, deed, words)) => (
      at, own(author), [#own(deed) #if words != "" { own-paragraph(words) }],
    )),
  )
]

#if values.photos != () [
  == Field photos
  #grid(columns: (1fr, 1fr), gutter: 4mm, ..values.photos.map(((sha, is-shown, at, author)) => block(breakable: false)[
    #if is-shown { image(sha + ".jpg", width: 100%, height: 62mm, fit: "contain") } else [Not shown here.\ ]
    #note[#at, #own(author)] \ #text(font: "DejaVu Sans Mono", size: 6pt, sha)
  ]))
]

#block(breakable: false, above: 1.6em)[
  #caution
  #v(14mm)
  #grid(
    columns: (2fr, 1fr, 2fr), gutter: 6mm, inset: (top: 4pt), stroke: (top: 0.5pt + soft),
    ..("Inspector", "Date", "Signature").map(note),
  )
]
