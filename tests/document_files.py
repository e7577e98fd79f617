"""One text as a file of each format."""

import html
import io
import textwrap
import zlib

import docx

PARAGRAPHS = [
    "The baker sold warm bread to a sailor from the north. After a long and difficult meeting on "
    "Monday evening the directors never approved the merger with Smith & Sons.",
    "Owls don't hunt mice in the daytime. The courier who carried a crate up the stairs signed the "
    "form and left the building before the manager had thanked her.",
]


def pdf(pages, trailer=""):
    """A page is a list of (x, y, text) or (x, y, text, size), with y from the top; or a stream."""
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"",
        b"<</Type/Font/Subtype/Type1/BaseFont/Courier",
    ]
    objects[2] += b"/Encoding/WinAnsiEncoding>>"
    for page in pages:
        stream = zlib.compress(page if isinstance(page, bytes) else b"".join(map(_drawn, page)))
        head = b"<</Length %d/Filter/FlateDecode>>" % len(stream)
        objects.append(head + b"stream\n" + stream + b"\nendstream")
        objects.append(
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents %d 0 R"
            b"/Resources<</Font<</F 3 0 R>>>>>>" % len(objects)
        )
    kids = b" ".join(b"%d 0 R" % number for number in range(5, len(objects) + 1, 2))
    objects[1] = b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(pages), kids)
    file, table = bytearray(b"%PDF-1.4\n"), b"0000000000 65535 f \n"
    for number, content in enumerate(objects, start=1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(objects) + 1
    end = f"trailer<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{len(file)}\n%%EOF"
    return bytes(file + b"xref\n0 %d\n" % size + table + end.encode())


def _drawn(line):
    x, y, text, size = (*line, 10)[:4]
    return f"BT/F {size} Tf {x} {792 - y} Td<{text.encode('cp1252').hex()}>Tj ET\n".encode()


def column(text, x=72, y=150, width=36, size=10):
    lines = textwrap.wrap(text, width)
    return [(x, y + 1.2 * size * row, line, size) for row, line in enumerate(lines)]


def paged(paragraphs, rows=3):
    """Two columns of `rows` lines on each page, under a running head and above a page number."""
    lines = [line for text in paragraphs for line in textwrap.wrap(text, 34, initial_indent="  ")]
    pages = []
    for start in range(0, len(lines), 2 * rows):
        body = [
            (
                72 + 240 * (index // rows) + 12 * (line[0] == " "),
                150 + 12 * (index % rows),
                line.strip(),
            )
            for index, line in enumerate(lines[start : start + 2 * rows])
        ]
        pages.append(
            [(72, 40, "Annual Report of the Board", 8), *body, (300, 760, f"{len(pages) + 1}")]
        )
    return pages


def word(paragraphs, change=lambda document: None):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Printed by the Board"
    for text in paragraphs:
        paragraph = document.add_paragraph(text[:12])
        paragraph.add_run(text[12:]).bold = True
    change(document)
    document.save(file := io.BytesIO())
    return file.getvalue()


def cues(paragraphs, decimal):
    lines = textwrap.wrap(" ".join(paragraphs), 30)
    return "".join(
        f"{n + 1}\n00:00:{n:02}{decimal}000 --> 00:00:{n:02}{decimal}900\n<i>{line}</i>\n\n"
        for n, line in enumerate(lines)
    )


def in_each_format(paragraphs=PARAGRAPHS):
    page = "".join(f"<p>{textwrap.fill(html.escape(text), 40)}</p>" for text in paragraphs)
    marked = (textwrap.fill(text.replace("warm", "[*warm*](a.html)"), 40) for text in paragraphs)
    return {
        "txt": "\n\n".join(paragraphs).encode(),
        "pdf": pdf(paged(paragraphs)),
        "docx": word(paragraphs),
        "html": f"<nav>Go home</nav><script>run(x)</script>{page}".encode(),
        "md": (
            "---\ntitle: Go home\n---\n" + "\n\n".join(marked) + "\n\n```\nrun(x)\n```"
        ).encode(),
        "srt": cues(paragraphs, ",").encode(),
        "vtt": f"WEBVTT\n\nNOTE Go home\n\n{cues(paragraphs, '.')}".encode(),
    }
