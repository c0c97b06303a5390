// The look of figures/paper.pdf. The index notebook, as pandoc writes it, follows this text.
#set document(title: "defecteval", date: none)
#set page(paper: "a4", margin: (x: 2.5cm, y: 2.4cm), numbering: "1")
#set text(size: 11pt, lang: "en", region: "gb")
#set par(justify: true)
#show list: set par(justify: false)
#show heading: set block(above: 1.5em, below: 0.8em)
#show heading.where(level: 1): title => align(center, par(justify: false, text(18pt, title.body)))

// Links to other pages lead nowhere in a PDF, so only their words stay.
#show link: it => if type(it.dest) == str and not it.dest.starts-with("http") { it.body } else { text(rgb("#004488"), it) }

// A figure stays with the caption that follows it.
#show box: it => if it.body != none and it.body.func() == image { block(width: 100%, sticky: true, above: 1.4em, align(center, it.body)) } else { it }
#show figure.where(kind: table): it => block(width: 100%, breakable: false, sticky: true, it)
#set table(stroke: (_, y) => (bottom: if y == 0 { 0.6pt } else { 0.2pt + gray }), inset: 5pt)
#show table: set par(justify: false)
#show table: set text(9.5pt)
#show table.cell.where(y: 0): strong

